//! Copies: in another dtype, on another device, as bytes, and in a pickle.
#![allow(unsafe_code)]

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use xparray::{self as xp, Device};

use super::shapes::Order;
use super::{Made, This};
use crate::arguments::map_items;
use crate::array::Array;
use crate::buffer;
use crate::call::{self, run};
use crate::device::{self, DeviceArg, work_on};
use crate::dtype::{self, DTypeArg};
use crate::table::direct::run;

#[pymethods]
impl Array {
    /// The elements in another dtype. With `copy` false, the array itself if it has that dtype.
    #[pyo3(signature = (dtype, *, copy=true))]
    fn astype<'py>(this: &This<'py>, dtype: DTypeArg, copy: bool) -> Made<'py> {
        if copy { run!(astype(this, dtype.0)) } else { in_dtype(this, dtype.0) }
    }

    /// An independent array, whose elements lie row by row for "C", or column by column for "F".
    #[pyo3(signature = (order=Order::C), text_signature = "($self, order='C')")]
    fn copy<'py>(this: &This<'py>, order: Order) -> Made<'py> {
        let (x, shape) = (order.arrange(this)?, order.arrange_lengths(this.get().signed_lengths()));
        order.arrange(&run!(reshape(x, shape, true))?)
    }

    /// The bytes of the elements, row by row for "C", or column by column for "F".
    #[pyo3(signature = (order=Order::C), text_signature = "($self, order='C')")]
    fn tobytes<'py>(this: &This<'py>, order: Order) -> PyResult<Bound<'py, PyBytes>> {
        buffer::to_bytes(this.py(), &order.arrange(this)?.get().input(this.py())?)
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
}

/// The array itself, if it has the dtype.
pub(super) fn in_dtype<'py>(x: &This<'py>, dtype: xp::DType) -> Made<'py> {
    if x.get().element_type() == dtype { Ok(x.clone()) } else { run!(astype(x, dtype)) }
}

/// Rebuilds a pickled array: on its device if this process can use that, and otherwise on the CPU.
#[pyfunction]
#[pyo3(signature = (bytes, dtype, shape, device=None, /))]
pub(super) fn _unpickle(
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
