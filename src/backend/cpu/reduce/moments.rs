//! The variance, which a large offset in the data does not disturb.

use std::hint::select_unpredictable;
use std::marker::PhantomData;

use super::reducer::Reducer;
use super::sums::fold_lanes;
use crate::backend::cpu::memory::prefetch::ReadAhead;
use crate::dtype::Element;
use crate::dtype::convert::cast;
use crate::simd::Isa;

#[derive(Clone, Copy)]
pub(super) struct Variance<T> {
    count: f64,
    /// A value near the mean, from which `mean` is measured so that it keeps its low bits.
    origin: f64,
    mean: f64,
    /// The sum of squared deviations from the mean.
    squares: f64,
    element: PhantomData<T>,
}

impl<T> Variance<T> {
    /// From the sums of deviations from `origin` and of their squares.
    #[inline(always)]
    fn around(origin: f64, count: f64, [sum, squares]: [f64; 2]) -> Self {
        let mean = sum / count;
        let squares = if squares == f64::INFINITY && sum.is_finite() {
            squares
        } else {
            squares - sum * mean
        };
        Variance { count, origin, mean, squares, element: PhantomData }
    }
}

#[inline(always)]
fn deviation<T: Element, const SKIPS_NAN: bool>(element: T, origin: f64) -> f64 {
    let element = cast::<T, f64>(element);
    if SKIPS_NAN && element.is_nan() { 0.0 } else { element - origin }
}

#[inline(always)]
fn deviations<T: Element, const SKIPS_NAN: bool>(elements: &[T], origin: f64) -> [f64; 2] {
    const LANES: usize = 32;
    let (mut sums, mut squares) = ([0.0; LANES], [0.0; LANES]);
    let (groups, rest) = elements.as_chunks::<LANES>();
    let read_ahead = ReadAhead::new();
    for group in groups {
        read_ahead.of(group);
        for lane in 0..LANES {
            let deviation = deviation::<T, SKIPS_NAN>(group[lane], origin);
            sums[lane] += deviation;
            squares[lane] += deviation * deviation;
        }
    }
    let [[a, b], [c, d]] = [fold_lanes(sums), fold_lanes(squares)];
    few_deviations::<T, SKIPS_NAN>(rest, origin, [a + b, c + d])
}

#[inline(always)]
fn few_deviations<T: Element, const SKIPS_NAN: bool>(
    elements: &[T],
    origin: f64,
    [mut sum, mut squares]: [f64; 2],
) -> [f64; 2] {
    for &element in elements {
        let deviation = deviation::<T, SKIPS_NAN>(element, origin);
        sum += deviation;
        squares += deviation * deviation;
    }
    [sum, squares]
}

impl<T: Element> Reducer for Variance<T> {
    type In = T;
    type Out = f64;
    const EMPTY: Self =
        Variance { count: 0.0, origin: 0.0, mean: 0.0, squares: 0.0, element: PhantomData };
    const MERGES_SLOWLY: bool = true;

    #[inline(always)]
    fn of(element: T, _: usize) -> Self {
        let origin: f64 = cast(element);
        let squares = if origin.is_finite() { 0.0 } else { f64::NAN };
        Variance { count: 1.0, origin, squares, ..Self::EMPTY }
    }

    /// Chan, Golub and LeVeque's update.
    #[inline(always)]
    fn merge(self, later: Self) -> Self {
        let count = self.count + later.count;
        let origin = if self.count == 0.0 { later.origin } else { self.origin };
        let distance = (later.origin - origin) + (later.mean - self.mean);
        let step = distance * (later.count / count);
        let squares = self.squares + later.squares + distance * self.count * step;
        Variance { count, origin, mean: self.mean + step, squares, element: PhantomData }
    }

    #[inline(always)]
    fn of_group<const N: usize>(elements: [T; N], _: usize) -> Self {
        let (first, count) = (cast(elements[0]), N as f64);
        let origin = first + few_deviations::<T, false>(&elements, first, [0.0; 2])[0] / count;
        Self::around(origin, count, few_deviations::<T, false>(&elements, origin, [0.0; 2]))
    }

    #[inline(always)]
    fn fold(self, _: Isa, elements: &[T], _: usize) -> Self {
        let count = elements.len() as f64;
        // The mean so far spares a pass. Whatever cancels around it returns as distance in `merge`.
        let origin = if self.count > 0.0 {
            self.origin + self.mean
        } else {
            let first = cast(elements[0]);
            first + deviations::<T, false>(elements, first)[0] / count
        };
        self.merge(Self::around(origin, count, deviations::<T, false>(elements, origin)))
    }

    fn finish(self, divisor: f64) -> f64 {
        match self.squares {
            _ if divisor <= 0.0 => f64::NAN,
            ..0.0 => 0.0,
            squares => squares / divisor,
        }
    }
}

/// The variance of the elements that are not NaN. It counts them itself, so its divisor is only the
/// correction.
#[derive(Clone, Copy)]
pub(super) struct VarianceOfNumbers<T>(Variance<T>);

impl<T: Element> VarianceOfNumbers<T> {
    #[inline(always)]
    fn is_number(element: T) -> bool {
        !cast::<T, f64>(element).is_nan()
    }

    /// Field by field, which vectorises.
    #[inline(always)]
    fn either(condition: bool, yes: Variance<T>, no: Variance<T>) -> Self {
        VarianceOfNumbers(Variance {
            count: select_unpredictable(condition, yes.count, no.count),
            origin: select_unpredictable(condition, yes.origin, no.origin),
            mean: select_unpredictable(condition, yes.mean, no.mean),
            squares: select_unpredictable(condition, yes.squares, no.squares),
            element: PhantomData,
        })
    }
}

impl<T: Element> Reducer for VarianceOfNumbers<T> {
    type In = T;
    type Out = f64;
    const EMPTY: Self = VarianceOfNumbers(Variance::EMPTY);
    const MERGES_SLOWLY: bool = true;

    #[inline(always)]
    fn of(element: T, index: usize) -> Self {
        Self::either(Self::is_number(element), Variance::of(element, index), Variance::EMPTY)
    }

    #[inline(always)]
    fn merge(self, later: Self) -> Self {
        Self::either(later.0.count > 0.0, self.0.merge(later.0), self.0)
    }

    #[inline(always)]
    fn of_group<const N: usize>(elements: [T; N], _: usize) -> Self {
        let (mut any, mut count) = (0.0, 0.0);
        for element in elements {
            any = select_unpredictable(Self::is_number(element), cast(element), any);
            count += select_unpredictable(Self::is_number(element), 1.0, 0.0);
        }
        let origin = any + few_deviations::<T, true>(&elements, any, [0.0; 2])[0] / count;
        let sums = few_deviations::<T, true>(&elements, origin, [0.0; 2]);
        Self::either(count > 0.0, Variance::around(origin, count, sums), Variance::EMPTY)
    }

    #[inline(always)]
    fn fold(self, _: Isa, elements: &[T], _: usize) -> Self {
        let Some(&first) = elements.iter().find(|&&x| Self::is_number(x)) else { return self };
        let mut count = 0u32;
        for &element in elements {
            count += u32::from(Self::is_number(element));
        }
        let count = f64::from(count);
        // The mean so far is a safe origin only if it is that of enough numbers.
        let origin = if 2.0 * self.0.count >= count {
            self.0.origin + self.0.mean
        } else {
            let first = cast(first);
            first + deviations::<T, true>(elements, first)[0] / count
        };
        let sums = deviations::<T, true>(elements, origin);
        VarianceOfNumbers(self.0.merge(Variance::around(origin, count, sums)))
    }

    fn finish(self, correction: f64) -> f64 {
        if self.0.count > 0.0 { self.0.finish(self.0.count - correction) } else { f64::NAN }
    }
}
