//! The inverse circular functions.

use super::driver::Formula;
use super::lanes::{Lanes, Mask, Vector, power_of_two};
use super::logarithm::linear_limit;
use super::pair::Pair;

/// `asin a` if `a` is at most a half, and otherwise `acos(a) / 2`; and where the first holds.
#[inline(always)]
fn small_arcsine<L: Lanes>(a: Vector<L>) -> (Pair<L>, Mask<L>) {
    let direct = a.le(0.5);
    let square = direct.select(a * a, a.mul_add(-0.5, 0.5));
    let root = square.sqrt();
    let root_error = (-root).fused(root, square) * (root + root).rough_recip();
    let sine = Pair { high: direct.select(a, root), low: direct.select(0.0, root_error) };
    (sine.plus_small_product(sine.high * square, square.polynomial(L::CONSTANTS.asin)), direct)
}

/// `right_angles π / 2 + factor angle`, where both products are exact.
#[inline(always)]
fn turn<L: Lanes>(right_angles: Vector<L>, factor: Vector<L>, angle: Pair<L>) -> Vector<L> {
    let right = Pair::<L>::constant(L::CONSTANTS.right_angle);
    Pair::ordered_sum(right_angles * right.high, factor * angle.high)
        .plus_small_product(right_angles, right.low)
        .plus_small_product(factor, angle.low)
        .rounded()
}

pub(super) struct Asin;

impl Formula<1> for Asin {
    /// The square root makes NaN of what is out of range.
    #[inline(always)]
    fn usual<L: Lanes>([x]: [Vector<L>; 1]) -> Vector<L> {
        let (angle, direct) = small_arcsine(x.abs());
        turn(direct.select(0.0, 1.0), direct.select(1.0, -2.0), angle) | x.sign_bit()
    }
}

pub(super) struct Acos;

impl Formula<1> for Acos {
    /// The square root makes NaN of what is out of range.
    #[inline(always)]
    fn usual<L: Lanes>([x]: [Vector<L>; 1]) -> Vector<L> {
        let (angle, direct) = small_arcsine(x.abs());
        let right_angles = direct.select(1.0, x.lt(0.0).select(2.0, 0.0));
        turn(right_angles, direct.select(-1.0, 2.0) ^ x.sign_bit(), angle)
    }
}

/// The angle of `(x, y)` for `y ≥ 0`, if the larger magnitude is [`moderate`].
///
/// With `n ≤ d` and `c` a sixteenth near `n / d`, `atan(n / d) = atan c + atan((n - c d) / (d + c n))`.
#[inline(always)]
pub(super) fn angle<L: Lanes>(y: Vector<L>, x: Vector<L>) -> Pair<L> {
    let steep = y.gt(x.abs());
    let (n, d) = (y.min(x.abs()), y.max(x.abs()));
    let ratio = n / d;
    let rounder = Vector::<L>::ROUNDER / 16.0;
    let index = ratio.min(15.0 / 16.0) + rounder;
    let c = index - rounder;
    let t = Pair::exactly((-c).fused(d, n)).over(Pair::exactly(d).plus_product(c, n));
    // The correction of a tiny quotient could underflow.
    let tiny = ratio.lt(linear_limit());
    let t = Pair { high: tiny.select(ratio, t.high), low: tiny.select(0.0, t.low) };
    let entry = Pair::look_up(index, &L::CONSTANTS.atan_table);
    let square = t.high * t.high;
    let tail = (t.high * square).mul_add(square.polynomial(L::CONSTANTS.atan), t.low + entry.low);

    let right = Pair::<L>::constant(L::CONSTANTS.right_angle);
    let side = x.sign_bit() | 1.0;
    let right_angles = steep.select(1.0, -side + 1.0);
    let factor = steep.select(-side, side);
    Pair::ordered_sum(right_angles.mul_add(right.high, factor * entry.high), factor * t.high)
        .plus_small_product(right_angles, right.low)
        .plus_small_product(factor, tail)
}

#[inline(always)]
fn moderate<L: Lanes>() -> (Vector<L>, Vector<L>) {
    (Vector::by_type(1e-18, 1e-150), Vector::by_type(1e30, 1e299))
}

pub(super) struct Atan;

impl Formula<1> for Atan {
    #[inline(always)]
    fn usual<L: Lanes>([x]: [Vector<L>; 1]) -> Vector<L> {
        (angle(x.abs().min(1e18), 1.0.into()).rounded() | x.sign_bit()).only_where(x.is_number())
    }
}

pub(super) struct Atan2;

impl Formula<2> for Atan2 {
    #[inline(always)]
    fn usual<L: Lanes>([y, x]: [Vector<L>; 2]) -> Vector<L> {
        let (least, most) = moderate::<L>();
        let valid = y.abs().max(x.abs()).ge(least) & y.abs().le(most) & x.abs().le(most);
        (angle(y.abs(), x).rounded() | y.sign_bit()).only_where(valid)
    }

    /// Moves the point along its ray to where `usual` applies.
    #[inline(always)]
    fn unusual<L: Lanes>([y, x]: [Vector<L>; 2]) -> (Vector<L>, Mask<L>) {
        let size = y.abs().max(x.abs());
        let up = Vector::by_type(power_of_two(100), power_of_two(600));
        let scale = size.lt(1.0).select(up, power_of_two(-32));
        let infinite = size.eq(f64::INFINITY);
        let rise = infinite.select(y.is_finite().select(0.0, 1.0), y.abs() * scale);
        let run = infinite.select(x.is_finite().select(0.0, 1.0), x.abs() * scale);
        let result =
            angle(rise, size.eq(0.0).select(1.0, run) | x.sign_bit()).rounded() | y.sign_bit();
        (result.only_where(x.is_number() & y.is_number()), Mask::none())
    }
}
