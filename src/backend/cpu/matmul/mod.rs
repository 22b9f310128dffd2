//! Products of stacks of matrices.
//!
//! Large floating matrices go to `gemm`. Integers, vectors and small matrices have kernels here.
//! No choice that affects rounding depends on the number of threads.

mod direct;
mod dots;
mod form;
mod kernels;
mod plan;
mod ring;
mod symmetric;

pub(crate) use direct::direct;

use self::ring::Ring;
use crate::backend::products::{PIECE, is_cut, simplified, whole_pieces};
use crate::dtype::DType;
use crate::error::Result;
use crate::storage::matrices::{batch_of, last_two, stacked};
use crate::storage::{Raw, layout, memory};

/// The most terms of each sum that `gemm` packs at a time.
pub(crate) const DEEPEST_SLICE: usize = 1024;

/// The most bytes that `gemm` allocates on one thread, with no way to fail. The rows and columns of
/// the result come to `sides`, and each element is a sum of `depth` terms of `size` bytes.
pub(crate) fn gemm_needs(sides: usize, depth: usize, size: usize) -> usize {
    // It packs the operands a slice of the depth at a time: one in panels that fill the last cache,
    // and under 12 MiB of the other. It also keeps a buffer as large as the second cache.
    let [_, second, last] = gemm_common::cache::CACHE_INFO.map(|cache| cache.cache_bytes);
    (sides + 128).saturating_mul(depth.min(DEEPEST_SLICE) * size).min(last + (12 << 20)) + second
}

/// The dtype whose kernels multiply this one, if it needs no cast.
#[inline]
fn ring_of(dtype: DType) -> Option<DType> {
    Some(match dtype {
        DType::Bool | DType::Float16 | DType::BFloat16 => return None,
        DType::Int8 => DType::UInt8,
        DType::Int16 => DType::UInt16,
        DType::Int32 => DType::UInt32,
        DType::Int64 => DType::UInt64,
        other => other,
    })
}

macro_rules! with_ring {
    ($ring:expr, $T:ident => $body:expr) => {
        $crate::dtype::with_element!(
            $ring,
            [UInt8 UInt16 UInt32 UInt64 Float32 Float64 Complex64 Complex128],
            $T => $body
        )
    };
}
use with_ring;

/// The product of `(..., m, k)` and `(..., k, n)` in the numeric `dtype`, with batches broadcast.
/// To conjugate `a` is fast only for contiguous rows of it and contiguous columns of `b`.
pub(crate) fn product(a: &Raw, b: &Raw, dtype: DType, conjugates: bool) -> Result<Raw> {
    let ([m, k], [_, n]) = (last_two(a.shape()), last_two(b.shape()));
    let batch = layout::broadcast_shapes([batch_of(a), batch_of(b)].into_iter())?;
    let shape = stacked(&batch, &[m, n]);
    if layout::checked_size(&shape, dtype)? == 0 || k == 0 {
        return Raw::host_zeros(dtype, &shape);
    }
    let wide = if dtype.is_half() { DType::Float32 } else { dtype };
    let ring = ring_of(wide).expect("the dtype is numeric");
    let mut out = Raw::host_unfilled(ring, &shape)?;
    let prepare = |x: &Raw, each| x.cast(wide)?.bitcast(ring)?.broadcast_to(&stacked(&batch, each));
    let (a, b) = simplified(prepare(a, &[m, k])?, prepare(b, &[k, n])?, !conjugates)?;
    with_ring!(ring, T => multiply_in_pieces::<T>(a, b, conjugates, out.elements_mut())?);
    out.bitcast(wide)?.cast(dtype)
}

fn multiply_in_pieces<T: Ring>(a: Raw, b: Raw, conjugates: bool, out: &mut [T]) -> Result<()> {
    let ([m, k], [_, n]) = (last_two(a.shape()), last_two(b.shape()));
    if !is_cut(m, k, n) {
        return plan::multiply(a, b, conjugates, out);
    }
    let (a_axis, b_axis, whole, size) = (a.ndim() - 1, b.ndim() - 2, k / PIECE, out.len());
    let mut pieces = k.div_ceil(PIECE);
    let mut sums = memory::try_filled(pieces.saturating_mul(size), T::ZERO)?;
    let (of_whole, of_rest) = sums.split_at_mut(whole * size);
    plan::multiply(whole_pieces(&a, a_axis)?, whole_pieces(&b, b_axis)?, conjugates, of_whole)?;
    if pieces > whole {
        let rest = whole * PIECE..k;
        let (a, b) = (a.narrowed(a_axis, rest.clone()), b.narrowed(b_axis, rest));
        plan::multiply(a, b, conjugates, of_rest)?;
    }
    while pieces > 1 {
        let kept = pieces.div_ceil(2);
        let (low, high) = sums[..pieces * size].split_at_mut(kept * size);
        low.iter_mut().zip(high).for_each(|(low, high)| *low = low.plus(*high));
        pieces = kept;
    }
    out.copy_from_slice(&sums[..size]);
    Ok(())
}
