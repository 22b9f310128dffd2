//! Exponentials and logarithms.

use crate::math::complex::slices;
use crate::math::real;
use crate::ops::declare::builtins;

builtins! {
    /// e to the power `x`.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// approx::assert_relative_eq!(xp::exp(array![2.0])?, array![7.3891], epsilon = 1e-4);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn exp(x): Floating -> Same {
        floats => slices |isa, [x], out| real::exp(isa, x, out),
        complex => slices |isa, [z], out| slices::exp(isa, z, out),
        floats => cuda |x| "real_exp(x)",
        complex => cuda |z| "complex_exp(z)",
    }

    /// `exp(x) - 1`, accurate for small `x`.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// approx::assert_relative_eq!(xp::expm1(array![0.5])?, array![0.6487], epsilon = 1e-4);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn expm1(x): Floating -> Same {
        floats => slices |isa, [x], out| real::expm1(isa, x, out),
        complex => slices |isa, [z], out| slices::expm1(isa, z, out),
        floats => cuda |x| "real_expm1(x)",
        complex => cuda |z| "complex_expm1(z)",
    }

    /// The natural logarithm. The complex branch cut is the negative real axis.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// approx::assert_relative_eq!(xp::log(array![3.0])?, array![1.0986], epsilon = 1e-4);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn log(x): Floating -> Same {
        floats => slices |isa, [x], out| real::log(isa, x, out),
        complex => slices |isa, [z], out| slices::log(isa, z, out),
        floats => cuda |x| "real_log(x)",
        complex => cuda |z| "complex_log(z)",
    }

    /// `log(1 + x)`, accurate for small `x`.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// approx::assert_relative_eq!(xp::log1p(array![0.5])?, array![0.4055], epsilon = 1e-4);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn log1p(x): Floating -> Same {
        floats => slices |isa, [x], out| real::log1p(isa, x, out),
        complex => slices |isa, [z], out| slices::log1p(isa, z, out),
        floats => cuda |x| "real_log1p(x)",
        complex => cuda |z| "complex_log1p(z)",
    }

    /// The logarithm to base 2.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// approx::assert_relative_eq!(xp::log2(array![8.0])?, array![3.0000], epsilon = 1e-4);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn log2(x): Floating -> Same {
        floats => slices |isa, [x], out| real::log2(isa, x, out),
        complex => slices |isa, [z], out| slices::log2(isa, z, out),
        floats => cuda |x| "real_log2(x)",
        complex => cuda |z| "complex_log2(z)",
    }

    /// The logarithm to base 10.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// approx::assert_relative_eq!(xp::log10(array![100.0])?, array![2.0000], epsilon = 1e-4);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn log10(x): Floating -> Same {
        floats => slices |isa, [x], out| real::log10(isa, x, out),
        complex => slices |isa, [z], out| slices::log10(isa, z, out),
        floats => cuda |x| "real_log10(x)",
        complex => cuda |z| "complex_log10(z)",
    }

    /// `log(exp(x1) + exp(x2))`, with no overflow on the way.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// approx::assert_relative_eq!(xp::logaddexp(array![1000.0], 1000.0)?, array![1000.6931], epsilon = 1e-4);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn logaddexp(x1, x2): RealFloating -> Same {
        floats => slices |isa, [a, b], out| real::logaddexp(isa, a, b, out),
        floats => cuda |a, b| "real_logaddexp(a, b)",
    }
}
