//! DLPack tensors in capsules.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};
use std::ptr::NonNull;

use pyo3::exceptions::{PyBufferError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyCapsule};
use pyo3::{ffi, intern};
use xparray::foreign::shared::{self, Grant};
use xparray::foreign::{self, DLPack};
use xparray::{Device, DynArray, ErrorKind};

use crate::array::Array;
use crate::call::{LARGE, run};
use crate::device::{self, LEGACY_DEFAULT_STREAM, work_on};

struct Flavour {
    name: &'static CStr,
    /// The name that tells the capsule's destructor that a consumer has taken the tensor.
    used_name: &'static CStr,
    adopt: unsafe fn(NonNull<c_void>) -> DLPack,
}

const VERSIONED: Flavour = Flavour {
    name: c"dltensor_versioned",
    used_name: c"used_dltensor_versioned",
    adopt: DLPack::from_versioned,
};
const LEGACY: Flavour =
    Flavour { name: c"dltensor", used_name: c"used_dltensor", adopt: DLPack::from_legacy };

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

/// Refuses to change an array's device, for a caller who forbids a copy.
pub fn require_in_place(from: Device, to: Option<Device>) -> PyResult<()> {
    match to.filter(|&to| to != from) {
        Some(to) => Err(PyBufferError::new_err(format!("moving from {from} to {to} takes a copy"))),
        None => Ok(()),
    }
}

fn requested_device(pair: (i32, i32)) -> PyResult<Device> {
    // We make neither pinned nor managed memory.
    let device =
        shared::device_of_dlpack(pair).filter(|&found| shared::dlpack_device(found) == pair);
    device.ok_or_else(|| PyBufferError::new_err(format!("cannot export to DLPack device {pair:?}")))
}

pub fn export<'py>(
    py: Python<'py>,
    array: &Array,
    is_versioned: bool,
    dl_device: Option<(i32, i32)>,
    stream: Option<&Bound<'_, PyAny>>,
    copy: Option<bool>,
) -> PyResult<Bound<'py, PyCapsule>> {
    let to = dl_device.map_or(Ok(array.location()), requested_device)?;
    let stream = device::stream(to, stream)?;
    if copy == Some(false) {
        require_in_place(array.location(), Some(to))?;
    }
    if to != array.location() && to != Device::Cpu && !device::all(py)?.contains(&to) {
        return Err(PyBufferError::new_err(format!(
            "cannot export to {to}: there is no such device"
        )));
    }
    let (flavour, x) = (if is_versioned { VERSIONED } else { LEGACY }, array.input(py)?);
    // SAFETY: a write is granted only to a writable array that is from then on read as exposed. The
    // standard has the consumer pass a live stream.
    let export = |grant| unsafe { shared::export(&x, is_versioned, grant, stream) };
    let tensor = match (obstacle(array, &x, is_versioned), copy) {
        (Some(reason), Some(false)) => {
            return Err(PyBufferError::new_err(format!("the export takes a copy: {reason}")));
        }
        (None, None | Some(false)) if to == x.device() => {
            array.expose(py)?;
            run(py, [], 0, || export(if array.is_writable() { Grant::Write } else { Grant::Read }))?
        }
        _ => run(py, [&x], work_on(to, x.size()), || export(Grant::Copy(to)))?,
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

/// Where the object has its elements, if that is a device of ours.
fn location(object: &Bound<'_, PyAny>, is_pytorchs: bool) -> PyResult<Option<Device>> {
    let py = object.py();
    // This is far quicker than PyTorch's method.
    if is_pytorchs
        && object.getattr_opt(intern!(py, "is_cpu"))?.map_or(Ok(false), |flag| flag.is_truthy())?
    {
        return Ok(Some(Device::Cpu));
    }
    let Some(method) = object.getattr_opt(intern!(py, "__dlpack_device__"))? else {
        return Ok(None);
    };
    Ok(shared::device_of_dlpack(method.call0()?.extract()?))
}

/// The object's capsule, ready for our stream if it is on a `gpu`.
fn capsule<'py>(
    method: &Bound<'py, PyAny>,
    gpu: Option<Device>,
    to_cpu: bool,
    may_copy: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let py = method.py();
    let keywords = [("max_version", (1, 0))].into_py_dict(py)?;
    if !may_copy {
        keywords.set_item("copy", false)?;
    }
    // Producers from before DLPack 1.0 take no keyword but the stream.
    let is_old = |error: &PyErr| error.is_instance_of::<PyTypeError>(py);
    let Some(gpu) = gpu else {
        if to_cpu {
            keywords.set_item("dl_device", shared::dlpack_device(Device::Cpu))?;
        }
        return match method.call((), Some(&keywords)) {
            Err(error) if is_old(&error) => method.call0(),
            other => other,
        };
    };
    if to_cpu {
        // The producer can do this where we cannot use its GPU.
        let keywords = keywords.copy()?;
        keywords.set_item("dl_device", shared::dlpack_device(Device::Cpu))?;
        match method.call((), Some(&keywords)) {
            Err(error) if is_old(&error) || error.is_instance_of::<PyBufferError>(py) => {}
            other => return other,
        }
    }
    // Left out, the stream is -1 to PyTorch, which then orders nothing.
    let stream = [("stream", LEGACY_DEFAULT_STREAM)].into_py_dict(py)?;
    keywords.update(stream.as_mapping())?;
    let ask = || match method.call((), Some(&keywords)) {
        Err(error) if is_old(&error) => method.call((), Some(&stream)),
        other => other,
    };
    // A default stream is that of the current device, and PyTorch exports from no other. Opening a
    // device is slow, so that comes first, without the GIL.
    let opened = run(py, [], LARGE, || Ok(shared::with_current(gpu, || {})))?;
    let answer = opened.and_then(|()| shared::with_current(gpu, ask));
    answer.map_err(|error| PyBufferError::new_err(error.to_string()))?
}

/// The array over the memory of an object that has `__dlpack__`. If the elements are `wanted` on the
/// CPU, or come from a kind of device that is not ours, the object is asked to bring them to the CPU.
pub fn import(
    object: &Bound<'_, PyAny>,
    wanted: Option<Device>,
    may_copy: bool,
) -> PyResult<Array> {
    let py = object.py();
    let method = object.getattr(intern!(py, "__dlpack__"))?;
    // PyTorch keeps a pending negation as a flag, and exports the memory without it.
    let is_pytorchs = object.hasattr(intern!(py, "resolve_neg"))?;
    if is_pytorchs && object.call_method0("is_neg")?.is_truthy()? {
        return Err(PyBufferError::new_err(
            "the tensor is lazily negated; call resolve_neg() first",
        ));
    }
    let gpu = location(object, is_pytorchs)?.filter(|&device| device != Device::Cpu);
    let to_cpu = wanted.is_some_and(|wanted| wanted == Device::Cpu || gpu.is_none());
    let capsule = capsule(&method, gpu, to_cpu, may_copy)?;
    // SAFETY: we hold the object, and the interpreter is attached.
    let Some(tensor) = (unsafe { take(capsule.as_ptr()) }) else {
        return Err(PyBufferError::new_err("__dlpack__ did not return an unused DLPack capsule"));
    };
    let work = work_on(gpu.unwrap_or_default(), 0);
    let result = run(py, [], work, || {
        // SAFETY: an imported array is read as exposed.
        match unsafe { shared::import_tensor(tensor, may_copy, device::wait_detached) } {
            Err(error) if error.kind() == ErrorKind::Allocation => Err(error),
            Err(error) => Ok(Err(error)),
            Ok((handle, is_writable)) => Array::imported(handle, is_writable).map(Ok),
        }
    });
    result?.map_err(|error| PyBufferError::new_err(error.to_string()))
}
