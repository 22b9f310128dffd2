//! Complex functions of either precision, computed in double precision.

use std::array;
use std::mem::MaybeUninit;

use num_complex::Complex;

use crate::dtype::Element;
use crate::dtype::convert::cast;
use crate::simd::Isa;

/// Computes a complex function in double precision.
#[inline(always)]
pub(crate) fn widened<T: Element, const N: usize>(
    operands: [T; N],
    f: impl Fn([Complex<f64>; N]) -> Complex<f64>,
) -> T {
    cast(f(operands.map(cast)))
}

/// Computes a complex function by a vectorised `quick` form, and again by its `careful` form for
/// any group in which that declines an element. Both must agree wherever `quick` does not decline.
#[inline(always)]
pub(crate) fn in_two_tiers<T: Element, W: Element, O: Element, const N: usize>(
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
pub(crate) fn product<T: Element>(a: T, b: T) -> T {
    cast(cast::<T, Complex<f64>>(a) * cast::<T, Complex<f64>>(b))
}
