//! The variance, which a large offset in the data does not disturb.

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
fn deviations<T: Element>(elements: &[T], origin: f64) -> [f64; 2] {
    const LANES: usize = 32;
    let (mut sums, mut squares) = ([0.0; LANES], [0.0; LANES]);
    let (groups, rest) = elements.as_chunks::<LANES>();
    let read_ahead = ReadAhead::new();
    for group in groups {
        read_ahead.of(group);
        for lane in 0..LANES {
            let deviation = cast::<T, f64>(group[lane]) - origin;
            sums[lane] += deviation;
            squares[lane] += deviation * deviation;
        }
    }
    let [[a, b], [c, d]] = [fold_lanes(sums), fold_lanes(squares)];
    few_deviations(rest, origin, [a + b, c + d])
}

#[inline(always)]
fn few_deviations<T: Element>(
    elements: &[T],
    origin: f64,
    [mut sum, mut squares]: [f64; 2],
) -> [f64; 2] {
    for &element in elements {
        let deviation = cast::<T, f64>(element) - origin;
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
        let origin = first + few_deviations(&elements, first, [0.0; 2])[0] / count;
        Self::around(origin, count, few_deviations(&elements, origin, [0.0; 2]))
    }

    #[inline(always)]
    fn fold(self, _: Isa, elements: &[T], _: usize) -> Self {
        let count = elements.len() as f64;
        // The mean so far spares a pass. Whatever cancels around it returns as distance in `merge`.
        let origin = if self.count > 0.0 {
            self.origin + self.mean
        } else {
            let first = cast(elements[0]);
            first + deviations(elements, first)[0] / count
        };
        self.merge(Self::around(origin, count, deviations(elements, origin)))
    }

    fn finish(self, divisor: f64) -> f64 {
        match self.squares {
            _ if divisor <= 0.0 => f64::NAN,
            ..0.0 => 0.0,
            squares => squares / divisor,
        }
    }
}
