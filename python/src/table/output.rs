//! A function's result, on its way to Python.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use xparray::__private::try_collect;
use xparray::dynamic::Value;
use xparray::{self as xp, DynArray};

use crate::array::Array;
use crate::device::DeviceObject;
use crate::{dtype, number};

/// Making one needs no GIL, so its arrays can be copied while the call still has its claim.
pub enum Output {
    Array(Array),
    Tuple(Vec<Output>),
    Other(Value<'static>),
}

impl Output {
    /// `wrap` says whose memory each array has.
    #[inline]
    pub(super) fn new(
        result: Value<'static>,
        wrap: &mut impl FnMut(DynArray) -> xp::Result<Array>,
    ) -> xp::Result<Output> {
        Ok(match result {
            Value::Array(array) => Output::Array(wrap(array.into_owned())?),
            Value::Tuple(items) => {
                Output::Tuple(try_collect(items.into_iter().map(|item| Output::new(item, wrap)))?)
            }
            other => Output::Other(other),
        })
    }

    #[inline]
    pub fn into_python(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        match self {
            Output::Array(array) => array.into_bound_py_any(py),
            Output::Tuple(items) => {
                // `PyTuple::new` panics if there is no memory for the tuple.
                let all = PyList::empty(py);
                items.into_iter().try_for_each(|item| all.append(item.into_python(py)?))?;
                all.as_sequence().to_tuple().map(Bound::into_any)
            }
            Output::Other(Value::Scalar(scalar)) => number::to_python(py, scalar),
            Output::Other(Value::Str(text)) => text.into_bound_py_any(py),
            Output::Other(Value::DType(dtype)) => dtype::object(py, dtype)?.into_bound_py_any(py),
            Output::Other(Value::Device(device)) => DeviceObject(device).into_bound_py_any(py),
            Output::Other(Value::Ints(ints)) => PyTuple::new(py, ints).map(Bound::into_any),
            Output::Other(_) => Ok(py.None().into_bound(py)),
        }
    }
}
