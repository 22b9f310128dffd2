//! Laying a stack of products out for its kernel, and cutting it into tasks.
#![allow(unsafe_code)]

use std::cell::Cell;

use smallvec::SmallVec;

use super::form::Form;
use super::kernels::{Matrices, Method, Products};
use super::ring::Ring;
use super::{dots, gemm_needs, last_two, symmetric};
use crate::backend::cpu::threads;
use crate::error::Result;
use crate::storage::Raw;
use crate::storage::matrices::transposed;

/// The multiplications in a task.
pub(super) const GRAIN: usize = 1 << 16;

thread_local! {
    static GOES_BACKWARDS: Cell<bool> = const { Cell::new(false) };
}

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

/// A matrix that the stack repeats is copied once.
fn with_contiguous_rows(x: Raw) -> Result<Raw> {
    if last_two(x.shape())[1] == 1 || last_two(x.strides())[1] == 1 {
        return Ok(x);
    }
    x.unbroadcast(x.ndim() - 1).contiguous()?.broadcast_to(x.shape())
}

/// The method, and operands with the same product that are laid out for it.
fn choose(a: Raw, b: Raw, conjugates: bool) -> Result<(Method, Raw, Raw)> {
    let (form, inner) = (Form::of(&a, &b), batch_axes(&a, &b)[0]);
    let method = if conjugates {
        Method::Dots { conjugates }
    } else if form.is_better_transposed() {
        return choose(transposed(b), transposed(a), false);
    } else if form.m * form.n == 1 && inner.len >= 8 && (inner.a_stride, inner.b_stride) == (1, 1) {
        Method::DotsSideBySide
    } else {
        form.method(a.dtype())
    };
    Ok(match method {
        Method::Dots { .. } => {
            (method, with_contiguous_rows(a)?, transposed(with_contiguous_rows(transposed(b))?))
        }
        Method::Tiles | Method::ScaledRows => (method, a, with_contiguous_rows(b)?),
        Method::DotsSideBySide | Method::Gemm => (method, a, b),
    })
}

/// Every other call, each thread takes its tasks backwards. A loop that multiplies by one large
/// matrix then starts with the part that is still in the cache.
fn for_each_to_and_fro(tasks: usize, cost: usize, run: &(dyn Fn(usize) + Sync)) {
    if tasks == 1 || !GOES_BACKWARDS.replace(!GOES_BACKWARDS.get()) {
        return threads::for_each(tasks, cost, run);
    }
    let share = tasks.div_ceil(threads::count(cost));
    threads::for_each(tasks, cost, &|task| {
        let first = task / share * share;
        run(tasks.min(first + share) - 1 - (task - first));
    });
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
pub(super) fn multiply<T: Ring>(a: Raw, b: Raw, conjugates: bool, out: &mut [T]) -> Result<()> {
    let is_symmetric = symmetric::is_symmetric(&a, &b);
    let (method, a, b) = choose(a, b, conjugates)?;
    let ([m, k], [b_rows, n]) = (last_two(a.shape()), last_two(b.shape()));
    let batch = batch_axes(&a, &b);
    let count: usize = batch.iter().map(|axis| axis.len).product();
    assert!(a.dtype() == T::DTYPE && b.dtype() == T::DTYPE && k == b_rows);
    assert!(a.shape()[..a.ndim() - 2] == b.shape()[..b.ndim() - 2] && out.len() == count * m * n);

    let work = (m * n).saturating_mul(k);
    let traffic = (m * k).saturating_add(k * n).saturating_add(m * n).saturating_add(work / 8);
    let cost = traffic.saturating_mul(size_of::<T>()).saturating_mul(count);
    let is_halved = is_symmetric && method == Method::Gemm;
    let strips = if is_halved { symmetric::Strips::new(n, k, cost) } else { None };
    let (rows, columns) = match method {
        _ if work <= GRAIN || strips.is_some() => (m, n),
        Method::Gemm => match threads::count(cost) {
            threads if count.is_multiple_of(threads) || count >= 4 * threads => (m, n),
            threads => squarest_block(m, n, threads),
        },
        Method::Tiles => ((GRAIN / (k * n)).max(32).next_multiple_of(4), 1024),
        Method::ScaledRows => {
            let parts = n.div_ceil(2048).next_multiple_of(threads::count(cost));
            (m, n.div_ceil(parts).next_multiple_of(64).max(256))
        }
        _ if m < 4 * dots::BLOCK => ((GRAIN / (k * n)).max(8), (GRAIN / k).max(8)),
        _ => ((GRAIN / (k * n) + 1).next_multiple_of(dots::BLOCK), (GRAIN / k).max(8)),
    };
    let inner = batch[0];
    let fewest = if method == Method::DotsSideBySide { 512 } else { 1 };
    // Narrow strips come back to the same matrices, which should still be in the cache.
    let run = (GRAIN / work.max(32)).max(fewest);
    let (runs, column_blocks) = (inner.len.div_ceil(run), n.div_ceil(columns));
    let blocks = strips.map_or(m.div_ceil(rows) * column_blocks, |strips| strips.count);
    let block = |block: usize| match strips {
        Some(strips) => strips.block(block),
        None => {
            let (row, column) = (block / column_blocks * rows, block % column_blocks * columns);
            [row..m.min(row + rows), column..n.min(column + columns)]
        }
    };

    let matrices = |x: &Raw, step| {
        let [row_stride, column_stride] = last_two(x.strides());
        Matrices { first: x.as_ptr().cast::<T>(), step, row_stride, column_stride }
    };
    let (all_a, all_b) = (matrices(&a, inner.a_stride), matrices(&b, inner.b_stride));
    let (step, row_stride) = ((m * n) as isize, n as isize);
    let all_out = Matrices { first: out.as_mut_ptr(), step, row_stride, column_stride: 1 };
    let tasks = count / inner.len * runs * blocks;
    let run_task = |task: usize| {
        let (task, [rows, columns]) = (task / blocks, block(task % blocks));
        let (row, column) = (rows.start, columns.start);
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
        let (count, m, n) = (run.min(inner.len - start), rows.len(), columns.len());
        // SAFETY: `choose` laid the operands out for the method, the blocks lie within the
        // arrays, and no two tasks have the same block of `out`.
        unsafe { method.run(Products { a, b, out, count, m, k, n }) };
    };
    if method == Method::Gemm {
        let threads = if tasks > 1 { threads::count(cost).min(tasks) } else { 1 };
        threads::with_allowance(
            gemm_needs(rows + columns, k, size_of::<T>()),
            threads,
            0,
            &mut || {
                threads::for_each(tasks, cost, &run_task);
                Ok(())
            },
        )?;
    } else if m.min(n) == 1 {
        for_each_to_and_fro(tasks, cost, &run_task);
    } else {
        threads::for_each(tasks, cost, &run_task);
    }
    // Real sums agree across the diagonal by themselves. Complex ones round in another order.
    if strips.is_some() || is_symmetric && m.min(n) > 1 && T::DTYPE != T::DTYPE.real() {
        symmetric::mirror(out, n);
    }
    Ok(())
}
