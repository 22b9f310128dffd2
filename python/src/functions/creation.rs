//! Creation functions.

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use xparray::{self as xp, DType, Scalar};

use super::add_functions;
use crate::arguments::{Ints, Many, Whole, choice};
use crate::array::{Access, Array};
use crate::dtype::{DTypeArg, DeviceArg, optional, options};
use crate::input::Input;
use crate::number::Number;
use crate::{call, convert, dlpack};

const ZERO: Number = Number::Exact(Scalar::Int(0));
const ONE: Number = Number::Exact(Scalar::Int(1));

/// Values from start up to but not including stop, step apart. One argument is the stop.
#[pyfunction]
#[pyo3(
    signature = (start, /, stop=None, step=ONE, *, dtype=None, device=None),
    text_signature = "(start, /, stop=None, step=1, *, dtype=None, device=None)"
)]
fn arange(
    py: Python<'_>,
    start: Number,
    stop: Option<Number>,
    step: Number,
    dtype: Option<DTypeArg>,
    device: Option<DeviceArg>,
) -> PyResult<Array> {
    let (start, stop) = stop.map_or((ZERO, start), |stop| (start, stop));
    let [start, stop, step] = [start, stop, step].map(|number| number.for_dtype(optional(dtype)));
    let (start, stop, step) = (start?, stop?, step?);
    let roughly = |scalar| match scalar {
        Scalar::Int(value) => value as f64,
        Scalar::Real(value) => value,
        _ => 1.0,
    };
    let work = (roughly(stop) - roughly(start)) / roughly(step);
    call::array(py, [], work as usize, || xp::arange(start, stop, step, options(dtype, device)))
}

/// An array from an array, a number, nested sequences, or another library's array.
///
/// Memory is shared where possible, unless copy is true. An array that needs no change is
/// returned itself.
#[pyfunction]
#[pyo3(signature = (obj, /, *, dtype=None, device=None, copy=None))]
fn asarray<'py>(
    obj: &Bound<'py, PyAny>,
    dtype: Option<DTypeArg>,
    device: Option<DeviceArg>,
    copy: Option<bool>,
) -> PyResult<Bound<'py, Array>> {
    // Every array is on the one device that there is.
    let _ = device;
    convert::to_array(obj, optional(dtype), copy)
}

/// An array over the memory of any object that has __dlpack__, or a copy of it.
#[pyfunction]
#[pyo3(signature = (x, /, *, device=None, copy=None))]
fn from_dlpack<'py>(
    x: &Bound<'py, PyAny>,
    device: Option<DeviceArg>,
    copy: Option<bool>,
) -> PyResult<Bound<'py, Array>> {
    let shared = match x.cast_exact::<Array>() {
        Ok(own) => Array::view(own, own.get().handle().clone(), Access::Inherited),
        Err(_) => dlpack::import(x, device.is_some(), copy != Some(false))?,
    };
    convert::to_array(Bound::new(x.py(), shared)?.as_any(), None, copy)
}

macro_rules! filled {
    ($($name:ident $like:ident: $contents:literal;)*) => {$(
        #[doc = concat!("An array of ", $contents, ".")]
        #[pyfunction]
        #[pyo3(signature = (shape, *, dtype=None, device=None))]
        fn $name(
            py: Python<'_>,
            shape: Ints,
            dtype: Option<DTypeArg>,
            device: Option<DeviceArg>,
        ) -> PyResult<Array> {
            call::array(py, [], shape.size(), || xp::$name::<xp::Dyn>(shape.0, options(dtype, device)))
        }

        #[doc = concat!("An array of ", $contents, " with the shape of x.")]
        #[pyfunction]
        #[pyo3(signature = (x, /, *, dtype=None, device=None))]
        fn $like(
            py: Python<'_>,
            x: Whole<'_>,
            dtype: Option<DTypeArg>,
            device: Option<DeviceArg>,
        ) -> PyResult<Array> {
            let x = &*x;
            call::array(py, [], x.size(), || xp::$like(x, options(dtype, device)))
        }
    )*};
}

filled! {
    empty empty_like: "arbitrary values";
    ones ones_like: "ones";
    zeros zeros_like: "zeros";
}

/// An array whose elements are all fill_value.
#[pyfunction]
#[pyo3(signature = (shape, fill_value, *, dtype=None, device=None))]
fn full(
    py: Python<'_>,
    shape: Ints,
    fill_value: Number,
    dtype: Option<DTypeArg>,
    device: Option<DeviceArg>,
) -> PyResult<Array> {
    let value = fill_value.for_dtype(optional(dtype))?;
    call::array(py, [], shape.size(), || xp::full(shape.0, value, options(dtype, device)))
}

/// An array with the shape of x whose elements are all fill_value.
#[pyfunction]
#[pyo3(signature = (x, /, fill_value, *, dtype=None, device=None))]
fn full_like(
    py: Python<'_>,
    x: Whole<'_>,
    fill_value: Number,
    dtype: Option<DTypeArg>,
    device: Option<DeviceArg>,
) -> PyResult<Array> {
    let value = fill_value.for_dtype(optional(dtype).or(Some(x.dtype())))?;
    let x = &*x;
    call::array(py, [], x.size(), || xp::full_like(x, value, options(dtype, device)))
}

/// A matrix with ones on diagonal k and zeros elsewhere.
#[pyfunction]
#[pyo3(signature = (n_rows, n_cols=None, /, *, k=0, dtype=None, device=None))]
fn eye(
    py: Python<'_>,
    n_rows: i64,
    n_cols: Option<i64>,
    k: i128,
    dtype: Option<DTypeArg>,
    device: Option<DeviceArg>,
) -> PyResult<Array> {
    let shape = Ints(vec![n_rows, n_cols.unwrap_or(n_rows)]);
    call::array(py, [], shape.size(), || xp::eye::<xp::Dyn>(shape.0, options(dtype, device).k(k)))
}

/// num evenly spaced values from start to stop.
#[pyfunction]
#[pyo3(signature = (start, stop, /, num, *, dtype=None, device=None, endpoint=true))]
fn linspace(
    py: Python<'_>,
    start: Number,
    stop: Number,
    num: i64,
    dtype: Option<DTypeArg>,
    device: Option<DeviceArg>,
    endpoint: bool,
) -> PyResult<Array> {
    let floating = optional(dtype).or(Some(DType::Float64));
    let (start, stop) = (start.for_dtype(floating)?, stop.for_dtype(floating)?);
    call::array(py, [], num as usize, || {
        xp::linspace(start, stop, num, options(dtype, device).endpoint(endpoint))
    })
}

/// Coordinate arrays for the grid that these one-dimensional arrays span.
#[pyfunction]
#[pyo3(signature = (*arrays, indexing="xy"))]
fn meshgrid<'py>(
    py: Python<'py>,
    arrays: Many<Input>,
    indexing: &str,
) -> PyResult<Bound<'py, PyTuple>> {
    let indexing: xp::Indexing = choice(indexing)?;
    let work = arrays.iter().fold(1usize, |size, x| size.saturating_mul(x.size()));
    call::arrays(py, &*arrays, work, || xp::meshgrid(arrays.iter().map(|x| &**x), indexing))
}

/// Each matrix of x with zeros above diagonal k.
#[pyfunction]
#[pyo3(signature = (x, /, *, k=0))]
fn tril(py: Python<'_>, x: Input, k: i128) -> PyResult<Array> {
    call::array(py, [&x], x.size(), || xp::tril(&*x, k))
}

/// Each matrix of x with zeros below diagonal k.
#[pyfunction]
#[pyo3(signature = (x, /, *, k=0))]
fn triu(py: Python<'_>, x: Input, k: i128) -> PyResult<Array> {
    call::array(py, [&x], x.size(), || xp::triu(&*x, k))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    add_functions!(module:
        arange, asarray, empty, empty_like, eye, from_dlpack, full, full_like, linspace, meshgrid,
        ones, ones_like, tril, triu, zeros, zeros_like,
    )
}
