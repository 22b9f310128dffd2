//! `extra.average`, `extra.cov` and `extra.corrcoef`.

use super::{Total, array_named, in_double, inexact, joint, product, reals, refuse_if};
use crate::conformance::references::prelude::*;

pub(crate) fn average() -> Definition {
    let calls: Calls = |g, x| {
        let call = g.call().arg(x.clone());
        let along = |(axis, signed): (usize, i64)| {
            let weights = positive(g, inexact(g.dtype).part(), &[x.shape()[axis]]);
            call.clone().arg(signed).arg(weights).kw("keepdims", axis == 0)
        };
        let whole = call.clone().kw("weights", positive(g, DType::Int32, x.shape()));
        axes::each_axis(x).map(along).chain([whole, call.clone()]).collect()
    };
    let cases = ArrayCases::new(samples::moderate, calls);
    cases.checks(define("extra.average", weighted_mean)).cases("weights", average_weights)
}

fn positive(g: &Cases, dtype: DType, shape: &[usize]) -> HostArray {
    g.array_of(dtype, shape, Fill::Uniform(1.0, 5.0))
}

fn weighted_mean(cx: &Context, call: &Call) -> Expectation {
    let (a, given) = (call.array(0), array_named(call, "weights"));
    let axes = axes::several(call.get("axis"), a.ndim())?;
    let dtype = joint(a.dtype(), given.unwrap_or(a).dtype());
    let lengths = Vec::from_iter(axes.iter().map(|&axis| a.shape()[axis]));
    let count: usize = lengths.iter().product();
    // One lane of weights, or one for each result.
    let weights = match given {
        None => vec![C64::ONE; count],
        Some(w) if w.shape() == a.shape() => {
            arrays::merged_last(w.complexes(), &axes).into_flat().to_vec()
        }
        Some(w) if w.shape() == lengths && call.get("axis").is_some() => {
            w.iter().map(Scalar::complex).collect()
        }
        Some(_) => return Err(Expected::Refusal),
    };
    let keepdims = call.flag("keepdims").unwrap_or(false);
    let kept =
        |axis| if axes.contains(&axis) { keepdims.then_some(1) } else { Some(a.shape()[axis]) };
    let shape: Vec<usize> = (0..a.ndim()).filter_map(kept).collect();
    let working = if given.is_some() { in_double(dtype) } else { reduction::working(dtype) };

    let (mut means, mut totals) = (Vec::new(), Vec::new());
    for (place, lane) in arrays::merged_last(a.complexes(), &axes).rows().into_iter().enumerate() {
        let weights = &weights[(place * count).checked_rem(weights.len()).unwrap_or(0)..][..count];
        let total = Total::of(weights.iter().copied());
        refuse_if(given.is_some() && total.value == C64::ZERO)?;
        let (divisor, angle) = total.value.to_polar();
        let turn = if angle == 0.0 { C64::ONE } else { total.value.conj() / divisor };
        let terms = lane.iter().zip(weights).map(|(&x, &w)| product(product(x, w), turn));
        let mut sum = Total::of(terms.collect::<Vec<_>>().into_iter());
        if total.magnitude > 0.0 {
            sum.magnitude *= total.magnitude / divisor;
        }
        means.push(sum.target(cx, [working, dtype], divisor));
        totals.push(total.target(cx, [working, dtype], 1.0));
    }
    if means.is_empty() && given.is_some() && Total::of(weights.into_iter()).value == C64::ZERO {
        return Err(Expected::Open);
    }
    let [means, totals] =
        [means, totals].map(|all| Expected::from_fn(dtype, &shape, move |at| all[at].clone()));
    Ok(if call.flag("returned") == Some(true) {
        Expected::Tuple(vec![means, totals])
    } else {
        means
    })
}

/// Of every dtype, for several axes in any order, of both signs, and to refuse.
fn average_weights(g: &mut Cases) {
    let call = g.call().arg(samples::moderate(g, &[3, 4, 5])).kw("returned", true);
    for &dtype in DType::ALL {
        g.push(call.clone().kw("axis", 1).kw("weights", positive(g, dtype, &[4])));
    }
    let tuples: [&[i64]; 6] = [&[], &[0], &[0, 2], &[2, 0], &[1, 2, 0], &[3]];
    for shape in [&[][..], &[3], &[3, 5], &[5, 3], &[4, 5, 3], &[3, 4, 5], &[1, 4, 5]] {
        let weighted = call.clone().kw("weights", positive(g, DType::Float64, shape));
        g.extend(with_each(weighted, "axis", tuples));
    }
    g.extend(with_each(call.clone().kw("keepdims", true), "axis", tuples));
    for weights in [[1, -1, 0], [0, 0, 0], [2, -5, 1], [0, 1, 0]] {
        g.push(call.clone().kw("axis", 0).kw("weights", HostArray::vector(DType::Int8, weights)));
    }
    // Products and sums that the dtype cannot hold.
    let large = samples::constant(g.dtype, &[9], if g.dtype.is_float() { 6e4 } else { 127.0 });
    g.push(g.call().arg(large.clone()).kw("weights", large));
}

pub(crate) fn covariance(name: &'static str) -> Definition {
    define(name, matrix)
        .cases("shapes", |g| {
            let shapes: [&[usize]; 9] =
                [&[], &[0], &[7], &[1, 7], &[7, 1], &[3, 19], &[0, 3], &[3, 0], &[2, 2, 2]];
            for shape in shapes {
                g.extend(with_each(g.call().arg(samples::moderate(g, shape)), "rowvar", [false]));
            }
        })
        .cases("layouts", |g| {
            let call =
                g.call().arg(samples::moderate(g, &[5, 18])).arg(samples::moderate(g, &[2, 18]));
            g.push_in(&Layout::ALL, &call);
        })
        .cases("large", |g| {
            if g.is_principal() {
                g.push(g.call().arg(samples::moderate(g, &[3, 20_011])));
                g.push(g.call().arg(samples::moderate(g, &[131, 37])).kw("rowvar", false));
            }
        })
        .once("values", covariance_values)
        .once("arguments", covariance_arguments)
}

/// The variables of an array, each as its observations.
fn variables(x: &HostArray, are_rows: bool) -> Result<(Vec<Vec<C64>>, usize), Expected> {
    refuse_if(x.ndim() > 2)?;
    if x.ndim() < 2 {
        return Ok((vec![x.iter().map(Scalar::complex).collect()], x.size()));
    }
    let (axis, x) = (usize::from(!are_rows), x.complexes());
    Ok((
        x.axis_iter(Axis(axis)).map(|row| row.iter().copied().collect()).collect(),
        x.shape()[1 - axis],
    ))
}

fn matrix(cx: &Context, call: &Call) -> Expectation {
    let (m, rowvar) = (call.array(0), call.flag("rowvar").unwrap_or(true));
    let ((mut rows, n), mut dtype) = (variables(m, rowvar)?, in_double(m.dtype()));
    if let Some(y) = array_named(call, "y") {
        let (more, count) = variables(y, rowvar || y.shape().starts_with(&[1]))?;
        refuse_if(count != n)?;
        rows.extend(more);
        dtype = dtype.max(in_double(y.dtype()));
    }
    let dtype = call.dtype("dtype").unwrap_or(dtype);
    let [f, a] = ["fweights", "aweights"].map(|name| array_named(call, name));
    let is_bad = |w: &HostArray| w.shape() != [n] || w.iter().any(|w| w.real() < 0.0);
    refuse_if(!dtype.is_float() || f.into_iter().chain(a).any(is_bad))?;
    let is_weighted = f.or(a).is_some();
    let [f, a] = [f, a].map(|w| w.map_or(vec![1.0; n], reals));
    let w = Vec::from_iter(f.iter().zip(&a).map(|(f, a)| f * a));
    let total = RealSum::of(w.iter().copied());
    refuse_if(f.iter().any(|f| f.fract() != 0.0) || is_weighted && total == 0.0)?;
    let ddof = integer(call, "ddof").unwrap_or(i64::from(call.flag("bias") != Some(true))) as f64;
    let lost = if n == 0 { 1.0 } else { RealSum::of(w.iter().zip(&a).map(|(w, a)| w * a)) / total };
    let divisor = (total - ddof * lost).max(0.0);

    let is_correlation = cx.spec.name == "extra.corrcoef";
    for row in &mut rows {
        // A shift by the first observation changes nothing, nor does a correlation's scale.
        let peak = row.iter().map(|x| x.l1_norm()).fold(f64::MIN_POSITIVE, f64::max);
        let unit = if is_correlation { peak.log2().floor().exp2() } else { 1.0 };
        let shifted = Vec::from_iter(row.iter().map(|x| (x - row[0]) / unit));
        let mean = Total::of(shifted.iter().zip(&w).map(|(x, w)| x * w)).value / total;
        *row = shifted.into_iter().map(|x| x - mean).collect();
    }
    let sum = |i: usize, j: usize| {
        Total::of((0..n).map(|k| product(rows[i][k], rows[j][k].conj()) * w[k]))
    };
    let norms = Vec::from_iter((0..rows.len()).map(|i| sum(i, i).value.re.sqrt()));
    let entry = |at: usize| {
        let (i, j) = (at / rows.len(), at % rows.len());
        let total = Total { magnitude: norms[i] * norms[j], ..sum(i, j) };
        match is_correlation {
            true if i == j && norms[i] > 0.0 && dtype.kind() == Kind::Real => {
                Target::Exact(1.into())
            }
            true => total.target(cx, [DType::Float64, dtype], norms[i] * norms[j]),
            false => total.target(cx, [DType::Float64, dtype], divisor),
        }
    };
    let entries = Vec::from_iter((0..rows.len().pow(2)).map(entry));
    let shape = vec![rows.len(); if rows.len() == 1 { 0 } else { 2 }];
    Ok(Expected::from_fn(dtype, &shape, move |at| entries[at].clone()))
}

/// A constant variable, a NaN, a large mean, and scales whose squares leave the range.
fn covariance_values(g: &mut Cases) {
    let x = samples::moderate(g, &[3, 19]);
    g.push(g.call().arg(x.clone()).arg(samples::constant(g.dtype, &[19], 2)));
    g.push(g.call().arg(x.with(20, f64::NAN)));
    g.push(g.call().arg(g.array(&[3, 67], Fill::Uniform(1e7, 1e7 + 4.0))));
    let scales: &[f64] =
        if g.spec.name == "extra.cov" { &[1e-100, 1e100] } else { &[1e-200, 1e-90, 1e90, 1e200] };
    for scale in scales {
        g.push(g.call().arg(HostArray::new(
            g.dtype,
            x.shape(),
            x.iter().map(|x| x.real() * scale),
        )));
    }
}

fn covariance_arguments(g: &mut Cases) {
    for (shape, dtype) in
        [(&[6][..], DType::Int8), (&[1, 6], DType::Complex64), (&[6, 2], g.dtype), (&[5], g.dtype)]
    {
        let call = g.call().arg(samples::moderate(g, &[6, 6])).arg(g.array_of(
            dtype,
            shape,
            Fill::Moderate,
        ));
        g.extend(with_each(call, "rowvar", [false]));
    }
    let call = g.call().arg(samples::moderate(g, &[3, 4]));
    g.extend(with_each(call.clone(), "dtype", [DType::Float32, DType::Int64]));
    if g.spec.name != "extra.cov" {
        return;
    }
    let lists: [&[f64]; 5] = [
        &[2.0, 0.0, 1.0, 5.0],
        &[0.5, 1.0, 3.0, 0.25],
        &[1.0, -1.0, 1.0, 1.0],
        &[0.0; 4],
        &[1.0; 3],
    ];
    let weights = lists.map(|list| HostArray::vector(DType::Float32, list.iter().copied()));
    for call in with_each(call, "fweights", weights.clone()) {
        for call in with_each(call, "aweights", weights.clone()) {
            g.extend(with_each(call.clone().kw("bias", true), "ddof", [1]));
            g.extend(with_each(call, "ddof", [-1, 0, 2, 40]));
        }
    }
}
