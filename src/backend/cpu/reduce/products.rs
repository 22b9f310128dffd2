//! Products.

use std::marker::PhantomData;

use num_traits::Num;

use super::reducer::{Reducer, halve_lanes};
use crate::dtype::convert::cast;
use crate::dtype::{DType, Element};
use crate::simd::Isa;

/// A product of 64-bit integers, which wraps.
#[derive(Clone, Copy)]
pub(super) struct IntegerProduct(i64);

impl Reducer for IntegerProduct {
    type In = i64;
    type Out = i64;
    const EMPTY: Self = IntegerProduct(1);

    #[inline(always)]
    fn of(element: i64, _: usize) -> Self {
        IntegerProduct(element)
    }

    #[inline(always)]
    fn merge(self, later: Self) -> Self {
        IntegerProduct(self.0.wrapping_mul(later.0))
    }

    fn finish(self, _: f64) -> i64 {
        self.0
    }
}

/// A product of `T`s in double precision `W`.
#[derive(Clone, Copy)]
pub(super) struct FloatProduct<T, W>(Option<W>, PhantomData<T>);

impl<T: Element, W: Element + Num> FloatProduct<T, W> {
    /// With a lane for every other factor, alternating large and small ones would overflow.
    #[inline(always)]
    fn times_in_order(self, factors: &[T]) -> Self {
        factors.iter().fold(self, |product, &factor| product.merge(Self::of(factor, 0)))
    }

    /// Takes in moderate groups of `N` factors at once, and leaves all others to `otherwise`.
    #[inline(always)]
    fn times_groups<const N: usize>(
        mut self,
        factors: &[T],
        otherwise: impl Fn(Self, &[T]) -> Self,
    ) -> Self {
        for group in factors.chunks(N) {
            self = if let Some(whole) = group.first_chunk::<N>()
                && let Some(product) = moderate_product(whole)
            {
                self.merge(FloatProduct(Some(cast(product)), PhantomData))
            } else {
                otherwise(self, group)
            };
        }
        self
    }
}

impl<T: Element, W: Element + Num> Reducer for FloatProduct<T, W> {
    type In = T;
    type Out = T;
    // Not 1, since a complex infinity times 1 is NaN.
    const EMPTY: Self = FloatProduct(None, PhantomData);

    #[inline(always)]
    fn of(element: T, _: usize) -> Self {
        FloatProduct(Some(cast(element)), PhantomData)
    }

    #[inline(always)]
    fn merge(self, later: Self) -> Self {
        match (self.0, later.0) {
            (Some(a), Some(b)) => FloatProduct(Some(a * b), PhantomData),
            (a, b) => FloatProduct(a.or(b), PhantomData),
        }
    }

    #[inline(always)]
    fn fold(self, _: Isa, factors: &[T], _: usize) -> Self {
        if W::DTYPE != DType::Float64 {
            return self.times_in_order(factors);
        }
        self.times_groups::<{ 8 * LANES }>(
            factors,
            #[inline(always)]
            |product, factors| product.times_groups::<LANES>(factors, Self::times_in_order),
        )
    }

    fn finish(self, _: f64) -> T {
        cast(self.0.unwrap_or_else(W::one))
    }
}

const LANES: usize = 32;

/// The product of real factors so near 1 that no order of multiplying can leave the range.
#[inline(always)]
fn moderate_product<T: Element, const N: usize>(factors: &[T; N]) -> Option<f64> {
    let largest = (1u64 << (1022 / N)) as f64;
    // As integers, magnitudes keep their order, so one outside the range gives a negative difference.
    let [least, greatest] = [largest.recip(), largest].map(|bound| bound.to_bits() as i64);
    let (mut signs, mut lanes) = ([0; LANES / 2], [1.0; LANES]);
    for row in factors.as_chunks::<LANES>().0 {
        for lane in 0..LANES {
            lanes[lane] *= cast::<T, f64>(row[lane]);
        }
        let outside = |lane: usize| {
            let magnitude = cast::<T, f64>(row[lane]).abs().to_bits() as i64;
            magnitude.wrapping_sub(least) | greatest.wrapping_sub(magnitude)
        };
        for (lane, signs) in signs.iter_mut().enumerate() {
            *signs |= outside(lane) | outside(LANES / 2 + lane);
        }
    }
    if signs.iter().fold(0, |all, signs| all | signs) < 0 {
        return None;
    }
    halve_lanes::<LANES, 1>(
        #[inline(always)]
        |lower, upper| lanes[lower] *= lanes[upper],
    );
    Some(lanes[0])
}
