//! The exponential and the hyperbolic functions.

use super::parts::{Parts, apart, select};
use crate::math::real::double::Double;
use crate::math::real::lanes::{Lanes, Vector};
use crate::math::real::{sin_cos, sinh_cosh, whole};

/// Beyond this, `exp(-x)` is lost beside `exp(x)`.
const ONE_SIDED: f64 = 22.0;

/// The largest number with a finite exponential.
const FINITE: f64 = 709.782_712_893_384;

/// `eˣ w`, or NaN where `eˣ` alone might overflow.
#[inline(always)]
pub(super) fn exp_times<L: Lanes>(x: Double<L>, [re, im]: Parts<L>) -> Parts<L> {
    let size = x.exp().only_where(x.high().lt(709.0));
    [size * re, size * im]
}

#[inline(always)]
pub(super) fn usual_exp<L: Lanes>([x, y]: Parts<L>) -> Parts<L> {
    let (sin, cos) = sin_cos(y);
    exp_times(Double::new(x), [cos, sin])
}

#[inline(always)]
pub(super) fn usual_cosh<L: Lanes>([x, y]: Parts<L>) -> Parts<L> {
    let ((sinh, cosh), (sin, cos)) = (sinh_cosh(x), sin_cos(y));
    [cosh * cos, sinh * sin]
}

#[inline(always)]
pub(super) fn usual_sinh<L: Lanes>([x, y]: Parts<L>) -> Parts<L> {
    let ((sinh, cosh), (sin, cos)) = (sinh_cosh(x), sin_cos(y));
    [sinh * cos, cosh * sin]
}

/// `factor · eˣ · w`, finite wherever the product is, even if `eˣ` is not.
#[inline(always)]
fn times_exp<L: Lanes>([re, im]: Parts<L>, x: Vector<L>, factor: f64) -> Parts<L> {
    let (at_once, in_halves) = (x.le(FINITE), x.lt(2.0 * FINITE));
    let root = whole::exp(x * at_once.select(1.0, in_halves.select(0.5, 0.25)));
    let (first, second) = (root * factor, at_once.select(1.0, root));
    let other = in_halves.select(1.0, root);
    [re * first * second * other * other, im * first * second * other * other]
}

/// `eᶻ`, given the cosine and the sine of `y`.
#[inline(always)]
fn exp_along<L: Lanes>([x, y]: Parts<L>, direction: Parts<L>) -> Parts<L> {
    let [re, im] = times_exp(direction, x, 1.0);
    let limit = select(x.lt(0.0), [0.0.into(), y.sign_bit()], [x, f64::NAN.into()]);
    select(x.is_infinite() & !y.is_finite(), limit, [re, y.eq(0.0).select(y, im)])
}

/// `cosh(x) a + i sinh(x) b`, where `a` and `b` are the cosine and the sine of `y` in either order.
#[inline(always)]
fn hyperbolic_mix<L: Lanes>([x, y]: Parts<L>, [a, b]: Parts<L>) -> Parts<L> {
    let is_far = x.abs().gt(709.0) & !y.eq(0.0);
    let mut w = [Vector::from(f64::NAN); 2];
    if !is_far.all() {
        w = [whole::cosh(x) * a, whole::sinh(x) * b];
    }
    if is_far.any() {
        w = select(is_far, times_exp([a, b ^ x.sign_bit()], x.abs(), 0.5), w);
    }
    w
}

apart! {
    fn exp([x, y]) {
        exp_along([x, y], whole::cis(y))
    }

    fn expm1([x, y]) {
        let [cos, sin] = whole::cis(y);
        let [re, im] = exp_along([x, y], [cos, sin]);
        let is_near = x.abs().lt(1.0) | y.eq(0.0);
        if !is_near.any() {
            return [re - 1.0, im];
        }
        let versine = cos.gt(0.5).select(sin * sin / (cos + 1.0), -cos + 1.0);
        let growth = whole::expm1(x);
        // The standard asks for +0 at either zero.
        let near = y.eq(0.0).select(growth + 0.0, growth * cos - versine);
        [is_near.select(near, re - 1.0), im]
    }

    fn cosh([x, y]) {
        let [re, im] = hyperbolic_mix([x, y], whole::cis(y));
        let has_no_angle = !y.is_finite();
        let im = (has_no_angle & x.eq(0.0)).select(x ^ y.sign_bit(), im);
        let re = (has_no_angle & x.is_infinite()).select(f64::INFINITY, re);
        [re, y.eq(0.0).select(y ^ x.sign_bit(), im)]
    }

    fn sinh([x, y]) {
        let [cos, sin] = whole::cis(y);
        let [im, re] = hyperbolic_mix([x, y], [sin, cos]);
        let keeps_x = !y.is_finite() & (x.eq(0.0) | x.is_infinite());
        [keeps_x.select(x, re), y.eq(0.0).select(y, im)]
    }

    fn tanh([x, y]) {
        let (is_real, is_far) = (y.eq(0.0), x.abs().gt(ONE_SIDED));
        let ([cos, sin], sign) = (whole::cis(y), x.sign_bit() | 1.0);
        let mut w = [Vector::from(f64::NAN); 2];
        if !(is_far | is_real).all() {
            // cosh 2x + cos 2y, halved and written as a sum of squares so that it cannot cancel.
            let sinh = whole::sinh(x);
            let denominator = sinh * sinh + cos * cos;
            w = [sinh * (sinh * sinh + 1.0).sqrt() / denominator, sin * cos / denominator];
        }
        if (is_far & !is_real).any() {
            let decay = whole::exp(-x.abs());
            w = select(is_far, [sign, sin * 4.0 * cos * decay * decay], w);
        }
        if is_real.any() {
            w = select(is_real, [whole::tanh(x), y], w);
        }
        w = select(y.is_finite(), w, [x.only_where(x.eq(0.0)), f64::NAN.into()]);
        select(x.is_infinite(), [sign, y.sign_bit()], w)
    }
}
