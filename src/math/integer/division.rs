//! Integer division that rounds down, without the processor's slow scalar instruction.

use std::mem::MaybeUninit;

use crate::math::with_full_slices;
use crate::simd::Isa;

pub(crate) trait Divisible: Copy + PartialEq {
    /// A divisor of 2 or more, as a multiplication and a shift.
    type Reciprocal: Copy;

    fn reciprocal(self) -> Option<Self::Reciprocal>;
    fn times_reciprocal(self, reciprocal: Self::Reciprocal) -> Self;
    /// Whether [`Self::short_quotient`] takes this operand.
    fn is_short(self) -> bool;
    /// By way of `f64`, which vectorises. Division by zero gives 0.
    fn short_quotient(self, divisor: Self) -> Self;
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
            fn is_short(self) -> bool {
                let offset = if Self::MIN < 0 { 1 << 50 } else { 0 };
                Self::BITS < 64 || (self as u64).wrapping_add(offset) < 1 << 51
            }

            #[inline(always)]
            fn short_quotient(self, divisor: Self) -> Self {
                // Only AVX-512 converts 64-bit integers in vectors.
                let origin = INTEGER_IN_LOW_BITS.to_bits();
                let float = |x: Self| match Self::BITS {
                    64 => f64::from_bits(origin.wrapping_add(x as u64)) - INTEGER_IN_LOW_BITS,
                    _ => x as f64,
                };
                // No quotient of such integers is close enough to a whole number to round to it.
                let floor = (float(self) / float(divisor)).floor();
                if divisor == 0 { 0 } else { (floor + INTEGER_IN_LOW_BITS).to_bits().wrapping_sub(origin) as Self }
            }

            #[inline(always)]
            fn quotient(self, divisor: Self) -> Self {
                if divisor == 0 {
                    return 0;
                }
                let truncated = self.wrapping_div(divisor);
                let is_inexact = truncated.wrapping_mul(divisor) != self;
                truncated - Self::from(is_inexact & ((self ^ divisor) < 0))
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
        const LANES: usize = 512;
        let groups = dividends.chunks(LANES).zip(divisors.chunks(LANES)).zip(out.chunks_mut(LANES));
        isa.run(
            #[inline(always)]
            move |_| {
                for ((dividends, divisors), out) in groups {
                    let pairs = dividends.iter().zip(divisors);
                    if pairs.clone().fold(true, |all, (a, b)| all & a.is_short() & b.is_short()) {
                        for (out, (&a, &b)) in out.iter_mut().zip(pairs) {
                            out.write(finish(a, b, a.short_quotient(b)));
                        }
                    } else {
                        for (out, (&a, &b)) in out.iter_mut().zip(pairs) {
                            out.write(finish(a, b, a.quotient(b)));
                        }
                    }
                }
            },
        );
    });
}

#[cfg(test)]
mod tests {
    #![allow(unsafe_code)]
    use super::*;
    use crate::simd;

    fn check<T: Divisible + Into<i128> + TryFrom<i128>>() {
        let powers = [0, 1, 3, 26, 31, 49, 50, 51, 52, 53, 63, 64].map(|n| 1i128 << n);
        let near = powers.iter().flat_map(|&x| [x - 1, x, x + 1, x / 3 * 2]);
        let values: Vec<T> = near.flat_map(|x| [x, -x]).flat_map(T::try_from).collect();
        let pairs = values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b)));
        let (a, b): (Vec<T>, Vec<T>) = pairs.unzip();
        // Alone, each pair takes the quickest path that it may. Together they take the slowest.
        for (level, len) in simd::levels().iter().flat_map(|&level| [(level, 1), (level, a.len())])
        {
            let isa = simd::with_level(level, Isa::current);
            for (a, b) in a.chunks(len).zip(b.chunks(len)) {
                let [floors, rests] = [quotients::<T>, remainders::<T>].map(|kernel| {
                    let mut out = vec![MaybeUninit::new(a[0]); len];
                    kernel(isa, a, b, &mut out);
                    // SAFETY: every element was initialised above.
                    unsafe { out.assume_init_ref() }.to_vec()
                });
                for i in 0..len {
                    let [a, b, floor, rest] = [a[i], b[i], floors[i], rests[i]].map(Into::into);
                    let expected = (a * b.signum()).checked_div_euclid(b.abs()).unwrap_or(0);
                    let wraps = T::try_from(expected).is_err();
                    assert_eq!(floor, if wraps { -expected } else { expected }, "{a} // {b}");
                    assert_eq!(rest, if b == 0 { 0 } else { a - expected * b }, "{a} % {b}");
                }
            }
        }
    }

    #[test]
    fn division_is_exact_on_both_sides_of_the_range_of_floats() {
        check::<i32>();
        check::<i64>();
        check::<u64>();
    }
}
