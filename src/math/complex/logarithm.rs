//! Logarithms.

use std::f64::consts::LN_2;

use super::parts::{Parts, apart, squares};
use crate::math::real::double::Double;
use crate::math::real::lanes::{Lanes, Mask, Vector, power_of_two};
use crate::math::real::whole;
use crate::math::two_sum;

/// Whether [`wide_log`] takes `z`.
#[inline(always)]
pub(super) fn is_moderate<L: Lanes>([x, y]: Parts<L>) -> Mask<L> {
    let size = x.abs() + y.abs();
    size.gt(1e-140) & size.lt(1e140)
}

/// `ln(z 2ⁿ)` in twice the precision, for a moderate `z`.
#[inline(always)]
pub(super) fn wide_log<L: Lanes>([x, y]: Parts<L>, n: impl Into<Vector<L>>) -> [Double<L>; 2] {
    let squares = Double::product(x, x) + Double::product(y, y);
    [squares.log_scaled(n.into() * 2.0) * Double::new(0.5), Double::angle(y, x)]
}

#[inline(always)]
pub(super) fn usual_log<L: Lanes>(z: Parts<L>) -> Parts<L> {
    let [re, im] = wide_log(z, 0.0);
    [re.high().only_where(is_moderate(z)), im.high()]
}

#[inline(always)]
pub(super) fn usual_log1p<L: Lanes>([x, y]: Parts<L>) -> Parts<L> {
    let shifted = Double::new(1.0) + Double::new(x);
    let squares = shifted * shifted + Double::product(y, y);
    let re = squares.log_scaled(0.0).high() * 0.5;
    let im = Double::angle(y, shifted.high()).high();
    // Even a pair loses such a `z` beside 1, but two terms of the series are enough.
    let is_tiny = (x.abs() + y.abs()).lt(1e-9);
    let re = is_tiny.select((y - x).mul_add((y + x) * 0.5, x), re);
    let im = is_tiny.select(y * (-x + 1.0), im);
    [re.only_where(is_moderate([shifted.high(), y])), im]
}

/// `|z|² - 1`, accurate however much of it cancels.
#[inline(always)]
fn norm_less_one<L: Lanes>([x, y]: Parts<L>) -> Vector<L> {
    let (x, y) = (Double::product(x, x), Double::product(y, y));
    let mut terms = [(-1.0).into(), x.high(), y.high(), x.low(), y.low()];
    // Each sweep moves the sum to the end and leaves the rounding errors behind.
    for _ in 0..2 {
        for i in 1..terms.len() {
            (terms[i], terms[i - 1]) = two_sum(terms[i - 1], terms[i]);
        }
    }
    terms[0] + terms[1] + terms[2] + terms[3] + terms[4]
}

apart! {
    fn log([x, y]) {
        let size = squares([x, y]);
        let is_near_one = size.ge(0.5) & size.lt(2.0);
        let mut re = Vector::from(f64::NAN);
        if !is_near_one.all() {
            let (is_tiny, is_huge) = (size.lt(1e-280), size.ge(1e280));
            let scale = is_tiny.select(power_of_two(600), is_huge.select(power_of_two(-600), 1.0));
            let shift = is_tiny.select(-600.0 * LN_2, is_huge.select(600.0 * LN_2, 0.0));
            re = whole::log(squares([x * scale, y * scale])) * 0.5 + shift;
        }
        if is_near_one.any() {
            re = is_near_one.select(whole::log1p(norm_less_one([x, y])) * 0.5, re);
        }
        [(x.is_infinite() | y.is_infinite()).select(f64::INFINITY, re), whole::atan2(y, x)]
    }
}

#[inline(always)]
pub(super) fn log_over<L: Lanes>(z: Parts<L>, divisor: f64) -> Parts<L> {
    let [re, im] = log(z);
    [re / divisor, im / divisor]
}
