//! The greatest and least element that is not NaN.

use std::hint::select_unpredictable;

use num_traits::Float;

use super::reducer::{Reducer, halve_lanes};
use crate::backend::cpu::memory::prefetch::ReadAhead;
use crate::dtype::Element;
use crate::simd::Isa;

pub(super) trait Real: Element + Float {
    const NAN: Self;
}

impl Real for f32 {
    const NAN: Self = f32::NAN;
}

impl Real for f64 {
    const NAN: Self = f64::NAN;
}

/// NaN until a number comes.
#[derive(Clone, Copy)]
pub(super) struct ExtremeNumber<T, const MAX: bool>(T);

impl<T: Real, const MAX: bool> ExtremeNumber<T, MAX> {
    /// The processor's own maximum or minimum, which passes over an `x` that is NaN.
    #[inline(always)]
    fn better(best: T, x: T) -> T {
        if if MAX { x > best } else { x < best } { x } else { best }
    }

    #[inline(always)]
    fn best<const LANES: usize>(elements: &[T], worst: T) -> T {
        let Some(last) = elements.last_chunk::<LANES>() else {
            return elements.iter().copied().fold(worst, Self::better);
        };
        let (mut bests, read_ahead) = ([worst; LANES], ReadAhead::new());
        for group in elements.as_chunks::<LANES>().0 {
            read_ahead.of(group);
            Self::take(&mut bests, group);
        }
        Self::take(&mut bests, last);
        halve_lanes::<LANES, 1>(
            #[inline(always)]
            |lower, upper| bests[lower] = Self::better(bests[lower], bests[upper]),
        );
        bests[0]
    }

    #[inline(always)]
    fn take<const LANES: usize>(bests: &mut [T; LANES], group: &[T; LANES]) {
        for lane in 0..LANES {
            bests[lane] = Self::better(bests[lane], group[lane]);
        }
    }
}

impl<T: Real, const MAX: bool> Reducer for ExtremeNumber<T, MAX> {
    type In = T;
    type Out = T;
    const EMPTY: Self = ExtremeNumber(T::NAN);

    #[inline(always)]
    fn of(element: T, _: usize) -> Self {
        ExtremeNumber(element)
    }

    #[inline(always)]
    fn merge(self, later: Self) -> Self {
        ExtremeNumber(select_unpredictable(self.0.is_nan(), later.0, Self::better(self.0, later.0)))
    }

    #[inline(always)]
    fn fold(self, _: Isa, elements: &[T], _: usize) -> Self {
        let worst = if MAX { T::neg_infinity() } else { T::infinity() };
        // A short run does not repay the folding of many lanes.
        let best = match elements.len() {
            ..512 => Self::best::<16>(elements, worst),
            _ if size_of::<T>() == 4 => Self::best::<64>(elements, worst),
            _ => Self::best::<32>(elements, worst),
        };
        let has_none = best == worst && elements.iter().fold(true, |all, x| all & x.is_nan());
        if has_none { self } else { self.merge(ExtremeNumber(best)) }
    }

    fn finish(self, _: f64) -> T {
        self.0
    }
}
