//! The manipulation functions that take several arrays or shapes.

use crate::conformance::references::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    vec![
        ArrayCases::of(concat_calls)
            .checks(define("concat", concat))
            .once("arguments", arguments)
            .cases("promotion", promotion),
        ArrayCases::of(stack_calls)
            .checks(define("stack", stack))
            .once("arguments", arguments)
            .cases("promotion", promotion),
        ArrayCases::of(broadcast_calls).checks(define("broadcast_arrays", broadcast_arrays)).once(
            "arguments",
            |g| {
                for shapes in shape_sets().into_iter().filter(|shapes| !shapes.is_empty()) {
                    g.push(
                        shapes
                            .iter()
                            .fold(g.call(), |call, shape| call.arg(samples::scattered(g, shape))),
                    );
                }
                for &dtype in DType::ALL.iter() {
                    g.push(g.call().arg(samples::scattered(g, &[2, 1])).arg(g.array_of(
                        dtype,
                        &[3],
                        Fill::Moderate,
                    )));
                }
            },
        ),
        define("broadcast_shapes", |_, call| {
            let shapes: Vec<Vec<usize>> = call.args().iter().map(lengths).collect();
            exactly(broadcast_shapes(shapes.iter().map(Vec::as_slice)).ok_or_else(our_error)?)
        })
        .once("arguments", |g| {
            let wide = vec![vec![(1 << 31) + 1, 1], vec![3]];
            let deep = vec![vec![2, 1, 3, 1, 2, 1, 3, 1], vec![4, 1, 5, 1, 4, 1, 5]];
            for shapes in shape_sets().into_iter().chain([wide, deep]) {
                g.push(shapes.into_iter().fold(g.call(), Call::arg));
            }
        })
        .drawn(|cx| {
            let call = cx.call();
            strategies::broadcastable(3)
                .prop_map(move |shapes| shapes.into_iter().fold(call.clone(), Call::arg))
        }),
    ]
}

/// The arrays of the first argument, in their common dtype.
fn promoted(cx: &Context, call: &Call) -> Result<Vec<HostArray>, Expected> {
    let arrays = call.args()[0].items();
    let dtype = common_dtype(cx, arrays.iter().copied())?;
    Ok(arrays.into_iter().map(|x| arrays::operand(x, dtype)).collect())
}

fn concat(cx: &Context, call: &Call) -> Expectation {
    let arrays = promoted(cx, call)?;
    if call.keywords().contains(&("axis", Value::None)) {
        return exactly(arrays::joined(&arrays.iter().map(flat).collect::<Vec<_>>(), 0)?);
    }
    let axis = axes::one(integer(call, "axis").unwrap_or(0), arrays[0].ndim())?;
    exactly(arrays::joined(&arrays, axis)?)
}

fn stack(cx: &Context, call: &Call) -> Expectation {
    let arrays = promoted(cx, call)?;
    let mut shape = arrays[0].shape().to_vec();
    if arrays.iter().any(|x| x.shape() != shape) {
        return Err(our_error());
    }
    let axis = axes::one(integer(call, "axis").unwrap_or(0), shape.len() + 1)?;
    shape.insert(axis, 1);
    exactly(arrays::joined(&arrays.iter().map(|x| reshaped(x, &shape)).collect::<Vec<_>>(), axis)?)
}

fn concat_calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let between =
        |shape: &[usize]| vec![samples::awkward(g, shape), x.clone(), samples::awkward(g, shape)];
    let along = |(axis, signed)| {
        g.call().arg(between(&arrays::with_length(x.shape(), axis, 1))).kw("axis", signed)
    };
    let flattened = (x.ndim() != 1).then(|| g.call().arg(between(&[2, 3])).kw("axis", Value::None));
    axes::each_axis(x).map(along).chain(flattened).collect()
}

fn stack_calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let call = g.call().arg(vec![x.clone(), samples::awkward(g, x.shape())]);
    let axes = if x.size() > 100_000 { vec![-(x.ndim() as i64 % 2)] } else { vec![0, -1] };
    axes.into_iter().map(|axis| call.clone().kw("axis", axis)).collect()
}

fn arguments(g: &mut Cases) {
    let arrays = |g: &Cases, shapes: &[&[usize]]| -> Vec<Value> {
        shapes.iter().map(|shape| samples::scattered(g, shape).into()).collect()
    };
    let shape: &[usize] = if g.spec.name == "stack" { &[2, 3] } else { &[2, 3, 4] };
    for count in [1, 2, 4, 67] {
        let call = g.call().arg(Value::List(arrays(g, &vec![shape; count])));
        axes::every_axis(g, &call);
        g.push(call);
    }
    let uneven: [&[&[usize]]; 5] =
        [&[&[2, 3], &[0, 3], &[1, 3]], &[&[2, 0], &[2, 3]], &[&[2, 3], &[3, 2]], &[&[], &[]], &[]];
    for shapes in uneven {
        for axis in [0, 1] {
            g.push(g.call().arg(arrays(g, shapes)).kw("axis", axis));
        }
    }
}

fn promotion(g: &mut Cases) {
    for other in g.partners() {
        let [own, theirs] =
            [g.dtype, other].map(|dtype| samples::promotable(g, dtype, samples::PROMOTABLE));
        g.push(g.call().arg(vec![own.clone(), theirs.clone()]));
        g.push_in(
            &[Layout::Stepped],
            &g.call().arg(vec![own.clone(), own.clone(), theirs.clone()]),
        );
        if g.spec.name == "concat" {
            // An empty array still takes part in promotion, and so does a 0-d one.
            g.push(g.call().arg(vec![own.clone(), theirs.narrowed(0, 0..0)]));
            g.push(g.call().arg(vec![own, theirs.gather(&[], [1])]).kw("axis", Value::None));
        }
    }
}

fn broadcast_arrays(_: &Context, call: &Call) -> Expectation {
    let shape = arrays::broadcast(call.arrays())?;
    exactly(call.arrays().into_iter().map(|x| x.broadcast(&shape)).collect::<Vec<_>>())
}

fn broadcast_calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let mut shape = vec![1; x.ndim()];
    shape.insert(0, if x.size() > 10_000 { 1 } else { 2 });
    vec![g.call().arg(x.clone()).arg(samples::awkward(g, &shape))]
}

/// Every pair of a few shapes, and some sets of other sizes.
fn shape_sets() -> Vec<Vec<Vec<usize>>> {
    let shapes: [&[usize]; 9] =
        [&[], &[0], &[1], &[3], &[2], &[2, 1], &[2, 3], &[0, 1], &[4, 1, 1]];
    let pairs = shapes.iter().flat_map(|a| shapes.map(|b| vec![a.to_vec(), b.to_vec()]));
    let others = [
        vec![],
        vec![vec![2, 3]],
        vec![vec![3], vec![2, 1], vec![], vec![4, 1, 1]],
        vec![vec![3], vec![1], vec![2]],
    ];
    pairs.chain(others).collect()
}
