//! `isin` and the four `unique` functions.

use std::collections::{BTreeMap, BTreeSet};

use super::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    let uniques: [(&str, &'static [&'static str]); 4] = [
        ("unique_all", &["values", "indices", "inverse_indices", "counts"]),
        ("unique_counts", &["values", "counts"]),
        ("unique_inverse", &["values", "inverse_indices"]),
        ("unique_values", &["values"]),
    ];
    let cases = ArrayCases::new(samples::ordered, alone);
    let with = move |sample: Sampler| move |g: &mut Cases| cases.with(sample).short_and_long(g);
    let uniques = uniques.map(|(name, fields)| {
        cases
            .checks(define(name, move |cx, call| Ok(unique(cx, call.array(0), fields))))
            .cases("precision", move |g| cases.precision(g))
            .cases("few-values", move |g| {
                cases.with(samples::ties).short_and_long(g);
                cases.on(g, &samples::constant(g.dtype, &[70_001], 1).with(70_000, 0));
            })
            .cases("many-values", move |g| {
                let length = if g.is_foremost() || g.dtype == DType::Int64 { 70_001 } else { 4099 };
                cases.with(samples::scattered).at(g, &[&[length]]);
            })
            .float_cases("signed-zeros", with(samples::signed_zeros))
            .float_cases("nan", with(samples::unordered))
    });
    let cases = ArrayCases::new(samples::ordered, isin_calls);
    let isin = cases
        .checks(define("isin", isin))
        .cases("arguments", |g| isin_arguments(g, false))
        .cases("invert", |g| isin_arguments(g, true))
        .cases("promotion", isin_promotion)
        .cases("precision", move |g| cases.precision(g));
    uniques.into_iter().chain([isin]).collect()
}

/// What equal elements share. Complex numbers are ordered by their real parts first.
type Key = (i128, i128);

/// A NaN has none, since it equals nothing.
fn key(x: Scalar) -> Option<Key> {
    match x {
        _ if x.is_nan() => None,
        Scalar::Complex(z) => Some((order::rank(z.re.into()), order::rank(z.im.into()))),
        _ => Some((order::rank(x), 0)),
    }
}

/// The standard fixes no order, so each field is judged by the order that `values` came in.
fn unique(cx: &Context, x: &HostArray, fields: &'static [&'static str]) -> Expected {
    // The first position and the count of each value.
    let mut groups: BTreeMap<Key, (usize, usize)> = BTreeMap::new();
    let mut nans = BTreeSet::new();
    for (at, element) in x.iter().enumerate() {
        match key(element) {
            Some(key) => groups.entry(key).or_insert((at, 0)).1 += 1,
            None => drop(nans.insert(at as i128)),
        }
    }
    let count = groups.len() + nans.len();
    let shaped = |&field: &&'static str| match field {
        "values" => (field, Expected::shaped(x.dtype(), &[count])),
        "inverse_indices" => (field, Expected::shaped(cx.profile.default_index, x.shape())),
        _ => (field, Expected::shaped(cx.profile.default_index, &[count])),
    };
    let mut shapes: Vec<_> = fields.iter().map(shaped).collect();
    let shapes = if fields.len() == 1 { shapes.remove(0).1 } else { Expected::Record(shapes) };
    let (x, must_ascend) = (x.clone(), cx.profile.strict);
    shapes.and(move |result| {
        let values: Vec<Option<Key>> = result[0].iter().map(key).collect();
        let mut found: Vec<Key> = values.iter().flatten().copied().collect();
        let ascends = values.is_sorted_by_key(|key| (key.is_none(), *key));
        require(ascends || !must_ascend, "`values` is not in ascending order")?;
        found.sort();
        require(found.iter().eq(groups.keys()), "`values` does not hold each value once")?;
        fields.iter().zip(result).try_for_each(|(&field, array)| {
            let mut pairs = array.iter().map(Scalar::int).zip(&values);
            match field {
                "counts" => require(
                    pairs.all(|(count, key)| count == key.map_or(1, |key| groups[&key].1 as i128)),
                    "`counts` does not say how often each value occurs",
                ),
                "indices" => {
                    let mut unused = nans.clone();
                    let is_first = |(at, key): (i128, &Option<Key>)| match key {
                        Some(key) => at == groups[key].0 as i128,
                        None => unused.remove(&at),
                    };
                    require(pairs.all(is_first), "`indices` does not give each first occurrence")
                }
                "inverse_indices" => {
                    let mut used = BTreeSet::new();
                    let rebuilds = |(index, element): (Scalar, Scalar)| {
                        let (index, key) = (index.int() as usize, key(element));
                        values.get(index) == Some(&key) && (key.is_some() || used.insert(index))
                    };
                    require(
                        array.iter().zip(x.iter()).all(rebuilds),
                        "`inverse_indices` does not rebuild the array",
                    )
                }
                _ => Ok(()),
            }
        })
    })
}

fn isin(cx: &Context, call: &Call) -> Expectation {
    let dtype = common_dtype(cx, call.args())?;
    let [x, members] = [0, 1].map(|at| arrays::operand(&call.args()[at], dtype));
    let members: BTreeSet<i128> = members.iter().map(Scalar::int).collect();
    let invert = call.flag("invert").unwrap_or(false);
    let found = x.iter().map(|element| members.contains(&element.int()) != invert);
    exactly(HostArray::new(DType::Bool, x.shape(), found))
}

/// Among a few of the array's own elements, and among many, which libraries treat differently.
fn isin_calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let among = |count: usize| {
        let positions = (0..count.min(x.size().div_ceil(2))).map(|_| g.draw(0..x.size()));
        let own = positions.map(|at| x.get(at));
        let members = HostArray::vector(g.dtype, own.chain([Scalar::Int(101)]));
        g.call().arg(x.clone()).arg(members)
    };
    vec![among(3), among(100)]
}

fn isin_arguments(g: &mut Cases, invert: bool) {
    let (x, long) = (g.array(&[3, 19], Fill::Whole(-9, 9)), sizes::long(g));
    let call = g.call().kw("invert", invert);
    let last_only = g.array(&[long], Fill::Whole(20, 90)).with(long - 1, x.get(0));
    let shapes = [&[][..], &[0], &[1], &[2, 3], &[19]];
    let members = shapes.map(|shape| g.array(shape, Fill::Whole(-5, 5)));
    for members in members.into_iter().chain([last_only.clone()]) {
        g.push(call.clone().arg(x.clone()).arg(members));
    }
    g.push(call.clone().arg(last_only).arg(x));
    let many = samples::scattered(g, &[4099]);
    g.push(call.clone().arg(many.clone()).arg(many.narrowed(0, 1000..3000)));
    let values = samples::special(g);
    let every_other = values.gather(&[values.size() / 2], (1..values.size()).step_by(2));
    for scalar in values.iter().filter(|x| i64::try_from(x.int()).is_ok()) {
        g.push(call.clone().arg(values.clone()).arg(scalar));
        g.push(call.clone().arg(scalar).arg(every_other.clone()));
    }
}

/// Each value beside what it would become in the other dtype.
fn isin_promotion(g: &mut Cases) {
    for other in g.spec.dtypes() {
        let (own, theirs) = (samples::special(g), samples::promotable(g, other, 30));
        g.push(g.call().arg(own.clone()).arg(cast(&own, other)));
        g.push(g.call().arg(cast(&theirs, g.dtype)).arg(theirs));
        // Values that differ from the others only beyond the width of the narrower dtype.
        let bits = 8 * g.dtype.size().min(other.size());
        let [low, high] = [[5, 6], [5 + (1 << bits), 7]];
        for (x1, x2) in [(low, high), (high, low)] {
            let [x1, x2] =
                [(g.dtype, x1), (other, x2)].map(|(dtype, x)| HostArray::vector::<i128>(dtype, x));
            g.push(g.call().arg(x1).arg(x2));
        }
    }
}
