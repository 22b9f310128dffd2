//! The attributes, operators and protocols of an array.
#![allow(unsafe_code)]
// What `#[pymethods]` generates is linted as ours when a macro of ours expands it.
#![allow(unsafe_op_in_unsafe_fn)]

use std::ffi::c_int;
use std::sync::LazyLock;

use pyo3::exceptions::{PyBufferError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pyclass::CompareOp;
use pyo3::types::{
    IntoPyDict, PyBytes, PyCapsule, PyComplex, PyFloat, PyInt, PyMemoryView, PyTuple,
};
use pyo3::{IntoPyObjectExt, ffi, intern};
use xparray::registry::{self, Operator};
use xparray::{self as xp, DTypeKind};

use super::{Array, ArrayIterator, select, write};
use crate::arguments::{Input, Other};
use crate::call::{self, run};
use crate::dtype::{self, DTypeObject, DeviceArg, DeviceObject};
use crate::functions::{elementwise, products};
use crate::index::Key;
use crate::operand::{self, Operand};
use crate::{API_VERSION, buffer, dlpack};

/// The versions of the standard whose programs run on this namespace.
const API_VERSIONS: [&str; 5] = ["2021.12", "2022.12", "2023.12", "2024.12", API_VERSION];

macro_rules! operator {
    ($name:ident) => {{
        static FOUND: LazyLock<&Operator> =
            LazyLock::new(|| registry::find(stringify!($name)).expect("it is a standard function"));
        *FOUND
    }};
}

impl Array {
    #[inline]
    fn operand(&self, py: Python<'_>) -> Operand {
        Operand::Array(self.value(py))
    }
}

fn no_modulus(modulus: Option<&Bound<'_, PyAny>>) -> PyResult<()> {
    modulus.map_or(Ok(()), |_| Err(PyTypeError::new_err("pow of an array takes no modulus")))
}

fn no_stream(stream: Option<&Bound<'_, PyAny>>) -> PyResult<()> {
    stream.map_or(Ok(()), |_| Err(PyValueError::new_err("the CPU has no streams; pass None")))
}

/// A class has one block of methods, so the operator tables and the rest are expanded together.
macro_rules! methods {
    (
        unary { $($unary:ident: $of_one:ident;)* }
        binary { $($plain:ident $reflected:ident $in_place:ident: $of_two:ident;)* }
        $($rest:tt)*
    ) => {
        #[pymethods]
        impl Array {
            $(fn $unary(&self, py: Python<'_>) -> PyResult<Array> {
                elementwise::apply(py, operator!($of_one), &[self.operand(py)])
            })*

            $(
                fn $plain(&self, py: Python<'_>, other: Other<Operand>) -> PyResult<Array> {
                    elementwise::apply(py, operator!($of_two), &[self.operand(py), other.0?])
                }

                fn $reflected(&self, py: Python<'_>, other: Other<Operand>) -> PyResult<Array> {
                    elementwise::apply(py, operator!($of_two), &[other.0?, self.operand(py)])
                }

                fn $in_place(&self, py: Python<'_>, other: Other<Operand>) -> PyResult<()> {
                    write::update(py, self, operator!($of_two), &other.0?)
                }
            )*

            $($rest)*
        }
    };
}

methods! {
    unary {
        __abs__: abs;
        __invert__: bitwise_invert;
        __neg__: negative;
        __pos__: positive;
    }
    binary {
        __add__ __radd__ __iadd__: add;
        __sub__ __rsub__ __isub__: subtract;
        __mul__ __rmul__ __imul__: multiply;
        __truediv__ __rtruediv__ __itruediv__: divide;
        __floordiv__ __rfloordiv__ __ifloordiv__: floor_divide;
        __mod__ __rmod__ __imod__: remainder;
        __and__ __rand__ __iand__: bitwise_and;
        __or__ __ror__ __ior__: bitwise_or;
        __xor__ __rxor__ __ixor__: bitwise_xor;
        __lshift__ __rlshift__ __ilshift__: bitwise_left_shift;
        __rshift__ __rrshift__ __irshift__: bitwise_right_shift;
    }

    fn __pow__(
        &self,
        py: Python<'_>,
        other: Other<Operand>,
        modulus: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Array> {
        no_modulus(modulus)?;
        elementwise::apply(py, operator!(pow), &[self.operand(py), other.0?])
    }

    fn __rpow__(
        &self,
        py: Python<'_>,
        other: Other<Operand>,
        modulus: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Array> {
        no_modulus(modulus)?;
        elementwise::apply(py, operator!(pow), &[other.0?, self.operand(py)])
    }

    fn __ipow__(
        &self,
        py: Python<'_>,
        other: Other<Operand>,
        _modulus: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<()> {
        write::update(py, self, operator!(pow), &other.0?)
    }

    fn __matmul__(&self, py: Python<'_>, other: Other<Input>) -> PyResult<Array> {
        products::matmul(py, Input(self.value(py)), other.0?)
    }

    fn __rmatmul__(&self, py: Python<'_>, other: Other<Input>) -> PyResult<Array> {
        products::matmul(py, other.0?, Input(self.value(py)))
    }

    fn __imatmul__(&self, py: Python<'_>, other: Other<Input>) -> PyResult<()> {
        write::multiply_by_matrix(py, self, &other.0?.0)
    }

    fn __richcmp__(
        &self,
        py: Python<'_>,
        other: Other<Operand>,
        comparison: CompareOp,
    ) -> PyResult<Array> {
        let operator = match comparison {
            CompareOp::Lt => operator!(less),
            CompareOp::Le => operator!(less_equal),
            CompareOp::Eq => operator!(equal),
            CompareOp::Ne => operator!(not_equal),
            CompareOp::Gt => operator!(greater),
            CompareOp::Ge => operator!(greater_equal),
        };
        elementwise::apply(py, operator, &[self.operand(py), other.0?])
    }

    /// The type of the elements.
    #[getter]
    fn dtype(&self, py: Python<'_>) -> PyResult<Py<DTypeObject>> {
        let dtype = self.lock(py).dtype();
        dtype::object(py, dtype)
    }

    /// Where the elements live.
    #[getter]
    fn device(&self, py: Python<'_>) -> DeviceObject {
        DeviceObject(self.lock(py).device())
    }

    /// The length of each axis.
    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.value(py).shape())
    }

    /// The number of axes.
    #[getter]
    fn ndim(&self, py: Python<'_>) -> usize {
        self.lock(py).ndim()
    }

    /// The number of elements.
    #[getter]
    fn size(&self, py: Python<'_>) -> usize {
        self.lock(py).size()
    }

    /// The transpose of a two-dimensional array.
    #[getter(T)]
    fn transpose(&self, py: Python<'_>) -> PyResult<Array> {
        let x = self.value(py);
        call::array(py, 0, || x.t())
    }

    /// The array with its last two axes swapped.
    #[getter(mT)]
    fn matrix_transpose(&self, py: Python<'_>) -> PyResult<Array> {
        let x = self.value(py);
        call::array(py, 0, || x.mt())
    }

    /// The same values on `device`.
    #[pyo3(signature = (device, /, *, stream=None))]
    fn to_device(
        &self,
        py: Python<'_>,
        device: DeviceArg,
        stream: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Array> {
        no_stream(stream)?;
        let x = self.value(py);
        call::array(py, 0, || x.to_device(device.0))
    }

    /// The module `xparray`.
    #[pyo3(signature = (*, api_version=None))]
    fn __array_namespace__<'py>(
        &self,
        py: Python<'py>,
        api_version: Option<&str>,
    ) -> PyResult<Bound<'py, PyModule>> {
        if let Some(version) = api_version.filter(|version| !API_VERSIONS.contains(version)) {
            let message = format!("API version {version:?} is not one of {API_VERSIONS:?}");
            return Err(PyValueError::new_err(message));
        }
        py.import(intern!(py, "xparray"))
    }

    fn __getitem__(&self, py: Python<'_>, key: &Bound<'_, PyAny>) -> PyResult<Array> {
        select(py, &self.value(py), &Key::parse(key)?)
    }

    fn __setitem__(
        this: &Bound<'_, Self>,
        key: &Bound<'_, PyAny>,
        value: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        write::assign(this, &Key::parse(key)?, value)
    }

    fn __delitem__(&self, _key: &Bound<'_, PyAny>) -> PyResult<()> {
        Err(PyTypeError::new_err("the elements of an array cannot be deleted"))
    }

    fn __len__(&self, py: Python<'_>) -> PyResult<usize> {
        let len = self.lock(py).shape().first().copied();
        len.ok_or_else(|| PyTypeError::new_err("a 0-d array has no length and no items"))
    }

    fn __iter__(&self, py: Python<'_>) -> PyResult<ArrayIterator> {
        Ok(ArrayIterator { places: 0..self.__len__(py)?, array: self.value(py) })
    }

    fn __bool__(&self, py: Python<'_>) -> PyResult<bool> {
        let x = self.value(py);
        if x.size() != 1 {
            let message = format!("{} elements have no one truth value; use any or all", x.size());
            return Err(PyValueError::new_err(message));
        }
        operand::to_python(py, run(py, 0, || x.item())?)?.is_truthy()
    }

    fn __int__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.get_type::<PyInt>().call1((self.number(py)?,))
    }

    fn __float__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.get_type::<PyFloat>().call1((self.number(py)?,))
    }

    fn __complex__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.get_type::<PyComplex>().call1((self.number(py)?,))
    }

    fn __index__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let dtype = self.lock(py).dtype();
        if !xp::isdtype(dtype, DTypeKind::Integral) {
            return Err(PyTypeError::new_err(format!("an array of {dtype} is not an integer")));
        }
        self.number(py)
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        pythonic(&format!("{:?}", self.value(py)))
    }

    fn __str__(&self, py: Python<'_>) -> String {
        pythonic(&self.value(py).to_string())
    }

    fn __format__<'py>(&self, py: Python<'py>, spec: &str) -> PyResult<Bound<'py, PyAny>> {
        match spec {
            "" => self.__str__(py).into_bound_py_any(py),
            _ => self.number(py)?.call_method1("__format__", (spec,)),
        }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Pickled<'py>)> {
        let x = self.value(py);
        let (dtype, shape) = (dtype::object(py, x.dtype())?, x.shape().to_vec());
        let rebuild = py.import("xparray._xparray")?.getattr("_unpickle")?;
        Ok((rebuild, (buffer::to_bytes(py, x)?, dtype, shape)))
    }

    /// A DLPack capsule. It shares the elements, for reading only, unless `copy` is true.
    #[pyo3(signature = (*, stream=None, max_version=None, dl_device=None, copy=None))]
    fn __dlpack__<'py>(
        &self,
        py: Python<'py>,
        stream: Option<&Bound<'_, PyAny>>,
        max_version: Option<(i64, i64)>,
        dl_device: Option<(i32, i32)>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        no_stream(stream)?;
        if let Some(device) = dl_device.filter(|&device| device != dlpack::CPU) {
            let message = format!("cannot export to DLPack device {device:?}");
            return Err(PyBufferError::new_err(message));
        }
        let is_versioned = max_version.is_some_and(|(major, _)| major >= 1);
        dlpack::export(py, self.value(py), is_versioned, copy == Some(true))
    }

    /// DLPack's type and number for the device.
    fn __dlpack_device__(&self) -> (i32, i32) {
        dlpack::CPU
    }

    unsafe fn __getbuffer__(
        this: Bound<'_, Self>,
        view: *mut ffi::Py_buffer,
        flags: c_int,
    ) -> PyResult<()> {
        let x = this.get().value(this.py());
        // SAFETY: this is the pointer that Python passed.
        unsafe { buffer::export(this.into_any(), x, view, flags) }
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
        let py = this.py();
        let Ok(caller) = py.import("sys")?.getattr("modules")?.get_item("numpy") else {
            return Err(PyTypeError::new_err("__array__ is for NumPy, which is not imported"));
        };
        let keywords = [("dtype", dtype), ("copy", copy)].into_py_dict(py)?;
        caller.call_method("asarray", (PyMemoryView::from(this.as_any())?,), Some(&keywords))
    }

    /// Makes NumPy's scalars leave `scalar * x` to us.
    #[classattr]
    fn __array_priority__() -> f64 {
        100.0
    }
}

type Pickled<'py> = (Bound<'py, PyBytes>, Py<DTypeObject>, Vec<usize>);

fn pythonic(text: &str) -> String {
    text.replace("true", "True").replace("false", "False")
}
