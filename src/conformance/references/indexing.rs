//! `take` and `take_along_axis`.

use super::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    let checks = |definition, calls: Calls| {
        ArrayCases::of(calls)
            .checks(definition)
            .cases("negative-indices", move |g| negative_indices(g, calls))
            .once("index-dtypes", index_dtypes)
            .once("arguments", arguments)
    };
    vec![
        checks(define("take", take), take_calls),
        checks(define("take_along_axis", take_along_axis), along_calls)
            .cases("broadcasting", broadcasting),
    ]
}

fn take(_: &Context, call: &Call) -> Expectation {
    let (x, indices) = (call.array(0), call.array(1));
    // Unlike its neighbours, `take` does not have to refuse an axis that is out of range.
    let axis = axes::required(call).map_err(Expected::decided)?;
    if indices.ndim() != 1 {
        return Err(Expected::Open);
    }
    exactly(arrays::selected(x, axis, &axes::indices(indices, x.shape()[axis])?))
}

fn take_along_axis(cx: &Context, call: &Call) -> Expectation {
    let (x, indices) = (call.array(0), call.array(1));
    let axis = axes::one(integer(call, "axis").unwrap_or(-1), x.ndim())?;
    if indices.ndim() != x.ndim() {
        return Err(our_error());
    }
    let (length, across) = (x.shape()[axis], arrays::with_length(x.shape(), axis, 1));
    let shape = broadcast_shapes([&across[..], indices.shape()]).ok_or_else(our_error)?;
    let lane_by_lane = indices.broadcast(&shape).rearranged(|x| arrays::merged_last(x, &[axis]));
    let mut indices_left = axes::indices(&lane_by_lane, length)?.into_iter();
    let source = x.broadcast(&arrays::with_length(&shape, axis, length)).bits();
    let taken = arrays::map_lanes(&source, axis, shape[axis], &mut |lane| {
        indices_left.by_ref().take(shape[axis]).map(|index| lane[index]).collect()
    });
    let is_open = indices.dtype() != cx.profile.default_index;
    Ok(decided_if(is_open, Expected::exactly(HostArray::from_bits(x.dtype(), &taken))))
}

/// About as many indices as the axis is long, but never just as many.
fn count(length: usize) -> usize {
    if length == 0 { 0 } else { length + 2 }
}

fn take_calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let along = |(axis, signed): (usize, i64)| {
        let indices = samples::indices(g, &[count(x.shape()[axis])], x.shape()[axis]);
        g.call().arg(x.clone()).arg(indices).maybe("axis", (x.ndim() > 1).then_some(signed))
    };
    axes::each_axis(x).map(along).collect()
}

fn along_calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let along = |(axis, signed): (usize, i64)| {
        let length = x.shape()[axis];
        let indices =
            samples::indices(g, &arrays::with_length(x.shape(), axis, count(length)), length);
        g.call().arg(x.clone()).arg(indices).kw("axis", signed)
    };
    axes::each_axis(x).map(along).collect()
}

fn negative_indices(g: &mut Cases, calls: Calls) {
    for shape in [&[1][..], &[67], &[70_001], &[5, 5]] {
        for call in calls(g, &samples::awkward(g, shape)) {
            let signed = |x: &HostArray| {
                samples::signed_indices(g, x.shape(), shape[0])
                    .with(0, -1)
                    .with(1, -(shape[0] as i64))
            };
            g.push(call.map_array(1, signed));
        }
    }
}

/// The axis is longer than the narrow dtypes can count, which matters for negative indices.
fn index_dtypes(g: &mut Cases) {
    for &dtype in DType::ALL.iter().filter(|dtype| dtype.is_int()) {
        let indices = g.array_of(dtype, &[67], Fill::Whole(-300, 299));
        g.push(g.call().arg(samples::scattered(g, &[300])).arg(indices));
    }
}

fn arguments(g: &mut Cases) {
    let indices = |g: &Cases, shape: &[usize], values: &[i64]| {
        HostArray::vector(g.profile.default_index, values.to_vec()).cycled(shape)
    };
    let shape: &[usize] = if g.spec.name == "take" { &[5] } else { &[3, 3, 3] };
    let call =
        g.call().arg(samples::scattered(g, &[3, 3, 3])).arg(indices(g, shape, &[2, 0, 1, 1, 0]));
    axes::every_axis(g, &call);
    g.push(call);
    let vector = g.call().arg(samples::scattered(g, &[4]));
    for values in [&[][..], &[3], &[0, 1, 2, 3], &[0, 4], &[-5], &[1 << 32], &[i64::MIN]] {
        g.push(vector.clone().arg(indices(g, &[values.len()], values)).kw("axis", 0));
    }
    g.push(vector.arg(samples::indices(g, &[LARGE], 4)));
}

fn broadcasting(g: &mut Cases) {
    let pairs = [
        ([3, 4, 5], [1, 1, 2]),
        ([1, 4, 5], [3, 1, 7]),
        ([3, 1, 5], [3, 4, 1]),
        ([3, 4, 5], [2, 4, 2]),
    ];
    for (mut shape, mut of_indices) in pairs {
        for axis in [2, 0, 1] {
            let indices = samples::indices(g, &of_indices, 5);
            g.push(g.call().arg(samples::awkward(g, &shape)).arg(indices).kw("axis", axis));
            shape.rotate_right(1);
            of_indices.rotate_right(1);
        }
    }
}
