//! One element by its index, fast enough for a user's inner loop.
#![allow(unsafe_code)]

use std::hint::cold_path;

use super::device::DeviceCode;
use super::{Raw, RawMut};
use crate::dtype::Element;
use crate::error::Tuple;

#[inline(always)]
fn offset<const N: usize>(index: [usize; N], shape: &[usize], strides: &[isize]) -> Option<isize> {
    let (shape, strides) = (shape.as_array::<N>()?, strides.as_array::<N>()?);
    let mut offset = 0;
    for axis in 0..N {
        if index[axis] >= shape[axis] {
            return None;
        }
        offset += index[axis] as isize * strides[axis];
    }
    Some(offset)
}

impl Raw {
    /// The caller's type must be the dtype.
    #[inline(always)]
    #[track_caller]
    fn place_of<T: Element, const N: usize>(&self, index: [usize; N]) -> *mut T {
        debug_assert!(self.dtype == T::DTYPE);
        // Apart, the usual case reads shape and strides at fixed places.
        let offset = if N > 4 || !self.shape.spilled() && !self.strides.spilled() {
            offset(index, &self.shape, &self.strides)
        } else {
            cold_path();
            spilled_offset(index, &self.shape, &self.strides)
        };
        match offset {
            // SAFETY: the index is in bounds, and the elements are on the host.
            Some(offset) if self.device == DeviceCode::HOST => unsafe {
                self.as_ptr().cast::<T>().offset(offset)
            },
            _ => self.refuse(index),
        }
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn refuse<const N: usize>(&self, index: [usize; N]) -> ! {
        match self.on_host() {
            Err(error) => panic!("{error}"),
            Ok(_) if N != self.ndim() => {
                panic!(
                    "index {index:?} needs one position for each axis of {}",
                    Tuple(self.shape())
                )
            }
            Ok(_) => panic!("index {index:?} is out of bounds for shape {}", Tuple(self.shape())),
        }
    }

    /// # Safety
    /// `T` must be the type of the elements.
    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn element<T: Element, const N: usize>(&self, index: [usize; N]) -> &T {
        // SAFETY: this is an element, and writing it needs `&mut self`.
        unsafe { &*self.place_of(index) }
    }

    /// # Safety
    /// As for [`Raw::element`], and the handle must be [claimed](Raw::claim).
    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn element_mut<T: Element, const N: usize>(
        &mut self,
        index: [usize; N],
    ) -> &mut T {
        // SAFETY: this is an element that no other handle or index reaches.
        unsafe { &mut *self.place_of(index) }
    }
}

#[inline(never)]
fn spilled_offset<const N: usize>(
    index: [usize; N],
    shape: &[usize],
    strides: &[isize],
) -> Option<isize> {
    offset(index, shape, strides)
}

impl RawMut<'_> {
    /// # Safety
    /// As for [`Raw::element`].
    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn element_mut<T: Element, const N: usize>(
        &mut self,
        index: [usize; N],
    ) -> &mut T {
        // SAFETY: this is an element, and ours alone.
        unsafe { &mut *self.place_of(index) }
    }
}
