//! Manipulation functions. Most return views, which take no work.

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use xparray as xp;

use super::add_functions;
use crate::arguments::{Input, Ints, Many, axes, refuse_keywords, total_size};
use crate::array::Array;
use crate::call;

/// The arrays, each stretched to the shape that they all broadcast to.
#[pyfunction]
#[pyo3(signature = (*arrays, **keywords), text_signature = "(*arrays)")]
fn broadcast_arrays<'py>(
    py: Python<'py>,
    arrays: Many<Input>,
    keywords: Option<&Bound<'_, PyDict>>,
) -> PyResult<Bound<'py, PyTuple>> {
    refuse_keywords("broadcast_arrays", keywords)?;
    call::arrays(py, 0, || xp::broadcast_arrays(arrays.iter().map(|x| &x.0)))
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
        call::run(py, 0, || xp::broadcast_shapes(shapes.iter().map(|shape| &shape.0)))?,
    )
}

/// x stretched to a shape.
#[pyfunction]
#[pyo3(signature = (x, /, shape))]
fn broadcast_to(py: Python<'_>, x: Input, shape: Ints) -> PyResult<Array> {
    call::array(py, 0, || xp::broadcast_to(x.0, shape.0))
}

/// Joins arrays along an axis that they have, or flattened if axis is None.
#[pyfunction]
#[pyo3(signature = (arrays, /, *, axis=Some(0)), text_signature = "(arrays, /, *, axis=0)")]
fn concat(py: Python<'_>, arrays: Many<Input>, axis: Option<i64>) -> PyResult<Array> {
    call::array(py, total_size(&arrays), || xp::concat(arrays.iter().map(|x| &x.0), axis))
}

/// x with a new axis of length 1 at each place named.
#[pyfunction]
#[pyo3(signature = (x, /, axis))]
fn expand_dims(py: Python<'_>, x: Input, axis: Ints) -> PyResult<Array> {
    let result = call::run(py, 0, || Ok(xp::expand_dims(x.0, axis.0)))?;
    result.map(Array::from).map_err(|error| match error.kind() {
        // The one place where the standard names the exception for a bad axis.
        xp::ErrorKind::Axis => PyIndexError::new_err(error.to_string()),
        _ => call::exception(error),
    })
}

/// x reversed along some axes, by default all.
#[pyfunction]
#[pyo3(signature = (x, /, *, axis=None))]
fn flip(py: Python<'_>, x: Input, axis: Option<Ints>) -> PyResult<Array> {
    call::array(py, 0, || xp::flip(x.0, axes(axis)))
}

/// x with some axes moved to new places, and the others in their order.
#[pyfunction]
#[pyo3(signature = (x, source, destination, /))]
fn moveaxis(py: Python<'_>, x: Input, source: Ints, destination: Ints) -> PyResult<Array> {
    call::array(py, 0, || xp::moveaxis(x.0, source.0, destination.0))
}

/// x with its axes in another order.
#[pyfunction]
#[pyo3(signature = (x, /, axes))]
fn permute_dims(py: Python<'_>, x: Input, axes: Ints) -> PyResult<Array> {
    call::array(py, 0, || xp::permute_dims(x.0, axes.0))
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
        return call::array(py, call::heavy(x.size()), || xp::repeat(x.0, counts.0, axis));
    }
    let count: i64 = repeats.extract()?;
    call::array(py, x.size().saturating_mul(count as usize), || xp::repeat(x.0, count, axis))
}

/// The elements of x, in row-major order, in another shape. One length may be -1.
#[pyfunction]
#[pyo3(signature = (x, /, shape, *, copy=None))]
fn reshape(py: Python<'_>, x: Input, shape: Ints, copy: Option<bool>) -> PyResult<Array> {
    call::array(py, x.size(), || xp::reshape(x.0, shape.0, xp::copy(copy)))
}

/// Shifts elements along axes, or along the flattened array. Those that fall off come back in.
#[pyfunction]
#[pyo3(signature = (x, /, shift, *, axis=None))]
fn roll(py: Python<'_>, x: Input, shift: Ints, axis: Option<Ints>) -> PyResult<Array> {
    call::array(py, x.size(), || xp::roll(x.0, shift.0, axes(axis)))
}

/// x without the named axes, which must have length 1.
#[pyfunction]
#[pyo3(signature = (x, /, axis))]
fn squeeze(py: Python<'_>, x: Input, axis: Ints) -> PyResult<Array> {
    call::array(py, 0, || xp::squeeze(x.0, axis.0))
}

/// Joins arrays of one shape along a new axis.
#[pyfunction]
#[pyo3(signature = (arrays, /, *, axis=0))]
fn stack(py: Python<'_>, arrays: Many<Input>, axis: i64) -> PyResult<Array> {
    call::array(py, total_size(&arrays), || xp::stack(arrays.iter().map(|x| &x.0), axis))
}

/// Copies of x laid side by side, so many along each axis.
#[pyfunction]
#[pyo3(signature = (x, repetitions, /))]
fn tile(py: Python<'_>, x: Input, repetitions: Ints) -> PyResult<Array> {
    call::array(py, x.size().saturating_mul(repetitions.size()), || xp::tile(x.0, repetitions.0))
}

/// The parts of x along an axis.
#[pyfunction]
#[pyo3(signature = (x, /, *, axis=0))]
fn unstack(py: Python<'_>, x: Input, axis: i64) -> PyResult<Bound<'_, PyTuple>> {
    call::arrays(py, 0, || xp::unstack(x.0, axis))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    add_functions!(module:
        broadcast_arrays, broadcast_shapes, broadcast_to, concat, expand_dims, flip, moveaxis,
        permute_dims, repeat, reshape, roll, squeeze, stack, tile, unstack,
    )
}
