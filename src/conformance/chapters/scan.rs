//! What the cumulative functions share, and `diff`, which undoes one of them.

use super::common::*;
use super::data::Data;
use super::reduction;

pub(super) fn definitions() -> Vec<Definition> {
    let survey = Survey::new(differing, calls);
    let diff = survey
        .checks(define("diff", diff))
        .cases("keywords", diff_keywords)
        .cases("precision", move |g| survey.precision(g))
        .cases("nan-positions", |g| nan_positions(g, differing))
        .cases("signed-zeros", move |g| survey.with(data::signed_zeros).at(g, &[&[131]]));
    vec![diff]
}

/// The `target` of a state after each `step` along the axis.
pub(super) fn reference<State: Clone>(
    call: &Call,
    dtype: DType,
    initial: State,
    step: impl Fn(&mut State, Scalar),
    target: impl Fn(&State) -> Target,
) -> Verdict {
    let (x, axis) = (call.array(0), places::required_axis(call)?);
    let extra = usize::from(call.flag("include_initial").unwrap_or(false));
    let shape = places::with_length(x.shape(), axis, x.shape()[axis] + extra);
    let (starts, steps) = places::lanes(x.shape(), &[axis]);
    let (out_starts, out_steps) = places::lanes(&shape, &[axis]);
    let mut targets = vec![target(&initial); shape.iter().product()];
    for (start, out_start) in starts.iter().zip(out_starts) {
        let mut state = initial.clone();
        for (from, to) in steps.iter().zip(&out_steps[extra..]) {
            step(&mut state, x.get(start + from));
            targets[out_start + to] = target(&state);
        }
    }
    Ok(Expected::from_fn(dtype, &shape, move |at| targets[at].clone()))
}

/// Adds the checks of a cumulative function. `wide` gives three values that need every bit.
pub(super) fn checks(definition: Definition, data: Data, wide: Data) -> Definition {
    Survey::new(data, calls)
        .checks(definition)
        .cases("keywords", move |g| keywords(g, data))
        .cases("dtype-keyword", move |g| reduction::dtype_keyword(g, wide))
        .cases("precision", move |g| Survey::new(wide, calls).at(g, &[&[3], &[3, 3]]))
        .cases("nan-positions", move |g| nan_positions(g, data))
        .cases("special-cases", move |g| {
            [[1, 0], [-1, 1]].into_iter().for_each(|others| reduction::landmarks_among(g, others));
            let specials: &[f64] =
                if g.dtype.is_float() { &[f64::NAN, f64::INFINITY, -0.0] } else { &[0.0] };
            for &special in specials {
                for (length, at) in [(1, 0), (67, 0), (67, 31), (67, 66), (4099, 2048)] {
                    g.push(g.call().arg(data(g, &[length]).with(at, special)));
                }
            }
        })
}

/// A NaN in each lane of a vector and its tail.
fn nan_positions(g: &mut Cases, data: Data) {
    if g.dtype.is_float() {
        let x = data(g, &[35]);
        (0..35).for_each(|at| g.push(g.call().arg(x.with(at, f64::NAN))));
    }
}

/// Along each axis.
pub(super) fn calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let along = |(_, axis)| g.call().arg(x.clone()).maybe("axis", (x.ndim() > 1).then_some(axis));
    survey::each_axis(x).map(along).collect()
}

fn keywords(g: &mut Cases, data: Data) {
    let call = g.call().arg(data(g, &[2, 3, 4]));
    survey::every_axis(g, &call.clone().kw("include_initial", true));
    g.push(call.clone().kw("include_initial", false).kw("axis", -1));
    g.push(call);
    g.push(g.call().arg(data(g, &[])));
    let long = if survey::is_foremost(g) { LARGE } else { 4099 };
    for shape in [&[0][..], &[1], &[67], &[long], &[0, 3], &[19, 5]] {
        for call in calls(g, &data(g, shape)) {
            let layouts = [Layout::Contiguous, Layout::Mixed];
            g.push_in(&layouts[..shape.len()], &call.kw("include_initial", true));
        }
    }
}

fn diff(cx: &Context, call: &Call) -> Verdict {
    let x = call.array(0);
    let (dtype, axis) = (x.dtype(), places::axis(integer(call, "axis").unwrap_or(-1), x.ndim())?);
    let named = |name| call.get(name).and_then(Value::as_array);
    let parts = [named("prepend"), Some(x), named("append")];
    let whole = places::joined(&parts.into_iter().flatten().cloned().collect::<Vec<_>>(), axis)?;
    let order = usize::try_from(integer(call, "n").unwrap_or(1)).map_err(|_| our_error())?;
    let length = whole.shape()[axis].checked_sub(order);
    let shape = places::with_length(x.shape(), axis, length.unwrap_or(0));

    // Nothing stands for a difference that is not specified.
    let subtract = |a: Option<Scalar>, b: Option<Scalar>| {
        let exact: Scalar = match dtype.is_int() {
            true => (a?.int() - b?.int()).into(),
            false => (a?.complex() - b?.complex()).into(),
        };
        let rounded = exact.cast(dtype);
        let is_specified =
            if dtype.is_int() { rounded == exact } else { data::normal(cx, rounded).same(rounded) };
        (is_specified || cx.profile.strict).then_some(rounded)
    };
    let (starts, steps) = places::lanes(whole.shape(), &[axis]);
    let (out_starts, out_steps) = places::lanes(&shape, &[axis]);
    let mut values = vec![None; shape.iter().product()];
    for (start, out_start) in starts.iter().zip(out_starts) {
        let mut lane: Vec<_> = steps.iter().map(|step| Some(whole.get(start + step))).collect();
        for _ in 0..order {
            (1..lane.len()).for_each(|i| lane[i - 1] = subtract(lane[i], lane[i - 1]));
            lane.pop();
        }
        out_steps.iter().zip(lane).for_each(|(step, value)| values[out_start + step] = value);
    }
    // The signs of complex zeros are a matter for the checks of `subtract`.
    let is_signed = cx.profile.strict || dtype.kind() != Kind::Complex;
    let exact = if is_signed { Target::Exact } else { Target::Equal };
    let target = move |at: usize| values[at].map_or(Target::Any, exact);
    Ok(decided_if(length.is_none(), Expected::from_fn(dtype, &shape, target)))
}

fn differing(g: &Cases, shape: &[usize]) -> HostArray {
    g.array(shape, if g.dtype.is_int() { Fill::Whole(-60, 60) } else { Fill::Moderate })
}

fn diff_keywords(g: &mut Cases) {
    let shape = [3, 4, 5];
    let call = g.call().arg(data::moderate(g, &shape));
    survey::every_axis(g, &call);
    (-1..7).for_each(|order| g.push(call.clone().kw("n", order)));
    for axis in 0..3 {
        let edge = |length| data::moderate(g, &places::with_length(&shape, axis, length));
        let (before, after, none) = (edge(1), edge(2), edge(0));
        let call = call.clone().kw("axis", axis);
        g.push(call.clone().kw("n", 2));
        g.push(call.clone().kw("prepend", before.clone()));
        g.push(call.clone().kw("append", after.clone()).kw("prepend", none));
        let both = call.kw("prepend", before).kw("append", after).kw("n", axis + 1);
        g.push_in(&[Layout::Contiguous, Layout::Mixed], &both);
    }
    g.push(call.kw("prepend", data::moderate(g, &[3, 3, 5])));
    // Differences of unsigned integers are specified only while they are not negative.
    let cubes = HostArray::vector(g.dtype, (0..5).map(|i| i * i * i));
    let dtype = g.dtype;
    let edge = |value: i32| HostArray::vector(dtype, [value]);
    let rising = g.call().arg(cubes).kw("prepend", edge(0)).kw("append", edge(125));
    (1..4).for_each(|order| g.push(rising.clone().kw("n", order)));
    let long = data::moderate(g, &[if survey::is_foremost(g) { LARGE } else { 1031 }]);
    g.push(g.call().arg(long).kw("n", 2).kw("prepend", edge(3)).kw("append", edge(5)));
}
