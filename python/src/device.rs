//! Devices and their streams, as Python names them.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyString};
use xparray::foreign::shared::Stream;
use xparray::{self as xp, Device};

use crate::call::{self, LARGE};

/// Ours, as the protocols number it.
pub const LEGACY_DEFAULT_STREAM: u32 = 1;

/// Where an array's elements live: `'cpu'`, `'cuda'` (the first GPU) or `'cuda:N'`.
#[pyclass(name = "Device", module = "xparray", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub struct DeviceObject(pub Device);

#[pymethods]
impl DeviceObject {
    #[new]
    #[pyo3(signature = (name, /))]
    fn new(name: DeviceArg) -> DeviceObject {
        DeviceObject(name.0)
    }

    fn __repr__(&self) -> String {
        format!("xparray.Device('{}')", self.0)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }

    /// Waits until the device has done all that was queued on it. To time a call on a GPU, pass its
    /// result to `evaluate`, and then call this.
    fn synchronize(&self, py: Python<'_>) -> PyResult<()> {
        call::run(py, [], work_on(self.0, 0), || self.0.synchronize())
    }
}

/// A device, or its name. Whether it exists is found out when it is used.
#[derive(Clone, Copy)]
pub struct DeviceArg(pub Device);

impl FromPyObject<'_, '_> for DeviceArg {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<DeviceArg> {
        if let Ok(device) = object.cast_exact::<DeviceObject>() {
            return Ok(DeviceArg(device.get().0));
        }
        let name = object.cast::<PyString>().ok();
        match name.and_then(|name| name.to_str().ok()?.parse().ok()) {
            Some(device) => Ok(DeviceArg(device)),
            None => Err(PyValueError::new_err(format!(
                "there is no device {}; write 'cpu', 'cuda' or 'cuda:N'",
                object.repr()?
            ))),
        }
    }
}

/// The device that the inspection API is asked about, which must exist.
pub fn existing(py: Python<'_>, device: Option<DeviceArg>) -> PyResult<Device> {
    let device = device.map_or_else(xp::info::default_device, |device| device.0);
    if device != Device::Cpu && !all(py)?.contains(&device) {
        // The attempt says why there is none.
        DeviceObject(device).synchronize(py)?;
    }
    Ok(device)
}

/// The first call starts the driver, which is slow.
pub fn all(py: Python<'_>) -> PyResult<Vec<Device>> {
    call::run(py, [], LARGE, || Ok(xp::info::devices()))
}

/// What a call on so many elements counts as. Any call on a GPU may compile or wait.
#[inline]
pub fn work_on(device: Device, elements: usize) -> usize {
    if device == Device::Cpu { elements } else { elements.max(LARGE) }
}

/// A stream of `device`, by the standard's rules for `__dlpack__`.
pub fn stream(device: Device, given: Option<&Bound<'_, PyAny>>) -> PyResult<Stream> {
    let Some(given) = given else { return Ok(Stream::Default) };
    if device == Device::Cpu {
        return Err(PyValueError::new_err("the CPU has no streams; pass None"));
    }
    if given.is_instance_of::<PyBool>() {
        return Err(PyTypeError::new_err("a stream is an integer or None, not a bool"));
    }
    match given.extract::<i128>()? {
        -1 => Ok(Stream::Unknown),
        // The driver keeps each thread's default stream in order with the legacy one.
        1 | 2 => Ok(Stream::Default),
        0 => Err(PyValueError::new_err("stream 0 is ambiguous; the legacy default stream is 1")),
        handle => usize::try_from(handle)
            .map(Stream::Other)
            .map_err(|_| PyValueError::new_err(format!("{handle} is not a CUDA stream"))),
    }
}

/// Waits without the GIL. Whatever frees imported memory may already run Python code.
pub fn wait_detached(wait: &(dyn Fn() + Sync)) {
    Python::try_attach(|py| py.detach(wait)).unwrap_or_else(wait);
}
