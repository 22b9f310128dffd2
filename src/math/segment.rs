//! A point on the straight line between two samples.

/// The value at `x`, which lies from `x0` to before `x1`, of the line from `f0` to `f1`.
#[inline(always)]
pub(crate) fn between(x: f64, [x0, x1]: [f64; 2], [f0, f1]: [f64; 2]) -> f64 {
    let (width, rise) = (x1 - x0, f1 - f0);
    let slope = rise / width;
    let usual = slope * (x - x0) + f0;
    if x == x0 {
        return f0;
    }
    if (slope.abs() >= f64::MIN_POSITIVE || rise == 0.0) && usual.is_finite() {
        return usual;
    }
    // A difference or the slope has left the range, which a weighted mean cannot.
    let halved = (x * 0.5 - x0 * 0.5) / (x1 * 0.5 - x0 * 0.5);
    let share = if width.is_finite() { (x - x0) / width } else { halved };
    let share = if share.is_nan() { 1.0 } else { share };
    f0 * (1.0 - share) + f1 * share
}
