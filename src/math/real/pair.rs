//! Numbers of about twice the precision, as unevaluated sums.

use super::lanes::{Lanes, Vector};
use crate::math::two_sum;

/// `high + low`. It is *tight* if `low` is no more than a few ULP of `high`.
#[derive(Clone, Copy)]
pub(super) struct Pair<L> {
    pub high: Vector<L>,
    pub low: Vector<L>,
}

impl<L: Lanes> Pair<L> {
    /// The low part is `-0`, which vanishes from sums at compile time.
    #[inline(always)]
    pub fn exactly(high: Vector<L>) -> Self {
        Pair { high, low: Vector::from(-0.0) }
    }

    #[inline(always)]
    pub fn constant([high, low]: [L::Element; 2]) -> Self {
        Pair { high: Vector::splat(high), low: Vector::splat(low) }
    }

    #[inline(always)]
    pub fn look_up(index: Vector<L>, [high, low]: &[[L::Element; 16]; 2]) -> Self {
        Pair { high: index.look_up(high), low: index.look_up(low) }
    }

    /// Exactly `a + b`.
    #[inline(always)]
    pub fn sum(a: Vector<L>, b: impl Into<Vector<L>>) -> Self {
        let (high, low) = two_sum(a, b.into());
        Pair { high, low }
    }

    /// Exactly `a + b`, if `a` is a multiple of the ULP of `b`, as when it is the larger.
    #[inline(always)]
    pub fn ordered_sum(a: impl Into<Vector<L>>, b: Vector<L>) -> Self {
        let a = a.into();
        let high = a + b;
        Pair { high, low: (a - high) + b }
    }

    /// Exactly `a b`.
    #[inline(always)]
    pub fn product(a: Vector<L>, b: Vector<L>) -> Self {
        let high = a * b;
        Pair { high, low: a.fused(b, -high) }
    }

    /// `self + a b`, where the high part is zero or not much smaller than the product.
    #[inline(always)]
    pub fn plus_product(self, a: Vector<L>, b: Vector<L>) -> Self {
        let high = a.mul_add(b, self.high);
        Pair { high, low: a.fused(b, self.high - high) + self.low }
    }

    /// The same for pairs, of which `a` is tight.
    #[inline(always)]
    pub fn plus_pair_product(self, a: Self, b: Self) -> Self {
        self.plus_product(a.high, b.high)
            .plus_small_product(a.low, b.high)
            .plus_small_product(a.high, b.low)
    }

    /// Adds to the low part.
    #[inline(always)]
    pub fn plus_small(self, small: Vector<L>) -> Self {
        Pair { high: self.high, low: self.low + small }
    }

    /// Adds `a b` to the low part.
    #[inline(always)]
    pub fn plus_small_product(self, a: Vector<L>, b: Vector<L>) -> Self {
        Pair { high: self.high, low: a.mul_add(b, self.low) }
    }

    #[inline(always)]
    pub fn tighten(self) -> Self {
        Self::ordered_sum(self.high, self.low)
    }

    /// The quotient of two tight pairs.
    #[inline(always)]
    pub fn over(self, divisor: Self) -> Self {
        let reciprocal = divisor.high.recip();
        let high = self.high * reciprocal;
        let rest = (-high).mul_add(divisor.low, (-high).fused(divisor.high, self.high) + self.low);
        Pair { high, low: rest * reciprocal }
    }

    /// The root of a tight, positive pair.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        let high = self.high.sqrt();
        Pair { high, low: ((-high).fused(high, self.high) + self.low) / (high + high) }
    }

    #[inline(always)]
    pub fn rounded(self) -> Vector<L> {
        self.high + self.low
    }
}
