//! An array that a call reads.

use std::ops::Deref;
use std::sync::OnceLock;

use pyo3::prelude::*;
use xparray::foreign::shared;
use xparray::{self as xp, Device, DynArray};

use crate::call::{self, LARGE};
use crate::claims::Span;

/// Its shape and dtype may be read at any time, but its elements only within a call that lists it.
pub struct Input {
    array: DynArray,
    /// For bools that another library can write: room for a copy, in case it has used other bytes
    /// than 0 and 1.
    mended: Option<Box<OnceLock<DynArray>>>,
}

impl Input {
    #[inline]
    pub fn new(array: DynArray, has_exposed_bools: bool) -> Input {
        Input { array, mended: has_exposed_bools.then(Box::default) }
    }

    #[inline]
    pub fn has_exposed_bools(&self) -> bool {
        self.mended.is_some()
    }

    /// For a call that mends the bools itself.
    #[inline]
    pub fn into_handle(self) -> DynArray {
        self.array
    }

    pub fn span(&self) -> Span {
        shared::span(&self.array)
    }

    /// Makes the elements fit to be read.
    #[inline]
    pub fn prepare(&self) -> xp::Result<()> {
        if let Some(room) = &self.mended
            && let Some(copy) = shared::mended_bools(&self.array)?
        {
            room.get_or_init(|| copy);
        }
        Ok(())
    }

    /// The array that a list gave, for use on `device`. A list of arrays on a GPU stays there.
    #[inline]
    pub fn brought_to(self, py: Python<'_>, device: Device) -> PyResult<Input> {
        if device == Device::Cpu || self.device() != Device::Cpu {
            return Ok(self);
        }
        call::run(py, [&self], LARGE, || self.to_device(device)).map(|x| Input::new(x, false))
    }

    /// The elements as bytes, if `prepare` would have to look at them all.
    pub fn unchecked_bytes(&self) -> Option<Input> {
        let bytes = self.mended.as_ref().and_then(|_| self.array.bitcast::<u8>().ok())?;
        Some(Input::new(bytes.into_dyn(), false))
    }
}

impl Deref for Input {
    type Target = DynArray;

    #[inline]
    fn deref(&self) -> &DynArray {
        self.mended.as_ref().and_then(|room| room.get()).unwrap_or(&self.array)
    }
}
