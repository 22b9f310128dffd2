//! Products in which little is read twice: each result is a sum of its own.
#![allow(unsafe_code)]

use super::{TERMS, add_pieces, ring_name};
use crate::backend::cuda::launch::{BLOCK, Header, Launch, WARP, header};
use crate::backend::cuda::memory;
use crate::backend::cuda::walk::{WALK, Walk};
use crate::backend::products::PIECE;
use crate::dtype::{Class, DType};
use crate::error::Result;
use crate::storage::matrices::{last_two, stacked};
use crate::storage::{Raw, Strides};

const HEADERS: [Header; 3] = [WALK, TERMS, header!("dots.cuh")];

/// About as many threads as keep a large GPU busy.
const ENOUGH_THREADS: usize = 1 << 17;
/// The terms that each thread adds where there would otherwise be too few threads.
const SHORT_RUN: usize = 128;

/// The product of two stacks of one dtype, whose result has `shape`.
pub(super) fn multiply(a: &Raw, b: &Raw, shape: &[usize]) -> Result<Raw> {
    let ([m, k], [_, n]) = (last_two(a.shape()), last_two(b.shape()));
    let (mut a_starts, mut b_starts) = (Strides::from(a.strides()), Strides::from(b.strides()));
    let a_step = std::mem::take(&mut a_starts[a.ndim() - 1]);
    let b_step = std::mem::take(&mut b_starts[b.ndim() - 2]);
    let starts = Walk::row_major(shape, &[a_starts, b_starts]);
    let count = starts.size();

    // Neighbouring threads should read neighbouring elements of the larger operand.
    let runs_along = m >= n && a_step.abs() == 1 || n >= m && b_step.abs() == 1;
    let group = if k >= WARP && (runs_along || count < WARP) { WARP } else { 1 };
    let part_length = group * if count < ENOUGH_THREADS / group { SHORT_RUN } else { PIECE };
    let parts = k.div_ceil(part_length);

    let (device, dtype) = (a.device(), a.dtype());
    let out_dtype = if parts == 1 { dtype } else { sum_dtype(dtype) };
    let out = memory::allocate(device, out_dtype, &stacked(&[parts], shape))?;
    let sums = [count, k, parts, part_length, a_step as usize, b_step as usize];
    let factor = format!("const {}", ring_name(dtype));
    let blocks = out.size().div_ceil(BLOCK / group);
    // SAFETY: the walk and the steps are the operands' own strides, and `out` is new.
    unsafe {
        Launch::new(device, &HEADERS)
            .words(format_args!("{starts} starts"), &starts.words())
            .words("Sums sums", &sums.map(|word| word as u64))
            .pointer(&factor, "a", Some(a))
            .pointer(&factor, "b", Some(b))
            .pointer(ring_name(out_dtype), "out", Some(&out))
            .run(blocks, format_args!("dots<{group}>(starts, sums, a, b, out)"))?;
    }
    if parts == 1 { Ok(out.indexed(0, 0)) } else { add_pieces(&out, dtype) }
}

/// A dtype that holds a part of a sum with no more rounding.
fn sum_dtype(dtype: DType) -> DType {
    match dtype {
        _ if Class::ComplexFloating.contains(dtype) => DType::Complex128,
        _ if Class::RealFloating.contains(dtype) => DType::Float64,
        integer => integer,
    }
}
