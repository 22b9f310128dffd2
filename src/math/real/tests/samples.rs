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
