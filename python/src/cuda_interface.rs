//! Version 3 of `__cuda_array_interface__`, in both directions.
#![allow(unsafe_code)]

use pyo3::exceptions::{PyAttributeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use xparray::foreign::shared::{self, Lender};
use xparray::{self as xp, DType, DTypeKind, Device, foreign};

use crate::arguments::map_items;
use crate::array::Array;
use crate::call::{self, LARGE, exception};
use crate::{buffer, device};

const VERSION: u32 = 3;

/// NumPy's letter for the kind and the size in bytes, such as `f4`.
fn type_code(dtype: DType) -> Option<String> {
    let letter = match dtype {
        DType::BFloat16 => return None,
        DType::Bool => 'b',
        _ if xp::isdtype(dtype, DTypeKind::SignedInteger) => 'i',
        _ if xp::isdtype(dtype, DTypeKind::UnsignedInteger) => 'u',
        _ if xp::isdtype(dtype, DTypeKind::RealFloating) => 'f',
        _ => 'c',
    };
    Some(format!("{letter}{}", dtype.size()))
}

pub fn export<'py>(py: Python<'py>, array: &Array) -> PyResult<Bound<'py, PyDict>> {
    let dtype = array.element_type();
    if array.location() == Device::Cpu {
        return Err(PyAttributeError::new_err(
            "an array on the CPU has no __cuda_array_interface__",
        ));
    }
    let Some(code) = type_code(dtype) else {
        let message = format!("__cuda_array_interface__ has no type for {dtype}; use DLPack");
        return Err(PyAttributeError::new_err(message));
    };
    array.expose(py)?;
    array.note_loan();
    let (x, interface) = (array.handle(py)?, PyDict::new(py));
    let strides = (!buffer::is_row_major(x)).then(|| PyTuple::new(py, foreign::byte_strides(x)));
    interface.set_item("version", VERSION)?;
    interface.set_item("shape", PyTuple::new(py, x.shape())?)?;
    interface.set_item("strides", strides.transpose()?)?;
    interface
        .set_item("typestr", format!("{}{code}", if dtype.size() == 1 { '|' } else { '<' }))?;
    interface.set_item("data", (shared::address(x).map_err(exception)?, !array.is_writable()))?;
    interface.set_item("stream", device::LEGACY_DEFAULT_STREAM)?;
    Ok(interface)
}

/// The array over the memory that `interface` describes, and that `owner` keeps alive.
pub fn import(
    owner: &Bound<'_, PyAny>,
    interface: &Bound<'_, PyAny>,
    may_copy: bool,
) -> PyResult<Array> {
    let optional = |key: &str| -> PyResult<_> {
        Ok(Some(interface.call_method1("get", (key,))?).filter(|value| !value.is_none()))
    };
    let required = |key: &str| {
        let lack = || PyTypeError::new_err(format!("__cuda_array_interface__ lacks '{key}'"));
        optional(key)?.ok_or_else(lack)
    };
    if optional("mask")?.is_some() {
        return Err(PyValueError::new_err("masked values would become data; fill them first"));
    }
    let typestr: String = required("typestr")?.extract()?;
    let code = typestr.strip_prefix(['<', '|', '=']);
    let is_named = |dtype: &&DType| code.is_some() && type_code(**dtype).as_deref() == code;
    let Some(&dtype) = DType::ALL.iter().find(is_named) else {
        return Err(PyTypeError::new_err(format!("the type {typestr:?} is not one of our dtypes")));
    };
    let shape: Vec<usize> = map_items(&required("shape")?, |_, len| len.extract())?;
    buffer::require_rank(shape.len())?;
    let strides = match optional("strides")? {
        Some(strides) => map_items(&strides, |_, stride| stride.extract())?,
        None => buffer::row_major_strides(&shape, dtype).into_vec(),
    };
    let data = required("data")?;
    // Before version 2, an empty array's address could be `None`.
    let address = data.get_item(0)?.extract::<Option<usize>>()?.unwrap_or(0);
    let is_writable = !data.get_item(1)?.is_truthy()?;
    let stream = device::stream(Device::Cuda(0), optional("stream")?.as_ref())?;
    let (py, owner) = (owner.py(), Box::new(owner.clone().unbind()));
    call::run(py, [], LARGE, move || {
        let is_empty = shape.contains(&0);
        let device = match shared::gpu_at(address) {
            Err(_) if is_empty => Device::Cuda(0),
            found => found?,
        };
        let lender = Lender { device, owner, waiter: device::wait_detached };
        let first = std::ptr::without_provenance(address);
        // SAFETY: the protocol has the owner keep the elements and the stream alive. Work on the
        // elements follows that stream's, and an imported array is read as exposed.
        let handle = unsafe {
            if !is_empty {
                stream.go_first(device)?;
            }
            shared::import_from(lender, first, dtype, &shape, &strides, may_copy)
        };
        Array::imported(handle?, is_writable)
    })
}
