//! `extra.interp`.

use super::signals::ascending;
use super::{in_double, reals, refuse_if};
use crate::conformance::references::prelude::*;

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
            .for_each(|x| *x = x.rem_euclid(period) + 0.0);
        samples.sort_by(|a, b| a.0.total_cmp(&b.0));
        let turn = |turns: f64| samples.iter().map(move |&(x, f)| (x + turns * period, f));
        // A query that rounds up to the period still lies before the next turn's ties.
        (samples, ends) =
            (turn(-1.0).chain(turn(0.0)).chain(turn(1.0).take(1)).collect(), [None; 2]);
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
