//! Logarithms.

use std::f64::consts::{LN_2, LN_10};

use super::driver::{Formula, Parts};
use super::{C64, Single, abs};
use crate::math::real::double::Double;
use crate::math::real::lanes::{Lanes, Mask};
use crate::math::two_sum;

/// Whether [`wide_log`] takes `z`.
#[inline(always)]
pub(super) fn is_moderate<L: Lanes>([x, y]: Parts<L>) -> Mask<L> {
    let size = x.abs() + y.abs();
    size.gt(1e-140) & size.lt(1e140)
}

/// `ln(z 2ⁿ)` in twice the precision, for a moderate `z`.
#[inline(always)]
pub(super) fn wide_log<L: Lanes>([x, y]: Parts<L>, n: i32) -> [Double<L>; 2] {
    let squares = Double::product(x, x) + Double::product(y, y);
    [squares.log_scaled(2 * n) * Double::new(0.5), Double::angle(y, x)]
}

pub(super) struct Log;

impl Formula<1> for Log {
    #[inline(always)]
    fn usual<L: Lanes>([z]: [Parts<L>; 1]) -> Parts<L> {
        let [re, im] = wide_log(z, 0);
        [re.high().only_where(is_moderate(z)), im.high()]
    }
}

pub(super) struct Log1p;

impl Formula<1> for Log1p {
    #[inline(always)]
    fn usual<L: Lanes>([[x, y]]: [Parts<L>; 1]) -> Parts<L> {
        let shifted = Double::new(1.0) + Double::new(x);
        let squares = shifted * shifted + Double::product(y, y);
        let re = squares.log_scaled(0).high() * 0.5;
        let im = Double::angle(y, shifted.high()).high();
        // Even a pair loses such a `z` beside 1, but two terms of the series are enough.
        let is_tiny = (x.abs() + y.abs()).lt(1e-9);
        let re = is_tiny.select((y - x).mul_add((y + x) * 0.5, x), re);
        let im = is_tiny.select(y * (-x + 1.0), im);
        [re.only_where(is_moderate([shifted.high(), y])), im]
    }
}

/// `|z|² - 1`, accurate however much of it cancels.
fn norm_less_one(z: C64) -> f64 {
    let [x, y] = [z.re, z.im].map(|x| Double::<Single>::product(x.into(), x.into()));
    let [a, b, c, d] = [x.high(), y.high(), x.low(), y.low()].map(|part| part.0.0);
    let mut terms = [-1.0, a, b, c, d];
    // Each sweep moves the sum to the end and leaves the rounding errors behind.
    for _ in 0..2 {
        for i in 1..terms.len() {
            (terms[i], terms[i - 1]) = two_sum(terms[i - 1], terms[i]);
        }
    }
    terms.iter().sum()
}

pub(super) fn log(z: C64) -> C64 {
    let squares = z.norm_sqr();
    let re = if (0.5..2.0).contains(&squares) {
        0.5 * libm::log1p(norm_less_one(z))
    } else if (1e-280..1e280).contains(&squares) {
        0.5 * libm::log(squares)
    } else {
        let exponent = if squares < 1.0 { -600 } else { 600 };
        libm::log(abs(z * libm::scalbn(1.0, -exponent))) + f64::from(exponent) * LN_2
    };
    C64::new(re, libm::atan2(z.im, z.re))
}

pub(crate) fn log2(z: C64) -> C64 {
    log(z) / LN_2
}

pub(crate) fn log10(z: C64) -> C64 {
    log(z) / LN_10
}
