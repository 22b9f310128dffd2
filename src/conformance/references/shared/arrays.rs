//! Arithmetic on axes and row-major positions, from which the references are built.

use crate::conformance::references::prelude::*;

/// For each axis, how far each index along it lies from the first. Rearranging these lists
/// rearranges an array: see [`picked`].
pub(crate) fn offsets(shape: &[usize]) -> Vec<Vec<usize>> {
    let along = |axis: usize| {
        let stride: usize = shape[axis + 1..].iter().product();
        (0..shape[axis]).map(|index| index * stride).collect()
    };
    (0..shape.len()).map(along).collect()
}

/// Every sum of one offset from each list, in row-major order.
pub(crate) fn positions(offsets: &[Vec<usize>]) -> Vec<usize> {
    offsets.iter().fold(vec![0], |starts, steps| {
        let mut next = Vec::with_capacity(starts.len() * steps.len());
        starts.iter().for_each(|start| next.extend(steps.iter().map(|step| start + step)));
        next
    })
}

/// The elements at [`positions`], with one axis for each list.
pub(crate) fn picked(x: &HostArray, offsets: &[Vec<usize>]) -> HostArray {
    x.gather(&offsets.iter().map(Vec::len).collect::<Vec<_>>(), positions(offsets))
}

/// Where each lane along `axes` starts, and how far its elements lie from its start.
pub(crate) fn lanes(shape: &[usize], axes: &[usize]) -> (Vec<usize>, Vec<usize>) {
    let (mut across, mut along) = (Vec::new(), Vec::new());
    for (axis, offsets) in offsets(shape).into_iter().enumerate() {
        if axes.contains(&axis) { &mut along } else { &mut across }.push(offsets);
    }
    (positions(&across), positions(&along))
}

pub(crate) fn reshaped(x: &HostArray, shape: &[usize]) -> HostArray {
    HostArray::from_bytes(x.dtype(), shape, x.bytes().to_vec()).expect("a shape of the same size")
}

pub(crate) fn flat(x: &HostArray) -> HostArray {
    reshaped(x, &[x.size()])
}

pub(crate) fn cast(x: &HostArray, dtype: DType) -> HostArray {
    if x.dtype() == dtype { x.clone() } else { HostArray::new(dtype, x.shape(), x.iter()) }
}

/// An array or a scalar as an array of `dtype`.
pub(crate) fn operand(value: &Value, dtype: DType) -> HostArray {
    match value {
        Value::Array(x) => cast(x, dtype),
        _ => HostArray::new(dtype, &[], value.as_scalar()),
    }
}

pub(crate) fn with_length(shape: &[usize], axis: usize, length: usize) -> Vec<usize> {
    [&shape[..axis], &[length], &shape[axis + 1..]].concat()
}

/// The arrays end to end along an axis, if their other axes agree.
pub(crate) fn joined(arrays: &[HostArray], axis: usize) -> Result<HostArray, Expected> {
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

pub(crate) fn broadcast<'a>(
    arrays: impl IntoIterator<Item = &'a HostArray>,
) -> Result<Vec<usize>, Expected> {
    broadcast_shapes(arrays.into_iter().map(HostArray::shape)).ok_or(Expected::Refusal)
}

pub(crate) fn broadcast_to(x: &HostArray, shape: &[usize]) -> Result<HostArray, Expected> {
    let fits = broadcast_shapes([x.shape(), shape]).is_some_and(|common| common == shape);
    if fits { Ok(x.broadcast(shape)) } else { Err(Expected::Refusal) }
}

/// The array with `axes` merged into one last axis.
pub(crate) fn merged_last<T: Clone>(x: ArrayD<T>, axes: &[usize]) -> ArrayD<T> {
    let kept: Vec<usize> = (0..x.ndim()).filter(|axis| !axes.contains(axis)).collect();
    let mut shape: Vec<usize> = kept.iter().map(|&axis| x.shape()[axis]).collect();
    shape.push(axes.iter().map(|&axis| x.shape()[axis]).product());
    let moved = x.permuted_axes([&kept, axes].concat());
    moved.to_shape(shape).expect("as many elements as before").into_owned()
}

pub(crate) fn permuted(x: &HostArray, order: &[usize]) -> HostArray {
    let offsets = offsets(x.shape());
    picked(x, &order.iter().map(|&axis| offsets[axis].clone()).collect::<Vec<_>>())
}
