//! The greatest and least element, and where they are. NaN beats everything.

use std::hint::select_unpredictable;

use num_traits::Float;

use super::reducer::{Reducer, Rows, halve_lanes};
use crate::backend::cpu::memory::prefetch::ReadAhead;
use crate::dtype::Element;
use crate::simd::Isa;

pub(super) trait Ordered: Element + PartialOrd {
    const LEAST: Self;
    const GREATEST: Self;
    /// Of at least one element.
    fn extreme<const MAX: bool>(elements: &[Self]) -> Self;
}

macro_rules! integers {
    ($($int:ty),*) => {$(
        impl Ordered for $int {
            const LEAST: Self = Self::MIN;
            const GREATEST: Self = Self::MAX;

            #[inline(always)]
            fn extreme<const MAX: bool>(elements: &[Self]) -> Self {
                let mut best = elements[0];
                for &element in elements {
                    best = if MAX { best.max(element) } else { best.min(element) };
                }
                best
            }
        }
    )*};
}
integers!(i8, i16, i32, i64, u8, u16, u32, u64);

macro_rules! floats {
    ($($float:ty: $lanes:literal),*) => {$(
        impl Ordered for $float {
            const LEAST: Self = Self::NEG_INFINITY;
            const GREATEST: Self = Self::INFINITY;

            #[inline(always)]
            fn extreme<const MAX: bool>(elements: &[Self]) -> Self {
                // A short run does not repay the folding of many lanes.
                if elements.len() < 16 * $lanes {
                    extreme_float::<_, MAX, 16>(elements)
                } else {
                    extreme_float::<_, MAX, $lanes>(elements)
                }
            }
        }
    )*};
}
floats!(f32: 64, f64: 32);

/// The processor's own maximum skips NaN. A sum beside it is the cheapest way to notice one.
#[inline(always)]
fn extreme_float<T: Float, const MAX: bool, const LANES: usize>(elements: &[T]) -> T {
    let better = |best: T, x: T| if if MAX { x > best } else { x < best } { x } else { best };
    let (mut bests, mut sums) = ([elements[0]; LANES], [T::zero(); LANES]);
    // The last group overlaps the one before, which is cheaper than padding it.
    let Some(last) = elements.last_chunk::<LANES>() else {
        let has_nan = elements.iter().any(|x| x.is_nan());
        return if has_nan { T::nan() } else { elements.iter().copied().fold(elements[0], better) };
    };
    let read_ahead = ReadAhead::new();
    for group in elements[..elements.len() - 1].as_chunks::<LANES>().0 {
        read_ahead.of(group);
        take_group(&mut bests, &mut sums, group, better);
    }
    take_group(&mut bests, &mut sums, last, better);
    halve_lanes::<LANES, 1>(
        #[inline(always)]
        |lower, upper| {
            bests[lower] = better(bests[lower], bests[upper]);
            sums[lower] = sums[lower] + sums[upper];
        },
    );
    // Infinities of both signs also give a NaN sum.
    let has_nan = sums[0].is_nan() && elements.iter().fold(false, |found, x| found | x.is_nan());
    if has_nan { T::nan() } else { bests[0] }
}

#[inline(always)]
fn take_group<T: Float, const LANES: usize>(
    bests: &mut [T; LANES],
    sums: &mut [T; LANES],
    group: &[T; LANES],
    better: impl Fn(T, T) -> T,
) {
    for lane in 0..LANES {
        bests[lane] = better(bests[lane], group[lane]);
    }
    // With more sums than this, AVX2 runs out of registers.
    for lane in 0..LANES / 2 {
        sums[lane] = sums[lane] + (group[lane] + group[LANES / 2 + lane]);
    }
}

#[inline(always)]
#[allow(clippy::eq_op)]
fn is_nan<T: Ordered>(value: T) -> bool {
    value != value
}

/// Whether `later` takes the place of `best`.
#[inline(always)]
fn beats<T: Ordered, const MAX: bool>(later: T, best: T) -> bool {
    (if MAX { later > best } else { later < best }) | (is_nan(later) & !is_nan(best))
}

#[derive(Clone, Copy)]
pub(super) struct Extreme<T, const MAX: bool>(T);

impl<T: Ordered, const MAX: bool> Reducer for Extreme<T, MAX> {
    type In = T;
    type Out = T;
    const EMPTY: Self = Extreme(if MAX { T::LEAST } else { T::GREATEST });

    #[inline(always)]
    fn of(element: T, _: usize) -> Self {
        Extreme(element)
    }

    #[inline(always)]
    fn merge(self, later: Self) -> Self {
        select_unpredictable(beats::<T, MAX>(later.0, self.0), later, self)
    }

    #[inline(always)]
    fn fold(self, _: Isa, elements: &[T], _: usize) -> Self {
        self.merge(Extreme(T::extreme::<MAX>(elements)))
    }

    fn is_settled(self) -> bool {
        is_nan(self.0)
    }

    fn finish(self, _: f64) -> T {
        self.0
    }
}

/// The first extreme element and its index.
#[derive(Clone, Copy)]
pub(super) struct Place<T, const MAX: bool>(T, usize);

impl<T: Ordered, const MAX: bool> Reducer for Place<T, MAX> {
    type In = T;
    type Out = i64;
    const EMPTY: Self = Place(Extreme::<T, MAX>::EMPTY.0, 0);
    const USES_INDEX: bool = true;

    #[inline(always)]
    fn of(element: T, index: usize) -> Self {
        Place(element, index)
    }

    #[inline(always)]
    fn merge(self, later: Self) -> Self {
        let wins = beats::<T, MAX>(later.0, self.0);
        Place(
            select_unpredictable(wins, later.0, self.0),
            select_unpredictable(wins, later.1, self.1),
        )
    }

    #[inline(always)]
    fn fold(self, _: Isa, elements: &[T], index: usize) -> Self {
        let best = T::extreme::<MAX>(elements);
        if !beats::<T, MAX>(best, self.0) {
            return self;
        }
        // If there is any NaN, `best` is one.
        let is_best = |element: T| (element == best) | is_nan(element);
        let mut start = 0;
        for group in elements.as_chunks::<128>().0 {
            if group.iter().fold(false, |found, &element| found | is_best(element)) {
                break;
            }
            start += group.len();
        }
        let mut first = u32::MAX;
        for (place, &element) in elements[start..elements.len().min(start + 128)].iter().enumerate()
        {
            first = first.min(if is_best(element) { place as u32 } else { u32::MAX });
        }
        Place(best, index + start + first as usize)
    }

    /// Elements and their places go in separate arrays, since pairs of them do not vectorise.
    #[inline(always)]
    fn fold_rows(states: &mut [Self], rows: Rows<'_, T>) {
        const COLUMNS: usize = 512;
        const DEPTH: usize = 1 << 30;
        let (mut bests, mut places) = ([T::LEAST; COLUMNS], [0u32; COLUMNS]);
        for (strip, states) in states.chunks_mut(COLUMNS).enumerate() {
            let (bests, places) = (&mut bests[..states.len()], &mut places[..states.len()]);
            let row = |row: usize| &rows.elements[row * rows.pitch + strip * COLUMNS..];
            for top in (0..rows.count).step_by(DEPTH) {
                bests.copy_from_slice(&row(top)[..states.len()]);
                places.fill(0);
                for below in 1..DEPTH.min(rows.count - top) {
                    for ((best, place), &x) in
                        bests.iter_mut().zip(&mut *places).zip(row(top + below))
                    {
                        let wins = beats::<T, MAX>(x, *best);
                        *best = select_unpredictable(wins, x, *best);
                        *place = select_unpredictable(wins, below as u32, *place);
                    }
                }
                for ((state, &best), &place) in states.iter_mut().zip(&*bests).zip(&*places) {
                    *state = state.merge(Place(best, rows.index + top + place as usize));
                }
            }
        }
    }

    fn is_settled(self) -> bool {
        is_nan(self.0)
    }

    fn finish(self, _: f64) -> i64 {
        self.1 as i64
    }
}
