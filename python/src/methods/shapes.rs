//! NumPy's methods that rearrange elements.
#![allow(unsafe_code)]

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use xparray::DType;
use xparray::foreign::shared;

use super::{Answer, Made, Optional, This, deliver};
use crate::array::{Access, Array};
use crate::dtype::DTypeArg;
use crate::table::direct::run;
use crate::{call, convert};

/// Which index changes fastest: the last, or the first.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    C,
    F,
}

impl FromPyObject<'_, '_> for Order {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Order> {
        match object.extract()? {
            "C" => Ok(Order::C),
            "F" => Ok(Order::F),
            other => Err(PyValueError::new_err(format!("order is \"C\" or \"F\", not {other:?}"))),
        }
    }
}

impl Order {
    /// The view whose row-major order is this order of `x`. It is its own inverse.
    pub(super) fn arrange<'py>(self, x: &This<'py>) -> Made<'py> {
        match self {
            Order::C => Ok(x.clone()),
            Order::F => run!(permute_dims(x, self.arrange_lengths(axes_of(x)))),
        }
    }

    pub(super) fn arrange_lengths(self, mut lengths: Vec<i64>) -> Vec<i64> {
        if self == Order::F {
            lengths.reverse();
        }
        lengths
    }
}

#[pymethods]
impl Array {
    /// The elements in a new shape, given as a tuple or length by length; one length may be -1. It
    /// is a view where the strides allow, unless `copy` says otherwise.
    #[pyo3(
        signature = (*shape, order=Order::C, copy=None),
        text_signature = "($self, *shape, order='C', copy=None)"
    )]
    fn reshape<'py>(
        this: &This<'py>,
        shape: &Bound<'py, PyTuple>,
        order: Order,
        copy: Option<bool>,
    ) -> Made<'py> {
        if shape.is_empty() {
            return Err(PyTypeError::new_err("reshape() needs a shape"));
        }
        let shape = one_or_all(shape);
        if order == Order::C {
            return run!(reshape(this, &shape, copy));
        }
        let shape = shape.extract().or_else(|_| shape.extract().map(|only| vec![only]))?;
        order.arrange(&run!(reshape(order.arrange(this)?, order.arrange_lengths(shape), copy))?)
    }

    /// The elements on one axis: a view where the strides allow.
    #[pyo3(signature = (order=Order::C), text_signature = "($self, order='C')")]
    fn ravel<'py>(this: &This<'py>, order: Order) -> Made<'py> {
        flat(&order.arrange(this)?)
    }

    /// A copy of the elements on one axis.
    #[pyo3(signature = (order=Order::C), text_signature = "($self, order='C')")]
    fn flatten<'py>(this: &This<'py>, order: Order) -> Made<'py> {
        run!(reshape(order.arrange(this)?, -1, true))
    }

    /// A view with the axes in this order, or with none given, in the reverse of theirs.
    #[pyo3(signature = (*axes))]
    fn transpose<'py>(this: &This<'py>, axes: &Bound<'py, PyTuple>) -> Made<'py> {
        match one_or_all(axes) {
            given if axes.is_empty() || given.is_none() => Order::F.arrange(this),
            given => run!(permute_dims(this, &given)),
        }
    }

    /// A view in which two axes have changed places.
    #[pyo3(signature = (axis1, axis2, /))]
    fn swapaxes<'py>(this: &This<'py>, axis1: i64, axis2: i64) -> Made<'py> {
        let mut axes = axes_of(this);
        axes.swap(place_of(this, axis1)?, place_of(this, axis2)?);
        run!(permute_dims(this, axes))
    }

    /// A view without these axes of length 1, or without all such.
    #[pyo3(signature = (axis=None))]
    fn squeeze<'py>(this: &This<'py>, axis: Optional<'_, 'py>) -> Made<'py> {
        if let Some(axis) = axis {
            return run!(squeeze(this, axis));
        }
        let mut axes = axes_of(this);
        axes.retain(|&axis| this.get().lengths()[axis as usize] == 1);
        run!(squeeze(this, axes))
    }

    /// A read-only view of a diagonal of two axes, as the last axis.
    #[pyo3(signature = (offset=0, axis1=0, axis2=1))]
    pub(super) fn diagonal<'py>(
        this: &This<'py>,
        offset: i64,
        axis1: i64,
        axis2: i64,
    ) -> Made<'py> {
        run!(linalg.diagonal(run!(moveaxis(this, vec![axis1, axis2], vec![-2, -1]))?, offset))
    }

    /// The same memory, read as `dtype`. If that has another size, the last axis changes length.
    #[pyo3(name = "view", signature = (dtype=None))]
    fn reinterpret(this: &This<'_>, dtype: Option<DTypeArg>) -> PyResult<Array> {
        let own = this.get().element_type();
        let dtype = dtype.map_or(own, |dtype| dtype.0);
        if (own == DType::Bool) != (dtype == DType::Bool) {
            this.get().expose(this.py())?;
        }
        // SAFETY: bools that may get any byte are exposed, and so are looked at before each read.
        call::view(this, Access::Inherited, |x| unsafe { shared::reinterpret(x, dtype) })
    }

    /// The elements at `indices`, of any shape, along an axis or else in row-major order.
    #[pyo3(signature = (indices, axis=None, out=None))]
    fn take<'py>(
        this: &This<'py>,
        indices: &Bound<'py, PyAny>,
        axis: Option<i64>,
        out: Optional<'_, 'py>,
    ) -> Answer<'py> {
        let (x, axis) = along(this, axis)?;
        let (mut shape, place) = (x.get().signed_lengths(), place_of(&x, axis)?);
        let device = (!indices.is_exact_instance_of::<Array>()).then(|| x.get().location());
        let indices = convert::to_array_on(indices, None, device, None)?;
        shape.splice(place..=place, indices.get().signed_lengths());
        deliver(run!(reshape(run!(take(x, flat(&indices)?.as_any(), axis))?, shape))?, out)
    }

    /// Each element `repeats` times, along an axis or else in row-major order.
    #[pyo3(signature = (repeats, axis=None))]
    fn repeat<'py>(this: &This<'py>, repeats: &Bound<'py, PyAny>, axis: Option<i64>) -> Made<'py> {
        run!(repeat(this, repeats, axis))
    }
}

/// The arguments of a method that takes `(2, 3)` as well as `2, 3`.
pub(super) fn one_or_all<'py>(arguments: &Bound<'py, PyTuple>) -> Bound<'py, PyAny> {
    arguments.extract::<(Bound<'_, PyAny>,)>().map_or_else(|_| arguments.as_any().clone(), |x| x.0)
}

pub(super) fn flat<'py>(x: &This<'py>) -> Made<'py> {
    run!(reshape(x, -1))
}

/// With no axis, NumPy's methods go along all the elements.
pub(super) fn along<'py>(x: &This<'py>, axis: Option<i64>) -> PyResult<(This<'py>, i64)> {
    Ok(if let Some(axis) = axis { (x.clone(), axis) } else { (flat(x)?, 0) })
}

fn axes_of(x: &This<'_>) -> Vec<i64> {
    (0..x.get().lengths().len() as i64).collect()
}

fn place_of(x: &This<'_>, axis: i64) -> PyResult<usize> {
    let rank = x.get().lengths().len() as i64;
    if !(-rank..rank).contains(&axis) {
        return Err(PyValueError::new_err(format!("axis {axis} is out of range for {rank} axes")));
    }
    Ok(axis.rem_euclid(rank) as usize)
}
