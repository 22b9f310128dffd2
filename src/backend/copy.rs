//! Copies and casts of whole arrays.

use super::{evaluate, evaluate_row_major, shortcut, write, zeros};
use crate::dtype::DType;
use crate::error::Result;
use crate::program::Program;
use crate::storage::{Device, Raw, RawMut, Strides, layout};

/// A row-major array with one `element`, which is on the host, throughout.
pub(crate) fn full(device: Device, element: &Raw, shape: &[usize]) -> Result<Raw> {
    if element.bytes().iter().all(|&byte| byte == 0) {
        return zeros(device, element.dtype(), shape);
    }
    let mut program = Program::reading(element, element.dtype())?;
    program.device = device;
    evaluate_row_major(&program, shape)
}

impl Raw {
    /// A new, writable, row-major array of `dtype`.
    pub(crate) fn copy_as(&self, dtype: DType) -> Result<Raw> {
        if dtype == self.dtype()
            && let Some(copy) = shortcut::duplicate(self)
        {
            return Ok(copy);
        }
        evaluate_row_major(&Program::reading(self, dtype)?, self.shape())
    }

    /// A copy in `dtype` that repeats its elements where this array does, and so is no larger.
    pub(crate) fn copy_with_repeats(&self, dtype: DType) -> Result<Raw> {
        let once = self.without_repeats().copy_as(dtype)?;
        let in_copy = |stride: &isize| match self.strides().iter().position(|s| s == stride) {
            Some(first) if *stride != 0 => once.strides()[first],
            _ => 0,
        };
        let strides: Strides = self.strides().iter().map(in_copy).collect();
        once.restrided(0, self.shape(), &strides)
    }

    /// A row-major array of `dtype`, which shares these elements if it can.
    pub(crate) fn contiguous_as(&self, dtype: DType) -> Result<Raw> {
        if self.dtype() == dtype && self.is_contiguous() {
            Ok(self.clone())
        } else {
            self.copy_as(dtype)
        }
    }

    /// A row-major array, which shares these elements if it can.
    pub(crate) fn contiguous(&self) -> Result<Raw> {
        self.contiguous_as(self.dtype())
    }

    /// An array of `dtype` in any layout, which shares these elements if it can.
    pub(crate) fn cast(&self, dtype: DType) -> Result<Raw> {
        if self.dtype() == dtype {
            Ok(self.clone())
        } else {
            evaluate(&Program::reading(self, dtype)?, self.shape())
        }
    }

    /// The same elements in row-major order in another shape, copied only if they must be.
    pub(crate) fn reshaped(&self, shape: &[usize]) -> Result<Raw> {
        match self.reshaped_view(shape)? {
            Some(view) => Ok(view),
            None => self.copy_as(self.dtype())?.reshaped(shape),
        }
    }

    /// The same bits as another dtype of the same size.
    pub(crate) fn bitcast(&self, dtype: DType) -> Result<Raw> {
        match self.clone().bitcast_view(dtype)? {
            Some(view) => Ok(view),
            None => self.copy_as(self.dtype())?.bitcast(dtype),
        }
    }

    /// A handle that is safe to store: a copy if the elements are borrowed.
    #[inline]
    pub(crate) fn into_owned(self) -> Result<Raw> {
        if self.is_borrowed() { self.copy_as(self.dtype()) } else { Ok(self) }
    }

    pub(crate) fn copy_for_writing(&self) -> Result<Raw> {
        self.copy_as(self.dtype()).inspect(|copy| copy.note_copy_of(self))
    }

    /// Exclusive access, after a copy if the elements are shared, foreign or broadcast.
    pub(crate) fn make_mut(&mut self) -> Result<RawMut<'_>> {
        if !self.is_writable() {
            *self = self.copy_for_writing()?;
        }
        Ok(self.try_mut().expect("a fresh copy is writable"))
    }
}

impl RawMut<'_> {
    /// Overwrites every element with `source`, broadcast and cast.
    pub(crate) fn copy_from(&mut self, source: &Raw) -> Result<()> {
        layout::require_broadcast(source.shape(), self.shape())?;
        let mut program = Program::reading(source, self.dtype())?;
        program.device = self.device();
        write(&program, self)
    }
}
