//! The standard's kinds of dtype.

use std::ops::RangeFull;
use std::str::FromStr;

use crate::dtype::{Class, DType, Sealed};
use crate::error::{Error, Result, bail};

/// A family of dtypes. It parses from the standard's names, such as `"real floating"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DTypeKind {
    /// `bool`.
    Bool,
    /// `i8` to `i64`.
    SignedInteger,
    /// `u8` to `u64`.
    UnsignedInteger,
    /// Signed and unsigned integers.
    Integral,
    /// `f32` and `f64`, and beyond the standard `f16` and `bf16`.
    RealFloating,
    /// `Complex<f32>` and `Complex<f64>`.
    ComplexFloating,
    /// Everything but `bool`.
    Numeric,
}

const NAMES: [(&str, DTypeKind); 7] = [
    ("bool", DTypeKind::Bool),
    ("signed integer", DTypeKind::SignedInteger),
    ("unsigned integer", DTypeKind::UnsignedInteger),
    ("integral", DTypeKind::Integral),
    ("real floating", DTypeKind::RealFloating),
    ("complex floating", DTypeKind::ComplexFloating),
    ("numeric", DTypeKind::Numeric),
];

impl FromStr for DTypeKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match NAMES.iter().find(|(known, _)| *known == name) {
            Some(&(_, kind)) => Ok(kind),
            None => bail!(Value, "{name:?} is none of the kinds {:?}", NAMES.map(|(name, _)| name)),
        }
    }
}

/// A set of dtypes: a [`DType`], a [`DTypeKind`], a list of either, a pair of sets, or `..` for all.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a dtype, a kind of dtype, or a list of them",
    note = "write a kind as `DTypeKind::RealFloating`"
)]
pub trait DTypeKinds: Sealed {
    #[doc(hidden)]
    fn includes(&self, dtype: DType) -> bool;
}

impl Sealed for DTypeKind {}
impl Sealed for DType {}
impl Sealed for RangeFull {}

impl DTypeKinds for DTypeKind {
    fn includes(&self, dtype: DType) -> bool {
        match self {
            DTypeKind::Bool => dtype == DType::Bool,
            DTypeKind::SignedInteger => dtype.is_signed_integer(),
            DTypeKind::UnsignedInteger => {
                Class::Integer.contains(dtype) && !dtype.is_signed_integer()
            }
            DTypeKind::Integral => Class::Integer.contains(dtype),
            DTypeKind::RealFloating => Class::RealFloating.contains(dtype),
            DTypeKind::ComplexFloating => Class::ComplexFloating.contains(dtype),
            DTypeKind::Numeric => Class::Numeric.contains(dtype),
        }
    }
}

impl DTypeKinds for DType {
    fn includes(&self, dtype: DType) -> bool {
        *self == dtype
    }
}

impl DTypeKinds for RangeFull {
    fn includes(&self, _: DType) -> bool {
        true
    }
}

impl<A: DTypeKinds, B: DTypeKinds> DTypeKinds for (A, B) {
    fn includes(&self, dtype: DType) -> bool {
        self.0.includes(dtype) || self.1.includes(dtype)
    }
}

macro_rules! lists {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<K: DTypeKinds, $($generics)*> Sealed for $type {}
        impl<K: DTypeKinds, $($generics)*> DTypeKinds for $type {
            fn includes(&self, dtype: DType) -> bool {
                self.iter().any(|kind| kind.includes(dtype))
            }
        }
    )*};
}
lists!([const N: usize] [K; N], [] &[K], [] Vec<K>);

/// Whether `dtype` is of a kind, or of any of several.
///
/// ```
/// use xparray::{self as xp, DType, DTypeKind};
///
/// assert!(xp::isdtype(DType::UInt8, DTypeKind::Integral));
/// assert!(xp::isdtype(DType::Bool, (DTypeKind::RealFloating, DType::Bool)));
/// ```
pub fn isdtype(dtype: DType, kind: impl DTypeKinds) -> bool {
    kind.includes(dtype)
}

crate::ops::signature::functions! {
    chapter data_type;

    /// Whether dtype is of a kind such as "real floating", or of any in a tuple.
    fn isdtype(dtype: DType, kind: OneOrMore<Either<Literal, DType>>) -> Bool {
        { kind }.try_fold(false, |is_found, kind| {
            Ok(is_found | match kind {
                Either::First(name) => xp::isdtype(dtype, name.parse::<xp::DTypeKind>()?),
                Either::Second(other) => xp::isdtype(dtype, other),
            })
        })
    }
}
