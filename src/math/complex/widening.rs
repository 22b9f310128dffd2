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

/// Computes a complex function by a branchless `quick` form, which the compiler vectorises, and by
/// its `careful` form for the elements that `quick` declines.
#[inline(always)]
pub(super) fn in_two_tiers<T: Element, const N: usize>(
    isa: Isa,
    operands: [&[T]; N],
    out: &mut [MaybeUninit<T>],
    quick: impl Fn([Complex<f64>; N]) -> (Complex<f64>, bool) + Copy,
    careful: &dyn Fn([Complex<f64>; N]) -> Complex<f64>,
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
            let operands = operands.map(|x| cast(x[i]));
            if !quick(operands).1 {
                out.write(cast(careful(operands)));
            }
        }
    }
}
