//! An array as one long sequence, from which any range can be read or written.
#![allow(unsafe_code)]

use smallvec::SmallVec;

use super::pattern::{LARGEST_PIECE_BYTES, MOST_PIECES, Pattern};
use crate::backend::cpu::memory::rectangle::{self, Grid};
use crate::simd::Isa;
use crate::storage::Raw;

/// A shorter walk does not repay a pattern.
const SHORTEST_PATTERNED: usize = 1024;
/// Nor does a row of this many elements that are not adjacent.
const LONG_ROW: usize = 16;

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
    short_rows: Option<Box<ShortRows>>,
}

struct ShortRows {
    pattern: Pattern,
    /// The elements in each of its pieces.
    piece_len: usize,
    /// The pieces of all its evenly spaced repeats.
    run: usize,
}

impl ShortRows {
    fn of(axes: &[Axis], size: usize) -> Option<Box<ShortRows>> {
        let &[row, rows, ..] = axes else { return None };
        let is_dense = row.stride == size as isize;
        let is_short =
            if is_dense { row.len * size <= LARGEST_PIECE_BYTES } else { row.len < LONG_ROW };
        // A column that is repeated has vector loops.
        let spreads = (row.stride, rows.stride) == (0, size as isize) && rows.len >= 4 * LONG_ROW;
        let len: usize = axes.iter().map(|axis| axis.len).product();
        if !is_short || spreads || len < SHORTEST_PATTERNED {
            return None;
        }
        let (piece_len, outer) = if is_dense { (row.len, &axes[1..]) } else { (1, axes) };
        let pieces = |count: usize| outer[..count].iter().map(|axis| axis.len).product::<usize>();
        let listed = (0..outer.len()).take_while(|&count| pieces(count) <= MOST_PIECES).last()?;
        let each = outer[..listed].iter().map(|axis| (axis.len, axis.stride));
        let pattern = Pattern::new(each, outer[listed].stride, piece_len * size);
        Some(Box::new(ShortRows { pattern, piece_len, run: pieces(listed + 1) }))
    }
}

// SAFETY: a walk is only addresses; its unsafe methods say who may touch them.
unsafe impl Sync for Walk {}

impl Walk {
    /// `raw` must broadcast to `shape`, which is not empty. `order` starts with the outermost axis.
    #[inline]
    pub(crate) fn new(raw: &Raw, shape: &[usize], order: &[usize]) -> Walk {
        let element_size = raw.dtype().size();
        let (lens, strides, lacking) = (raw.shape(), raw.strides(), shape.len() - raw.ndim());
        let mut axes: SmallVec<[Axis; 4]> = SmallVec::new();
        for &axis in order.iter().rev().filter(|&&axis| shape[axis] > 1) {
            let own = axis.checked_sub(lacking).filter(|&own| lens[own] > 1);
            let (len, stride) =
                (shape[axis], own.map_or(0, |own| strides[own]) * element_size as isize);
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
        let short_rows = ShortRows::of(&axes, element_size);
        Walk { first: raw.as_ptr(), element_size, axes, period, short_rows }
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

    /// The bytes from one row to the next, and for how many rows from element `start` that holds.
    /// `row_len` divides both `start` and this walk's own rows.
    #[inline]
    pub(crate) fn even_rows(&self, start: usize, row_len: usize) -> (isize, usize) {
        match self.axes[..] {
            [row, rows, ..] if row.len == row_len => {
                (rows.stride, rows.len - start / row_len % rows.len)
            }
            _ => {
                let Axis { len, stride } = self.axes[0];
                (stride.wrapping_mul(row_len as isize), (len - start % len) / row_len)
            }
        }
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
        let size = self.element_size as isize;
        match self.axes[..] {
            [row, ..] if row.stride != size => None,
            [_] => Some(self.first.wrapping_offset(start as isize * size)),
            [row, rows] => {
                let (line, column) = (start / row.len, start % row.len);
                let offset = line as isize * rows.stride + column as isize * size;
                (column + len <= row.len).then(|| self.first.wrapping_offset(offset))
            }
            _ => (start % self.axes[0].len + len <= self.axes[0].len).then(|| self.address(start)),
        }
    }

    /// # Safety
    /// The range must be within the walk, and `buffer` have room for it.
    pub(crate) unsafe fn gather(&self, isa: Isa, start: usize, len: usize, buffer: *mut u8) {
        // SAFETY: passed on.
        unsafe { self.copy::<true>(isa, start, len, buffer) }
    }

    /// # Safety
    /// The range must be within the walk and ours to write, and `buffer` hold as many elements.
    pub(crate) unsafe fn scatter(&self, isa: Isa, start: usize, len: usize, buffer: *const u8) {
        // SAFETY: passed on.
        unsafe { self.copy::<false>(isa, start, len, buffer.cast_mut()) }
    }

    /// # Safety
    /// As for `gather` if it `PACKS`, and otherwise as for `scatter`.
    unsafe fn copy<const PACKS: bool>(&self, isa: Isa, start: usize, len: usize, buffer: *mut u8) {
        let packed = |element: usize| buffer.wrapping_add((element - start) * self.element_size);
        let by_rectangles = |from: usize, to: usize| {
            self.for_each_piece(from, to - from, packed(from), |own, packed, extent| {
                let (from, to) = if PACKS { (own, packed) } else { (packed, own) };
                // SAFETY: the piece is within both.
                unsafe { rectangle::copy(isa, self.element_size, from, to, extent) }
            });
        };
        let end = start + len;
        let Some(&ShortRows { ref pattern, piece_len, run }) = self.short_rows.as_deref() else {
            return by_rectangles(start, end);
        };
        let (mut piece, last) = (start.div_ceil(piece_len), end / piece_len);
        if piece >= last {
            return by_rectangles(start, end);
        }
        for (from, to) in [(start, piece * piece_len), (last * piece_len, end)] {
            if from < to {
                by_rectangles(from, to);
            }
        }
        while piece < last {
            let (skipped, count) = (piece % pattern.len, (last - piece).min(run - piece % run));
            let first = self.address((piece - skipped) * piece_len);
            // SAFETY: these pieces are within the range.
            unsafe { pattern.copy::<PACKS>(first, skipped, count, packed(piece * piece_len)) };
            piece += count;
        }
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
