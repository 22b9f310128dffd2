//! Triangular systems, by substitution.

use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_unit_lower_triangular_in_place,
    solve_unit_upper_triangular_in_place, solve_upper_triangular_in_place,
};

use super::field::{Field, for_field};
use super::lu::is_tiny;
use super::stack::{Workspace, finished, for_each_matrix, matrix, working_copy};
use crate::backend::cpu::threads;
use crate::error::Result;
use crate::program::decomposition::{Triangle, double, matrix_error};
use crate::storage::Raw;
use crate::storage::matrices::{batch_of, last_two, transposed};

/// From this order and this many right-hand sides on, matrix products repay a copy of the matrix.
const LEAST_FOR_BLOCKS: [usize; 2] = [32, 8];

pub(super) fn solve(a: &Raw, b: &Raw, triangle: Triangle) -> Result<Raw> {
    let mut x = working_copy(b)?;
    if a.size() > 0 {
        // The matrix is read where it lies, by rows or by columns.
        let is_by_rows = !transposed(a.clone()).is_contiguous();
        let lines = if is_by_rows { a.clone() } else { transposed(a.clone()) };
        let (lines, solve) = (lines.contiguous_as(double(a.dtype()))?, for_field!(x, solve_stack));
        solve(&lines, is_by_rows, triangle, &mut x)?;
    }
    finished(x, a.dtype())
}

fn solve_stack<T: Field>(
    lines: &Raw,
    is_by_rows: bool,
    triangle: Triangle,
    x: &mut Raw,
) -> Result<()> {
    let ([n, _], batch) = (last_two(lines.shape()), batch_of(lines));
    let matrices = bytemuck::cast_slice::<u8, T>(lines.bytes()).chunks_exact(n * n);
    // `faer` multiplies by the reciprocal of a pivot, which overflows for a tiny one.
    let mut has_tiny_pivot = false;
    for (place, a) in matrices.clone().enumerate().filter(|_| !triangle.has_unit_diagonal) {
        for &pivot in a.iter().step_by(n + 1) {
            if pivot == T::of(0.0) {
                return Err(matrix_error(batch, place, "is singular"));
            }
            has_tiny_pivot |= is_tiny(pivot.rough_magnitude());
        }
    }
    let (each, cost) = (x.size() / matrices.len(), x.bytes().len().saturating_mul(n));
    if n >= LEAST_FOR_BLOCKS[0] && each / n >= LEAST_FOR_BLOCKS[1] && !has_tiny_pivot {
        return for_each_matrix(
            batch,
            [&mut lines.copy_as(lines.dtype())?, x],
            1,
            &|parts, workspace| {
                in_blocks::<T>(n, parts, is_by_rows, triangle, workspace);
                Ok(())
            },
        );
    }
    if each > 0 {
        // A task takes enough systems to be worth handing out.
        let share = (1usize << 14).div_ceil(each);
        let solutions = bytemuck::cast_slice_mut::<u8, T>(x.bytes_mut()).chunks_mut(share * each);
        threads::for_each_item(solutions, cost, |task, solutions| {
            for (a, x) in matrices.clone().skip(task * share).zip(solutions.chunks_mut(each)) {
                substitute(n, a, is_by_rows, triangle, x);
            }
        });
    }
    Ok(())
}

fn in_blocks<T: Field>(
    n: usize,
    [a, x]: [&mut [f64]; 2],
    is_by_rows: bool,
    triangle: Triangle,
    workspace: &Workspace,
) {
    let (a, x, par) = (matrix::<T>(a, n), matrix::<T>(x, n), workspace.par);
    let a = if is_by_rows { a.as_ref().transpose() } else { a.as_ref() };
    match (triangle.is_lower, triangle.has_unit_diagonal) {
        (true, false) => solve_lower_triangular_in_place(a, x, par),
        (true, true) => solve_unit_lower_triangular_in_place(a, x, par),
        (false, false) => solve_upper_triangular_in_place(a, x, par),
        (false, true) => solve_unit_upper_triangular_in_place(a, x, par),
    }
}

/// Overwrites each column of `x` with its solution, and reads the matrix once.
fn substitute<T: Field>(n: usize, a: &[T], is_by_rows: bool, triangle: Triangle, x: &mut [T]) {
    for step in 0..n {
        let i = if triangle.is_lower { step } else { n - 1 - step };
        let line = &a[i * n..][..n];
        let beside = if triangle.is_lower == is_by_rows { 0..i } else { i + 1..n };
        let divided = |sum: T| if triangle.has_unit_diagonal { sum } else { sum.over(line[i]) };
        for x in x.chunks_exact_mut(n) {
            if is_by_rows {
                x[i] = divided(x[i] - dot(&line[beside.clone()], &x[beside.clone()]));
            } else {
                let found = divided(x[i]);
                x[i] = found;
                let open = x[beside.clone()].iter_mut().zip(&line[beside.clone()]);
                open.for_each(|(x, &a)| *x -= a * found);
            }
        }
    }
}

/// In eight running sums, which the compiler may vectorise.
fn dot<T: Field>(a: &[T], b: &[T]) -> T {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [T::of(0.0); 8];
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    let rest = a_rest.iter().zip(b_rest).map(|(&a, &b)| a * b);
    sums.into_iter().chain(rest).fold(T::of(0.0), |sum, term| sum + term)
}
