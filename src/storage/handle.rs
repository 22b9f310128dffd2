//! The handle itself: where an array's elements lie, and who may write them.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::{Deref, Range};
use std::ptr::NonNull;
use std::sync::Arc;

use super::Device;
use super::buffer::Buffer;
use super::device::DeviceCode;
use super::layout::{self, Dims, Strides};
use crate::dtype::DType;
use crate::error::Result;

/// A strided array of any dtype.
///
/// Every index within `shape` names an aligned, valid element, and `shape` passes
/// [`layout::checked_size`]. Up to rank 4, shape and strides lie in the handle itself. A handle with no buffer borrows its elements from a view. It and its
/// clones must not outlive the call that was given the view, so whatever stores a handle (an
/// `Array`, an expression) first calls `into_owned`.
pub struct Raw {
    pub(super) first: NonNull<u8>,
    pub(super) device: DeviceCode,
    pub(super) dtype: DType,
    pub(super) shape: Dims,
    pub(super) strides: Strides,
    pub(super) buffer: Option<Arc<Buffer>>,
}

// SAFETY: elements are plain data, written only through the sole handle to their buffer or through
// an exclusive borrow.
unsafe impl Send for Raw {}
// SAFETY: as above.
unsafe impl Sync for Raw {}

impl Clone for Raw {
    #[inline]
    fn clone(&self) -> Raw {
        Raw { buffer: self.shared_buffer(), ..self.borrowed() }
    }
}

impl Raw {
    #[inline]
    pub(crate) fn device(&self) -> Device {
        self.device.device()
    }

    #[inline]
    pub(crate) fn dtype(&self) -> DType {
        self.dtype
    }

    #[inline]
    pub(crate) fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// In elements.
    #[inline]
    pub(crate) fn strides(&self) -> &[isize] {
        &self.strides
    }

    #[inline]
    pub(crate) fn ndim(&self) -> usize {
        self.shape.len()
    }

    #[inline]
    pub(crate) fn size(&self) -> usize {
        self.shape.iter().product()
    }

    /// The address, on the device, of the element whose indices are all 0.
    #[inline]
    pub(crate) fn as_ptr(&self) -> *mut u8 {
        self.first.as_ptr()
    }

    /// Whether it is one element on the host with no axes, which goes with any device.
    #[inline]
    pub(crate) fn is_scalar(&self) -> bool {
        self.device == DeviceCode::HOST && self.ndim() == 0
    }

    pub(crate) fn is_borrowed(&self) -> bool {
        self.buffer.is_none()
    }

    #[inline]
    pub(crate) fn is_foreign(&self) -> bool {
        self.buffer.as_deref().is_some_and(Buffer::is_foreign)
    }

    /// Whether the elements lie in row-major order with no gaps.
    #[inline]
    pub(crate) fn is_contiguous(&self) -> bool {
        layout::is_row_major(&self.shape, &self.strides)
    }

    /// Whether a write to one element would be seen through this handle alone, at that index alone.
    #[inline]
    pub(crate) fn is_writable(&mut self) -> bool {
        // `Arc::get_mut` would borrow an inline buffer's elements, and so invalidate `first`. No
        // buffer has a weak reference, and the fence orders this after the last sharer's reads.
        let sole = self.buffer.as_ref().filter(|buffer| Arc::strong_count(buffer) == 1);
        std::sync::atomic::fence(std::sync::atomic::Ordering::Acquire);
        sole.is_some_and(|buffer| !buffer.is_foreign())
            && (self.is_contiguous() || layout::is_injective(&self.shape, &self.strides))
    }

    /// Whether both handles name the same elements at the same indices.
    pub(crate) fn is_same_view(&self, other: &Raw) -> bool {
        (self.first, self.dtype) == (other.first, other.dtype)
            && (self.shape(), self.strides()) == (other.shape(), other.strides())
    }

    /// The addresses from the first byte of the lowest element to the last of the highest.
    pub(crate) fn span(&self) -> Range<usize> {
        if self.size() == 0 {
            return 0..0;
        }
        let (low, high) = layout::extent(&self.shape, &self.strides);
        let size = self.dtype.size() as isize;
        let address = |offset| self.first.addr().get().wrapping_add_signed(offset as isize * size);
        address(low)..address(high + 1)
    }

    /// False only if it is certain that the two have no byte in common.
    pub(crate) fn may_overlap(&self, other: &Raw) -> bool {
        let (own, theirs) = (self.span(), other.span());
        own.start.max(theirs.start) < own.end.min(theirs.end) && !self.interleaves_with(other)
    }

    /// Whether each keeps to its own part of every row, as two columns of a matrix do.
    fn interleaves_with(&self, other: &Raw) -> bool {
        fn axes(x: &Raw) -> impl Iterator<Item = (usize, usize)> {
            let all = x.shape.iter().zip(x.strides.iter());
            all.filter(|&(&len, &stride)| len > 1 && stride != 0)
                .map(|(&len, stride)| (len, stride.unsigned_abs() * x.dtype.size()))
        }
        axes(self).chain(axes(other)).any(|(_, row)| {
            // Where its bytes start within a row, and how far they reach.
            let [(own, own_reach), (theirs, their_reach)] = [self, other].map(|x| {
                let within = axes(x).filter(|(_, stride)| stride % row != 0);
                let reach: usize = within.map(|(len, stride)| (len - 1) * stride).sum();
                (x.span().start % row, reach + x.dtype.size())
            });
            let gap = (theirs + row - own) % row;
            own_reach <= gap && their_reach <= row - gap
        })
    }

    /// Exclusive access, if `is_writable`.
    pub(crate) fn try_mut(&mut self) -> Option<RawMut<'_>> {
        // SAFETY: only this handle reaches the elements, and it is borrowed for the result's life.
        self.is_writable().then(|| unsafe { self.assume_exclusive() })
    }

    /// # Safety
    /// As for [`RawMut::new`].
    pub(crate) unsafe fn assume_exclusive(&self) -> RawMut<'_> {
        // SAFETY: passed on.
        unsafe { RawMut::new(self.borrowed()) }
    }

    #[inline]
    fn borrowed(&self) -> Raw {
        let Raw { first, device, dtype, .. } = *self;
        Raw {
            first,
            device,
            dtype,
            shape: layout::copied(&self.shape),
            strides: layout::copied(&self.strides),
            buffer: None,
        }
    }
}

/// The address `bytes` on from `first`. It may be a GPU's, which is in no allocation of Rust's.
///
/// # Safety
/// The result must be the address of an element, or of a part of one.
#[inline(always)]
pub(super) unsafe fn displaced(first: NonNull<u8>, bytes: isize) -> NonNull<u8> {
    // SAFETY: no element is at null.
    unsafe { NonNull::new_unchecked(first.as_ptr().wrapping_offset(bytes)) }
}

/// Exclusive access to elements, no two of which share an address.
pub(crate) struct RawMut<'a>(Raw, PhantomData<&'a mut [u8]>);

impl<'a> RawMut<'a> {
    /// # Safety
    /// The elements must be distinct and writable, and nothing else may reach them during `'a`.
    pub(crate) unsafe fn new(raw: Raw) -> Self {
        RawMut(raw, PhantomData)
    }

    pub(crate) fn reborrow(&mut self) -> RawMut<'_> {
        RawMut(self.0.clone(), PhantomData)
    }

    /// The part that `select` picks with the view methods of [`Raw`], none of it twice.
    pub(crate) fn part(self, select: impl FnOnce(Raw) -> Result<Raw>) -> Result<RawMut<'a>> {
        let part = select(self.0)?;
        assert!(
            part.size() == 0
                || part.is_borrowed() && layout::is_injective(&part.shape, &part.strides)
        );
        Ok(RawMut(part, PhantomData))
    }
}

impl Deref for RawMut<'_> {
    type Target = Raw;

    fn deref(&self) -> &Raw {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::{DType, Raw};

    #[test]
    fn views_that_share_a_byte_may_overlap_and_columns_do_not() {
        let whole = Raw::host_zeros(DType::Complex64, &[4, 5]).unwrap();
        let ranges =
            [(0, 1, 1), (1, 1, 1), (0, 2, 1), (2, 2, 1), (0, 2, 2), (3, 2, -2), (3, 4, -1)];
        let mut views = Vec::new();
        for (rows, columns) in ranges.iter().flat_map(|rows| ranges.map(|columns| (rows, columns)))
        {
            let part = whole.clone().stepped(0, rows.0, rows.1, rows.2);
            let part = part.stepped(1, columns.0, columns.1, columns.2);
            views.extend([
                part.clone().component(0),
                part.clone().component(1),
                part.swapped(0, 1),
            ]);
        }
        let bytes = |x: &Raw| {
            let element =
                |i: usize| x.clone().indexed(0, i / x.shape[1]).indexed(0, i % x.shape[1]);
            Vec::from_iter((0..x.size()).flat_map(|i| element(i).span()))
        };
        let views = Vec::from_iter(views.iter().map(|x| (x, bytes(x))));
        for ((a, own), (b, theirs)) in views.iter().flat_map(|a| views.iter().map(move |b| (a, b)))
        {
            assert!(a.may_overlap(b) || !own.iter().any(|byte| theirs.contains(byte)));
        }
        let columns = |range| whole.clone().narrowed(1, range);
        assert!(!columns(0..2).may_overlap(&columns(2..5)));
        assert!(!whole.clone().component(0).may_overlap(&whole.clone().component(1)));
    }
}
