//! What an array says about itself.

use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use xparray::{DType, foreign};

use super::{Made, This};
use crate::array::{Access, Array};
use crate::call;
use crate::device::DeviceObject;
use crate::dtype::{self, DTypeObject};
use crate::table::direct::run;

/// The version of the standard that the namespace follows.
pub const API_VERSION: &str = "2025.12";

/// The versions of the standard whose programs run on this namespace.
const API_VERSIONS: [&str; 5] = ["2021.12", "2022.12", "2023.12", "2024.12", API_VERSION];

#[pymethods]
impl Array {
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
    pub fn size(&self) -> usize {
        self.lengths().iter().product()
    }

    /// The transpose of a two-dimensional array.
    #[getter(T)]
    fn transposed(this: &Bound<'_, Self>) -> PyResult<Array> {
        call::view(this, Access::Inherited, |x| x.t())
    }

    /// The array with its last two axes swapped.
    #[getter(mT)]
    fn matrix_transpose(this: &Bound<'_, Self>) -> PyResult<Array> {
        call::view(this, Access::Inherited, |x| x.mt())
    }

    /// The bytes of one element.
    #[getter]
    fn itemsize(&self) -> usize {
        self.element_type().size()
    }

    /// The bytes that the elements would take side by side.
    #[getter]
    fn nbytes(&self) -> usize {
        self.size() * self.itemsize()
    }

    /// The bytes from one element to the next, along each axis.
    #[getter]
    fn strides<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, foreign::byte_strides(self.handle(py)?))
    }

    /// A view of the real parts. An array that is not complex gives itself.
    #[getter]
    fn real<'py>(this: &This<'py>) -> Made<'py> {
        if this.get().is_complex() { run!(real(this)) } else { Ok(this.clone()) }
    }

    /// A view of the imaginary parts. An array that is not complex gives read-only zeros.
    #[getter]
    fn imag<'py>(this: &This<'py>) -> Made<'py> {
        if this.get().is_complex() {
            return run!(imag(this));
        }
        run!(broadcast_to(run!(zeros_like(this))?, this.get().signed_lengths()))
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
}

impl Array {
    pub(super) fn is_complex(&self) -> bool {
        matches!(self.element_type(), DType::Complex64 | DType::Complex128)
    }

    pub(super) fn signed_lengths(&self) -> Vec<i64> {
        self.lengths().iter().map(|&len| len as i64).collect()
    }
}
