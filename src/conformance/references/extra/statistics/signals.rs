//! `extra.gradient` and `extra.convolve`.

use super::{Total, as_vector, inexact, product, refuse_if};
use crate::conformance::model::spec;
use crate::conformance::references::prelude::*;

/// Uneven coordinates that ascend from -3.
pub(super) fn ascending(g: &Cases, len: usize, mean_step: f64) -> HostArray {
    let places = (0..len).map(|at| (at as f64 + g.fraction() * 0.9) * mean_step - 3.0);
    HostArray::vector(DType::Float64, places)
}

pub(crate) fn gradient() -> Definition {
    let calls: Calls = |g, x| {
        let call = g.call().arg(x.clone());
        let along = |(axis, signed): (usize, i64)| {
            call.clone()
                .arg(ascending(g, x.shape()[axis], 0.5))
                .kw("axis", signed)
                .kw("edge_order", 2)
        };
        axes::each_axis(x).map(along).chain([call.clone().arg(0.3)]).collect()
    };
    ArrayCases::new(samples::moderate, calls)
        .checks(define("extra.gradient", derivatives))
        .cases("precision", move |g| ArrayCases::new(samples::neighbours, calls).short_and_long(g))
        .once("arguments", gradient_arguments)
}

/// `b - a`, which for integers is rounded only once.
fn difference(a: Scalar, b: Scalar) -> C64 {
    if let (Scalar::Int(a), Scalar::Int(b)) = (a, b) {
        ((b - a) as f64).into()
    } else {
        b.complex() - a.complex()
    }
}

fn derivatives(cx: &Context, call: &Call) -> Expectation {
    let (f, spacings) = (call.array(0), &call.args()[1..]);
    let axes = axes::several(call.get("axis"), f.ndim())?;
    let (order, dtype) = (integer(call, "edge_order").unwrap_or(1) as usize, inexact(f.dtype()));
    let is_shared = matches!(spacings, [only] if only.as_array().is_none_or(|x| x.ndim() == 0));
    refuse_if(!(spacings.is_empty() || is_shared || spacings.len() == axes.len()))?;
    let mut results = Vec::new();
    for (place, &axis) in axes.iter().enumerate() {
        let (len, spacing) = (f.shape()[axis], spacings.get(if is_shared { 0 } else { place }));
        refuse_if(f.dtype() == DType::Bool || !(1..=2).contains(&order) || len <= order)?;
        let spacing = match spacing.unwrap_or(&1.into()) {
            Value::Array(coordinates) => coordinates.clone(),
            step => arrays::operand(step, DType::Float64),
        };
        refuse_if(
            spacing.dtype().kind() == Kind::Complex
                || spacing.ndim() > 0 && spacing.shape() != [len],
        )?;
        let offset = |from: usize, to: usize| match spacing.ndim() {
            0 => (to as f64 - from as f64) * spacing.get(0).real(),
            _ => difference(spacing.get(from), spacing.get(to)).re,
        };
        // The derivative of Lagrange's polynomial through some samples, at one of them.
        let slope = |lane: Lane, at: usize| {
            let degree = if at == 0 || at == len - 1 { order } else { 2 };
            let first = at.saturating_sub(1).min(len - 1 - degree);
            let others = (first..=first + degree).filter(move |&other| other != at);
            let terms = others.clone().map(|own| {
                let rest = others.clone().filter(|&other| other != own);
                let weight: f64 =
                    rest.map(|other| offset(at, other) / offset(own, other)).product();
                difference(lane[at], lane[own]) * (weight / offset(at, own))
            });
            let mut total = Total::of(terms);
            total.magnitude *= 4.0;
            let is_large = |other: usize| {
                lane[other].complex().l1_norm() > reduction::working(dtype).largest() / 64.0
            };
            let is_open =
                (first..=first + degree).any(|other| is_large(other) || lane[other].is_nan());
            let is_spoilt =
                others.clone().any(|other| lane[other].is_nan()) && dtype.kind() == Kind::Real;
            match total.value.is_finite() && !is_open {
                true => total.target(cx, [reduction::working(dtype), dtype], 1.0),
                false if is_spoilt => Target::Exact(f64::NAN.into()),
                false => Target::Any,
            }
        };
        let slopes = arrays::map_lanes(&f.scalars(), axis, len, &mut |lane| {
            (0..len).map(|at| slope(lane, at)).collect()
        });
        results.push(Expected::array(dtype, slopes));
    }
    Ok(if results.len() == 1 { results.remove(0) } else { Expected::Tuple(results) })
}

fn gradient_arguments(g: &mut Cases) {
    let call = g.call().arg(samples::moderate(g, &[2, 3, 5]));
    let whole = |start: i64, steps: [i64; 5]| {
        Value::from(HostArray::vector(DType::Int64, steps.map(|x| start + x)))
    };
    let (three, five) = (Value::from(ascending(g, 3, 1.0)), Value::from(ascending(g, 5, -1.0)));
    let spacings = [
        vec![],
        vec![(-2).into()],
        vec![samples::constant(DType::Float32, &[], 0.25).into()],
        vec![five.clone()],
        vec![whole(1 << 60, [0, 1, 3, 4, 9])],
        vec![whole(0, [8, 6, 4, 2, 0])],
        vec![five, three.clone()],
        vec![2.into(), three, 0.5.into()],
        vec![samples::constant(DType::Complex64, &[], 1).into()],
    ];
    let tuples: [&[i64]; 6] = [&[], &[0], &[-1], &[2, 1], &[2, 2], &[3]];
    for spacing in spacings {
        for call in with_each(spacing.into_iter().fold(call.clone(), Call::arg), "axis", tuples) {
            g.extend(with_each(call, "edge_order", [0, 2, 3]));
        }
    }
    g.push(g.call().arg(samples::mask(g, &[5])));
    g.push(g.call().arg(g.array_of(DType::Float32, &[9], Fill::Uniform(-1e30, 1e30))).arg(1e50));
}

const MODES: [&str; 3] = ["full", "same", "valid"];

pub(crate) fn convolve() -> Definition {
    let calls: Calls =
        |g, x| vec![g.call().arg(as_vector(x)).arg(samples::moderate(g, &[4])).arg(g.pick(&MODES))];
    ArrayCases::new(samples::moderate, calls)
        .checks(define("extra.convolve", convolution))
        .cases("lengths", |g| {
            let long = [(700, 300), (520, 513)].into_iter().filter(|_| g.is_principal());
            let pairs = [(1, 1), (3, 2), (4, 5), (20, 20), (1, 70), (33, 32), (64, 31), (40, 101)];
            for (n, m) in Vec::from_iter(pairs.into_iter().chain(long)) {
                let sample = if g.dtype.is_int() { samples::awkward } else { samples::moderate };
                g.extend(with_each(
                    g.call().arg(sample(g, &[n])).arg(sample(g, &[m])),
                    "mode",
                    MODES,
                ));
            }
        })
        .float_cases("special-cases", |g| {
            for (len, odd) in
                [(9, f64::INFINITY), (9, f64::NAN), (99, f64::INFINITY), (99, f64::NAN)]
            {
                let [a, v] = [len, 5].map(|len| g.array(&[len], Fill::Uniform(1.0, 2.0)));
                g.push(g.call().arg(a.with(4, odd)).arg(v.clone()));
                g.push(g.call().arg(a).arg(v.with(2, odd)));
            }
        })
        .cases("arguments", |g| {
            let call = g.call().arg(samples::moderate(g, &[40]));
            let typed = DType::ALL.iter().map(|&dtype| g.array_of(dtype, &[3], Fill::Moderate));
            let shaped = [&[][..], &[0], &[1, 3]].map(|shape| samples::moderate(g, shape));
            g.extend(typed.chain(shaped).map(|v| call.clone().arg(v)).collect());
            g.push(call.arg(samples::moderate(g, &[3])).arg("circular"));
        })
}

fn convolution(cx: &Context, call: &Call) -> Expectation {
    let (a, v) = (call.array(0), call.array(1));
    refuse_if([a, v].iter().any(|x| x.ndim() > 1 || x.size() == 0))?;
    let dtype =
        spec::promote(a.dtype(), v.dtype()).unwrap_or_else(|| super::joint(a.dtype(), v.dtype()));
    let (longer, shorter) = (a.size().max(v.size()), a.size().min(v.size()));
    let (skipped, len) = match call.get("mode").and_then(Value::as_str).unwrap_or("full") {
        "full" => (0, longer + shorter - 1),
        "same" => ((shorter - 1) / 2, longer),
        "valid" => (shorter - 1, longer - shorter + 1),
        _ => return Err(Expected::Refusal),
    };
    let (cx, [a, v]) = (cx.clone(), [a, v].map(|x| Vec::from_iter(x.iter())));
    Ok(Expected::from_fn(dtype, &[len], move |at| {
        let at = at + skipped;
        let pairs =
            ((at + 1).saturating_sub(a.len())..v.len().min(at + 1)).map(|k| (a[at - k], v[k]));
        if !dtype.is_float() {
            return Target::Exact(
                pairs
                    .fold(0i128, |sum, (a, v)| sum.wrapping_add(a.int().wrapping_mul(v.int())))
                    .into(),
            );
        }
        let total = Total::of(pairs.map(|(a, v)| product(a.complex(), v.complex())));
        total.target(&cx, [reduction::working(dtype), dtype], 1.0)
    }))
}
