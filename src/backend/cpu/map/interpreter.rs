//! Runs a routine's steps on one block, with the intermediate results in the cache.
#![allow(unsafe_code)]

use std::ptr;

use smallvec::{SmallVec, smallvec};

use super::routine::Routine;
use super::scalars::ScalarInputs;
use super::scratch::Scratch;
use crate::backend::cpu::memory::walk::Walk;
use crate::dtype::DType;
use crate::program::Origin;
use crate::program::kernel::{Call, MAX_OPERANDS, Scalars};
use crate::simd::Isa;

/// One thread's state for running a routine on blocks of a bounded length.
pub(in crate::backend::cpu) struct Interpreter<'p> {
    routine: &'p Routine<'p>,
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

impl<'p> Interpreter<'p> {
    /// For blocks of up to `len` elements, with `spare_bytes` more for the caller.
    pub(in crate::backend::cpu) fn new(
        routine: &'p Routine<'p>,
        len: usize,
        spare_bytes: usize,
    ) -> Self {
        let (slots, slot_count) = assign_slots(routine);
        let (inputs, bytes) = (routine.inputs.len(), len * routine.widest());
        let first_spare = inputs + slot_count;
        let scratch = Scratch::new(first_spare + spare_bytes.div_ceil(bytes), bytes);
        Interpreter {
            routine,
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
    pub(super) fn take_scalars(&mut self, scalars: &'p ScalarInputs) {
        self.scalars = Some(scalars);
    }

    /// Where `compute` left the result of a step that the routine keeps.
    pub(super) fn result_of(&self, step: usize) -> *const u8 {
        self.temporaries[step]
    }

    pub(in crate::backend::cpu) fn spare(&self) -> *mut u8 {
        self.scratch.buffer(self.first_spare)
    }

    /// Points `inputs` at elements `start..start + len` of their walks, copying any that are not adjacent.
    ///
    /// # Safety
    /// The range must be within the walks, and no longer than a block unless all are adjacent
    /// or scalars.
    #[inline]
    pub(in crate::backend::cpu) unsafe fn load(
        &mut self,
        walks: &[Walk],
        start: usize,
        len: usize,
    ) {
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
    pub(in crate::backend::cpu) unsafe fn fill(
        &mut self,
        walks: &[Walk],
        start: usize,
        len: usize,
        out: *mut u8,
    ) {
        // SAFETY: passed on. An input that is not `out` itself does not overlap it.
        unsafe {
            if self.routine.steps.is_empty() && out != walks[0].address(start) {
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
    /// input except exactly. `len` is at most a block unless the routine `writes_directly` to `out`.
    #[inline]
    pub(in crate::backend::cpu) unsafe fn compute(
        &mut self,
        len: usize,
        out: Option<*mut u8>,
    ) -> *const u8 {
        let steps = &self.routine.steps;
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
                unsafe { ptr::copy_nonoverlapping(result, out, len * self.routine.dtype().size()) };
                out
            }
            _ => result,
        }
    }
}

/// A buffer for each step, reusing those whose values are no longer needed, and their number.
fn assign_slots(routine: &Routine<'_>) -> (SmallVec<[usize; 4]>, usize) {
    let mut last_use: SmallVec<[usize; 4]> = smallvec![usize::MAX; routine.steps.len()];
    for (place, step) in routine.steps.iter().enumerate() {
        for operand in &step.operands {
            if let Origin::Step(earlier) = operand.origin {
                last_use[earlier] = place;
            }
        }
    }
    routine.kept.iter().for_each(|&step| last_use[step] = usize::MAX);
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
