//! `x[key]` and `x[key] = value`.

use crate::conformance::model::Slice;
use crate::conformance::references::prelude::*;
use crate::conformance::references::shared::selection::{Selection, select};

/// Lists the keys of one kind for an array of some shape.
type Keys = fn(&Cases, &[usize]) -> Vec<Value>;

pub(super) fn definitions() -> Vec<Definition> {
    let checks = |definition| {
        // The kinds of key are checked apart, since a library may lack one.
        let kind = |keys: Keys| move |g: &mut Cases| sample(g, keys);
        ArrayCases::of(|g, x| calls(g, x, basic_keys(g, x.shape())))
            .checks(definition)
            .once("slices", |g| every_slice(g, &[None, Some(1), Some(2), Some(3), Some(9)]))
            .once("negative-slices", |g| every_slice(g, &[Some(-1), Some(-2), Some(-9)]))
            .once("stop-before-first", |g| {
                add(g, &samples::scattered(g, &[4]), vec![slice(None, -5, -1), slice(2, -5, -2)])
            })
            .cases("negative-steps", kind(backward_keys))
            .cases("masks", kind(mask_keys))
            .cases("integer-arrays", kind(array_keys))
            .once("tuples", tuples)
            .once("two-ellipses", |g| {
                add(g, &samples::moderate(g, &[2, 3]), vec![vec![Value::Ellipsis; 2].into()])
            })
            .once("mixed-keys", mixed_keys)
    };
    vec![
        checks(define("__getitem__", getitem)),
        checks(define("__setitem__", setitem))
            .cases("assigned-values", assigned_values)
            .cases("mask-promotion", promotion_under_a_mask)
            .cases("shifts", shifts),
    ]
}

fn getitem(_: &Context, call: &Call) -> Expectation {
    let x = call.array(0);
    let Selection { shape, positions, is_open, .. } = select(x.shape(), &call.args()[1])?;
    Ok(decided_if(is_open, Expected::exactly(x.gather(&shape, positions))))
}

fn setitem(cx: &Context, call: &Call) -> Expectation {
    let (x, key, value) = (call.array(0), &call.args()[1], &call.args()[2]);
    let selection = select(x.shape(), key)?;
    let is_open = selection.is_open
        || selection.has_integer_arrays
        || key.items().contains(&&Value::None)
        || !Layout::DENSE.contains(&x.layout);
    Ok(decided_if(is_open, selection.assigned(cx, x, value)?))
}

fn slice(
    start: impl Into<Option<i64>>,
    stop: impl Into<Option<i64>>,
    step: impl Into<Option<i64>>,
) -> Value {
    Value::Slice(Slice { start: start.into(), stop: stop.into(), step: step.into() })
}

/// A read for each key, or a write of distinct values and one of a scalar.
fn calls(g: &Cases, x: &HostArray, keys: Vec<Value>) -> Vec<Call> {
    let with_key = |(at, key): (usize, Value)| {
        let call = g.call().arg(x.clone()).arg(key.clone());
        if g.spec.name == "__getitem__" {
            return vec![call];
        }
        let shape = select(x.shape(), &key).map_or(vec![], |selection| selection.shape);
        let scalar = (at == 0 && x.size() < 100_000)
            .then(|| call.clone().arg(g.draw(Fill::Moderate.of(g.dtype))));
        [call.arg(samples::awkward(g, &shape))].into_iter().chain(scalar).collect()
    };
    keys.into_iter().enumerate().flat_map(with_key).collect()
}

fn add(g: &mut Cases, x: &HostArray, keys: Vec<Value>) {
    g.extend(calls(g, x, keys));
}

fn sample(g: &mut Cases, keys: Keys) {
    let long = [sizes::long(g)];
    let grid = g.is_foremost().then(|| sizes::grid(g));
    let shapes = [&[][..], &[1], &[15], &[67], &[1031], &[19, 5], &long];
    for shape in shapes.into_iter().chain(grid.as_ref().map(|grid| &grid[..])) {
        add(g, &samples::awkward(g, shape), keys(g, shape));
    }
    let layouts = if g.is_principal() { &Layout::ALL[..] } else { &[Layout::Mixed] };
    for call in calls(g, &samples::awkward(g, &[3, 4, 5]), keys(g, &[3, 4, 5])) {
        g.push_in(layouts, &call);
    }
}

fn basic_keys(g: &Cases, shape: &[usize]) -> Vec<Value> {
    let inner = |&length: &usize| slice(length.min(1) as i64, None, None);
    let mut keys = vec![shape.iter().map(inner).collect::<Vec<_>>().into()];
    if let [first @ (1..), rest @ ..] = shape {
        let stepped = slice(None, -1, 2 + g.draw(0..2usize) as i64);
        let index = g.draw(0..2 * first) as i64 - *first as i64;
        keys.push(if rest.is_empty() {
            stepped
        } else {
            vec![index.into(), Value::Ellipsis].into()
        });
    }
    keys
}

fn backward_keys(_: &Cases, shape: &[usize]) -> Vec<Value> {
    let steps = (1..=shape.len() as i64).map(|step| slice(None, None, -step));
    vec![steps.collect::<Vec<_>>().into()]
}

/// Over the leading axes, and over all of them.
fn mask_keys(g: &Cases, shape: &[usize]) -> Vec<Value> {
    let is_small = shape.iter().product::<usize>() < 100;
    let ranks = usize::from(!is_small)..=shape.len();
    let drawn = ranks.map(|ndim| samples::mask(g, &shape[..ndim]));
    let uniform = [false, true].map(|holds| samples::constant(DType::Bool, shape, holds));
    drawn.chain(uniform.into_iter().filter(|_| is_small)).map(Value::from).collect()
}

fn array_keys(g: &Cases, shape: &[usize]) -> Vec<Value> {
    let indices =
        |of: &[usize], axis: usize| Value::from(samples::signed_indices(g, of, shape[axis]));
    let count = shape.iter().product::<usize>() + 2;
    let zipped: Vec<Value> = (0..shape.len()).map(|axis| indices(&[count], axis)).collect();
    match shape {
        [] => vec![],
        [_] => vec![zipped[0].clone(), indices(&[2, 3], 0), indices(&[], 0), indices(&[0], 0)],
        _ => {
            let outer = |axis| if axis == 1 { indices(&[3, 1], 1) } else { indices(&[4], axis) };
            let with_integer = [&[Value::from(-1)], &zipped[1..]].concat();
            vec![
                zipped.into(),
                (0..shape.len()).map(outer).collect::<Vec<_>>().into(),
                with_integer.into(),
            ]
        }
    }
}

fn every_slice(g: &mut Cases, steps: &[Option<i64>]) {
    let bounds = || (-4..=5).chain([-6, i64::MIN, 1 << 32]).map(Some).chain([None]);
    let x = samples::scattered(g, &[4]);
    for &step in steps {
        let slices = bounds().flat_map(|start| bounds().map(move |stop| slice(start, stop, step)));
        add(g, &x, slices.collect());
        add(g, &samples::scattered(g, &[0]), vec![slice(None, None, step), slice(0, 0, step)]);
    }
    add(g, &x, vec![slice(None, None, 0), slice(1, None, steps[1].map(|step| step << 32))]);
}

/// Every tuple of up to four items of each basic kind, with at most one ellipsis.
fn tuples(g: &mut Cases) {
    let items = [Value::from(-2), slice(1, None, None), Value::Ellipsis, Value::None];
    let tuple = |count: u32, code: usize| {
        (0..count).map(|at| items[code >> (2 * at) & 3].clone()).collect::<Vec<_>>()
    };
    let keys = (0..=4).flat_map(|count| (0..4usize.pow(count)).map(move |code| (count, code)));
    let keys = keys.map(|(count, code)| tuple(count, code));
    let keys = keys.filter(|key| key.iter().filter(|item| **item == Value::Ellipsis).count() < 2);
    add(g, &samples::scattered(g, &[3, 4]), keys.map(Value::from).collect());
    add(g, &samples::scattered(g, &[]), [&items[..], &[Value::Tuple(vec![])]].concat());
    add(g, &samples::scattered(g, &[3]), (-4..4i64).chain([1 << 32]).map(Value::from).collect());
    let masks = [&[2][..], &[3, 3], &[3, 4, 1]]
        .map(|shape| samples::constant(DType::Bool, shape, true).into());
    let unmatched = [2, 3].map(|length| samples::indices(g, &[length], 3));
    add(g, &samples::scattered(g, &[3, 4]), [&masks[..], &[unmatched.to_vec().into()]].concat());
}

/// Arrays and masks among other items, which the standard leaves open.
fn mixed_keys(g: &mut Cases) {
    let items = [
        Value::from(1),
        slice(None, None, -2),
        Value::None,
        Value::Ellipsis,
        HostArray::vector(DType::Int8, [-1, 0]).into(),
        HostArray::new(DType::UInt64, &[2, 1], [2, 0]).into(),
        HostArray::vector(DType::Bool, [true, false, true]).into(),
    ];
    let key = |code: usize| [1, 7, 49].map(|place| items[code / place % 7].clone()).to_vec().into();
    if g.profile.strict {
        add(g, &samples::scattered(g, &[3, 3, 3, 2]), (0..343).map(key).collect());
        let beyond = [(DType::Int64, 3), (DType::Int64, -4), (DType::UInt64, u64::MAX.into())];
        let beyond =
            beyond.map(|(dtype, index): (DType, i128)| HostArray::vector(dtype, [0, index]).into());
        add(g, &samples::scattered(g, &[3]), beyond.into());
    }
}

/// Scalars, arrays of other dtypes, and arrays that broadcast.
fn assigned_values(g: &mut Cases) {
    let x = samples::awkward(g, &[3, samples::PROMOTABLE]);
    let rows = g.call().arg(x).arg(vec![slice(None, None, 2), Value::Ellipsis]);
    for scalar in samples::scalars(g) {
        g.push(g.call().arg(samples::moderate(g, &[3])).arg(1).arg(scalar));
    }
    for other in g.partners() {
        g.push(rows.clone().arg(samples::promotable(g, other, samples::PROMOTABLE)));
    }
    for shape in [&[][..], &[1], &[2, 1], &[3, 1], &[2]] {
        g.push(rows.clone().arg(samples::awkward(g, shape)));
    }
}

/// The keys with which programs move an array along itself. `overlap` then takes the value from it.
fn shifts(g: &mut Cases) {
    let long = g.is_foremost().then(|| vec![sizes::long(g)]);
    for shape in [vec![37], vec![6, 6]].into_iter().chain(long) {
        let keys = [slice(1, None, None), slice(None, -1, None), slice(None, None, None)];
        let keys = keys.map(|key| vec![key, Value::Ellipsis].into());
        add(g, &samples::moderate(g, &shape), keys.into());
    }
}

fn promotion_under_a_mask(g: &mut Cases) {
    let x = samples::awkward(g, &[3, samples::PROMOTABLE]);
    let masked = g.call().arg(x).arg(HostArray::vector(DType::Bool, [true, false, true]));
    for other in g.partners() {
        g.push(masked.clone().arg(samples::promotable(g, other, samples::PROMOTABLE)));
    }
}
