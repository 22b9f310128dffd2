//! DLPack tensors in capsules.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};
use std::ptr::NonNull;

use pyo3::exceptions::{PyBufferError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyCapsule};
use pyo3::{ffi, intern};
use xparray::foreign::DLPack;
use xparray::{self as xp, DynArray, ErrorKind};

use crate::call::run;

/// DLPack's type and number for main memory.
pub const CPU: (i32, i32) = (1, 0);

struct Flavour {
    name: &'static CStr,
    /// The name that tells the capsule's destructor that a consumer has taken the tensor.
    used_name: &'static CStr,
    export: fn(DynArray, bool) -> xp::Result<DLPack>,
    adopt: unsafe fn(NonNull<c_void>) -> DLPack,
}

const VERSIONED: Flavour = Flavour {
    name: c"dltensor_versioned",
    used_name: c"used_dltensor_versioned",
    export: DLPack::versioned,
    adopt: DLPack::from_versioned,
};
const LEGACY: Flavour = Flavour {
    name: c"dltensor",
    used_name: c"used_dltensor",
    export: DLPack::legacy,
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

pub fn export(
    py: Python<'_>,
    x: DynArray,
    is_versioned: bool,
    copy: bool,
) -> PyResult<Bound<'_, PyCapsule>> {
    let flavour = if is_versioned { VERSIONED } else { LEGACY };
    let tensor = run(py, if copy { x.size() } else { 0 }, || (flavour.export)(x, copy))?;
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
pub fn import(object: &Bound<'_, PyAny>, to_cpu: bool, copy: Option<bool>) -> PyResult<DynArray> {
    let py = object.py();
    let method = object.getattr(intern!(py, "__dlpack__"))?;
    let keywords = [("max_version", (1, 0))].into_py_dict(py)?;
    if to_cpu {
        keywords.set_item("dl_device", CPU)?;
    }
    // A copy is ours to make, since we never write to another library's memory.
    if copy == Some(false) {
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
    let work = if copy == Some(true) { usize::MAX } else { 0 };
    let result = run(py, work, || match xp::from_dlpack(tensor, xp::copy(copy)) {
        Err(error) if error.kind() == ErrorKind::Allocation => Err(error),
        other => Ok(other),
    });
    result?.map_err(|error| PyBufferError::new_err(error.to_string()))
}
