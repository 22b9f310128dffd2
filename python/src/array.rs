//! The array class. `methods` is its face to Python; this file says whose memory it has.

mod methods;
mod numpy;
mod operators;
mod select;
mod write;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use xparray::foreign::{self, shared};
use xparray::{self as xp, DynArray, ElementType};

use crate::arguments::Many;
use crate::dtype::DTypeArg;
use crate::input::Input;
use crate::{buffer, call, number};

/// An n-dimensional array. Slices and transposes of it are views, as in NumPy.
///
/// Make one with `asarray` or another creation function.
#[pyclass(module = "xparray", frozen, weakref)]
pub struct Array {
    /// Never replaced: a write goes to where the elements lie.
    handle: DynArray,
    /// If so, no two indices name the same element.
    is_writable: bool,
    memory: Memory,
}

enum Memory {
    /// `is_exposed` says that another library may see the memory, and write it at any time.
    Own { is_exposed: AtomicBool },
    /// That of an array which has its own.
    Of(Py<Array>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    ReadOnly,
    /// Writable if the viewed array is.
    Inherited,
}

impl Array {
    /// A result, which is copied if it shares elements with anything.
    #[inline]
    pub fn fresh<T: ElementType>(result: xp::Array<T>) -> xp::Result<Array> {
        let handle = shared::independent(result.into_dyn())?;
        Ok(Array { handle, is_writable: true, memory: Memory::Own { is_exposed: false.into() } })
    }

    /// Another library's elements, or the copy that had to be made of them.
    pub fn imported(handle: DynArray, is_writable: bool) -> xp::Result<Array> {
        if !foreign::is_imported(&handle) {
            return Array::fresh(handle);
        }
        let is_writable = is_writable && shared::has_distinct_elements(&handle);
        Ok(Array { handle, is_writable, memory: Memory::Own { is_exposed: true.into() } })
    }

    /// `part` names elements of `whole`, and none twice unless it is to be read-only.
    #[inline]
    pub fn view(whole: &Bound<'_, Array>, part: DynArray, access: Access) -> Array {
        let owner = match &whole.get().memory {
            Memory::Own { .. } => whole.clone().unbind(),
            Memory::Of(owner) => owner.clone_ref(whole.py()),
        };
        let is_writable = whole.get().is_writable && access == Access::Inherited;
        Array { handle: part, is_writable, memory: Memory::Of(owner) }
    }

    /// For the shape, the dtype and views. Elements are read through [`Array::input`].
    #[inline]
    pub fn handle(&self) -> &DynArray {
        &self.handle
    }

    #[inline]
    pub fn input(&self) -> Input {
        Input::new(self.handle.clone(), self.is_exposed())
    }

    pub fn is_writable(&self) -> bool {
        self.is_writable
    }

    #[inline]
    pub fn is_exposed(&self) -> bool {
        self.exposure().load(Relaxed)
    }

    /// Notes that another library is getting the memory. The GIL orders this with the loads.
    pub fn expose(&self) {
        self.exposure().store(true, Relaxed);
    }

    #[inline]
    fn exposure(&self) -> &AtomicBool {
        match &self.memory {
            Memory::Own { is_exposed } => is_exposed,
            Memory::Of(owner) => owner.get().exposure(),
        }
    }

    /// The one element, for a conversion to a Python number.
    fn number<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let ndim = self.handle.ndim();
        if ndim != 0 {
            let message = format!("only a 0-d array converts to a number, not a {ndim}-d one");
            return Err(PyTypeError::new_err(message));
        }
        number::to_python(py, call::item(py, &self.input())?)
    }
}

/// Rebuilds a pickled array.
#[pyfunction]
fn _unpickle(py: Python<'_>, bytes: &[u8], dtype: DTypeArg, shape: Many<usize>) -> PyResult<Array> {
    buffer::from_bytes(py, bytes, dtype.0, &shape)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Array>()?;
    module.setattr("_unpickle", wrap_pyfunction!(_unpickle, module)?)
}
