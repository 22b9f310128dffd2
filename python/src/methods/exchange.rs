//! The protocols by which other libraries take an array.
#![allow(unsafe_code)]

use std::ffi::c_int;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyDict, PyTuple};
use xparray::foreign::shared;

use super::{Answer, This, numpy};
use crate::array::Array;
use crate::{buffer, cuda_interface, dlpack};

#[pymethods]
impl Array {
    /// NumPy's array over the same memory. Matplotlib looks for this method.
    fn to_numpy<'py>(this: &This<'py>) -> Answer<'py> {
        numpy::to_ndarray(this, None, None)
    }

    /// A DLPack capsule. It shares the elements if it can, unless `copy` is true.
    #[pyo3(signature = (*, stream=None, max_version=None, dl_device=None, copy=None))]
    fn __dlpack__<'py>(
        &self,
        py: Python<'py>,
        stream: Option<&Bound<'_, PyAny>>,
        max_version: Option<(i64, i64)>,
        dl_device: Option<(i32, i32)>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        let is_versioned = max_version.is_some_and(|(major, _)| major >= 1);
        dlpack::export(py, self, is_versioned, dl_device, stream, copy)
    }

    /// DLPack's type and number for the device.
    fn __dlpack_device__(&self) -> (i32, i32) {
        shared::dlpack_device(self.location())
    }

    /// Describes an array on a GPU to CuPy, Numba and others, which then share its elements.
    #[getter]
    fn __cuda_array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        cuda_interface::export(py, self)
    }

    unsafe fn __getbuffer__(
        this: Bound<'_, Self>,
        view: *mut ffi::Py_buffer,
        flags: c_int,
    ) -> PyResult<()> {
        // SAFETY: this is the pointer that Python passed.
        unsafe { buffer::export(this, view, flags) }
    }

    unsafe fn __releasebuffer__(&self, view: *mut ffi::Py_buffer) {
        // SAFETY: Python releases each buffer that we filled in once.
        unsafe { buffer::release(view) }
    }

    /// NumPy's hook. NumPy prefers the buffer, and without this hook would hide a refusal of it.
    #[pyo3(signature = (dtype=None, copy=None))]
    fn __array__<'py>(
        this: &Bound<'py, Self>,
        dtype: Option<Bound<'py, PyAny>>,
        copy: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        numpy::to_ndarray(this, dtype, copy)
    }

    /// NumPy's hook for its operators and elementwise functions.
    #[pyo3(signature = (ufunc, method, /, *inputs, **keywords))]
    fn __array_ufunc__<'py>(
        &self,
        ufunc: &Bound<'py, PyAny>,
        method: &str,
        inputs: &Bound<'py, PyTuple>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        numpy::call_ufunc(ufunc, method, inputs, keywords)
    }

    /// NumPy's hook for its other functions.
    #[pyo3(signature = (function, types, args, keywords, /))]
    fn __array_function__<'py>(
        &self,
        function: &Bound<'py, PyAny>,
        types: &Bound<'py, PyAny>,
        args: &Bound<'py, PyTuple>,
        keywords: &Bound<'py, PyDict>,
    ) -> Answer<'py> {
        numpy::call_function(function, types, args, keywords)
    }

    /// Makes pandas leave `series + x` to us, since it cannot wrap what `ndarray + x` gives.
    #[classattr]
    fn __pandas_priority__() -> i64 {
        5000
    }
}
