//! The rows of `ops::elementwise`.

// src/ops/elementwise/choice.rs
pub(crate) mod choice {
    crate::ops::signature::functions! {
        chapter elementwise;

        /// Limits each element of x to the range from min to max.
        fn clip(x: Leading, /, min: Option<Operand> = None, max: Option<Operand> = None) -> Array {
            xp::clip(x, min, max)
        }

        chapter searching;

        /// Takes x1 where the condition is true, and x2 elsewhere.
        fn where(condition: Condition, x1: Operand, x2: Operand, /) -> Array {
            xp::where_(condition, x1, x2)
        }
    }
}

// src/ops/elementwise/parts.rs
pub(crate) mod parts {
    crate::ops::signature::functions! {
        chapter elementwise;

        /// A view of the real part of each element.
        fn real(x: Array, /) -> View { xp::foreign::shared::real(x) }

        /// A view of the imaginary part of each element.
        fn imag(x: Array, /) -> View { xp::foreign::shared::imag(x) }
    }
}
