//! Operands: random ones of many kinds, and those at the edges of the algorithms.

use std::f64::consts::{FRAC_PI_2, LN_2};

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use crate::math::real::Real;

/// The number `steps` patterns away from `x`, towards zero if negative.
fn nudge<T: Real>(x: T, steps: i64) -> T {
    let pattern = num_traits::cast::<T::Word, u64>(x.to_word()).unwrap();
    T::from_pattern(pattern.wrapping_add_signed(steps))
}

/// Special values and thresholds, with both signs.
pub fn edges<T: Real>() -> Vec<T> {
    let (least, most): (f64, f64) = (T::min_positive_value().into(), T::max_value().into());
    let tiniest: f64 = T::from_pattern(1).into();
    let ranges = [0.0, tiniest, least, most, f64::INFINITY, f64::NAN, least.sqrt(), most.sqrt()];
    let logs = [tiniest.ln() - LN_2, least.ln(), most.ln(), most.ln() + LN_2];
    let others =
        [0.5, 1.0, 2.0, 3.0, 20.0, 1e-18, 1e18, 131_072.0, 1e12, 1.0 / T::epsilon().into()];
    // Doubles that lie exceptionally close to a multiple of π / 2.
    let right_angles = [45.553093477052, 14461176.67027838, 563416747700.2246];
    let all = ranges.into_iter().chain(logs).chain(others).chain(right_angles);
    all.flat_map(|x| [T::narrow(x), T::narrow(-x)]).collect()
}

fn one<T: Real>(random: &mut SmallRng) -> T {
    let unit = random.random_range(-1.0..1.0f64);
    let power = |random: &mut SmallRng, low, high| random.random_range::<f64, _>(low..high).exp2();
    match random.random_range(0..10) {
        0 => T::from_pattern(random.random()),
        1 | 2 => T::narrow(unit),
        3 => T::narrow(unit * 10.0),
        4 => T::narrow(unit * 1.1 * T::max_value().ln().into()),
        5 => T::narrow(unit * power(random, -64.0, 64.0)),
        6 => T::narrow(unit * power(random, -8.0, 0.0)),
        7 => T::narrow(1.0 + unit * power(random, -f64::from(T::FRACTION_BITS), 0.0)),
        8 => T::narrow(1.0 + unit * 0.1),
        _ => {
            let right_angles = (unit * power(random, 0.0, 42.0)).round();
            nudge(T::narrow(right_angles * FRAC_PI_2), random.random_range(-1..=1))
        }
    }
}

fn two<T: Real>(name: &str, random: &mut SmallRng) -> (T, T) {
    let (a, b) = (one::<T>(random), one::<T>(random));
    let unit = T::narrow(random.random_range(-1.0..1.0));
    match (name, random.random_range(0..4)) {
        (_, 0) => (a, b),
        ("pow", 1) => (a, (unit * T::narrow(20.0)).round()),
        ("pow", _) => (a.abs(), unit * T::narrow(1.2) * T::max_value().ln() / a.abs().ln()),
        // The logarithms of two probabilities that add up to 1, or nearly.
        ("logaddexp", 1) => (-a.abs(), (-(-a.abs()).exp_m1()).ln()),
        ("logaddexp", 2) => (-a.abs(), (-(-a.abs()).exp_m1()).ln() + unit.powi(5)),
        ("floor_divide" | "remainder", 1) => (a * (unit * T::narrow(1000.0)).round(), a),
        _ => (a, a * unit * T::narrow(4.0)),
    }
}

/// `count` random operands for the named function, and the edges.
pub fn operands<T: Real>(name: &str, arity: usize, count: usize) -> (Vec<T>, Vec<T>) {
    let mut random = SmallRng::seed_from_u64(1);
    let edges = edges::<T>();
    if arity == 1 {
        let near_edges = edges.iter().flat_map(|&x| (-8..=8).map(move |steps| nudge(x, steps)));
        (0..count).map(|_| one(&mut random)).chain(near_edges).map(|x| (x, x)).unzip()
    } else {
        let pairs = edges.iter().flat_map(|&a| edges.iter().map(move |&b| (a, b)));
        (0..count).map(|_| two(name, &mut random)).chain(pairs).unzip()
    }
}

/// Finite operands, padded to whole registers.
fn padded<T: Real>(pairs: impl Iterator<Item = (T, T)>) -> (Vec<T>, Vec<T>) {
    let mut pairs: Vec<_> = pairs.filter(|(a, b)| a.is_finite() && b.is_finite()).collect();
    pairs.resize(pairs.len().next_multiple_of(32), pairs[0]);
    pairs.into_iter().unzip()
}

/// Angles of every large exponent, and those of each type nearest to a multiple of π / 2.
pub fn huge_angles<T: Real>(count: usize) -> (Vec<T>, Vec<T>) {
    let mut random = SmallRng::seed_from_u64(1);
    let exponents = 17..libm::frexp(T::max_value().into()).1;
    let spread = exponents.clone().cycle().take(count);
    let spread = spread.map(|n| libm::scalbn(random.random_range(1.0..2.0), n));
    let ends =
        exponents.flat_map(|n| [libm::scalbn(1.0, n), libm::scalbn(T::epsilon().into() - 2.0, n)]);
    let nearest = [libm::scalbn(16_367_173.0, 72), libm::scalbn(6_381_956_970_095_103.0, 797)];
    let nearest = nearest.into_iter().flat_map(|x| [x / 2.0, x, x * 2.0, x * 4.0]);
    padded(spread.chain(ends).chain(nearest).map(|x| (T::narrow(x), T::narrow(x))))
}

/// `ln p` and `ln(1 - p)`, rounded and nudged, so that anything from a few bits to all cancel.
pub fn complementary_logs<T: Real>(count: usize) -> (Vec<T>, Vec<T>) {
    let mut random = SmallRng::seed_from_u64(1);
    let least: f64 = T::min_positive_value().ln().into();
    padded((0..count).map(|i| {
        let a = T::narrow(random.random_range([-3.0, -30.0, 1.02 * least][i % 3]..0.0));
        let b = T::narrow((-a.into().exp()).ln_1p());
        let steps = if i % 2 == 0 { 0 } else { 1 << random.random_range(0..T::FRACTION_BITS - 4) };
        (a, nudge(b, steps))
    }))
}

/// Whole and half exponents, with results over the whole range.
pub fn short_powers<T: Real>(count: usize) -> (Vec<T>, Vec<T>) {
    let mut random = SmallRng::seed_from_u64(1);
    let reach = 1.2 * T::max_value().ln().into();
    padded((-9..=9).cycle().take(count).map(|halves| {
        let y = f64::from(halves) / 2.0;
        let spread = T::narrow((random.random_range(-reach..reach) / y.abs().max(1.0)).exp());
        (if random.random() { spread } else { one(&mut random) }, T::narrow(y))
    }))
}
