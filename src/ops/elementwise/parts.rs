//! Rounding, classifying and taking apart numbers.

use num_traits::Float;

use crate::ops::declare::builtins;

builtins! {
    /// The least integer that is not below `x`.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::ceil(array![-1.5, 1.5])?, array![-1.0, 2.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn ceil(x): RealValued -> Same {
        integers => |x| x,
        floats => |x| x.ceil(),
        integers => cuda |x| "x",
        floats => cuda |x| "ceil(x)",
    }

    /// The greatest integer that is not above `x`.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::floor(array![-1.5, 1.5])?, array![-2.0, 1.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn floor(x): RealValued -> Same {
        integers => |x| x,
        floats => |x| x.floor(),
        integers => cuda |x| "x",
        floats => cuda |x| "floor(x)",
    }

    /// `x` rounded toward zero.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::trunc(array![-1.5, 1.5])?, array![-1.0, 1.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn trunc(x): RealValued -> Same {
        integers => |x| x,
        floats => |x| x.trunc(),
        integers => cuda |x| "x",
        floats => cuda |x| "trunc(x)",
    }

    /// The nearest integer, and of two the even one. The parts of a complex number round apart.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::round(array![0.5, 1.5, 2.6])?, array![0.0, 2.0, 3.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn round(x): Numeric -> Same {
        integers => |x| x,
        floats => |x| x.round_ties_even(),
        complex => |z| T::new(z.re.round_ties_even(), z.im.round_ties_even()),
        integers => cuda |x| "x",
        floats => cuda |x| "rint(x)",
        complex => cuda |z| "T{rint(z.re), rint(z.im)}",
    }

    /// Whether the element, in both parts if complex, is neither infinite nor NaN.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::isfinite(array![1.0, f64::NAN])?, array![true, false]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn isfinite(x): Numeric -> Bool {
        integers => |_| true,
        floats | complex => |x| x.is_finite(),
        integers => cuda |_| "true",
        floats => cuda |x| "is_finite(x)",
        complex => cuda |z| "is_finite(z.re) && is_finite(z.im)",
    }

    /// Whether the element, or either part of it, is infinite.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::isinf(array![1.0, f64::INFINITY])?, array![false, true]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn isinf(x): Numeric -> Bool {
        integers => |_| false,
        floats => |x| x.is_infinite(),
        complex => |z| z.re.is_infinite() | z.im.is_infinite(),
        integers => cuda |_| "false",
        floats => cuda |x| "is_infinite(x)",
        complex => cuda |z| "is_infinite(z.re) || is_infinite(z.im)",
    }

    /// Whether the element, or either part of it, is NaN.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::isnan(array![1.0, f64::NAN])?, array![false, true]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn isnan(x): Numeric -> Bool {
        integers => |_| false,
        floats | complex => |x| x.is_nan(),
        integers => cuda |_| "false",
        floats => cuda |x| "x != x",
        complex => cuda |z| "z.re != z.re || z.im != z.im",
    }

    /// Whether the sign bit is set, as it is for `-0.0`.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::signbit(array![0.0, -0.0])?, array![false, true]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn signbit(x): RealFloating -> Bool {
        floats => |x| x.is_sign_negative(),
        floats => cuda |x| "bits(x) >> (8 * sizeof(T) - 1)",
    }

    /// The magnitude of `x1` with the sign bit of `x2`.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::copysign(2.0, array![-0.0, 5.0])?, array![-2.0, 2.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn copysign(x1, x2): RealFloating -> Same {
        floats => |a, b| a.copysign(b),
        floats => cuda |a, b| "copysign(a, b)",
    }

    /// The neighbour of `x1` in the direction of `x2`.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::nextafter(array![1.0], 2.0)?, array![1.0 + f64::EPSILON]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn nextafter(x1, x2): RealFloating -> Same {
        f16 | bf16 | floats => |from, to| next_after(from, to, |step| T::from_bits(from.to_bits().wrapping_add_signed(step.into())), T::from_bits(1)),
        floats => cuda |from, to| "from_bits(next_after(from, to, bits(from), bits(to)))",
        f16 | bf16 => cuda |from, to| "T{next_after(widen(from), widen(to), from.bits, to.bits)}",
    }

    /// The real part.
    ///
    /// ```
    /// # use xparray::{self as xp, Complex, array};
    /// assert_eq!(xp::real(array![Complex::new(3.0f64, 4.0)])?, array![3.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn real(x): Numeric -> Real {
        integers | floats => |x| x,
        complex => |z| z.re,
        integers | floats => cuda |x| "x",
        complex => cuda |z| "z.re",
    }

    /// The imaginary part.
    ///
    /// ```
    /// # use xparray::{self as xp, Complex, array};
    /// assert_eq!(xp::imag(array![Complex::new(3.0f64, 4.0)])?, array![4.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn imag(x): ComplexFloating -> Real {
        complex => |z| z.im,
        complex => cuda |z| "z.im",
    }

    /// The complex conjugate. A real number is its own.
    ///
    /// ```
    /// # use xparray::{self as xp, Complex, array};
    /// assert_eq!(xp::conj(array![Complex::new(3.0, 4.0)])?, array![Complex::new(3.0, -4.0)]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn conj(x): Numeric -> Same {
        integers | floats => |x| x,
        complex => |z| z.conj(),
        integers | floats => cuda |x| "x",
        complex => cuda |z| "T{z.re, -z.im}",
    }
}

/// `offset` adds to the bits of `from`, and `least` is the smallest positive value.
#[inline(always)]
fn next_after<T: Float>(from: T, to: T, offset: impl Fn(i8) -> T, least: T) -> T {
    match () {
        _ if from.is_nan() | to.is_nan() => T::nan(),
        _ if from == to => to,
        _ if from == T::zero() => least.copysign(to),
        _ => offset(if (from < to) == (from > T::zero()) { 1 } else { -1 }),
    }
}

crate::ops::signature::functions! {
    chapter elementwise;

    /// A view of the real part of each element.
    fn real(x: Array, /) -> View { xp::foreign::shared::real(x) }

    /// A view of the imaginary part of each element.
    fn imag(x: Array, /) -> View { xp::foreign::shared::imag(x) }
}
