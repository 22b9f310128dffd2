//! `extra.interp`, `extra.gradient` and `extra.convolve`.

use super::{Total, as_vector, in_double, inexact, product, reals, refuse_if};
use crate::conformance::model::spec;
use crate::conformance::references::prelude::*;

/// Uneven coordinates that ascend from -3.
fn ascending(g: &Cases, len: usize, mean_step: f64) -> HostArray {
    let places = (0..len).map(|at| (at as f64 + g.fraction() * 0.9) * mean_step - 3.0);
    HostArray::vector(DType::Float64, places)
}

pub(crate) fn interp() -> Definition {
    let calls: Calls = |g, x| {
        let x = if g.dtype.kind() == Kind::Complex {
            g.array_of(g.dtype.part(), x.shape(), Fill::Moderate)
        } else {
            x.clone()
        };
        let call = g.call().arg(x).arg(ascending(g, 13, 0.5)).arg(samples::moderate(g, &[13]));
        vec![call.clone(), call.kw("period", -4.0)]
    };
    ArrayCases::new(samples::moderate, calls)
        .checks(define("extra.interp", interpolated))
        .float_cases("samples", interp_samples)
        .once("arguments", interp_arguments)
}

fn interpolated(cx: &Context, call: &Call) -> Expectation {
    let x = call.args()[0]
        .as_array()
        .cloned()
        .unwrap_or_else(|| arrays::operand(&call.args()[0], DType::Float64));
    let (places, values) = (call.array(1), call.array(2));
    refuse_if([&x, places].iter().any(|x| x.dtype().kind() == Kind::Complex))?;
    refuse_if(places.ndim() != 1 || places.size() == 0 || places.shape() != values.shape())?;
    let mut samples =
        Vec::from_iter(reals(places).into_iter().zip(values.iter().map(Scalar::complex)));
    let mut ends = [call.scalar("left"), call.scalar("right")];
    let (dtype, mut queries) = (in_double(values.dtype()), reals(&x));
    if let Some(period) = call.scalar("period").map(|period| period.real().abs()) {
        refuse_if(period == 0.0 || !period.is_finite())?;
        queries
            .iter_mut()
            .chain(samples.iter_mut().map(|(x, _)| x))
            .for_each(|x| *x = x.rem_euclid(period));
        samples.sort_by(|a, b| a.0.total_cmp(&b.0));
        let turn = |turns: f64| samples.iter().map(move |&(x, f)| (x + turns * period, f));
        (samples, ends) = ([-1.0, 0.0, 1.0].into_iter().flat_map(turn).collect(), [None; 2]);
    }
    refuse_if(!samples.is_sorted_by(|a, b| a.0 <= b.0) || samples[0].0.is_nan())?;
    refuse_if(
        dtype == DType::Float64 && ends.iter().any(|end| matches!(end, Some(Scalar::Complex(_)))),
    )?;
    let bound = cx.bound(dtype) * dtype.eps();
    let part = move |x: f64, of: fn(C64) -> f64| {
        let exact = |end: Option<Scalar>, own: C64| {
            Target::Equal(of(end.map_or(own, Scalar::complex)).into())
        };
        let Some(at) = samples.iter().rposition(|&(place, _)| place <= x) else {
            return if x.is_nan() { Target::Exact(x.into()) } else { exact(ends[0], samples[0].1) };
        };
        let (x0, f0) = samples[at];
        let Some(&(x1, f1)) = samples.get(at + 1).filter(|_| x > x0) else {
            return exact(ends[1].filter(|_| x > x0), f0);
        };
        let scale = if (x1 - x0).is_finite() { 1.0 } else { 0.25 };
        let share = |a: f64, b: f64| (b * scale - a * scale) / (x1 * scale - x0 * scale);
        let (near, far) = if x1.is_infinite() {
            (1.0, 0.0)
        } else if x0.is_infinite() {
            (0.0, 1.0)
        } else {
            (share(x, x1), share(x0, x))
        };
        let (f0, f1) = (of(f0), of(f1));
        Target::Near(
            (near * f0 + far * f1).into(),
            bound * f0.abs().max(f1.abs()) + dtype.smallest_subnormal(),
        )
    };
    Ok(Expected::from_fn(dtype, x.shape(), move |at| match dtype {
        DType::Float64 => part(queries[at], |z| z.re),
        _ => Target::Parts([part(queries[at], |z| z.re), part(queries[at], |z| z.im)].into()),
    }))
}

/// Places that tie, crowd or span all floats, and values that are huge, tiny or not finite.
fn interp_samples(g: &mut Cases) {
    const HUGE: f64 = 1.5e308;
    let (inf, dtype) = (f64::INFINITY, in_double(g.dtype));
    let vector = |values: &[f64]| HostArray::vector(DType::Float64, values.iter().copied());
    let x = vector(&[
        -inf,
        -HUGE,
        -1e300,
        -1.0,
        0.0,
        5e-324,
        1e-310,
        0.25,
        1.0,
        1.5,
        2.0,
        1e300,
        HUGE,
        inf,
        f64::NAN,
    ]);
    let places = [
        [0.0, 1.0, 2.0],
        [0.0, 1.0, 1.0],
        [1.0; 3],
        [-HUGE, HUGE, HUGE],
        [0.0, 3e-310, 2.0],
        [-inf, 0.0, inf],
    ];
    let values = [
        [1.0, 3.0, 2.0],
        [-HUGE, HUGE, 0.0],
        [1e-300, 3e-300, 0.0],
        [inf, inf, 1.0],
        [-inf, inf, f64::NAN],
    ];
    for (places, values) in
        places.iter().flat_map(|places| values.iter().map(move |values| (places, values)))
    {
        let values = HostArray::vector(dtype, values.map(|x| C64::new(x, -x)));
        g.push(g.call().arg(x.clone()).arg(vector(places)).arg(values).arg(7).arg(-0.5));
    }
    let crowded = Vec::from_iter((-300..3).map(|power| 1.5f64.powi(power)));
    for places in [vector(&crowded), ascending(g, 4099, 0.002), ascending(g, 1, 1.0)] {
        let values = samples::moderate(g, places.shape());
        for x in
            [places.clone(), g.array_of(DType::Float64, &[1031], Fill::Moderate), vector(&[0.3])]
        {
            g.push(g.call().arg(x).arg(places.clone()).arg(values.clone()));
        }
    }
}

fn interp_arguments(g: &mut Cases) {
    let with =
        |x: Value, places: HostArray| g.call().arg(x).arg(places).arg(samples::moderate(g, &[3]));
    let lists: [&[f64]; 5] =
        [&[0.0, 1.0, 2.0], &[2.0, 1.0, 0.0], &[0.0, f64::NAN, 2.0], &[0.0, 1.0], &[]];
    let mut calls = Vec::from_iter(
        lists.map(|list| with(0.5.into(), HostArray::vector(g.dtype, list.iter().copied()))),
    );
    for &dtype in DType::ALL {
        calls.push(with(
            g.array_of(dtype, &[9], Fill::Moderate).into(),
            HostArray::vector(dtype, [0, 1, 5]),
        ));
    }
    calls.push(with(1.into(), reshaped(&ascending(g, 3, 1.0), &[1, 3])));
    calls.push(calls[0].clone().kw("left", C64::I));
    for call in calls {
        g.extend(with_each(call.kw("right", 9), "period", [2.5, 0.0, f64::INFINITY]));
    }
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
            let long = [(700, 300), (520, 513)].into_iter().filter(|_| sizes::is_principal(g));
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
