//! Manipulation functions. Most return views, which take no work.

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use xparray as xp;

use super::add_functions;
use crate::arguments::{Ints, Many, Whole, axes, refuse_keywords, total_size};
use crate::array::{Access, Array};
use crate::call;
use crate::input::Input;

/// Read-only views of the arrays, each stretched to the shape that they all broadcast to.
#[pyfunction]
#[pyo3(signature = (*arrays, **keywords), text_signature = "(*arrays)")]
fn broadcast_arrays<'py>(
    py: Python<'py>,
    arrays: Many<Whole<'py>>,
    keywords: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyTuple>> {
    refuse_keywords("broadcast_arrays", keywords)?;
    let stretched = xp::broadcast_arrays(arrays.iter().map(|x| &**x)).map_err(call::exception)?;
    let views = arrays.iter().zip(stretched);
    call::tuple(py, views.map(|(x, part)| Array::view(&x.0, part, Access::ReadOnly)))
}

/// The shape that these shapes broadcast to.
#[pyfunction]
#[pyo3(signature = (*shapes, **keywords), text_signature = "(*shapes)")]
fn broadcast_shapes<'py>(
    py: Python<'py>,
    shapes: Many<Ints>,
    keywords: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyTuple>> {
    refuse_keywords("broadcast_shapes", keywords)?;
    PyTuple::new(
        py,
        call::run(py, [], 0, || xp::broadcast_shapes(shapes.iter().map(|shape| &shape.0)))?,
    )
}

/// A read-only view of x, stretched to a shape.
#[pyfunction]
#[pyo3(signature = (x, /, shape))]
fn broadcast_to(x: Whole<'_>, shape: Ints) -> PyResult<Array> {
    call::view(&x.0, Access::ReadOnly, |x| xp::broadcast_to(x, shape.0))
}

/// Joins arrays along an axis that they have, or flattened if axis is None.
#[pyfunction]
#[pyo3(signature = (arrays, /, *, axis=Some(0)), text_signature = "(arrays, /, *, axis=0)")]
fn concat(py: Python<'_>, arrays: Many<Input>, axis: Option<i64>) -> PyResult<Array> {
    call::array(py, &*arrays, total_size(&arrays), || xp::concat(arrays.iter().map(|x| &**x), axis))
}

/// x with a new axis of length 1 at each place named.
#[pyfunction]
#[pyo3(signature = (x, /, axis))]
fn expand_dims(x: Whole<'_>, axis: Ints) -> PyResult<Array> {
    let whole = &*x;
    match call::run(x.0.py(), [], 0, || Ok(xp::expand_dims(whole, axis.0)))? {
        Ok(part) => Ok(Array::view(&x.0, part, Access::Inherited)),
        // The one place where the standard names the exception for a bad axis.
        Err(error) if error.kind() == xp::ErrorKind::Axis => {
            Err(PyIndexError::new_err(error.to_string()))
        }
        Err(error) => Err(call::exception(error)),
    }
}

/// x reversed along some axes, by default all.
#[pyfunction]
#[pyo3(signature = (x, /, *, axis=None))]
fn flip(x: Whole<'_>, axis: Option<Ints>) -> PyResult<Array> {
    call::view(&x.0, Access::Inherited, |x| xp::flip(x, axes(axis)))
}

/// x with some axes moved to new places, and the others in their order.
#[pyfunction]
#[pyo3(signature = (x, source, destination, /))]
fn moveaxis(x: Whole<'_>, source: Ints, destination: Ints) -> PyResult<Array> {
    call::view(&x.0, Access::Inherited, |x| xp::moveaxis(x, source.0, destination.0))
}

/// x with its axes in another order.
#[pyfunction]
#[pyo3(signature = (x, /, axes))]
fn permute_dims(x: Whole<'_>, axes: Ints) -> PyResult<Array> {
    call::view(&x.0, Access::Inherited, |x| xp::permute_dims(x, axes.0))
}

/// Repeats each element of x, all as often or each by its own count.
#[pyfunction]
#[pyo3(signature = (x, repeats, /, *, axis=None))]
fn repeat(
    py: Python<'_>,
    x: Input,
    repeats: &Bound<'_, PyAny>,
    axis: Option<i64>,
) -> PyResult<Array> {
    if let Ok(counts) = repeats.extract::<Input>() {
        return call::array(py, [&x, &counts], call::heavy(x.size()), || {
            xp::repeat(&*x, &*counts, axis)
        });
    }
    let count: i64 = repeats.extract()?;
    call::array(py, [&x], x.size().saturating_mul(count as usize), || xp::repeat(&*x, count, axis))
}

/// The elements of x, in row-major order, in another shape. One length may be -1.
///
/// The result is a view where the strides allow, unless copy is true.
#[pyfunction]
#[pyo3(signature = (x, /, shape, *, copy=None))]
fn reshape(x: Whole<'_>, shape: Ints, copy: Option<bool>) -> PyResult<Array> {
    let (py, whole) = (x.0.py(), &*x);
    if copy != Some(true) {
        match call::run(py, [], 0, || Ok(xp::reshape(whole, &shape.0, xp::copy(false))))? {
            Ok(part) => return Ok(Array::view(&x.0, part, Access::Inherited)),
            Err(error) if copy.is_none() && error.kind() == xp::ErrorKind::Layout => {}
            Err(error) => return Err(call::exception(error)),
        }
    }
    let x = x.0.get().input();
    call::array(py, [&x], x.size(), || xp::reshape(&*x, shape.0, xp::copy(true)))
}

/// Shifts elements along axes, or along the flattened array. Those that fall off come back in.
#[pyfunction]
#[pyo3(signature = (x, /, shift, *, axis=None))]
fn roll(py: Python<'_>, x: Input, shift: Ints, axis: Option<Ints>) -> PyResult<Array> {
    call::array(py, [&x], x.size(), || xp::roll(&*x, shift.0, axes(axis)))
}

/// x without the named axes, which must have length 1.
#[pyfunction]
#[pyo3(signature = (x, /, axis))]
fn squeeze(x: Whole<'_>, axis: Ints) -> PyResult<Array> {
    call::view(&x.0, Access::Inherited, |x| xp::squeeze(x, axis.0))
}

/// Joins arrays of one shape along a new axis.
#[pyfunction]
#[pyo3(signature = (arrays, /, *, axis=0))]
fn stack(py: Python<'_>, arrays: Many<Input>, axis: i64) -> PyResult<Array> {
    call::array(py, &*arrays, total_size(&arrays), || xp::stack(arrays.iter().map(|x| &**x), axis))
}

/// Copies of x laid side by side, so many along each axis.
#[pyfunction]
#[pyo3(signature = (x, repetitions, /))]
fn tile(py: Python<'_>, x: Input, repetitions: Ints) -> PyResult<Array> {
    call::array(py, [&x], x.size().saturating_mul(repetitions.size()), || {
        xp::tile(&*x, repetitions.0)
    })
}

/// The parts of x along an axis.
#[pyfunction]
#[pyo3(signature = (x, /, *, axis=0))]
fn unstack(x: Whole<'_>, axis: i64) -> PyResult<Bound<'_, PyTuple>> {
    let parts = xp::unstack(&*x, axis).map_err(call::exception)?.into_iter();
    call::tuple(x.0.py(), parts.map(|part| Array::view(&x.0, part, Access::Inherited)))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    add_functions!(module:
        broadcast_arrays, broadcast_shapes, broadcast_to, concat, expand_dims, flip, moveaxis,
        permute_dims, repeat, reshape, roll, squeeze, stack, tile, unstack,
    )
}
