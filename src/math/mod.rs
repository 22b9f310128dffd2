//! Scalar and vector numerics, with no knowledge of arrays.

pub(crate) mod complex;
pub(crate) mod float16;
pub(crate) mod integer;
pub(crate) mod line;
#[cfg(feature = "random")]
pub(crate) mod philox;
#[cfg(test)]
mod precise;
pub(crate) mod real;
pub(crate) mod segment;

use std::hint::select_unpredictable;
use std::mem::MaybeUninit;
use std::ops::{Add, Sub};

use crate::simd::Isa;

type Binary<'a, T> = dyn Fn(&[T], &[T], &mut [MaybeUninit<T>]) + 'a;

/// Runs `kernel` on slices of one length, though `x2` may be one element that stands for all.
pub(crate) fn with_full_slices<T: Copy>(
    x1: &[T],
    x2: &[T],
    out: &mut [MaybeUninit<T>],
    kernel: &Binary<'_, T>,
) {
    const LANES: usize = 512;
    if x2.len() == x1.len() {
        return kernel(x1, x2, out);
    }
    let repeated = [x2[0]; LANES];
    for (x1, out) in x1.chunks(LANES).zip(out.chunks_mut(LANES)) {
        kernel(x1, &repeated[..x1.len()], out);
    }
}

/// The rounded sum, and exactly what the rounding lost.
#[inline(always)]
pub(crate) fn two_sum<T: Copy + Add<Output = T> + Sub<Output = T>>(a: T, b: T) -> (T, T) {
    let sum = a + b;
    let from_b = sum - a;
    (sum, (a - (sum - from_b)) + (b - from_b))
}

/// The first choice where a condition is true, and the second elsewhere.
#[inline]
pub(crate) fn select<T: Copy>(
    isa: Isa,
    conditions: &[bool],
    [x1, x2]: [&[T]; 2],
    out: &mut [MaybeUninit<T>],
) {
    isa.run(
        #[inline(always)]
        move |_| {
            for (((out, &condition), &a), &b) in out.iter_mut().zip(conditions).zip(x1).zip(x2) {
                out.write(select_unpredictable(condition, a, b));
            }
        },
    );
}
