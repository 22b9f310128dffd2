//! The buffer protocol in both directions, and arrays as `bytes`.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_int};
use std::{ptr, slice};

use pyo3::exceptions::{PyBufferError, PyTypeError, PyValueError};
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use smallvec::SmallVec;
use xparray::foreign::small::Single;
use xparray::foreign::{self, shared};
use xparray::{self as xp, DType, Device, DynArray};

use crate::array::Array;
use crate::call::{self, exception, run};
use crate::claims;
use crate::input::Input;

/// The `struct` module's code for each dtype that has one. `l` and `L` are 64 bits wide only on
/// some systems, where NumPy means them by `int64` and `uint64`.
const FORMATS: &[(&CStr, DType)] = &[
    (c"?", DType::Bool),
    (c"b", DType::Int8),
    (c"h", DType::Int16),
    (c"i", DType::Int32),
    (if LONG_IS_64_BITS { c"l" } else { c"q" }, DType::Int64),
    (c"B", DType::UInt8),
    (c"H", DType::UInt16),
    (c"I", DType::UInt32),
    (if LONG_IS_64_BITS { c"L" } else { c"Q" }, DType::UInt64),
    (c"e", DType::Float16),
    (c"f", DType::Float32),
    (c"d", DType::Float64),
    (c"Zf", DType::Complex64),
    (c"Zd", DType::Complex128),
];
const LONG_IS_64_BITS: bool = size_of::<std::ffi::c_long>() == 8;

/// The dtype, and whether its bytes are in the opposite order to this machine's.
fn dtype_of(format: &[u8], item_size: usize) -> Option<(DType, bool)> {
    let (code, is_swapped) = match format {
        [b'<', code @ ..] => (code, cfg!(target_endian = "big")),
        [b'>' | b'!', code @ ..] => (code, cfg!(target_endian = "little")),
        [b'@' | b'=' | b'^', code @ ..] | code => (code, false),
    };
    let dtype = match (code, item_size) {
        (b"l" | b"q" | b"n", 4) => DType::Int32,
        (b"l" | b"q" | b"n", _) => DType::Int64,
        (b"L" | b"Q" | b"N", 4) => DType::UInt32,
        (b"L" | b"Q" | b"N", _) => DType::UInt64,
        (b"d", _) => DType::Float64,
        (b"f", _) => DType::Float32,
        _ => FORMATS.iter().find(|(known, _)| known.to_bytes() == code)?.1,
    };
    (dtype.size() == item_size).then_some((dtype, is_swapped && item_size > 1))
}

pub fn row_major_strides(shape: &[usize], dtype: DType) -> SmallVec<[isize; 4]> {
    let stride = |axis: usize| {
        shape[axis + 1..].iter().fold(dtype.size(), |bytes, &len| bytes.saturating_mul(len))
    };
    (0..shape.len()).map(|axis| stride(axis) as isize).collect()
}

/// Another object's buffer, held until this is dropped.
struct Held(Box<ffi::Py_buffer>);

// SAFETY: the description is only read, and is released with the interpreter attached.
unsafe impl Send for Held {}
// SAFETY: as above.
unsafe impl Sync for Held {}

impl Drop for Held {
    fn drop(&mut self) {
        // SAFETY: the buffer was obtained once, and this is its only release.
        Python::try_attach(|_| unsafe { ffi::PyBuffer_Release(&raw mut *self.0) });
    }
}

/// Whether the object's type is written in C, and so is none of the classes that add a mask.
pub fn is_of_static_type(object: &Bound<'_, PyAny>) -> bool {
    // SAFETY: the object keeps its type alive.
    unsafe { ffi::PyType_GetFlags(object.get_type_ptr()) & ffi::Py_TPFLAGS_HEAPTYPE == 0 }
}

/// The element of a plain 0-d buffer, such as one of NumPy's scalars, if it can be read at once.
pub fn single(object: &Bound<'_, PyAny>) -> Option<Single> {
    let mut view = ffi::Py_buffer::new();
    // SAFETY: the object is alive, the description stays in place until it is released, and a buffer
    // with no axes is one element of its format.
    unsafe {
        if ffi::PyObject_CheckBuffer(object.as_ptr()) == 0 || !is_of_static_type(object) {
            return None;
        }
        if ffi::PyObject_GetBuffer(object.as_ptr(), &raw mut view, ffi::PyBUF_RECORDS_RO) != 0 {
            ffi::PyErr_Clear();
            return None;
        }
        let is_plain = view.ndim == 0 && !view.format.is_null() && claims::is_idle(object.py());
        let format = is_plain.then(|| CStr::from_ptr(view.format).to_bytes());
        let single = match format.and_then(|format| dtype_of(format, view.itemsize as usize)) {
            Some((dtype, false)) => Some(Single::read(view.buf.cast(), dtype)),
            _ => None,
        };
        ffi::PyBuffer_Release(&raw mut view);
        single
    }
}

/// The array over an object's buffer, or `None` if it offers none.
pub fn import(object: &Bound<'_, PyAny>, may_copy: bool) -> PyResult<Option<Array>> {
    let mut view = Box::new(ffi::Py_buffer::new());
    // SAFETY: the object is alive, and the box keeps the description at one address.
    unsafe {
        if ffi::PyObject_CheckBuffer(object.as_ptr()) == 0 {
            return Ok(None);
        }
        if ffi::PyObject_GetBuffer(object.as_ptr(), &raw mut *view, ffi::PyBUF_RECORDS_RO) != 0 {
            return Err(PyErr::fetch(object.py()));
        }
    }
    let held = Held(view);
    let view = &*held.0;
    // SAFETY: the format is null or a C string.
    let format = if view.format.is_null() { c"B" } else { unsafe { CStr::from_ptr(view.format) } };
    let Some((dtype, is_swapped)) = dtype_of(format.to_bytes(), view.itemsize as usize) else {
        return Err(PyTypeError::new_err(format!(
            "the buffer's format {format:?} is not one of our dtypes"
        )));
    };
    if is_swapped && !may_copy {
        let message = "elements in the other byte order cannot be shared without a copy";
        return Err(PyValueError::new_err(message));
    }
    let list = |at: *mut isize| {
        // SAFETY: each list of a buffer is null or has `ndim` entries.
        (!at.is_null()).then(|| unsafe { slice::from_raw_parts(at, view.ndim as usize) })
    };
    let shape: SmallVec<[usize; 4]> =
        list(view.shape).unwrap_or_default().iter().map(|&len| len as usize).collect();
    let strides =
        list(view.strides).map_or_else(|| row_major_strides(&shape, dtype), SmallVec::from_slice);
    let is_writable = view.readonly == 0;
    let handle = run(object.py(), [], 0, move || {
        // SAFETY: the exporter keeps these elements while we hold the buffer. That no other library
        // writes them during a call is the user's duty, as with any shared memory in Python.
        unsafe { shared::import(held.0.buf.cast(), dtype, &shape, &strides, held, may_copy) }
    })?;
    if is_swapped {
        let x = Input::new(handle, true);
        return call::array(object.py(), [&x], x.size(), || shared::byte_swapped(&x)).map(Some);
    }
    Array::imported(handle, is_writable).map(Some).map_err(exception)
}

/// The lists that an exported buffer points to.
struct Export {
    shape: Vec<isize>,
    strides: Vec<isize>,
}

/// Whether the elements lie without gaps, with these axes from the innermost outwards.
fn is_packed(x: &DynArray, axes: impl Iterator<Item = usize>) -> bool {
    let (strides, mut expected) = (foreign::byte_strides(x), x.dtype().size());
    let mut long_axes = axes.filter(|&axis| x.shape()[axis] > 1);
    x.size() == 0
        || long_axes.all(|axis| {
            let is_next = strides[axis] == expected as isize;
            expected *= x.shape()[axis];
            is_next
        })
}

pub fn is_row_major(x: &DynArray) -> bool {
    is_packed(x, (0..x.ndim()).rev())
}

/// The format for a request that the array's own memory can meet. A copy would lose writes.
fn format_for(
    array: &Array,
    x: &DynArray,
    wants: impl Fn(c_int) -> bool,
) -> Result<&'static CStr, String> {
    let Some((format, _)) = FORMATS.iter().find(|(_, dtype)| *dtype == x.dtype()) else {
        return Err(format!("buffers have no format for {}; use DLPack or astype", x.dtype()));
    };
    // PyTorch's `asarray` would take such bytes for float32.
    if !wants(ffi::PyBUF_FORMAT) {
        return Err("an array is not plain bytes; pass memoryview(x), or use DLPack".into());
    }
    if wants(ffi::PyBUF_WRITABLE) && !array.is_writable() {
        return Err("the array is read-only".into());
    }
    let is_in_order = if wants(ffi::PyBUF_F_CONTIGUOUS) {
        is_packed(x, 0..x.ndim())
    } else if wants(ffi::PyBUF_C_CONTIGUOUS) || !wants(ffi::PyBUF_STRIDES) {
        is_row_major(x)
    } else {
        !wants(ffi::PyBUF_ANY_CONTIGUOUS) || is_row_major(x) || is_packed(x, 0..x.ndim())
    };
    if !is_in_order {
        return Err("the elements are not contiguous in the order that was asked for".into());
    }
    Ok(format)
}

/// Refuses to lend the host an array on a GPU. A copy would be slow, and lose writes.
pub fn require_host(array: &Array, refusal: fn(String) -> PyErr) -> PyResult<()> {
    match array.location() {
        Device::Cpu => Ok(()),
        other => Err(refusal(format!("the array is on {other}; call to_device('cpu') first"))),
    }
}

/// Describes the array's memory in `view`.
///
/// # Safety
/// `view` must be the pointer that `bf_getbuffer` received.
pub unsafe fn export(
    array: Bound<'_, Array>,
    view: *mut ffi::Py_buffer,
    flags: c_int,
) -> PyResult<()> {
    // SAFETY: the caller gave us this description to fill in. A null `obj` marks a failure.
    let Some(view) = (unsafe { view.as_mut() }) else {
        return Err(PyBufferError::new_err("there is no buffer to fill in"));
    };
    view.obj = ptr::null_mut();
    let wants = |flag: c_int| flags & flag == flag;
    require_host(array.get(), PyBufferError::new_err)?;
    let x = array.get().handle(array.py())?;
    let format = format_for(array.get(), x, wants).map_err(PyBufferError::new_err)?;
    view.buf = foreign::as_ptr(x).map_err(exception)?.cast_mut().cast();
    array.get().expose(array.py())?;
    let shape = x.shape().iter().map(|&len| len as isize).collect();
    let export = Box::leak(Box::new(Export { shape, strides: foreign::byte_strides(x) }));
    let list = |items: &mut Vec<isize>, flag| {
        if x.ndim() > 0 && wants(flag) { items.as_mut_ptr() } else { ptr::null_mut() }
    };
    view.len = (x.size() * x.dtype().size()) as isize;
    view.itemsize = x.dtype().size() as isize;
    view.readonly = c_int::from(!array.get().is_writable());
    view.ndim = if wants(ffi::PyBUF_ND) { x.ndim() as c_int } else { 1 };
    view.format = format.as_ptr().cast_mut();
    view.shape = list(&mut export.shape, ffi::PyBUF_ND);
    view.strides = list(&mut export.strides, ffi::PyBUF_STRIDES);
    view.suboffsets = ptr::null_mut();
    view.internal = ptr::from_mut(export).cast();
    view.obj = array.into_ptr();
    Ok(())
}

/// # Safety
/// `view` must have been filled in by [`export`], and not be used again.
pub unsafe fn release(view: *mut ffi::Py_buffer) {
    // SAFETY: `internal` is the box that `export` leaked.
    drop(unsafe { Box::from_raw((*view).internal.cast::<Export>()) });
}

/// The elements in row-major order and this machine's byte order.
pub fn to_bytes<'py>(py: Python<'py>, x: &Input) -> PyResult<Bound<'py, PyBytes>> {
    PyBytes::new_with(py, x.size() * x.dtype().size(), |bytes| {
        run(py, [x], x.size(), || {
            let packed = xp::asarray(
                &**x,
                xp::copy((!is_row_major(x)).then_some(true)).device(Device::Cpu),
            )?;
            let first = foreign::as_ptr(&packed)?;
            // SAFETY: the elements are adjacent and have no padding.
            bytes.copy_from_slice(unsafe { slice::from_raw_parts(first, bytes.len()) });
            Ok(())
        })
    })
}

pub fn require_rank(rank: usize) -> PyResult<()> {
    if rank > xp::info::capabilities().max_dimensions {
        return Err(PyValueError::new_err(format!("{rank} axes are too many")));
    }
    Ok(())
}

/// The inverse of [`to_bytes`].
pub fn from_bytes(py: Python<'_>, bytes: &[u8], dtype: DType, shape: &[usize]) -> PyResult<Array> {
    require_rank(shape.len())?;
    if shape.iter().try_fold(dtype.size(), |total, &len| total.checked_mul(len))
        != Some(bytes.len())
    {
        let message = format!("{} bytes do not fill shape {shape:?} of {dtype}", bytes.len());
        return Err(PyValueError::new_err(message));
    }
    let strides = row_major_strides(shape, dtype);
    // SAFETY: the strides name exactly these bytes, which are copied before the borrow ends.
    call::array(py, [], bytes.len(), || unsafe {
        foreign::from_raw_parts(bytes.as_ptr(), dtype, shape, &strides, (), Some(true))
    })
}
