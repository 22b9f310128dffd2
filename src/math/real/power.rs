//! `xʸ` as `exp(y ln x)`, with the exponent carried in a pair, or by multiplying.
//!
//! The kernels for particular exponents give the bits of [`Pow`].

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

/// Whether `y` is a whole or half number up to 4, whose power is taken by multiplying.
#[inline(always)]
pub(super) fn is_short<L: Lanes>(y: Vector<L>) -> Mask<L> {
    let rounder = Vector::<L>::ROUNDER / 2.0;
    ((y.abs().min(4.0) + rounder) - rounder).eq(y.abs())
}

/// `xʸ` for a short `y`, rounded about once. NaN near the ends of the range.
#[inline(always)]
fn by_products<L: Lanes>(x: Vector<L>, y: Vector<L>) -> Vector<L> {
    let size = y.abs();
    let has_root = !size.round().eq(size);
    // A root makes +0 of either zero.
    let x = x + has_root.select(0.0, -0.0);
    let factor = size.ge(1.0).select(x, 1.0);
    let mut power = Pair::product(factor, size.ge(2.0).select(x, 1.0));
    if size.ge(3.0).any() {
        power = times(size.ge(3.0).select(x, 1.0), power);
        power = times(size.ge(4.0).select(x, 1.0), power);
    }
    if has_root.any() {
        let square = has_root.select(x, 1.0);
        let root = square.sqrt();
        let root_error = (-root).fused(root, square) * (root + root).rough_recip();
        power = times(root, power).plus_small_product(root_error, power.high);
    }
    let (least, most) = (Vector::by_type(1e-30, 1e-280), Vector::by_type(1e35, 1e280));
    let (a, b) = (x.abs(), power.high.abs());
    let is_in_range = a.min(b).gt(least) & a.max(b).lt(most);
    let mut result = power.rounded() | power.high.sign_bit();
    if y.lt(0.0).any() {
        let inverse = power.high.recip();
        let shortfall = (-inverse).mul_add(power.low, (-inverse).fused(power.high, 1.0));
        result = y.lt(0.0).select(inverse.mul_add(shortfall, inverse), result);
    }
    result.only_where(is_in_range | a.eq(0.0))
}

/// `otherwise`, unless the power is one correctly rounded operation.
#[inline(always)]
fn by_one_operation<L: Lanes>(x: Vector<L>, y: Vector<L>, otherwise: Vector<L>) -> Vector<L> {
    let result = y.eq(2.0).select(Square::usual([x]), y.eq(1.0).select(x, otherwise));
    y.eq(0.5).select(SquareRoot::usual([x]), y.eq(-1.0).select(Reciprocal::usual([x]), result))
}

pub(super) struct Pow;

impl Formula<2> for Pow {
    #[inline(always)]
    fn usual<L: Lanes>([x, y]: [Vector<L>; 2]) -> Vector<L> {
        let reduced = Reduced::new(x.abs());
        let mut log = reduced.log().tighten();
        // `y` magnifies the error of the logarithm, which grows as `r²`.
        let mut accurate = (y * (reduced.r * reduced.r)).abs().lt(0.06);
        let is_normal = x.abs().is_positive_normal();
        // These branches only spare a second pass, and would stop single lanes from vectorising.
        if L::LANES > 1 && (is_normal & !accurate).any() {
            let fine = reduced.fine_log();
            log.high = accurate.select(log.high, fine.high);
            log.low = accurate.select(log.low, fine.low);
            accurate = !Mask::none();
        }
        let exponent = times(y, log);
        let in_range = is_normal & exponent.high.abs().le(normal_limit());
        let short = is_short(y);
        let magnitude = exp(exponent).only_where(accurate & in_range & !short);
        let result = if x.lt(0.0).any() { with_sign(magnitude, x, y) } else { magnitude };
        if L::LANES > 1 && short.any() {
            return short.select(by_one_operation(x, y, by_products(x, y)), result);
        }
        result
    }

    #[inline(always)]
    fn unusual<L: Lanes>([x, y]: [Vector<L>; 2]) -> (Vector<L>, Mask<L>) {
        let a = x.abs();
        let log = Reduced::anywhere(a).fine_log();
        let high = a.eq(0.0).select(f64::NEG_INFINITY, a.is_finite().select(log.high, a));
        let magnitude = exp_anywhere(times(y, Pair { high, ..log }), 1.0);
        let mut result = with_sign((a.eq(1.0) & y.is_number()).select(1.0, magnitude), x, y);
        if is_short(y).any() {
            let short = by_products(x, y);
            result = (is_short(y) & short.is_number()).select(short, result);
            result = by_one_operation(x, y, result);
        }
        ((y.eq(0.0) | x.eq(1.0)).select(1.0, result), Mask::none())
    }
}

/// [`Pow`] where every exponent is short, and none has a kernel of its own.
pub(super) struct ShortPow;

impl Formula<2> for ShortPow {
    #[inline(always)]
    fn usual<L: Lanes>([x, y]: [Vector<L>; 2]) -> Vector<L> {
        by_products(x, y)
    }

    #[inline(always)]
    fn unusual<L: Lanes>(operands: [Vector<L>; 2]) -> (Vector<L>, Mask<L>) {
        Pow::unusual(operands)
    }
}

/// `x⁻¹`.
pub(super) struct Reciprocal;

impl Formula<1> for Reciprocal {
    #[inline(always)]
    fn usual<L: Lanes>([x]: [Vector<L>; 1]) -> Vector<L> {
        x.recip()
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
        // As `by_products`, with a cheaper test for a range that lies inside its own.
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
