//! Products of integer matrices, which cuBLAS lacks.
#![allow(unsafe_code)]

use super::{TERMS, ring_name};
use crate::backend::cuda::launch::{Header, Launch, header};
use crate::backend::cuda::walk::{WALK, Walk};
use crate::error::Result;
use crate::storage::matrices::{batch_of, last_two};
use crate::storage::{Raw, RawMut};

const HEADERS: [Header; 3] = [WALK, TERMS, header!("tiles.cuh")];

/// As in `tiles.cuh`.
const TILE: usize = 64;

/// Writes the product of two stacks with the same batch and dtype to a row-major array.
pub(super) fn multiply(a: &Raw, b: &Raw, out: RawMut<'_>) -> Result<()> {
    let ([m, k], [_, n]) = (last_two(a.shape()), last_two(b.shape()));
    let ([a_row, a_step], [b_step, b_column]) = (last_two(a.strides()), last_two(b.strides()));
    let batch = batch_of(a);
    assert!(out.is_contiguous() && batch_of(&out) == batch && last_two(out.shape()) == [m, n]);
    let starts = Walk::row_major(batch, &[a, b].map(|x| x.strides()[..batch.len()].into()));
    let ring = ring_name(out.dtype());
    let blocks = starts.size() * m.div_ceil(TILE) * n.div_ceil(TILE);
    // SAFETY: the walk and the sides are the operands' own strides, and `out` is ours alone.
    unsafe {
        Launch::new(a.device(), &HEADERS)
            .words(format_args!("{starts} starts"), &starts.words())
            .words("Side rows", &[m as u64, a_row as u64, a_step as u64])
            .words("Side columns", &[n as u64, b_column as u64, b_step as u64])
            .count("length", k)
            .pointer(format_args!("const {ring}"), "a", Some(a))
            .pointer(format_args!("const {ring}"), "b", Some(b))
            .pointer(ring, "out", Some(&out))
            .run(blocks, "tiles(starts, rows, columns, length, a, b, out)")
    }
}
