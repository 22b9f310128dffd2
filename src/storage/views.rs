//! Other ways to see the same elements, each in O(1).
#![allow(unsafe_code)]

use super::Raw;
use super::handle::displaced;
use super::layout::{self, Dims, Strides};
use crate::dtype::DType;
use crate::error::{Result, Tuple, bail};

impl Raw {
    /// Axis `i` of the result is axis `axes[i]`, which must be a permutation.
    pub(crate) fn permuted(mut self, axes: &[usize]) -> Raw {
        assert!(axes.len() == self.ndim() && (0..axes.len()).all(|axis| axes.contains(&axis)));
        self.shape = axes.iter().map(|&axis| self.shape[axis]).collect();
        self.strides = axes.iter().map(|&axis| self.strides[axis]).collect();
        self
    }

    pub(crate) fn swapped(mut self, a: usize, b: usize) -> Raw {
        self.shape.swap(a, b);
        self.strides.swap(a, b);
        self
    }

    /// Puts axis `from` at place `to`, and keeps the order of the others.
    pub(crate) fn moved(mut self, from: usize, to: usize) -> Raw {
        let (len, stride) = (self.shape.remove(from), self.strides.remove(from));
        self.shape.insert(to, len);
        self.strides.insert(to, stride);
        self
    }

    /// `len` elements along `axis`, from `start` and `step` apart, all of which must exist.
    pub(crate) fn stepped(mut self, axis: usize, start: usize, len: usize, step: isize) -> Raw {
        if len > 0 {
            let last = start as i128 + (len as i128 - 1) * step as i128;
            assert!(start < self.shape[axis] && (0..self.shape[axis] as i128).contains(&last));
        }
        self.shape[axis] = len;
        if self.size() > 0 {
            let bytes = start as isize * self.strides[axis] * self.dtype.size() as isize;
            // SAFETY: this is the address of an element.
            self.first = unsafe { displaced(self.first, bytes) };
            self.strides[axis] *= if len > 1 { step } else { 1 };
        }
        self
    }

    /// The elements in `range` along `axis`, all of which must exist.
    pub(crate) fn narrowed(self, axis: usize, range: std::ops::Range<usize>) -> Raw {
        self.stepped(axis, range.start, range.len(), 1)
    }

    pub(crate) fn flipped(self, axis: usize) -> Raw {
        let len = self.shape[axis];
        self.stepped(axis, len.saturating_sub(1), len, -1)
    }

    /// The elements at `index` along `axis`, without that axis.
    pub(crate) fn indexed(self, axis: usize, index: usize) -> Raw {
        let mut part = self.stepped(axis, index, 1, 1);
        part.shape.remove(axis);
        part.strides.remove(axis);
        part.shape.shrink_to_fit();
        part.strides.shrink_to_fit();
        part
    }

    /// With a new axis of length 1 at place `axis`.
    pub(crate) fn expanded(mut self, axis: usize) -> Result<Raw> {
        self.shape.insert(axis, 1);
        self.strides.insert(axis, 0);
        layout::checked_size(&self.shape, self.dtype)?;
        Ok(self)
    }

    pub(crate) fn broadcast_to(mut self, shape: &[usize]) -> Result<Raw> {
        layout::require_broadcast(&self.shape, shape)?;
        layout::checked_size(shape, self.dtype)?;
        self.drop_claim();
        self.strides = self.broadcast_strides(shape.len());
        self.shape = Dims::from_slice(shape);
        Ok(self)
    }

    /// The strides for any shape of `rank` axes that this array broadcasts to.
    pub(crate) fn broadcast_strides(&self, rank: usize) -> Strides {
        layout::broadcast_strides(&self.shape, &self.strides, rank)
    }

    /// The same elements in row-major order in another shape, or `None` if that takes a copy.
    pub(crate) fn reshaped_view(&self, shape: &[usize]) -> Result<Option<Raw>> {
        if layout::checked_size(shape, self.dtype)? != self.size() {
            bail!(Shape, "shape {} has another size than {}", Tuple(shape), Tuple(&self.shape));
        }
        let strides = if self.is_contiguous() {
            Some(layout::row_major_strides(shape))
        } else {
            layout::reshaped_strides(&self.shape, &self.strides, shape)
        };
        Ok(strides.map(|strides| {
            let Raw { first, device, dtype, .. } = *self;
            Raw {
                first,
                device,
                dtype,
                shape: Dims::from_slice(shape),
                strides,
                buffer: self.shared_buffer(),
            }
        }))
    }

    /// Any other arrangement, such as a diagonal or sliding windows, starting `offset` elements
    /// on. The caller names only elements of this array; that they lie within its extent is checked.
    pub(crate) fn restrided(
        mut self,
        offset: isize,
        shape: &[usize],
        strides: &[isize],
    ) -> Result<Raw> {
        assert_eq!(shape.len(), strides.len());
        self.drop_claim();
        if layout::checked_size(shape, self.dtype)? == 0 {
            self.strides = layout::row_major_strides(shape);
        } else {
            let (have, want) =
                (layout::extent(&self.shape, &self.strides), layout::extent(shape, strides));
            assert!(
                self.size() > 0
                    && have.0 <= want.0 + offset as i128
                    && want.1 + offset as i128 <= have.1
            );
            // SAFETY: the address lies between two elements of this array.
            self.first = unsafe { displaced(self.first, offset * self.dtype.size() as isize) };
            self.strides = Strides::from_slice(strides);
        }
        self.shape = Dims::from_slice(shape);
        Ok(self)
    }

    /// With length 1 on those of the first `axes` that are broadcast.
    pub(crate) fn unbroadcast(&self, axes: usize) -> Raw {
        let broadcast = (0..axes).filter(|&axis| self.strides[axis] == 0 && self.shape[axis] > 1);
        broadcast.fold(self.clone(), |once, axis| once.narrowed(axis, 0..1))
    }

    /// Each element once, where broadcast axes and sliding windows repeat it, perhaps more often
    /// than could be read. Of the axes with one stride, the first stands for all.
    pub(crate) fn without_repeats(&self) -> Raw {
        let mut once = self.clone();
        for (axis, &stride) in self.strides.iter().enumerate().filter(|_| self.size() > 0) {
            if stride == 0 {
                once.shape[axis] = 1;
            } else if let Some(twin) = self.strides[..axis].iter().position(|&s| s == stride) {
                once.shape[twin] += std::mem::replace(&mut once.shape[axis], 1) - 1;
            }
        }
        once
    }

    /// The real part of each element for 0, and the imaginary part for 1.
    pub(crate) fn component(mut self, part: usize) -> Raw {
        let parts = self.dtype.size() / self.dtype.real().size();
        assert!(part < parts);
        self.dtype = self.dtype.real();
        if self.size() > 0 {
            self.strides.iter_mut().for_each(|stride| *stride *= parts as isize);
            // SAFETY: the address is within the first element.
            self.first = unsafe { displaced(self.first, (part * self.dtype.size()) as isize) };
        }
        self
    }

    /// The same bits as another dtype of the same size, or `None` if they are not aligned for it.
    pub(crate) fn bitcast_view(mut self, dtype: DType) -> Result<Option<Raw>> {
        if dtype.size() != self.dtype.size() {
            bail!(DType, "{} and {dtype} differ in size", self.dtype);
        }
        if dtype == DType::Bool && self.dtype != DType::Bool {
            bail!(DType, "not every {} is a valid bool; use astype", self.dtype);
        }
        self.dtype = dtype;
        Ok(self.first.addr().get().is_multiple_of(dtype.real().size()).then_some(self))
    }

    /// The same bytes as any dtype. The last axis makes up for another size of element.
    pub(crate) fn reinterpreted(mut self, dtype: DType) -> Result<Raw> {
        let (old, new) = (self.dtype.size(), dtype.size());
        if old != new {
            let Some((len, outer)) = self.shape.split_last_mut() else {
                bail!(Shape, "a 0-d array of {} has no view of another size", self.dtype);
            };
            let is_empty = *len == 0 || outer.contains(&0);
            let bytes = len.saturating_mul(old);
            if !bytes.is_multiple_of(new) {
                bail!(Shape, "the last axis has {bytes} bytes, which make no whole {dtype} values");
            }
            let is_adjacent = is_empty || *len == 1 || self.strides[outer.len()] == 1;
            *len = bytes / new;
            self.strides[outer.len()] = 1;
            for (&len, stride) in outer.iter().zip(&mut self.strides) {
                let bytes = if len > 1 && !is_empty { *stride * old as isize } else { 0 };
                if bytes % new as isize != 0 {
                    bail!(Layout, "rows lie no whole number of {dtype} values apart; copy first");
                }
                *stride = bytes / new as isize;
            }
            if !is_adjacent {
                bail!(Layout, "the elements of the last axis are not adjacent; copy first");
            }
            layout::checked_size(&self.shape, dtype)?;
        }
        if !self.first.addr().get().is_multiple_of(dtype.real().size()) {
            bail!(Layout, "the elements are not aligned for {dtype}; copy first");
        }
        self.dtype = dtype;
        Ok(self)
    }
}
