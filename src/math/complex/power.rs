//! Powers. The exponential magnifies the error of `w ln z`, so that is formed in twice the precision.

use std::hint::select_unpredictable;

use super::arithmetic::{quick_reciprocal, quick_sqrt};
use super::driver::{Formula, of_one};
use super::exponential::{exp, exp_times};
use super::logarithm::{is_moderate, log, wide_log};
use super::parts::{Parts, is_finite, select, times, with_standard_nans};
use super::{C64, NAN};
use crate::math::real::double::Double;
use crate::math::real::lanes::{Lanes, Vector, power_of_two};
use crate::math::real::sin_cos;
use crate::simd::Isa;

/// A real and an imaginary part.
type Wide<L> = [Double<L>; 2];

#[inline(always)]
fn widen<L: Lanes>([re, im]: Parts<L>) -> Wide<L> {
    [Double::new(re), Double::new(im)]
}

#[inline(always)]
fn multiply<L: Lanes>([a, b]: Wide<L>, [c, d]: Wide<L>) -> Wide<L> {
    [a * c + -(b * d), a * d + b * c]
}

/// `zⁿ` for a whole `n` up to 128, exact where the products are. NaN near the ends of the range.
#[inline(always)]
pub(super) fn by_multiplication<L: Lanes>(z: Parts<L>, n: Vector<L>) -> Parts<L> {
    let (mut square, mut power) = (widen(z), widen([1.0.into(), 0.0.into()]));
    let mut bits = n.abs();
    for bit in 0..8 {
        let half = bits.mul_add(0.5, -0.25).round();
        let is_set = bits.gt(half + half);
        if is_set.any() {
            let product = if bit == 0 { square } else { multiply(power, square) };
            power = [
                Double::select(is_set, product[0], power[0]),
                Double::select(is_set, product[1], power[1]),
            ];
        }
        bits = half;
        if !bits.gt(0.0).any() {
            break;
        }
        let [a, b] = square;
        square = [a * a + -(b * b), a * b * Double::new(2.0)];
    }
    let [mut re, mut im] = [power[0].high(), power[1].high()];
    let size = re.abs() + im.abs();
    if n.lt(0.0).any() {
        // A power of two near `1 / size`, which keeps the squares in range.
        let scale = Vector::pattern(0x7fe << 52).sub_bits(size & f64::INFINITY);
        let (x, y) = (power[0] * Double::new(scale), power[1] * Double::new(scale));
        let squares = (x * x + y * y).high();
        re = n.lt(0.0).select(x.high() / squares * scale, re);
        im = n.lt(0.0).select((-y.high() + 0.0) / squares * scale, im);
    }
    [re.only_where(size.gt(1e-290) & size.lt(1e307)), im]
}

#[inline(always)]
pub(super) fn by_logarithm<L: Lanes>(z: Parts<L>, w: Parts<L>) -> Parts<L> {
    let [growth, angle] = multiply(widen(w), wide_log(z, 0.0));
    let (sin, cos) = sin_cos(angle.high());
    let [re, im] =
        exp_times(growth, [(-sin).mul_add(angle.low(), cos), cos.mul_add(angle.low(), sin)]);
    // Beyond this angle the square of its low part would count.
    [re.only_where(is_moderate(z) & angle.high().abs().lt(1e7)), im]
}

/// `z³` without a branch, and whether it is right. Two products need no pairs.
#[inline(always)]
pub(super) fn quick_cube(z: C64) -> (C64, bool) {
    let size = z.l1_norm();
    let cube = z * (z * z);
    let part = |x: f64| select_unpredictable(size.is_nan(), f64::NAN, x);
    (
        C64::new(part(cube.re), part(cube.im)),
        (size > 1e-95) & (size < 1e100) | (size == 0.0) | size.is_nan(),
    )
}

pub(super) struct Pow;

impl Formula<2> for Pow {
    #[inline(always)]
    fn usual<L: Lanes>([z, w]: [Parts<L>; 2]) -> Parts<L> {
        let (n, is_real) = (w[0], w[1].eq(0.0));
        let is_whole = is_real & n.abs().le(128.0) & n.round().eq(n);
        let mut power = [Vector::from(f64::NAN); 2];
        if is_whole.any() {
            power = by_multiplication(z, is_whole.select(n, 0.0));
        }
        if !is_whole.all() {
            let other = by_logarithm(z, w);
            power = [is_whole.select(power[0], other[0]), is_whole.select(power[1], other[1])];
        }
        let has_own_kernel = is_real & (n.eq(2.0) | n.eq(3.0) | n.eq(-1.0) | n.eq(0.5));
        [power[0].only_where(!has_own_kernel), power[1]]
    }
}

/// What [`Pow`] declines, but for squares. It has the bits of the kernels for -1, 0.5 and 3.
pub(super) fn pow(isa: Isa, z: C64, w: C64) -> C64 {
    match (w.re, w.im) {
        (0.0, 0.0) => return C64::ONE,
        (1.0, 0.0) if z.is_finite() => return z,
        (3.0, 0.0) if let (cube, true) = quick_cube(z) => return cube,
        (-1.0, 0.0) if let (inverse, true) = quick_reciprocal(z) => return inverse,
        (-1.0, 0.0) if z.is_finite() && z != C64::ZERO => return super::divide(C64::ONE, z),
        (0.5, 0.0) if let (root, true) = quick_sqrt(z) => return root,
        _ if z.is_nan() => return NAN,
        _ if z == C64::ZERO && w.re > 0.0 && w.is_finite() => return C64::ZERO,
        _ => {}
    }
    of_one::<OfExtremes, 2>(isa, [z, w])
}

/// `(w, n)` with `z = w 2ⁿ`, `n` even and the larger part of `w` near 1, for a finite `z` but 0.
#[inline(always)]
fn normalize<L: Lanes>([x, y]: Parts<L>) -> (Parts<L>, Vector<L>) {
    let large = x.abs().max(y.abs());
    let is_small = large.lt(1.0);
    let lifted = large * is_small.select(power_of_two(64), 1.0);
    let exponent = lifted.decompose(0.5).0 - is_small.select(64.0, 0.0);
    let half = exponent.mul_add(0.5, -0.25).round();
    let scale = (-half + (Vector::<L>::ROUNDER + 1023.0)) << 52;
    ([x * scale * scale, y * scale * scale], half + half)
}

/// `exp(w ln z)` for any operands.
pub(super) struct OfExtremes;

impl Formula<2> for OfExtremes {
    #[inline(always)]
    fn usual<L: Lanes>([z, w]: [Parts<L>; 2]) -> Parts<L> {
        let (near_one, twos) = normalize(z);
        let [re, im] = multiply(widen(w), wide_log(near_one, twos));
        let rest = [re.low(), im.low()];
        let has_pairs = is_finite(z) & !(z[0].eq(0.0) & z[1].eq(0.0)) & is_finite(rest);
        let is_slight = (rest[0].abs() + rest[1].abs()).lt(1e-8);
        let mut result = [Vector::from(f64::NAN); 2];
        if has_pairs.any() {
            let power = exp([re.high(), im.high()]);
            let change = times(power, rest);
            let mut corrected = [power[0] + change[0], power[1] + change[1]];
            if !is_slight.all() {
                corrected = select(is_slight, corrected, times(power, exp(rest)));
            }
            result = select(is_finite(corrected), corrected, power);
        }
        if !has_pairs.all() {
            result = select(has_pairs, result, exp(times(w, log(z))));
        }
        with_standard_nans(result)
    }
}
