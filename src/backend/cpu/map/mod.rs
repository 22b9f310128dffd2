//! Running a program into strided arrays.
#![allow(unsafe_code)]

pub(super) mod blocks;
mod casts;
mod chain;
pub(crate) mod direct;
pub(super) mod interpreter;
pub(super) mod routine;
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
    unsafe {
        if direct::step(program, outs[0]).is_none() {
            run(program, outs, order, Tuning::current());
        }
    }
}

/// # Safety
/// As for [`map`].
unsafe fn run(program: &Program<'_>, outs: &[&Raw], order: &[usize], tuning: &Tuning) {
    let run_at_this_level = || {
        let mut routine = Routine::of(program);
        // SAFETY: passed on.
        unsafe {
            match tiles::transposed_axis(&routine, outs[0].shape(), order) {
                Some(across) => tiles::run(&routine, outs, order, across),
                None => blocks::run(&mut routine, outs, order, tuning),
            }
        }
    };
    if tuning.reads_narrowly_from.is_some_and(|bytes| input_bytes(program) >= bytes)
        && Routine::of(program).is_memory_bound()
    {
        return simd::with_level(Isa::current().without_avx512().level(), run_at_this_level);
    }
    run_at_this_level()
}

fn input_bytes(program: &Program<'_>) -> usize {
    let each = program.inputs.iter().map(|input| input.size().saturating_mul(input.dtype().size()));
    each.fold(0, usize::saturating_add)
}
