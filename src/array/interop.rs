//! Conversion to and from `ndarray`, without copying.
#![allow(unsafe_code)]

use ndarray::{ArrayView, ArrayViewMut, Axis, Dimension, ShapeBuilder, StrideShape};

use super::operand::or_panic;
use super::{Array, View, ViewMut};
use crate::dtype::Element;
use crate::error::{Error, Result, Tuple, bail};
use crate::storage::{Dims, Raw, RawMut, layout};

/// Takes over the elements in any layout.
///
/// # Panics
/// If there are more than 64 axes.
impl<T: Element, D: Dimension> From<ndarray::Array<T, D>> for Array<T> {
    #[track_caller]
    fn from(array: ndarray::Array<T, D>) -> Self {
        let (shape, strides) = (array.shape().to_vec(), array.strides().to_vec());
        let (vec, offset) = array.into_raw_vec_and_offset();
        or_panic(Array::produce("from", || {
            let len = vec.len();
            Raw::from_vec(vec, &[len])?.restrided(offset.unwrap_or(0) as isize, &shape, &strides)
        }))
    }
}

/// The shape as `ndarray` wants it, if it has the rank of `D`.
fn dimension<D: Dimension>(shape: &[usize]) -> Result<D> {
    let rank = D::NDIM.unwrap_or(shape.len());
    if rank != shape.len() {
        bail!(Shape, "an array of shape {} does not have rank {rank}", Tuple(shape));
    }
    let mut dimension = D::zeros(rank);
    dimension.slice_mut().copy_from_slice(shape);
    Ok(dimension)
}

/// To `ArrayD`, or to a fixed rank such as `Array2`. It copies where [`Array::into_vec`] does.
impl<T: Element, D: Dimension> TryFrom<Array<T>> for ndarray::Array<T, D> {
    type Error = Error;

    fn try_from(array: Array<T>) -> Result<Self> {
        let shape = dimension::<D>(array.shape())?;
        Ok(Self::from_shape_vec(shape, array.into_vec()?).expect("the elements fill their shape"))
    }
}

/// [`Array::as_ndarray`] at any rank, such as that of `ArrayView2`.
impl<'a, T: Element, D: Dimension> TryFrom<&'a Array<T>> for ArrayView<'a, T, D> {
    type Error = Error;

    fn try_from(array: &'a Array<T>) -> Result<Self> {
        lend(array.raw())
    }
}

/// [`Array::as_ndarray_mut`] at any rank, such as that of `ArrayViewMut2`.
impl<'a, T: Element, D: Dimension> TryFrom<&'a mut Array<T>> for ArrayViewMut<'a, T, D> {
    type Error = Error;

    fn try_from(array: &'a mut Array<T>) -> Result<Self> {
        lend_mut(array.raw_mut().make_mut()?)
    }
}

/// # Panics
/// If there are more than 64 axes, or a broadcast shape's size in bytes overflows.
impl<'a, T: Element, D: Dimension> From<ArrayView<'a, T, D>> for View<'a, T> {
    #[track_caller]
    fn from(view: ArrayView<'a, T, D>) -> Self {
        // SAFETY: the view's indices name valid elements, which stay unchanged during `'a`.
        View::new(or_panic(unsafe {
            Raw::from_parts(view.as_ptr().cast(), T::DTYPE, view.shape(), view.strides(), None)
        }))
    }
}

/// # Panics
/// If there are more than 64 axes.
impl<'a, T: Element, D: Dimension> From<ArrayViewMut<'a, T, D>> for ViewMut<'a, T> {
    #[track_caller]
    fn from(mut view: ArrayViewMut<'a, T, D>) -> Self {
        let first = view.as_mut_ptr().cast_const().cast();
        // SAFETY: the view's indices name distinct, valid elements that are ours during `'a`.
        ViewMut::new(unsafe {
            RawMut::new(or_panic(Raw::from_parts(
                first,
                T::DTYPE,
                view.shape(),
                view.strides(),
                None,
            )))
        })
    }
}

/// The shape, the lowest address and the size of each stride, since `ndarray` builds views from
/// non-negative strides only.
fn parts<T: Element, D: Dimension>(raw: &Raw) -> Result<(StrideShape<D>, *mut T)> {
    assert!(raw.on_host()?.dtype() == T::DTYPE);
    let (shape, strides) = (dimension::<D>(raw.shape())?, raw.strides());
    if raw.size() == 0 {
        return Ok((shape.into(), std::ptr::dangling_mut()));
    }
    let steps = dimension(&Dims::from_iter(strides.iter().map(|stride| stride.unsigned_abs())))?;
    let lowest = layout::extent(raw.shape(), strides).0 as isize;
    Ok((shape.strides(steps), raw.as_ptr().cast::<T>().wrapping_offset(lowest)))
}

fn backward_axes(raw: &Raw) -> impl Iterator<Item = Axis> {
    (0..raw.ndim()).filter(|&axis| raw.size() > 0 && raw.strides()[axis] < 0).map(Axis)
}

pub(super) fn lend<T: Element, D: Dimension>(raw: &Raw) -> Result<ArrayView<'_, T, D>> {
    let (shape, lowest) = parts::<T, D>(raw)?;
    // SAFETY: these name our elements, which stay unchanged while the handle is borrowed.
    let mut view = unsafe { ArrayView::from_shape_ptr(shape, lowest) };
    backward_axes(raw).for_each(|axis| view.invert_axis(axis));
    Ok(view)
}

pub(super) fn lend_mut<T: Element, D: Dimension>(
    raw: RawMut<'_>,
) -> Result<ArrayViewMut<'_, T, D>> {
    let (shape, lowest) = parts::<T, D>(&raw)?;
    // SAFETY: these name our elements, which are distinct, and ours alone for as long.
    let mut view = unsafe { ArrayViewMut::from_shape_ptr(shape, lowest) };
    backward_axes(&raw).for_each(|axis| view.invert_axis(axis));
    Ok(view)
}
