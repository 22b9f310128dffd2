//! Arrays, shapes, axes and named choices as arguments.

use std::ops::Deref;
use std::str::FromStr;

use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};
use xparray::__private::{try_push, try_vec};
use xparray::{self as xp, DynArray};

use crate::array::Array;
use crate::call::exception;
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

/// For a function of any number of arguments. Only if it takes keywords too does pyo3 pass on the
/// caller's tuple; otherwise it makes another, and panics if there is no memory for that.
pub fn refuse_keywords(function: &str, keywords: Option<&Bound<'_, PyDict>>) -> PyResult<()> {
    match keywords {
        Some(keywords) if !keywords.is_empty() => {
            Err(PyTypeError::new_err(format!("{function}() takes no keyword arguments")))
        }
        _ => Ok(()),
    }
}

/// The value of one of the standard's string keywords.
pub fn choice<T: FromStr<Err = xp::Error>>(name: &str) -> PyResult<T> {
    name.parse().map_err(exception)
}

/// An array of ours, for a function that gives a view of it or reads only its shape and dtype.
pub struct Whole<'py>(pub Bound<'py, Array>);

impl<'py> FromPyObject<'_, 'py> for Whole<'py> {
    type Error = PyErr;

    #[inline]
    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        own_array(object).map(|array| Whole(array.to_owned()))
    }
}

impl Deref for Whole<'_> {
    type Target = DynArray;

    fn deref(&self) -> &DynArray {
        self.0.get().handle()
    }
}

impl FromPyObject<'_, '_> for Input {
    type Error = PyErr;

    #[inline]
    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Input> {
        own_array(object).map(|array| array.get().input())
    }
}

#[inline]
fn own_array<'a, 'py>(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Borrowed<'a, 'py, Array>> {
    object.cast_exact().map_err(|_| wrong_type("an xparray array (see asarray)", &object))
}

/// The items of a sequence. pyo3's own `Vec` aborts if there is no memory for them.
pub struct Many<T>(pub Vec<T>);

impl<'py, T: for<'a> FromPyObject<'a, 'py>> FromPyObject<'_, 'py> for Many<T> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Many<T>> {
        let is_sequence = is_tuple_or_list(&object)
            || object.hasattr(intern!(object.py(), "__getitem__"))?
                && !object.is_instance_of::<PyString>()
                && !object.is_instance_of::<PyDict>();
        if !is_sequence {
            return Err(wrong_type("a sequence", &object));
        }
        let items = object.try_iter()?.map(|item| item?.extract().map_err(Into::into));
        collect(object.len()?, items).map(Many)
    }
}

impl<T> Deref for Many<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

/// About `len` items, or the first error among them.
pub fn collect<T>(len: usize, items: impl Iterator<Item = PyResult<T>>) -> PyResult<Vec<T>> {
    let mut all = try_vec(len).map_err(exception)?;
    for item in items {
        try_push(&mut all, item?).map_err(exception)?;
    }
    Ok(all)
}

pub fn total_size(arrays: &[Input]) -> usize {
    arrays.iter().fold(0, |total, x| total.saturating_add(x.size()))
}

/// An integer, or a tuple or list of them.
pub struct Ints(pub Vec<i64>);

impl Ints {
    /// The number of elements in this shape.
    pub fn size(&self) -> usize {
        self.0.iter().fold(1, |size, len| size.saturating_mul(len.unsigned_abs() as usize))
    }
}

impl FromPyObject<'_, '_> for Ints {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Ints> {
        let ints = match is_tuple_or_list(&object) {
            true => object.extract().map(|Many(ints)| ints),
            false => object.extract().map(|int| vec![int]),
        };
        match ints {
            Err(error) if error.is_instance_of::<PyOverflowError>(object.py()) => {
                Err(PyValueError::new_err(format!(
                    "{} is too large for a shape or an axis",
                    brief(&object)?
                )))
            }
            other => other.map(Ints),
        }
    }
}

/// Axes, where `None` means the function's default.
pub fn axes(axis: Option<Ints>) -> xp::Along {
    xp::axis(axis.map(|axis| axis.0))
}
