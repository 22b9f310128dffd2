//! `__array_namespace_info__`.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};
use xparray::__private::try_push;
use xparray::{DType, DTypeKind, info};

use crate::call::exception;
use crate::device::{self, DeviceArg, DeviceObject};
use crate::dtype::{self, DTypeArg};

/// What the namespace supports.
#[pyclass(module = "xparray", frozen)]
struct Info;

fn dtypes_by_name(
    py: Python<'_>,
    entries: impl IntoIterator<Item = (&'static str, DType)>,
) -> PyResult<Bound<'_, PyDict>> {
    let table = PyDict::new(py);
    for (name, dtype) in entries {
        table.set_item(name, dtype::object(py, dtype)?)?;
    }
    Ok(table)
}

/// From a dtype, the name of a kind of them, or a tuple of either.
fn kinds(given: &Bound<'_, PyAny>) -> PyResult<(Vec<DType>, Vec<DTypeKind>)> {
    let (mut dtypes, mut kinds) = (Vec::new(), Vec::new());
    let mut push = |item: &Bound<'_, PyAny>| {
        match item.cast::<PyString>() {
            Ok(name) => name.to_str()?.parse().and_then(|kind| try_push(&mut kinds, kind)),
            Err(_) => try_push(&mut dtypes, item.extract::<DTypeArg>()?.0),
        }
        .map_err(exception)
    };
    match given.cast::<PyTuple>() {
        Ok(tuple) => tuple.iter().try_for_each(|item| push(&item))?,
        Err(_) => push(given)?,
    }
    Ok((dtypes, kinds))
}

#[pymethods]
impl Info {
    /// The optional behaviours that are present, and the highest rank.
    fn capabilities<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (table, capabilities) = (PyDict::new(py), info::capabilities());
        table.set_item("boolean indexing", capabilities.boolean_indexing)?;
        table.set_item("data-dependent shapes", capabilities.data_dependent_shapes)?;
        table.set_item("max dimensions", capabilities.max_dimensions)?;
        Ok(table)
    }

    /// The device of arrays that are made without naming one.
    fn default_device(&self) -> DeviceObject {
        DeviceObject(info::default_device())
    }

    /// The dtypes of arrays that are made without naming one.
    #[pyo3(signature = (*, device=None))]
    fn default_dtypes<'py>(
        &self,
        py: Python<'py>,
        device: Option<DeviceArg>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let defaults = info::default_dtypes(device::existing(py, device)?);
        let entries = [
            ("real floating", defaults.real_floating),
            ("complex floating", defaults.complex_floating),
            ("integral", defaults.integral),
            ("indexing", defaults.indexing),
        ];
        dtypes_by_name(py, entries)
    }

    /// Every device.
    fn devices<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, device::all(py)?.into_iter().map(DeviceObject))
    }

    /// The standard's dtypes by name, or those of them that are of a kind.
    #[pyo3(signature = (*, device=None, kind=None))]
    fn dtypes<'py>(
        &self,
        py: Python<'py>,
        device: Option<DeviceArg>,
        kind: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let dtypes = match kind {
            Some(kind) => info::dtypes(device::existing(py, device)?, kinds(kind)?),
            None => info::dtypes(device::existing(py, device)?, ..),
        };
        dtypes_by_name(py, dtypes.into_iter().map(|dtype| (dtype.name(), dtype)))
    }
}

/// An object that tells what the namespace supports.
#[pyfunction]
fn __array_namespace_info__() -> Info {
    Info
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Info>()?;
    module.add_function(wrap_pyfunction!(__array_namespace_info__, module)?)
}
