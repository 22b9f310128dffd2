//! Integer division that rounds down, without the processor's slow scalar instruction.

use std::mem::MaybeUninit;

use crate::math::with_full_slices;
use crate::simd::Isa;

pub(crate) trait Divisible: Copy + PartialEq {
    /// A divisor of 2 or more, as a multiplication and a shift.
    type Reciprocal: Copy;

    fn reciprocal(self) -> Option<Self::Reciprocal>;
    fn times_reciprocal(self, reciprocal: Self::Reciprocal) -> Self;
    /// Division by zero gives 0.
    fn quotient(self, divisor: Self) -> Self;
    /// The remainder of a division by zero is 0.
    fn remainder(self, divisor: Self, quotient: Self) -> Self;
}

/// Adding this leaves a small whole number in the low bits, in two's complement.
const INTEGER_IN_LOW_BITS: f64 = (3u64 << 51) as f64;

macro_rules! divisible {
    ($($int:ty: $unsigned:ty, $double:ty;)*) => {$(
        #[allow(unused_comparisons, clippy::unnecessary_cast)]
        impl Divisible for $int {
            type Reciprocal = ($unsigned, u32);

            // Granlund and Montgomery's method. The multiplier has one bit more than a dividend's
            // magnitude, and for an unsigned type its top bit is left out.
            fn reciprocal(self) -> Option<Self::Reciprocal> {
                (self >= 2).then(|| {
                    let (divisor, bits) = (self as u128, (self - 1).ilog2() + 1);
                    let scale = if Self::MIN < 0 { 1 << (bits - 1) } else { (1 << bits) - divisor };
                    let multiplier = (scale << Self::BITS) / divisor + 1;
                    (multiplier as $unsigned, bits - 1)
                })
            }

            #[inline(always)]
            fn times_reciprocal(self, (multiplier, shift): Self::Reciprocal) -> Self {
                // For a negative dividend, rounding down is the complement of `!self / divisor`.
                let complement = if self < 0 { !0 } else { 0 };
                let magnitude = (self ^ complement) as $unsigned;
                let high = ((magnitude as $double).wrapping_mul(multiplier as $double) >> Self::BITS) as $unsigned;
                let scaled = if Self::MIN < 0 { high } else { (magnitude.wrapping_sub(high) >> 1).wrapping_add(high) };
                scaled.wrapping_shr(shift) as Self ^ complement
            }

            #[inline(always)]
            fn quotient(self, divisor: Self) -> Self {
                if Self::BITS < 64 {
                    // No quotient of such integers is close enough to a whole number to round to it.
                    let floor = (self as f64 / divisor as f64).floor();
                    if divisor == 0 { 0 } else { (floor + INTEGER_IN_LOW_BITS).to_bits() as Self }
                } else if divisor == 0 {
                    0
                } else {
                    let was_rounded_up = self.wrapping_rem(divisor) != 0 && (self < 0) != (divisor < 0);
                    self.wrapping_div(divisor) - Self::from(was_rounded_up)
                }
            }

            #[inline(always)]
            fn remainder(self, divisor: Self, quotient: Self) -> Self {
                if divisor == 0 { 0 } else { self.wrapping_sub(quotient.wrapping_mul(divisor)) }
            }
        }
    )*};
}

divisible! {
    i8: u8, u16;
    i16: u16, u32;
    i32: u32, u64;
    i64: u64, u128;
    u8: u8, u16;
    u16: u16, u32;
    u32: u32, u64;
    u64: u64, u128;
}

pub(crate) fn quotients<T: Divisible>(
    isa: Isa,
    dividends: &[T],
    divisors: &[T],
    out: &mut [MaybeUninit<T>],
) {
    divide(isa, dividends, divisors, out, |_, _, quotient| quotient);
}

pub(crate) fn remainders<T: Divisible>(
    isa: Isa,
    dividends: &[T],
    divisors: &[T],
    out: &mut [MaybeUninit<T>],
) {
    divide(isa, dividends, divisors, out, T::remainder);
}

/// There is one divisor, or one for each dividend.
#[inline(always)]
fn divide<T: Divisible>(
    isa: Isa,
    dividends: &[T],
    divisors: &[T],
    out: &mut [MaybeUninit<T>],
    finish: impl Fn(T, T, T) -> T + Copy,
) {
    if let [divisor] = *divisors
        && let Some(reciprocal) = divisor.reciprocal()
    {
        return isa.run(
            #[inline(always)]
            move |_| {
                for (out, &dividend) in out.iter_mut().zip(dividends) {
                    out.write(finish(dividend, divisor, dividend.times_reciprocal(reciprocal)));
                }
            },
        );
    }
    with_full_slices(dividends, divisors, out, &|dividends, divisors, out| {
        isa.run(
            #[inline(always)]
            move |_| {
                for ((out, &dividend), &divisor) in out.iter_mut().zip(dividends).zip(divisors) {
                    out.write(finish(dividend, divisor, dividend.quotient(divisor)));
                }
            },
        );
    });
}
