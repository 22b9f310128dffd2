//! Dtypes.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use xparray::DType;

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

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<DTypeObject>()?;
    DType::ALL.iter().try_for_each(|&dtype| module.add(dtype.name(), object(module.py(), dtype)?))
}
