//! Sums, products, quotients and powers.

use crate::dtype::convert::cast;
use crate::math::complex::{C32, slices, widened};
use crate::math::{complex, float16, integer, real};
use crate::ops::declare::builtins;

builtins! {
    /// `x1 + x2`. Integers wrap.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::add(array![1, 2], 10)?, array![11, 12]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn add(x1, x2): Numeric -> Same where doing(Add) {
        integers => |a, b| a.wrapping_add(b),
        floats | complex => |a, b| a + b,
        f16 => slices |isa, [a, b], out| float16::combine(isa, a, b, out, |a, b| a + b),
        bf16 => |a, b| cast(cast::<T, f32>(a) + cast::<T, f32>(b)),
        integers => cuda |a, b| "wrapping(a) + wrapping(b)",
        floats | complex => cuda |a, b| "a + b",
        f16 | bf16 => cuda |a, b| "rounded_to<T>(widen(a) + widen(b))",
    }

    /// `x1 - x2`. Integers wrap.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::subtract(10, array![1, 2])?, array![9, 8]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn subtract(x1, x2): Numeric -> Same where doing(Subtract) {
        integers => |a, b| a.wrapping_sub(b),
        floats | complex => |a, b| a - b,
        f16 => slices |isa, [a, b], out| float16::combine(isa, a, b, out, |a, b| a - b),
        bf16 => |a, b| cast(cast::<T, f32>(a) - cast::<T, f32>(b)),
        integers => cuda |a, b| "wrapping(a) - wrapping(b)",
        floats | complex => cuda |a, b| "a - b",
        f16 | bf16 => cuda |a, b| "rounded_to<T>(widen(a) - widen(b))",
    }

    /// `x1 * x2`. Integers wrap.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::multiply(array![1, 2], 10)?, array![10, 20]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn multiply(x1, x2): Numeric -> Same where doing(Multiply) {
        integers => |a, b| a.wrapping_mul(b),
        C32 => slices |isa, [a, b], out| complex::products(isa, a, b, out),
        floats | complex => |a, b| a * b,
        f16 => slices |isa, [a, b], out| float16::combine(isa, a, b, out, |a, b| a * b),
        bf16 => |a, b| cast(cast::<T, f32>(a) * cast::<T, f32>(b)),
        integers => cuda |a, b| "wrapping(a) * wrapping(b)",
        C32 => cuda |a, b| "complex_product(a, b)",
        floats | complex => cuda |a, b| "a * b",
        f16 | bf16 => cuda |a, b| "rounded_to<T>(widen(a) * widen(b))",
    }

    /// `x1 / x2`. For integers, cast first or use [`floor_divide`](fn@floor_divide).
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::divide(array![1.0, 3.0], 2)?, array![0.5, 1.5]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn divide(x1, x2): Floating -> Same where doing(Divide) {
        floats => |a, b| a / b,
        f16 => slices |isa, [a, b], out| float16::combine(isa, a, b, out, |a, b| a / b),
        bf16 => |a, b| cast(cast::<T, f32>(a) / cast::<T, f32>(b)),
        complex => slices |isa, [a, b], out| slices::divide(isa, a, b, out),
        floats => cuda |a, b| "a / b",
        f16 | bf16 => cuda |a, b| "rounded_to<T>(widen(a) / widen(b))",
        complex => cuda |a, b| "complex_divide(a, b)",
    }

    /// The quotient rounded down, as Python's `//`. An integer divided by zero gives 0.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::floor_divide(array![7, -7], 2)?, array![3, -4]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn floor_divide(x1, x2): RealValued -> Same {
        integers => short_slices |isa, [a, b], out| integer::quotients(isa, a, b, out),
        floats => slices |isa, [a, b], out| real::floor_divide(isa, a, b, out),
        integers => cuda |a, b| "integer_quotient(a, b)",
        floats => cuda |a, b| "real_floor_divide(a, b)",
    }

    /// `x1 % x2`, with the sign of `x2` as in Python. An integer modulo zero gives 0.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::remainder(array![7, -7], 3)?, array![1, 2]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn remainder(x1, x2): RealValued -> Same {
        integers => short_slices |isa, [a, b], out| integer::remainders(isa, a, b, out),
        floats => slices |isa, [a, b], out| real::remainder(isa, a, b, out),
        integers => cuda |a, b| "integer_remainder(a, b)",
        floats => cuda |a, b| "real_remainder(a, b)",
    }

    /// `x1` to the power `x2`. Integers wrap, and a negative integer exponent is an error.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::pow(array![2, 3], 3)?, array![8, 27]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn pow(x1, x2): Numeric -> Same where with_exponent() {
        integers => short_slices |isa, [a, b], out| integer::powers(isa, a, b, out),
        floats => short_slices |isa, [a, b], out| real::pow(isa, a, b, out),
        C32 => short_slices |isa, [a, b], out| slices::single_pow(isa, a, b, out),
        complex => short_slices |isa, [a, b], out| slices::pow(isa, a, b, out),
        integers => cuda |a, b| "integer_power(a, b)",
        floats => cuda |a, b| "real_power(a, b)",
        complex => cuda |a, b| "complex_power(a, b)",
    }

    /// `-x`. Integers wrap.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::negative(array![1, -2])?, array![-1, 2]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn negative(x): Numeric -> Same where doing(Negate) {
        integers => |x| x.wrapping_neg(),
        floats | complex => |x| -x,
        integers => cuda |x| "negated(x)",
        floats | complex => cuda |x| "-x",
    }

    /// The same values: Python's `+x`.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::positive(array![1, -2])?, array![1, -2]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn positive(x): Numeric -> Same {
        integers | floats | complex => |x| x,
        integers | floats | complex => cuda |x| "x",
    }

    /// The absolute value, or the modulus of a complex number. The least signed integer wraps.
    ///
    /// ```
    /// # use xparray::{self as xp, Complex, array};
    /// assert_eq!(xp::abs(array![Complex::new(3.0f64, -4.0)])?, array![5.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn abs(x): Numeric -> Real where doing(Magnitude) {
        signed => |x| x.wrapping_abs(),
        unsigned => |x| x,
        floats => |x| x.abs(),
        complex => slices |isa, [z], out| slices::abs(isa, z, out),
        signed => cuda |x| "x < 0 ? negated(x) : wrapping(x)",
        unsigned => cuda |x| "x",
        floats => cuda |x| "fabs(x)",
        complex => cuda |z| "complex_abs(z)",
    }

    /// -1, 0 or 1, and NaN for NaN. For a complex number, `x / abs(x)`.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::sign(array![-2.5, 0.0, 7.0])?, array![-1.0, 0.0, 1.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn sign(x): Numeric -> Same {
        // The compiler makes slow vector code of `signum`.
        signed => |x| x.clamp(-1, 1),
        unsigned => |x| x.min(1),
        floats => |x| if x == 0.0 { 0.0 } else { x.signum() },
        complex => |z| widened([z], |[z]| complex::sign(z)),
        signed => cuda |x| "(x > 0) - (x < 0)",
        unsigned => cuda |x| "x != 0",
        floats => cuda |x| "x == 0 ? 0 : x != x ? x : copysign(T(1), x)",
        complex => cuda |z| "complex_sign(z)",
    }

    /// `x * x`. Integers wrap.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::square(array![3, -4])?, array![9, 16]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn square(x): Numeric -> Same where doing(Square) {
        integers => |x| x.wrapping_mul(x),
        C32 => slices |isa, [z], out| complex::products(isa, z, z, out),
        floats | complex => |x| x * x,
        integers => cuda |x| "wrapping(x) * wrapping(x)",
        C32 => cuda |z| "complex_product(z, z)",
        floats | complex => cuda |x| "x * x",
    }

    /// The square root; for a complex number, the one in the right half-plane.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::sqrt(array![4.0, 9.0])?, array![2.0, 3.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn sqrt(x): Floating -> Same where doing(Root) {
        floats => |x| x.sqrt(),
        complex => slices |isa, [z], out| slices::sqrt(isa, z, out),
        floats => cuda |x| "sqrt(x)",
        complex => cuda |z| "complex_sqrt(z)",
    }

    /// `1 / x`.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::reciprocal(array![2.0, 4.0])?, array![0.5, 0.25]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn reciprocal(x): Floating -> Same {
        floats => |x| 1.0 / x,
        complex => slices |isa, [z], out| slices::reciprocal(isa, z, out),
        floats => cuda |x| "1 / x",
        complex => cuda |z| "complex_divide(T{1, 0}, z)",
    }

    /// `sqrt(x1² + x2²)`, with no overflow or underflow on the way.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::hypot(array![3.0], 4.0)?, array![5.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn hypot(x1, x2): RealFloating -> Same {
        floats => slices |isa, [a, b], out| real::hypot(isa, a, b, out),
        floats => cuda |a, b| "real_hypot(a, b)",
    }
}
