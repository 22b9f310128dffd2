//! The elements that a key selects.

use crate::conformance::model::Slice;
use crate::conformance::references::prelude::*;

pub(crate) struct Selection {
    pub shape: Vec<usize>,
    pub positions: Vec<usize>,
    /// Whether the standard leaves the key's meaning open. It then has NumPy's.
    pub is_open: bool,
    pub has_integer_arrays: bool,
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

pub(crate) fn select(shape: &[usize], key: &Value) -> Result<Selection, Expected> {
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

impl Selection {
    /// The value that a write to the array `x` gives each selected element.
    pub fn values(
        &self,
        cx: &Context,
        x: &HostArray,
        value: &Value,
    ) -> Result<HostArray, Expected> {
        if common_dtype(cx, [&x.clone().into(), value])? != x.dtype() {
            return Err(our_error());
        }
        if value.as_array().is_some_and(|value| value.ndim() > self.shape.len()) {
            return Err(Expected::Open);
        }
        arrays::broadcast_to(&arrays::operand(value, x.dtype()), &self.shape)
    }

    /// `x` after the write. Where a position repeats, the last value stays.
    pub fn assigned(&self, cx: &Context, x: &HostArray, value: &Value) -> Expectation {
        let (values, mut written) = (self.values(cx, x, value)?.bits(), flat(x).bits());
        self.positions.iter().zip(&values).for_each(|(&at, &value)| written[at] = value);
        exactly(reshaped(&HostArray::from_bits(x.dtype(), &written), x.shape()))
    }
}
