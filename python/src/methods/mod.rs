//! The attributes, operators and protocols of an array.
#![allow(unsafe_code)]
// What `#[pymethods]` generates is linted as ours when a macro of ours expands it.
#![allow(unsafe_op_in_unsafe_fn)]

mod numpy;
mod operators;
mod select;
mod write;

use std::ffi::c_int;
use std::sync::LazyLock;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pyclass::CompareOp;
use pyo3::types::{PyCapsule, PyComplex, PyDict, PyFloat, PyInt, PyTuple};
use pyo3::{IntoPyObjectExt, ffi, intern};
use xparray::dynamic::{self, Function};
use xparray::foreign::shared;
use xparray::{self as xp, DTypeKind, Device};

use self::operators::{Side, binary, unary};
use self::select::{ArrayIterator, select};
use crate::arguments::map_items;
use crate::array::{Access, Array};
use crate::call::{self, run};
use crate::device::{self, DeviceArg, DeviceObject, work_on};
use crate::dtype::{self, DTypeArg, DTypeObject};
use crate::operand::Source;
use crate::{buffer, cuda_interface, dlpack, number};

/// The version of the standard that the namespace follows.
pub const API_VERSION: &str = "2025.12";

/// The versions of the standard whose programs run on this namespace.
const API_VERSIONS: [&str; 5] = ["2021.12", "2022.12", "2023.12", "2024.12", API_VERSION];

macro_rules! function {
    ($name:ident) => {{
        static FOUND: LazyLock<&Function> =
            LazyLock::new(|| dynamic::find(stringify!($name)).expect("it is a standard function"));
        *FOUND
    }};
}

type Answer<'py> = PyResult<Bound<'py, PyAny>>;

fn no_modulus(modulus: Option<&Bound<'_, PyAny>>) -> PyResult<()> {
    modulus.map_or(Ok(()), |_| Err(PyTypeError::new_err("pow of an array takes no modulus")))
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
            $(fn $unary<'py>(this: &Bound<'py, Self>) -> Answer<'py> {
                unary(this, function!($of_one))
            })*

            $(
                fn $plain<'py>(this: &Bound<'py, Self>, other: &Bound<'py, PyAny>) -> Answer<'py> {
                    binary(this, Side::Left, other, stringify!($plain), function!($of_two))
                }

                fn $reflected<'py>(
                    this: &Bound<'py, Self>,
                    other: &Bound<'py, PyAny>,
                ) -> Answer<'py> {
                    binary(this, Side::Right, other, stringify!($plain), function!($of_two))
                }

                fn $in_place(&self, py: Python<'_>, other: Source<'_, '_>) -> PyResult<()> {
                    self.update(py, function!($of_two), other)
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

    fn __pow__<'py>(
        this: &Bound<'py, Self>,
        other: &Bound<'py, PyAny>,
        modulus: Option<&Bound<'_, PyAny>>,
    ) -> Answer<'py> {
        no_modulus(modulus)?;
        binary(this, Side::Left, other, "__pow__", function!(pow))
    }

    fn __rpow__<'py>(
        this: &Bound<'py, Self>,
        other: &Bound<'py, PyAny>,
        modulus: Option<&Bound<'_, PyAny>>,
    ) -> Answer<'py> {
        no_modulus(modulus)?;
        binary(this, Side::Right, other, "__pow__", function!(pow))
    }

    fn __ipow__(
        &self,
        py: Python<'_>,
        other: Source<'_, '_>,
        _modulus: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<()> {
        self.update(py, function!(pow), other)
    }

    fn __matmul__<'py>(this: &Bound<'py, Self>, other: &Bound<'py, PyAny>) -> Answer<'py> {
        binary(this, Side::Left, other, "__matmul__", function!(matmul))
    }

    fn __rmatmul__<'py>(this: &Bound<'py, Self>, other: &Bound<'py, PyAny>) -> Answer<'py> {
        binary(this, Side::Right, other, "__matmul__", function!(matmul))
    }

    fn __imatmul__(&self, py: Python<'_>, other: Source<'_, '_>) -> PyResult<()> {
        self.multiply_by_matrix(py, function!(matmul), other.into_operand()?)
    }

    fn __richcmp__<'py>(
        this: &Bound<'py, Self>,
        other: &Bound<'py, PyAny>,
        comparison: CompareOp,
    ) -> Answer<'py> {
        let (symbol, function) = match comparison {
            CompareOp::Lt => ("__lt__", function!(less)),
            CompareOp::Le => ("__le__", function!(less_equal)),
            CompareOp::Eq => ("__eq__", function!(equal)),
            CompareOp::Ne => ("__ne__", function!(not_equal)),
            CompareOp::Gt => ("__gt__", function!(greater)),
            CompareOp::Ge => ("__ge__", function!(greater_equal)),
        };
        binary(this, Side::Left, other, symbol, function)
    }

    /// The type of the elements.
    #[getter]
    fn dtype(&self, py: Python<'_>) -> PyResult<Py<DTypeObject>> {
        dtype::object(py, self.element_type())
    }

    /// Where the elements live.
    #[getter]
    fn device(&self) -> DeviceObject {
        DeviceObject(self.location())
    }

    /// The length of each axis.
    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.lengths())
    }

    /// The number of axes.
    #[getter]
    fn ndim(&self) -> usize {
        self.lengths().len()
    }

    /// The number of elements.
    #[getter]
    fn size(&self) -> usize {
        self.lengths().iter().product()
    }

    /// The transpose of a two-dimensional array.
    #[getter(T)]
    fn transpose(this: &Bound<'_, Self>) -> PyResult<Array> {
        call::view(this, Access::Inherited, |x| x.t())
    }

    /// The array with its last two axes swapped.
    #[getter(mT)]
    fn matrix_transpose(this: &Bound<'_, Self>) -> PyResult<Array> {
        call::view(this, Access::Inherited, |x| x.mt())
    }

    /// A copy on `device`. It comes in order with the work on `stream`, a CUDA stream's number as in
    /// `__dlpack__`, of the GPU that it goes to or else the one that it leaves.
    #[pyo3(signature = (device, /, *, stream=None))]
    fn to_device(
        &self,
        py: Python<'_>,
        device: DeviceArg,
        stream: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Array> {
        let gpu = if device.0 == Device::Cpu { self.location() } else { device.0 };
        let (stream, x) = (device::stream(gpu, stream)?, self.input(py)?);
        // SAFETY: the standard has the caller pass a live stream.
        run(py, [&x], work_on(gpu, x.size()), || unsafe {
            stream.go_first(gpu)?;
            let copy = Array::fresh(x.to_device(device.0)?)?;
            stream.go_next(gpu).map(|()| copy)
        })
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

    fn __getitem__<'py>(&self, key: &Bound<'py, PyAny>) -> Answer<'py> {
        select(self, key)
    }

    fn __setitem__(&self, key: &Bound<'_, PyAny>, value: &Bound<'_, PyAny>) -> PyResult<()> {
        self.assign(key, value)
    }

    fn __delitem__(&self, _key: &Bound<'_, PyAny>) -> PyResult<()> {
        Err(PyTypeError::new_err("the elements of an array cannot be deleted"))
    }

    fn __len__(&self) -> PyResult<usize> {
        let len = self.lengths().first().copied();
        len.ok_or_else(|| PyTypeError::new_err("a 0-d array has no length and no items"))
    }

    fn __iter__(this: Bound<'_, Self>) -> PyResult<ArrayIterator> {
        Ok(ArrayIterator { len: this.get().__len__()?, next: 0.into(), array: this.unbind() })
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

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let x = self.input(py)?;
        run(py, [&x], 0, || Ok(pythonic(&format!("{:?}", *x))))
    }

    fn __str__(&self, py: Python<'_>) -> PyResult<String> {
        let x = self.input(py)?;
        run(py, [&x], 0, || Ok(pythonic(&x.to_string())))
    }

    fn __format__<'py>(&self, py: Python<'py>, spec: &str) -> PyResult<Bound<'py, PyAny>> {
        match spec {
            "" => self.__str__(py)?.into_bound_py_any(py),
            _ => self.number(py)?.call_method1("__format__", (spec,)),
        }
    }

    fn __copy__(&self, py: Python<'_>) -> PyResult<Array> {
        let x = self.input(py)?;
        call::array(py, [&x], x.size(), || xp::asarray(&*x, xp::copy(true)))
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, py: Python<'_>, _memo: &Bound<'_, PyAny>) -> PyResult<Array> {
        self.__copy__(py)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyAny>)> {
        let x = self.input(py)?;
        let (dtype, shape) = (dtype::object(py, x.dtype())?, x.shape().to_vec());
        let rebuild = py.import("xparray._xparray")?.getattr("_unpickle")?;
        let bytes = buffer::to_bytes(py, &x)?;
        let arguments = match x.device() {
            Device::Cpu => (bytes, dtype, shape).into_bound_py_any(py),
            gpu => (bytes, dtype, shape, gpu.to_string()).into_bound_py_any(py),
        };
        Ok((rebuild, arguments?))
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

    /// Makes pandas leave `series + x` to us, since it cannot wrap what `ndarray + x` gives.
    #[classattr]
    fn __pandas_priority__() -> i64 {
        5000
    }
}

fn pythonic(text: &str) -> String {
    text.replace("true", "True").replace("false", "False")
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

/// Rebuilds a pickled array: on its device if this process can use that, and otherwise on the CPU.
#[pyfunction]
#[pyo3(signature = (bytes, dtype, shape, device=None, /))]
fn _unpickle(
    bytes: &[u8],
    dtype: DTypeArg,
    shape: &Bound<'_, PyAny>,
    device: Option<DeviceArg>,
) -> PyResult<Array> {
    let py = shape.py();
    let array = buffer::from_bytes(py, bytes, dtype.0, &map_items(shape, |_, len| len.extract())?)?;
    match device {
        Some(device) if device::all(py)?.contains(&device.0) => array.to_device(py, device, None),
        _ => Ok(array),
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Array>()?;
    module.setattr("_unpickle", wrap_pyfunction!(_unpickle, module)?)
}
