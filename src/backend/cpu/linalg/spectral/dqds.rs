//! The singular values alone of a bidiagonal matrix, by the differential quotient-difference
//! iteration with shifts (Fernando and Parlett).
//!
//! It works on squares, so a step takes no roots, and small values keep their own digits. Its shifts
//! must stay below the least eigenvalue: they are Laguerre's bound, from the traces of two inverses.

use super::dense::{filled, list};
use crate::backend::cpu::linalg::stack::Failure;

/// Below this square, underflow may have cost digits.
const LEAST_TRUSTED: f64 = 1e-200;
/// Four are usual.
const MOST_SWEEPS_PER_VALUE: usize = 12;

/// Leaves the values of a normalised matrix in `d`. If some are too small or too slow to come, it
/// changes nothing and says so.
pub(super) fn solve(d: &mut [f64], e: &[f64]) -> Result<bool, Failure> {
    let n = d.len();
    // Each row's diagonal element, and the one beside it.
    let mut rows = list(n, (0..n).map(|i| [d[i], *e.get(i).unwrap_or(&0.0)].map(|x| x * x)))?;
    let mut swept = filled(n, [0.0; 2])?;
    // What has been taken from the block that ends at each row, and later its value's square.
    let mut totals = filled(n, Total::default())?;
    let (mut end, mut sweeps_left) = (n, MOST_SWEEPS_PER_VALUE * n);
    // Lower bounds for the last block swept, and for that block without its last row.
    let mut bounds = [(0..0, 0.0), (0..0, 0.0)];
    while end > 0 {
        let total = totals[end - 1];
        // Dropping an element changes the matrix times its transpose on the diagonal and beside it.
        let slack = f64::EPSILON / 8.0 * total.high;
        let is_split = |&i: &usize| {
            let beside = rows[i - 1][1];
            beside <= slack && (beside <= 0.0 || beside * (rows[i][0] / slack) <= slack)
        };
        let start = (1..end).rfind(is_split).unwrap_or(0);
        if start > 0 && rows[start - 1][1] >= 0.0 {
            // A negative element marks a block that has its total.
            (rows[start - 1][1], totals[start - 1]) = (-1.0, total);
        }
        if start + 1 == end {
            (totals[start], end) = (total.plus(rows[start][0]), start);
            continue;
        }
        let known = bounds.iter().find(|(block, _)| *block == (start..end));
        let (block, swept) = (&mut rows[start..end], &mut swept[start..end]);
        if known.is_none() && 2.0 * block[0][0] < block[block.len() - 1][0] {
            // Small values come out at the end.
            block.reverse();
            (1..block.len()).for_each(|i| block[i - 1][1] = block[i][1]);
        }
        let bound = known.map_or(0.0, |(_, bound)| *bound);
        let attempt = |shift: f64| Some((shift, sweep(block, swept, shift)?));
        // Rounding can carry a tight bound just too far.
        let found = [bound, 0.999 * bound, 0.0].into_iter().find_map(attempt);
        let Some((shift, [whole, leading])) = found.filter(|_| sweeps_left > 0) else {
            return Ok(false);
        };
        block.copy_from_slice(swept);
        bounds = [(start..end, whole), (start..end - 1, leading)];
        (totals[end - 1], sweeps_left) = (total.plus(shift), sweeps_left - 1);
    }
    if !totals.iter().all(|total| total.high >= LEAST_TRUSTED) {
        return Ok(false);
    }
    d.iter_mut().zip(totals).for_each(|(value, total)| *value = (total.high + total.low).sqrt());
    Ok(true)
}

/// A sum with its rounding errors beside it.
#[derive(Clone, Copy, Default)]
struct Total {
    high: f64,
    low: f64,
}

impl Total {
    fn plus(self, term: f64) -> Total {
        let (high, error) = crate::math::two_sum(self.high, term);
        Total { high, low: self.low + error }
    }
}

/// Writes rows whose eigenvalues are less by `shift`, unless one would be negative. Returns a lower
/// bound on them, and one on those of all rows but the last.
fn sweep(rows: &[[f64; 2]], swept: &mut [[f64; 2]], shift: f64) -> Option<[f64; 2]> {
    let last = rows.len() - 1;
    let (mut pivot, mut traces, mut above) = (rows[0][0] - shift, Traces::default(), 0.0);
    for (pair, swept) in rows.windows(2).zip(&mut *swept) {
        if pivot < 0.0 {
            return None;
        }
        let diagonal = pivot + pair[0][1];
        let ratio = pair[1][0] / diagonal;
        traces.extend(above, diagonal);
        (above, pivot) = (pair[0][1] * ratio, pivot * ratio - shift);
        *swept = [diagonal, above];
    }
    let leading = traces.bound(last);
    traces.extend(above, pivot);
    swept[last] = [pivot, 0.0];
    (0.0..f64::INFINITY).contains(&pivot).then(|| [traces.bound(last + 1), leading])
}

/// The sums of the reciprocal eigenvalues of the rows so far, and of their squares.
#[derive(Default)]
struct Traces {
    sums: [f64; 2],
    /// What the last row added to each.
    terms: [f64; 2],
}

impl Traces {
    #[inline(always)]
    fn extend(&mut self, above: f64, diagonal: f64) {
        let ([first, second], inverse) = (self.terms, diagonal.recip());
        let next = inverse + above * inverse * first;
        self.terms = [next, next * next + above * inverse * (second + first * first)];
        self.sums = [self.sums[0] + self.terms[0], self.sums[1] + self.terms[1]];
    }

    /// Zero if the sums have overflowed.
    fn bound(&self, order: usize) -> f64 {
        let ([first, second], n) = (self.sums, order as f64);
        // Where the values cluster the difference cancels, so it errs on the large side.
        let spread = (n * second * (1.0 + n * f64::EPSILON) - first * first).abs();
        (n * (1.0 - 4.0 * f64::EPSILON) / (first + ((n - 1.0) * spread).sqrt())).max(0.0)
    }
}
