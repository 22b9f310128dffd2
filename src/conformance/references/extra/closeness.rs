//! `extra.isclose` and `extra.allclose`.

use crate::conformance::references::prelude::*;

pub(super) fn isclose() -> Definition {
    ArrayCases::of(|g, x| vec![g.call().arg(x.clone()).arg(nearby(x))])
        .checks(define("extra.isclose", reference))
        .cases("tolerances", tolerances)
        .cases("special-cases", special_cases)
        .cases("promotion", promotion)
        .cases("scalars", scalars)
        .once("refusals", refusals)
}

pub(super) fn allclose() -> Definition {
    ArrayCases::new(samples::ordered, one_apart)
        .checks(define("extra.allclose", all_close))
        .cases("tolerances", single_pairs)
        .cases("scalars", scalars)
        .once("refusals", refusals)
}

fn all_close(cx: &Context, call: &Call) -> Expectation {
    let Expected::Array { shape, target, .. } = reference(cx, call)? else {
        unreachable!("isclose gives an array")
    };
    let targets = || (0..shape.iter().product()).map(&*target);
    if targets().any(|target| matches!(target, Target::Exact(close) if !close.truth())) {
        return exactly(false);
    }
    if targets().any(|target| matches!(target, Target::Any)) {
        Err(Expected::Open)
    } else {
        exactly(true)
    }
}

/// An array against itself, and against a copy with one element changed.
pub(super) fn one_apart(g: &Cases, x: &HostArray) -> Vec<Call> {
    let mut others = vec![x.clone()];
    if x.size() > 0 {
        let at = g.pick(&[0, g.draw(0..x.size()), x.size() - 1]);
        others.push(x.with(at, !x.get(at).truth()));
    }
    let call = |other| g.call().arg(x.clone()).arg(other).kw("equal_nan", g.pick(&[false, true]));
    others.into_iter().map(call).collect()
}

/// One pair decides each call, whose tolerances go by position.
fn single_pairs(g: &mut Cases) {
    for (a, b) in [(2, 4), (4, 2), (0, 1)] {
        for (rtol, atol) in [(0.5, 0.0), (0.0, 0.5), (0.25, 1.0)] {
            let [a, b] = [a, b].map(|value| HostArray::vector(g.dtype, [1, value]));
            g.push(g.call().arg(a).arg(b).arg(rtol).arg(atol));
        }
    }
}

fn reference(cx: &Context, call: &Call) -> Expectation {
    let rtol = call.scalar("rtol").map_or(1e-5, Scalar::real);
    let atol = call.scalar("atol").map_or(1e-8, Scalar::real);
    if !(rtol >= 0.0 && atol >= 0.0) {
        return Err(Expected::Refusal);
    }
    let (dtype, equal_nan) =
        (common_dtype(cx, &call.args()[..2])?, call.flag("equal_nan") == Some(true));
    let [a, b] = [0, 1].map(|at| arrays::operand(&call.args()[at], dtype));
    let shape = arrays::broadcast([&a, &b])?;
    let [a, b] = [a, b].map(|x| x.broadcast(&shape));
    let working = if dtype.is_float() { reduction::working(dtype) } else { DType::Float64 };
    let slack = cx.bound(dtype) * working.eps();
    Ok(Expected::from_fn(DType::Bool, &shape, move |at| {
        let (a, b) = (a.get(at), b.get(at));
        if a == b || !a.is_finite() || !b.is_finite() {
            return Target::Exact((a == b || equal_nan && a.is_nan() && b.is_nan()).into());
        }
        let gap = match dtype.is_float() {
            true => (a.complex() - b.complex()).norm(),
            false => a.int().abs_diff(b.int()) as f64,
        };
        let size = b.complex().norm();
        let allowed = atol + rtol * size;
        let is_exact = [gap, size, rtol, atol].iter().all(|x| x % 0.125 == 0.0 && *x < 256.0);
        let may_round = (gap - allowed).abs() <= slack * allowed + working.smallest_subnormal();
        match size.max(allowed) > working.largest() || may_round && allowed > 0.0 && !is_exact {
            true => Target::Any,
            false => Target::Exact((gap <= allowed).into()),
        }
    }))
}

/// Each element as it is, or moved to either side of the default tolerance.
fn nearby(x: &HostArray) -> HostArray {
    let moved = |x: Scalar| {
        let choice = order::rank(x.real().into()).rem_euclid(5) as usize;
        let factor = 1.0 + [0.0, 0.9e-5, -1.1e-5, 1.1e-5, -0.02][choice];
        match x {
            Scalar::Int(int) => Scalar::Int(int + (int as f64 * (factor - 1.0)).ceil() as i128),
            Scalar::Bool(_) => Scalar::Bool(true),
            _ => x.map_parts(|part| part * factor),
        }
    };
    HostArray::new(x.dtype(), x.shape(), x.iter().map(moved))
}

/// Every element of one vector against every element of another.
fn all_pairs(g: &Cases, a: &HostArray, b: &HostArray) -> Call {
    g.call().arg(reshaped(a, &[a.size(), 1])).arg(b.clone())
}

/// Whole numbers meet these tolerances exactly, and show which operand `rtol` scales with.
fn tolerances(g: &mut Cases) {
    let whole = HostArray::vector(g.dtype, -8..=8);
    for call in with_each(all_pairs(g, &whole, &whole), "rtol", [0.0, 0.125, 0.5, 1.0, 2.0]) {
        g.extend(with_each(call, "atol", [0.0, 1.0, 2.5]));
    }
    let tiny = HostArray::vector(g.dtype, [0.0, 0.9e-8, -1.1e-8, 1e-7]);
    g.extend(with_each(all_pairs(g, &tiny, &tiny), "atol", [0.0]));
    for sample in [samples::neighbours, samples::distant] {
        let x = sample(g, &[19]);
        g.extend(with_each(all_pairs(g, &x, &x).kw("rtol", 0.0), "atol", [0.0, 3.0]));
    }
}

fn special_cases(g: &mut Cases) {
    let values = samples::special(g);
    for call in with_each(all_pairs(g, &values, &values), "equal_nan", [false, true]) {
        g.extend(with_each(call, "rtol", [0.0, 0.75]));
    }
}

fn promotion(g: &mut Cases) {
    for &other in DType::ALL {
        let [own, theirs] = [g.dtype, other].map(|dtype| samples::promotable(g, dtype, 40));
        g.extend(with_each(all_pairs(g, &own, &theirs), "rtol", [0.0]));
    }
}

fn scalars(g: &mut Cases) {
    for scalar in samples::scalars(g) {
        g.push(g.call().arg(samples::special(g)).arg(scalar).kw("rtol", 0.5));
        g.push(g.call().arg(scalar).arg(samples::special(g)).kw("rtol", 0.5));
    }
}

fn refusals(g: &mut Cases) {
    let call = g.call().arg(samples::moderate(g, &[2]));
    g.push(call.clone().arg(samples::moderate(g, &[3])));
    for keyword in ["rtol", "atol"] {
        g.extend(with_each(call.clone().arg(1.0), keyword, [-1e-9, f64::NAN]));
    }
}
