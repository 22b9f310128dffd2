//! An array as one long sequence, from which any range can be read or written.
#![allow(unsafe_code)]

use smallvec::SmallVec;

use crate::backend::cpu::memory::rectangle::{self, Grid};
use crate::simd::Isa;
use crate::storage::Raw;

#[derive(Clone, Copy)]
struct Axis {
    len: usize,
    /// In bytes.
    stride: isize,
}

/// The elements of an array, broadcast to a shape, with the axes taken in a chosen order.
pub(crate) struct Walk {
    first: *mut u8,
    element_size: usize,
    /// Innermost first, and merged wherever this array's layout allows. Never empty.
    axes: SmallVec<[Axis; 4]>,
    /// The sequence repeats after this many elements.
    period: usize,
}

// SAFETY: a walk is only addresses; its unsafe methods say who may touch them.
unsafe impl Sync for Walk {}

impl Walk {
    /// `raw` must broadcast to `shape`, which is not empty. `order` starts with the outermost axis.
    pub(crate) fn new(raw: &Raw, shape: &[usize], order: &[usize]) -> Walk {
        let element_size = raw.dtype().size();
        let strides = raw.broadcast_strides(shape.len());
        let mut axes: SmallVec<[Axis; 4]> = SmallVec::new();
        for &axis in order.iter().rev().filter(|&&axis| shape[axis] > 1) {
            let (len, stride) = (shape[axis], strides[axis] * element_size as isize);
            match axes.last_mut() {
                Some(inner) if inner.stride.wrapping_mul(inner.len as isize) == stride => {
                    inner.len *= len
                }
                _ => axes.push(Axis { len, stride }),
            }
        }
        if axes.is_empty() {
            axes.push(Axis { len: 1, stride: element_size as isize });
        }
        let moving = axes.iter().rposition(|axis| axis.stride != 0).map_or(0, |last| last + 1);
        let period = axes[..moving].iter().map(|axis| axis.len).product();
        Walk { first: raw.as_ptr(), element_size, axes, period }
    }

    /// Whether the whole sequence is adjacent in memory.
    pub(crate) fn is_dense(&self) -> bool {
        self.axes.len() == 1 && self.axes[0].stride == self.element_size as isize
    }

    /// Whether each row is adjacent in memory.
    pub(crate) fn has_dense_rows(&self) -> bool {
        self.axes[0].stride == self.element_size as isize
    }

    /// Whether each row repeats one element.
    pub(crate) fn has_constant_rows(&self) -> bool {
        self.axes[0].stride == 0
    }

    /// The sequence from `start` on, if all of it is evenly spaced rows of `width`.
    pub(crate) fn as_matrix(&self, start: usize, width: usize) -> Option<Grid> {
        let [columns, rows] = self.axes[..] else { return None };
        let strides = [rows.stride, columns.stride];
        (columns.len == width).then(|| Grid { first: self.address(start), strides })
    }

    /// The number of evenly spaced elements before each jump, if there is a jump.
    pub(crate) fn row_len(&self) -> Option<usize> {
        (self.axes.len() > 1).then(|| self.axes[0].len)
    }

    pub(crate) fn period(&self) -> usize {
        self.period
    }

    /// Ranges that start at the same phase hold the same elements.
    #[inline]
    pub(crate) fn phase(&self, start: usize) -> usize {
        if self.period == 1 { 0 } else { start % self.period }
    }

    /// The address of element `start`.
    #[inline]
    pub(crate) fn address(&self, mut start: usize) -> *mut u8 {
        let (outermost, inner) = self.axes.split_last().expect("never empty");
        let mut offset = 0;
        for axis in inner {
            offset += (start % axis.len) as isize * axis.stride;
            start /= axis.len;
        }
        self.first.wrapping_offset(offset + start as isize * outermost.stride)
    }

    /// The address of elements `start..start + len`, if they are adjacent.
    #[inline]
    pub(crate) fn adjacent(&self, start: usize, len: usize) -> Option<*mut u8> {
        let row = self.axes[0];
        let in_one_row = || self.axes.len() == 1 || start % row.len + len <= row.len;
        (row.stride == self.element_size as isize && in_one_row()).then(|| self.address(start))
    }

    /// # Safety
    /// The range must be within the walk, and `buffer` have room for it.
    pub(crate) unsafe fn gather(&self, isa: Isa, start: usize, len: usize, buffer: *mut u8) {
        self.for_each_piece(start, len, buffer, |own, packed, extent| {
            // SAFETY: the piece is within both.
            unsafe { rectangle::copy(isa, self.element_size, own, packed, extent) }
        });
    }

    /// # Safety
    /// The range must be within the walk and ours to write, and `buffer` hold as many elements.
    pub(crate) unsafe fn scatter(&self, isa: Isa, start: usize, len: usize, buffer: *const u8) {
        self.for_each_piece(start, len, buffer.cast_mut(), |own, packed, extent| {
            // SAFETY: the piece is within both.
            unsafe { rectangle::copy(isa, self.element_size, packed, own, extent) }
        });
    }

    /// Cuts a range into rectangles, and gives each one's place here and in a packed buffer.
    #[inline(always)]
    fn for_each_piece(
        &self,
        start: usize,
        len: usize,
        mut buffer: *mut u8,
        mut visit: impl FnMut(Grid, Grid, [usize; 2]),
    ) {
        let size = self.element_size as isize;
        let columns = self.axes[0];
        let rows = self.axes.get(1).copied().unwrap_or(Axis { len: 1, stride: 0 });
        let (mut column, mut row) = (start % columns.len, start / columns.len % rows.len);
        let mut done = 0;
        while done < len {
            let left = len - done;
            let extent = if column == 0 && left >= columns.len {
                [(left / columns.len).min(rows.len - row), columns.len]
            } else {
                [1, left.min(columns.len - column)]
            };
            let own =
                Grid { first: self.address(start + done), strides: [rows.stride, columns.stride] };
            visit(own, Grid { first: buffer, strides: [extent[1] as isize * size, size] }, extent);
            done += extent[0] * extent[1];
            buffer = buffer.wrapping_add(extent[0] * extent[1] * self.element_size);
            column = 0;
            row = if row + extent[0] == rows.len { 0 } else { row + extent[0] };
        }
    }
}
