//! `hypot`, and division that rounds down.

use super::driver::Formula;
use super::lanes::{Lanes, Mask, Vector, power_of_two};
use super::pair::Pair;

/// For magnitudes whose squares are far from both ends of the range.
#[inline(always)]
fn hypot<L: Lanes>(a: Vector<L>, b: Vector<L>) -> Vector<L> {
    // In this order of operands, a NaN in either reaches the result.
    let (large, small) = (a.max(b), b.min(a));
    let squares = Pair::product(large, large).plus_product(small, small);
    let root = squares.high.sqrt();
    ((-root).fused(root, squares.high) + squares.low).mul_add((root + root).rough_recip(), root)
}

pub(super) struct Hypot;

impl Formula<2> for Hypot {
    #[inline(always)]
    fn usual<L: Lanes>([a, b]: [Vector<L>; 2]) -> Vector<L> {
        let large = a.abs().max(b.abs());
        let limit = Vector::<L>::by_type(power_of_two(48), power_of_two(450));
        hypot(a.abs(), b.abs()).only_where(large.ge(limit.recip()) & large.le(limit))
    }

    #[inline(always)]
    fn unusual<L: Lanes>([a, b]: [Vector<L>; 2]) -> (Vector<L>, Mask<L>) {
        let (a, b) = (a.abs(), b.abs());
        let small = a.max(b).lt(1.0);
        let up = Vector::<L>::by_type(power_of_two(100), power_of_two(700));
        let down = Vector::<L>::by_type(power_of_two(-80), power_of_two(-700));
        let scale = small.select(up, down);
        let y = hypot(a * scale, b * scale) * small.select(up.recip(), down.recip());
        ((a.eq(f64::INFINITY) | b.eq(f64::INFINITY)).select(f64::INFINITY, y), Mask::none())
    }
}

/// The floor of `a / b` and the remainder, or NaN if the quotient is too long to be exact.
#[inline(always)]
fn divide<L: Lanes>(a: Vector<L>, b: Vector<L>) -> (Vector<L>, Vector<L>) {
    let ratio = a / b;
    let nearest = ratio.round();
    let rest = (-nearest).fused(b, a);
    let overshot = (rest ^ b.sign_bit()).lt(0.0);
    let quotient = overshot.select(nearest - 1.0, nearest) | ratio.sign_bit();
    let remainder = overshot.select(rest + b, rest).abs() | b.sign_bit();
    // An infinite divisor makes NaN of `rest`, and so does overflow in the emulation of `fused`.
    let short = ratio.abs().lt(Vector::by_type(power_of_two(22), power_of_two(50)));
    let valid = short & rest.is_finite();
    (quotient.only_where(valid), remainder.only_where(valid))
}

/// A whole number near `a / b`, and exactly what that leaves of `a`. NaN or infinite on overflow.
#[inline(always)]
fn long_step<L: Lanes>(a: Vector<L>, b: Vector<L>) -> (Vector<L>, Vector<L>) {
    let whole = (a / b).round_anywhere();
    (whole, (-whole).fused(b, a))
}

#[inline(always)]
fn is_long_division<L: Lanes>(a: Vector<L>, b: Vector<L>) -> Mask<L> {
    a.is_finite() & b.is_finite() & !b.eq(0.0)
}

/// Whether truncating division, which left `rest`, rounded up.
fn overshoots(rest: f64, divisor: f64) -> bool {
    rest != 0.0 && (rest < 0.0) != (divisor < 0.0)
}

pub(super) struct FloorDivide;

impl Formula<2> for FloorDivide {
    #[inline(always)]
    fn usual<L: Lanes>([a, b]: [Vector<L>; 2]) -> Vector<L> {
        divide(a, b).0
    }

    #[inline(always)]
    fn unusual<L: Lanes>([a, b]: [Vector<L>; 2]) -> (Vector<L>, Mask<L>) {
        if const { !Vector::<L>::IS_F32 } {
            return (a / b, is_long_division(a, b));
        }
        // The floor as a sum of two whole numbers, so that only their addition rounds.
        let (first, rest) = long_step(a, b);
        let (second, rest) = long_step(rest, b);
        let floor = first + (rest ^ b.sign_bit()).lt(0.0).select(second - 1.0, second);
        let found = rest.is_finite();
        (found.select(floor, a / b), is_long_division(a, b) & !found)
    }

    /// Rounds as Python does, which shows once the quotient nears 2⁵³.
    fn scalar([a, b]: [f64; 2]) -> f64 {
        let rest = a % b;
        let near = (a - rest) / b - f64::from(overshoots(rest, b));
        (near.floor() + f64::from(near - near.floor() > 0.5)).copysign(a / b)
    }
}

pub(super) struct Remainder;

impl Formula<2> for Remainder {
    #[inline(always)]
    fn usual<L: Lanes>([a, b]: [Vector<L>; 2]) -> Vector<L> {
        divide(a, b).1
    }

    #[inline(always)]
    fn unusual<L: Lanes>([a, b]: [Vector<L>; 2]) -> (Vector<L>, Mask<L>) {
        let by_infinity = (a ^ b.sign_bit()).lt(0.0).select(b, a.abs() | b.sign_bit());
        let by_infinity = by_infinity.only_where(a.is_finite() & b.abs().eq(f64::INFINITY));
        // Each step shortens the quotient by a whole significand, so these serve any finite one.
        let mut rest = a;
        for _ in 0..20 {
            rest = long_step(rest, b).1;
            if !(rest.abs() * power_of_two(-20)).gt(b.abs()).any() {
                break;
            }
        }
        let y = divide(rest, b).1;
        (y.is_number().select(y, by_infinity), is_long_division(a, b) & !y.is_number())
    }

    fn scalar([a, b]: [f64; 2]) -> f64 {
        let rest = a % b;
        if overshoots(rest, b) { rest + b } else { rest.copysign(b) }
    }
}
