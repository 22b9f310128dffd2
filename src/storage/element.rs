//! One element by its index, fast enough for a user's inner loop.
//!
//! The compiler moves checks out of such a loop only if no call can reach the handle. So the cold
//! paths here take copies of its fields, and never its address.
#![allow(unsafe_code)]

use std::mem::{self, ManuallyDrop};
use std::ptr::{self, NonNull};
use std::sync::Arc;

use smallvec::SmallVec;

use super::buffer::Buffer;
use super::device::DeviceCode;
use super::{Device, Raw, RawMut};
use crate::dtype::{DType, Element};
use crate::error::Result;

/// Gives a handle that is writable, by a copy.
pub(crate) type Copier = fn(&Raw) -> Result<Raw>;

/// Where the elements of an array of rank `N` on the host lie.
#[derive(Clone, Copy)]
struct Grid<const N: usize> {
    first: NonNull<u8>,
    shape: [usize; N],
    strides: [isize; N],
}

/// A short list lies in the handle, at a place that is known at compile time.
#[inline(always)]
fn of_rank<T, const N: usize>(list: &SmallVec<[T; 4]>) -> Option<&[T; N]> {
    if N <= 4 && list.spilled() { None } else { list.as_array() }
}

impl<const N: usize> Grid<N> {
    #[inline(always)]
    #[track_caller]
    fn of(raw: &Raw) -> Self {
        if raw.device == DeviceCode::HOST
            && let Some(&shape) = of_rank(&raw.shape)
            && let Some(&strides) = of_rank(&raw.strides)
        {
            return Grid { first: raw.first, shape, strides };
        }
        cannot_index(N, raw.ndim(), raw.device())
    }

    #[inline(always)]
    #[track_caller]
    fn address<T>(self, index: [usize; N]) -> *mut T {
        let (mut offset, mut axis) = (0, 0);
        while axis < N {
            if index[axis] >= self.shape[axis] {
                out_of_bounds(index[axis], axis, self.shape[axis]);
            }
            offset += index[axis] as isize * self.strides[axis];
            axis += 1;
        }
        self.first.as_ptr().cast::<T>().wrapping_offset(offset)
    }

    /// Claims the elements where they are, or else gives a claimed copy.
    #[cold]
    #[inline(never)]
    #[track_caller]
    fn claim(
        self,
        dtype: DType,
        buffer: ManuallyDrop<Option<Arc<Buffer>>>,
        copy: Copier,
    ) -> Option<(Self, Option<Arc<Buffer>>)> {
        /// The buffer is the caller's, even after a panic.
        struct Alias(Raw);
        impl Drop for Alias {
            fn drop(&mut self) {
                mem::forget(self.0.buffer.take());
            }
        }
        let (shape, strides) = (self.shape[..].into(), self.strides[..].into());
        let (first, device, buffer) =
            (self.first, DeviceCode::HOST, ManuallyDrop::into_inner(buffer));
        let mut alias = Alias(Raw { first, device, dtype, shape, strides, buffer });
        if alias.0.claim() {
            return None;
        }
        match copy(&alias.0) {
            Ok(mut copy) => {
                assert!(copy.claim() && (copy.dtype, copy.shape()) == (dtype, &self.shape[..]));
                Some((Grid::of(&copy), copy.buffer))
            }
            Err(error) => panic!("{error}"),
        }
    }
}

#[cold]
#[inline(never)]
#[track_caller]
fn cannot_index(positions: usize, rank: usize, device: Device) -> ! {
    match device.require_host() {
        Ok(()) => panic!("an array of rank {rank} takes {rank} positions, not {positions}"),
        Err(error) => panic!("{error}"),
    }
}

#[cold]
#[inline(never)]
#[track_caller]
fn out_of_bounds(position: usize, axis: usize, len: usize) -> ! {
    panic!("index {position} is out of bounds for axis {axis} of length {len}")
}

/// Inlined, the fence in this would hold every load in the caller's loop.
#[inline(never)]
fn release(buffer: Option<Arc<Buffer>>) {
    drop(buffer);
}

impl Raw {
    /// Whether shape and strides lie in the handle if they can, as indexing expects.
    pub(crate) fn is_compact(&self) -> bool {
        self.ndim() > 4 || !self.shape.spilled() && !self.strides.spilled()
    }

    /// # Safety
    /// `T` must be the type of the elements.
    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn element<T: Element, const N: usize>(&self, index: [usize; N]) -> &T {
        // SAFETY: this is an element, and writing it needs `&mut self`.
        unsafe { &*Grid::of(self).address(index) }
    }

    /// Replaces the elements with a `copy` first, unless they are writable.
    ///
    /// # Safety
    /// As for [`Raw::element`].
    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn element_mut<T: Element, const N: usize>(
        &mut self,
        index: [usize; N],
        copy: Copier,
    ) -> &mut T {
        let grid = Grid::of(self);
        let mut address = grid.address(index);
        if !self.is_claimed()
            // SAFETY: the second `Arc` is never dropped, and stands in for ours, which is borrowed.
            && let buffer = ManuallyDrop::new(unsafe { ptr::read(&self.buffer) })
            && let Some((grid, buffer)) = grid.claim(T::DTYPE, buffer, copy)
        {
            assert!(N > 4 || !self.strides.spilled());
            *self.strides.as_mut_array().expect("the rank was checked") = grid.strides;
            self.first = grid.first;
            release(mem::replace(&mut self.buffer, buffer));
            address = grid.address(index);
        }
        // SAFETY: this is an element that no other handle or index reaches.
        unsafe { &mut *address }
    }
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
        unsafe { &mut *Grid::of(self).address(index) }
    }
}
