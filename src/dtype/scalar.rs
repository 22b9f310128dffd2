//! Single values with no dtype of their own.

use std::fmt;

use half::{bf16, f16};
use num_complex::Complex;

use super::convert::Wide;
use super::{Class, DType, Element};
use crate::error::{Result, bail};

/// A value whose kind is known only at run time, like a Python scalar.
///
/// It is what [`item`](crate::Array::item) gives for a [`DynArray`](crate::DynArray), and it can
/// be an operand beside one.
///
/// ```
/// use xparray::{Scalar, array};
///
/// let x = array![2u8].into_dyn();
/// assert_eq!((&x * Scalar::from(3)).item()?, Scalar::Int(6));
/// # Ok::<(), xparray::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Scalar {
    /// Goes with bool arrays.
    Bool(bool),
    /// Goes with any numeric array whose range holds it.
    Int(i128),
    /// Goes with floating arrays.
    Real(f64),
    /// Goes with floating arrays, and makes the result complex.
    Complex(Complex<f64>),
}

impl Scalar {
    /// The dtype of an array made from this value alone.
    pub(crate) fn default_dtype(self) -> DType {
        match self {
            Scalar::Bool(_) => DType::Bool,
            Scalar::Int(_) => DType::Int64,
            Scalar::Real(_) => DType::Float64,
            Scalar::Complex(_) => DType::Complex128,
        }
    }

    #[inline]
    pub(crate) fn require_kind_of(self, dtype: DType) -> Result<()> {
        let (kind, class, usual) = match self {
            Scalar::Bool(_) => ("bool", Class::Bool, DType::Bool),
            Scalar::Int(_) => ("integer", Class::Numeric, DType::Int64),
            Scalar::Real(_) => ("float", Class::Floating, DType::Float64),
            Scalar::Complex(_) => ("complex", Class::ComplexFloating, DType::Complex128),
        };
        if !class.contains(dtype) {
            return self.refuse_kind(kind, dtype, usual);
        }
        Ok(())
    }

    #[cold]
    fn refuse_kind(self, kind: &str, dtype: DType, usual: DType) -> Result<()> {
        let refusal = format!("an array of {dtype} does not take the {kind} scalar {self}");
        match usual {
            DType::Bool => bail!(DType, "{refusal}"),
            _ => bail!(DType, "{refusal}; cast the array with {}", super::advice::cast_to(usual)),
        }
    }

    /// The value as an element, if its kind goes with `T` and it is in range.
    pub(crate) fn to_element<T: Element>(self) -> Result<T> {
        self.require_kind_of(T::DTYPE)?;
        self.cast()
    }

    /// The value cast as `astype` would, except that an integer must be in range.
    pub(crate) fn cast<T: Element>(self) -> Result<T> {
        Ok(T::narrow(match self {
            Scalar::Bool(value) => Wide::Unsigned(value.into()),
            Scalar::Int(value) => widen_integer(value, T::DTYPE)?,
            Scalar::Real(value) => Wide::Double(value),
            Scalar::Complex(value) => {
                if T::DTYPE != DType::Bool {
                    self.require_kind_of(T::DTYPE)?;
                }
                Wide::Complex(value)
            }
        }))
    }
}

fn widen_integer(value: i128, dtype: DType) -> Result<Wide> {
    if let Some((min, max)) = dtype.integer_range()
        && !(min..=max).contains(&value)
    {
        bail!(Overflow, "the scalar {value} is outside the range of {dtype}, {min} to {max}");
    }
    Ok(match (i64::try_from(value), u64::try_from(value)) {
        (Ok(value), _) => Wide::Signed(value),
        (_, Ok(value)) => Wide::Unsigned(value),
        // Going through `f64` would round twice.
        _ if dtype.real() == DType::Float32 => Wide::Single(value as f32),
        _ => Wide::Double(value as f64),
    })
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Scalar::Bool(value) => fmt::Display::fmt(value, f),
            Scalar::Int(value) => fmt::Display::fmt(value, f),
            Scalar::Real(value) => fmt::Debug::fmt(value, f),
            Scalar::Complex(value) => fmt::Display::fmt(value, f),
        }
    }
}

macro_rules! scalars {
    ($($variant:ident: $($type:ty),* => |$value:ident| $convert:expr;)*) => {$(
        scalars!(@each $variant, [$($type),*], $value, $convert);
    )*};
    (@each $variant:ident, [$($type:ty),*], $value:ident, $convert:expr) => {$(
        impl From<$type> for Scalar {
            #[inline]
            fn from($value: $type) -> Scalar {
                Scalar::$variant($convert)
            }
        }
    )*};
}

scalars! {
    Bool: bool => |value| value;
    Int: i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, usize => |value| value as i128;
    Real: f16, bf16, f32 => |value| value.into();
    Real: f64 => |value| value;
    Complex: Complex<f32> => |value| Complex::new(value.re.into(), value.im.into());
    Complex: Complex<f64> => |value| value;
}
