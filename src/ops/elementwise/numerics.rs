//! The arithmetic of kernels that take more than a line.

use std::array;
use std::mem::MaybeUninit;

use num_complex::Complex;
use num_traits::{Float, PrimInt, WrappingMul};

use crate::dtype::convert::cast;
use crate::dtype::{DType, Element, with_element};
use crate::engine::operator::Guard;
use crate::error::{Result, bail};
use crate::math::with_full_slices;
use crate::simd::Isa;
use crate::storage::Raw;

/// Computes a complex function in double precision.
#[inline(always)]
pub(super) fn widened<T: Element, const N: usize>(
    operands: [T; N],
    f: impl Fn([Complex<f64>; N]) -> Complex<f64>,
) -> T {
    cast(f(operands.map(cast)))
}

/// Computes a complex function by a vectorised `quick` form, and again by its `careful` form for
/// any group in which that declines an element. Both must agree wherever `quick` does not decline.
#[inline(always)]
pub(super) fn in_two_tiers<T: Element, W: Element, O: Element, const N: usize>(
    isa: Isa,
    operands: [&[T]; N],
    out: &mut [MaybeUninit<O>],
    quick: impl Fn([Complex<f64>; N]) -> (W, bool) + Copy,
    careful: impl Fn([Complex<f64>; N]) -> W,
) {
    const LANES: usize = 128;
    for (group, out) in out.chunks_mut(LANES).enumerate() {
        let operands = operands.map(|x| &x[group * LANES..][..out.len()]);
        let is_complete = isa.run(
            #[inline(always)]
            |_| {
                let (mut declined, operands) = (0u64, operands.map(|x| &x[..out.len()]));
                for (i, out) in out.iter_mut().enumerate() {
                    let (result, is_right) =
                        quick(array::from_fn(|place| cast(operands[place][i])));
                    out.write(cast(result));
                    declined |= u64::from(!is_right);
                }
                declined == 0
            },
        );
        for (i, out) in out.iter_mut().enumerate().take_while(|_| !is_complete) {
            out.write(cast(careful(operands.map(|x| cast(x[i])))));
        }
    }
}

/// In double precision, single-precision parts neither overflow nor cancel.
#[inline(always)]
pub(super) fn complex_product<T: Element>(a: T, b: T) -> T {
    cast(cast::<T, Complex<f64>>(a) * cast::<T, Complex<f64>>(b))
}

/// `offset` adds to the bits of `from`, and `least` is the smallest positive value.
#[inline(always)]
pub(super) fn next_after<T: Float>(from: T, to: T, offset: impl Fn(i8) -> T, least: T) -> T {
    match () {
        _ if from.is_nan() | to.is_nan() => T::nan(),
        _ if from == to => to,
        _ if from == T::zero() => least.copysign(to),
        _ => offset(if (from < to) == (from > T::zero()) { 1 } else { -1 }),
    }
}

pub(super) const NO_NEGATIVE_EXPONENT: Guard =
    Guard { applies_to: DType::is_signed_integer, check: refuse_negative };

fn refuse_negative(exponents: &Raw) -> Result<()> {
    if !exponents.dtype().is_signed_integer() {
        return Ok(());
    }
    let distinct = (0..exponents.ndim()).filter(|&axis| exponents.strides()[axis] == 0);
    let exponents =
        distinct.fold(exponents.clone(), |raw, axis| raw.narrowed(axis, 0..1)).contiguous()?;
    let least = with_element!(exponents.dtype(), [Int8 Int16 Int32 Int64], T => {
        i128::from(exponents.elements::<T>().iter().fold(0, |least, &exponent| exponent.min(least)))
    });
    if least < 0 {
        bail!(
            Value,
            "an integer cannot be raised to the negative power {least}; cast to a float first"
        );
    }
    Ok(())
}

/// There is one exponent, or one for each base.
pub(super) fn integer_powers<T: PrimInt + WrappingMul>(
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
