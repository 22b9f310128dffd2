//! One number of any dtype, held widely enough to be exact.

use std::fmt;

use half::{bf16, f16};
use num_complex::Complex;

use super::dtypes::{Kind, Traits};
use crate::DType;

/// An array element or a Python scalar. Every dtype's values fit exactly.
///
/// It prints as a Python expression.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Scalar {
    /// A truth value.
    Bool(bool),
    /// An integer of any width.
    Int(i128),
    /// A real floating-point number.
    Real(f64),
    /// A complex floating-point number.
    Complex(Complex<f64>),
}

impl Scalar {
    /// The value as an integer, truncated if it is floating.
    ///
    /// ```
    /// assert_eq!(xparray::conformance::Scalar::Bool(true).int(), 1);
    /// ```
    #[inline]
    pub fn int(self) -> i128 {
        match self {
            Scalar::Bool(x) => x.into(),
            Scalar::Int(x) => x,
            _ => self.real() as i128,
        }
    }

    /// The value, or its real part, as the nearest `f64`.
    ///
    /// ```
    /// assert_eq!(xparray::conformance::Scalar::Int(3).real(), 3.0);
    /// ```
    #[inline]
    pub fn real(self) -> f64 {
        match self {
            Scalar::Bool(x) => x.into(),
            Scalar::Int(x) => x as f64,
            Scalar::Real(x) => x,
            Scalar::Complex(z) => z.re,
        }
    }

    /// The value as a complex number.
    ///
    /// ```
    /// assert_eq!(xparray::conformance::Scalar::Real(2.5).complex().im, 0.0);
    /// ```
    #[inline]
    pub fn complex(self) -> Complex<f64> {
        match self {
            Scalar::Complex(z) => z,
            _ => Complex::new(self.real(), 0.0),
        }
    }

    /// Whether the value is not zero. NaN is not zero.
    pub(crate) fn truth(self) -> bool {
        match self {
            Scalar::Bool(x) => x,
            Scalar::Int(x) => x != 0,
            _ => self.complex() != Complex::ZERO,
        }
    }

    #[inline]
    pub(crate) fn is_nan(self) -> bool {
        self.complex().is_nan()
    }

    pub(crate) fn is_finite(self) -> bool {
        self.complex().is_finite()
    }

    /// With each part rounded to a whole number.
    pub(crate) fn whole(self) -> Scalar {
        self.map_parts(f64::round)
    }

    /// With `change` applied to each floating part.
    pub(crate) fn map_parts(self, change: impl Fn(f64) -> f64) -> Scalar {
        match self {
            Scalar::Real(x) => Scalar::Real(change(x)),
            Scalar::Complex(z) => Scalar::Complex(Complex::new(change(z.re), change(z.im))),
            _ => self,
        }
    }

    /// Integers wrap, floats round once, and floats truncate and saturate to integers.
    pub(crate) fn cast(self, dtype: DType) -> Scalar {
        match (dtype.kind(), self) {
            (Kind::Bool, _) => Scalar::Bool(self.truth()),
            (Kind::Signed | Kind::Unsigned, Scalar::Real(_) | Scalar::Complex(_)) => {
                let (least, greatest) = dtype.int_range();
                Scalar::Int(self.int().clamp(least, greatest))
            }
            (Kind::Signed | Kind::Unsigned, _) => {
                let (least, greatest) = dtype.int_range();
                Scalar::Int((self.int().wrapping_sub(least) & (greatest - least)) + least)
            }
            (Kind::Real, Scalar::Int(x)) if dtype != DType::Float64 => {
                Scalar::Real(dtype.round(round_to_odd(x)))
            }
            (Kind::Real, _) => Scalar::Real(dtype.round(self.real())),
            (Kind::Complex, _) => Scalar::Complex(Complex::new(
                self.cast(dtype.part()).real(),
                dtype.round(self.complex().im),
            )),
        }
    }

    /// Equal with the same signs of zero, or both NaN.
    pub(crate) fn same(self, other: Scalar) -> bool {
        let same = |a: f64, b: f64| a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan();
        match (self, other) {
            (Scalar::Real(a), Scalar::Real(b)) => same(a, b),
            (Scalar::Complex(a), Scalar::Complex(b)) => same(a.re, b.re) && same(a.im, b.im),
            _ => self == other,
        }
    }

    /// Appends the value, cast to `dtype`, in little-endian order.
    pub(crate) fn encode(self, dtype: DType, out: &mut Vec<u8>) {
        let value = self.cast(dtype);
        match dtype {
            DType::Float16 => out.extend(f16::from_f64(value.real()).to_le_bytes()),
            DType::BFloat16 => out.extend(bf16::from_f64(value.real()).to_le_bytes()),
            DType::Float32 => out.extend((value.real() as f32).to_le_bytes()),
            DType::Float64 => out.extend(value.real().to_le_bytes()),
            DType::Complex64 | DType::Complex128 => {
                Scalar::Real(value.complex().re).encode(dtype.part(), out);
                Scalar::Real(value.complex().im).encode(dtype.part(), out);
            }
            _ => out.extend_from_slice(&value.int().to_le_bytes()[..dtype.size()]),
        }
    }

    pub(crate) fn decode(dtype: DType, bytes: &[u8]) -> Scalar {
        let bits = || match *bytes {
            [a] => u64::from(a),
            [a, b] => u16::from_le_bytes([a, b]).into(),
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            _ => u64::from_le_bytes(bytes.try_into().expect("a part has 1, 2, 4 or 8 bytes")),
        };
        match dtype {
            DType::Bool => Scalar::Bool(bytes[0] != 0),
            DType::Float16 => Scalar::Real(f16::from_bits(bits() as u16).to_f64()),
            DType::BFloat16 => Scalar::Real(bf16::from_bits(bits() as u16).to_f64()),
            DType::Float32 => Scalar::Real(f32::from_bits(bits() as u32).into()),
            DType::Float64 => Scalar::Real(f64::from_bits(bits())),
            DType::Complex64 | DType::Complex128 => {
                let (re, im) = bytes.split_at(bytes.len() / 2);
                let part = |bytes| Scalar::decode(dtype.part(), bytes).real();
                Scalar::Complex(Complex::new(part(re), part(im)))
            }
            _ => Scalar::Int(bits().into()).cast(dtype),
        }
    }
}

/// Keeps 52 bits and a sticky one, so that a second rounding to a narrower float is correct.
fn round_to_odd(x: i128) -> f64 {
    let magnitude = x.unsigned_abs();
    let dropped = (128 - magnitude.leading_zeros()).saturating_sub(52);
    let sticky = u128::from(magnitude.trailing_zeros() < dropped);
    (((magnitude >> dropped | sticky) << dropped) as f64).copysign(x as f64)
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Scalar::Bool(x) => f.write_str(if x { "True" } else { "False" }),
            Scalar::Int(x) => write!(f, "{x}"),
            Scalar::Real(x) if x.is_nan() => {
                f.write_str(if x.is_sign_negative() { "-nan" } else { "nan" })
            }
            Scalar::Real(x) => write!(f, "{x:?}"),
            Scalar::Complex(z) => {
                write!(f, "complex({}, {})", Scalar::Real(z.re), Scalar::Real(z.im))
            }
        }
    }
}

macro_rules! scalars_from {
    ($($($type:ty),+ => |$x:ident| $scalar:expr;)+) => {$($(
        impl From<$type> for Scalar {
            fn from($x: $type) -> Scalar {
                $scalar
            }
        }
    )+)+};
}

scalars_from! {
    bool => |x| Scalar::Bool(x);
    i8, i16, i32, i64, u8, u16, u32, u64 => |x| Scalar::Int(x.into());
    isize, usize => |x| Scalar::Int(x as i128);
    i128 => |x| Scalar::Int(x);
    f16, bf16, f32 => |x| Scalar::Real(x.into());
    f64 => |x| Scalar::Real(x);
    Complex<f32> => |z| Scalar::Complex(Complex::new(z.re.into(), z.im.into()));
    Complex<f64> => |z| Scalar::Complex(z);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn casts_round_once_and_wrap() {
        let above_a_tie = Scalar::Real(1.0 + 2f64.powi(-11) + 2f64.powi(-30));
        assert_eq!(above_a_tie.cast(DType::Float16).real(), 1.0 + 2f64.powi(-10));
        assert_eq!(Scalar::Real(65520.0).cast(DType::Float16).real(), f64::INFINITY);
        let wide = (1 << 60) + (1 << 36) + 1;
        assert_eq!(Scalar::Int(wide).cast(DType::Float32).int(), (1 << 60) + (1 << 37));
        assert_eq!(Scalar::Int(200).cast(DType::Int8), Scalar::Int(-56));
        assert_eq!(Scalar::Int(-1).cast(DType::UInt64), Scalar::from(u64::MAX));
    }
}
