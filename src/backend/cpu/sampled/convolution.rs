//! A direct convolution that keeps a run of results in registers while the taps go by.

use std::ops::{Add, Mul, Range};

use crate::backend::cpu::threads;
use crate::dtype::{Element, Floating, with_element};
use crate::error::Result;
use crate::simd::Isa;
use crate::storage::Raw;

/// The results that are summed side by side. Fewer in all are better summed one at a time.
const RUN: usize = 32;
/// The taps whose terms are summed before they join the total, which bounds the rounding error.
const PIECE: usize = 256;
/// About how many products one task has.
const TASK_PRODUCTS: usize = 1 << 18;

trait Term: Element + Add<Output = Self> + Mul<Output = Self> {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self * other
    }
}

impl<T: Floating> Term for T {}

impl Term for i64 {
    #[inline(always)]
    fn plus(self, other: i64) -> i64 {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn times(self, other: i64) -> i64 {
        self.wrapping_mul(other)
    }
}

/// The `wanted` elements of the full convolution of two contiguous vectors of one dtype: `int64`, or
/// a floating one of at least single precision.
pub(crate) fn convolve(signal: &Raw, taps: &Raw, wanted: Range<usize>) -> Result<Option<Raw>> {
    if wanted.len() < RUN {
        return Ok(None);
    }
    let mut out = Raw::host_unfilled(signal.dtype(), &[wanted.len()])?;
    with_element!(signal.dtype(), [Int64 Float32 Float64 Complex64 Complex128], T => {
        fill::<T>(signal.elements(), taps.elements(), wanted.start, out.elements_mut());
    });
    Ok(Some(out))
}

fn fill<T: Term>(signal: &[T], taps: &[T], first: usize, out: &mut [T]) {
    let task_len = TASK_PRODUCTS.div_ceil(taps.len() + 16).next_multiple_of(RUN);
    let (cost, isa) = (size_of_val(out).saturating_mul(2 + taps.len() / 4), Isa::current());
    threads::for_each_item(out.chunks_mut(task_len), cost, |task, out| {
        isa.run(
            #[inline(always)]
            |_| {
                let first = first + task * task_len;
                let (runs, rest) = out.as_chunks_mut::<RUN>();
                for (place, out) in runs.iter_mut().enumerate() {
                    *out = run(signal, taps, first + place * RUN);
                }
                if !rest.is_empty() {
                    rest.copy_from_slice(
                        &run(signal, taps, first + runs.len() * RUN)[..rest.len()],
                    );
                }
            },
        );
    });
}

/// The results from `first` on.
#[inline(always)]
fn run<T: Term>(signal: &[T], taps: &[T], first: usize) -> [T; RUN] {
    // Tap `k` meets the signal from `first - k`. These taps meet it for some result, and for all.
    let some = (first + 1).saturating_sub(signal.len())..taps.len().min(first + RUN);
    let all = (first + RUN).saturating_sub(signal.len())..taps.len().min(first + 1);
    if all == some && taps.len() <= PIECE {
        return piece(signal, taps, first, all);
    }
    let mut totals = [T::default(); RUN];
    for start in all.clone().step_by(PIECE) {
        let sums = piece(signal, taps, first, start..all.end.min(start + PIECE));
        totals.iter_mut().zip(sums).for_each(|(total, sum)| *total = total.plus(sum));
    }
    let before = some.start..all.start.min(some.end);
    for k in before.clone().chain(all.end.max(before.end)..some.end) {
        let (skipped, start) = (k.saturating_sub(first), first.saturating_sub(k));
        for (total, &x) in totals[skipped..].iter_mut().zip(&signal[start..]) {
            *total = total.plus(x.times(taps[k]));
        }
    }
    totals
}

/// The sums of the terms of some taps, which meet the signal for every result.
#[inline(always)]
fn piece<T: Term>(signal: &[T], taps: &[T], first: usize, range: Range<usize>) -> [T; RUN] {
    let mut sums = [T::default(); RUN];
    for k in range {
        let (window, tap) = (&signal[first - k..][..RUN], taps[k]);
        for place in 0..RUN {
            sums[place] = sums[place].plus(window[place].times(tap));
        }
    }
    sums
}
