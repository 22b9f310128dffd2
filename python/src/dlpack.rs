//! DLPack tensors in capsules.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};
use std::ptr::NonNull;

use pyo3::exceptions::{PyBufferError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyCapsule};
use pyo3::{ffi, intern};
use xparray::foreign::{self, DLPack, shared};
use xparray::{self as xp, DynArray, ErrorKind};

use crate::array::Array;
use crate::call::run;

/// DLPack's type and number for main memory.
pub const CPU: (i32, i32) = (1, 0);

struct Flavour {
    name: &'static CStr,
    /// The name that tells the capsule's destructor that a consumer has taken the tensor.
    used_name: &'static CStr,
    export: fn(&DynArray, bool) -> xp::Result<DLPack>,
    adopt: unsafe fn(NonNull<c_void>) -> DLPack,
}

const VERSIONED: Flavour = Flavour {
    name: c"dltensor_versioned",
    used_name: c"used_dltensor_versioned",
    export: |x, copy| DLPack::versioned(x, copy),
    adopt: DLPack::from_versioned,
};
const LEGACY: Flavour = Flavour {
    name: c"dltensor",
    used_name: c"used_dltensor",
    export: |x, copy| DLPack::legacy(x, copy),
    adopt: DLPack::from_legacy,
};

/// Takes the tensor out of a capsule that still has one.
///
/// # Safety
/// The interpreter must be attached, and `capsule` an object that has not been freed.
unsafe fn take(capsule: *mut ffi::PyObject) -> Option<DLPack> {
    // SAFETY: a capsule of such a name holds that structure, and renaming it makes it ours.
    unsafe {
        let is_inside =
            |flavour: &Flavour| ffi::PyCapsule_IsValid(capsule, flavour.name.as_ptr()) == 1;
        let flavour = [VERSIONED, LEGACY].into_iter().find(is_inside)?;
        let managed = NonNull::new(ffi::PyCapsule_GetPointer(capsule, flavour.name.as_ptr()))?;
        ffi::PyCapsule_SetName(capsule, flavour.used_name.as_ptr());
        Some((flavour.adopt)(managed))
    }
}

unsafe extern "C" fn destroy(capsule: *mut ffi::PyObject) {
    // SAFETY: Python calls this while it frees the capsule.
    drop(unsafe { take(capsule) });
}

/// Why a capsule cannot share the array's memory, if it cannot.
fn obstacle(array: &Array, x: &DynArray, is_versioned: bool) -> Option<&'static str> {
    let mut axes = x.shape().iter().zip(foreign::byte_strides(x));
    if x.size() > 0 && axes.any(|(&len, stride)| len > 1 && stride < 0) {
        Some("consumers such as PyTorch abort on negative strides")
    } else if !is_versioned && !array.is_writable() {
        Some("a capsule from before DLPack 1.0 cannot say that memory is read-only")
    } else {
        None
    }
}

pub fn export<'py>(
    py: Python<'py>,
    array: &Array,
    is_versioned: bool,
    copy: Option<bool>,
) -> PyResult<Bound<'py, PyCapsule>> {
    let (flavour, x) = (if is_versioned { VERSIONED } else { LEGACY }, array.input(py)?);
    let tensor = match (obstacle(array, &x, is_versioned), copy) {
        (Some(reason), Some(false)) => {
            return Err(PyBufferError::new_err(format!("the export takes a copy: {reason}")));
        }
        (Some(_), _) | (_, Some(true)) => run(py, [&x], x.size(), || (flavour.export)(&x, true))?,
        (None, _) => {
            array.expose(py)?;
            run(py, [], 0, || match is_versioned && array.is_writable() {
                // SAFETY: the array is writable, and from now on is read as exposed.
                true => unsafe { shared::export_writable(&x) },
                false => (flavour.export)(&x, false),
            })?
        }
    };
    // SAFETY: the name says what the pointer is, and the destructor frees it if no consumer has.
    unsafe {
        PyCapsule::new_with_pointer_and_destructor(
            py,
            tensor.into_raw(),
            flavour.name,
            Some(destroy),
        )
    }
}

/// The array over the memory of an object that has `__dlpack__`. With `to_cpu`, the object is
/// asked to bring its elements to main memory first.
pub fn import(object: &Bound<'_, PyAny>, to_cpu: bool, may_copy: bool) -> PyResult<Array> {
    let py = object.py();
    let method = object.getattr(intern!(py, "__dlpack__"))?;
    // PyTorch keeps a pending negation as a flag, and exports the memory without it.
    if object.hasattr(intern!(py, "resolve_neg"))? && object.call_method0("is_neg")?.is_truthy()? {
        return Err(PyBufferError::new_err(
            "the tensor is lazily negated; call resolve_neg() first",
        ));
    }
    let keywords = [("max_version", (1, 0))].into_py_dict(py)?;
    if to_cpu {
        keywords.set_item("dl_device", CPU)?;
    }
    if !may_copy {
        keywords.set_item("copy", false)?;
    }
    let capsule = match method.call((), Some(&keywords)) {
        // Producers from before DLPack 1.0 take no such keywords.
        Err(error) if error.is_instance_of::<PyTypeError>(py) => method.call0()?,
        other => other?,
    };
    // SAFETY: we hold the object, and the interpreter is attached.
    let Some(tensor) = (unsafe { take(capsule.as_ptr()) }) else {
        return Err(PyBufferError::new_err("__dlpack__ did not return an unused DLPack capsule"));
    };
    // SAFETY: an imported array is read as exposed.
    let result = run(py, [], 0, || match unsafe { shared::import_tensor(tensor, may_copy) } {
        Err(error) if error.kind() == ErrorKind::Allocation => Err(error),
        Err(error) => Ok(Err(error)),
        Ok((handle, is_writable)) => Array::imported(handle, is_writable).map(Ok),
    });
    result?.map_err(|error| PyBufferError::new_err(error.to_string()))
}
