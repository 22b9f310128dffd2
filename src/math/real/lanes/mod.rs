//! The few operations that kernels are written in, and their form on each instruction set.
//!
//! Every operation is exactly specified, so all forms with fused multiply-add give the same bits.

mod scalar;
#[cfg(target_arch = "x86_64")]
mod twice;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::mem::MaybeUninit;

use num_traits::Float;

pub(crate) use scalar::Scalar;
pub(crate) use vector::{Mask, Vector, power_of_two};

use super::coefficients;
use super::constants::Constants;
pub(crate) use super::constants::Table;
use crate::simd::{Isa, Level};

/// `f32` or `f64`.
pub(crate) trait Real: Float + Into<f64> + 'static {
    /// How many bits of the significand are stored.
    const FRACTION_BITS: u32;
    const CONSTANTS: &'static Constants<Self>;
    /// An unsigned integer of the same size.
    type Word: num_traits::PrimInt + num_traits::WrappingAdd + num_traits::WrappingSub;
    #[cfg(target_arch = "x86_64")]
    type Avx2: Lanes<Element = Self>;
    #[cfg(target_arch = "x86_64")]
    type Avx512: Lanes<Element = Self>;

    fn narrow(x: f64) -> Self;
    fn to_word(self) -> Self::Word;
    fn from_word(word: Self::Word) -> Self;
    /// The number with the low bits of `bits` as its pattern.
    fn from_pattern(bits: u64) -> Self;
    /// The low four bits of the pattern.
    fn table_index(self) -> usize;
}

macro_rules! real {
    ($float:ident, $word:ident, $constants:ident, $avx2:ident, $avx512:ident) => {
        impl Real for $float {
            const FRACTION_BITS: u32 = $float::MANTISSA_DIGITS - 1;
            const CONSTANTS: &'static Constants<Self> = &coefficients::$constants;
            type Word = $word;
            #[cfg(target_arch = "x86_64")]
            type Avx2 = x86::$avx2;
            #[cfg(target_arch = "x86_64")]
            type Avx512 = x86::$avx512;

            #[inline(always)]
            fn narrow(x: f64) -> Self {
                x as $float
            }
            #[inline(always)]
            fn to_word(self) -> $word {
                self.to_bits()
            }
            #[inline(always)]
            fn from_word(word: $word) -> Self {
                Self::from_bits(word)
            }
            #[inline(always)]
            fn from_pattern(bits: u64) -> Self {
                Self::from_bits(bits as $word)
            }
            #[inline(always)]
            fn table_index(self) -> usize {
                self.to_bits() as usize % 16
            }
        }
    };
}
real!(f32, u32, F32, F32x8, F32x16);
real!(f64, u64, F64, F64x4, F64x8);

/// The most elements that any [`Lanes`] holds.
pub(crate) const MAX_LANES: usize = 32;

/// A register of floats. Kernels use it through [`Vector`].
pub(crate) trait Lanes: Copy {
    type Element: Real;
    type Mask: Copy;
    const LANES: usize;
    /// Whether `mul_add` rounds once.
    const FUSED: bool;
    const CONSTANTS: &'static Constants<Self::Element> = Self::Element::CONSTANTS;
    const FRACTION_BITS: u32 = Self::Element::FRACTION_BITS;

    fn splat(x: Self::Element) -> Self;
    fn load(from: &[Self::Element]) -> Self;
    fn store(self, to: &mut [MaybeUninit<Self::Element>]);
    /// The entries that the low four bits of each lane's pattern name.
    fn look_up(self, table: &Table<Self::Element>) -> Self;

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn div(self, other: Self) -> Self;
    fn sqrt(self) -> Self;
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    /// `mul_add` with an unrounded product, even where that has to be emulated.
    #[inline(always)]
    fn fused(self, factor: Self, addend: Self) -> Self {
        self.mul_add(factor, addend)
    }
    /// `other` if the two are equal or unordered.
    fn min(self, other: Self) -> Self;
    /// `other` if the two are equal or unordered.
    fn max(self, other: Self) -> Self;

    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn add_bits(self, other: Self) -> Self;
    fn sub_bits(self, other: Self) -> Self;
    fn shl(self, count: u32) -> Self;
    fn shr(self, count: u32) -> Self;

    /// The sign and exponent fields, read as one signed integer.
    #[inline(always)]
    fn exponent_field(self) -> Self {
        let sign = 1u32 << (8 * size_of::<Self::Element>() as u32 - 1 - Self::FRACTION_BITS);
        let origin = Vector::<Self>::from(Vector::<Self>::ROUNDER + f64::from(sign));
        (((Vector(self) >> Self::FRACTION_BITS) ^ origin) - origin).0
    }
    /// `self 2^floor(k / 16)`, if that is normal. `k` comes twice, since instruction sets differ in
    /// which form they need: as `k / 16`, and in the low bits of a pattern.
    #[inline(always)]
    fn scale(self, _sixteenths: Self, pattern: Self) -> Self {
        self.add_bits(pattern.shr(4).shl(Self::FRACTION_BITS))
    }

    fn lt(self, other: Self) -> Self::Mask;
    fn le(self, other: Self) -> Self::Mask;
    fn eq(self, other: Self) -> Self::Mask;
    #[inline(always)]
    fn is_positive_normal(self) -> Self::Mask {
        let (least, most) = (Self::Element::min_positive_value(), Self::Element::max_value());
        Self::both(Self::splat(least).le(self), self.le(Self::splat(most)))
    }
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    fn both(a: Self::Mask, b: Self::Mask) -> Self::Mask;
    fn either(a: Self::Mask, b: Self::Mask) -> Self::Mask;
    fn invert(mask: Self::Mask) -> Self::Mask;
    /// One bit for each lane, the first lane lowest.
    fn mask_bits(mask: Self::Mask) -> u64;

    /// Runs `work` in a function of its own, which may use these registers.
    #[inline(never)]
    fn call<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    /// `body(x)`, compiled once however many formulas use it. `body` captures no register.
    #[inline(always)]
    fn apart<const N: usize, const RESULTS: usize>(
        x: [Vector<Self>; N],
        body: impl FnOnce([Vector<Self>; N]) -> [Vector<Self>; RESULTS],
    ) -> [Vector<Self>; RESULTS] {
        Self::call(
            #[inline(always)]
            move || body(x),
        )
    }
}

/// Work that can be done in registers of any kind.
pub(crate) trait Job<T> {
    /// `Wide` is several `Narrow`, whose independent chains of operations hide each other's latency.
    fn run<Wide: Lanes<Element = T>, Narrow: Lanes<Element = T>>(self);
}

/// Runs `job` in the registers of `isa`. Nothing else may name the x86 registers.
#[inline(always)]
pub(crate) fn dispatch<T: Real>(isa: Isa, job: impl Job<T>) {
    #[cfg(target_arch = "x86_64")]
    use twice::Twice;
    // `Isa::run` would compile every arm for every level, and without optimisation their frames
    // together overflow a thread's stack.
    match isa.level() {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => T::Avx512::call(
            #[inline(always)]
            || job.run::<Twice<T::Avx512>, T::Avx512>(),
        ),
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => T::Avx2::call(
            #[inline(always)]
            || job.run::<Twice<T::Avx2>, T::Avx2>(),
        ),
        // The compiler vectorises the loops over single lanes.
        #[cfg(target_arch = "aarch64")]
        Level::Neon => job.run::<Scalar<T, true>, Scalar<T, true>>(),
        _ => job.run::<Scalar<T, false>, Scalar<T, false>>(),
    }
}
