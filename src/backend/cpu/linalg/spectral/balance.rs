//! Exact similarities that make eigenvalues less sensitive to rounding.

use std::ops::Range;

use faer::{ColRef, MatRef};

use super::dense::{Dense, filled, list};
use crate::backend::cpu::linalg::field::Field;
use crate::backend::cpu::linalg::stack::Failure;

/// An order of the rows and columns that makes a matrix block upper triangular, with the smallest
/// blocks possible. The eigenvalues are those of the blocks, whatever lies above them.
pub(super) struct Blocks {
    pub(super) order: Vec<usize>,
    ranges: Vec<Range<usize>>,
}

impl Blocks {
    /// Tarjan's search for strongly connected components. A column leads to its rows that are not zero.
    pub(super) fn of<T: Field>(a: MatRef<'_, T>) -> Result<Blocks, Failure> {
        const UNSEEN: usize = usize::MAX;
        const PLACED: usize = usize::MAX - 1;
        let n = a.nrows();
        let mut blocks = Blocks { order: list(n, [])?, ranges: list(n, [])? };
        // For a column that is `waiting` for its block, the earliest place there that it leads to.
        let (mut earliest, mut waiting) = (filled(n, UNSEEN)?, list(n, [])?);
        let mut path: Vec<(usize, usize, Range<usize>)> = list(n, [])?;
        for root in 0..n {
            let mut next = Some(root).filter(|&root| earliest[root] == UNSEEN);
            loop {
                if let Some(column) = next.take() {
                    earliest[column] = waiting.len();
                    path.push((column, waiting.len(), 0..n));
                    waiting.push(column);
                }
                let Some(&mut (column, place, ref mut rows)) = path.last_mut() else { break };
                for row in rows.clone().filter(|&row| a[(row, column)] != T::of(0.0)) {
                    if earliest[row] == UNSEEN {
                        (next, rows.start) = (Some(row), row);
                        break;
                    }
                    earliest[column] = earliest[column].min(earliest[row]);
                }
                if next.is_none() {
                    path.pop();
                    if earliest[column] == place {
                        waiting[place..].sort_unstable();
                        waiting[place..].iter().for_each(|&member| earliest[member] = PLACED);
                        let start = blocks.order.len();
                        blocks.order.extend(waiting.drain(place..));
                        blocks.ranges.push(start..blocks.order.len());
                    }
                }
            }
        }
        Ok(blocks)
    }

    /// The exponents `e` for which `a[i, j] 2^(e[j] - e[i])` has rows as long as its columns, within
    /// each block. None if the reordered `a` is nearly so already.
    pub(super) fn balancing<T: Field>(&self, a: &Dense<T>) -> Result<Option<Vec<i32>>, Failure> {
        /// Scales within a factor of two to this power cost no more than the check that they need.
        const HARMLESS_SPREAD: i32 = 2;
        let (mut exponents, mut is_needed) = (filled(a.rows, 0)?, false);
        for range in self.ranges.iter().filter(|range| range.len() > 1) {
            let block = Dense::copy_of(a.view().get(range.clone(), range.clone()))?;
            let exponents = &mut exponents[range.clone()];
            balance(block, exponents)?;
            let extremes = exponents.iter().max().zip(exponents.iter().min());
            is_needed |= extremes.is_some_and(|(most, least)| most - least > HARMLESS_SPREAD);
        }
        Ok(is_needed.then_some(exponents))
    }
}

/// Osborne's iteration. The lengths include the diagonal, so that it stops once that dominates
/// (James, Langou and Lowery).
fn balance<T: Field>(mut a: Dense<T>, exponents: &mut [i32]) -> Result<(), Failure> {
    // `faer`'s norm is safe from underflow only on contiguous elements.
    let mut row = filled(a.rows, T::of(0.0))?;
    // Any scales are valid, so the limit only bounds the time.
    for _ in 0..100 + 4 * a.rows {
        let mut is_settled = true;
        for (i, exponent) in exponents.iter_mut().enumerate() {
            row.iter_mut().enumerate().for_each(|(j, x)| *x = a[(i, j)]);
            let lengths = [a.column(i), &row].map(|line| ColRef::from_slice(line).norm_l2());
            let [column, row] =
                lengths.map(|length| length.clamp(f64::MIN_POSITIVE, f64::MAX / 4.0));
            if (0.45..2.2).contains(&(row / column)) {
                continue;
            }
            let step = ((row.log2() - column.log2()) / 2.0).round() as i32;
            let factor = libm::scalbn(1.0, step);
            for j in (0..a.rows).filter(|&j| j != i) {
                (a[(j, i)], a[(i, j)]) = (a[(j, i)].times(factor), a[(i, j)].times(factor.recip()));
            }
            (*exponent, is_settled) = (*exponent + step, false);
        }
        if is_settled {
            break;
        }
    }
    Ok(())
}
