//! The rows of `ops::extra`.

// src/ops/extra/mod.rs
crate::ops::signature::functions! {
    chapter extra;

    /// The number of 1 bits in the absolute value of each element, in the dtype of x.
    fn extra.bitwise_count(x: Operand, /) -> Array { xp::extra::bitwise_count(x) }
}

// src/ops/extra/closeness.rs
pub(crate) mod closeness {
    crate::ops::signature::functions! {
        chapter extra;

        /// Whether abs(x1 - x2) <= atol + rtol * abs(x2). An infinity is close only to itself.
        fn extra.isclose(
            x1: Operand, x2: Operand, /, *,
            rtol: f64 = 1e-05, atol: f64 = 1e-08, equal_nan: bool = False,
        ) -> Array {
            xp::extra::isclose(x1, x2, xp::extra::rtol(rtol).atol(atol).equal_nan(equal_nan))
        }
    }
}

// src/ops/extra/log_sum.rs
pub(crate) mod log_sum {
    crate::ops::signature::functions! {
        chapter extra;

        /// The logarithm of the sum of the exponentials, without overflow.
        fn extra.logsumexp(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array {
            xp::extra::logsumexp(x, xp::axis(axis).keepdims(keepdims))
        }
    }
}

// src/ops/extra/windows.rs
pub(crate) mod windows {
    crate::ops::signature::functions! {
        chapter extra;

        /// A read-only view of every window of a shape along some axes, by default all.
        fn extra.sliding_window_view(
            x: Array, window_shape: Ints, /, *, axis: Axes = None,
        ) -> ReadOnlyView {
            xp::extra::sliding_window_view(x, window_shape, axis)
        }
    }
}
