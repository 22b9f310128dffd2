//! Python's numbers.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyComplex, PyFloat, PyInt};
use xparray::{self as xp, Complex, DType, DTypeKind, Scalar};

use crate::arguments::wrong_type;
use crate::{buffer, call};

/// A `bool`, `int`, `float` or `complex`, or one of NumPy's scalars.
#[derive(Clone, Copy)]
pub enum Number {
    Exact(Scalar),
    /// An `int` beyond 128 bits, rounded, and infinite if it is beyond a `float` too.
    Huge(f64),
}

impl Number {
    /// The number, if the object is of one of Python's own four types.
    #[inline]
    pub fn builtin(object: &Bound<'_, PyAny>) -> Option<Number> {
        Some(Number::Exact(if let Ok(value) = object.cast_exact::<PyFloat>() {
            Scalar::Real(value.value())
        } else if let Ok(value) = object.cast::<PyBool>() {
            Scalar::Bool(value.is_true())
        } else if object.is_instance_of::<PyInt>() {
            match object.extract::<i64>().map(i128::from).or_else(|_| object.extract::<i128>()) {
                Ok(value) => Scalar::Int(value),
                Err(_) => return Some(Number::Huge(object.extract().unwrap_or(f64::INFINITY))),
            }
        } else if let Ok(value) = object.cast::<PyFloat>() {
            Scalar::Real(value.value())
        } else {
            let value = object.cast::<PyComplex>().ok()?;
            Scalar::Complex(Complex::new(value.real(), value.imag()))
        }))
    }

    /// The scalar for an array of `dtype`. Only a floating one has room for a huge integer.
    #[inline]
    pub fn for_dtype(self, dtype: Option<DType>) -> PyResult<Scalar> {
        let floating = (DTypeKind::RealFloating, DTypeKind::ComplexFloating);
        match self {
            Number::Exact(scalar) => Ok(scalar),
            Number::Huge(value) => match dtype.unwrap_or(DType::Int64) {
                dtype if value.is_finite() && xp::isdtype(dtype, floating) => Ok(value.into()),
                dtype => Err(PyOverflowError::new_err(format!("the int is too large for {dtype}"))),
            },
        }
    }
}

impl FromPyObject<'_, '_> for Number {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Number> {
        if let Some(number) = Number::builtin(&object) {
            return Ok(number);
        }
        if let Some(single) = buffer::single(&object) {
            return Ok(Number::Exact(single.to_scalar()));
        }
        match buffer::import(&object, true) {
            Ok(Some(x)) if x.lengths().is_empty() => {
                call::item(object.py(), &x.input(object.py())?).map(Number::Exact)
            }
            _ => Err(wrong_type("a number", &object)),
        }
    }
}

pub fn to_python(py: Python<'_>, scalar: Scalar) -> PyResult<Bound<'_, PyAny>> {
    match scalar {
        Scalar::Bool(value) => value.into_bound_py_any(py),
        Scalar::Int(value) => match i64::try_from(value) {
            Ok(value) => value.into_bound_py_any(py),
            Err(_) => value.into_bound_py_any(py),
        },
        Scalar::Real(value) => value.into_bound_py_any(py),
        Scalar::Complex(z) => Ok(PyComplex::from_doubles(py, z.re, z.im).into_any()),
        other => Err(pyo3::exceptions::PyTypeError::new_err(format!("{other} has no Python type"))),
    }
}
