//! Products.

use std::marker::PhantomData;

use num_traits::Num;

use super::{Reducer, halve_lanes};
use crate::dtype::convert::cast;
use crate::dtype::{DType, Element};
use crate::simd::Isa;

/// A product of 64-bit integers, which wraps.
#[derive(Clone, Copy)]
pub(crate) struct IntegerProduct(i64);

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
pub(crate) struct FloatProduct<T, W>(Option<W>, PhantomData<T>);

impl<T: Element, W: Element + Num> FloatProduct<T, W> {
    /// With a lane for every other factor, alternating large and small ones would overflow.
    #[inline(always)]
    fn times_in_order(self, factors: &[T]) -> Self {
        factors.iter().fold(self, |product, &factor| product.merge(Self::of(factor, 0)))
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
    fn fold(mut self, _: Isa, factors: &[T], _: usize) -> Self {
        if W::DTYPE != DType::Float64 {
            return self.times_in_order(factors);
        }
        let (groups, rest) = factors.as_chunks::<GROUP>();
        for group in groups {
            self = match moderate_product(group) {
                Some(product) => self.merge(FloatProduct(Some(cast(product)), PhantomData)),
                None => self.times_in_order(group),
            };
        }
        self.times_in_order(rest)
    }

    fn finish(self, _: f64) -> T {
        cast(self.0.unwrap_or_else(W::one))
    }
}

const GROUP: usize = 32;

/// The product of real factors so near 1 that no order of multiplying can leave the range.
#[inline(always)]
fn moderate_product<T: Element>(factors: &[T; GROUP]) -> Option<f64> {
    const LARGEST: f64 = (1u64 << (1022 / GROUP)) as f64;
    let (mut lanes, mut is_moderate) = ([0.0; GROUP], true);
    for (lane, &factor) in lanes.iter_mut().zip(factors) {
        *lane = cast::<T, f64>(factor);
        is_moderate &= (lane.abs() >= 1.0 / LARGEST) & (lane.abs() <= LARGEST);
    }
    if !is_moderate {
        return None;
    }
    halve_lanes::<GROUP, 1>(
        #[inline(always)]
        |lower, upper| lanes[lower] *= lanes[upper],
    );
    Some(lanes[0])
}
