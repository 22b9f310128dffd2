//! Inverse functions. Those with a square root use the factored forms from Kahan's "Branch Cuts
//! for Complex Elementary Functions", in which nothing cancels near the cuts.

use std::f64::consts::{FRAC_PI_2, LN_2};

use super::logarithm::log;
use super::parts::{Parts, apart, select, squares};
use crate::math::real::lanes::{Lanes, Mask, Vector, power_of_two};
use crate::math::real::whole;

/// Whether 1 is lost beside `z²`. True of infinities, even beside a NaN.
#[inline(always)]
fn is_far<L: Lanes>([x, y]: Parts<L>) -> Mask<L> {
    x.abs().gt(1e9) | y.abs().gt(1e9)
}

/// The square root of a number that is not far.
#[inline(always)]
fn root<L: Lanes>([x, y]: Parts<L>) -> Parts<L> {
    let is_tiny = squares([x, y]).lt(1e-280);
    let scale = is_tiny.select(power_of_two(600), 1.0);
    let size = squares([x * scale, y * scale]).sqrt();
    let large = ((size + x.abs() * scale) * 0.5).sqrt() * is_tiny.select(power_of_two(-300), 1.0);
    let small = y.abs() / large.eq(0.0).select(1.0, large + large);
    select(x.lt(0.0), [small, large.copysign(y)], [large, small.copysign(y)])
}

/// `sqrt(1 - z)` and `sqrt(1 + z)`.
#[inline(always)]
fn roots<L: Lanes>([x, y]: Parts<L>) -> (Parts<L>, Parts<L>) {
    (root([-x + 1.0, -y]), root([x + 1.0, y]))
}

/// `1 / z` for a far and finite `z` in the first quadrant.
#[inline(always)]
fn far_reciprocal<L: Lanes>([x, y]: Parts<L>) -> Parts<L> {
    let scale = squares([x, y]).lt(1e280).select(1.0, power_of_two(-600));
    let size = squares([x * scale, y * scale]);
    [y.eq(0.0).select(x.recip(), x * scale / size * scale), -y * scale / size * scale]
}

apart! {
    fn acos([x, y]) {
        let is_far = is_far([x, y]);
        let mut w = [Vector::from(f64::NAN); 2];
        if !is_far.all() {
            let ((below, above), on_axis) = (roots([x, y]), x.eq(0.0));
            let sinh = on_axis.select(y, above[0] * below[1] - above[1] * below[0]);
            let angle = on_axis.select(FRAC_PI_2, whole::atan2(below[0], above[0]) * 2.0);
            w = [angle, whole::asinh(sinh)];
        }
        if is_far.any() {
            let [size, angle] = log([x, y]);
            w = select(is_far, [angle.abs(), size + LN_2], w);
        }
        [w[0], -w[1].copysign(y)]
    }

    fn asinh(z) {
        let [x, y] = [z[0].abs(), z[1].abs()];
        let is_far = is_far(z);
        let mut w = [Vector::from(f64::NAN); 2];
        if !is_far.all() {
            let ((below, above), is_real) = (roots([y, x]), y.eq(0.0));
            let sinh = is_real.select(x, below[0] * above[1] - below[1] * above[0]);
            let angle = whole::atan2(y, below[0] * above[0] - below[1] * above[1]);
            w = [whole::asinh(sinh), is_real.select(y, angle)];
            w = select(x.lt(1e-9) & y.lt(1e-9), z, w);
        }
        if is_far.any() {
            let [size, angle] = log([x, y]);
            w = select(is_far, [size + LN_2, angle], w);
        }
        [w[0].copysign(z[0]), w[1].copysign(z[1])]
    }

    fn atanh(z) {
        let [x, y] = [z[0].abs(), z[1].abs()];
        let (is_far, on_axis, gap) = (is_far(z), x.eq(0.0), -x + 1.0);
        let is_at_pole = gap.eq(0.0) & y.lt(1e-9);
        let mut w = [Vector::from(f64::NAN); 2];
        if !(is_far | on_axis).all() {
            let size = whole::log1p(x * 4.0 / squares([gap, y]));
            w = [size * 0.25, whole::atan2(y + y, gap * (x + 1.0) - y * y) * 0.5];
        }
        if is_at_pole.any() {
            w[0] = is_at_pole.select((-whole::log(y) + LN_2) * 0.5, w[0]);
        }
        if is_far.any() {
            let [re, im] = far_reciprocal([x, y]);
            w = select(is_far, [re, im + FRAC_PI_2], w);
        }
        if on_axis.any() {
            w = select(on_axis, [x, whole::atan(y)], w);
        }
        let limit = [0.0.into(), y.is_number().select(FRAC_PI_2, y)];
        w = select(x.is_infinite() | y.is_infinite(), limit, w);
        [w[0].copysign(z[0]), w[1].copysign(z[1])]
    }
}

#[inline(always)]
pub(super) fn acosh<L: Lanes>(z: Parts<L>) -> Parts<L> {
    let [angle, size] = acos(z);
    [size.abs(), angle.copysign(z[1])]
}
