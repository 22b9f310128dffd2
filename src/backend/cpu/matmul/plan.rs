//! Choosing a kernel for a stack of products, and cutting the stack into tasks.
#![allow(unsafe_code)]

use smallvec::SmallVec;

use super::kernels::{Matrices, Method, Products};
use super::ring::Ring;
use super::{gemm_needs, last_two, transposed};
use crate::backend::cpu::threads;
use crate::error::Result;
use crate::storage::Raw;

/// The multiplications in a task.
const GRAIN: usize = 1 << 16;

#[derive(Clone, Copy)]
struct BatchAxis {
    len: usize,
    a_stride: isize,
    b_stride: isize,
}

/// Innermost first, and merged wherever both layouts allow. Never empty.
fn batch_axes(a: &Raw, b: &Raw) -> SmallVec<[BatchAxis; 4]> {
    let mut axes: SmallVec<[BatchAxis; 4]> = SmallVec::new();
    for axis in (0..a.ndim() - 2).rev().filter(|&axis| a.shape()[axis] > 1) {
        let (len, a_stride, b_stride) = (a.shape()[axis], a.strides()[axis], b.strides()[axis]);
        match axes.last_mut() {
            Some(inner)
                if inner.a_stride.wrapping_mul(inner.len as isize) == a_stride
                    && inner.b_stride.wrapping_mul(inner.len as isize) == b_stride =>
            {
                inner.len *= len
            }
            _ => axes.push(BatchAxis { len, a_stride, b_stride }),
        }
    }
    if axes.is_empty() {
        axes.push(BatchAxis { len: 1, a_stride: 0, b_stride: 0 });
    }
    axes
}

fn has_contiguous_rows(x: &Raw) -> bool {
    last_two(x.shape())[1] == 1 || last_two(x.strides())[1] == 1
}

fn has_contiguous_columns(x: &Raw) -> bool {
    last_two(x.shape())[0] == 1 || last_two(x.strides())[0] == 1
}

/// A matrix that the stack repeats is copied once.
fn with_contiguous_rows(x: Raw) -> Result<Raw> {
    if has_contiguous_rows(&x) {
        return Ok(x);
    }
    let repeated = (0..x.ndim() - 1).filter(|&axis| x.strides()[axis] == 0);
    let distinct = repeated.fold(x.clone(), |x, axis| x.narrowed(axis, 0..1));
    distinct.contiguous()?.broadcast_to(x.shape())
}

/// The method, and operands with the same product that are laid out for it.
fn choose<T: Ring>(a: Raw, b: Raw) -> Result<(Method, Raw, Raw)> {
    let ([m, k], [_, n]) = (last_two(a.shape()), last_two(b.shape()));
    if n == 1 && m > 1 && (k == 1 || !has_contiguous_rows(&a) && has_contiguous_columns(&a)) {
        // A column and its transpose are the same in memory.
        return choose::<T>(transposed(b), transposed(a));
    }
    let inner = batch_axes(&a, &b)[0];
    if m * n == 1 && inner.len >= 8 && (inner.a_stride, inner.b_stride) == (1, 1) {
        return Ok((Method::DotsSideBySide, a, b));
    }
    let stays_in_cache = k * n <= if T::DTYPE == T::DTYPE.real() { 32 * 32 } else { 12 * 12 };
    if T::GEMM_ONE.is_some() && m > 1 && n > 1 && !stays_in_cache {
        return Ok((Method::Gemm, a, b));
    }
    // Copying a vector is cheap beside its product with a matrix.
    let rows_suit = has_contiguous_rows(&a) || m == 1 && n > 1;
    let columns_suit = has_contiguous_columns(&b) || n == 1 && m > 1;
    // Short rows do not repay the sum across a vector, least of all where four fill a tile.
    let is_long = k >= if m < 4 { 16 } else { 64 };
    if rows_suit && columns_suit && (is_long && m.min(n) < 4 || m * n == 1) {
        let b = transposed(with_contiguous_rows(transposed(b))?);
        return Ok((Method::Dots, with_contiguous_rows(a)?, b));
    }
    // Rows of `b` that are used once should stream, and the prefetcher follows only so many.
    let depth = if m < 4 && n > 64 { 8 } else { 128 };
    Ok((Method::Tiles { depth }, a, with_contiguous_rows(b)?))
}

/// The size of each of at most `parts` blocks of a result. Each packs its own rows and columns of
/// the operands, which costs less than `gemm`'s threads do, as they meet after every panel.
fn squarest_block(m: usize, n: usize, parts: usize) -> (usize, usize) {
    let side = |len: usize, most: usize| {
        let sides = (2..=most).rev().map(|parts| len.div_ceil(parts).next_multiple_of(8));
        // `gemm` adds up smaller blocks in another order, which would tie the bits to the threads.
        { sides }.find(|side| (len - 1) % side >= 64).unwrap_or(len)
    };
    (1..=parts)
        .map(|down| (side(m, down), side(n, parts / down)))
        .min_by_key(|&(rows, columns)| rows * columns + 64 * (rows + columns))
        .unwrap_or((m, n))
}

/// Fills `out` with the products in row-major order. The operands hold `T`, have the same batch
/// shape, and are not empty.
pub(super) fn multiply<T: Ring>(a: Raw, b: Raw, out: &mut [T]) -> Result<()> {
    let (method, a, b) = choose::<T>(a, b)?;
    let ([m, k], [b_rows, n]) = (last_two(a.shape()), last_two(b.shape()));
    let batch = batch_axes(&a, &b);
    let count: usize = batch.iter().map(|axis| axis.len).product();
    assert!(a.dtype() == T::DTYPE && b.dtype() == T::DTYPE && k == b_rows);
    assert!(a.shape()[..a.ndim() - 2] == b.shape()[..b.ndim() - 2] && out.len() == count * m * n);

    let work = (m * n).saturating_mul(k);
    let traffic = (m * k).saturating_add(k * n).saturating_add(m * n).saturating_add(work / 8);
    let cost = traffic.saturating_mul(size_of::<T>()).saturating_mul(count);
    let (rows, columns) = match method {
        _ if work <= GRAIN => (m, n),
        Method::Gemm => match threads::count(cost) {
            threads if count.is_multiple_of(threads) || count >= 4 * threads => (m, n),
            threads => squarest_block(m, n, threads),
        },
        Method::Tiles { .. } => ((GRAIN / (k * n)).max(32).next_multiple_of(4), 1024),
        _ => ((GRAIN / (k * n)).max(8), (GRAIN / k).max(8)),
    };
    let inner = batch[0];
    let fewest = if method == Method::DotsSideBySide { 512 } else { 1 };
    // Narrow strips come back to the same matrices, which should still be in the cache.
    let run = (GRAIN / work.max(32)).max(fewest);
    let (runs, row_blocks, column_blocks) =
        (inner.len.div_ceil(run), m.div_ceil(rows), n.div_ceil(columns));

    let matrices = |x: &Raw, step| {
        let [row_stride, column_stride] = last_two(x.strides());
        Matrices { first: x.as_ptr().cast::<T>(), step, row_stride, column_stride }
    };
    let (all_a, all_b) = (matrices(&a, inner.a_stride), matrices(&b, inner.b_stride));
    let (step, row_stride) = ((m * n) as isize, n as isize);
    let all_out = Matrices { first: out.as_mut_ptr(), step, row_stride, column_stride: 1 };
    let tasks = count / inner.len * runs * row_blocks * column_blocks;
    let run_task = |task: usize| {
        let (task, column) = (task / column_blocks, task % column_blocks * columns);
        let (task, row) = (task / row_blocks, task % row_blocks * rows);
        let start = task % runs * run;
        let place = task / runs * inner.len + start;
        let (mut a, mut b, mut rest) =
            (all_a.starting_at(row, 0), all_b.starting_at(0, column), place);
        for axis in &batch {
            let index = (rest % axis.len) as isize;
            (a, b) = (a.shifted(index * axis.a_stride), b.shifted(index * axis.b_stride));
            rest /= axis.len;
        }
        let out = all_out.starting_at(row, column).shifted(place as isize * step);
        let (count, m, n) =
            (run.min(inner.len - start), rows.min(m - row), columns.min(n - column));
        // SAFETY: `choose` laid the operands out for the method, the blocks lie within the
        // arrays, and no two tasks have the same block of `out`.
        unsafe { method.run(Products { a, b, out, count, m, k, n }) };
    };
    let mut run_all = || {
        threads::for_each(tasks, cost, &run_task);
        Ok(())
    };
    if method != Method::Gemm {
        return run_all();
    }
    let threads = if tasks > 1 { threads::count(cost).min(tasks) } else { 1 };
    threads::with_allowance(gemm_needs(rows + columns, k, size_of::<T>()), threads, 0, &mut run_all)
}
