//! Arithmetic on axes and row-major positions, from which the references are built.

use super::common::*;
use crate::conformance::layout::broadcast_shapes;

/// For each axis, how far each index along it lies from the first. Rearranging these lists
/// rearranges an array: see [`picked`].
pub(super) fn offsets(shape: &[usize]) -> Vec<Vec<usize>> {
    let along = |axis: usize| {
        let stride: usize = shape[axis + 1..].iter().product();
        (0..shape[axis]).map(|index| index * stride).collect()
    };
    (0..shape.len()).map(along).collect()
}

/// Every sum of one offset from each list, in row-major order.
pub(super) fn positions(offsets: &[Vec<usize>]) -> Vec<usize> {
    offsets.iter().fold(vec![0], |starts, steps| {
        let mut next = Vec::with_capacity(starts.len() * steps.len());
        starts.iter().for_each(|start| next.extend(steps.iter().map(|step| start + step)));
        next
    })
}

/// The elements at [`positions`], with one axis for each list.
pub(super) fn picked(x: &HostArray, offsets: &[Vec<usize>]) -> HostArray {
    x.gather(&offsets.iter().map(Vec::len).collect::<Vec<_>>(), positions(offsets))
}

/// Where each lane along `axes` starts, and how far its elements lie from its start.
pub(super) fn lanes(shape: &[usize], axes: &[usize]) -> (Vec<usize>, Vec<usize>) {
    let (mut across, mut along) = (Vec::new(), Vec::new());
    for (axis, offsets) in offsets(shape).into_iter().enumerate() {
        if axes.contains(&axis) { &mut along } else { &mut across }.push(offsets);
    }
    (positions(&across), positions(&along))
}

pub(super) fn reshaped(x: &HostArray, shape: &[usize]) -> HostArray {
    HostArray::from_bytes(x.dtype(), shape, x.bytes().to_vec()).expect("a shape of the same size")
}

pub(super) fn flat(x: &HostArray) -> HostArray {
    reshaped(x, &[x.size()])
}

pub(super) fn cast(x: &HostArray, dtype: DType) -> HostArray {
    if x.dtype() == dtype { x.clone() } else { HostArray::new(dtype, x.shape(), x.iter()) }
}

/// An array or a scalar as an array of `dtype`.
pub(super) fn operand(value: &Value, dtype: DType) -> HostArray {
    match value {
        Value::Array(x) => cast(x, dtype),
        _ => HostArray::new(dtype, &[], value.as_scalar()),
    }
}

pub(super) fn with_length(shape: &[usize], axis: usize, length: usize) -> Vec<usize> {
    [&shape[..axis], &[length], &shape[axis + 1..]].concat()
}

/// The arrays end to end along an axis, if their other axes agree.
pub(super) fn joined(arrays: &[HostArray], axis: usize) -> Result<HostArray, Expected> {
    let first = &arrays[0];
    let rest = |x: &HostArray| with_length(x.shape(), axis, 0);
    if arrays.iter().any(|x| x.ndim() != first.ndim() || rest(x) != rest(first)) {
        return Err(our_error());
    }
    let rows: usize = first.shape()[..axis].iter().product();
    let mut bytes = Vec::new();
    for row in 0..rows {
        for x in arrays {
            let width = x.bytes().len() / rows;
            bytes.extend_from_slice(&x.bytes()[row * width..][..width]);
        }
    }
    let shape = with_length(first.shape(), axis, arrays.iter().map(|x| x.shape()[axis]).sum());
    Ok(HostArray::from_bytes(first.dtype(), &shape, bytes).expect("every row was copied"))
}

pub(super) fn broadcast<'a>(
    arrays: impl IntoIterator<Item = &'a HostArray>,
) -> Result<Vec<usize>, Expected> {
    broadcast_shapes(arrays.into_iter().map(HostArray::shape)).ok_or(Expected::Refusal)
}

pub(super) fn broadcast_to(x: &HostArray, shape: &[usize]) -> Result<HostArray, Expected> {
    let fits = broadcast_shapes([x.shape(), shape]).is_some_and(|common| common == shape);
    if fits { Ok(x.broadcast(shape)) } else { Err(Expected::Refusal) }
}

/// One of `count` places, counted from the end if negative.
fn place(index: i128, count: usize) -> Option<usize> {
    let count = count as i128;
    (-count..count)
        .contains(&index)
        .then(|| (if index < 0 { index + count } else { index }) as usize)
}

/// The standard does not ask for bounds checks.
pub(super) fn index(index: Scalar, length: usize) -> Result<usize, Expected> {
    place(index.int(), length).ok_or_else(our_error)
}

pub(super) fn axis(axis: i64, ndim: usize) -> Result<usize, Expected> {
    place(axis.into(), ndim).ok_or(Expected::Refusal)
}

/// The distinct axes in an integer or a tuple; all of them if there is neither.
pub(super) fn axes(value: Option<&Value>, ndim: usize) -> Result<Vec<usize>, Expected> {
    let Some(value) = value else { return Ok((0..ndim).collect()) };
    let axes: Vec<usize> =
        value.ints().into_iter().map(|each| axis(each, ndim)).collect::<Result<_, _>>()?;
    let repeats = (0..axes.len()).any(|i| axes[..i].contains(&axes[i]));
    if repeats { Err(our_error()) } else { Ok(axes) }
}

/// The `axis` of a function that lets only a vector go without one.
pub(super) fn required_axis(call: &Call) -> Result<usize, Expected> {
    match (integer(call, "axis"), call.array(0).ndim()) {
        (_, 0) => Err(Expected::Open),
        (None, 1) => Ok(0),
        (None, _) => Err(our_error()),
        (Some(given), ndim) => axis(given, ndim),
    }
}
