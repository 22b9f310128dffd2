//! Powers of integers, which wrap.

use std::mem::MaybeUninit;

use num_traits::{PrimInt, WrappingMul};

use crate::math::with_full_slices;
use crate::simd::Isa;

/// There is one exponent, or one for each base.
pub(crate) fn powers<T: PrimInt + WrappingMul>(
    isa: Isa,
    bases: &[T],
    exponents: &[T],
    out: &mut [MaybeUninit<T>],
) {
    if exponents == [T::one() + T::one()] {
        return isa.run(
            #[inline(always)]
            move |_| {
                for (out, base) in out.iter_mut().zip(bases) {
                    out.write(base.wrapping_mul(base));
                }
            },
        );
    }
    with_full_slices(bases, exponents, out, &|bases, exponents, out| {
        square_and_multiply(isa, bases, exponents, out);
    });
}

/// A group of lanes at a time, for as many bits as their exponents have.
fn square_and_multiply<T: PrimInt + WrappingMul>(
    isa: Isa,
    bases: &[T],
    exponents: &[T],
    out: &mut [MaybeUninit<T>],
) {
    const LANES: usize = 256;
    isa.run(
        #[inline(always)]
        |_| {
            for ((bases, exponents), out) in
                bases.chunks(LANES).zip(exponents.chunks(LANES)).zip(out.chunks_mut(LANES))
            {
                let (mut squares, mut powers) = ([T::one(); LANES], [T::one(); LANES]);
                squares[..bases.len()].copy_from_slice(bases);
                let all_bits = exponents.iter().fold(T::zero(), |all, &exponent| all | exponent);
                for bit in 0..8 * size_of::<T>() - all_bits.leading_zeros() as usize {
                    for ((power, square), &exponent) in
                        powers.iter_mut().zip(&mut squares).zip(exponents)
                    {
                        let is_set = exponent & T::one() << bit != T::zero();
                        *power = power.wrapping_mul(&if is_set { *square } else { T::one() });
                        *square = square.wrapping_mul(square);
                    }
                }
                out.write_copy_of_slice(&powers[..bases.len()]);
            }
        },
    );
}
