//! The Rust types that arrays hold, and the bounds for code that is generic over them.

use std::fmt::{Debug, Display};

use half::{bf16, f16};
use num_complex::Complex;

use super::convert::Convert;
use super::promote::{AcceptsFloats, AcceptsIntegers, AnyScalar, RealScalar, WithScalar};
use super::{DType, Promote, class};

pub trait Sealed {}

/// Stands for a dtype that is known only at run time. See [`DynArray`](crate::DynArray).
#[derive(Clone, Copy, Debug)]
pub enum Dyn {}

/// What can stand for `T` in `Array<T>`: an [`Element`], or [`Dyn`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an element type",
    note = "arrays hold bool, fixed-width integers, floats and `Complex`; for `usize` use `i64`"
)]
pub trait ElementType: Sealed + Copy + Send + Sync + 'static {
    /// The element type of a sum or a product: integers widen to 64 bits.
    type Sum: ElementType;
    /// The element type of the real part and of the absolute value.
    type Real: ElementType;
    /// The complex type that holds every value of this floating type.
    type Complex: ElementType;
    /// The element type of a median or an average: `f64` for integers and `bool`.
    type Inexact: ElementType;
    #[doc(hidden)]
    const STATIC_DTYPE: Option<DType>;
}

/// One of the fifteen Rust types that an array can hold.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an element type known at compile time",
    note = "arrays hold bool, fixed-width integers, floats and `Complex`; \
            give a `DynArray` a type with `.astype::<T>()?` or `.try_into()?`"
)]
pub trait Element:
    class::Any
    + Convert
    + Promote<Self, Output = Self>
    + WithScalar<Self, Output = Self>
    + AnyScalar
    + PartialEq
    + Default
    + Debug
    + Display
{
    /// The dtype of arrays of this type.
    const DTYPE: DType;
}

impl Sealed for Dyn {}
impl ElementType for Dyn {
    type Sum = Dyn;
    type Real = Dyn;
    type Complex = Dyn;
    type Inexact = Dyn;
    const STATIC_DTYPE: Option<DType> = None;
}

/// A real float. In your own bounds, write [`RealFloating`], or [`Element`] for any type.
pub trait FloatType: Sealed + Copy + Send + Sync + 'static {
    #[doc(hidden)]
    type AsComplex: ElementType;
    #[doc(hidden)]
    const FLOAT_DTYPE: DType;
}

// One impl for all floats lets an unsuffixed float literal keep its type through `sum` and `abs`.
#[diagnostic::do_not_recommend]
impl<T: FloatType> ElementType for T {
    type Sum = T;
    type Real = T;
    type Complex = T::AsComplex;
    type Inexact = T;
    const STATIC_DTYPE: Option<DType> = Some(T::FLOAT_DTYPE);
}

macro_rules! elements {
    (floats { $($float:ty: $float_dtype:ident, $part:ty;)* }
     others { $($type:ty: $dtype:ident, $sum:ty, $real:ty, $complex:ty, $inexact:ty;)* }) => {
        $(impl FloatType for $float {
            type AsComplex = Complex<$part>;
            const FLOAT_DTYPE: DType = DType::$float_dtype;
        })*
        $(impl ElementType for $type {
            type Sum = $sum;
            type Real = $real;
            type Complex = $complex;
            type Inexact = $inexact;
            const STATIC_DTYPE: Option<DType> = Some(DType::$dtype);
        })*
        elements!($($float: $float_dtype;)* $($type: $dtype;)*);
    };
    ($($type:ty: $dtype:ident;)*) => {$(
        impl Sealed for $type {}
        impl Element for $type {
            const DTYPE: DType = DType::$dtype;
        }
    )*};
}

elements! {
    floats {
        f16: Float16, f32;
        bf16: BFloat16, f32;
        f32: Float32, f32;
        f64: Float64, f64;
    }
    others {
        bool: Bool, i64, bool, Complex<f64>, f64;
        i8: Int8, i64, i8, Complex<f64>, f64;
        i16: Int16, i64, i16, Complex<f64>, f64;
        i32: Int32, i64, i32, Complex<f64>, f64;
        i64: Int64, i64, i64, Complex<f64>, f64;
        u8: UInt8, u64, u8, Complex<f64>, f64;
        u16: UInt16, u64, u16, Complex<f64>, f64;
        u32: UInt32, u64, u32, Complex<f64>, f64;
        u64: UInt64, u64, u64, Complex<f64>, f64;
        Complex<f32>: Complex64, Complex<f32>, f32, Complex<f32>, Complex<f32>;
        Complex<f64>: Complex128, Complex<f64>, f64, Complex<f64>, Complex<f64>;
    }
}

macro_rules! bounds {
    ($($(#[$doc:meta])* $name:ident [$($parent:tt)*] $message:literal for $($member:ty),*;)*) => {$(
        $(#[$doc])*
        #[diagnostic::on_unimplemented(message = $message, note = "cast first, with `.astype::<T>()?`")]
        pub trait $name: $($parent)* {}
        $(impl $name for $member {})*
    )*};
}

bounds! {
    /// The bound for code that is generic over integers and `bool`.
    IntegerOrBool [Element + class::IntegerOrBool + RealScalar]
        "`{Self}` is not an integer type or bool"
        for bool, i8, i16, i32, i64, u8, u16, u32, u64;
    /// The bound for code that is generic over integers, floats and complex numbers.
    Numeric [
        Element
        + class::Numeric
        + ElementType<
            Sum: Element + class::Numeric,
            Real: Element + class::RealValued,
            Inexact: Element + class::Floating,
        >
        + AcceptsIntegers
        + num_traits::Num
    ]
        "`{Self}` is not a numeric type"
        for i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64, Complex<f32>, Complex<f64>;
    /// The bound for code that is generic over integers and real floats.
    RealValued [Numeric + class::RealValued + ElementType<Real = Self> + RealScalar + PartialOrd]
        "`{Self}` is not an integer or real floating-point type"
        for i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64;
    /// The bound for code that is generic over integers.
    Integer [RealValued + IntegerOrBool + class::Integer + num_traits::PrimInt]
        "`{Self}` is not an integer type"
        for i8, i16, i32, i64, u8, u16, u32, u64;
    /// The bound for code that is generic over real and complex floats.
    Floating [
        Numeric
        + class::Floating
        + ElementType<Sum = Self, Inexact = Self, Real: class::RealFloating>
        + AcceptsFloats
    ]
        "`{Self}` is not a floating-point type"
        for f16, bf16, f32, f64, Complex<f32>, Complex<f64>;
    /// The bound for code that is generic over `f16`, `bf16`, `f32` and `f64`.
    ///
    /// ```
    /// use xparray::{self as xp, Array, RealFloating, array};
    ///
    /// fn sigmoid<T: RealFloating>(x: &Array<T>) -> xp::Result<Array<T>> {
    ///     Ok(1.0 / (1.0 + xp::exp(-x)?))
    /// }
    /// assert_eq!(sigmoid(&array![0.0f32])?, array![0.5]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    RealFloating [Floating + RealValued + class::RealFloating + num_traits::Float]
        "`{Self}` is not a real floating-point type"
        for f16, bf16, f32, f64;
    /// The bound for code that is generic over `Complex<f32>` and `Complex<f64>`.
    ComplexFloating [Floating + class::ComplexFloating + ElementType<Complex = Self>]
        "`{Self}` is not a complex type"
        for Complex<f32>, Complex<f64>;
    /// The bound for code that goes from real to complex and back: `f32` and `f64`.
    FullPrecision [
        RealFloating
        + ElementType<Complex: ComplexFloating + ElementType<Real = Self> + Promote<Self, Output = <Self as ElementType>::Complex>>
    ]
        "`{Self}` is not `f32` or `f64`"
        for f32, f64;
}

/// Evaluates an expression with `$T` standing for the element type of a run-time dtype.
///
/// With a list of dtypes, it is compiled for those alone; the caller has ruled out the others.
macro_rules! with_element {
    ($dtype:expr, $T:ident => $body:expr) => {
        $crate::dtype::with_element!($dtype, [Bool Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64
            Float16 BFloat16 Float32 Float64 Complex64 Complex128], $T => $body)
    };
    ($dtype:expr, integers, $T:ident => $body:expr) => {
        $crate::dtype::with_element!($dtype, [Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64], $T => $body)
    };
    ($dtype:expr, [$($name:ident)*], $T:ident => $body:expr) => {
        match $dtype {
            $($crate::DType::$name => {
                type $T = $crate::dtype::with_element!(@type $name);
                $body
            })*
            #[allow(unreachable_patterns)]
            other => unreachable!("{other} was ruled out"),
        }
    };
    (@type Bool) => { bool };
    (@type Int8) => { i8 };
    (@type Int16) => { i16 };
    (@type Int32) => { i32 };
    (@type Int64) => { i64 };
    (@type UInt8) => { u8 };
    (@type UInt16) => { u16 };
    (@type UInt32) => { u32 };
    (@type UInt64) => { u64 };
    (@type Float16) => { $crate::f16 };
    (@type BFloat16) => { $crate::bf16 };
    (@type Float32) => { f32 };
    (@type Float64) => { f64 };
    (@type Complex64) => { $crate::Complex<f32> };
    (@type Complex128) => { $crate::Complex<f64> };
}
pub(crate) use with_element;
