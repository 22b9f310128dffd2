//! The rows of `ops::statistical`.

// src/ops/statistical/cumulative.rs
pub(crate) mod cumulative {
    crate::ops::signature::functions! {
        chapter statistical;

        /// The running product along an axis.
        fn cumulative_prod(
            x: Array, /, *,
            axis: Option<i64> = None, dtype: Option<DType> = None, include_initial: bool = False,
        ) -> Array {
            xp::cumulative_prod(x, xp::axis(axis).dtype_of(dtype).include_initial(include_initial))
        }

        /// The running sum along an axis.
        fn cumulative_sum(
            x: Array, /, *,
            axis: Option<i64> = None, dtype: Option<DType> = None, include_initial: bool = False,
        ) -> Array {
            xp::cumulative_sum(x, xp::axis(axis).dtype_of(dtype).include_initial(include_initial))
        }
    }
}

// src/ops/statistical/diff.rs
pub(crate) mod diff {
    crate::ops::signature::functions! {
        chapter utility;

        /// The differences between neighbours along an axis, taken n times over.
        fn diff(
            x: Array, /, *,
            axis: i64 = -1, n: i64 = 1, prepend: Option<Array> = None, append: Option<Array> = None,
        ) -> Array {
            let options = prepend.into_iter().fold(xp::axis(axis).n(n), xp::DiffOptions::prepend);
            xp::diff(x, append.into_iter().fold(options, xp::DiffOptions::append))
        }
    }
}

// src/ops/statistical/reductions.rs
pub(crate) mod reductions {
    crate::ops::signature::functions! {
        chapter statistical;

        /// The greatest element, or NaN if there is one.
        fn max(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array {
            xp::max(x, xp::axis(axis).keepdims(keepdims))
        }

        /// The arithmetic mean.
        fn mean(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array {
            xp::mean(x, xp::axis(axis).keepdims(keepdims))
        }

        /// The least element, or NaN if there is one.
        fn min(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array {
            xp::min(x, xp::axis(axis).keepdims(keepdims))
        }

        /// The product of the elements. Narrow integers are widened to 64 bits.
        fn prod(
            x: Array, /, *, axis: Axes = None, dtype: Option<DType> = None, keepdims: bool = False,
        ) -> Array {
            xp::prod(x, xp::axis(axis).keepdims(keepdims).dtype_of(dtype))
        }

        /// The sum of the elements. Narrow integers are widened to 64 bits.
        fn sum(
            x: Array, /, *, axis: Axes = None, dtype: Option<DType> = None, keepdims: bool = False,
        ) -> Array {
            xp::sum(x, xp::axis(axis).keepdims(keepdims).dtype_of(dtype))
        }

        /// The standard deviation, dividing by the count less correction.
        fn std(
            x: Array, /, *, axis: Axes = None, correction: f64 = 0.0, keepdims: bool = False,
        ) -> Array {
            xp::std(x, xp::axis(axis).keepdims(keepdims).correction(correction))
        }

        /// The variance, dividing by the count less correction.
        fn var(
            x: Array, /, *, axis: Axes = None, correction: f64 = 0.0, keepdims: bool = False,
        ) -> Array {
            xp::var(x, xp::axis(axis).keepdims(keepdims).correction(correction))
        }

        chapter searching;

        /// The index of the first greatest element, or of the first NaN.
        fn argmax(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array {
            xp::argmax(x, xp::axis(axis).keepdims(keepdims))
        }

        /// The index of the first least element, or of the first NaN.
        fn argmin(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array {
            xp::argmin(x, xp::axis(axis).keepdims(keepdims))
        }

        /// How many elements are not zero or false.
        fn count_nonzero(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array {
            xp::count_nonzero(x, xp::axis(axis).keepdims(keepdims))
        }

        chapter utility;

        /// Whether no element is zero or false.
        fn all(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array {
            xp::all(x, xp::axis(axis).keepdims(keepdims))
        }

        /// Whether some element is not zero or false.
        fn any(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array {
            xp::any(x, xp::axis(axis).keepdims(keepdims))
        }
    }
}
