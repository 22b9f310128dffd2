//! What the suite knows about each dtype, independently of the library.

use crate::DType::{self, *};

/// The standard's kinds of dtype.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Bool,
    Signed,
    Unsigned,
    Real,
    Complex,
}

/// Facts about a dtype. Those about floats describe each part of a complex number.
pub(crate) trait Traits: Copy {
    fn kind(self) -> Kind;
    /// The dtype of one part of a complex dtype; any other dtype itself.
    fn part(self) -> DType;
    /// The narrowest complex dtype that holds a floating dtype.
    fn complexified(self) -> DType;
    /// The least and greatest value of an integer dtype, or of `bool`.
    fn int_range(self) -> (i128, i128);
    /// The bits of precision, and the exponent of the largest binade.
    fn format(self) -> (i32, i32);
    /// Whether the standard has this dtype.
    fn is_standard(self) -> bool;

    fn is_int(self) -> bool {
        matches!(self.kind(), Kind::Signed | Kind::Unsigned)
    }

    /// Real or complex floating.
    fn is_float(self) -> bool {
        matches!(self.kind(), Kind::Real | Kind::Complex)
    }

    /// The distance from 1 to the next float.
    fn eps(self) -> f64 {
        power_of_two(1 - self.format().0)
    }

    fn largest(self) -> f64 {
        (2.0 - self.eps()) * power_of_two(self.format().1)
    }

    fn smallest_normal(self) -> f64 {
        power_of_two(1 - self.format().1)
    }

    fn smallest_subnormal(self) -> f64 {
        self.smallest_normal() * self.eps()
    }

    /// The spacing of floats in the binade of `x`.
    fn ulp(self, x: f64) -> f64 {
        let (precision, top) = self.format();
        let exponent = (x.abs().to_bits() >> 52) as i32 - 1023;
        power_of_two(exponent.clamp(1 - top, top) + 1 - precision)
    }

    /// The nearest float, ties to even, in one rounding.
    fn round(self, x: f64) -> f64 {
        match self.part() {
            Float64 => x,
            Float32 => f64::from(x as f32),
            _ => {
                let rounded = (x / self.ulp(x)).round_ties_even() * self.ulp(x);
                if rounded.abs() > self.largest() { f64::INFINITY.copysign(x) } else { rounded }
            }
        }
    }
}

impl Traits for DType {
    #[inline]
    fn kind(self) -> Kind {
        match self {
            Bool => Kind::Bool,
            Int8 | Int16 | Int32 | Int64 => Kind::Signed,
            UInt8 | UInt16 | UInt32 | UInt64 => Kind::Unsigned,
            Float16 | BFloat16 | Float32 | Float64 => Kind::Real,
            Complex64 | Complex128 => Kind::Complex,
        }
    }

    #[inline]
    fn part(self) -> DType {
        match self {
            Complex64 => Float32,
            Complex128 => Float64,
            other => other,
        }
    }

    fn complexified(self) -> DType {
        if self.part() == Float64 { Complex128 } else { Complex64 }
    }

    #[inline]
    fn int_range(self) -> (i128, i128) {
        let bits = 8 * self.size().min(8);
        match self.kind() {
            Kind::Bool => (0, 1),
            Kind::Unsigned => (0, (1 << bits) - 1),
            _ => (-(1 << (bits - 1)), (1 << (bits - 1)) - 1),
        }
    }

    fn format(self) -> (i32, i32) {
        match self.part() {
            Float16 => (11, 15),
            BFloat16 => (8, 127),
            Float32 => (24, 127),
            _ => (53, 1023),
        }
    }

    fn is_standard(self) -> bool {
        !matches!(self, Float16 | BFloat16)
    }
}

/// Exactly `2^exponent`, for exponents from -1074 to 1023.
pub(crate) fn power_of_two(exponent: i32) -> f64 {
    if exponent < -1022 {
        f64::from_bits(1 << (exponent + 1074))
    } else {
        f64::from_bits(((exponent + 1023) as u64) << 52)
    }
}
