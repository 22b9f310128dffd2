//! The dtypes that a function takes, as bounds that also admit [`Dyn`].
//!
//! These appear in signatures. In your own generic code use the traits of the same names at the
//! crate's root, such as [`crate::RealFloating`], which imply these and fix the result types.

use half::{bf16, f16};
use num_complex::Complex;

use super::{DType, Dyn, Element, ElementType};
use crate::error::{Result, bail};

macro_rules! classes {
    ($(
        $name:ident: $($parent:ident)&*, $described:literal, $message:literal, $note:literal,
        [$($member:ty),*];
    )*) => {
        $(
            #[doc = concat!("The ", $described, " dtypes, and [`Dyn`].")]
            #[diagnostic::on_unimplemented(message = $message, label = "not for `{Self}`", note = $note)]
            pub trait $name: $($parent +)* {}
            impl $name for Dyn {}
            $(impl $name for $member {})*
        )*

        /// A class of dtypes as a run-time value.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Class {
            $(#[doc = concat!("The ", $described, " dtypes.")] $name,)*
        }

        impl Class {
            /// Whether `dtype` belongs to the class.
            ///
            /// ```
            /// use xparray::{DType, class::Class};
            /// assert!(Class::Floating.contains(DType::Complex64));
            /// ```
            #[inline]
            pub const fn contains(self, dtype: DType) -> bool {
                let members: u32 = match self {
                    $(Class::$name => 0 $(| 1 << <$member as Element>::DTYPE as u32)*,)*
                };
                members >> dtype as u32 & 1 == 1
            }

            fn described(self) -> &'static str {
                match self {
                    $(Class::$name => $described,)*
                }
            }
        }
    };
}

classes! {
    Any: ElementType, "bool and numeric",
        "`{Self}` is not an element type",
        "arrays hold bool, fixed-width integers, floats and `Complex`",
        [bool, i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64, Complex<f32>, Complex<f64>];
    Bool: IntegerOrBool, "bool",
        "this operation takes bool arrays, not `{Self}`",
        "compare first, or cast with `.astype::<bool>()?`",
        [bool];
    IntegerOrBool: Any, "integer or bool",
        "this operation takes integer or bool arrays, not `{Self}`",
        "to work on the bits of a float, use `.bitcast::<u32>()?` or its like",
        [bool, i8, i16, i32, i64, u8, u16, u32, u64];
    Numeric: Any, "numeric",
        "this operation takes numeric arrays, not `{Self}`",
        "cast first, for example with `.astype::<i64>()?`",
        [i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64, Complex<f32>, Complex<f64>];
    RealValued: Numeric, "integer or real floating",
        "this operation takes integer or real floating arrays, not `{Self}`",
        "cast a bool array with `.astype()`; take `abs` or `real` of a complex one",
        [i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64];
    Integer: RealValued & IntegerOrBool, "integer",
        "this operation takes integer arrays, not `{Self}`",
        "cast first, for example with `.astype::<i64>()?`",
        [i8, i16, i32, i64, u8, u16, u32, u64];
    Floating: Numeric, "real or complex floating",
        "this operation takes floating-point arrays, not `{Self}`",
        "cast first with `.astype::<f64>()?`; to divide integers, use `floor_divide`",
        [f16, bf16, f32, f64, Complex<f32>, Complex<f64>];
    RealFloating: Floating & RealValued, "real floating",
        "this operation takes real floating-point arrays, not `{Self}`",
        "cast first with `.astype::<f64>()?`; take `abs` or `real` of a complex array",
        [f16, bf16, f32, f64];
    ComplexFloating: Floating, "complex",
        "this operation takes complex arrays, not `{Self}`",
        "cast first with `.astype::<Complex<f64>>()?`",
        [Complex<f32>, Complex<f64>];
}

impl Class {
    /// The run-time form of a class bound, which `Dyn` arrays need.
    #[inline]
    pub(crate) fn require(self, dtype: DType) -> Result<()> {
        if self.contains(dtype) { Ok(()) } else { self.refuse(dtype) }
    }

    #[cold]
    fn refuse(self, dtype: DType) -> Result<()> {
        let refusal = format!("takes {} arrays, not {dtype}", self.described());
        let widens = |wider: &DType| dtype.inexact() != dtype && self.contains(*wider);
        match [DType::Int64, DType::Float64].into_iter().find(widens) {
            Some(wider) => bail!(DType, "{refusal}; cast with {}", super::advice::cast_to(wider)),
            None => bail!(DType, "{refusal}"),
        }
    }
}
