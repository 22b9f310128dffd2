//! Medians, quantiles and percentiles, from Hyndman and Fan's table of definitions.

use super::missing::{inexact, lone_numbers, with_gaps};
use super::selections::arrangements;
use crate::conformance::references::prelude::*;

const PICKING: [&str; 5] = ["inverted_cdf", "closest_observation", "lower", "higher", "nearest"];
const MIXING: [&str; 8] = [
    "averaged_inverted_cdf",
    "interpolated_inverted_cdf",
    "hazen",
    "weibull",
    "linear",
    "median_unbiased",
    "normal_unbiased",
    "midpoint",
];

pub(super) fn definitions() -> Vec<Definition> {
    let medians = ["extra.median", "extra.nanmedian"]
        .map(|name| reduction::checks(define(name, reference), sample, Fill::Awkward));
    let quantiles = ["extra.quantile", "extra.nanquantile"]
        .map(|name| ArrayCases::new(sample, calls).checks(define(name, reference)));
    let percentiles =
        ["extra.percentile", "extra.nanpercentile"].map(|name| define(name, reference));
    let with_q = |definition: Definition| {
        definition.cases("methods", methods).cases("q", shapes_of_q).once("bad-arguments", refusals)
    };
    let selecting = |definition: Definition| {
        definition
            .cases("arrangements", |g| arrangements(g, calls))
            .cases("pairs", pairs)
            .cases("precision", |g| ArrayCases::of(calls).precision(g))
            .float_cases("lone-numbers", |g| lone_numbers(g, calls))
            .float_cases("one-nan", |g| {
                for length in [2, 67, 1031] {
                    let x = samples::moderate(g, &[3, length]);
                    ArrayCases::of(calls).on(g, &x.with(length, f64::NAN));
                }
            })
    };
    let definitions = medians.into_iter().chain(quantiles.map(with_q)).map(selecting);
    definitions.chain(percentiles.map(with_q)).collect()
}

fn skips_nan(cx: &Context) -> bool {
    cx.spec.name.contains("nan")
}

/// The `q` of the greatest element.
fn whole(cx: &Context) -> f64 {
    if cx.spec.name.ends_with("percentile") { 100.0 } else { 1.0 }
}

fn reference(cx: &Context, call: &Call) -> Expectation {
    let (x, given) = (call.array(0), call.get("q").cloned().unwrap_or(0.5.into()));
    let method = call.get("method").and_then(Value::as_str).unwrap_or("linear");
    let q_dtype = given.as_array().map(HostArray::dtype);
    let dtype = match q_dtype.filter(|dtype| dtype.is_float()) {
        _ if PICKING.contains(&method) => x.dtype(),
        _ if !MIXING.contains(&method) => return Err(our_error()),
        Some(own) => common_dtype(cx, &[inexact(x.dtype()).into(), own.into()])?,
        None => inexact(x.dtype()),
    };
    if [x.dtype()].into_iter().chain(q_dtype).any(|dtype| dtype.kind() == Kind::Complex) {
        return Err(our_error());
    }
    let q = arrays::operand(&given, DType::Float64);
    if !q.iter().all(|q| (0.0..=whole(cx)).contains(&q.real())) {
        return Err(our_error());
    }
    let axes = axes::several(call.get("axis"), x.ndim())?;
    let shape = reduction::result_shape(call, &axes);
    let lanes = arrays::merged_last(x.scalars(), &axes);
    if lanes.shape().ends_with(&[0]) && !dtype.is_float() {
        return Err(our_error());
    }
    let in_order = |lane: Lane| {
        let mut sorted = lane.to_vec();
        sorted.sort_by_cached_key(|&x| order::rank(x));
        let numbers = sorted.partition_point(|x| !x.is_nan());
        sorted.truncate(if skips_nan(cx) || numbers == sorted.len() { numbers } else { 0 });
        sorted
    };
    let lanes: Vec<Vec<Scalar>> = lanes.rows().into_iter().map(in_order).collect();
    let each = |q: Scalar| {
        lanes.iter().map(move |lane| target(cx, dtype, lane, q.real() / whole(cx), method))
    };
    let targets: Vec<Target> = q.iter().flat_map(each).collect();
    Ok(Expected::from_fn(dtype, &[q.shape(), &shape].concat(), move |at| targets[at].clone()))
}

/// The `j` and the weight of a quantile `(1 - weight) * x[j] + weight * x[j + 1]`, counting from 1.
fn weighing(method: &str, n: f64, p: f64) -> (f64, f64) {
    let split = |place: f64| (place.floor(), place - place.floor());
    let (j, g) = match method {
        "inverted_cdf" | "averaged_inverted_cdf" | "interpolated_inverted_cdf" => split(n * p),
        "closest_observation" => split(n * p - 0.5),
        "hazen" => split(n * p + 0.5),
        "weibull" => split(n * p + p),
        "median_unbiased" => split(n * p + (p + 1.0) / 3.0),
        "normal_unbiased" => split(n * p + p / 4.0 + 0.375),
        _ => {
            let (before, g) = split((n - 1.0) * p);
            (before + 1.0, g)
        }
    };
    let is_even = j % 2.0 == 0.0;
    let weight = match method {
        "inverted_cdf" | "higher" => f64::from(g > 0.0),
        "averaged_inverted_cdf" => 0.5 + 0.5 * f64::from(g > 0.0),
        "closest_observation" => f64::from(g > 0.0 || !is_even),
        "lower" => 0.0,
        "midpoint" => 0.5 * f64::from(g > 0.0),
        "nearest" => f64::from(g > 0.5 || (g == 0.5 && is_even)),
        _ => g,
    };
    (j, weight)
}

fn target(cx: &Context, dtype: DType, sorted: &[Scalar], p: f64, method: &str) -> Target {
    if sorted.is_empty() {
        return Target::Exact(f64::NAN.into());
    }
    let n = sorted.len() as f64;
    let (j, weight) = weighing(method, n, p);
    let element = |j: f64| sorted[j.clamp(1.0, n) as usize - 1];
    if PICKING.contains(&method) {
        return Target::Equal(element(j + weight));
    }
    let at = |j: f64, weight: f64| match (element(j).real(), element(j + 1.0).real()) {
        (low, high) if weight == 0.0 || low == high => low,
        (_, high) if weight == 1.0 => high,
        (low, high) => (1.0 - weight) * low + weight * high,
    };
    let value = at(j, weight);
    let finite =
        [j, j + 1.0].map(|j| element(j).real().abs()).into_iter().filter(|x| x.is_finite());
    let rounding = cx.bound(dtype) * DType::Float64.ulp(finite.fold(0.0, f64::max));
    // These places are sums, whose last bits depend on the order of their terms.
    let is_summed = !["averaged_inverted_cdf", "linear", "midpoint"].contains(&method);
    let slack = if is_summed { 4.0 * (n + 1.0) * f64::EPSILON } else { 0.0 };
    let nearby = [-slack, slack].map(|step| {
        let moved = weight + step;
        at(j + moved.floor(), moved - moved.floor())
    });
    let drift = nearby.iter().map(|other| (other - value).abs()).filter(|drift| drift.is_finite());
    let distance = rounding + drift.fold(0.0, f64::max);
    let near = |value: f64| match value.is_finite() {
        true => Target::Near(value.into(), distance + dtype.ulp(value) / 2.0),
        false => Target::Exact(value.into()),
    };
    Target::OneOf([value, nearby[0], nearby[1]].map(near).into())
}

fn sample(g: &Cases, shape: &[usize]) -> HostArray {
    let x = samples::ordered(g, shape);
    if skips_nan(g) { with_gaps(g, &x) } else { x }
}

fn shares(g: &Cases, shares: &[f64]) -> HostArray {
    HostArray::vector(DType::Float64, shares.iter().map(|share| share * whole(g)))
}

fn calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let with_q = |call: Call| match g.draw(0..3) {
        _ if g.spec.name.ends_with("median") => call,
        0 => call.arg(g.pick(&[0.0, 0.02, 0.5, 0.9, 1.0])),
        _ => call.arg(shares(g, &[0.75, g.fraction(), 0.0, 0.25, 0.75])),
    };
    reduction::calls(g, x).into_iter().map(with_q).collect()
}

/// Each method at its steps and between them, for even and odd counts.
fn methods(g: &mut Cases) {
    let q: Vec<f64> =
        (0..=16).map(|step| f64::from(step) / 16.0).chain([0.01, 0.3, 0.99]).collect();
    let lengths: &[usize] = if g.is_principal() { &[1, 2, 3, 4, 5, 8, 9, 400] } else { &[4] };
    for method in PICKING.into_iter().chain(MIXING) {
        for &length in lengths {
            let x = samples::scattered(g, &[3, length]);
            let x = if skips_nan(g) { with_gaps(g, &x) } else { x };
            g.push(g.call().arg(x).arg(shares(g, &q)).arg(1).kw("method", method));
        }
        for x in [samples::neighbours(g, &[7]), samples::special(g), sample(g, &[0])] {
            g.push(g.call().arg(x).arg(0.3 * whole(g)).kw("method", method));
        }
    }
}

fn shapes_of_q(g: &mut Cases) {
    let (x, q) = (sample(g, &[2, 3, 4]), shares(g, &[0.5, 0.125, 1.0, 0.75, 0.0, 0.25]));
    let others =
        [reshaped(&q, &[2, 3]), q.gather(&[], [1]), shares(g, &[]), cast(&q, DType::Float32)];
    let integers = [1.into(), HostArray::vector(DType::Int32, [1, 0]).into()];
    for q in others.map(Value::from).into_iter().chain(integers) {
        for axis in [Value::None, (-2).into(), vec![2, 0].into(), Value::from(&[0; 0][..])] {
            g.extend(with_each(
                g.call().arg(x.clone()).arg(q.clone()).arg(axis),
                "keepdims",
                [true],
            ));
        }
    }
    g.push_in(&Layout::ALL, &g.call().arg(x).arg(q).arg(1));
}

fn refusals(g: &mut Cases) {
    let call = g.call().arg(HostArray::vector(DType::Float64, [1, 2]));
    for q in [-0.001, 1.001, f64::NAN, f64::INFINITY] {
        g.push(call.clone().arg(q * whole(g)));
        g.push(call.clone().arg(shares(g, &[0.5, q])));
    }
    let complex = HostArray::vector(DType::Complex128, [0.5]);
    g.push(call.clone().arg(complex.clone()));
    g.push(g.call().arg(complex).arg(0.5));
    g.push(call.clone().arg(0.5).arg(1));
    g.push(call.arg(0.5).kw("method", "cubic"));
}

/// Every pair of landmarks: huge ones of opposite signs, infinities and subnormals among them.
fn pairs(g: &mut Cases) {
    let values = samples::special(g);
    let count = values.size();
    let pairs = (0..count * count).flat_map(|pair| [pair / count, pair % count]);
    let call = g.call().arg(values.gather(&[count * count, 2], pairs));
    let q = (!g.spec.name.ends_with("median")).then(|| shares(g, &[0.0, 0.25, 0.5, 0.9, 1.0]));
    g.push(call.maybe("q", q).kw("axis", 1));
}
