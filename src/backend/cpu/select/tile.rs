//! The loop that pairs selected elements with the elements of an ordinary array.
#![allow(unsafe_code)]

use std::ops::Range;

use smallvec::SmallVec;

use crate::backend::cpu::memory::prefetch::prefetch;

/// The processor cannot guess which row comes next, so a narrow one is asked for this early.
const ROWS_AHEAD: usize = 16;
const NARROW_ROW_BYTES: usize = 256;
/// A smaller source is soon in the cache.
const LARGE_SOURCE_BYTES: usize = 1 << 20;

/// How a position along an axis becomes an offset.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub len: usize,
    /// What is added to a negative position. It is 0 for `u64`, whose upper half looks negative.
    pub wrap: i64,
    pub stride: isize,
}

impl Scale {
    /// The place on the axis, which is `len` or more for a position that is out of bounds.
    #[inline(always)]
    pub(super) fn place(self, position: i64) -> u64 {
        (position + (position >> 63 & self.wrap)) as u64
    }

    #[inline(always)]
    fn offset(self, position: i64) -> Option<isize> {
        let mut place = position as u64;
        if place >= self.len as u64 {
            std::hint::cold_path();
            place = Some(self.place(position)).filter(|&place| place < self.len as u64)?;
        }
        Some(place as isize * self.stride)
    }
}

/// One axis of the loop, with strides in elements.
#[derive(Clone, Copy, Default)]
pub(super) struct Axis {
    pub len: usize,
    pub selected: isize,
    pub positions: isize,
    pub other: isize,
}

/// Where a loop starts. A selected element lies at `selected` plus its position's offset.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub selected: *mut u8,
    pub positions: *const i64,
    pub other: *mut u8,
}

impl Start {
    #[inline(always)]
    fn advanced(self, axis: Axis, steps: usize, element_size: usize) -> Start {
        let (steps, size) = (steps as isize, element_size as isize);
        Start {
            selected: self.selected.wrapping_offset(steps * axis.selected * size),
            positions: self.positions.wrapping_offset(steps * axis.positions),
            other: self.other.wrapping_offset(steps * axis.other * size),
        }
    }

    #[inline(always)]
    fn along<T>(self, axis: Axis) -> impl Iterator<Item = Start> {
        (0..axis.len).map(move |i| self.advanced(axis, i, size_of::<T>()))
    }
}

/// A rectangle of the loop.
pub(super) struct Tile {
    start: Start,
    rows: Axis,
    columns: Axis,
    scale: Scale,
}

/// Visits a tile, and gives `None` at a position that is out of bounds.
pub(super) type TileLoop = unsafe fn(&Tile) -> Option<()>;

impl Tile {
    /// Calls `act` with each selected element and its partner, in row-major order.
    ///
    /// # Safety
    /// The tile's positions must be readable, and `T` have the size of its elements.
    #[inline(always)]
    pub(super) unsafe fn visit<T>(&self, act: impl Fn(*mut T, *mut T)) -> Option<()> {
        let Tile { start, rows, columns, scale } = *self;
        let pair = |at: Start, offset: isize| {
            act(at.selected.cast::<T>().wrapping_offset(offset), at.other.cast())
        };
        // SAFETY: it is called only with places within the tile.
        let position_at = |at: Start| unsafe { *at.positions };
        let offset_at = |at: Start| scale.offset(position_at(at));
        // The commonest strides get loops in which they are constants.
        let is_lookup =
            (columns.selected, columns.positions, columns.other, scale.stride) == (0, 1, 1, 1);
        let adjacent = Axis { selected: 1, positions: 0, other: 1, ..columns };
        for row in 0..rows.len {
            let row = start.advanced(rows, row, size_of::<T>());
            let along = |axis| row.along::<T>(axis);
            if is_lookup {
                let unit = Scale { stride: 1, ..scale };
                for at in along(Axis { selected: 0, positions: 1, other: 1, ..columns }) {
                    pair(at, unit.offset(position_at(at))?);
                }
            } else if columns.positions != 0 {
                for at in along(columns) {
                    pair(at, offset_at(at)?);
                }
            } else {
                let offset = offset_at(row)?;
                if (columns.selected, columns.other) == (1, 1) {
                    for at in along(adjacent) {
                        pair(at, offset);
                    }
                } else {
                    for at in along(columns) {
                        pair(at, offset);
                    }
                }
            }
        }
        Some(())
    }
}

/// # Safety
/// The tile's selected elements must be readable and its others writable, `N` bytes each.
pub(super) unsafe fn read<const N: usize>(tile: &Tile) -> Option<()> {
    let Tile { start, rows, columns, scale } = *tile;
    let bytes = columns.len * N;
    if (columns.selected, columns.positions, columns.other) != (1, 0, 1) || bytes < 32 {
        // SAFETY: the caller's promise.
        return unsafe { tile.visit::<[u8; N]>(|selected, other| other.write(*selected)) };
    }
    let ends = |row: usize| {
        let row = start.advanced(rows, row, N);
        // SAFETY: it is called only with rows of the tile.
        let offset = scale.offset(unsafe { *row.positions })?;
        Some((row.selected.wrapping_offset(offset * N as isize), row.other))
    };
    let source_bytes = scale.len.saturating_mul(scale.stride.unsigned_abs()).saturating_mul(N);
    let reads_ahead = bytes <= NARROW_ROW_BYTES && source_bytes >= LARGE_SOURCE_BYTES;
    for row in 0..rows.len {
        if reads_ahead && row + ROWS_AHEAD < rows.len {
            prefetch(ends(row + ROWS_AHEAD)?.0, bytes);
        }
        let (selected, other) = ends(row)?;
        // SAFETY: the caller's promise, for one row of adjacent elements.
        unsafe { other.copy_from_nonoverlapping(selected, bytes) };
    }
    Some(())
}

/// # Safety
/// The tile's selected elements must be writable and its others readable, `N` bytes each.
pub(super) unsafe fn write<const N: usize>(tile: &Tile) -> Option<()> {
    // SAFETY: the caller's promise.
    unsafe { tile.visit::<[u8; N]>(|selected, other| selected.write(*other)) }
}

/// The whole loop, as one sequence in row-major order.
pub(super) struct Route {
    start: Start,
    /// Innermost first, merged where possible, and at least two.
    axes: SmallVec<[Axis; 4]>,
    scale: Scale,
    element_size: usize,
}

// SAFETY: a route is only addresses; `run` says who may touch them.
unsafe impl Sync for Route {}

impl Route {
    /// `given` starts with the outermost axis, and has none of length 0.
    pub(super) fn new(
        start: Start,
        given: impl DoubleEndedIterator<Item = Axis>,
        scale: Scale,
        element_size: usize,
    ) -> Route {
        let strides = |axis: Axis| [axis.selected, axis.positions, axis.other];
        let spans = |axis: Axis| strides(axis).map(|stride| stride.wrapping_mul(axis.len as isize));
        let mut axes: SmallVec<[Axis; 4]> = SmallVec::new();
        for axis in given.rev().filter(|axis| axis.len > 1) {
            match axes.last_mut() {
                Some(inner) if spans(*inner) == strides(axis) => inner.len *= axis.len,
                _ => axes.push(axis),
            }
        }
        axes.resize(axes.len().max(2), Axis { len: 1, ..Axis::default() });
        Route { start, axes, scale, element_size }
    }

    /// # Safety
    /// The range must be within the route, and its elements fit for `kernel`.
    pub(super) unsafe fn run(&self, mut range: Range<usize>, kernel: TileLoop) -> Option<()> {
        while !range.is_empty() {
            let (mut start, mut rest) = (self.start, range.start);
            for &axis in &self.axes {
                start = start.advanced(axis, rest % axis.len, self.element_size);
                rest /= axis.len;
            }
            let (mut columns, mut rows) = (self.axes[0], self.axes[1]);
            let (column, row) = (range.start % columns.len, range.start / columns.len % rows.len);
            if column == 0 && range.len() >= columns.len {
                rows.len = (rows.len - row).min(range.len() / columns.len);
            } else {
                (rows.len, columns.len) = (1, range.len().min(columns.len - column));
            }
            // SAFETY: the tile lies within the range.
            unsafe { kernel(&Tile { start, rows, columns, scale: self.scale }) }?;
            range.start += rows.len * columns.len;
        }
        Some(())
    }
}
