//! Circular and hyperbolic functions and their inverses. Angles are in radians.

use crate::math::complex::slices;
use crate::math::real;
use crate::ops::declare::builtins;

builtins! {
    /// The sine of an angle in radians.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// approx::assert_relative_eq!(xp::sin(array![0.5])?, array![0.4794], epsilon = 1e-4);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn sin(x): Floating -> Same {
        floats => slices |isa, [x], out| real::sin(isa, x, out),
        complex => slices |isa, [z], out| slices::sin(isa, z, out),
        floats => cuda |x| "real_sin(x)",
        complex => cuda |z| "complex_sin(z)",
    }

    /// The cosine of an angle in radians.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// approx::assert_relative_eq!(xp::cos(array![0.5])?, array![0.8776], epsilon = 1e-4);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn cos(x): Floating -> Same {
        floats => slices |isa, [x], out| real::cos(isa, x, out),
        complex => slices |isa, [z], out| slices::cos(isa, z, out),
        floats => cuda |x| "real_cos(x)",
        complex => cuda |z| "complex_cos(z)",
    }

    /// The tangent of an angle in radians.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// approx::assert_relative_eq!(xp::tan(array![0.5])?, array![0.5463], epsilon = 1e-4);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn tan(x): Floating -> Same {
        floats => slices |isa, [x], out| real::tan(isa, x, out),
        complex => slices |isa, [z], out| slices::tan(isa, z, out),
        floats => cuda |x| "real_tan(x)",
        complex => cuda |z| "complex_tan(z)",
    }

    /// The inverse sine, from -π/2 to π/2. Real arguments beyond ±1 give NaN.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// approx::assert_relative_eq!(xp::asin(array![0.6])?, array![0.6435], epsilon = 1e-4);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn asin(x): Floating -> Same {
        floats => slices |isa, [x], out| real::asin(isa, x, out),
        complex => slices |isa, [z], out| slices::asin(isa, z, out),
        floats => cuda |x| "real_asin(x)",
        complex => cuda |z| "complex_asin(z)",
    }

    /// The inverse cosine, from 0 to π. Real arguments beyond ±1 give NaN.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// approx::assert_relative_eq!(xp::acos(array![0.6])?, array![0.9273], epsilon = 1e-4);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn acos(x): Floating -> Same {
        floats => slices |isa, [x], out| real::acos(isa, x, out),
        complex => slices |isa, [z], out| slices::acos(isa, z, out),
        floats => cuda |x| "real_acos(x)",
        complex => cuda |z| "complex_acos(z)",
    }

    /// The inverse tangent, from -π/2 to π/2.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// approx::assert_relative_eq!(xp::atan(array![0.5])?, array![0.4636], epsilon = 1e-4);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn atan(x): Floating -> Same {
        floats => slices |isa, [x], out| real::atan(isa, x, out),
        complex => slices |isa, [z], out| slices::atan(isa, z, out),
        floats => cuda |x| "real_atan(x)",
        complex => cuda |z| "complex_atan(z)",
    }

    /// The angle of the point (`x2`, `x1`), from -π to π.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// approx::assert_relative_eq!(xp::atan2(array![1.0], -1.0)?, array![2.3562], epsilon = 1e-4);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn atan2(x1, x2): RealFloating -> Same {
        floats => slices |isa, [y, x], out| real::atan2(isa, y, x, out),
        floats => cuda |y, x| "real_atan2(y, x)",
    }

    /// The hyperbolic sine.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// approx::assert_relative_eq!(xp::sinh(array![0.5])?, array![0.5211], epsilon = 1e-4);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn sinh(x): Floating -> Same {
        floats => slices |isa, [x], out| real::sinh(isa, x, out),
        complex => slices |isa, [z], out| slices::sinh(isa, z, out),
        floats => cuda |x| "real_sinh(x)",
        complex => cuda |z| "complex_sinh(z)",
    }

    /// The hyperbolic cosine.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// approx::assert_relative_eq!(xp::cosh(array![0.5])?, array![1.1276], epsilon = 1e-4);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn cosh(x): Floating -> Same {
        floats => slices |isa, [x], out| real::cosh(isa, x, out),
        complex => slices |isa, [z], out| slices::cosh(isa, z, out),
        floats => cuda |x| "real_cosh(x)",
        complex => cuda |z| "complex_cosh(z)",
    }

    /// The hyperbolic tangent.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// approx::assert_relative_eq!(xp::tanh(array![0.5])?, array![0.4621], epsilon = 1e-4);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn tanh(x): Floating -> Same {
        floats => slices |isa, [x], out| real::tanh(isa, x, out),
        complex => slices |isa, [z], out| slices::tanh(isa, z, out),
        floats => cuda |x| "real_tanh(x)",
        complex => cuda |z| "complex_tanh(z)",
    }

    /// The inverse hyperbolic sine.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// approx::assert_relative_eq!(xp::asinh(array![0.5])?, array![0.4812], epsilon = 1e-4);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn asinh(x): Floating -> Same {
        floats => slices |isa, [x], out| real::asinh(isa, x, out),
        complex => slices |isa, [z], out| slices::asinh(isa, z, out),
        floats => cuda |x| "real_asinh(x)",
        complex => cuda |z| "complex_asinh(z)",
    }

    /// The inverse hyperbolic cosine. Real arguments below 1 give NaN.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// approx::assert_relative_eq!(xp::acosh(array![2.0])?, array![1.3170], epsilon = 1e-4);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn acosh(x): Floating -> Same {
        floats => slices |isa, [x], out| real::acosh(isa, x, out),
        complex => slices |isa, [z], out| slices::acosh(isa, z, out),
        floats => cuda |x| "real_acosh(x)",
        complex => cuda |z| "complex_acosh(z)",
    }

    /// The inverse hyperbolic tangent. Real arguments beyond ±1 give NaN.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// approx::assert_relative_eq!(xp::atanh(array![0.5])?, array![0.5493], epsilon = 1e-4);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn atanh(x): Floating -> Same {
        floats => slices |isa, [x], out| real::atanh(isa, x, out),
        complex => slices |isa, [z], out| slices::atanh(isa, z, out),
        floats => cuda |x| "real_atanh(x)",
        complex => cuda |z| "complex_atanh(z)",
    }
}
