//! Scalars of twice the precision of `f64`, for the complex functions.

use std::ops::{Add, Mul, Neg};

use super::angle::angle;
use super::lanes::Scalar;
use super::logarithm::Reduced;
use super::pair::Pair;

/// A tight pair. Products of magnitudes above 2⁹⁹⁶ are NaN.
#[derive(Clone, Copy)]
pub(in crate::math) struct Double(Pair<Scalar<f64, false>>);

impl Double {
    pub fn new(x: f64) -> Double {
        Double(Pair::exactly(x.into()))
    }

    pub fn sum(a: f64, b: f64) -> Double {
        Double(Pair::sum(a.into(), b))
    }

    pub fn product(a: f64, b: f64) -> Double {
        Double(Pair::product(a.into(), b.into()))
    }

    /// The rounded value, and the rest.
    pub fn parts(self) -> (f64, f64) {
        (self.0.high.0.0, self.0.low.0.0)
    }

    /// `ln(self 2ⁿ)` to about 68 bits, for a positive, normal `self`.
    pub fn log_scaled(self, n: i32) -> Double {
        let Pair { high, low } = self.0;
        Double(Reduced::new(high).doubled(f64::from(n)).fine_log())
            + Double(Pair::exactly(low / high))
    }

    /// `atan2(y, x)` with an error of about 2⁻⁶⁶, if the larger magnitude is near 1.
    pub fn angle(y: f64, x: f64) -> Double {
        let size = Double(angle(y.abs().into(), x.into()).tighten());
        if y.is_sign_negative() { -size } else { size }
    }
}

impl Neg for Double {
    type Output = Double;
    fn neg(self) -> Double {
        Double(Pair { high: -self.0.high, low: -self.0.low })
    }
}

impl Add for Double {
    type Output = Double;
    fn add(self, Double(other): Double) -> Double {
        let sum = Pair::sum(self.0.high, other.high).plus_small(self.0.low + other.low);
        Double(Pair::sum(sum.high, sum.low))
    }
}

impl Mul for Double {
    type Output = Double;
    fn mul(self, Double(b): Double) -> Double {
        let a = self.0;
        let product = Pair::product(a.high, b.high).plus_small_product(a.high, b.low);
        Double(product.plus_small_product(a.low, b.high).tighten())
    }
}
