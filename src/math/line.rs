//! Evenly spaced values between two exact ends.

use super::two_sum;

/// The straight line from `start` at 0 to `stop` at `steps`.
#[derive(Clone, Copy)]
pub(crate) struct Line {
    start: f64,
    stop: f64,
    steps: f64,
    /// A power of two that keeps the products with `steps`, and their errors, in range.
    scale: f64,
}

impl Line {
    pub(crate) fn new(start: f64, stop: f64, steps: f64) -> Line {
        let shift = (1u128 << 120) as f64;
        let scale = match start.abs().max(stop.abs()) {
            1e280.. => 1.0 / shift,
            ..1e-200 => shift,
            _ => 1.0,
        };
        Line { start, stop, steps, scale }
    }

    /// In the order that a GPU's kernel takes them.
    #[cfg(feature = "cuda")]
    pub(crate) fn fields(self) -> [f64; 4] {
        [self.start, self.stop, self.steps, self.scale]
    }

    /// `(start * (steps - i) + stop * i) / steps`, carrying each rounding error along, so that
    /// values near a change of sign are as good as the others.
    #[inline(always)]
    pub(crate) fn at(self, i: f64) -> f64 {
        let Line { start, stop, steps, scale } = self;
        let (a, b, rest) = (start * scale, stop * scale, steps - i);
        let (left, right) = (a * rest, b * i);
        let (sum, sum_error) = two_sum(left, right);
        let error = sum_error + (a.mul_add(rest, -left) + b.mul_add(i, -right));
        let quotient = sum * steps.recip();
        let remainder = quotient.mul_add(-steps, sum) + error;
        let between = remainder.mul_add(steps.recip(), quotient) * scale.recip();
        let between = if sum.is_finite() { between } else { sum };
        let unless_first = if rest == 0.0 { stop } else { between };
        if i == 0.0 { start } else { unless_first }
    }
}
