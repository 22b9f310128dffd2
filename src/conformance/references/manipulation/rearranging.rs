//! The manipulation functions that take one array.

use crate::conformance::references::prelude::*;

type Rearrange = fn(&Call, &HostArray) -> Expectation;

pub(super) fn definitions() -> Vec<Definition> {
    let function = |name, reference: Rearrange, calls, arguments: fn(&mut Cases)| {
        let definition = define(name, move |_, call| reference(call, call.array(0)));
        ArrayCases::of(calls).checks(definition).once("arguments", arguments)
    };
    vec![
        function("broadcast_to", broadcast_to, broadcast_calls, broadcast_arguments),
        function("expand_dims", expand_dims, expand_calls, expand_arguments)
            .once("axis-tuples", expand_tuples),
        function("flip", flip, reduction::calls, flip_arguments),
        function("moveaxis", moveaxis, move_calls, move_arguments),
        function("permute_dims", permute_dims, permute_calls, permute_arguments),
        function("repeat", repeat, repeat_calls, repeat_arguments)
            .cases("counts", |g| ArrayCases::of(counted_calls).short_and_long(g))
            .once("count-dtypes", count_dtypes),
        function("reshape", reshape, reshape_calls, reshape_arguments)
            .cases("copy", reshape_copies),
        function("roll", roll, roll_calls, roll_arguments).once("one-shift", |g| {
            for shift in [1, -2, 7] {
                with_tuples(
                    g,
                    &on(g, &[3, 4, 5]).arg(shift),
                    "axis",
                    &[&[2, 0], &[1], &[0, 1, -1]],
                );
            }
        }),
        function("squeeze", squeeze, squeeze_calls, squeeze_arguments),
        function("tile", tile, tile_calls, tile_arguments),
        function("unstack", unstack, unstack_calls, |g| {
            let call = on(g, &[2, 3, 4]);
            axes::every_axis(g, &call);
            g.push(call);
        }),
    ]
}

/// A call on distinct elements.
fn on(g: &Cases, shape: &[usize]) -> Call {
    g.call().arg(samples::scattered(g, shape))
}

/// Adds the call with each tuple as the argument `name`.
fn with_tuples(g: &mut Cases, call: &Call, name: &'static str, tuples: &[&[i64]]) {
    tuples.iter().for_each(|&tuple| g.push(call.clone().kw(name, tuple)));
}

fn argument<'a>(call: &'a Call, name: &str) -> Result<&'a Value, Expected> {
    call.get(name).ok_or(Expected::Open)
}

fn broadcast_to(call: &Call, x: &HostArray) -> Expectation {
    exactly(arrays::broadcast_to(x, &lengths(argument(call, "shape")?))?)
}

fn broadcast_calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let grown = x.shape().iter().map(|&length| if length == 1 { 3 } else { length });
    let copies = if x.size() > 100_000 { 1 } else { 2 };
    vec![g.call().arg(x.clone()).arg([copies].into_iter().chain(grown).collect::<Vec<_>>())]
}

fn broadcast_arguments(g: &mut Cases) {
    let shapes: [&[i64]; 9] =
        [&[3, 1], &[3, 4], &[3, 0], &[0, 3, 1], &[2, 3, 67], &[3, 200_003], &[1, 1], &[3], &[4, 3]];
    with_tuples(g, &on(g, &[3, 1]), "shape", &shapes);
    with_tuples(g, &on(g, &[]), "shape", &[&[], &[0], &[2, 3]]);
}

fn expand_dims(call: &Call, x: &HostArray) -> Expectation {
    let given = argument(call, "axis")?;
    let ndim = x.ndim() + given.items().len();
    let mut added = axes::several(Some(given), ndim)?;
    added.sort();
    let mut shape = x.shape().to_vec();
    added.into_iter().for_each(|axis| shape.insert(axis, 1));
    exactly(reshaped(x, &shape))
}

fn expand_calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let ndim = x.ndim() as i64 + 1;
    vec![g.call().arg(x.clone()).kw("axis", g.draw(0..2 * ndim as usize) as i64 - ndim)]
}

fn expand_arguments(g: &mut Cases) {
    axes::every_axis(g, &on(g, &[2, 3]));
    g.push(on(g, &[2, 3]).arg(1));
}

fn expand_tuples(g: &mut Cases) {
    for pair in 0..100 {
        g.push(on(g, &[2, 3]).kw("axis", vec![pair / 10 - 5, pair % 10 - 5]));
    }
    with_tuples(g, &on(g, &[2, 3]), "axis", &[&[], &[1], &[4, 0, -3]]);
}

fn flip(call: &Call, x: &HostArray) -> Expectation {
    let mut bits = x.bits();
    axes::several(call.get("axis"), x.ndim())?.into_iter().for_each(|i| bits.invert_axis(Axis(i)));
    exactly(HostArray::from_bits(x.dtype(), &bits))
}

fn flip_arguments(g: &mut Cases) {
    let call = on(g, &[2, 3, 4]);
    axes::every_axis(g, &call);
    with_tuples(g, &call, "axis", &[&[1], &[0, 2], &[-1, 1], &[2, 0, 1], &[], &[0, -3], &[0, 3]]);
    g.push(call.kw("axis", Value::None));
}

fn moveaxis(call: &Call, x: &HostArray) -> Expectation {
    let sources = axes::several(call.get("source"), x.ndim())?;
    let destinations = axes::several(call.get("destination"), x.ndim())?;
    if sources.len() != destinations.len() {
        return Err(our_error());
    }
    let mut others = (0..x.ndim()).filter(|axis| !sources.contains(axis));
    let moved = |place| destinations.iter().position(|&axis| axis == place).map(|at| sources[at]);
    let order: Vec<usize> =
        (0..x.ndim()).filter_map(|place| moved(place).or_else(|| others.next())).collect();
    exactly(arrays::permuted(x, &order))
}

fn move_calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    Vec::from_iter((x.ndim() > 1).then(|| g.call().arg(x.clone()).arg(0).arg(-1)))
}

fn move_arguments(g: &mut Cases) {
    for pair in 0..64 {
        g.push(on(g, &[2, 3, 4]).arg(pair / 8 - 4).arg(pair % 8 - 4));
    }
    let call = on(g, &[2, 3, 4, 5]);
    for pair in 0..16 {
        for sources in [vec![0, 1], vec![-1, 1], vec![2, 0]] {
            g.push(call.clone().arg(sources).arg(vec![pair / 4, pair % 4 - 4]));
        }
    }
    g.push(call.clone().arg(vec![3, 0, 1, 2]).arg(vec![1, 3, 0, 2]));
    g.push(call.arg(vec![0, 1]).arg(vec![2]));
    g.push(on(g, &[3]).arg(0).arg(-1));
}

fn permute_dims(call: &Call, x: &HostArray) -> Expectation {
    let order = axes::several(call.get("axes"), x.ndim())?;
    if order.len() == x.ndim() { exactly(arrays::permuted(x, &order)) } else { Err(our_error()) }
}

/// A rotation, which in three dimensions is not its own inverse.
fn permute_calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let rotated: Vec<usize> = (1..=x.ndim()).map(|axis| axis % x.ndim()).collect();
    vec![g.call().arg(x.clone()).arg(rotated)]
}

fn permute_arguments(g: &mut Cases) {
    for shape in [[2, 3, 4], [3, 3, 3]] {
        let call = on(g, &shape);
        (0..27).for_each(|i| g.push(call.clone().arg(vec![i / 9, i / 3 % 3, i % 3])));
        with_tuples(
            g,
            &call,
            "axes",
            &[&[-1, 0, -2], &[-3, -1, 1], &[0, 1, 3], &[0, 1, -4], &[1, 0]],
        );
    }
}

fn repeat(call: &Call, x: &HostArray) -> Expectation {
    let (x, axis) = match integer(call, "axis") {
        Some(axis) => (x.clone(), axes::one(axis, x.ndim())?),
        None => (flat(x), 0),
    };
    let counts = arrays::operand(argument(call, "repeats")?, DType::Int64);
    let counts = arrays::broadcast_to(&counts, &[x.shape()[axis]]).map_err(Expected::decided)?;
    let mut indices = Vec::new();
    for (index, count) in counts.iter().enumerate() {
        let count = usize::try_from(count.int()).map_err(|_| our_error())?;
        indices.extend(std::iter::repeat_n(index, count));
    }
    exactly(arrays::selected(&x, axis, &indices))
}

fn repeat_calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    reduction::calls(g, x).into_iter().map(|call| call.arg(2)).collect()
}

fn counted_calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let counted = |length| g.call().arg(x.clone()).arg(samples::indices(g, &[length], 4));
    let along =
        axes::each_axis(x).map(|(axis, signed)| counted(x.shape()[axis]).kw("axis", signed));
    along.chain([counted(x.size())]).collect()
}

fn repeat_arguments(g: &mut Cases) {
    axes::every_axis(g, &on(g, &[2, 3, 4]).arg(3));
    for count in [0, 1, 67, 100_003, -1] {
        g.push(on(g, &[2, 2]).arg(count));
        g.push(on(g, &[2, 2]).arg(HostArray::vector(g.profile.default_int, [count])).kw("axis", 1));
    }
    g.push(on(g, &[3]).arg(samples::indices(g, &[2], 3)).kw("axis", Value::None));
    g.push(g.call().arg(samples::awkward(g, &[LARGE])).arg(samples::indices(g, &[LARGE], 3)));
    for call in counted_calls(g, &samples::scattered(g, &[5, 7])) {
        g.push_in(&Layout::ALL, &call);
    }
}

/// The counts add up to more than the narrow dtypes hold.
fn count_dtypes(g: &mut Cases) {
    for &dtype in DType::ALL.iter().filter(|dtype| dtype.is_int()) {
        g.push(on(g, &[5]).arg(HostArray::vector(dtype, [100, 0, 127, 1, 99])));
    }
}

fn reshape(call: &Call, x: &HostArray) -> Expectation {
    let given = argument(call, "shape")?.ints();
    let known: i64 = given.iter().filter(|&&length| length != -1).product();
    let inferred = (x.size() as i64).checked_div(known);
    let length =
        |&length: &i64| usize::try_from(if length == -1 { inferred? } else { length }).ok();
    let shape: Vec<usize> =
        given.iter().map(length).collect::<Option<_>>().ok_or_else(our_error)?;
    if shape.iter().product::<usize>() != x.size() || given.iter().filter(|&&n| n == -1).count() > 1
    {
        return Err(our_error());
    }
    let same = Expected::exactly(reshaped(x, &shape));
    Ok(match (call.flag("copy"), x.layout, x.shape(), &shape[..]) {
        (Some(true) | None, ..) | (_, Layout::Contiguous, ..) => same,
        // No strides can express this, but another library's transpose may have been a copy.
        (_, Layout::Transposed, [(2..), (2..)], [_]) => our_error(),
        _ => Expected::Open,
    })
}

fn reshape_calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let shape: Vec<i64> = match x.shape() {
        [] => vec![1],
        [length] => vec![1, *length as i64],
        shape => shape.iter().rev().map(|&length| length as i64).collect(),
    };
    let flattened = (x.ndim() > 1).then_some(vec![-1]);
    [shape].into_iter().chain(flattened).map(|shape| g.call().arg(x.clone()).arg(shape)).collect()
}

fn reshape_arguments(g: &mut Cases) {
    let call = on(g, &[2, 3, 4]);
    let valid: [&[i64]; 7] =
        [&[24], &[6, 4], &[2, 12], &[-1, 2], &[3, -1, 2], &[1, 2, 3, 2, 2, 1], &[2, 3, 4]];
    for shape in valid {
        g.push_in(&Layout::ALL, &call.clone().arg(shape));
    }
    with_tuples(g, &call, "shape", &[&[4, 6], &[25], &[-1, 5], &[-1, -1], &[-2, 12], &[0, -1]]);
    with_tuples(g, &on(g, &[1, 1]), "shape", &[&[], &[-1]]);
    with_tuples(g, &on(g, &[0, 3]), "shape", &[&[5, 0], &[-1, 2], &[-1, 0]]);
}

fn reshape_copies(g: &mut Cases) {
    let call = g.call().arg(g.array(&[2, 3], Fill::Whole(1, 9))).arg(vec![6]);
    for copy in [None, Some(true), Some(false)] {
        g.push_in(&[Layout::Contiguous, Layout::Transposed], &call.clone().kw("copy", copy));
    }
    g.push(call.kw("copy", true).in_form(Form::Overwriting));
    let same_shape = g.call().arg(samples::constant(g.dtype, &[3], 1)).arg(vec![3]);
    g.push(same_shape.kw("copy", true).in_form(Form::Overwriting));
}

fn roll(call: &Call, x: &HostArray) -> Expectation {
    let shift = argument(call, "shift")?;
    let (source, axes) = match call.get("axis") {
        Some(axes) => (x.clone(), axes::several(Some(axes), x.ndim()).map_err(open_if_ours)?),
        None => (flat(x), vec![0]),
    };
    let shifts =
        if shift.as_scalar().is_some() { shift.ints().repeat(axes.len()) } else { shift.ints() };
    if shifts.len() != axes.len() {
        return Err(our_error());
    }
    let moves = axes.into_iter().zip(shifts);
    exactly(reshaped(&moves.fold(source, |x, (axis, by)| arrays::rolled(&x, axis, by)), x.shape()))
}

/// An axis that is named twice may as well be shifted twice.
fn open_if_ours(error: Expected) -> Expected {
    if matches!(error, Expected::Refusal) { error } else { Expected::Open }
}

fn roll_calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let shifted = |call: Call| call.arg(g.pick(&[1, -1, 7, -11, x.size() as i64 / 3 + 1]));
    reduction::calls(g, x).into_iter().map(shifted).collect()
}

fn roll_arguments(g: &mut Cases) {
    let call = on(g, &[3, 4, 5]);
    axes::every_axis(g, &call.clone().arg(1));
    for shift in (-8..=8i64).chain([(1 << 32) + 1, -(1 << 53) - 1]) {
        g.push(on(g, &[7]).kw("shift", shift));
        g.push(call.clone().arg(shift).kw("axis", Value::None));
    }
    with_tuples(
        g,
        &call.clone().arg(vec![1, -2]),
        "axis",
        &[&[0, 2], &[-1, 1], &[1, 0], &[0, 3], &[0, 1, 2]],
    );
    g.push_in(&Layout::ALL, &call.arg(vec![2, 5, -1]).kw("axis", vec![0, 1, 2]));
}

fn squeeze(call: &Call, x: &HostArray) -> Expectation {
    let axes = axes::several(Some(argument(call, "axis")?), x.ndim())?;
    if axes.iter().any(|&axis| x.shape()[axis] != 1) {
        return Err(our_error());
    }
    let kept = (0..x.ndim()).filter(|axis| !axes.contains(axis));
    exactly(reshaped(x, &kept.map(|axis| x.shape()[axis]).collect::<Vec<_>>()))
}

fn squeeze_calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let (mut shape, axis) = (x.shape().to_vec(), g.draw(0..x.ndim() + 1));
    shape.insert(axis, 1);
    vec![g.call().arg(reshaped(x, &shape).laid_out(x.layout)).arg(axis)]
}

fn squeeze_arguments(g: &mut Cases) {
    axes::every_axis(g, &on(g, &[1, 3, 1]));
    let tuples: [&[i64]; 8] =
        [&[0], &[0, 2], &[-1, 0], &[4, -3, 0], &[], &[0, 1], &[0, -5], &[0, 5]];
    with_tuples(g, &on(g, &[1, 2, 1, 3, 1]), "axis", &tuples);
}

fn tile(call: &Call, x: &HostArray) -> Expectation {
    let counts = lengths(argument(call, "repetitions")?);
    let ndim = counts.len().max(x.ndim());
    let padded = |lengths: &[usize]| [&vec![1; ndim - lengths.len()], lengths].concat();
    // Each axis gets a new one before it, along which it is broadcast.
    let pairs = || padded(&counts).into_iter().zip(padded(x.shape()));
    let spaced = reshaped(x, &Vec::from_iter(pairs().flat_map(|(_, length)| [1, length])));
    let tiled = spaced.broadcast(&Vec::from_iter(pairs().flat_map(<[usize; 2]>::from)));
    exactly(reshaped(&tiled, &Vec::from_iter(pairs().map(|(count, length)| count * length))))
}

fn tile_calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let counts = if x.size() > 10_000 { vec![2] } else { vec![2, 3] };
    vec![g.call().arg(x.clone()).arg(counts)]
}

fn tile_arguments(g: &mut Cases) {
    let all: [&[usize]; 9] =
        [&[], &[1], &[3], &[0], &[3, 1], &[1, 1], &[2, 0], &[3, 1, 2], &[2, 1, 2, 2]];
    for counts in all {
        g.push(on(g, &[2, 3]).arg(counts));
        g.push(on(g, &[]).arg(counts));
    }
    g.push(on(g, &[2, 3]).arg(vec![263, 337]));
}

fn unstack(call: &Call, x: &HostArray) -> Expectation {
    let axis = axes::one(integer(call, "axis").unwrap_or(0), x.ndim())?;
    let bits = x.bits();
    let slices = bits.axis_iter(Axis(axis)).map(|slice| HostArray::from_bits(x.dtype(), &slice));
    exactly(slices.collect::<Vec<_>>())
}

/// Only along axes that give a moderate number of arrays.
fn unstack_calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let most =
        x.shape().iter().min().map_or(0, |&least| if x.ndim() > 1 { least } else { 0 }).max(20);
    let short = axes::each_axis(x).filter(|&(axis, _)| x.shape()[axis] <= most);
    short.map(|(_, axis)| g.call().arg(x.clone()).kw("axis", axis)).collect()
}
