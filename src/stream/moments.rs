//! The summary of some values, and the merge of two summaries.

use crate::math::two_sum;

/// A number held as the sum of two floats, the first of which is the number rounded.
///
/// It is exact for integers below 2¹⁰⁵, and orders as the number does.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(super) struct Split(pub f64, pub f64);

impl Split {
    /// The exact sum.
    #[inline]
    pub(super) fn sum(a: f64, b: f64) -> Split {
        let (rounded, error) = two_sum(a, b);
        Split(rounded, if error.is_finite() { error } else { 0.0 })
    }

    #[inline]
    pub(super) fn plus(self, other: Split) -> Split {
        let Split(rounded, error) = Split::sum(self.0, other.0);
        Split::sum(rounded, error + (self.1 + other.1))
    }

    pub(super) fn from_integer(integer: i128) -> Split {
        let rounded = integer as f64;
        Split(rounded, (integer - rounded as i128) as f64)
    }

    pub(super) fn to_integer(self) -> i128 {
        (self.0 as i128).saturating_add(self.1 as i128)
    }
}

/// With a count of 0, the other fields mean nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moments {
    pub count: u64,
    pub sum: Split,
    pub min: Split,
    pub max: Split,
    /// The second float keeps the variance accurate where the spread is tiny beside the mean.
    pub mean: Split,
    pub squared_deviations: f64,
}

impl Moments {
    /// The pairwise update of Chan, Golub and LeVeque.
    #[inline]
    pub(super) fn merge(&mut self, other: &Moments) {
        if other.count == 0 {
            return;
        }
        if self.count == 0 {
            *self = *other;
            return;
        }
        let count = self.count.saturating_add(other.count);
        let share = other.count as f64 / count as f64;
        let step = (other.mean.0 - self.mean.0) + (other.mean.1 - self.mean.1);
        self.mean = if step.is_finite() {
            self.mean.plus(Split(step * share, 0.0))
        } else {
            Split(self.mean.0 * (self.count as f64 / count as f64) + other.mean.0 * share, 0.0)
        };
        self.squared_deviations +=
            other.squared_deviations + step * step * (self.count as f64 * share);
        self.count = count;
        self.sum = self.sum.plus(other.sum);
        if other.min < self.min || other.min.0.is_nan() {
            self.min = other.min;
        }
        if other.max > self.max || other.max.0.is_nan() {
            self.max = other.max;
        }
    }
}
