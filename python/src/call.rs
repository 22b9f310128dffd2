//! Calling the crate: the GIL, errors and panics.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use pyo3::exceptions::{
    PyIndexError, PyMemoryError, PyOverflowError, PySystemError, PyTypeError, PyValueError,
};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use xparray::__private::require_room;
use xparray::{self as xp, ElementType, ErrorKind};

use crate::array::Array;

/// Work, in elements, from which other Python threads may run meanwhile. Below it, getting the
/// GIL back could take far longer than the call.
const LARGE: usize = 1 << 16;

pub fn exception(error: xp::Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::DType => PyTypeError::new_err(message),
        ErrorKind::Index => PyIndexError::new_err(message),
        ErrorKind::Overflow => PyOverflowError::new_err(message),
        ErrorKind::Allocation => PyMemoryError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

/// A program can fill the memory with small arrays, one call at a time, and the refusal of a small
/// allocation aborts. So every so often a call checks that there is room for the next few.
#[inline]
fn check_headroom() -> PyResult<()> {
    const CALLS_BETWEEN_CHECKS: u32 = 256;
    // The GIL orders the updates.
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let calls = CALLS.load(Relaxed);
    if calls == CALLS_BETWEEN_CHECKS {
        require_room(0).map_err(exception)?;
    }
    CALLS.store(calls % CALLS_BETWEEN_CHECKS + 1, Relaxed);
    Ok(())
}

/// Runs `body`, which touches about `work` elements.
#[inline]
pub fn run<T: Send>(
    py: Python<'_>,
    work: usize,
    body: impl FnOnce() -> xp::Result<T> + Send,
) -> PyResult<T> {
    check_headroom()?;
    let guarded = || panic::catch_unwind(AssertUnwindSafe(body));
    match if work < LARGE { guarded() } else { py.detach(guarded) } {
        Ok(result) => result.map_err(exception),
        Err(payload) => {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
            Err(PySystemError::new_err(format!("this is a bug in xparray: {text}")))
        }
    }
}

/// Like [`run`], for a body that gives an array.
#[inline]
pub fn array<T: ElementType>(
    py: Python<'_>,
    work: usize,
    body: impl FnOnce() -> xp::Result<xp::Array<T>> + Send,
) -> PyResult<Array> {
    run(py, work, || body().map(Array::from))
}

/// Like [`run`], for a body that gives a tuple of arrays.
pub fn arrays<T: ElementType>(
    py: Python<'_>,
    work: usize,
    body: impl FnOnce() -> xp::Result<Vec<xp::Array<T>>> + Send,
) -> PyResult<Bound<'_, PyTuple>> {
    // `PyTuple::new` panics if there is no memory for the tuple.
    let all = PyList::empty(py);
    run(py, work, body)?.into_iter().try_for_each(|x| all.append(Array::from(x)))?;
    all.as_sequence().to_tuple()
}

/// The number of elements that these shapes broadcast to, if they do.
#[inline]
pub fn broadcast_size<'a>(shapes: impl Iterator<Item = &'a [usize]> + Clone) -> usize {
    let rank = shapes.clone().map(<[usize]>::len).max().unwrap_or(0);
    let longest = |back| shapes.clone().filter_map(|shape| shape.iter().nth_back(back)).max();
    (0..rank).filter_map(longest).fold(1, |size, &len| size.saturating_mul(len))
}

/// The work of a decomposition, transform or sort, which goes over each element many times.
pub fn heavy(size: usize) -> usize {
    size.saturating_mul(16)
}
