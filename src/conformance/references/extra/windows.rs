//! `extra.sliding_window_view`.

use crate::conformance::references::prelude::*;

pub(super) fn sliding_window_view() -> Definition {
    let definition = define("extra.sliding_window_view", reference);
    ArrayCases::of(calls).checks(definition).once("arguments", arguments)
}

fn reference(_: &Context, call: &Call) -> Expectation {
    let (x, window) = (call.array(0), call.args()[1].ints());
    let axes = call.get("axis").map_or((0..x.ndim() as i64).collect(), Value::ints);
    if axes.len() != window.len() {
        return Err(Expected::Refusal);
    }
    let mut windows = x.clone();
    for (axis, width) in axes.into_iter().zip(window) {
        let axis = axes::one(axis, x.ndim())?;
        let width = usize::try_from(width).map_err(|_| Expected::Refusal)?;
        let count = windows.shape()[axis].checked_sub(width).ok_or(Expected::Refusal)? + 1;
        let indices = Vec::from_iter((0..count).flat_map(|start| start..start + width));
        let mut shape = arrays::with_length(windows.shape(), axis, count);
        shape.insert(axis + 1, width);
        let split = reshaped(&arrays::selected(&windows, axis, &indices), &shape);
        windows = split.rearranged(|bits| arrays::merged_last(bits, &[axis + 1]));
    }
    exactly(windows)
}

/// Along each axis, and for a small array along all of them.
fn calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let (call, is_small) = (g.call().arg(x.clone()), x.size() < 10_000);
    let width = |length: usize| length.min(if is_small { 3 } else { 2 });
    let along = |(axis, signed)| call.clone().arg(width(x.shape()[axis])).kw("axis", signed);
    let whole = Vec::from_iter(x.shape().iter().copied().map(width));
    axes::each_axis(x).map(along).chain(is_small.then(|| call.clone().arg(whole))).collect()
}

fn arguments(g: &mut Cases) {
    let call = g.call().arg(samples::scattered(g, &[3, 4, 5]));
    for width in -1..=6 {
        axes::every_axis(g, &call.clone().arg(width));
    }
    let windows: [&[i64]; 5] = [&[], &[2], &[2, 3], &[3, 3], &[3, 1, 5]];
    let tuples: [&[i64]; 6] = [&[], &[1], &[2, 0], &[-1, -1], &[1, 1], &[0, 3]];
    for window in windows {
        let axes = tuples.map(Value::from).into_iter().chain([Value::None]);
        g.extend(with_each(call.clone().arg(window), "axis", axes));
    }
}
