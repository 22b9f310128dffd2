//! Calling the crate: what a call reads and writes, its results, errors and panics.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use pyo3::create_exception;
use pyo3::exceptions::{
    PyIndexError, PyMemoryError, PyOSError, PyOverflowError, PySystemError, PyTypeError,
    PyValueError,
};
use pyo3::prelude::*;
use xparray::__private::{cast_to, require_room};
use xparray::{self as xp, DType, Device, DynArray, ElementType, ErrorKind, Scalar};

use crate::array::{Access, Array};
use crate::claims::{self, Claim, Span};
use crate::device::work_on;
use crate::input::Input;

create_exception!(
    xparray.linalg,
    LinAlgError,
    PyValueError,
    "A singular or indefinite matrix, or a decomposition that did not converge."
);

/// Work, in elements, from which other Python threads may run meanwhile. Below it, getting the
/// GIL back could take far longer than the call.
pub const LARGE: usize = 1 << 16;

pub fn exception(error: xp::Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::DType => PyTypeError::new_err(with_python_cast(message)),
        ErrorKind::Index => PyIndexError::new_err(message),
        ErrorKind::Overflow => PyOverflowError::new_err(message),
        ErrorKind::Allocation => PyMemoryError::new_err(message),
        ErrorKind::Io => PyOSError::new_err(message),
        ErrorKind::LinAlg => LinAlgError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

/// Respells the cast with which a message may end.
fn with_python_cast(message: String) -> String {
    let respelt = DType::ALL.iter().find_map(|&dtype| {
        message.strip_suffix(&cast_to(dtype)).map(|start| format!("{start}`.astype(xp.{dtype})`"))
    });
    respelt.unwrap_or(message)
}

/// A program can fill the memory with small arrays, one call at a time, and the refusal of a small
/// allocation aborts. So every so often a call checks that there is room for the next few.
#[inline]
fn check_headroom() -> xp::Result<()> {
    const CALLS_BETWEEN_CHECKS: u32 = 256;
    // The GIL orders the updates.
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let calls = CALLS.load(Relaxed);
    if calls == CALLS_BETWEEN_CHECKS {
        require_room(0)?;
    }
    CALLS.store(calls % CALLS_BETWEEN_CHECKS + 1, Relaxed);
    Ok(())
}

/// If not, the next call that [`run`]s says why.
#[inline]
pub fn has_headroom() -> bool {
    check_headroom().is_ok()
}

/// The arrays whose elements a call reads. They outlive it, so it frees none of them.
pub trait Reads<'a>: IntoIterator<Item = &'a Input> + Clone + Send {}

impl<'a, R: IntoIterator<Item = &'a Input> + Clone + Send> Reads<'a> for R {}

/// Runs `body`, which touches about `work` elements.
#[inline]
pub fn run<'a, T: Send>(
    py: Python<'_>,
    reads: impl Reads<'a>,
    work: usize,
    body: impl FnOnce() -> xp::Result<T> + Send,
) -> PyResult<T> {
    write(py, Span::default, reads, work, body)
}

/// Like [`run`], for a body that alone may use the addresses that `target` gives.
#[inline]
pub fn write<'a, T: Send>(
    py: Python<'_>,
    target: impl FnOnce() -> Span,
    reads: impl Reads<'a>,
    work: usize,
    body: impl FnOnce() -> xp::Result<T> + Send,
) -> PyResult<T> {
    let listed = reads.clone();
    let work = reads.clone().into_iter().fold(work, |work, x| work_on(x.device(), work));
    let claim = || Claim::new(listed.into_iter().map(Input::span), [target()]);
    claimed(py, claim, work, || {
        reads.into_iter().try_for_each(Input::prepare).and_then(|()| body())
    })
}

/// Runs `body`, which touches about `work` elements, all within its claim.
#[inline]
pub fn claimed<T: Send>(
    py: Python<'_>,
    claim: impl FnOnce() -> Claim,
    work: usize,
    body: impl FnOnce() -> xp::Result<T> + Send,
) -> PyResult<T> {
    check_headroom().map_err(exception)?;
    certainly(py, claim, work, body)
}

/// Like [`claimed`], for a body that must not be refused.
#[inline]
pub fn certainly<T: Send>(
    py: Python<'_>,
    claim: impl FnOnce() -> Claim,
    work: usize,
    body: impl FnOnce() -> xp::Result<T> + Send,
) -> PyResult<T> {
    let guarded = move || panic::catch_unwind(AssertUnwindSafe(body));
    match claims::hold(py, work >= LARGE, claim, guarded) {
        Ok(result) => result.map_err(exception),
        Err(panic) => Err(bug(&*panic)),
    }
}

#[cold]
pub fn bug(panic: &(dyn Any + Send)) -> PyErr {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
    PySystemError::new_err(format!("this is a bug in xparray: {text}"))
}

/// Like [`run`], for a body that gives an array, which will share nothing with any other.
#[inline]
pub fn array<'a, T: ElementType>(
    py: Python<'_>,
    reads: impl Reads<'a>,
    work: usize,
    body: impl FnOnce() -> xp::Result<xp::Array<T>> + Send,
) -> PyResult<Array> {
    run(py, reads, work, || Array::fresh(body()?))
}

/// Like [`array()`], for a body that copies some elements of `x`, and need not look at the others.
pub fn gather<'a>(
    py: Python<'_>,
    x: &Input,
    indices: impl Iterator<Item = &'a Input> + Clone + Send,
    body: impl FnOnce(&DynArray) -> xp::Result<DynArray> + Send,
) -> PyResult<Array> {
    let work = indices.clone().fold(x.size(), |work, index| work.max(index.size()));
    let bytes = x.unchecked_bytes();
    let source = bytes.as_ref().unwrap_or(x);
    let reads = indices.map(|index| -> &Input { index }).chain([source]);
    array(py, reads, work, || match bytes {
        Some(_) => xp::astype(body(source)?, x.dtype(), ..),
        None => body(source),
    })
}

/// The view of `whole` that `body` gives without reading an element.
#[inline]
pub fn view(
    whole: &Bound<'_, Array>,
    access: Access,
    body: impl FnOnce(&DynArray) -> xp::Result<DynArray> + Send,
) -> PyResult<Array> {
    let handle = whole.get().handle(whole.py())?;
    run(whole.py(), [], 0, || body(handle)).map(|part| whole.get().view(part, access))
}

/// The only element.
pub fn item(py: Python<'_>, x: &Input) -> PyResult<Scalar> {
    run(py, [x], 0, || match x.device() {
        Device::Cpu => x.item(),
        _ => x.to_device(Device::Cpu)?.item(),
    })
}
