//! The dtype of a result, from the dtypes and scalars that go in.

use half::{bf16, f16};
use num_complex::Complex;

use super::{DType, Dyn, Element, ElementType, Scalar, Sealed, class};
use crate::error::{Result, bail};

/// The element type that holds every value of `Self` and of `B`, where the standard defines one.
#[diagnostic::on_unimplemented(
    message = "arrays of `{Self}` and `{B}` have no common dtype",
    label = "the standard leaves this pair undefined",
    note = "cast one of them first, for example with `.astype::<{Self}>()?`"
)]
pub trait Promote<B>: ElementType {
    /// The common element type.
    type Output: ElementType;
}

impl<B: ElementType> Promote<B> for Dyn {
    type Output = Dyn;
}

type C32 = Complex<f32>;
type C64 = Complex<f64>;

/// Each row pairs a type with those after it; the table is symmetric.
macro_rules! promotions {
    ($($a:ty { $($b:ty => $common:ty),* })*) => {
        $(
            impl Promote<$a> for $a { type Output = $a; }
            impl Promote<Dyn> for $a { type Output = Dyn; }
            $(
                impl Promote<$b> for $a { type Output = $common; }
                impl Promote<$a> for $b { type Output = $common; }
            )*
        )*

        static COMMON: [[Option<DType>; DType::COUNT]; DType::COUNT] = {
            let mut table = [[None; DType::COUNT]; DType::COUNT];
            $(
                let a = <$a>::DTYPE as usize;
                table[a][a] = Some(<$a>::DTYPE);
                $(
                    table[a][<$b>::DTYPE as usize] = Some(<$common>::DTYPE);
                    table[<$b>::DTYPE as usize][a] = Some(<$common>::DTYPE);
                )*
            )*
            table
        };
    };
}

promotions! {
    bool {}
    i8 { i16 => i16, i32 => i32, i64 => i64, u8 => i16, u16 => i32, u32 => i64 }
    i16 { i32 => i32, i64 => i64, u8 => i16, u16 => i32, u32 => i64 }
    i32 { i64 => i64, u8 => i32, u16 => i32, u32 => i64 }
    i64 { u8 => i64, u16 => i64, u32 => i64 }
    u8 { u16 => u16, u32 => u32, u64 => u64 }
    u16 { u32 => u32, u64 => u64 }
    u32 { u64 => u64 }
    u64 {}
    f16 { bf16 => f32, f32 => f32, f64 => f64, C32 => C32, C64 => C64 }
    bf16 { f32 => f32, f64 => f64, C32 => C32, C64 => C64 }
    f32 { f64 => f64, C32 => C32, C64 => C64 }
    f64 { C32 => C64, C64 => C64 }
    C32 { C64 => C64 }
    C64 {}
}

impl DType {
    /// The run-time form of [`Promote`].
    #[inline]
    pub(crate) fn promote(self, other: DType) -> Result<DType> {
        match COMMON[self as usize][other as usize] {
            Some(common) => Ok(common),
            None => self.refuse_mixing(other),
        }
    }

    #[cold]
    fn refuse_mixing(self, other: DType) -> Result<DType> {
        let [from, to] = self.by_generality(other);
        let cast = super::advice::cast_to(to);
        bail!(DType, "{self} and {other} have no common dtype; cast the {from} one with {cast}")
    }

    /// Whether promotion with `wider` gives `wider`.
    pub(crate) fn promotes_to(self, wider: DType) -> bool {
        COMMON[self as usize][wider as usize] == Some(wider)
    }

    /// An error unless an array of this dtype holds every value of `given`.
    pub(crate) fn require_holding(self, given: DType) -> Result<()> {
        if !given.promotes_to(self) {
            let cast = super::advice::cast_to(self);
            bail!(DType, "an array of {self} cannot hold {given} values; cast them with {cast}");
        }
        Ok(())
    }

    /// The run-time form of [`WithScalar`].
    #[inline]
    pub(crate) fn promote_scalar(self, scalar: Scalar) -> Result<DType> {
        let dtype = match scalar {
            Scalar::Complex(_) if class::Class::Floating.contains(self) => self.complex(),
            _ => self,
        };
        scalar.require_kind_of(dtype)?;
        Ok(dtype)
    }
}

/// Arrays of this element type take a scalar of type `S`, and keep their dtype.
#[diagnostic::on_unimplemented(
    message = "an array of `{Self}` does not take a scalar of type `{S}`",
    label = "a scalar keeps the array's dtype",
    note = "cast the array first, for example with `.astype::<f64>()?`"
)]
pub trait Accepts<S>: Sealed {}

/// Whatever can be a scalar operand.
pub trait AnyScalar: Into<Scalar> + Copy {}

/// Any scalar but a complex one.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an array or a scalar")]
pub trait RealScalar: AnyScalar {}

macro_rules! real_scalars {
    ($($scalar:ty),*) => {$(
        impl AnyScalar for $scalar {}
        impl RealScalar for $scalar {}
    )*};
}

real_scalars!(bool, Scalar);
impl AnyScalar for C32 {}
impl AnyScalar for C64 {}

/// The element type of an array of `Self` combined with a scalar of type `S`.
#[diagnostic::on_unimplemented(
    message = "an array of `{Self}` does not take a scalar of type `{S}`",
    note = "cast the array first, for example with `.astype::<f64>()?`"
)]
pub trait WithScalar<S>: Sealed {
    /// That type.
    type Output: ElementType;
}

// One impl for all real scalars gives the result its type before a literal has one.
impl<T: ElementType + Accepts<S>, S: RealScalar> WithScalar<S> for T {
    type Output = T;
}

impl<T: class::Floating, F> WithScalar<Complex<F>> for T {
    type Output = T::Complex;
}

impl Accepts<Scalar> for Dyn {}

macro_rules! accepts {
    ($($(#[$doc:meta])* $group:ident: [$($scalar:ty),*] by $arrays:tt;)*) => {$(
        $(#[$doc])*
        pub trait $group: $(Accepts<$scalar> +)* {}
        impl<T: $(Accepts<$scalar> +)*> $group for T {}
        $(
            real_scalars!($scalar);
            accepts!(@each $scalar, $arrays);
        )*
    )*};
    (@each $scalar:ty, [$($array:ty),*]) => { $(impl Accepts<$scalar> for $array {})* };
}

accepts! {
    /// Arrays of this element type take any integer scalar.
    AcceptsIntegers: [i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, usize]
        by [i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64, C32, C64, Dyn];
    /// Arrays of this element type take any real floating scalar.
    AcceptsFloats: [f16, bf16, f32, f64] by [f16, bf16, f32, f64, C32, C64, Dyn];
}

accepts!(@each bool, [bool, Dyn]);
