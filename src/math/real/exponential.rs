//! The exponential and the hyperbolic functions.
//!
//! With `x = k ln 2 / 16 + r`, `eˣ` is a power of two, times a table entry, times a polynomial.

use std::f64::consts::LOG2_E;

use super::driver::Formula;
use super::lanes::{Lanes, Mask, Vector};
use super::pair::Pair;

/// Up to this magnitude `eˣ` is a normal number.
#[inline(always)]
pub(super) fn normal_limit<L: Lanes>() -> Vector<L> {
    Vector::by_type(87.0, 708.0)
}

/// Up to this magnitude `eˣ` leaves room for arithmetic on pairs.
#[inline(always)]
pub(super) fn pair_limit<L: Lanes>() -> Vector<L> {
    Vector::by_type(64.0, 650.0)
}

struct Reduced<L> {
    /// Holds `k` in the low bits of its pattern.
    index: Vector<L>,
    sixteenths: Vector<L>,
    r: Pair<L>,
    /// `r`, rounded.
    near_r: Vector<L>,
}

impl<L: Lanes> Reduced<L> {
    #[inline(always)]
    fn new(x: Pair<L>) -> Self {
        let step = Pair::<L>::constant(L::CONSTANTS.exp_step);
        let index = x.high.mul_add(LOG2_E, Vector::<L>::ROUNDER / 16.0);
        let sixteenths = index - Vector::<L>::ROUNDER / 16.0;
        let high = sixteenths.mul_add(-step.high, x.high);
        let r = Pair { high, low: sixteenths.mul_add(-step.low, x.low) };
        Reduced { index, sixteenths, r, near_r: sixteenths.mul_add(-step.low, high) + x.low }
    }

    /// `y` times the power of two.
    #[inline(always)]
    fn scale(&self, y: Vector<L>) -> Vector<L> {
        Vector(y.0.scale(self.sixteenths.0, self.index.0))
    }

    /// `floor(k / 2^shift)`, placed in the exponent field.
    #[inline(always)]
    fn exponent_bits(&self, shift: u32) -> Vector<L> {
        (self.index >> shift) << L::FRACTION_BITS
    }

    /// `eˣ` without its power of two.
    #[inline(always)]
    fn significand(&self) -> Vector<L> {
        let entry = Pair::look_up(self.index, &L::CONSTANTS.exp_table);
        let r = self.near_r;
        let growth = r.mul_add(r.mul_add(r.polynomial(L::CONSTANTS.exp), 1.0), entry.low);
        entry.high.mul_add(growth, entry.high)
    }

    /// `(s, g)` with `eˣ = s + s g`.
    #[inline(always)]
    fn scale_and_growth(&self) -> (Vector<L>, Pair<L>) {
        let entry = Pair::look_up(self.index, &L::CONSTANTS.exp_table);
        let r = self.near_r;
        let slope = r.mul_add(r.polynomial(L::CONSTANTS.expm1), entry.low);
        let growth = self.r.plus_small(entry.low).plus_small_product(r, slope);
        (self.scale(entry.high), growth)
    }
}

/// `eˣ` up to [`normal_limit`].
#[inline(always)]
pub(super) fn exp<L: Lanes>(x: Pair<L>) -> Vector<L> {
    let reduced = Reduced::new(x);
    reduced.scale(reduced.significand())
}

/// `factor eˣ` for any `x`, where `factor` is a small power of two.
#[inline(always)]
pub(super) fn exp_anywhere<L: Lanes>(x: Pair<L>, factor: f64) -> Vector<L> {
    // Computing an underflow is slow on some processors, so certain zeros are not computed.
    let limit = Vector::by_type(104.0, 746.0);
    let vanishes = x.high.lt(-limit);
    let high = vanishes.select(0.0, x.high.min(limit));
    let reduced = Reduced::new(Pair { high, low: high.eq(x.high).select(x.low, -0.0) });
    let half = reduced.exponent_bits(5);
    let rest = reduced.exponent_bits(4).sub_bits(half).add_bits(factor);
    vanishes.select(0.0, reduced.significand().add_bits(half) * rest).only_where(x.high.is_number())
}

/// `eˣ` as a tight pair, up to [`pair_limit`].
#[inline(always)]
pub(super) fn exp_pair<L: Lanes>(x: Pair<L>) -> Pair<L> {
    let (scale, growth) = Reduced::new(x).scale_and_growth();
    add_growth(Pair::exactly(scale), scale, growth).tighten()
}

#[inline(always)]
fn add_growth<L: Lanes>(base: Pair<L>, scale: Vector<L>, growth: Pair<L>) -> Pair<L> {
    base.plus_product(scale, growth.high).plus_small_product(scale, growth.low)
}

/// `eˣ - 1` up to [`pair_limit`].
#[inline(always)]
fn expm1_pair<L: Lanes>(x: Vector<L>) -> Pair<L> {
    let (scale, growth) = Reduced::new(Pair::exactly(x)).scale_and_growth();
    add_growth(Pair::sum(scale, -1.0), scale, growth)
}

pub(super) struct Exp;

impl Formula<1> for Exp {
    #[inline(always)]
    fn usual<L: Lanes>([x]: [Vector<L>; 1]) -> Vector<L> {
        exp(Pair::exactly(x)).only_where(x.abs().le(normal_limit()))
    }

    #[inline(always)]
    fn unusual<L: Lanes>([x]: [Vector<L>; 1]) -> (Vector<L>, Mask<L>) {
        (exp_anywhere(Pair::exactly(x), 1.0), Mask::none())
    }
}

pub(super) struct Expm1;

impl Formula<1> for Expm1 {
    #[inline(always)]
    fn usual<L: Lanes>([x]: [Vector<L>; 1]) -> Vector<L> {
        (expm1_pair(x.max(-40.0)).rounded() | x.sign_bit()).only_where(x.le(pair_limit()))
    }

    #[inline(always)]
    fn unusual<L: Lanes>(x: [Vector<L>; 1]) -> (Vector<L>, Mask<L>) {
        Exp::unusual(x)
    }
}

/// What the addition formulas need for `x = k ln 2 / 16 + r`.
struct Hyperbolic<L> {
    /// Of `k ln 2 / 16`.
    sinh: Pair<L>,
    cosh: Pair<L>,
    /// `sinh r`.
    r: Pair<L>,
    /// `cosh r - 1`.
    cosh_tail: Vector<L>,
}

impl<L: Lanes> Hyperbolic<L> {
    /// For `x` from 0 to [`pair_limit`].
    #[inline(always)]
    fn new(x: Vector<L>) -> Self {
        let reduced = Reduced::new(Pair::exactly(x));
        let (up, up_error) = exp2_from_table(reduced.sixteenths - 1.0);
        let (down, down_error) = exp2_from_table(Vector::from(-1.0) - reduced.sixteenths);
        let square = reduced.near_r * reduced.near_r;
        let sinh_tail = square.polynomial(L::CONSTANTS.sinh);
        let up_low = up * up_error;
        Hyperbolic {
            sinh: Pair::ordered_sum(up, -down).plus_small((-down).mul_add(down_error, up_low)),
            cosh: Pair::ordered_sum(up, down).plus_small(down.mul_add(down_error, up_low)),
            r: reduced.r.plus_small_product(reduced.near_r * square, sinh_tail),
            cosh_tail: square * square.polynomial(L::CONSTANTS.cosh),
        }
    }
}

/// Two to the power of a number of sixteenths, and the relative error of that.
#[inline(always)]
fn exp2_from_table<L: Lanes>(sixteenths: Vector<L>) -> (Vector<L>, Vector<L>) {
    let index = sixteenths + Vector::<L>::ROUNDER / 16.0;
    let entry = Pair::look_up(index, &L::CONSTANTS.exp_table);
    (Vector(entry.high.0.scale(sixteenths.0, index.0)), entry.low)
}

pub(super) struct Sinh;

impl Formula<1> for Sinh {
    #[inline(always)]
    fn usual<L: Lanes>([x]: [Vector<L>; 1]) -> Vector<L> {
        let Hyperbolic { sinh, cosh, r, cosh_tail } = Hyperbolic::new(x.abs());
        let y = sinh.plus_pair_product(cosh, r).plus_small_product(sinh.high, cosh_tail);
        (y.rounded() | x.sign_bit()).only_where(x.abs().le(pair_limit()))
    }

    #[inline(always)]
    fn unusual<L: Lanes>([x]: [Vector<L>; 1]) -> (Vector<L>, Mask<L>) {
        (exp_anywhere(Pair::exactly(x.abs()), 0.5) | x.sign_bit(), Mask::none())
    }
}

pub(super) struct Cosh;

impl Formula<1> for Cosh {
    #[inline(always)]
    fn usual<L: Lanes>([x]: [Vector<L>; 1]) -> Vector<L> {
        let Hyperbolic { sinh, cosh, r, cosh_tail } = Hyperbolic::new(x.abs());
        let y = cosh
            .plus_small_product(cosh.high, cosh_tail)
            .plus_small_product(sinh.high, r.rounded());
        y.rounded().only_where(x.abs().le(pair_limit()))
    }

    #[inline(always)]
    fn unusual<L: Lanes>([x]: [Vector<L>; 1]) -> (Vector<L>, Mask<L>) {
        (exp_anywhere(Pair::exactly(x.abs()), 0.5), Mask::none())
    }
}

/// NaN beyond [`pair_limit`].
#[inline(always)]
pub(in crate::math) fn sinh_cosh<L: Lanes>(x: Vector<L>) -> (Vector<L>, Vector<L>) {
    (Sinh::usual([x]), Cosh::usual([x]))
}

pub(super) struct Tanh;

/// `tanh a` for `a ≥ 0` from sixteen polynomials, on intervals that widen as it flattens.
#[inline(always)]
fn tanh_by_pieces<L: Lanes>(a: Vector<L>) -> Vector<L> {
    let [centres, constants, middle @ .., highest] = L::CONSTANTS.tanh_pieces else {
        unreachable!("this type has no pieces")
    };
    let a = Vector::from(9.1).min(a);
    let index = a.mul_add(a.mul_add(-0.177, 3.3), Vector::<L>::ROUNDER);
    let offset = a - index.look_up(centres);
    let mut slope = index.look_up(highest);
    for coefficients in middle.iter().rev() {
        slope = slope.mul_add(offset, index.look_up(coefficients));
    }
    // The first piece starts from `a` itself, which its infinite constant lets through.
    slope.fused(offset, index.look_up(constants).min(a))
}

impl Formula<1> for Tanh {
    /// With `u = exp(-2|x|) - 1`, `tanh |x| = -u / (2 + u)`.
    #[inline(always)]
    fn usual<L: Lanes>([x]: [Vector<L>; 1]) -> Vector<L> {
        if const { Vector::<L>::IS_F32 } {
            return tanh_by_pieces(x.abs()) | x.sign_bit();
        }
        let (scale, growth) =
            Reduced::new(Pair::exactly(x.abs().min(20.0) * -2.0)).scale_and_growth();
        let u = add_growth(Pair::ordered_sum(-1.0, scale), scale, growth).tighten();
        let ratio = u.over(Pair::ordered_sum(2.0, u.high).plus_small(u.low));
        (ratio.rounded().abs() | x.sign_bit()).only_where(x.is_number())
    }
}
