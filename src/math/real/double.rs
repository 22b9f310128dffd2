//! Numbers of twice the precision of `f64`, for the complex functions.

use std::ops::{Add, Mul, Neg};

use super::angle::angle;
use super::exponential::exp_anywhere;
use super::lanes::{Lanes, Mask, Vector};
use super::logarithm::Reduced;
use super::pair::Pair;

/// A tight pair. Without FMA, products of magnitudes above 2⁹⁹⁶ are NaN.
#[derive(Clone, Copy)]
pub(in crate::math) struct Double<L>(Pair<L>);

impl<L: Lanes> Double<L> {
    #[inline(always)]
    pub fn new(x: impl Into<Vector<L>>) -> Self {
        Double(Pair::exactly(x.into()))
    }

    #[inline(always)]
    pub fn product(a: Vector<L>, b: Vector<L>) -> Self {
        Double(Pair::product(a, b))
    }

    #[inline(always)]
    pub fn select(mask: Mask<L>, Double(yes): Self, Double(no): Self) -> Self {
        Double(Pair { high: mask.select(yes.high, no.high), low: mask.select(yes.low, no.low) })
    }

    /// The rounded value.
    #[inline(always)]
    pub fn high(self) -> Vector<L> {
        self.0.high
    }

    /// What rounding leaves out.
    #[inline(always)]
    pub fn low(self) -> Vector<L> {
        self.0.low
    }

    #[inline(always)]
    pub fn exp(self) -> Vector<L> {
        exp_anywhere(self.0, 1.0)
    }

    /// `ln(self 2ⁿ)` to about 68 bits, for a positive, normal `self`.
    #[inline(always)]
    pub fn log_scaled(self, n: impl Into<Vector<L>>) -> Self {
        let Pair { high, low } = self.0;
        Double(Reduced::new(high).doubled(n).fine_log()) + Double::new(low / high)
    }

    /// `atan2(y, x)` with an error of about 2⁻⁶⁶, if the larger magnitude is within 10^±150.
    #[inline(always)]
    pub fn angle(y: Vector<L>, x: Vector<L>) -> Self {
        let size = angle(y.abs(), x).tighten();
        Double(Pair { high: size.high ^ y.sign_bit(), low: size.low ^ y.sign_bit() })
    }
}

impl<L: Lanes> Neg for Double<L> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Double(Pair { high: -self.0.high, low: -self.0.low })
    }
}

impl<L: Lanes> Add for Double<L> {
    type Output = Self;
    #[inline(always)]
    fn add(self, Double(other): Self) -> Self {
        let sum = Pair::sum(self.0.high, other.high).plus_small(self.0.low + other.low);
        Double(Pair::sum(sum.high, sum.low))
    }
}

impl<L: Lanes> Mul for Double<L> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, Double(b): Self) -> Self {
        let a = self.0;
        let product = Pair::product(a.high, b.high).plus_small_product(a.high, b.low);
        Double(product.plus_small_product(a.low, b.high).tighten())
    }
}
