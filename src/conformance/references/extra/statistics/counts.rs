//! `extra.bincount` and `extra.histogram`.

use super::{array_named, as_vector, in_double, inexact, reals, refuse_if, rules};
use crate::conformance::references::prelude::*;

pub(crate) fn bincount() -> Definition {
    let calls: Calls = |g, x| {
        let (x, weights) = (as_vector(x), g.array_of(DType::Float64, &[x.size()], Fill::Moderate));
        vec![g.call().arg(x.clone()), g.call().arg(x).arg(weights).kw("minlength", 50)]
    };
    let cases = ArrayCases::new(|g, shape| g.array(shape, Fill::Whole(0, 99)), calls);
    cases.checks(define("extra.bincount", label_counts)).once("arguments", |g| {
        let labels = g.array_of(DType::Int64, &[67], Fill::Whole(0, 5));
        for &dtype in DType::ALL {
            g.push(g.call().arg(labels.clone()).arg(g.array_of(dtype, &[67], Fill::Awkward)));
            g.push(g.call().arg(cast(&labels, dtype)));
        }
        g.extend(with_each(g.call().arg(labels.clone()), "minlength", [-1, 0, 6, 7]));
        g.push(g.call().arg(labels.clone()).arg(samples::moderate(g, &[66])));
        for odd in [labels.with(40, -1), labels.with(66, 70_000), reshaped(&labels, &[1, 67])] {
            g.push(g.call().arg(odd));
        }
    })
}

fn label_counts(_: &Context, call: &Call) -> Expectation {
    let (x, weights) = (call.array(0), array_named(call, "weights"));
    let minlength = integer(call, "minlength").unwrap_or(0);
    refuse_if(x.ndim() != 1 || x.dtype().is_float() || minlength < 0)?;
    refuse_if(
        weights.is_some_and(|w| w.shape() != x.shape() || w.dtype().kind() == Kind::Complex),
    )?;
    refuse_if(x.iter().any(|label| label.int() < 0))?;
    let len = x.iter().map(|label| label.int() + 1).fold(minlength.into(), i128::max);
    // No memory holds so many counts.
    refuse_if(len > 1 << 60)?;
    if len > 1 << 20 {
        return Err(Expected::Open);
    }
    let mut sums = vec![0.0; len as usize];
    for (at, label) in x.iter().enumerate() {
        sums[label.int() as usize] += weights.map_or(1.0, |weights| weights.get(at).real());
    }
    exactly(HostArray::vector(if weights.is_some() { DType::Float64 } else { DType::Int64 }, sums))
}

pub(crate) fn histogram() -> Definition {
    let calls: Calls = |g, x| {
        let call = g.call().arg(x.clone());
        let weights = |dtype| g.array_of(dtype, x.shape(), Fill::Whole(0, 9));
        let ranged =
            call.clone().arg(7).arg(vec![-2.0, 5.0]).kw("weights", weights(DType::Float32));
        let edges =
            HostArray::vector(DType::Float64, [-3.0, -1.0, -1.0, 0.0, 1e-9, 1e-3, 0.1, 2.0]);
        vec![call.clone(), ranged, call.arg(edges).kw("weights", weights(DType::Int8))]
    };
    ArrayCases::new(samples::moderate, calls)
        .checks(define("extra.histogram", binned))
        .cases("on-edges", on_edges)
        .cases("rules", rules::cases)
        .once("arguments", histogram_arguments)
}

fn binned(cx: &Context, call: &Call) -> Expectation {
    let (a, weights) = (call.array(0), array_named(call, "weights"));
    refuse_if(
        a.dtype().kind() == Kind::Complex || weights.is_some_and(|w| w.shape() != a.shape()),
    )?;
    let bins = call.get("bins").cloned().unwrap_or(10.into());
    if let Value::Array(edges) = bins {
        refuse_if(edges.ndim() != 1 || edges.size() < 2 || edges.dtype().kind() == Kind::Complex)?;
        refuse_if(!(1..edges.size()).all(|at| is_at_most(edges.get(at - 1), edges.get(at))))?;
        return Ok(with_counts(call, &edges, Expected::exactly(edges.clone())));
    }

    let (values, dtype) = (reals(a), inexact(a.dtype()));
    let [first, last] = match call.get("range").map(Value::items) {
        Some(pair) => [0, 1].map(|at| pair[at].as_scalar().map_or(f64::NAN, Scalar::real)),
        None if values.is_empty() => [0.0, 1.0],
        None if values.iter().any(|x| x.is_nan()) => [f64::NAN; 2],
        None => [f64::min, f64::max].map(|end| values.iter().copied().fold(values[0], end)),
    };
    refuse_if(!(first.is_finite() && last.is_finite() && first <= last))?;
    let [first, last] = if first == last { [first - 0.5, last + 0.5] } else { [first, last] };
    let allowed = match &bins {
        Value::Str(_) if weights.is_some() => return Err(Expected::Refusal),
        Value::Str(rule) => rules::bin_counts(rule, a, [first, last])?,
        count => count.ints()[0]..=count.ints()[0],
    };
    refuse_if(*allowed.start() < 1)?;
    let error = cx.bound(dtype) * dtype.ulp(first.abs().max(last.abs()));
    if (last - first) / *allowed.end() as f64 <= 2.0 * error {
        return Err(Expected::Open);
    }
    let call = call.clone();
    Ok(Expected::judged(move |result| {
        let edges = result.items().get(1).and_then(|edges| edges.as_array());
        let edges = edges.ok_or(Mismatch::standard("the edges are missing"))?;
        let count = edges.size() as i64 - 1;
        require(allowed.contains(&count), &format!("there are {count} bins, not {allowed:?}"))?;
        let edge = move |at: usize| match at as f64 / count as f64 {
            0.0 => Target::Equal(first.into()),
            1.0 => Target::Equal(last.into()),
            share => Target::Near((first * (1.0 - share) + last * share).into(), error),
        };
        with_counts(&call, edges, Expected::from_fn(dtype, &[edges.size()], edge))
            .compare(result)
            .map(drop)
    }))
}

/// Integers are compared exactly with integers, and else as floats.
fn is_at_most(a: Scalar, b: Scalar) -> bool {
    if let (Scalar::Int(a), Scalar::Int(b)) = (a, b) { a <= b } else { a.real() <= b.real() }
}

/// The result that has these edges.
fn with_counts(call: &Call, edges: &HostArray, expected_edges: Expected) -> Expected {
    let (edges, weights) = (Vec::from_iter(edges.iter()), array_named(call, "weights"));
    let (lower_edges, last) = (&edges[..edges.len() - 1], edges[edges.len() - 1]);
    let bins = lower_edges.len();
    let mut sums = vec![(0, C64::ZERO); bins];
    for (at, x) in call.array(0).iter().enumerate().filter(|&(_, x)| is_at_most(x, last)) {
        if let Some(bin) = lower_edges.iter().rposition(|&edge| is_at_most(edge, x)) {
            let weight = weights.map_or(Scalar::Int(1), |weights| weights.get(at));
            sums[bin] = (
                sums[bin].0 + weight.whole().cast(DType::Int64).int(),
                sums[bin].1 + weight.complex(),
            );
        }
    }
    let dtype = weights.map_or(DType::Int64, HostArray::dtype);
    let counts = match dtype.kind() {
        _ if call.flag("density") == Some(true) => {
            let total: C64 = sums.iter().map(|sum| sum.1).sum();
            // Weights of both signs cancel in the total, and its rounding grows by as much.
            let condition = sums.iter().map(|sum| sum.1.norm()).sum::<f64>() / total.norm();
            let condition = condition.max(1.0);
            let density =
                move |bin: usize| match (sums[bin].1, edges[bin + 1].real() - edges[bin].real()) {
                    (sum, width) if dtype.kind() == Kind::Complex => {
                        Target::Ulps((sum / total / width).into(), 8.0 * condition)
                    }
                    (sum, width) => {
                        Target::Ulps((sum.re / (total.re * width)).into(), 4.0 * condition)
                    }
                };
            Expected::from_fn(in_double(dtype), &[bins], density)
        }
        Kind::Real | Kind::Complex => {
            Expected::exactly(HostArray::vector(dtype, sums.iter().map(|sum| sum.1)))
        }
        Kind::Unsigned => {
            Expected::exactly(HostArray::vector(DType::UInt64, sums.iter().map(|sum| sum.0)))
        }
        _ => Expected::exactly(HostArray::vector(DType::Int64, sums.iter().map(|sum| sum.0))),
    };
    Expected::Record(vec![("counts", counts), ("edges", expected_edges)])
}

/// Data on and beside edges that are rounded, crowded, infinite, or integers beyond `float64`.
fn on_edges(g: &mut Cases) {
    let nudged = |x: f64| [-1.0, 0.0, 1.0].map(|steps| x + steps * inexact(g.dtype).ulp(x));
    let tenths = HostArray::vector(g.dtype, (0..=70).flat_map(|at| nudged(f64::from(at) / 10.0)));
    let call = g.call().arg(tenths.clone());
    for bins in [1, 7, 35, 70] {
        g.extend(with_each(call.clone().arg(bins), "range", [vec![0.0, 7.0], vec![0.7, 6.3]]));
    }
    let special = samples::special(g);
    let mut edges = Vec::from_iter(special.iter().filter(|x| !x.is_nan()));
    edges.sort_by_key(|&x| order::rank(x));
    let finite = HostArray::vector(g.dtype, edges.iter().copied().filter(|x| x.is_finite()));
    g.push(g.call().arg(finite.clone()).arg(4));
    for edges in [HostArray::vector(g.dtype, edges), finite] {
        g.push(g.call().arg(special.clone()).arg(edges));
    }
    if g.dtype.is_int() {
        let top = g.dtype.int_range().1;
        let edges = HostArray::vector(g.dtype, [top - 9, top - 4, top - 3, top - 1]);
        g.push(g.call().arg(samples::neighbours(g, &[67])).arg(edges));
    }
}

fn histogram_arguments(g: &mut Cases) {
    let call = g.call().arg(samples::moderate(g, &[5, 19]));
    for &dtype in DType::ALL {
        let weighted = call.clone().kw("weights", g.array_of(dtype, &[5, 19], Fill::Whole(0, 120)));
        g.extend(with_each(weighted, "density", [true]));
        g.push(g.call().arg(g.array_of(dtype, &[9], Fill::Moderate)).kw("density", true));
    }
    let edges: [&[f64]; 5] = [&[], &[1.0], &[-2.0, 0.5, 1.0], &[0.0, 2.0, 1.0], &[0.0, f64::NAN]];
    let edges = edges.map(|edges| HostArray::vector(g.dtype, edges.iter().copied()).into());
    let others =
        [Value::from(0), (-1).into(), 300.into(), "fancy".into(), samples::ties(g, &[2, 2]).into()];
    g.extend(with_each(call.clone().kw("density", true), "bins", edges.into_iter().chain(others)));
    let ranges = [[1.0, 1.0], [2.0, 1.0], [0.0, f64::INFINITY], [f64::NAN, 1.0], [50.0, 60.0]];
    g.extend(with_each(call.clone(), "range", ranges.map(Vec::from)));
    g.push(call.clone().kw("weights", samples::moderate(g, &[95])));
    g.push(call.arg("auto").kw("weights", samples::moderate(g, &[5, 19])));
}
