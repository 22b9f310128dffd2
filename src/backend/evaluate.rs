//! The safe ways to run a program: into a new array, or into elements that are ours alone.
#![allow(unsafe_code)]

use super::memory::uninit;
use super::primitives::map;
use crate::error::Result;
use crate::program::Program;
use crate::storage::{Dims, Raw, RawMut, layout};

/// The one output in a new array of `shape`, laid out as the inputs are.
pub(crate) fn evaluate(program: &Program<'_>, shape: &[usize]) -> Result<Raw> {
    evaluate_in_order(program, shape, &program.memory_order(shape))
}

pub(crate) fn evaluate_row_major(program: &Program<'_>, shape: &[usize]) -> Result<Raw> {
    evaluate_in_order(program, shape, &Dims::from_iter(0..shape.len()))
}

fn evaluate_in_order(program: &Program<'_>, shape: &[usize], order: &[usize]) -> Result<Raw> {
    // SAFETY: the new array, which nothing else can reach, is returned only once it is written.
    unsafe {
        let out = uninit(program.device, program.dtype(), shape, order)?;
        map(program, &[&out], order)?;
        Ok(out)
    }
}

/// The outputs, which have one dtype, along the first axis of a new row-major array.
#[cfg(feature = "linalg")]
pub(crate) fn evaluate_stacked(program: &Program<'_>, shape: &[usize]) -> Result<Raw> {
    let count = program.outputs.len();
    let stacked = crate::storage::matrices::stacked(&[count], shape);
    let order = Dims::from_iter(0..stacked.len());
    // SAFETY: as in `evaluate_in_order`; the parts are apart, and cover the array.
    unsafe {
        let out = uninit(program.device, program.dtype(), &stacked, &order)?;
        let parts = Vec::from_iter((0..count).map(|place| out.clone().indexed(0, place)));
        map(program, &Vec::from_iter(&parts), &order[..shape.len()])?;
        Ok(out)
    }
}

/// Writes the one output to `out`. An input may be the very same view as `out`.
pub(crate) fn write(program: &Program<'_>, out: &RawMut<'_>) -> Result<()> {
    // SAFETY: `out` is exclusive, so only its own handle can have lent an overlapping input.
    unsafe { map(program, &[out], &layout::memory_order(out.shape(), out.strides())) }
}
