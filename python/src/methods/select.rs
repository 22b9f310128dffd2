//! Indexing and iteration.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use xparray::foreign::shared;
use xparray::{self as xp, Index, s};

use crate::array::{Access, Array};
use crate::call::{self, run};
use crate::index::Key;
use crate::input::Input;
use crate::quick;

#[pymethods]
impl Array {
    fn __getitem__<'py>(&self, key: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        select(self, key)
    }

    fn __setitem__(&self, key: &Bound<'_, PyAny>, value: &Bound<'_, PyAny>) -> PyResult<()> {
        self.assign(key, value)
    }

    fn __delitem__(&self, _key: &Bound<'_, PyAny>) -> PyResult<()> {
        Err(PyTypeError::new_err("the elements of an array cannot be deleted"))
    }

    fn __len__(&self) -> PyResult<usize> {
        let len = self.lengths().first().copied();
        len.ok_or_else(|| PyTypeError::new_err("a 0-d array has no length and no items"))
    }

    fn __iter__(this: Bound<'_, Self>) -> PyResult<ArrayIterator> {
        Ok(ArrayIterator { len: this.get().__len__()?, next: 0.into(), array: this.unbind() })
    }
}

#[inline(always)]
fn select<'py>(whole: &Array, key: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    quick::get(whole, key).unwrap_or_else(|| select_any(whole, key)?.into_bound_py_any(key.py()))
}

fn select_any(whole: &Array, object: &Bound<'_, PyAny>) -> PyResult<Array> {
    let (py, mut key) = (object.py(), Key::default());
    key.parse(object, whole.location())?;
    match key.basic() {
        Some(index) => part(py, whole, index, key.has_ellipsis),
        None => call::gather(py, &whole.input(py)?, key.arrays(), |x| x.slice(key.index())),
    }
}

/// A view, or a copy of an element that integers alone select, so that `a[0], a[1] = a[1], a[0]`
/// swaps.
#[inline]
fn part(py: Python<'_>, whole: &Array, index: &[Index], has_ellipsis: bool) -> PyResult<Array> {
    let handle = whole.handle(py)?;
    let part = run(py, [], 0, || shared::view(handle, index))?;
    if part.ndim() > 0 || has_ellipsis {
        return Ok(whole.view(part, Access::Inherited));
    }
    let element = Input::new(part, whole.has_exposed_bools());
    call::array(py, [&element], 0, || xp::asarray(&*element, xp::copy(true)))
}

/// Goes along an array's first axis.
#[pyclass(module = "xparray", frozen)]
struct ArrayIterator {
    array: Py<Array>,
    len: usize,
    next: AtomicUsize,
}

#[pymethods]
impl ArrayIterator {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        // The GIL orders the updates.
        let (whole, place) = (self.array.get(), self.next.load(Relaxed));
        if place == self.len {
            return Ok(None);
        }
        self.next.store(place + 1, Relaxed);
        let element = quick::element(py, whole, &[place as i64]);
        element
            .unwrap_or_else(|| part(py, whole, &s![place], false)?.into_bound_py_any(py))
            .map(Some)
    }
}
