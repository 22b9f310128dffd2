//! How a reduction is cut up, and how its elements are read.
#![allow(unsafe_code)]

use std::ops::{ControlFlow, Range};

use smallvec::SmallVec;

use super::reducer::ROW_GROUP;
use crate::backend::cpu::map::blocks::LONG_ROW_BYTES;
use crate::backend::cpu::map::interpreter::Interpreter;
use crate::backend::cpu::map::routine::Routine;
use crate::backend::cpu::memory::rectangle::{self, Grid};
use crate::backend::cpu::memory::walk::Walk;
use crate::backend::cpu::tuning::Tuning;
use crate::error::Result;
use crate::simd::Isa;
use crate::storage::{Dims, Raw, layout};

/// The most that a reducer folds at once.
pub(super) const RUN_BYTES: usize = 16 << 10;
/// The least input for one task.
const TASK_BYTES: usize = 64 << 10;
/// With fewer elements for each output, vectors run across outputs whatever the layout.
const SHORTEST_RUN: usize = 48;
/// With fewer adjacent outputs, vectors run along the reduced axes whatever the layout.
const SHORTEST_ROW: usize = 16;
/// Bounds the partial states of all chunks together, and those of one output.
const MOST_PARTIALS: usize = 16 << 10;
const MOST_CHUNKS: usize = 256;

/// The input as a sequence indexed by `[outer output][reduced element][inner output]`.
pub(super) struct Plan<'p> {
    routine: &'p Routine<'p>,
    walks: SmallVec<[Walk; 2]>,
    /// The result's shape, and the order of its axes in memory.
    result: (Dims, Dims),
    pub outputs: usize,
    /// Elements for each output.
    len: usize,
    /// Inner outputs; if 1, each output's elements are read as runs.
    width: usize,
    /// Whether the walks go along each output's few elements instead, as memory does. They are then
    /// computed in that order, and turned into rows afterwards.
    turns: bool,
    /// The inputs are read where they lie, up to each multiple of this.
    row_len: Option<usize>,
    /// Each output's elements are split into this many chunks, which are merged in order.
    pub chunks: usize,
    chunk_len: usize,
    /// Outputs whose states are held at once.
    pub group: usize,
    /// Outputs for one task, if there is one chunk.
    pub task_outputs: usize,
    pub cost: usize,
}

impl<'p> Plan<'p> {
    pub(super) fn new(
        routine: &'p mut Routine<'p>,
        shape: &[usize],
        axes: &[usize],
        order: Dims,
        row_major: bool,
    ) -> Self {
        let count = |axes: &[usize]| axes.iter().map(|&axis| shape[axis]).product::<usize>();
        let (mut reduced, kept): (Dims, Dims) =
            order.iter().copied().partition(|axis| axes.contains(axis));
        if row_major {
            reduced.sort_unstable();
        }
        let (outputs, len) = (count(&kept), count(&reduced));
        let element_size = routine.dtype().size();

        let innermost =
            order.iter().rev().take_while(|&&axis| shape[axis] == 1 || !axes.contains(&axis));
        let adjacent = innermost.filter(|axis| !axes.contains(axis)).count();
        let adjacent_outputs = count(&kept[kept.len() - adjacent..]);
        let (inner, group) = if adjacent_outputs >= SHORTEST_ROW {
            (adjacent, 2048)
        } else if len < SHORTEST_RUN && outputs >= SHORTEST_ROW {
            (kept.len(), (RUN_BYTES / element_size / len.max(ROW_GROUP)).next_multiple_of(64))
        } else {
            (0, (RUN_BYTES / element_size / len).clamp(SHORTEST_ROW, 256))
        };
        let (outer, inner) = kept.split_at(kept.len() - inner);
        let width = count(inner);
        let turns = width > 1 && adjacent_outputs == 1;
        let mut sequence = Dims::from_slice(outer);
        for axes in if turns { [inner, &reduced] } else { [&reduced, inner] } {
            sequence.extend_from_slice(axes);
        }
        let mut walks = SmallVec::new();
        routine.inputs.iter().for_each(|input| walks.push(Walk::new(input, shape, &sequence)));
        let shortest_row = walks.iter().filter_map(Walk::row_len).min();
        let row_len = shortest_row.filter(|row| row * routine.widest() >= LONG_ROW_BYTES);
        let is_constant =
            |x: &Walk| x.has_constant_rows() && (row_len.is_some() || x.row_len().is_none());
        routine.take_scalars(walks.iter().map(is_constant));

        let unit = if width == 1 { RUN_BYTES / element_size } else { ROW_GROUP };
        let least = (TASK_BYTES / element_size / width).max(8 * ROW_GROUP);
        let wanted = (MOST_PARTIALS / outputs).clamp(1, MOST_CHUNKS);
        let chunk_len = len.div_ceil(wanted).max(least).next_multiple_of(unit);
        let cost = (outputs * len).saturating_mul(routine.cost());
        let for_one_task = (TASK_BYTES / element_size / len).max(outputs / 1024).max(1);

        let mut result_shape = Dims::from_slice(shape);
        axes.iter().for_each(|&axis| result_shape[axis] = 1);
        Plan {
            routine,
            walks,
            turns,
            row_len,
            result: (result_shape, order),
            outputs,
            len,
            width,
            chunks: len.div_ceil(chunk_len),
            chunk_len,
            group,
            task_outputs: for_one_task.next_multiple_of(group),
            cost,
        }
    }

    pub(super) fn chunk(&self, chunk: usize) -> Range<usize> {
        chunk * self.chunk_len..self.len.min((chunk + 1) * self.chunk_len)
    }

    /// Gives the flat outputs their shape.
    pub(super) fn arrange(&self, outputs: Raw) -> Result<Raw> {
        let (shape, order) = &self.result;
        outputs.restrided(0, shape, &layout::dense_strides(shape, order.iter().copied()))
    }

    pub(super) fn reader(&self) -> Reader<'_> {
        let element_size = self.routine.dtype().size();
        let block = (RUN_BYTES / element_size).min(self.outputs * self.len);
        let depth =
            if self.len < SHORTEST_RUN { self.len.next_multiple_of(ROW_GROUP) } else { ROW_GROUP };
        let rows = if self.width == 1 { 0 } else { block.max(depth * self.group.min(self.width)) };
        let step = (Tuning::current().block_bytes / self.routine.widest()).min(block);
        Reader { plan: self, interpreter: None, step, block, rows }
    }
}

/// Elements that are valid until the visit returns. `index` numbers the first among those reduced.
pub(super) enum Piece {
    /// `len` adjacent elements for one output after another.
    Runs { outputs: Range<usize>, elements: *const u8, len: usize, index: usize },
    /// Rows with one element for each of several outputs. `pitch` counts elements.
    Rows { outputs: Range<usize>, elements: *const u8, rows: usize, pitch: usize, index: usize },
}

/// It may break off once the only output is settled.
pub(super) type Visit<'a> = &'a mut dyn FnMut(Piece) -> ControlFlow<()>;

/// One thread's access to the input.
pub(super) struct Reader<'p> {
    plan: &'p Plan<'p>,
    /// Elements that are read where they lie need none.
    interpreter: Option<Box<Interpreter<'p>>>,
    /// The elements that the interpreter takes at once.
    step: usize,
    /// The elements of the longest run. Its spare buffer holds `rows` elements, and then so many.
    block: usize,
    rows: usize,
}

impl<'p> Reader<'p> {
    fn interpreter(&mut self) -> &mut Interpreter<'p> {
        let (routine, spare) = (self.plan.routine, self.rows + self.block);
        let make = || Interpreter::new(routine, self.step, spare * routine.dtype().size()).into();
        self.interpreter.get_or_insert_with(make)
    }

    /// Writes elements `start..start + len` of the sequence to `out`.
    ///
    /// # Safety
    /// They must be within the walks, and `out` be room for them in the spare buffer.
    unsafe fn fill(&mut self, mut start: usize, len: usize, mut out: *mut u8) {
        let Plan { routine, ref walks, row_len, .. } = *self.plan;
        let (end, step) = (start + len, if routine.steps.is_empty() { len } else { self.step });
        while start < end {
            let count = step.min(end - start).min(row_len.map_or(len, |row| row - start % row));
            // SAFETY: the range is within a row, and within a step unless it is only copied.
            unsafe { self.interpreter().fill(walks, start, count, out) };
            (start, out) = (start + count, out.wrapping_add(count * routine.dtype().size()));
        }
    }

    /// Elements `start..start + len` of the sequence, side by side until the next call.
    ///
    /// # Safety
    /// They must be within the walks, and no more than a block.
    #[inline]
    unsafe fn elements(&mut self, start: usize, len: usize) -> *mut u8 {
        let Plan { routine, ref walks, .. } = *self.plan;
        let in_place = routine.steps.is_empty().then(|| walks[0].adjacent(start, len));
        in_place.flatten().unwrap_or_else(|| {
            let out = self.interpreter().spare().wrapping_add(self.rows * routine.dtype().size());
            // SAFETY: passed on.
            unsafe { self.fill(start, len, out) };
            out
        })
    }

    /// Visits elements `range` of at most a group of outputs, in order for each output.
    pub(super) fn read(&mut self, outputs: Range<usize>, range: Range<usize>, visit: Visit<'_>) {
        let Plan { width, len, .. } = *self.plan;
        assert!(
            outputs.end <= self.plan.outputs
                && outputs.len() <= self.plan.group
                && range.end <= len
        );
        if width == 1 {
            for index in range.clone().step_by(self.block) {
                let run = self.block.min(range.end - index);
                let at_once = if run == len { self.block / len } else { 1 };
                for first in outputs.clone().step_by(at_once) {
                    let outputs = first..outputs.end.min(first + at_once);
                    let count = outputs.len() * run;
                    // SAFETY: the runs are within the walks, and no longer than a block.
                    let elements = unsafe { self.elements(first * len + index, count) };
                    if visit(Piece::Runs { outputs, elements, len: run, index }).is_break() {
                        return;
                    }
                }
            }
            return;
        }
        if self.plan.turns {
            return self.read_turned(outputs, visit);
        }
        let mut first = outputs.start;
        while first < outputs.end {
            let end = outputs.end.min((first / width + 1) * width);
            self.read_rows(first..end, range.clone(), visit);
            first = end;
        }
    }

    /// As `read`, for all the elements of each output.
    fn read_turned(&mut self, outputs: Range<usize>, visit: Visit<'_>) {
        let (len, size, pitch) = (self.plan.len, self.plan.routine.dtype().size(), outputs.len());
        assert!(self.plan.chunks == 1 && len * pitch <= self.rows);
        let first = self.interpreter().spare();
        let rows = Grid { first, strides: [pitch * size, size].map(|bytes| bytes as isize) };
        // Whole vectors of outputs, whose elements stay in the first cache on their way.
        let at_once = (self.step / len / 32 * 32).max(32).min(self.block / len);
        for done in (0..pitch).step_by(at_once) {
            let count = at_once.min(pitch - done);
            // SAFETY: the elements are within the walks and a block, and the buffer holds the rows.
            unsafe {
                let first = self.elements((outputs.start + done) * len, count * len);
                let runs = Grid { first, strides: [size, len * size].map(|bytes| bytes as isize) };
                rectangle::copy(Isa::current(), size, runs, rows.at(0, done), [len, count]);
            }
        }
        _ = visit(Piece::Rows { outputs, elements: first, rows: len, pitch, index: 0 });
    }

    /// As `read`, for outputs that lie in one row.
    fn read_rows(&mut self, outputs: Range<usize>, range: Range<usize>, visit: Visit<'_>) {
        let Plan { width, len, routine, ref walks, .. } = *self.plan;
        let start =
            |row: usize| (outputs.start / width * len + row) * width + outputs.start % width;
        if routine.steps.is_empty() && walks[0].is_dense() {
            let elements = walks[0].address(start(range.start));
            let (rows, index) = (range.len(), range.start);
            _ = visit(Piece::Rows { outputs, elements, rows, pitch: width, index });
            return;
        }
        let (pitch, element_size) = (outputs.len(), routine.dtype().size());
        let most_rows = self.rows / pitch / ROW_GROUP * ROW_GROUP;
        for index in range.clone().step_by(most_rows) {
            let rows = most_rows.min(range.end - index);
            let matrix = walks[0].as_matrix(start(index), width);
            if let Some(matrix) = matrix.filter(|_| routine.steps.is_empty()) {
                let strides = [pitch * element_size, element_size].map(|bytes| bytes as isize);
                let buffer = Grid { first: self.interpreter().spare(), strides };
                // SAFETY: these rows and columns are within the walk, and the buffer holds them.
                unsafe {
                    rectangle::copy(Isa::current(), element_size, matrix, buffer, [rows, pitch])
                };
            } else {
                let (segments, segment_len) =
                    if pitch == width { (1, rows * pitch) } else { (rows, pitch) };
                for segment in 0..segments {
                    let out =
                        self.interpreter().spare().wrapping_add(segment * pitch * element_size);
                    // SAFETY: the range is within the walks, and the buffer holds `rows`.
                    unsafe { self.fill(start(index + segment), segment_len, out) };
                }
            }
            _ = visit(Piece::Rows {
                outputs: outputs.clone(),
                elements: self.interpreter().spare(),
                rows,
                pitch,
                index,
            });
        }
    }
}
