//! Taking a part of an array, one axis after another.
#![allow(unsafe_code)]

use super::Raw;
use super::handle::displaced;
use super::layout::{self, Dims, Strides};
use crate::error::Result;

/// Each method but `new_axis` uses up the next axis of the whole.
pub(crate) struct Slicer<'a> {
    whole: &'a Raw,
    /// The lengths and strides of the axes that are left.
    left: (&'a [usize], &'a [isize]),
    shape: Dims,
    strides: Strides,
    offset: isize,
}

impl Raw {
    #[inline]
    pub(crate) fn slicer(&self) -> Slicer<'_> {
        let left = (self.shape(), self.strides());
        Slicer { whole: self, left, shape: Dims::new(), strides: Strides::new(), offset: 0 }
    }
}

impl Slicer<'_> {
    /// The length of the next axis.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.left.0[0]
    }

    /// The number of the next axis in the whole, and in the part.
    #[inline]
    pub(crate) fn axis(&self) -> (usize, usize) {
        (self.whole.ndim() - self.left.0.len(), self.shape.len())
    }

    #[inline]
    fn next(&mut self) -> (usize, isize) {
        let (lens, strides) = self.left;
        self.left = (&lens[1..], &strides[1..]);
        (lens[0], strides[0])
    }

    /// Takes one position, which must exist, and drops the axis.
    #[inline]
    pub(crate) fn at(&mut self, position: usize) {
        let (len, stride) = self.next();
        assert!(position < len);
        self.offset = self.offset.wrapping_add(stride.wrapping_mul(position as isize));
    }

    /// Takes `count` positions, from `start` and `step` apart, all of which must exist.
    #[inline]
    pub(crate) fn range(&mut self, start: usize, count: usize, step: isize) {
        let (len, stride) = self.next();
        let last = start as i128 + (count as i128 - 1) * step as i128;
        assert!(count == 0 || start < len && (0..len as i128).contains(&last));
        self.offset = self.offset.wrapping_add(stride.wrapping_mul(start as isize));
        self.shape.push(count);
        self.strides.push(if count > 1 { stride.wrapping_mul(step) } else { stride });
    }

    #[inline]
    pub(crate) fn whole_axes(&mut self, count: usize) {
        for _ in 0..count {
            let (len, stride) = self.next();
            self.shape.push(len);
            self.strides.push(stride);
        }
    }

    #[inline]
    pub(crate) fn new_axis(&mut self) {
        self.shape.push(1);
        self.strides.push(0);
    }

    /// The part, with the axes that are left taken whole.
    #[inline]
    pub(crate) fn finish(mut self) -> Result<Raw> {
        self.whole_axes(self.left.0.len());
        let Slicer { whole, shape, mut strides, offset, .. } = self;
        layout::check_rank(shape.len())?;
        let Raw { mut first, device, dtype, .. } = *whole;
        if shape.contains(&0) {
            strides = layout::row_major_strides(&shape);
        } else {
            // SAFETY: every position exists, so this is the address of an element.
            first = unsafe { displaced(first, offset * dtype.size() as isize) };
        }
        Ok(Raw { first, device, dtype, shape, strides, buffer: whole.shared_buffer() })
    }
}
