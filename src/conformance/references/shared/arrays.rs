//! Operations on whole arrays, from which the references are built.

use ndarray::ArrayView1;

use crate::conformance::references::prelude::*;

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
    if arrays.iter().any(|x| x.ndim() != arrays[0].ndim()) {
        return Err(our_error());
    }
    let parts: Vec<ArrayD<u128>> = arrays.iter().map(HostArray::bits).collect();
    let views: Vec<_> = parts.iter().map(|part| part.view()).collect();
    let whole = ndarray::concatenate(Axis(axis), &views).map_err(|_| our_error())?;
    Ok(HostArray::from_bits(arrays[0].dtype(), &whole))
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
    moved.into_shape_clone(shape).expect("as many elements as before")
}

/// The array with each lane along `axis` replaced by the `length` items that `change` makes of it.
pub(crate) fn map_lanes<A, B>(
    x: &ArrayD<A>,
    axis: usize,
    length: usize,
    change: &mut dyn FnMut(ArrayView1<A>) -> Vec<B>,
) -> ArrayD<B> {
    let mut items = Vec::new();
    x.lanes(Axis(axis)).into_iter().for_each(|lane| items.append(&mut change(lane)));
    let shape = [&x.shape()[..axis], &x.shape()[axis + 1..], &[length]].concat();
    let mut order: Vec<usize> = (0..x.ndim() - 1).collect();
    order.insert(axis, x.ndim() - 1);
    ArrayD::from_shape_vec(shape, items).expect("`length` items each").permuted_axes(order)
}

pub(crate) fn permuted(x: &HostArray, order: &[usize]) -> HostArray {
    x.rearranged(|bits| bits.permuted_axes(order))
}

/// With its last two axes exchanged.
pub(crate) fn transposed(x: &HostArray) -> Result<HostArray, Expected> {
    let last = x.ndim().checked_sub(2).ok_or_else(our_error)?;
    Ok(permuted(x, &Vec::from_iter((0..last).chain([last + 1, last]))))
}

/// The slices at `indices` along an axis.
pub(crate) fn selected(x: &HostArray, axis: usize, indices: &[usize]) -> HostArray {
    x.rearranged(|bits| bits.select(Axis(axis), indices))
}

/// Moved along an axis, with what falls off one end coming in at the other.
pub(crate) fn rolled(x: &HostArray, axis: usize, shift: i64) -> HostArray {
    let mut indices = Vec::from_iter(0..x.shape()[axis]);
    indices.rotate_right(shift.checked_rem_euclid(x.shape()[axis] as i64).unwrap_or(0) as usize);
    selected(x, axis, &indices)
}
