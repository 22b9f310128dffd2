//! What `asarray` does: arrays from numbers, sequences and other libraries' objects.

mod numbers;
pub mod sequence;
pub mod uniform;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyString};
use xparray::foreign::small::Single;
use xparray::{self as xp, DType, Device};

use crate::arguments::{is_tuple_or_list, wrong_type};
use crate::array::Array;
use crate::call::{self, LARGE};
use crate::input::Input;
use crate::number::Number;
use crate::{buffer, cuda_interface, dlpack};

/// How the dtype of a sequence is chosen.
#[derive(Clone, Copy)]
pub enum Wanted {
    Exactly(DType),
    /// By its items, of which numbers yield to an array of this dtype.
    Beside(Option<DType>),
}

/// As [`to_array`], on `device` if there is one.
pub fn to_array_on<'py>(
    object: &Bound<'py, PyAny>,
    dtype: Option<DType>,
    device: Option<Device>,
    copy: Option<bool>,
) -> PyResult<Bound<'py, Array>> {
    let (py, Some(device)) = (object.py(), device) else { return to_array(object, dtype, copy) };
    // A move is a copy, so no other is asked for until it is known that there is none.
    let array = to_array(object, dtype, copy.filter(|&copy| !copy))?;
    if array.get().location() == device {
        let is_shared = array.is(object) || array.get().is_exposed();
        return if is_shared { to_array(array.as_any(), None, copy) } else { Ok(array) };
    }
    let (x, options) = (array.get().input(py)?, xp::copy(copy).device(device));
    Bound::new(py, call::array(py, [&x], LARGE, || xp::asarray(&*x, options))?)
}

pub fn to_array<'py>(
    object: &Bound<'py, PyAny>,
    dtype: Option<DType>,
    copy: Option<bool>,
) -> PyResult<Bound<'py, Array>> {
    let (py, options) = (object.py(), xp::dtype_of(dtype).copy(copy));
    let mut must_copy = copy == Some(true);
    let array = if let Ok(own) = object.cast_exact::<Array>() {
        own.clone()
    } else if let Some(number) = Number::builtin(object) {
        let scalar = numbers::cast_for(number.for_dtype(dtype)?, dtype);
        let own_dtype = dtype.unwrap_or(numbers::default_dtype(scalar));
        if copy != Some(false)
            && let Ok(single) = Single::from_scalar(scalar, own_dtype)
        {
            return Bound::new(py, Array::from(single));
        }
        return Bound::new(py, call::array(py, [], 0, || xp::asarray(scalar, options))?);
    } else if let Some(imported) = import(object, copy != Some(false))? {
        must_copy |= copy.is_none() && is_scalar(object, &imported)?;
        must_copy &= imported.is_exposed();
        Bound::new(py, imported)?
    } else if !sequence::is_sequence(object) {
        return Err(not_an_array(object));
    } else if copy == Some(false) {
        let message = "asarray: a sequence cannot become an array without a copy";
        return Err(PyValueError::new_err(message));
    } else {
        let wanted = dtype.map_or(Wanted::Beside(None), Wanted::Exactly);
        return Bound::new(py, sequence::to_array(object, wanted)?);
    };
    if dtype.is_none_or(|dtype| dtype == array.get().element_type()) && !must_copy {
        return Ok(array);
    }
    let x = array.get().input(py)?;
    Bound::new(py, call::array(py, [&x], x.size(), || xp::asarray(&*x, options))?)
}

/// NumPy's scalars have a read-only buffer, but like Python's they stand for a value.
fn is_scalar(object: &Bound<'_, PyAny>, imported: &Array) -> PyResult<bool> {
    let is_constant = imported.lengths().is_empty() && !imported.is_writable();
    Ok(is_constant
        && imported.location() == Device::Cpu
        && !object.hasattr(intern!(object.py(), "__dlpack__"))?)
}

fn not_an_array(object: &Bound<'_, PyAny>) -> PyErr {
    wrong_type("an array, a number, a sequence or a buffer", object)
}

/// The array over another library's memory, if the object has any to offer.
pub fn import(object: &Bound<'_, PyAny>, may_copy: bool) -> PyResult<Option<Array>> {
    let py = object.py();
    if is_tuple_or_list(object) || object.is_instance_of::<PyString>() {
        return Ok(None);
    }
    refuse_masked_values(object)?;
    match buffer::import(object, may_copy) {
        Ok(None) => {}
        Ok(Some(x)) if x.element_type() != DType::UInt8 => return Ok(Some(x)),
        // CuPy and JAX refuse the buffer of an array on a GPU.
        Err(_) if object.hasattr(intern!(py, "__cuda_array_interface__")).unwrap_or(false) => {}
        // A date's buffer is refused, or holds its raw bytes.
        other => return refuse_dates(object).and(other),
    }
    if object.hasattr(intern!(py, "__dlpack__"))? {
        return dlpack::import(object, None, may_copy).map(Some);
    }
    if let Some(interface) = object.getattr_opt(intern!(py, "__cuda_array_interface__"))? {
        return cuda_interface::import(object, &interface, may_copy).map(Some);
    }
    if object.hasattr(intern!(py, "__array__"))?
        || object.hasattr(intern!(py, "__array_interface__"))?
    {
        let keywords = (!may_copy).then(|| [("copy", false)].into_py_dict(py)).transpose()?;
        let numpy = py.import(intern!(py, "numpy"))?;
        return import(&numpy.call_method("asarray", (object,), keywords.as_ref())?, may_copy);
    }
    Ok(None)
}

/// As [`import`], for a call to read.
pub fn import_input(object: &Bound<'_, PyAny>) -> PyResult<Option<Input>> {
    import(object, true)?.map(|array| array.input(object.py())).transpose()
}

fn refuse_masked_values(object: &Bound<'_, PyAny>) -> PyResult<()> {
    let py = object.py();
    if !buffer::is_of_static_type(object)
        && object.hasattr(intern!(py, "sharedmask"))?
        && py.import("numpy.ma")?.call_method1("is_masked", (object,))?.is_truthy()?
    {
        return Err(PyValueError::new_err("masked values would become data; call filled() first"));
    }
    Ok(())
}

fn refuse_dates(object: &Bound<'_, PyAny>) -> PyResult<()> {
    if let Some(dtype) = object.getattr_opt(intern!(object.py(), "dtype"))?
        && let Some(kind) = dtype.getattr_opt(intern!(object.py(), "kind"))?
        && matches!(kind.extract::<char>(), Ok('M' | 'm'))
    {
        let message = format!("arrays hold no dates or durations; cast the {dtype} to int64 first");
        return Err(PyTypeError::new_err(message));
    }
    Ok(())
}
