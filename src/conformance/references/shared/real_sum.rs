//! A sum of floats that is accurate enough to judge others by.

use crate::conformance::references::prelude::*;

/// Neumaier's summation: the error is one rounding, and a term in the square of `f64::EPSILON`.
#[derive(Clone, Default)]
pub(crate) struct RealSum {
    rounded: f64,
    lost: f64,
    magnitude: f64,
    /// The sum of the terms that are not finite.
    pub special: f64,
    has_fractions: bool,
}

impl RealSum {
    pub fn of(terms: impl Iterator<Item = f64>) -> f64 {
        let mut sum = RealSum::default();
        terms.for_each(|term| sum.add(term));
        // After an overflow, what was lost is infinite too, with the other sign.
        let lost = if sum.rounded.is_finite() { sum.lost } else { 0.0 };
        if sum.special == 0.0 { sum.rounded + lost } else { sum.special }
    }

    pub fn of_each_part(terms: impl Iterator<Item = C64> + Clone) -> C64 {
        C64::new(RealSum::of(terms.clone().map(|z| z.re)), RealSum::of(terms.map(|z| z.im)))
    }

    pub fn add(&mut self, x: f64) {
        if !x.is_finite() {
            self.special += x;
            return;
        }
        let sum = self.rounded;
        let (large, small) = if sum.abs() >= x.abs() { (sum, x) } else { (x, sum) };
        self.rounded += x;
        self.lost += large - self.rounded + small;
        self.magnitude += x.abs();
        self.has_fractions |= x != x as i64 as f64;
    }

    pub fn target(&self, cx: &Context, dtype: DType, roundings: f64, divisor: f64) -> Target {
        let working = reduction::working(dtype);
        if self.special.is_nan() || divisor == 0.0 {
            return Target::Exact(f64::NAN.into());
        }
        if self.magnitude > working.largest() / 2.0 {
            return Target::Any; // Whether a partial sum overflows depends on the order.
        }
        if self.special != 0.0 {
            return Target::Exact(self.special.into());
        }
        // Whole numbers add exactly in any order.
        let is_exact = !self.has_fractions && self.magnitude < 1.0 / working.eps();
        let value = (self.rounded + self.lost) / divisor;
        if is_exact && divisor == 1.0 {
            return Target::Equal(value.into());
        }
        // Another library's mean may divide each term first.
        let roundings = if is_exact && cx.profile.strict { 0.0 } else { roundings };
        let adding = roundings * working.eps() * self.magnitude / divisor;
        let underflow = if cx.profile.strict { 0.0 } else { working.smallest_normal() };
        let finishing = 2.0 * working.ulp(value) + dtype.ulp(value) / 2.0;
        Target::Near(value.into(), adding + finishing + underflow)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const INF: f64 = f64::INFINITY;

    fn sum<const N: usize>(terms: [f64; N]) -> f64 {
        RealSum::of(terms.into_iter())
    }

    #[test]
    fn roundings_do_not_add_up() {
        assert_eq!(sum([1.0, 1e100, 1.0, -1e100]), 2.0);
        let like_terms = std::iter::repeat_n(C64::new(0.1, -0.3), 1 << 16);
        assert_eq!(RealSum::of_each_part(like_terms), C64::new(0.1, -0.3) * 65_536.0);
    }

    #[test]
    fn an_overflow_is_infinite_and_yields_to_an_infinite_term() {
        assert_eq!(sum([f64::MAX, f64::MAX, 1.0]), INF);
        assert_eq!(sum([-f64::MAX, -f64::MAX]), -INF);
        assert_eq!(sum([f64::MAX, f64::MAX, -INF]), -INF);
        assert!(sum([INF, 1.0, -INF]).is_nan());
    }
}
