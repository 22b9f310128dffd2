//! Runs a program's steps on one block, with the intermediate results in the cache.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::ptr;

use smallvec::{SmallVec, smallvec};

use crate::backend::cpu::map::scalars::ScalarInputs;
use crate::backend::cpu::memory::walk::Walk;
use crate::dtype::DType;
use crate::program::kernel::{Call, MAX_OPERANDS, Scalars};
use crate::program::steps::{Origin, Program};
use crate::simd::Isa;

#[repr(align(64))]
struct Line(#[allow(dead_code)] [MaybeUninit<u8>; 64]);

thread_local! {
    static SPARE: Cell<Vec<Line>> = const { Cell::new(Vec::new()) };
}

/// Equal, aligned, uninitialised buffers, in memory that the thread reuses.
pub(crate) struct Scratch {
    lines: Vec<Line>,
    first: *mut Line,
    pitch: usize,
}

impl Scratch {
    pub(crate) fn new(buffers: usize, bytes: usize) -> Scratch {
        // The padding keeps buffers from falling into the same cache sets.
        let pitch = bytes.div_ceil(size_of::<Line>()) + 5;
        let mut lines = SPARE.try_with(Cell::take).unwrap_or_default();
        lines.reserve(buffers * pitch);
        Scratch { first: lines.as_mut_ptr(), lines, pitch }
    }

    pub(crate) fn buffer(&self, place: usize) -> *mut u8 {
        self.first.wrapping_add(place * self.pitch).cast()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // A thread that is shutting down just frees the memory.
        let _ = SPARE.try_with(|spare| spare.set(std::mem::take(&mut self.lines)));
    }
}

/// One thread's state for running a program on blocks of a bounded length.
pub(crate) struct Interpreter<'p, 'a> {
    program: &'p Program<'a>,
    isa: Isa,
    scalars: Option<&'p ScalarInputs>,
    scratch: Scratch,
    /// Where each input's current block is.
    pub inputs: SmallVec<[*const u8; 4]>,
    /// The phase and length of the block in each input's buffer.
    staged: SmallVec<[(usize, usize); 4]>,
    /// Where each step writes.
    temporaries: SmallVec<[*mut u8; 4]>,
    first_spare: usize,
}

impl<'p, 'a> Interpreter<'p, 'a> {
    /// For blocks of up to `len` elements, with `spare_bytes` more for the caller.
    pub(crate) fn new(program: &'p Program<'a>, len: usize, spare_bytes: usize) -> Self {
        let (slots, slot_count) = assign_slots(program);
        let (inputs, bytes) = (program.inputs.len(), len * program.widest());
        let first_spare = inputs + slot_count;
        let scratch = Scratch::new(first_spare + spare_bytes.div_ceil(bytes), bytes);
        Interpreter {
            program,
            isa: Isa::current(),
            scalars: None,
            inputs: smallvec![ptr::null(); inputs],
            staged: smallvec![(0, 0); inputs],
            temporaries: slots.iter().map(|slot| scratch.buffer(inputs + slot)).collect(),
            scratch,
            first_spare,
        }
    }

    /// Each of these inputs must then be constant within any range that is loaded.
    pub(crate) fn take_scalars(&mut self, scalars: &'p ScalarInputs) {
        self.scalars = Some(scalars);
    }

    pub(crate) fn spare(&self) -> *mut u8 {
        self.scratch.buffer(self.first_spare)
    }

    /// Points `inputs` at elements `start..start + len` of their walks, copying any that are not adjacent.
    ///
    /// # Safety
    /// The range must be within the walks, and no longer than a block unless all are adjacent
    /// or scalars.
    #[inline]
    pub(crate) unsafe fn load(&mut self, walks: &[Walk], start: usize, len: usize) {
        for (place, walk) in walks.iter().enumerate() {
            if self.scalars.is_some_and(|scalars| scalars.has(place)) {
                self.inputs[place] = walk.address(start);
                continue;
            }
            self.inputs[place] = walk.adjacent(start, len).unwrap_or_else(|| {
                let buffer = self.scratch.buffer(place);
                let (phase, (staged_phase, staged_len)) = (walk.phase(start), self.staged[place]);
                // Scalars and broadcast rows are the same from block to block.
                if phase != staged_phase || len > staged_len {
                    // SAFETY: the range is within the walk, and the buffer holds a block.
                    unsafe { walk.gather(self.isa, start, len, buffer) };
                    self.staged[place] = (phase, len);
                }
                buffer
            });
        }
    }

    /// Writes results `start..start + len` to `out`.
    ///
    /// # Safety
    /// As for `load` and `compute`.
    #[inline]
    pub(crate) unsafe fn fill(&mut self, walks: &[Walk], start: usize, len: usize, out: *mut u8) {
        // SAFETY: passed on. An input that is not `out` itself does not overlap it.
        unsafe {
            if self.program.steps.is_empty() && out != walks[0].address(start) {
                walks[0].gather(self.isa, start, len, out);
            } else {
                self.load(walks, start, len);
                self.compute(len, Some(out));
            }
        }
    }

    /// Runs the steps, and returns where the result is: at `out`, if that is given.
    ///
    /// # Safety
    /// `inputs` must be scalars or reach `len` elements, and `out` room for as many, overlapping no
    /// input except exactly. `len` is at most a block unless the program `writes_directly` to `out`.
    #[inline]
    pub(crate) unsafe fn compute(&mut self, len: usize, out: Option<*mut u8>) -> *const u8 {
        let steps = &self.program.steps;
        let mut result = self.inputs[0];
        for (place, step) in steps.iter().enumerate() {
            let mut operands = [(ptr::null(), DType::Bool); MAX_OPERANDS];
            let operands = &mut operands[..step.operands.len()];
            for (operand, value) in operands.iter_mut().zip(&step.operands) {
                let pointer = match value.origin {
                    Origin::Input(input) => self.inputs[input],
                    Origin::Step(earlier) => self.temporaries[earlier],
                };
                *operand = (pointer, value.dtype);
            }
            let may_write = |out: &*mut u8| {
                let shared_with_first = usize::from(step.kernel.in_place && operands.len() > 1);
                place + 1 == steps.len()
                    && operands[shared_with_first..].iter().all(|operand| operand.0 != *out)
            };
            let target = out.filter(may_write).unwrap_or(self.temporaries[place]);
            // SAFETY: no step's temporary is one of its operands, and `may_write` vetted `out`.
            let call = unsafe { Call::new(self.isa, operands, (target, step.dtype), len) };
            (step.kernel.run)(
                call.with(self.scalars.map_or(Scalars::None, |all| all.of_step(place))),
            );
            result = target;
        }
        match out {
            Some(out) if result != out => {
                // SAFETY: both hold `len` elements, and they are not the same, so they are apart.
                unsafe { ptr::copy_nonoverlapping(result, out, len * self.program.dtype().size()) };
                out
            }
            _ => result,
        }
    }
}

impl Program<'_> {
    /// Whether the result reaches `out` with no temporary, when every input is read where it lies.
    pub(crate) fn writes_directly(&self, out: *const u8) -> bool {
        let is_out = |origin| matches!(origin, Origin::Input(place) if self.inputs[place].as_ptr().cast_const() == out);
        match self.steps.as_slice() {
            [] => true,
            [step] => {
                let shared_with_first =
                    usize::from(step.kernel.in_place && step.operands.len() > 1);
                !step.operands[shared_with_first..].iter().any(|operand| is_out(operand.origin))
            }
            _ => false,
        }
    }
}

/// A buffer for each step, reusing those whose values are no longer needed, and their number.
fn assign_slots(program: &Program<'_>) -> (SmallVec<[usize; 4]>, usize) {
    let mut last_use: SmallVec<[usize; 4]> = smallvec![usize::MAX; program.steps.len()];
    for (place, step) in program.steps.iter().enumerate() {
        for operand in &step.operands {
            if let Origin::Step(earlier) = operand.origin {
                last_use[earlier] = place;
            }
        }
    }
    let mut busy_until: SmallVec<[usize; 4]> = SmallVec::new();
    let mut slots = SmallVec::new();
    for (place, &last) in last_use.iter().enumerate() {
        let slot = busy_until.iter().position(|&until| until < place).unwrap_or(busy_until.len());
        busy_until.resize(busy_until.len().max(slot + 1), 0);
        busy_until[slot] = last;
        slots.push(slot);
    }
    (slots, busy_until.len())
}
