//! The functions that are about Python's objects: those of other libraries, or an array's identity.

use pyo3::prelude::*;
use xparray::dynamic::Value;
use xparray::{Device, Scalar};

use crate::array::{Access, Array};
use crate::{convert, dlpack};

type Answer<'py> = PyResult<Option<Bound<'py, Array>>>;

/// Gets the first argument, and a value for each parameter. With no answer, the row's body runs.
pub type Handler = for<'py> fn(&Bound<'py, PyAny>, &[Value<'_>]) -> Answer<'py>;

pub fn handler(function: &str) -> Option<Handler> {
    match function {
        "asarray" => Some(asarray),
        "astype" => Some(astype),
        "from_dlpack" => Some(from_dlpack),
        _ => None,
    }
}

fn flag(value: &Value<'_>) -> Option<bool> {
    if let Value::Scalar(Scalar::Bool(flag)) = *value { Some(flag) } else { None }
}

fn named(value: &Value<'_>) -> Option<Device> {
    if let Value::Device(device) = *value { Some(device) } else { None }
}

fn asarray<'py>(object: &Bound<'py, PyAny>, values: &[Value<'_>]) -> Answer<'py> {
    let [_, dtype, device, copy] = values else { unreachable!("the signature of asarray") };
    let dtype = if let Value::DType(dtype) = *dtype { Some(dtype) } else { None };
    convert::to_array_on(object, dtype, named(device), flag(copy)).map(Some)
}

fn astype<'py>(object: &Bound<'py, PyAny>, values: &[Value<'_>]) -> Answer<'py> {
    let [_, dtype, copy, device] = values else { unreachable!("the signature of astype") };
    let Ok(array) = object.cast_exact::<Array>() else { return Ok(None) };
    let stays = matches!(device, Value::None) || *device == Value::Device(array.get().location());
    let is_unchanged = *dtype == array.get().element_type().into() && stays;
    Ok((flag(copy) == Some(false) && is_unchanged).then(|| array.clone()))
}

fn from_dlpack<'py>(object: &Bound<'py, PyAny>, values: &[Value<'_>]) -> Answer<'py> {
    let [_, device, copy] = values else { unreachable!("the signature of from_dlpack") };
    let shared = match object.cast_exact::<Array>() {
        Ok(own) => own.get().view(own.get().handle(own.py())?.clone(), Access::Inherited),
        Err(_) => dlpack::import(object, named(device), flag(copy) != Some(false))?,
    };
    if flag(copy) == Some(false) {
        dlpack::require_in_place(shared.location(), named(device))?;
    }
    let shared = Bound::new(object.py(), shared)?;
    convert::to_array_on(shared.as_any(), None, named(device), flag(copy)).map(Some)
}
