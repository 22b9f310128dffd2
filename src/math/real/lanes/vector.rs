//! Registers with operators, so that kernels read like formulas. A plain `f64` beside a vector
//! stands for that number, rounded to the element type, in every lane.

use std::mem::MaybeUninit;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

use super::{Lanes, MAX_LANES, Real, Table};

#[derive(Clone, Copy)]
pub(crate) struct Vector<L>(pub L);

/// A condition on each lane. Comparisons with NaN are false.
#[derive(Clone, Copy)]
pub(crate) struct Mask<L: Lanes>(L::Mask);

impl<L: Lanes> From<f64> for Vector<L> {
    #[inline(always)]
    fn from(x: f64) -> Self {
        Self::splat(L::Element::narrow(x))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $operation:ident,)*) => {$(
        impl<L: Lanes, R: Into<Self>> $operator<R> for Vector<L> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: R) -> Self {
                Self(self.0.$operation(other.into().0))
            }
        }
    )*};
}
operators! {
    Add add add, Sub sub sub, Mul mul mul, Div div div,
    BitAnd bitand and, BitOr bitor or, BitXor bitxor xor,
}

macro_rules! methods {
    ($result:ident: $($name:ident)*) => {$(
        #[inline(always)]
        pub fn $name(self, other: impl Into<Self>) -> $result<L> {
            $result(self.0.$name(other.into().0))
        }
    )*};
}

impl<L: Lanes> Vector<L> {
    /// Adding this rounds a number to an integer, and leaves that in the low bits of the pattern.
    pub const ROUNDER: f64 = (3u64 << (L::FRACTION_BITS - 1)) as f64;

    pub const IS_F32: bool = size_of::<L::Element>() == 4;

    methods!(Vector: min max add_bits sub_bits);
    methods!(Mask: lt le eq);

    #[inline(always)]
    pub fn splat(x: L::Element) -> Self {
        Self(L::splat(x))
    }

    #[inline(always)]
    pub fn pattern(bits: u64) -> Self {
        Self::splat(L::Element::from_pattern(bits))
    }

    /// `single` in `f32` lanes and `double` in `f64` lanes.
    #[inline(always)]
    pub fn by_type(single: f64, double: f64) -> Self {
        Self::from(if Self::IS_F32 { single } else { double })
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn first_lane(self) -> f64 {
        let mut lanes = [MaybeUninit::uninit(); MAX_LANES];
        self.0.store(&mut lanes);
        // SAFETY: every register has a first lane.
        unsafe { lanes[0].assume_init() }.into()
    }

    #[inline(always)]
    pub fn look_up(self, table: &Table<L::Element>) -> Self {
        Self(self.0.look_up(table))
    }

    /// `self factor + addend`, where it does little harm if the product is rounded.
    #[inline(always)]
    pub fn mul_add(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
        Self(self.0.mul_add(factor.into().0, addend.into().0))
    }

    /// `self factor + addend`, where the product must not be rounded.
    #[inline(always)]
    pub fn fused(self, factor: impl Into<Self>, addend: impl Into<Self>) -> Self {
        Self(self.0.fused(factor.into().0, addend.into().0))
    }

    #[inline(always)]
    pub fn polynomial(self, coefficients: &[L::Element]) -> Self {
        let mut degree = coefficients.len() - 1;
        let mut sum = Self::splat(coefficients[degree]);
        while degree > 0 {
            degree -= 1;
            sum = sum.mul_add(self, Self::splat(coefficients[degree]));
        }
        sum
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    pub fn recip(self) -> Self {
        Self::from(1.0) / self
    }

    /// The reciprocal of a positive number within 6%, enough to scale a rounding error. It is
    /// finite at zero.
    #[inline(always)]
    pub fn rough_recip(self) -> Self {
        Self::from(1.0).add_bits(0.9495).sub_bits(self)
    }

    /// `(e, m)` with `self = 2ᵉ m` and `least ≤ m < 2 least`, for a positive, normal number.
    #[inline(always)]
    pub fn decompose(self, least: f64) -> (Self, Self) {
        let offset = self.sub_bits(least);
        let fraction = offset & Self::pattern((1 << L::FRACTION_BITS) - 1);
        (Self(offset.0.exponent_field()), fraction.add_bits(least))
    }

    /// The nearest integer, for magnitudes below a third of [`Self::ROUNDER`].
    #[inline(always)]
    pub fn round(self) -> Self {
        (self + Self::ROUNDER) - Self::ROUNDER
    }

    /// The nearest integer, at any magnitude.
    #[inline(always)]
    pub fn round_anywhere(self) -> Self {
        let (size, whole) = (self.abs(), (1u64 << L::FRACTION_BITS) as f64);
        size.lt(whole).select(((size + whole) - whole) | self.sign_bit(), self)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        self & Self::pattern(u64::MAX >> (65 - 8 * size_of::<L::Element>()))
    }

    /// Zero with the sign of `self`.
    #[inline(always)]
    pub fn sign_bit(self) -> Self {
        self & -0.0
    }

    #[inline(always)]
    pub fn copysign(self, sign: Self) -> Self {
        self.abs() | sign.sign_bit()
    }

    #[inline(always)]
    pub fn gt(self, other: impl Into<Self>) -> Mask<L> {
        other.into().lt(self)
    }

    #[inline(always)]
    pub fn ge(self, other: impl Into<Self>) -> Mask<L> {
        other.into().le(self)
    }

    #[inline(always)]
    pub fn is_number(self) -> Mask<L> {
        self.eq(self)
    }

    #[inline(always)]
    pub fn is_finite(self) -> Mask<L> {
        self.abs().lt(f64::INFINITY)
    }

    #[inline(always)]
    pub fn is_infinite(self) -> Mask<L> {
        self.abs().eq(f64::INFINITY)
    }

    #[inline(always)]
    pub fn is_positive_normal(self) -> Mask<L> {
        Mask(self.0.is_positive_normal())
    }

    /// NaN in the other lanes.
    #[inline(always)]
    pub fn only_where(self, valid: Mask<L>) -> Self {
        valid.select(self, f64::NAN)
    }
}

impl<L: Lanes> Neg for Vector<L> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        self ^ -0.0
    }
}

impl<L: Lanes> Shl<u32> for Vector<L> {
    type Output = Self;
    #[inline(always)]
    fn shl(self, count: u32) -> Self {
        Self(self.0.shl(count))
    }
}

impl<L: Lanes> Shr<u32> for Vector<L> {
    type Output = Self;
    #[inline(always)]
    fn shr(self, count: u32) -> Self {
        Self(self.0.shr(count))
    }
}

impl<L: Lanes> Mask<L> {
    #[inline(always)]
    pub fn none() -> Self {
        Vector::from(0.0).lt(0.0)
    }

    #[inline(always)]
    pub fn select(self, yes: impl Into<Vector<L>>, no: impl Into<Vector<L>>) -> Vector<L> {
        Vector(L::select(self.0, yes.into().0, no.into().0))
    }

    /// One bit for each lane, the first lane lowest.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        L::mask_bits(self.0)
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.bits() != 0
    }

    #[inline(always)]
    pub fn all(self) -> bool {
        !(!self).any()
    }
}

impl<L: Lanes> BitAnd for Mask<L> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(L::both(self.0, other.0))
    }
}

impl<L: Lanes> BitOr for Mask<L> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(L::either(self.0, other.0))
    }
}

impl<L: Lanes> Not for Mask<L> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(L::invert(self.0))
    }
}

/// `2ⁿ`, which must be a normal number.
#[inline(always)]
pub(crate) const fn power_of_two(n: i32) -> f64 {
    f64::from_bits(((1023 + n) as u64) << 52)
}
