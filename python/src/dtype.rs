//! Dtypes and the device.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use xparray::{self as xp, DType};

use crate::arguments::wrong_type;

/// The type of an array's elements.
#[pyclass(name = "DType", module = "xparray", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub struct DTypeObject(pub DType);

#[pymethods]
impl DTypeObject {
    fn __repr__(&self) -> String {
        format!("xparray.{}", self.0)
    }

    /// A bare name makes `pickle` and `copy` use the module's own object.
    fn __reduce__(&self) -> &'static str {
        self.0.name()
    }
}

/// The one object that stands for `dtype`.
pub fn object(py: Python<'_>, dtype: DType) -> PyResult<Py<DTypeObject>> {
    static ALL: PyOnceLock<Vec<Py<DTypeObject>>> = PyOnceLock::new();
    let make = || DType::ALL.iter().map(|&dtype| Py::new(py, DTypeObject(dtype))).collect();
    let all = ALL.get_or_try_init(py, make)?;
    Ok(all.iter().find(|object| object.get().0 == dtype).expect("ALL is complete").clone_ref(py))
}

#[derive(Clone, Copy)]
pub struct DTypeArg(pub DType);

impl FromPyObject<'_, '_> for DTypeArg {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<DTypeArg> {
        match object.cast_exact::<DTypeObject>() {
            Ok(dtype) => Ok(DTypeArg(dtype.get().0)),
            Err(_) => Err(wrong_type("a dtype such as xparray.float64", &object)),
        }
    }
}

/// Where an array's elements live.
#[pyclass(name = "Device", module = "xparray", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub struct DeviceObject(pub xp::Device);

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
}

/// A device, or its name.
#[derive(Clone, Copy)]
pub struct DeviceArg(pub xp::Device);

impl FromPyObject<'_, '_> for DeviceArg {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<DeviceArg> {
        if let Ok(device) = object.cast_exact::<DeviceObject>() {
            return Ok(DeviceArg(device.get().0));
        }
        let name: Option<String> = object.extract().ok();
        match xp::info::devices().into_iter().find(|device| Some(device.to_string()) == name) {
            Some(device) => Ok(DeviceArg(device)),
            None => Err(PyValueError::new_err(format!("there is no device {}", object.repr()?))),
        }
    }
}

pub fn device(device: Option<DeviceArg>) -> xp::Device {
    device.map_or_else(xp::info::default_device, |device| device.0)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<DTypeObject>()?;
    module.add_class::<DeviceObject>()?;
    DType::ALL.iter().try_for_each(|&dtype| module.add(dtype.name(), object(module.py(), dtype)?))
}
