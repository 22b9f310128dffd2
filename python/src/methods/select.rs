//! Indexing and iteration.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pyo3::prelude::*;
use xparray::{self as xp, Index, s};

use crate::array::{Access, Array};
use crate::call::{self, run};
use crate::index::Key;
use crate::input::Input;

pub(super) fn select(whole: &Bound<'_, Array>, key: &Key) -> PyResult<Array> {
    match key.basic() {
        Some(index) => part(whole, index, key.has_ellipsis),
        None => {
            call::gather(whole.py(), &whole.get().input(), key.arrays(), |x| x.slice(key.index()))
        }
    }
}

/// A view, or a copy of an element that integers alone select, so that `a[0], a[1] = a[1], a[0]`
/// swaps.
fn part(whole: &Bound<'_, Array>, index: &[Index], has_ellipsis: bool) -> PyResult<Array> {
    let (py, array) = (whole.py(), whole.get());
    let part = run(py, [], 0, || array.handle().slice(index))?;
    if part.ndim() > 0 || has_ellipsis {
        return Ok(Array::view(whole, part, Access::Inherited));
    }
    let element = Input::new(part, array.has_exposed_bools());
    call::array(py, [&element], 0, || xp::asarray(&*element, xp::copy(true)))
}

/// Goes along an array's first axis.
#[pyclass(module = "xparray", frozen)]
pub(super) struct ArrayIterator {
    pub array: Py<Array>,
    pub len: usize,
    pub next: AtomicUsize,
}

#[pymethods]
impl ArrayIterator {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<Array>> {
        let place =
            self.next.fetch_update(Relaxed, Relaxed, |at| (at < self.len).then_some(at + 1));
        place.ok().map(|place| part(self.array.bind(py), &s![place], false)).transpose()
    }
}
