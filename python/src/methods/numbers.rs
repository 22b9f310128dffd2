//! Elements as Python's numbers.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyComplex, PyFloat, PyInt, PyList, PyMemoryView, PyTuple};
use xparray::{self as xp, DType, DTypeKind};

use super::copies::in_dtype;
use super::shapes::{flat, one_or_all};
use super::{Answer, This};
use crate::array::Array;
use crate::{buffer, call, number};

#[pymethods]
impl Array {
    /// One element as a Python number: the only one, that at a place in row-major order, or that at
    /// an index for each axis.
    #[pyo3(signature = (*index))]
    fn item<'py>(this: &This<'py>, index: &Bound<'py, PyTuple>) -> Answer<'py> {
        let key = one_or_all(index);
        let part = match key.cast::<PyTuple>() {
            Ok(none) if none.is_empty() => this.clone().into_any(),
            Ok(_) => this.get_item(&key)?,
            Err(_) => flat(this)?.get_item(&key)?,
        };
        let part = part.cast_exact::<Array>()?.get();
        match part.size() {
            1 => part.only_number(this.py()),
            size => Err(PyValueError::new_err(format!("item needs one element, not {size}"))),
        }
    }

    /// The elements as nested lists of Python's numbers. A 0-d array gives a number.
    fn tolist<'py>(this: &This<'py>) -> Answer<'py> {
        let (py, lengths) = (this.py(), this.get().lengths());
        if lengths.is_empty() {
            return this.get().only_number(py);
        }
        let mut items = flat_list(this)?;
        for (axis, &len) in lengths.iter().enumerate().skip(1).rev() {
            let (rows, count) = (PyList::empty(py), lengths[..axis].iter().product());
            (0..count).try_for_each(|row: usize| {
                rows.append(items.as_sequence().get_slice(row * len, (row + 1) * len)?)
            })?;
            items = rows;
        }
        Ok(items.into_any())
    }

    /// Python's `round` of the only element.
    #[pyo3(signature = (ndigits=None, /))]
    fn __round__<'py>(&self, py: Python<'py>, ndigits: Option<i64>) -> Answer<'py> {
        py.import("builtins")?.call_method1("round", (self.number(py)?, ndigits))
    }

    fn __bool__(&self, py: Python<'_>) -> PyResult<bool> {
        let size = self.size();
        if size != 1 {
            let message = format!("{size} elements have no one truth value; use any or all");
            return Err(PyValueError::new_err(message));
        }
        self.only_number(py)?.is_truthy()
    }

    fn __int__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.get_type::<PyInt>().call1((self.number(py)?,))
    }

    fn __float__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let number = self.number(py)?;
        if number.is_exact_instance_of::<PyFloat>() {
            return Ok(number);
        }
        py.get_type::<PyFloat>().call1((number,))
    }

    fn __complex__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let number = self.number(py)?;
        // The standard makes both parts of a real NaN a NaN.
        if number.cast::<PyFloat>().is_ok_and(|real| real.value().is_nan()) {
            return py.get_type::<PyComplex>().call1((&number, &number));
        }
        py.get_type::<PyComplex>().call1((number,))
    }

    fn __index__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let dtype = self.element_type();
        if !xp::isdtype(dtype, DTypeKind::Integral) {
            return Err(PyTypeError::new_err(format!("an array of {dtype} is not an integer")));
        }
        self.number(py)
    }

    fn __format__<'py>(&self, py: Python<'py>, spec: &str) -> PyResult<Bound<'py, PyAny>> {
        match spec {
            "" => self.__str__(py)?.into_bound_py_any(py),
            _ => self.number(py)?.call_method1("__format__", (spec,)),
        }
    }
}

impl Array {
    /// The one element, for a conversion to a Python number.
    fn number<'py>(&self, py: Python<'py>) -> Answer<'py> {
        let ndim = self.lengths().len();
        if ndim != 0 {
            let message = format!("only a 0-d array converts to a number, not a {ndim}-d one");
            return Err(PyTypeError::new_err(message));
        }
        self.only_number(py)
    }

    fn only_number<'py>(&self, py: Python<'py>) -> Answer<'py> {
        let item = || call::item(py, &self.input(py)?);
        number::to_python(py, self.single(py).map_or_else(item, |single| Ok(single.to_scalar()))?)
    }
}

/// All the elements in row-major order, as `memoryview` unpacks them.
fn flat_list<'py>(x: &This<'py>) -> PyResult<Bound<'py, PyList>> {
    let py = x.py();
    let (dtype, format) = match x.get().element_type() {
        DType::Bool => (DType::Bool, "?"),
        DType::UInt64 => (DType::UInt64, "Q"),
        DType::Complex64 | DType::Complex128 => (DType::Complex128, "d"),
        other if xp::isdtype(other, DTypeKind::Integral) => (DType::Int64, "q"),
        _ => (DType::Float64, "d"),
    };
    let bytes = buffer::to_bytes(py, &in_dtype(x, dtype)?.get().input(py)?)?;
    let mut numbers = PyMemoryView::from(&bytes)?.call_method1("cast", (format,))?;
    if dtype == DType::Complex128 {
        let (parts, complex) = (numbers.try_iter()?, py.get_type::<PyComplex>());
        numbers = py.import("builtins")?.call_method1("map", (complex, &parts, &parts))?;
        return Ok(py.get_type::<PyList>().call1((numbers,))?.cast_into()?);
    }
    Ok(numbers.call_method0("tolist")?.cast_into()?)
}
