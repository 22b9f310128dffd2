//! The array class, and whose memory an array has. `methods` is its face to Python.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pyo3::prelude::*;
use xparray::foreign::{self, shared};
use xparray::{self as xp, DType, DynArray, ElementType};

use crate::input::Input;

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

    /// For the shape, the dtype and views. Elements are read only within a call that claims them.
    #[inline]
    pub fn handle(&self) -> &DynArray {
        &self.handle
    }

    #[inline]
    pub fn input(&self) -> Input {
        Input::new(self.handle.clone(), self.has_exposed_bools())
    }

    pub fn is_writable(&self) -> bool {
        self.is_writable
    }

    #[inline]
    pub fn is_exposed(&self) -> bool {
        self.exposure().load(Relaxed)
    }

    /// Whether its elements are bools to which another library may have given any byte.
    #[inline]
    pub fn has_exposed_bools(&self) -> bool {
        self.handle.dtype() == DType::Bool && self.is_exposed()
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
}
