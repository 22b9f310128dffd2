//! Data type functions.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};
use xparray::__private::try_push;
use xparray::{self as xp, DType, DTypeKind, DTypeOrScalar};

use super::add_functions;
use crate::arguments::{Whole, choice, collect, refuse_keywords, wrong_type};
use crate::array::Array;
use crate::call::{self, exception};
use crate::dtype::{self, DTypeArg, DTypeObject, DeviceArg};
use crate::number::Number;
use crate::records;

/// A dtype, or an array for its dtype.
struct HasDType(DType);

impl FromPyObject<'_, '_> for HasDType {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<HasDType> {
        let dtype = object.extract::<DTypeArg>().map(|dtype| dtype.0);
        let dtype = dtype.or_else(|_| object.extract::<Whole<'_>>().map(|x| x.dtype()));
        dtype.map(HasDType).map_err(|_| wrong_type("an xparray dtype or array", &object))
    }
}

/// A dtype, the name of a kind of them, or a tuple of either.
#[derive(Default)]
pub(super) struct Kinds(pub Vec<DType>, pub Vec<DTypeKind>);

impl Kinds {
    fn push(&mut self, kind: &Bound<'_, PyAny>) -> PyResult<()> {
        match kind.cast::<PyString>() {
            Ok(name) => try_push(&mut self.1, choice(&name.to_cow()?)?),
            Err(_) => try_push(&mut self.0, kind.extract::<DTypeArg>()?.0),
        }
        .map_err(exception)
    }
}

impl FromPyObject<'_, '_> for Kinds {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Kinds> {
        let mut kinds = Kinds::default();
        match object.cast::<PyTuple>() {
            Ok(tuple) => tuple.iter().try_for_each(|kind| kinds.push(&kind))?,
            Err(_) => kinds.push(&object)?,
        }
        Ok(kinds)
    }
}

/// The values of x cast to dtype. Without copy, an array of that dtype is returned itself.
#[pyfunction]
#[pyo3(signature = (x, dtype, /, *, copy=true, device=None))]
fn astype<'py>(
    x: Bound<'py, Array>,
    dtype: DTypeArg,
    copy: bool,
    device: Option<DeviceArg>,
) -> PyResult<Bound<'py, Array>> {
    let (py, value) = (x.py(), x.get().input());
    let device = device.map_or(value.device(), |device| device.0);
    if !copy && (value.dtype(), value.device()) == (dtype.0, device) {
        return Ok(x);
    }
    let options = xp::copy(copy).device(device);
    Bound::new(
        py,
        call::array(py, [&value], value.size(), || xp::astype(&*value, dtype.0, options))?,
    )
}

/// Whether the promotion rules lead from the first dtype to the second.
#[pyfunction]
#[pyo3(signature = (from_, to, /))]
fn can_cast(from_: HasDType, to: DTypeArg) -> bool {
    xp::can_cast(from_.0, to.0)
}

/// The limits of a floating dtype, or of the parts of a complex one.
#[pyfunction]
#[pyo3(signature = (r#type, /), text_signature = "(type, /)")]
fn finfo(py: Python<'_>, r#type: HasDType) -> PyResult<Py<PyAny>> {
    let xp::FloatInfo { bits, eps, max, min, smallest_normal, dtype, .. } =
        xp::finfo(r#type.0).map_err(exception)?;
    records::FLOAT_INFO.of(py, (bits, eps, max, min, smallest_normal, dtype::object(py, dtype)?))
}

/// The limits of an integer dtype.
#[pyfunction]
#[pyo3(signature = (r#type, /), text_signature = "(type, /)")]
fn iinfo(py: Python<'_>, r#type: HasDType) -> PyResult<Py<PyAny>> {
    let xp::IntInfo { bits, max, min, dtype, .. } = xp::iinfo(r#type.0).map_err(exception)?;
    records::INT_INFO.of(py, (bits, max, min, dtype::object(py, dtype)?))
}

/// Whether dtype is of a kind such as "real floating", or of any in a tuple.
#[pyfunction]
fn isdtype(dtype: DTypeArg, kind: Kinds) -> bool {
    xp::isdtype(dtype.0, (kind.0, kind.1))
}

/// The dtype that these arrays, dtypes and numbers promote to.
#[pyfunction]
#[pyo3(signature = (*arrays_and_dtypes, **keywords), text_signature = "(*arrays_and_dtypes)")]
fn result_type(
    arrays_and_dtypes: &Bound<'_, PyTuple>,
    keywords: Option<&Bound<'_, PyDict>>,
) -> PyResult<Py<DTypeObject>> {
    refuse_keywords("result_type", keywords)?;
    let (mut dtypes, mut numbers) = (Vec::new(), Vec::new());
    for item in arrays_and_dtypes {
        match item.extract::<HasDType>() {
            Ok(dtype) => try_push(&mut dtypes, dtype.0),
            Err(error) => try_push(&mut numbers, item.extract::<Number>().map_err(|_| error)?),
        }
        .map_err(exception)?;
    }
    if dtypes.is_empty() {
        // SciPy catches this kind, which NumPy and array-api-strict raise.
        return Err(PyValueError::new_err("result_type: needs at least one array or dtype"));
    }
    let scalars = numbers.iter().map(|number| number.for_dtype(dtypes.first().copied()));
    let scalars = collect(numbers.len(), scalars)?.into_iter().map(DTypeOrScalar::from);
    let all = dtypes.iter().map(|&dtype| dtype.into()).chain(scalars);
    dtype::object(arrays_and_dtypes.py(), xp::result_type(all).map_err(exception)?)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    add_functions!(module: astype, can_cast, finfo, iinfo, isdtype, result_type)
}
