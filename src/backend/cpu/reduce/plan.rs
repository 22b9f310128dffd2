//! How a reduction is cut up, and how its elements are read.
#![allow(unsafe_code)]

use std::ops::Range;

use smallvec::SmallVec;

use super::reducer::ROW_GROUP;
use crate::backend::cpu::map::interpreter::Interpreter;
use crate::backend::cpu::map::routine::Routine;
use crate::backend::cpu::memory::rectangle::{self, Grid};
use crate::backend::cpu::memory::walk::Walk;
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
        routine: &'p Routine<'p>,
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
        let (inner, group) = if count(&kept[kept.len() - adjacent..]) >= SHORTEST_ROW {
            (adjacent, 2048)
        } else if len < SHORTEST_RUN && outputs >= SHORTEST_ROW {
            (kept.len(), (RUN_BYTES / element_size / len.max(ROW_GROUP)).next_multiple_of(64))
        } else {
            (0, (RUN_BYTES / element_size / len).clamp(SHORTEST_ROW, 256))
        };
        let (outer, inner) = kept.split_at(kept.len() - inner);
        let sequence: Dims = [outer, &reduced, inner].into_iter().flatten().copied().collect();
        let width = count(inner);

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
            walks: routine.inputs.iter().map(|input| Walk::new(input, shape, &sequence)).collect(),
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
        Reader {
            plan: self,
            interpreter: Interpreter::new(self.routine, block, rows * element_size),
            block,
            rows,
        }
    }
}

/// Elements that are valid until the visit returns. `index` numbers the first among those reduced.
pub(super) enum Piece {
    /// `len` adjacent elements for one output after another.
    Runs { outputs: Range<usize>, elements: *const u8, len: usize, index: usize },
    /// Rows with one element for each of several outputs. `pitch` counts elements.
    Rows { outputs: Range<usize>, elements: *const u8, rows: usize, pitch: usize, index: usize },
}

/// One thread's access to the input.
pub(super) struct Reader<'p> {
    plan: &'p Plan<'p>,
    interpreter: Interpreter<'p>,
    /// The elements that the machine takes at once.
    block: usize,
    /// The elements that its spare buffer holds.
    rows: usize,
}

impl Reader<'_> {
    /// Visits elements `range` of at most a group of outputs, in order for each output.
    pub(super) fn read(
        &mut self,
        outputs: Range<usize>,
        range: Range<usize>,
        visit: &mut dyn FnMut(Piece),
    ) {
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
                    let elements = unsafe {
                        self.interpreter.load(&self.plan.walks, first * len + index, count);
                        self.interpreter.compute(count, None)
                    };
                    visit(Piece::Runs { outputs, elements, len: run, index });
                }
            }
            return;
        }
        let mut first = outputs.start;
        while first < outputs.end {
            let end = outputs.end.min((first / width + 1) * width);
            self.read_rows(first..end, range.clone(), visit);
            first = end;
        }
    }

    /// As `read`, for outputs that lie in one row.
    fn read_rows(
        &mut self,
        outputs: Range<usize>,
        range: Range<usize>,
        visit: &mut dyn FnMut(Piece),
    ) {
        let Plan { width, len, routine, ref walks, .. } = *self.plan;
        let start =
            |row: usize| (outputs.start / width * len + row) * width + outputs.start % width;
        if routine.steps.is_empty() && walks[0].is_dense() {
            let elements = walks[0].address(start(range.start));
            return visit(Piece::Rows {
                outputs,
                elements,
                rows: range.len(),
                pitch: width,
                index: range.start,
            });
        }
        let (pitch, element_size) = (outputs.len(), routine.dtype().size());
        let most_rows = self.rows / pitch / ROW_GROUP * ROW_GROUP;
        for index in range.clone().step_by(most_rows) {
            let rows = most_rows.min(range.end - index);
            let matrix = walks[0].as_matrix(start(index), width);
            if let Some(matrix) = matrix.filter(|_| routine.steps.is_empty()) {
                let strides = [pitch * element_size, element_size].map(|bytes| bytes as isize);
                let buffer = Grid { first: self.interpreter.spare(), strides };
                // SAFETY: these rows and columns are within the walk, and the buffer holds them.
                unsafe {
                    rectangle::copy(Isa::current(), element_size, matrix, buffer, [rows, pitch])
                };
            } else {
                let (segments, segment_len) =
                    if pitch == width { (1, rows * pitch) } else { (rows, pitch) };
                for segment in 0..segments {
                    for done in (0..segment_len).step_by(self.block) {
                        let (place, count) =
                            (segment * pitch + done, self.block.min(segment_len - done));
                        let target = self.interpreter.spare().wrapping_add(place * element_size);
                        // SAFETY: the range is within the walks and a block, and the buffer holds `rows`.
                        unsafe {
                            self.interpreter.fill(
                                walks,
                                start(index + segment) + done,
                                count,
                                target,
                            )
                        };
                    }
                }
            }
            visit(Piece::Rows {
                outputs: outputs.clone(),
                elements: self.interpreter.spare(),
                rows,
                pitch,
                index,
            });
        }
    }
}
