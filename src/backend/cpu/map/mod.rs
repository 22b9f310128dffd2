//! Running a program into strided arrays.
#![allow(unsafe_code)]

mod blocks;
mod casts;
pub(crate) mod direct;
pub(super) mod interpreter;
pub(super) mod routine;
mod scalars;
mod scratch;
mod streaming;
#[cfg(test)]
mod tests;
mod tiles;

use self::routine::Routine;
use super::tuning::Tuning;
use crate::program::Program;
use crate::simd::{self, Isa};
use crate::storage::Raw;

/// # Safety
/// As for [`backend::map`](crate::backend::primitives::map).
pub(crate) unsafe fn map(program: &Program<'_>, outs: &[&Raw], order: &[usize]) {
    // SAFETY: passed on.
    unsafe { run(&Routine::of(program), outs, order, Tuning::current()) }
}

/// # Safety
/// As for [`map`].
unsafe fn run(routine: &Routine<'_>, outs: &[&Raw], order: &[usize], tuning: &Tuning) {
    let run_at_this_level = || {
        if let [out] = outs
            && let Some(across) = tiles::transposed_axis(routine, out.shape(), order)
        {
            // SAFETY: passed on.
            return unsafe { tiles::run(routine, out, order, across) };
        }
        // SAFETY: passed on.
        unsafe { blocks::run(routine, outs, order, tuning) }
    };
    if tuning.reads_narrowly_from.is_some_and(|bytes| input_bytes(routine) >= bytes)
        && routine.is_memory_bound()
    {
        return simd::with_level(Isa::current().without_avx512().level(), run_at_this_level);
    }
    run_at_this_level()
}

fn input_bytes(routine: &Routine<'_>) -> usize {
    let each = routine.inputs.iter().map(|input| input.size().saturating_mul(input.dtype().size()));
    each.fold(0, usize::saturating_add)
}
