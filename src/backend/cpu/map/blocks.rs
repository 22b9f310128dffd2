//! Runs a routine one small block after another, in the order of the output's memory.
#![allow(unsafe_code)]

use std::ops::Range;

use smallvec::SmallVec;

use super::interpreter::Interpreter;
use super::routine::Routine;
use super::streaming::{self, Streamer};
use crate::backend::cpu::memory::prefetch::prefetch;
use crate::backend::cpu::memory::walk::Walk;
use crate::backend::cpu::threads;
use crate::backend::cpu::tuning::Tuning;
use crate::simd::Isa;
use crate::storage::Raw;

/// Rows at least this long are worked on where they lie, not packed together.
pub(in crate::backend::cpu) const LONG_ROW_BYTES: usize = 512;
/// How much of an input's next block is asked for early. The processor then follows on by itself.
const LEAD_BYTES: usize = 512;
/// The most cost in one task, so that a slow thread holds up little.
const TASK_COST: usize = 2 << 20;

/// # Safety
/// As for [`super::run`].
pub(super) unsafe fn run(
    routine: &mut Routine<'_>,
    outs: &[&Raw],
    order: &[usize],
    tuning: &Tuning,
) {
    let (shape, size) = (outs[0].shape(), outs[0].size());
    let mut walks = SmallVec::<[Walk; 4]>::with_capacity(routine.inputs.len() + outs.len());
    for raw in routine.inputs.iter().map(|input| &**input).chain(outs.iter().copied()) {
        walks.push(Walk::new(raw, shape, order));
    }
    let (walks, outs) = walks.split_at(routine.inputs.len());
    let blocks = Blocks::plan(routine, walks, &outs[outs.len() - 1], size, tuning);
    let routine = &*routine;
    let cost = size.saturating_mul(routine.cost());
    let tasks = match threads::count(cost) {
        // SAFETY: passed on.
        1 => return unsafe { blocks.run(routine, walks, outs, 0, size) },
        threads => (cost / TASK_COST).max(2 * threads),
    };
    let task_len = size.div_ceil(tasks).next_multiple_of(blocks.len);
    threads::for_each(size.div_ceil(task_len), cost, &|task| {
        let start = task * task_len;
        // SAFETY: tasks write disjoint ranges, and read no part of an output but their own.
        unsafe { blocks.run(routine, walks, outs, start, size.min(start + task_len)) };
    });
}

/// How the sequence of elements is cut up.
struct Blocks {
    len: usize,
    /// Blocks do not cross multiples of this.
    row_len: Option<usize>,
    /// Nothing passes through a buffer, so a block may have any length.
    unbounded: bool,
    /// Every row is a block that is worked on where it lies.
    goes_by_rows: bool,
    /// Results go to memory past the cache.
    bypasses_cache: bool,
}

impl Blocks {
    fn plan(
        routine: &mut Routine<'_>,
        walks: &[Walk],
        out: &Walk,
        size: usize,
        tuning: &Tuning,
    ) -> Blocks {
        let all = || walks.iter().chain([out]);
        let widest = routine.widest();
        let shortest_row = all().filter_map(Walk::row_len).min();
        let row_len = shortest_row.filter(|row| row * widest >= LONG_ROW_BYTES);
        let stays_in_a_row = |walk: &Walk| row_len.is_some() || walk.row_len().is_none();

        let is_constant = |walk: &Walk| walk.has_constant_rows() && stays_in_a_row(walk);
        routine.take_scalars(walks.iter().map(is_constant));
        let is_adjacent = |walk: &Walk| walk.has_dense_rows() && stays_in_a_row(walk);
        let is_direct = |(place, walk)| is_adjacent(walk) || routine.is_scalar(place);
        let streaming = tuning.streaming.filter(|streaming| {
            streaming.suits(routine, walks, size, shortest_row.unwrap_or(size))
                && out.is_dense()
                && walks.iter().all(|walk| walk.address(0) != out.address(0))
        });
        let bypasses_cache = streaming.is_some();
        let is_in_place = is_adjacent(out) && !bypasses_cache;
        let unbounded = is_in_place
            && walks.iter().enumerate().all(is_direct)
            && routine.writes_directly(out.address(0));
        let goes_by_rows = is_in_place
            && !routine.steps.is_empty()
            && walks.iter().enumerate().all(|each| is_direct(each) || each.1.period() == 1)
            && row_len.is_some_and(|row| unbounded || row * widest <= tuning.block_bytes);
        if bypasses_cache {
            // In such short blocks, Zen 5 takes twice as long over a chain as over its kernels.
            routine.chains.clear();
        }

        let mut len =
            streaming.map_or(tuning.block_bytes, |streaming| streaming.block_bytes) / widest;
        if let (Some(row), None) = (shortest_row, row_len) {
            // Whole periods let a broadcast operand stay in its buffer from block to block.
            let period =
                all().map(Walk::period).filter(|&period| period <= len).fold(row, usize::max);
            let aligned = if period * 16 <= len { period * 16 } else { period };
            len = len / aligned * aligned;
        }
        Blocks { len: len.min(size), row_len, unbounded, goes_by_rows, bypasses_cache }
    }

    /// # Safety
    /// Elements `start..end` of `outs` must be ours to write.
    unsafe fn run(
        &self,
        routine: &Routine<'_>,
        walks: &[Walk],
        outs: &[Walk],
        mut start: usize,
        end: usize,
    ) {
        let isa = Isa::current();
        let (out, others) = outs.split_last().expect("a routine has an output");
        let mut interpreter = Interpreter::new(routine, self.len, 0);
        let streamer = self.bypasses_cache.then(|| Streamer::new(isa));
        let element_size = routine.dtype().size();
        // Steps take long turns at their inputs, which breaks the processor's own read-ahead.
        let leads_inputs = routine.steps.len() > 1
            && routine.inputs.len() > 2
            && self.len * routine.widest() > LEAD_BYTES;
        while start < end {
            if let Some(row_len) = self.row_len.filter(|_| self.goes_by_rows)
                && start.is_multiple_of(row_len)
                && end - start >= row_len
            {
                let rows = start..end;
                // SAFETY: passed on.
                start = unsafe { by_rows(routine, &mut interpreter, [walks, outs], rows, row_len) };
                continue;
            }
            let mut len = if self.unbounded { end - start } else { self.len.min(end - start) };
            if self.bypasses_cache && len == self.len {
                len = streaming::to_line_end(out.address(start), len, element_size);
            }
            if let Some(row_len) = self.row_len {
                len = len.min(row_len - start % row_len);
            }
            // SAFETY: the range is within every walk, and is a block unless no buffer is used.
            unsafe {
                if let Some(streamer) = &streamer {
                    interpreter.load(walks, start, len);
                    let result = interpreter.compute(len, None);
                    if leads_inputs {
                        for (block, input) in interpreter.inputs().iter().zip(routine.inputs) {
                            prefetch(block.wrapping_add(len * input.dtype().size()), LEAD_BYTES);
                        }
                    }
                    streamer.copy(result, out.address(start), len * element_size);
                } else if let Some(target) = out.adjacent(start, len) {
                    interpreter.fill(walks, start, len, target);
                } else {
                    interpreter.load(walks, start, len);
                    out.scatter(isa, start, len, interpreter.compute(len, None));
                }
                for (other, &step) in others.iter().zip(&routine.kept) {
                    other.scatter(isa, start, len, interpreter.result_of(step));
                }
            }
            start += len;
        }
    }
}

/// Runs whole rows for as long as all are evenly spaced, which spares finding each, and returns where
/// it stopped.
///
/// # Safety
/// As for [`Blocks::run`], whose plan `goes_by_rows`. The range starts with a whole row.
unsafe fn by_rows(
    routine: &Routine<'_>,
    interpreter: &mut Interpreter<'_>,
    [walks, outs]: [&[Walk]; 2],
    Range { start, end }: Range<usize>,
    row_len: usize,
) -> usize {
    let (out, others) = outs.split_last().expect("a routine has an output");
    let (out_step, mut count) = out.even_rows(start, row_len);
    count = count.min((end - start) / row_len);
    let mut steps = SmallVec::<[isize; 16]>::new();
    for (step, rows) in walks.iter().map(|walk| walk.even_rows(start, row_len)) {
        steps.push(step);
        count = count.min(rows);
    }
    let (mut target, end) = (out.address(start), start + count * row_len);
    // SAFETY: each input stays within its walk, or is a scalar in a buffer and does not move.
    unsafe {
        interpreter.load(walks, start, row_len);
        for start in (start..end).step_by(row_len) {
            interpreter.compute(row_len, Some(target));
            for (other, &step) in others.iter().zip(&routine.kept) {
                other.scatter(Isa::current(), start, row_len, interpreter.result_of(step));
            }
            target = target.wrapping_offset(out_step);
            for (input, &step) in interpreter.inputs().iter_mut().zip(&steps) {
                *input = input.wrapping_offset(step);
            }
        }
    }
    end
}
