//! What operators, elementwise functions and assignment take.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use xparray::dynamic::Value;
use xparray::registry::Argument;
use xparray::{DType, Device, Scalar};

use crate::arguments::wrong_type;
use crate::array::Array;
use crate::convert::{self, Wanted, sequence};
use crate::input::Input;
use crate::number::Number;
use crate::{buffer, call, deferral};

/// Numbers, alone or in sequences, take their dtype and device from the array beside them.
pub enum Operand<'py> {
    Array(Input),
    /// An array that may not have been computed, and whether it seems to be a temporary.
    Deferred(Bound<'py, Array>, bool),
    Number(Number),
    Sequence(Bound<'py, PyAny>),
}

impl<'py> Operand<'py> {
    /// `None` for an object of a type that is no operand.
    #[inline]
    pub fn of(object: &Bound<'py, PyAny>) -> PyResult<Option<Self>> {
        if let Ok(array) = object.cast_exact::<Array>() {
            if array.get().stored().is_none() && array.get().deferred().is_some() {
                let is_temporary = deferral::is_temporary(array);
                return Ok(Some(Operand::Deferred(array.clone(), is_temporary)));
            }
            return array.get().input(object.py()).map(|x| Some(Operand::Array(x)));
        }
        match Number::builtin(object) {
            Some(number) => Ok(Some(Operand::Number(number))),
            None => Operand::of_another_type(object),
        }
    }

    fn of_another_type(object: &Bound<'py, PyAny>) -> PyResult<Option<Self>> {
        let py = object.py();
        if object.is_instance_of::<PyBytes>() {
            return Ok(None);
        }
        if let Some(single) = buffer::single(object) {
            return Ok(Some(Operand::Number(Number::Exact(single.to_scalar()))));
        }
        Ok(match convert::import_input(object)? {
            Some(x) if x.ndim() == 0 => Some(Operand::Number(Number::Exact(call::item(py, &x)?))),
            Some(x) => Some(Operand::Array(x)),
            None => sequence::is_sequence(object).then(|| Operand::Sequence(object.clone())),
        })
    }

    /// The operand of a call whose arrays include one of this dtype, on this device.
    #[inline]
    pub fn beside(self, dtype: Option<DType>, device: Device) -> PyResult<Settled> {
        Ok(match self {
            Operand::Array(x) => Settled::Array(x),
            Operand::Deferred(x, _) => Settled::Array(x.get().input(x.py())?),
            Operand::Number(number) => Settled::Scalar(number.for_dtype(dtype)?),
            Operand::Sequence(items) => {
                let x = sequence::to_array(&items, Wanted::Beside(dtype))?.input(items.py())?;
                Settled::Array(x.brought_to(items.py(), device)?)
            }
        })
    }
}

impl<'py> FromPyObject<'_, 'py> for Operand<'py> {
    type Error = PyErr;

    #[inline]
    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Operand::of(&object)?.ok_or_else(|| wrong_type("an array, a number or a list", &object))
    }
}

/// The right side of an in-place operator. pyo3 turns a failed extraction into `NotImplemented`,
/// which is right only for a type that is no operand, so any other error is kept inside.
pub enum Source<'a, 'py> {
    /// An array of ours or one of Python's numbers, which may need no conversion.
    Plain(Borrowed<'a, 'py, PyAny>),
    Converted(PyResult<Box<Operand<'py>>>),
}

impl<'py> Source<'_, 'py> {
    pub fn into_operand(self) -> PyResult<Operand<'py>> {
        match self {
            Source::Plain(object) => object.extract(),
            Source::Converted(operand) => operand.map(|operand| *operand),
        }
    }
}

impl<'a, 'py> FromPyObject<'a, 'py> for Source<'a, 'py> {
    type Error = PyErr;

    #[inline]
    fn extract(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        if object.is_exact_instance_of::<Array>() || Number::builtin(&object).is_some() {
            return Ok(Source::Plain(object));
        }
        let operand = Operand::of(&object).transpose().ok_or_else(|| PyTypeError::new_err(()))?;
        Ok(Source::Converted(operand.map(Box::new)))
    }
}

/// An operand whose dtype is settled.
pub enum Settled {
    Array(Input),
    Scalar(Scalar),
}

impl Settled {
    #[inline]
    pub fn array(&self) -> Option<&Input> {
        match self {
            Settled::Array(x) => Some(x),
            Settled::Scalar(_) => None,
        }
    }

    /// For use within a call that lists the array.
    #[inline]
    pub fn argument(&self) -> Argument<'_> {
        match self {
            Settled::Array(x) => (&**x).into(),
            Settled::Scalar(scalar) => (*scalar).into(),
        }
    }

    #[inline]
    pub fn has_exposed_bools(&self) -> bool {
        self.array().is_some_and(Input::has_exposed_bools)
    }

    #[inline]
    pub fn into_value(self) -> Value<'static> {
        match self {
            Settled::Array(x) => x.into_handle().into(),
            Settled::Scalar(scalar) => scalar.into(),
        }
    }

    pub fn into_matrix(self) -> PyResult<Input> {
        match self {
            Settled::Array(x) => Ok(x),
            Settled::Scalar(_) => Err(PyTypeError::new_err("@ takes arrays; scale with *")),
        }
    }
}
