//! Dtypes as run-time values.

use std::fmt;

/// The type of an array's elements, as a run-time value.
///
/// The names are the standard's, which count all of an element's bits: `Complex64` is
/// `Complex<f32>`. The ordering is for sorted collections, and says nothing about promotion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum DType {
    /// `bool`
    Bool,
    /// `i8`
    Int8,
    /// `i16`
    Int16,
    /// `i32`
    Int32,
    /// `i64`, the default for integers and indices
    Int64,
    /// `u8`
    UInt8,
    /// `u16`
    UInt16,
    /// `u32`
    UInt32,
    /// `u64`
    UInt64,
    /// [`f16`](struct@crate::f16), IEEE 754 half precision
    Float16,
    /// [`bf16`](crate::bf16), with the range of `f32` and 8 bits of precision
    BFloat16,
    /// `f32`
    Float32,
    /// `f64`, the default for real numbers
    Float64,
    /// `Complex<f32>`
    Complex64,
    /// `Complex<f64>`, the default for complex numbers
    Complex128,
}

use DType::*;

impl DType {
    /// Every dtype.
    pub const ALL: &'static [DType] = &[
        Bool, Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64, Float16, BFloat16, Float32,
        Float64, Complex64, Complex128,
    ];

    #[cfg(any(feature = "conformance", feature = "hdf5", feature = "serde"))]
    pub(crate) fn from_name(name: &str) -> Option<DType> {
        DType::ALL.iter().copied().find(|dtype| dtype.name() == name)
    }

    /// The standard's name for the dtype.
    ///
    /// ```
    /// assert_eq!(xparray::DType::UInt8.name(), "uint8");
    /// ```
    pub const fn name(self) -> &'static str {
        match self {
            Bool => "bool",
            Int8 => "int8",
            Int16 => "int16",
            Int32 => "int32",
            Int64 => "int64",
            UInt8 => "uint8",
            UInt16 => "uint16",
            UInt32 => "uint32",
            UInt64 => "uint64",
            Float16 => "float16",
            BFloat16 => "bfloat16",
            Float32 => "float32",
            Float64 => "float64",
            Complex64 => "complex64",
            Complex128 => "complex128",
        }
    }

    /// The size of one element in bytes.
    ///
    /// ```
    /// assert_eq!(xparray::DType::Complex64.size(), 8);
    /// ```
    #[inline]
    pub const fn size(self) -> usize {
        match self {
            Bool | Int8 | UInt8 => 1,
            Int16 | UInt16 | Float16 | BFloat16 => 2,
            Int32 | UInt32 | Float32 => 4,
            Int64 | UInt64 | Float64 | Complex64 => 8,
            Complex128 => 16,
        }
    }

    pub(crate) const COUNT: usize = DType::ALL.len();

    /// The dtype of the real part.
    pub(crate) const fn real(self) -> DType {
        match self {
            Complex64 => Float32,
            Complex128 => Float64,
            other => other,
        }
    }

    /// The complex dtype that holds every value of this floating dtype.
    pub(crate) const fn complex(self) -> DType {
        match self {
            Float64 | Complex128 => Complex128,
            _ => Complex64,
        }
    }

    /// The dtype of a sum or a product.
    pub(crate) const fn sum(self) -> DType {
        match self {
            Bool | Int8 | Int16 | Int32 => Int64,
            UInt8 | UInt16 | UInt32 => UInt64,
            other => other,
        }
    }

    /// The dtype of a median or an average.
    pub(crate) const fn inexact(self) -> DType {
        if super::Class::Floating.contains(self) { self } else { Float64 }
    }

    /// For a dtype of 8 bytes or fewer.
    pub(crate) const fn signed_of_same_size(self) -> DType {
        match self.size() {
            1 => DType::Int8,
            2 => DType::Int16,
            4 => DType::Int32,
            _ => DType::Int64,
        }
    }

    pub(crate) const fn is_half(self) -> bool {
        matches!(self, Float16 | BFloat16)
    }

    pub(crate) const fn is_signed_integer(self) -> bool {
        matches!(self, Int8 | Int16 | Int32 | Int64)
    }

    /// The least and greatest value of an integer dtype.
    pub(crate) const fn integer_range(self) -> Option<(i128, i128)> {
        let bits = 8 * self.size();
        match self {
            Int8 | Int16 | Int32 | Int64 => Some((-(1 << (bits - 1)), (1 << (bits - 1)) - 1)),
            UInt8 | UInt16 | UInt32 | UInt64 => Some((0, (1 << bits) - 1)),
            _ => None,
        }
    }
}

impl fmt::Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
