//! Python's numbers, and operands that are a number or an array.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyComplex, PyFloat, PyInt};
use xparray::registry::Argument;
use xparray::{self as xp, Complex, DType, DTypeKind, DynArray, Scalar};

use crate::arguments::wrong_type;
use crate::array::Array;
use crate::buffer;
use crate::call::{self, exception};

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
        Some(Number::Exact(if let Ok(value) = object.cast::<PyBool>() {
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
        match buffer::import(&object, None) {
            Ok(Some(x)) if x.ndim() == 0 => x.item().map(Number::Exact).map_err(exception),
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

pub enum Operand {
    Array(DynArray),
    Number(Number),
}

impl Operand {
    #[inline]
    pub fn array(&self) -> Option<&DynArray> {
        match self {
            Operand::Array(x) => Some(x),
            Operand::Number(_) => None,
        }
    }

    /// The operand of a call whose arrays include one of the dtype `beside`.
    #[inline]
    pub fn argument(&self, beside: Option<DType>) -> PyResult<Argument<'_>> {
        match self {
            Operand::Array(x) => Ok(x.into()),
            Operand::Number(number) => number.for_dtype(beside).map(Argument::from),
        }
    }
}

/// The dtype of the last array among these, which is never the condition of `where`.
#[inline]
pub fn last_dtype(operands: &[Operand]) -> Option<DType> {
    operands.iter().rev().find_map(Operand::array).map(DynArray::dtype)
}

#[inline]
pub fn broadcast_size(operands: &[Operand]) -> usize {
    call::broadcast_size(operands.iter().filter_map(Operand::array).map(DynArray::shape))
}

impl FromPyObject<'_, '_> for Operand {
    type Error = PyErr;

    #[inline]
    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Operand> {
        if let Ok(array) = object.cast_exact::<Array>() {
            return Ok(Operand::Array(array.get().value(object.py())));
        }
        let expected = "an xparray array (see asarray) or a number";
        object.extract().map(Operand::Number).map_err(|_| wrong_type(expected, &object))
    }
}
