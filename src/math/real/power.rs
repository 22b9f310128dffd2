//! `xʸ` as `exp(y ln x)`, with the exponent carried in a pair.

use super::driver::Formula;
use super::exponential::{exp, exp_anywhere, normal_limit};
use super::lanes::{Lanes, Mask, Vector};
use super::logarithm::Reduced;
use super::pair::Pair;

#[inline(always)]
fn is_integer<L: Lanes>(y: Vector<L>) -> Mask<L> {
    let whole = (1u64 << L::FRACTION_BITS) as f64;
    y.abs().ge(whole) | ((y.abs() + whole) - whole).eq(y.abs())
}

/// The power of `x`, given that of its magnitude.
#[inline(always)]
fn with_sign<L: Lanes>(magnitude: Vector<L>, x: Vector<L>, y: Vector<L>) -> Vector<L> {
    let whole = is_integer(y);
    let signed = (whole & !is_integer(y * 0.5)).select(magnitude | x.sign_bit(), magnitude);
    signed.only_where(whole | x.ge(0.0) | x.eq(f64::NEG_INFINITY))
}

#[inline(always)]
fn times<L: Lanes>(y: Vector<L>, log: Pair<L>) -> Pair<L> {
    Pair::product(y, log.high).plus_small_product(y, log.low)
}

pub(super) struct Pow;

impl Formula<2> for Pow {
    #[inline(always)]
    fn usual<L: Lanes>([x, y]: [Vector<L>; 2]) -> Vector<L> {
        let reduced = Reduced::new(x.abs());
        let exponent = times(y, reduced.log().tighten());
        // `y` magnifies the error of the logarithm, which grows as `r²`.
        let accurate = (y * (reduced.r * reduced.r)).abs().lt(0.06);
        let in_range = x.abs().is_positive_normal() & exponent.high.abs().le(normal_limit());
        // These exponents must agree with `Square`, `Cube` and `SquareRoot`.
        let valid = accurate & in_range & !(y.eq(2.0) | y.eq(3.0) | y.eq(0.5));
        let magnitude = exp(exponent).only_where(valid);
        if x.lt(0.0).any() { with_sign(magnitude, x, y) } else { magnitude }
    }

    #[inline(always)]
    fn unusual<L: Lanes>([x, y]: [Vector<L>; 2]) -> (Vector<L>, Mask<L>) {
        let a = x.abs();
        let log = Reduced::anywhere(a).fine_log();
        let high = a.eq(0.0).select(f64::NEG_INFINITY, a.is_finite().select(log.high, a));
        let magnitude = exp_anywhere(times(y, Pair { high, ..log }), 1.0);
        let result = with_sign((a.eq(1.0) & y.is_number()).select(1.0, magnitude), x, y);
        let result = y.eq(0.5).select(SquareRoot::usual([x]), y.eq(2.0).select(x * x, result));
        let cube = Cube::usual([x]);
        let result = (y.eq(3.0) & cube.is_number()).select(cube, result);
        ((y.eq(0.0) | x.eq(1.0)).select(1.0, result), Mask::none())
    }
}

/// `x²`.
pub(super) struct Square;

impl Formula<1> for Square {
    #[inline(always)]
    fn usual<L: Lanes>([x]: [Vector<L>; 1]) -> Vector<L> {
        x * x
    }
}

/// `x³`, rounded about once.
pub(super) struct Cube;

impl Formula<1> for Cube {
    #[inline(always)]
    fn usual<L: Lanes>([x]: [Vector<L>; 1]) -> Vector<L> {
        let a = x.abs();
        let is_in_range = a.gt(Vector::by_type(1e-8, 1e-80)) & a.lt(Vector::by_type(1e11, 1e90));
        let cube = times(a, Pair::product(a, a)).rounded();
        (cube | x.sign_bit()).only_where(is_in_range | a.eq(0.0))
    }

    #[inline(always)]
    fn unusual<L: Lanes>([x]: [Vector<L>; 1]) -> (Vector<L>, Mask<L>) {
        Pow::unusual([x, 3.0.into()])
    }
}

/// `x^0.5`, which differs from `sqrt` at `-0` and `-∞`.
pub(super) struct SquareRoot;

impl Formula<1> for SquareRoot {
    #[inline(always)]
    fn usual<L: Lanes>([x]: [Vector<L>; 1]) -> Vector<L> {
        x.eq(f64::NEG_INFINITY).select(x, x.sqrt()).abs()
    }
}
