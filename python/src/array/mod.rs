//! The array class. `methods` is its face to Python; this file holds its value.

mod methods;
mod write;

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use xparray::{self as xp, DynArray, ElementType, s};

use crate::arguments::Many;
use crate::call::{self, run};
use crate::dtype::DTypeArg;
use crate::index::Key;
use crate::{buffer, operand};

pub use write::ChainedAssignmentWarning;

/// An n-dimensional array with value semantics: writing to one never changes another.
///
/// Make one with `asarray` or another creation function.
// A reader takes a handle of its own and lets go of the lock, and a writer holds it throughout.
// So a writer that meets a reader copies, and no thread sees half of a write.
#[pyclass(module = "xparray", frozen, weakref)]
pub struct Array(Mutex<DynArray>);

impl<T: ElementType> From<xp::Array<T>> for Array {
    #[inline]
    fn from(array: xp::Array<T>) -> Array {
        Array(Mutex::new(array.into_dyn()))
    }
}

impl Array {
    #[inline]
    fn lock(&self, py: Python<'_>) -> MutexGuard<'_, DynArray> {
        self.0.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the value under the lock. Imported memory is let go only afterwards, since its
    /// owner's finaliser may use this array.
    #[inline]
    fn write<R>(&self, py: Python<'_>, change: impl FnOnce(&mut DynArray) -> R) -> R {
        let _imported;
        let mut x = self.lock(py);
        _imported = xp::foreign::is_imported(&x).then(|| x.clone());
        change(&mut x)
    }

    /// A handle on the present elements, which later writes leave alone.
    #[inline]
    pub fn value(&self, py: Python<'_>) -> DynArray {
        self.lock(py).clone()
    }

    /// The one element, for a conversion to a Python number.
    fn number<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let x = self.value(py);
        if x.ndim() != 0 {
            let message =
                format!("only a 0-d array converts to a number, not a {}-d one", x.ndim());
            return Err(PyTypeError::new_err(message));
        }
        operand::to_python(py, run(py, 0, || x.item())?)
    }
}

fn select(py: Python<'_>, x: &DynArray, key: &Key) -> PyResult<Array> {
    let work = if key.largest_array > 0 { x.size().max(key.largest_array) } else { 0 };
    call::array(py, work, || detach_element(x.slice(&key.items)?))
}

/// A single element does not share its parent's memory, or the next write there would copy it all.
fn detach_element(part: DynArray) -> xp::Result<DynArray> {
    if part.ndim() == 0 { xp::asarray(part, xp::copy(true)) } else { Ok(part) }
}

/// Goes along the first axis of the value that an array had when the loop began.
#[pyclass(module = "xparray")]
struct ArrayIterator {
    array: DynArray,
    places: std::ops::Range<usize>,
}

#[pymethods]
impl ArrayIterator {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Array>> {
        let item =
            |place: usize| call::array(py, 0, || detach_element(self.array.slice(s![place])?));
        self.places.next().map(item).transpose()
    }
}

/// Rebuilds a pickled array.
#[pyfunction]
fn _unpickle(py: Python<'_>, bytes: &[u8], dtype: DTypeArg, shape: Many<usize>) -> PyResult<Array> {
    buffer::from_bytes(py, bytes, dtype.0, &shape).map(Array::from)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Array>()?;
    module.add("ChainedAssignmentWarning", module.py().get_type::<ChainedAssignmentWarning>())?;
    module.setattr("_unpickle", wrap_pyfunction!(_unpickle, module)?)
}
