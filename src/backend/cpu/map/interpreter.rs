//! Runs a routine's steps on one block, with the intermediate results in the cache.
#![allow(unsafe_code)]

use std::ops::Range;
use std::ptr;

use smallvec::{SmallVec, smallvec};

use super::chain::Chain;
use super::routine::Routine;
use super::scratch::Scratch;
use crate::backend::cpu::memory::walk::Walk;
use crate::dtype::DType;
use crate::program::kernel::{Call, MAX_OPERANDS};
use crate::simd::Isa;

/// One thread's state for running a routine on blocks of a bounded length.
pub(in crate::backend::cpu) struct Interpreter<'p> {
    routine: &'p Routine<'p>,
    isa: Isa,
    scratch: Scratch,
    /// Where each input's current block is, and then where each step writes.
    places: SmallVec<[*mut u8; 8]>,
    /// The phase and length of the block in each input's buffer.
    staged: SmallVec<[(usize, usize); 4]>,
}

impl<'p> Interpreter<'p> {
    /// For blocks of up to `len` elements, with `spare_bytes` more for the caller.
    #[inline]
    pub(in crate::backend::cpu) fn new(
        routine: &'p Routine<'p>,
        len: usize,
        spare_bytes: usize,
    ) -> Self {
        let (inputs, bytes) = (routine.inputs.len(), len * routine.widest());
        let scratch = Scratch::new(inputs + routine.slots + spare_bytes.div_ceil(bytes), bytes);
        let mut places: SmallVec<_> = smallvec![ptr::null_mut(); inputs + routine.steps.len()];
        for (place, step) in places[inputs..].iter_mut().zip(&routine.steps) {
            *place = scratch.buffer(inputs + step.slot);
        }
        let staged = smallvec![(0, 0); inputs];
        Interpreter { routine, isa: Isa::current(), scratch, places, staged }
    }

    /// Where each input's current block is.
    #[inline]
    pub(in crate::backend::cpu) fn inputs(&mut self) -> &mut [*mut u8] {
        &mut self.places[..self.routine.inputs.len()]
    }

    /// Where `compute` left the result of a step that the routine keeps.
    pub(super) fn result_of(&self, step: usize) -> *mut u8 {
        self.places[self.routine.inputs.len() + step]
    }

    pub(in crate::backend::cpu) fn spare(&self) -> *mut u8 {
        self.scratch.buffer(self.routine.inputs.len() + self.routine.slots)
    }

    /// Points the inputs at elements `start..start + len` of their walks, copying any that are not
    /// adjacent.
    ///
    /// # Safety
    /// The range must be within the walks, and no longer than a block unless all are adjacent
    /// or scalars. Those must be constant within it.
    #[inline]
    pub(in crate::backend::cpu) unsafe fn load(
        &mut self,
        walks: &[Walk],
        start: usize,
        len: usize,
    ) {
        for (input, (walk, place)) in walks.iter().zip(&mut self.places).enumerate() {
            if self.routine.is_scalar(input) {
                *place = walk.address(start);
                continue;
            }
            *place = walk.adjacent(start, len).unwrap_or_else(|| {
                let buffer = self.scratch.buffer(input);
                let (phase, (staged_phase, staged_len)) = (walk.phase(start), self.staged[input]);
                // Scalars and broadcast rows are the same from block to block.
                if phase != staged_phase || len > staged_len {
                    // SAFETY: the range is within the walk, and the buffer holds a block.
                    unsafe { walk.gather(self.isa, start, len, buffer) };
                    self.staged[input] = (phase, len);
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
    /// The inputs must be scalars or reach `len` elements, and `out` room for as many, overlapping no
    /// input except exactly. `len` is at most a block unless the routine `writes_directly` to `out`.
    pub(in crate::backend::cpu) unsafe fn compute(
        &mut self,
        len: usize,
        out: Option<*mut u8>,
    ) -> *const u8 {
        let (count, mut done) = (self.routine.steps.len(), 0);
        let mut result = self.places[0];
        // SAFETY: passed on, and only the last step gets `out`.
        unsafe {
            for chain in self.routine.chains.iter().filter(|chain| len >= chain.group) {
                self.run_kernels(done..chain.steps.start, len, None);
                done = chain.steps.end;
                result = self.run_chain(chain, len, out.filter(|_| done == count));
            }
            result = self.run_kernels(done..count, len, out).unwrap_or(result);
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

    /// Returns where the last of the steps wrote: at `out`, if it could.
    ///
    /// # Safety
    /// As for `compute`.
    #[inline(always)]
    unsafe fn run_kernels(
        &self,
        steps: Range<usize>,
        len: usize,
        out: Option<*mut u8>,
    ) -> Option<*mut u8> {
        let (places, end) = (&self.places[..], self.routine.inputs.len() + steps.end);
        let mut result = None;
        for (place, step) in (end - steps.len()..).zip(&self.routine.steps[steps]) {
            let mut operands = [(ptr::null(), DType::Bool); MAX_OPERANDS];
            let operands = &mut operands[..step.operands.len()];
            for (operand, source) in operands.iter_mut().zip(&step.operands) {
                *operand = (places[source.place].cast_const(), source.dtype);
            }
            let may_write = |out: &*mut u8| {
                place + 1 == end && operands[step.first_kept_apart()..].iter().all(|x| x.0 != *out)
            };
            let target = out.filter(may_write).unwrap_or(places[place]);
            // SAFETY: no step's buffer is one of its operands, and `may_write` vetted `out`.
            let call = unsafe { Call::new(self.isa, operands, (target, step.dtype), len) };
            (step.kernel.run)(call.with(step.scalars));
            result = Some(target);
        }
        result
    }

    /// Returns where the result is: at `out`, if that is given.
    ///
    /// # Safety
    /// As for `compute`, and `len` is at least the chain's group.
    #[inline(always)]
    unsafe fn run_chain(&mut self, chain: &Chain, len: usize, out: Option<*mut u8>) -> *mut u8 {
        let (places, last) =
            (&mut self.places[..], self.routine.inputs.len() + chain.steps.end - 1);
        let (buffer, whole) = (places[last], len & !(chain.group - 1));
        let target = out.unwrap_or(buffer);
        // The last group would read what the one before it wrote, so it goes first, to the buffer.
        let sets_end_aside = whole < len && out.is_some_and(|out| chain.reads(places, out));
        // SAFETY: the buffers hold a block, and none that the chain starts from is written. `out` is
        // written in whole groups if it is an operand too.
        unsafe {
            if sets_end_aside {
                chain.run(self.isa, places, len - chain.group..len);
            }
            places[last] = target;
            chain.run(self.isa, places, 0..if sets_end_aside { whole } else { len });
            places[last] = buffer;
            if sets_end_aside {
                let size = self.routine.dtype().size();
                let (from, to) = (buffer.add(whole * size), target.add(whole * size));
                ptr::copy_nonoverlapping(from, to, (len - whole) * size);
            }
        }
        target
    }
}
