//! Checks and complaints that the conversions of arguments share.

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};
use xparray::__private::{try_push, try_vec};

use crate::call::exception;
use crate::convert;
use crate::input::Input;

pub fn wrong_type(expected: &str, found: &Bound<'_, PyAny>) -> PyErr {
    match found.get_type().fully_qualified_name() {
        Ok(name) => PyTypeError::new_err(format!("expected {expected}, not {name}")),
        Err(error) => error,
    }
}

/// An object's `repr`, cut short.
pub fn brief(object: &Bound<'_, PyAny>) -> PyResult<String> {
    object.py().import("reprlib")?.call_method1("repr", (object,))?.extract()
}

pub fn is_tuple_or_list(object: &Bound<'_, PyAny>) -> bool {
    object.is_instance_of::<PyTuple>() || object.is_instance_of::<PyList>()
}

impl FromPyObject<'_, '_> for Input {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Input> {
        convert::to_array(&object, None, None)?.get().input(object.py())
    }
}

/// Converts each item of a sequence, given its place. pyo3's `Vec` aborts if memory runs out.
pub fn map_items<'py, T>(
    object: &Bound<'py, PyAny>,
    mut convert: impl FnMut(usize, &Bound<'py, PyAny>) -> PyResult<T>,
) -> PyResult<Vec<T>> {
    let is_sequence = is_tuple_or_list(object)
        || object.hasattr(intern!(object.py(), "__getitem__"))?
            && !object.is_instance_of::<PyString>()
            && !object.is_instance_of::<PyDict>();
    if !is_sequence {
        return Err(wrong_type("a sequence", object));
    }
    let items = object.try_iter()?.enumerate().map(|(place, item)| convert(place, &item?));
    collect(object.len()?, items)
}

/// About `len` items, or the first error among them.
pub fn collect<T>(len: usize, items: impl Iterator<Item = PyResult<T>>) -> PyResult<Vec<T>> {
    let mut all = try_vec(len).map_err(exception)?;
    for item in items {
        try_push(&mut all, item?).map_err(exception)?;
    }
    Ok(all)
}
