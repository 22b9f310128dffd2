//! `all`, `any` and `diff`.

use super::prelude::*;
use super::shared::zeros::{nonzeros, special_cases, zero_with_odds, zeros};

pub(super) fn definitions() -> Vec<Definition> {
    let mostly_true: Sampler = |g, shape| zero_with_odds(g, shape, 0.2);
    let all = reduction::define("all", mostly_true, |_, _, lane| {
        Target::Exact(lane.iter().all(|x| x.truth()).into())
    });
    let any = define("any", |_, call| {
        reduction::reference(call, DType::Bool, &|lane| {
            Ok(Target::Exact(lane.iter().any(|x| x.truth()).into()))
        })
    });
    let differences = ArrayCases::new(differing, scan::calls);
    vec![
        all.cases("positions", |g| needles(g, nonzeros, (-0.0).into(), reduction::calls))
            .cases("special-cases", |g| special_cases(g, 1)),
        reduction::checks(any, |g, shape| zero_with_odds(g, shape, 0.8), Fill::Whole(0, 1))
            .cases("positions", |g| needles(g, zeros, 2.into(), reduction::calls))
            .cases("special-cases", |g| special_cases(g, 0)),
        differences
            .checks(define("diff", diff))
            .cases("keywords", diff_keywords)
            .cases("precision", move |g| differences.precision(g))
            .float_cases("nan-positions", |g| scan::nan_positions(g, differing))
            .cases("signed-zeros", move |g| {
                differences.with(samples::signed_zeros).at(g, &[&[131]])
            }),
    ]
}

fn diff(cx: &Context, call: &Call) -> Expectation {
    let x = call.array(0);
    let (dtype, axis) = (x.dtype(), axes::one(integer(call, "axis").unwrap_or(-1), x.ndim())?);
    let named = |name| call.get(name).and_then(Value::as_array);
    let parts = [named("prepend"), Some(x), named("append")];
    let whole = arrays::joined(&parts.into_iter().flatten().cloned().collect::<Vec<_>>(), axis)?;
    let order = usize::try_from(integer(call, "n").unwrap_or(1)).map_err(|_| our_error())?;
    let length = whole.shape()[axis].checked_sub(order);

    // Nothing stands for a difference that is not specified.
    let subtract = |a: Option<Scalar>, b: Option<Scalar>| {
        let exact: Scalar = match dtype.is_int() {
            true => (a?.int() - b?.int()).into(),
            false => (a?.complex() - b?.complex()).into(),
        };
        let rounded = exact.cast(dtype);
        let is_specified = if dtype.is_int() {
            rounded == exact
        } else {
            samples::normal(cx, rounded).same(rounded)
        };
        (is_specified || cx.profile.strict).then_some(rounded)
    };
    // The signs of complex zeros are a matter for the checks of `subtract`.
    let is_signed = cx.profile.strict || dtype.kind() != Kind::Complex;
    let exact = if is_signed { Target::Exact } else { Target::Equal };
    let targets = arrays::map_lanes(&whole.scalars(), axis, length.unwrap_or(0), &mut |lane| {
        let mut lane: Vec<_> = lane.iter().copied().map(Some).collect();
        for _ in 0..order {
            lane = lane.windows(2).map(|pair| subtract(pair[1], pair[0])).collect();
        }
        lane.into_iter().map(|value| value.map_or(Target::Any, exact)).collect()
    });
    Ok(decided_if(length.is_none(), Expected::array(dtype, targets)))
}

fn differing(g: &Cases, shape: &[usize]) -> HostArray {
    g.array(shape, if g.dtype.is_int() { Fill::Whole(-60, 60) } else { Fill::Moderate })
}

fn diff_keywords(g: &mut Cases) {
    let shape = [3, 4, 5];
    let call = g.call().arg(samples::moderate(g, &shape));
    axes::every_axis(g, &call);
    (-1..7).for_each(|order| g.push(call.clone().kw("n", order)));
    for axis in 0..3 {
        let edge = |length| samples::moderate(g, &arrays::with_length(&shape, axis, length));
        let (before, after, none) = (edge(1), edge(2), edge(0));
        let call = call.clone().kw("axis", axis);
        g.push(call.clone().kw("n", 2));
        g.push(call.clone().kw("prepend", before.clone()));
        g.push(call.clone().kw("append", after.clone()).kw("prepend", none));
        let both = call.kw("prepend", before).kw("append", after).kw("n", axis + 1);
        g.push_in(&[Layout::Contiguous, Layout::Mixed], &both);
    }
    g.push(call.kw("prepend", samples::moderate(g, &[3, 3, 5])));
    // Differences of unsigned integers are specified only while they are not negative.
    let cubes = HostArray::vector(g.dtype, (0..5).map(|i| i * i * i));
    let dtype = g.dtype;
    let edge = |value: i32| HostArray::vector(dtype, [value]);
    let rising = g.call().arg(cubes).kw("prepend", edge(0)).kw("append", edge(125));
    (1..4).for_each(|order| g.push(rising.clone().kw("n", order)));
    let long = samples::moderate(g, &[if g.is_foremost() { LARGE } else { 1031 }]);
    g.push(g.call().arg(long).kw("n", 2).kw("prepend", edge(3)).kw("append", edge(5)));
}
