//! The generator: its stored numbers, its distributions, and its state. The suite has its exact
//! values.

use std::collections::BTreeMap;

use rand::Rng;
use xparray::random::{self, Generator, default_rng, p, replace};
use xparray::{self as xp, Array, DynArray, ErrorKind, Result, array};

use crate::random::has_mean;

/// One call of each kind, as `python/tests/test_random.py` makes them.
fn each_kind(rng: &mut Generator, len: usize) -> Result<[(&'static str, DynArray); 12]> {
    let weights = xp::arange(1.0, 9.0, 1.0, ..)? / 36.0;
    let mut cards = xp::arange(10, 10 + len, 1, ..)?;
    Ok([
        ("random", rng.random(len, ..)?.into_dyn()),
        ("float32", rng.random(len, xp::dtype::<f32>())?.into_dyn()),
        ("uniform", rng.uniform(-2, 3, len, ..)?.into_dyn()),
        ("standard_normal", rng.standard_normal(len, ..)?.into_dyn()),
        ("normal", rng.normal(10.0, 0.5, len, ..)?.into_dyn()),
        ("integers", rng.integers(1, 1000, len, ..)?.into_dyn()),
        ("bounds", rng.integers(0, xp::full(len, 1000, ..)?, .., ..)?.into_dyn()),
        ("distinct", rng.choice(1u64 << 40, len, replace(false))?.into_dyn()),
        ("weighted", rng.choice(8, len, p(&weights))?.into_dyn()),
        ("weighted_distinct", rng.choice(8, 6, p(&weights).replace(false))?.into_dyn()),
        ("permutation", rng.permutation(len, ..)?.into_dyn()),
        ("shuffle", rng.shuffle(&mut cards, ..).map(|()| cards)?.into_dyn()),
    ])
}

#[test]
fn a_seed_gives_the_stored_numbers() -> Result<()> {
    let stored = include_str!("../data/random.json");
    let stored: BTreeMap<String, Vec<f64>> = serde_json::from_str(stored).unwrap();
    for (name, found) in each_kind(&mut default_rng(7), 6)? {
        let expected = Array::from(stored[name].clone());
        approx::assert_abs_diff_eq!(found.astype::<f64>()?, expected, epsilon = 1e-14);
    }
    Ok(())
}

#[test]
fn threads_change_nothing() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| each_kind(&mut default_rng(1), 300_007)).unwrap()
    };
    assert!(on(1) == on(3));
}

/// Requires each outcome's count to be within five standard deviations, and no other outcome.
#[track_caller]
fn has_chances(chances: &[(Vec<i64>, f64)], mut draw: impl FnMut() -> Result<Array<i64>>) {
    let outcomes = Vec::from_iter((0..6000).map(|_| draw().unwrap().to_vec().unwrap()));
    assert!(outcomes.iter().all(|found| chances.iter().any(|(outcome, _)| outcome == found)));
    for (outcome, chance) in chances {
        let hits = outcomes.iter().map(|found| f64::from(found == outcome));
        has_mean(hits, *chance, chance * (1.0 - chance));
    }
}

/// The chance of each sequence of `count` draws, by the rule of drawing one after another.
fn sequences(weights: &[f64], count: usize, replaces: bool) -> Vec<(Vec<i64>, f64)> {
    let longer = |(start, chance): (Vec<i64>, f64)| {
        let left =
            (0..).zip(weights).filter(|(at, w)| **w > 0.0 && (replaces || !start.contains(at)));
        let total: f64 = left.clone().map(|(_, weight)| weight).sum();
        Vec::from_iter(
            left.map(|(at, weight)| ([&start[..], &[at]].concat(), chance * weight / total)),
        )
    };
    (0..count).fold(vec![(vec![], 1.0)], |all, _| all.into_iter().flat_map(longer).collect())
}

#[test]
fn orders_and_samples_have_the_chances_of_drawing_in_turn() {
    let mut rng = default_rng(3);
    has_chances(&sequences(&[1.0; 4], 4, false), || rng.permutation(4, ..));
    has_chances(&sequences(&[1.0; 3], 2, true), || rng.choice(3, 2, ..));
    for len in [5, 16] {
        has_chances(&sequences(&vec![1.0; len], 2, false), || rng.choice(len, 2, replace(false)));
    }
    let weights = [0.5, 0.0, 0.3, 0.15, 0.05];
    for replaces in [true, false] {
        let options = p(Array::from_iter(weights)).replace(replaces);
        has_chances(&sequences(&weights, 2, replaces), || rng.choice(5, 2, options.clone()));
    }
}

#[test]
fn a_long_permutation_has_no_trend() -> Result<()> {
    let len = 1 << 20;
    let order = default_rng(4).permutation(len, ..)?;
    assert!(xp::sort(&order, ..)?.iter()?.eq(0..len));
    let order = order.to_vec()?;
    has_mean(order.windows(2).map(|pair| f64::from(pair[0] < pair[1])), 0.5, 1.0 / 12.0);
    let centred = |at: i64| (at as f64 + 0.5) / len as f64 - 0.5;
    has_mean((0..).zip(order).map(|(at, x)| centred(at) * centred(x)), 0.0, 1.0 / 144.0);
    Ok(())
}

#[test]
fn each_element_follows_its_own_parameters() -> Result<()> {
    let (mut rng, size) = (default_rng(5), [50_000, 2]);
    let (first, second) = (array![-3i64, 10], array![1i64, 13]);
    let found = [
        (rng.uniform(&first, &second, size, ..)?, [(-1.0, 16.0 / 12.0), (11.5, 9.0 / 12.0)]),
        (rng.normal(&first, &second, size, ..)?, [(-3.0, 1.0), (10.0, 169.0)]),
        (rng.integers(&first, &second, size, ..)?.astype()?, [(-1.5, 1.25), (11.0, 2.0 / 3.0)]),
    ];
    for (values, moments) in found {
        for (column, (mean, variance)) in values.unstack(1)?.iter().zip(moments) {
            has_mean(column.iter()?, mean, variance);
            has_mean(
                column.iter()?.map(|x| (x - mean).powi(2)),
                variance,
                2.0 * variance * variance,
            );
        }
    }
    Ok(())
}

#[test]
fn neighbouring_seeds_and_calls_are_uncorrelated() -> Result<()> {
    let draw = |seed, calls| Generator::new(seed, calls).standard_normal(1 << 16, ..)?.to_vec();
    let first = draw(0, 1)?;
    for other in [draw(0, 0)?, draw(1, 0)?, draw(1, 1)?, draw(0, 1 + (1 << 32))?] {
        has_mean(first.iter().zip(other).map(|(a, b)| a * b), 0.0, 1.0);
    }
    Ok(())
}

#[test]
fn it_serves_as_a_generator_of_the_rand_crate() -> Result<()> {
    let mut rng = default_rng(6);
    has_mean((0..10_000).map(|_| f64::from(rng.next_u64().count_ones())), 32.0, 16.0);
    let x = random::uniform::<f64>(&mut rng.clone(), 5, ..)?;
    assert_eq!(random::uniform::<f64>(&mut rng, 5, ..)?, x);
    assert_ne!(random::uniform::<f64>(&mut rng, 5, ..)?, x);
    Ok(())
}

#[test]
fn a_shuffle_is_the_permutation_and_spares_other_arrays() -> Result<()> {
    let whole = xp::arange(0, 40, 1, ..)?.reshape([2, 20])?;
    let mut x = whole.clone();
    default_rng(8).shuffle(&mut x, -1)?;
    assert_eq!(x, default_rng(8).permutation(&whole, 1)?);
    assert_ne!(x, whole);
    let error = default_rng(8).shuffle(&mut Array::from(5i64), ..).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Axis);
    Ok(())
}

#[test]
fn a_refusal_names_its_cause_and_counts_as_a_call() {
    let mut rng = default_rng(9);
    let errors = [
        (rng.uniform(1, 0, 3, ..).err(), "uniform: high - low must be finite and not negative"),
        (rng.normal(0, array![1.0, -2.0], .., ..).err(), "scale must be 0 or more, not -2"),
        (
            rng.normal(array![1.0, 2.0], 1, 3, ..).err(),
            "shape (2,) do not broadcast to the size (3,)",
        ),
        (rng.integers(4, 4, 3, ..).err(), "low must be less than high"),
        (rng.integers(0, 300, 3, xp::dtype::<u8>()).err(), "high must be from 1 to 256 for uint8"),
        (rng.choice(3, 4, replace(false)).err(), "cannot draw 4 from a population of 3 without"),
        (rng.choice(2, 1, p(array![1.0, 3.0])).err(), "a sum of 1, not 4"),
        (rng.choice(2, 2, p(array![1.0, 0.0]).replace(false)).err(), "positive for only 1"),
        (rng.permutation(2.5, ..).err(), "an array with an axis or a count, not 2.5"),
    ];
    assert_eq!(rng.state(), (9, errors.len() as u64));
    for (error, cause) in errors {
        let text = error.expect(cause).to_string();
        assert!(text.contains(cause), "{text}");
    }
}
