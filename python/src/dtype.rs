//! Dtypes.

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyType};
use xparray::DType;

use crate::arguments::brief;
use crate::array::Array;

/// The type of an array's elements.
#[pyclass(name = "DType", module = "xparray", frozen)]
pub struct DTypeObject(pub DType);

#[pymethods]
impl DTypeObject {
    /// The name in the module, such as "float32".
    #[getter]
    fn name(&self) -> &'static str {
        self.0.name()
    }

    /// The bytes of one element.
    #[getter]
    fn itemsize(&self) -> usize {
        self.0.size()
    }

    fn __eq__(&self, other: &Bound<'_, PyAny>) -> bool {
        spelt_by(other) == Some(self.0)
    }

    fn __hash__(&self) -> u64 {
        self.0 as u64
    }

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
        match spelt_by(&object) {
            Some(dtype) => Ok(DTypeArg(dtype)),
            None => Err(PyTypeError::new_err(format!(
                "expected a dtype such as xparray.float64, float or \"float32\", not {}",
                brief(&object)?
            ))),
        }
    }
}

/// NumPy's other names for our dtypes, less those that depend on the platform.
const ALIASES: &[(DType, &[&str])] = &[
    (DType::Bool, &["?", "b1", "bool_"]),
    (DType::Int8, &["b", "i1", "byte"]),
    (DType::Int16, &["h", "i2", "short"]),
    (DType::Int32, &["i", "i4", "intc"]),
    (DType::Int64, &["q", "i8", "int", "longlong"]),
    (DType::UInt8, &["B", "u1", "ubyte"]),
    (DType::UInt16, &["H", "u2", "ushort"]),
    (DType::UInt32, &["I", "u4", "uintc"]),
    (DType::UInt64, &["Q", "u8", "uint", "ulonglong"]),
    (DType::Float16, &["e", "f2", "half"]),
    (DType::Float32, &["f", "f4", "single"]),
    (DType::Float64, &["d", "f8", "float", "double"]),
    (DType::Complex64, &["F", "c8", "csingle"]),
    (DType::Complex128, &["D", "c16", "complex", "cdouble"]),
];

fn named(name: &str) -> Option<DType> {
    let own_order = if cfg!(target_endian = "little") { '<' } else { '>' };
    let name = name.strip_prefix([own_order, '=', '|']).unwrap_or(name);
    let by_alias = || ALIASES.iter().find(|(_, names)| names.contains(&name)).map(|pair| pair.0);
    DType::ALL.iter().copied().find(|dtype| dtype.name() == name).or_else(by_alias)
}

/// From a dtype of ours or NumPy's, a name, or a type such as `float` or `numpy.float32`.
#[inline]
fn spelt_by(object: &Bound<'_, PyAny>) -> Option<DType> {
    if let Ok(dtype) = object.cast_exact::<DTypeObject>() {
        return Some(dtype.get().0);
    }
    let name = if let Ok(name) = object.cast::<PyString>() {
        name.clone()
    } else if let Ok(class) = object.cast::<PyType>() {
        class.name().ok()?
    } else {
        let is_native = object.getattr_opt(intern!(object.py(), "isnative")).ok()??;
        is_native.is_truthy().ok()?.then_some(())?;
        object.getattr(intern!(object.py(), "name")).ok()?.cast_into().ok()?
    };
    named(name.to_str().ok()?)
}

/// The dtype that the object names, or else the one that it has.
pub fn of_dtype_or_array(object: &Bound<'_, PyAny>) -> Option<DType> {
    if let Ok(array) = object.cast_exact::<Array>() {
        return Some(array.get().element_type());
    }
    spelt_by(object).or_else(|| spelt_by(&object.getattr(intern!(object.py(), "dtype")).ok()?))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<DTypeObject>()?;
    DType::ALL.iter().try_for_each(|&dtype| module.add(dtype.name(), object(module.py(), dtype)?))
}
