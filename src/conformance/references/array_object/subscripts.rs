//! `x[key]` and `x[key] = value`.

use crate::conformance::model::Slice;
use crate::conformance::references::prelude::*;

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
            .cases("mask-promotion", promotion_under_a_mask),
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
    if common_dtype(cx, [&call.args()[0], value])? != x.dtype() {
        return Err(our_error());
    }
    if value.as_array().is_some_and(|value| value.ndim() > selection.shape.len()) {
        return Err(Expected::Open);
    }
    let values = arrays::broadcast_to(&arrays::operand(value, x.dtype()), &selection.shape)?;
    let mut written = flat(x).bits();
    selection.positions.iter().zip(&values.bits()).for_each(|(&at, &value)| written[at] = value);
    let written = reshaped(&HostArray::from_bits(x.dtype(), &written), x.shape());
    let is_open = selection.is_open
        || selection.has_integer_arrays
        || key.items().contains(&&Value::None)
        || !Layout::DENSE.contains(&x.layout);
    Ok(decided_if(is_open, Expected::exactly(written)))
}

struct Selection {
    shape: Vec<usize>,
    positions: Vec<usize>,
    /// Whether the standard leaves the key's meaning open. It then has NumPy's.
    is_open: bool,
    has_integer_arrays: bool,
}

fn is_mask(item: &Value) -> bool {
    item.as_array().is_some_and(|x| x.dtype() == DType::Bool)
}

/// How many axes an item of a key stands for.
fn axes_taken(item: &Value) -> usize {
    match item {
        Value::None | Value::Ellipsis => 0,
        Value::Array(mask) if is_mask(item) => mask.ndim(),
        _ => 1,
    }
}

fn select(shape: &[usize], key: &Value) -> Result<Selection, Expected> {
    let items = key.items();
    let ellipses = items.iter().filter(|item| ***item == Value::Ellipsis).count();
    let left_out = shape.len().checked_sub(items.iter().map(|item| axes_taken(item)).sum());
    let left_out = left_out.filter(|_| ellipses < 2).ok_or(Expected::Refusal)?;
    let is_point = |item: &&Value| matches!(item, Value::Scalar(_) | Value::Array(_));
    let has_masks = items.iter().any(|item| is_mask(item));
    let has_integer_arrays = items.iter().any(|item| item.as_array().is_some() && !is_mask(item));
    let mut is_open = match (has_masks, has_integer_arrays) {
        (true, _) => key.as_array().is_none(),
        (_, true) => left_out > 0 || !items.iter().all(is_point),
        _ => left_out > 0 && ellipses == 0,
    };

    // Slices give the offsets along an axis each. Integers, arrays and masks give arrays of
    // offsets, which broadcast together and add up to the offsets along one group of axes.
    let mut axes = offsets(shape).into_iter();
    let (mut sliced, mut points, mut group) = (Vec::new(), Vec::new(), None);
    for item in &items {
        let taken: Vec<Vec<usize>> = axes.by_ref().take(axes_taken(item)).collect();
        match item {
            Value::None => sliced.push(vec![0]),
            Value::Ellipsis => sliced.extend(axes.by_ref().take(left_out)),
            Value::Slice(slice) => {
                let length = taken[0].len() as i64;
                is_open |= !is_in_bounds(slice, length);
                sliced.push(slice_indices(slice, length)?.map(|at| taken[0][at]).collect());
            }
            _ => {
                group = group.or(Some(sliced.len()));
                points.push(point_offsets(item, &taken)?);
            }
        }
    }
    sliced.extend(axes);

    let are_adjacent =
        items.split(|item| !is_point(item)).filter(|run| !run.is_empty()).count() < 2;
    let group = group.filter(|_| are_adjacent).unwrap_or(0);
    let common = arrays::broadcast(&points)?;
    let mut summed = ArrayD::<usize>::zeros(&common[..]);
    points.iter().for_each(|offsets| summed += &offsets.to_ndarray(|x| x.int() as usize));
    let mut shape: Vec<usize> = sliced.iter().map(Vec::len).collect();
    shape.splice(group..group, common);
    sliced.insert(group, summed.into_raw_vec_and_offset().0);
    Ok(Selection { shape, positions: positions(&sliced), is_open, has_integer_arrays })
}

/// The offsets that an integer, an array or a mask picks from those of the axes that it takes.
fn point_offsets(item: &Value, axes: &[Vec<usize>]) -> Result<HostArray, Expected> {
    if let Value::Array(mask) = item
        && is_mask(item)
    {
        if !mask.shape().iter().copied().eq(axes.iter().map(Vec::len)) {
            return Err(if mask.size() == 0 { Expected::Open } else { Expected::Refusal });
        }
        let chosen = positions(axes).into_iter().zip(mask.iter()).filter(|pair| pair.1.truth());
        return Ok(HostArray::vector(DType::UInt64, chosen.map(|pair| pair.0)));
    }
    let indices = arrays::operand(item, item.as_array().map_or(DType::Int64, HostArray::dtype));
    let offsets = indices.iter().map(|index| Ok(axes[0][axes::index(index, axes[0].len())?]));
    let offsets: Vec<usize> = offsets.collect::<Result<_, Expected>>()?;
    Ok(HostArray::new(DType::UInt64, indices.shape(), offsets))
}

/// Python's rules.
fn slice_indices(
    slice: &Slice,
    length: i64,
) -> Result<impl Iterator<Item = usize> + use<>, Expected> {
    let step = slice.step.unwrap_or(1);
    let (first, end) = match step {
        0 => return Err(our_error()),
        1.. => (0, length),
        _ => (length - 1, -1),
    };
    let clipped =
        |at: i64| (if at < 0 { at + length } else { at }).clamp(first.min(end), first.max(end));
    let (start, stop) = (slice.start.map_or(first, clipped), slice.stop.map_or(end, clipped));
    let indices = std::iter::successors(Some(start), move |at| at.checked_add(step));
    Ok(indices.take_while(move |at| stop.cmp(at) == step.cmp(&0)).map(|at| at as usize))
}

/// Whether a library has to support the bounds.
fn is_in_bounds(slice: &Slice, n: i64) -> bool {
    let stops = if slice.step.unwrap_or(1) > 0 { -n..=n } else { -n - 1..=(n - 1).max(0) };
    slice.start.is_none_or(|start| (-n..=n).contains(&start))
        && slice.stop.is_none_or(|stop| stops.contains(&stop))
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
    let grid = sizes::is_foremost(g).then(|| sizes::grid(g));
    let shapes = [&[][..], &[1], &[15], &[67], &[1031], &[19, 5], &long];
    for shape in shapes.into_iter().chain(grid.as_ref().map(|grid| &grid[..])) {
        add(g, &samples::awkward(g, shape), keys(g, shape));
    }
    let layouts = if sizes::is_principal(g) { &Layout::ALL[..] } else { &[Layout::Mixed] };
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

fn promotion_under_a_mask(g: &mut Cases) {
    let x = samples::awkward(g, &[3, samples::PROMOTABLE]);
    let masked = g.call().arg(x).arg(HostArray::vector(DType::Bool, [true, false, true]));
    for other in g.partners() {
        g.push(masked.clone().arg(samples::promotable(g, other, samples::PROMOTABLE)));
    }
}

/// For each axis, how far each index along it lies from the first.
fn offsets(shape: &[usize]) -> Vec<Vec<usize>> {
    let along = |axis: usize| {
        let stride: usize = shape[axis + 1..].iter().product();
        (0..shape[axis]).map(|index| index * stride).collect()
    };
    (0..shape.len()).map(along).collect()
}

/// Every sum of one offset from each list, in row-major order.
fn positions(offsets: &[Vec<usize>]) -> Vec<usize> {
    offsets.iter().fold(vec![0], |starts, steps| {
        let mut next = Vec::with_capacity(starts.len() * steps.len());
        starts.iter().for_each(|start| next.extend(steps.iter().map(|step| start + step)));
        next
    })
}
