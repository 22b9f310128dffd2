//! Conversion to and from `ndarray`, without copying.
#![allow(unsafe_code)]

use ndarray::{ArrayD, ArrayView, ArrayViewD, ArrayViewMut, Axis, Dimension, IxDyn, ShapeBuilder};

use super::attributes::to_vec;
use super::operand::or_panic;
use super::{Array, View, ViewMut};
use crate::dtype::Element;
use crate::error::{Error, Result, named};
use crate::storage::{Raw, RawMut, layout};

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

/// Hands over the elements if they came from a `Vec` or from `ndarray` in row-major order and are
/// not shared, and copies them otherwise.
impl<T: Element> TryFrom<Array<T>> for ArrayD<T> {
    type Error = Error;

    fn try_from(array: Array<T>) -> Result<Self> {
        let shape = IxDyn(array.raw().on_host()?.shape());
        let vec = array.into_raw().try_into_vec().or_else(|raw| to_vec(&raw))?;
        Ok(ArrayD::from_shape_vec(shape, vec).expect("the elements fill their own shape"))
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

impl<T: Element> Array<T> {
    /// Lends the elements to `ndarray`, in any layout.
    ///
    /// ```
    /// let ours = xparray::Array::from(ndarray::arr2(&[[1.0, 2.0]]));
    /// assert_eq!(ours.as_ndarray()?[[0, 1]], 2.0);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    pub fn as_ndarray(&self) -> Result<ArrayViewD<'_, T>> {
        let (shape, strides) =
            (self.shape(), named("as_ndarray", || self.raw().on_host())?.strides());
        if self.size() == 0 {
            return Ok(
                ArrayViewD::from_shape(shape, &[]).expect("an empty shape needs no elements")
            );
        }
        // `ndarray` builds views from non-negative strides only.
        let steps: Vec<usize> = strides.iter().map(|stride| stride.unsigned_abs()).collect();
        let lowest = self
            .raw()
            .as_ptr()
            .cast::<T>()
            .wrapping_offset(layout::extent(shape, strides).0 as isize);
        // SAFETY: from the lowest address these steps name our elements, which `self` keeps unchanged.
        let mut view =
            unsafe { ArrayViewD::from_shape_ptr(IxDyn(shape).strides(IxDyn(&steps)), lowest) };
        (0..shape.len())
            .filter(|&axis| strides[axis] < 0)
            .for_each(|axis| view.invert_axis(Axis(axis)));
        Ok(view)
    }
}
