//! The buffer protocol in both directions, and arrays as `bytes`.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_int};
use std::{ptr, slice};

use pyo3::exceptions::{PyBufferError, PyTypeError, PyValueError};
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use xparray::{self as xp, DType, DynArray, foreign};

use crate::call::{exception, run};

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

fn dtype_of(format: &[u8], item_size: usize) -> Option<DType> {
    let code = match format {
        [b'@' | b'=', code @ ..] => code,
        [b'<', code @ ..] if cfg!(target_endian = "little") => code,
        [b'>' | b'!', code @ ..] if cfg!(target_endian = "big") => code,
        code => code,
    };
    let dtype = match (code, item_size) {
        (b"l" | b"q" | b"n", 4) => DType::Int32,
        (b"l" | b"q" | b"n", _) => DType::Int64,
        (b"L" | b"Q" | b"N", 4) => DType::UInt32,
        (b"L" | b"Q" | b"N", _) => DType::UInt64,
        _ => FORMATS.iter().find(|(known, _)| known.to_bytes() == code)?.1,
    };
    (dtype.size() == item_size).then_some(dtype)
}

fn row_major_strides(shape: &[usize], dtype: DType) -> Vec<isize> {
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

/// The array over an object's buffer, or `None` if it offers none.
pub fn import(object: &Bound<'_, PyAny>, copy: Option<bool>) -> PyResult<Option<DynArray>> {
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
    let Some(dtype) = dtype_of(format.to_bytes(), view.itemsize as usize) else {
        return Err(PyTypeError::new_err(format!(
            "the buffer's format {format:?} is not one of our dtypes in this machine's byte order"
        )));
    };
    let list = |at: *mut isize| {
        // SAFETY: each list of a buffer is null or has `ndim` entries.
        (!at.is_null()).then(|| unsafe { slice::from_raw_parts(at, view.ndim as usize) }.to_vec())
    };
    let shape: Vec<usize> = list(view.shape).iter().flatten().map(|&len| len as usize).collect();
    let strides = list(view.strides).unwrap_or_else(|| row_major_strides(&shape, dtype));
    let work = if copy == Some(true) { view.len as usize / dtype.size() } else { 0 };
    run(object.py(), work, move || {
        // SAFETY: the exporter keeps these elements while we hold the buffer. That nobody writes
        // them during a call is the user's duty, as with any shared memory in Python.
        unsafe { foreign::from_raw_parts(held.0.buf.cast(), dtype, &shape, &strides, held, copy) }
    })
    .map(Some)
}

/// All that an exported buffer points to.
struct Export {
    elements: DynArray,
    shape: Vec<isize>,
    strides: Vec<isize>,
}

/// `x`, or a copy of it if its elements do not lie in row-major order without gaps.
fn packed(py: Python<'_>, x: DynArray) -> PyResult<DynArray> {
    let (own, wanted) = (foreign::byte_strides(&x), row_major_strides(x.shape(), x.dtype()));
    if (0..x.ndim()).all(|axis| x.shape()[axis] == 1 || own[axis] == wanted[axis]) {
        return Ok(x);
    }
    run(py, x.size(), || xp::asarray(&x, xp::copy(true)))
}

/// Describes `x` in `view`, for reading. A consumer that cannot follow its strides gets a copy.
///
/// # Safety
/// `view` must be the pointer that `bf_getbuffer` received.
pub unsafe fn export(
    owner: Bound<'_, PyAny>,
    x: DynArray,
    view: *mut ffi::Py_buffer,
    flags: c_int,
) -> PyResult<()> {
    // SAFETY: the caller gave us this description to fill in. A null `obj` marks a failure.
    let Some(view) = (unsafe { view.as_mut() }) else {
        return Err(PyBufferError::new_err("there is no buffer to fill in"));
    };
    view.obj = ptr::null_mut();
    let wants = |flag: c_int| flags & flag == flag;
    if wants(ffi::PyBUF_WRITABLE) {
        return Err(PyBufferError::new_err("the buffer of an xparray array is read-only"));
    }
    let Some((format, dtype)) = FORMATS.iter().find(|(_, dtype)| *dtype == x.dtype()) else {
        let message = format!("buffers have no format for {}; use DLPack or astype", x.dtype());
        return Err(PyBufferError::new_err(message));
    };
    let py = owner.py();
    let reversed =
        |x: DynArray| run(py, 0, || xp::permute_dims(&x, (0..x.ndim()).rev().collect::<Vec<_>>()));
    let elements = if wants(ffi::PyBUF_F_CONTIGUOUS) {
        reversed(packed(py, reversed(x)?)?)?
    } else if wants(ffi::PyBUF_C_CONTIGUOUS)
        || wants(ffi::PyBUF_ANY_CONTIGUOUS)
        || !wants(ffi::PyBUF_STRIDES)
    {
        packed(py, x)?
    } else {
        x
    };
    view.buf = foreign::as_ptr(&elements).map_err(exception)?.cast_mut().cast();
    let shape = elements.shape().iter().map(|&len| len as isize).collect();
    let export =
        Box::leak(Box::new(Export { shape, strides: foreign::byte_strides(&elements), elements }));
    let has_axes = export.elements.ndim() > 0;
    let list = |items: &mut Vec<isize>, flag| {
        if has_axes && wants(flag) { items.as_mut_ptr() } else { ptr::null_mut() }
    };
    view.len = (export.elements.size() * dtype.size()) as isize;
    view.itemsize = dtype.size() as isize;
    view.readonly = 1;
    view.ndim = if wants(ffi::PyBUF_ND) { export.elements.ndim() as c_int } else { 1 };
    view.format =
        if wants(ffi::PyBUF_FORMAT) { format.as_ptr() } else { ptr::null::<c_char>() }.cast_mut();
    view.shape = list(&mut export.shape, ffi::PyBUF_ND);
    view.strides = list(&mut export.strides, ffi::PyBUF_STRIDES);
    view.suboffsets = ptr::null_mut();
    view.internal = ptr::from_mut(export).cast();
    view.obj = owner.into_ptr();
    Ok(())
}

/// # Safety
/// `view` must have been filled in by [`export`], and not be used again.
pub unsafe fn release(view: *mut ffi::Py_buffer) {
    // SAFETY: `internal` is the box that `export` leaked.
    drop(unsafe { Box::from_raw((*view).internal.cast::<Export>()) });
}

/// The elements in row-major order and this machine's byte order.
pub fn to_bytes(py: Python<'_>, x: DynArray) -> PyResult<Bound<'_, PyBytes>> {
    let x = packed(py, x)?;
    let (first, len) = (foreign::as_ptr(&x).map_err(exception)?, x.size() * x.dtype().size());
    PyBytes::new_with(py, len, |bytes| {
        // SAFETY: the elements are adjacent and have no padding.
        bytes.copy_from_slice(unsafe { slice::from_raw_parts(first, len) });
        Ok(())
    })
}

/// The inverse of [`to_bytes`].
pub fn from_bytes(
    py: Python<'_>,
    bytes: &[u8],
    dtype: DType,
    shape: &[usize],
) -> PyResult<DynArray> {
    if shape.len() > xp::info::capabilities().max_dimensions {
        return Err(PyValueError::new_err(format!("{} axes are too many", shape.len())));
    }
    if shape.iter().try_fold(dtype.size(), |total, &len| total.checked_mul(len))
        != Some(bytes.len())
    {
        let message = format!("{} bytes do not fill shape {shape:?} of {dtype}", bytes.len());
        return Err(PyValueError::new_err(message));
    }
    let strides = row_major_strides(shape, dtype);
    // SAFETY: the strides name exactly these bytes, which are copied before the borrow ends.
    run(py, bytes.len(), || unsafe {
        foreign::from_raw_parts(bytes.as_ptr(), dtype, shape, &strides, (), Some(true))
    })
}
