//! Running a decomposition on each matrix of a stack.
//!
//! Working arrays are in double precision, with each matrix in column-major order: they are
//! contiguous arrays of the transposes.

use std::array;
use std::num::NonZeroUsize;

use faer::dyn_stack::{MemBuffer, MemStack, StackReq};
use faer::{MatMut, Par};

use super::field::{C64, Field};
use crate::backend::cpu::matmul::{DEEPEST_SLICE, gemm_needs};
use crate::backend::cpu::threads;
use crate::dtype::DType;
use crate::error::{Result, bail};
use crate::program::decomposition::{double, matrix_error};
use crate::storage::Raw;
use crate::storage::matrices::{stacked, transposed};
use crate::storage::memory::reserve::obtain;

/// `faer` shares out many small steps, so it needs far more work than our loops to gain by it.
const COST_OF_A_SHARED_MATRIX: usize = 1024;

/// A working copy of a stack.
pub(super) fn working_copy(x: &Raw) -> Result<Raw> {
    transposed(x.clone()).copy_as(double(x.dtype()))
}

/// A working array for matrices of `rows` by `columns`.
pub(super) fn working_zeros(
    dtype: DType,
    batch: &[usize],
    rows: usize,
    columns: usize,
) -> Result<Raw> {
    Raw::host_zeros(dtype, &stacked(batch, &[columns, rows]))
}

/// The matrices of a working array, rounded to `dtype`.
pub(super) fn finished(working: Raw, dtype: DType) -> Result<Raw> {
    transposed(working).cast(dtype)
}

/// A matrix of a working array. It has at least one row.
pub(super) fn matrix<T: Field>(parts: &mut [f64], rows: usize) -> MatMut<'_, T> {
    let elements: &mut [T] = bytemuck::cast_slice_mut(parts);
    let columns = elements.len() / rows;
    MatMut::from_column_major_slice_mut(elements, rows, columns)
}

/// Replaces the upper triangle, and any imaginary parts on the diagonal, with zeros.
pub(super) fn keep_hermitian_part<T: Field>(parts: &mut [f64], n: usize) {
    for (j, column) in bytemuck::cast_slice_mut::<f64, T>(parts).chunks_exact_mut(n).enumerate() {
        column[..j].fill(T::of(0.0));
        column[j] = T::of(column[j].real_part());
    }
}

/// The greatest magnitude among the parts, if all are finite.
#[inline]
pub(super) fn finite_peak(parts: &[f64]) -> Option<f64> {
    let bits = parts.iter().fold(0, |peak, part| part.abs().to_bits().max(peak));
    Some(f64::from_bits(bits)).filter(|peak| peak.is_finite())
}

/// Divides by the power of two that brings `peak` near 1, and returns that power.
pub(super) fn normalise(parts: &mut [f64], peak: f64) -> f64 {
    let scale = libm::scalbn(1.0, libm::ilogb(peak).clamp(-1022, 1022));
    multiply(parts, scale.recip());
    scale
}

pub(super) fn multiply(parts: &mut [f64], factor: f64) {
    parts.iter_mut().for_each(|part| *part *= factor);
}

/// Why one matrix has no result.
pub(super) enum Failure {
    /// Makes all its results NaN.
    NotFinite,
    /// Completes the sentence "the matrix …".
    Because(&'static str),
    OutOfMemory(usize),
}

pub(super) const NO_CONVERGENCE: Failure = Failure::Because("made the iteration fail to converge");

/// What one thread keeps from matrix to matrix.
pub(super) struct Workspace {
    pub(super) par: Par,
    buffer: Option<MemBuffer>,
}

impl Workspace {
    pub(super) fn new(par: Par) -> Workspace {
        Workspace { par, buffer: None }
    }

    pub(super) fn scratch(&mut self, needs: StackReq) -> Result<&mut MemStack, Failure> {
        let buffer = match self.buffer.take() {
            Some(mut buffer) => MemStack::new(&mut buffer).can_hold(needs).then_some(buffer),
            None => None,
        };
        let bytes = needs.size_bytes();
        let buffer =
            buffer.or_else(|| obtain(bytes as u128, || MemBuffer::try_new(needs).ok()).ok());
        let buffer = buffer.ok_or(Failure::OutOfMemory(bytes))?;
        Ok(MemStack::new(self.buffer.insert(buffer)))
    }
}

/// Takes the parts of one matrix from each working array.
type Task<'a, const N: usize> =
    dyn Fn([&mut [f64]; N], &mut Workspace) -> Result<(), Failure> + Sync + 'a;

/// Calls `task` for each place in the `batch`, which is how the shapes of all `arrays` start. The
/// first array is not empty. A task takes about `passes` times as long as an LU decomposition.
pub(super) fn for_each_matrix<const N: usize>(
    batch: &[usize],
    arrays: [&mut Raw; N],
    passes: usize,
    task: &Task<'_, N>,
) -> Result<()> {
    let count: usize = batch.iter().product();
    let order = arrays[0].shape()[batch.len()..].iter().copied().min().unwrap_or(1);
    let mut arrays = arrays.map(|array| bytemuck::cast_slice_mut::<u8, f64>(array.bytes_mut()));
    let lens = arrays.each_ref().map(|parts| parts.len() / count);
    let cost = (lens.iter().sum::<usize>() + 32).saturating_mul(passes * (order + 64));

    let run = |first: usize, mut arrays: [&mut [f64]; N], par: Par| {
        let mut workspace = Workspace::new(par);
        for place in first..first + arrays[0].len() / lens[0] {
            let mut parts = take_matrices(&mut arrays, lens, 1);
            match task(parts.each_mut().map(|parts| &mut **parts), &mut workspace) {
                Ok(()) => {}
                Err(Failure::NotFinite) => parts.iter_mut().for_each(|parts| parts.fill(f64::NAN)),
                Err(Failure::Because(reason)) => return Err(matrix_error(batch, place, reason)),
                Err(Failure::OutOfMemory(bytes)) => {
                    bail!(Allocation, "the system refused to allocate {bytes} bytes")
                }
            }
        }
        Ok(())
    };
    let total_cost = cost.saturating_mul(count);
    let mut run_all = || {
        let mut take = |count| take_matrices(&mut arrays, lens, count);
        let threads = NonZeroUsize::new(threads::count(cost / COST_OF_A_SHARED_MATRIX));
        if let Some(threads) = threads.filter(|threads| 2 * count <= threads.get()) {
            // From inside the pool, each step is shared without putting this thread to sleep.
            return rayon::scope(|_| run(0, take(count), Par::Rayon(threads)));
        }
        let each = match threads::count(total_cost) {
            1 => count,
            threads => count.div_ceil(8 * threads),
        };
        let shares = (0..count).step_by(each).map(|first| take(each.min(count - first)));
        threads::try_for_each_item(shares, total_cost, |share, arrays| {
            run(share * each, arrays, Par::Seq)
        })
    };
    // `faer` calls `gemm` for any product of more than 16 by 16 by 16. No operand has more elements
    // than the largest matrix has parts.
    let parts = lens.into_iter().fold(0, usize::max);
    if parts <= 128 {
        return run_all();
    }
    let (depth, threads) = (parts.min(DEEPEST_SLICE), threads::count(total_cost));
    let needs = gemm_needs(2 * parts.div_ceil(depth), depth, size_of::<C64>());
    // Near the limit, one thread's temporaries could for a moment take what another's `gemm` needs.
    let margin = (threads * (2 * needs + 16 * parts * size_of::<C64>())).min(1 << 30);
    threads::with_allowance(needs, threads, margin, &mut run_all)
}

#[inline]
fn take_matrices<'a, const N: usize>(
    arrays: &mut [&'a mut [f64]; N],
    lens: [usize; N],
    count: usize,
) -> [&'a mut [f64]; N] {
    array::from_fn(|i| arrays[i].split_off_mut(..count * lens[i]).expect("the stack is that long"))
}

/// A contiguous stack of identity matrices in double precision.
pub(super) fn identities(dtype: DType, batch: &[usize], n: usize) -> Result<Raw> {
    let mut out = working_zeros(double(dtype), batch, n, n)?;
    if out.size() > 0 {
        let parts_each = out.dtype().size() / size_of::<f64>();
        for parts in
            bytemuck::cast_slice_mut::<u8, f64>(out.bytes_mut()).chunks_mut(n * n * parts_each)
        {
            parts.iter_mut().step_by((n + 1) * parts_each).for_each(|one| *one = 1.0);
        }
    }
    Ok(out)
}
