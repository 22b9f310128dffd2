//! Runs a program over whole arrays: plans the blocks, and shares them between threads.
#![allow(unsafe_code)]

use smallvec::SmallVec;

use crate::backend::cpu::map::interpreter::Interpreter;
use crate::backend::cpu::map::scalars::ScalarInputs;
use crate::backend::cpu::map::streaming::{self, Streamer};
use crate::backend::cpu::map::tiles;
use crate::backend::cpu::memory::prefetch::prefetch;
use crate::backend::cpu::memory::walk::Walk;
use crate::backend::cpu::threads;
use crate::backend::cpu::tuning::Processor;
use crate::error::Result;
use crate::program::steps::Program;
use crate::simd::{self, Isa};
use crate::storage::{Raw, RawMut, layout};

/// Several buffers of this size fit in the first-level cache.
const BLOCK_BYTES: usize = 4096;
/// Rows at least this long are worked on where they lie, not packed together.
const LONG_ROW_BYTES: usize = 512;
/// How much of an input's next block is asked for early. The processor then follows on by itself.
const LEAD_BYTES: usize = 512;
/// Inputs of this size come largely from memory, not from a cache.
const UNCACHED_BYTES: usize = 12 << 20;
/// The most cost in one task, so that a slow thread holds up little.
const TASK_COST: usize = 2 << 20;

impl Program<'_> {
    /// The result in a new array of `shape`, to which every input broadcasts.
    pub(crate) fn evaluate(&self, shape: &[usize]) -> Result<Raw> {
        self.evaluate_in_order(shape, &self.memory_order(shape))
    }

    pub(crate) fn evaluate_in_order(&self, shape: &[usize], order: &[usize]) -> Result<Raw> {
        // SAFETY: `run` writes every element of the new array, which nothing else can reach.
        unsafe {
            let out = Raw::uninit_in_order(self.dtype(), shape, order)?;
            self.run(&out, order);
            Ok(out)
        }
    }

    /// Writes the result to `out`. An input may be the very same view as `out`.
    pub(crate) fn write_to(&self, out: &RawMut<'_>) {
        // SAFETY: `out` is exclusive, so only its own handle can have lent an overlapping input.
        unsafe { self.run(out, &layout::memory_order(out.shape(), out.strides())) }
    }

    /// # Safety
    /// `out` must be ours to write, and overlap no input except element for element.
    unsafe fn run(&self, out: &Raw, order: &[usize]) {
        // SAFETY: passed on.
        let run = || unsafe { self.run_at_current_level(out, order) };
        if self.is_faster_without_avx512() {
            return simd::with_level(Isa::current().without_avx512().level(), run);
        }
        run()
    }

    /// Zen 4 reads from memory up to a half faster in 256-bit vectors, but not from its caches.
    fn is_faster_without_avx512(&self) -> bool {
        let input_bytes =
            self.inputs.iter().map(|input| input.size().saturating_mul(input.dtype().size()));
        Processor::current() == Processor::Zen4
            && input_bytes.fold(0, usize::saturating_add) >= UNCACHED_BYTES
            && self.is_memory_bound()
    }

    /// # Safety
    /// As for [`Self::run`].
    unsafe fn run_at_current_level(&self, out: &Raw, order: &[usize]) {
        let (shape, size) = (out.shape(), out.size());
        assert!(out.dtype() == self.dtype());
        assert!(
            self.inputs.iter().all(|input| layout::require_broadcast(input.shape(), shape).is_ok())
        );
        if size == 0 {
            return;
        }
        if let Some(across) = tiles::transposed_axis(self, shape, order) {
            // SAFETY: passed on.
            return unsafe { tiles::run(self, out, order, across) };
        }

        let walks: SmallVec<[Walk; 3]> =
            self.inputs.iter().map(|input| Walk::new(input, shape, order)).collect();
        let out = Walk::new(out, shape, order);
        let blocks = Blocks::plan(self, &walks, &out, size);
        let cost = size.saturating_mul(self.cost());
        let tasks = match threads::threads(cost) {
            1 => 1,
            threads => (cost / TASK_COST).max(2 * threads),
        };
        let task_len = size.div_ceil(tasks).next_multiple_of(blocks.len);
        threads::for_each(size.div_ceil(task_len), cost, &|task| {
            let start = task * task_len;
            // SAFETY: tasks write disjoint ranges, and read no part of the output but their own.
            unsafe { blocks.run(self, &walks, &out, start, size.min(start + task_len)) };
        });
    }
}

/// How the sequence of elements is cut up.
struct Blocks {
    len: usize,
    /// Blocks do not cross multiples of this.
    row_len: Option<usize>,
    scalars: ScalarInputs,
    /// Nothing passes through a buffer, so a block may have any length.
    unbounded: bool,
    /// Results go to memory past the cache.
    bypasses_cache: bool,
}

impl Blocks {
    fn plan(program: &Program<'_>, walks: &[Walk], out: &Walk, size: usize) -> Blocks {
        let all = || walks.iter().chain([out]);
        let widest = program.widest();
        let shortest_row = all().filter_map(Walk::row_len).min();
        let row_len = shortest_row.filter(|row| row * widest >= LONG_ROW_BYTES);
        let stays_in_a_row = |walk: &Walk| row_len.is_some() || walk.row_len().is_none();

        let is_constant = |walk: &Walk| walk.has_constant_rows() && stays_in_a_row(walk);
        let scalars = ScalarInputs::plan(program, walks.iter().map(is_constant));
        let is_adjacent = |walk: &Walk| walk.has_dense_rows() && stays_in_a_row(walk);
        let is_direct = |(place, walk)| is_adjacent(walk) || scalars.has(place);
        let bypass_bytes = streaming::block_bytes(program, size, shortest_row.unwrap_or(size))
            .filter(|_| {
                out.is_dense() && walks.iter().all(|walk| walk.address(0) != out.address(0))
            });
        let bypasses_cache = bypass_bytes.is_some();
        let unbounded = is_adjacent(out)
            && walks.iter().enumerate().all(is_direct)
            && program.writes_directly(out.address(0))
            && !bypasses_cache;

        let mut len = bypass_bytes.unwrap_or(BLOCK_BYTES) / widest;
        if let (Some(row), None) = (shortest_row, row_len) {
            // Whole periods let a broadcast operand stay in its buffer from block to block.
            let period =
                all().map(Walk::period).filter(|&period| period <= len).fold(row, usize::max);
            let aligned = if period * 16 <= len { period * 16 } else { period };
            len = len / aligned * aligned;
        }
        Blocks { len: len.min(size), row_len, scalars, unbounded, bypasses_cache }
    }

    /// # Safety
    /// Elements `start..end` of `out` must be ours to write.
    unsafe fn run(
        &self,
        program: &Program<'_>,
        walks: &[Walk],
        out: &Walk,
        mut start: usize,
        end: usize,
    ) {
        let isa = Isa::current();
        let mut interpreter = Interpreter::new(program, self.len, 0);
        interpreter.take_scalars(&self.scalars);
        let bypass = self.bypasses_cache.then(|| Streamer::new(isa));
        let element_size = program.dtype().size();
        // Steps take long turns at their inputs, which breaks the processor's own read-ahead.
        let leads_inputs = program.steps.len() > 1
            && program.inputs.len() > 2
            && self.len * program.widest() > LEAD_BYTES;
        while start < end {
            let mut len = if self.unbounded { end - start } else { self.len.min(end - start) };
            if self.bypasses_cache && len == self.len {
                len = streaming::to_line_end(out.address(start), len, element_size);
            }
            if let Some(row_len) = self.row_len {
                len = len.min(row_len - start % row_len);
            }
            // SAFETY: the range is within every walk, and is a block unless no buffer is used.
            unsafe {
                if let Some(bypass) = &bypass {
                    interpreter.load(walks, start, len);
                    let result = interpreter.compute(len, None);
                    if leads_inputs {
                        for (block, input) in interpreter.inputs.iter().zip(&program.inputs) {
                            prefetch(block.wrapping_add(len * input.dtype().size()), LEAD_BYTES);
                        }
                    }
                    bypass.copy(result, out.address(start), len * element_size);
                } else if let Some(target) = out.adjacent(start, len) {
                    interpreter.fill(walks, start, len, target);
                } else {
                    interpreter.load(walks, start, len);
                    out.scatter(isa, start, len, interpreter.compute(len, None));
                }
            }
            start += len;
        }
    }
}
