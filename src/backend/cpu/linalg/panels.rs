//! LU decomposition of a large matrix, a panel of columns at a time.
//!
//! `faer` shares out steps too small to pay for it. Here each task updates one panel, and the task
//! with the next panel goes on to factor it while the others work.

use faer::dyn_stack::{MemStack, StackReq};
use faer::linalg::lu::partial_pivoting::factor::{lu_in_place, lu_in_place_scratch};
use faer::linalg::matmul::matmul;
use faer::linalg::triangular_solve::solve_unit_lower_triangular_in_place;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, MatMut, MatRef, Par};

use super::field::Field;
use crate::backend::cpu::threads;

const WIDTH: usize = 48;

/// How factoring a panel reordered the rows.
struct Pivots {
    /// Each row that changed, and where it came from.
    moves: [(usize, usize); 2 * WIDTH],
    count: usize,
    swaps: usize,
}

impl Pivots {
    const NONE: Pivots = Pivots { moves: [(0, 0); 2 * WIDTH], count: 0, swaps: 0 };

    fn apply<T: Field>(&self, n: usize, columns: &mut [T]) {
        let (moves, mut moved) = (&self.moves[..self.count], [T::of(0.0); 2 * WIDTH]);
        for column in columns.chunks_exact_mut(n) {
            moved.iter_mut().zip(moves).for_each(|(moved, &(_, from))| *moved = column[from]);
            moved.iter().zip(moves).for_each(|(&moved, &(to, _))| column[to] = moved);
        }
    }
}

pub(super) fn scratch<T: Field>(n: usize) -> StackReq {
    lu_in_place_scratch::<usize, T>(n, WIDTH, Par::Seq, Default::default())
        .and(StackReq::new::<usize>(2 * n))
}

/// Overwrites the column-major `a` with its factors, swaps the rows of `b` alike, and gives the
/// number of swaps.
pub(super) fn factor<T: Field>(n: usize, a: &mut [T], b: &mut [T], stack: &mut MemStack) -> usize {
    let mut pivots = factor_panel(n, &mut a[..n * WIDTH.min(n)], 0, stack);
    let mut swaps = 0;
    for top in (0..n).step_by(WIDTH) {
        let (left, rest) = a.split_at_mut(top * n);
        let (panel, right) = rest.split_at_mut(n * WIDTH.min(n - top));
        let panel = MatRef::from_column_major_slice(panel, n, WIDTH.min(n - top)).get(top.., ..);
        let mut next = Pivots::NONE;
        let mut leader = Some((&mut next, &mut *stack));
        let cost = size_of_val(right) * 4;
        let updated = right.chunks_mut(n * WIDTH).map(|columns| (columns, true, leader.take()));
        let only_swapped = [left, &mut *b].map(|columns| (columns, false, None));
        let tasks = updated.chain(only_swapped);
        threads::for_each_item(tasks, cost, |_, (columns, is_updated, leader)| {
            pivots.apply(n, columns);
            if is_updated {
                update(panel, below(top, n, columns));
            }
            if let Some((next, stack)) = leader {
                *next = factor_panel(n, columns, top + WIDTH, stack);
            }
        });
        swaps += std::mem::replace(&mut pivots, next).swaps;
    }
    swaps
}

fn below<T>(top: usize, n: usize, columns: &mut [T]) -> MatMut<'_, T> {
    let count = columns.len() / n;
    MatMut::from_column_major_slice_mut(columns, n, count).get_mut(top.., ..)
}

fn update<T: Field>(panel: MatRef<'_, T>, columns: MatMut<'_, T>) {
    let (corner, factors) = panel.split_at_row(WIDTH);
    let (mut head, tail) = columns.split_at_row_mut(WIDTH);
    solve_unit_lower_triangular_in_place(corner, head.rb_mut(), Par::Seq);
    matmul(tail, Accum::Add, factors, head.rb(), T::of(-1.0), Par::Seq);
}

fn factor_panel<T: Field>(n: usize, columns: &mut [T], top: usize, stack: &mut MemStack) -> Pivots {
    let (mut orders, stack) = stack.make_with(2 * (n - top), |_| 0usize);
    let (order, inverse) = orders.split_at_mut(n - top);
    let panel = below(top, n, columns);
    let (info, _) = lu_in_place(panel, order, inverse, Par::Seq, stack, Default::default());
    let mut pivots = Pivots { swaps: info.transposition_count, ..Pivots::NONE };
    for (to, &from) in order.iter().enumerate().filter(|&(to, &from)| to != from) {
        pivots.moves[pivots.count] = (top + to, top + from);
        pivots.count += 1;
    }
    pivots
}
