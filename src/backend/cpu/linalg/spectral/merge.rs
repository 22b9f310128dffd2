//! The step of divide and conquer that joins two solved halves: `diag(d)`, coupled by a vector `z`.

use faer::reborrow::ReborrowMut;
use faer::{ColRef, MatMut, Par};

use super::dense::{Dense, column_of, list};
use super::rotation::Rotation;
use crate::backend::cpu::linalg::stack::Failure;

/// Up to this order, QR iteration is faster than dividing.
pub(super) const LARGEST_UNDIVIDED: usize = 24;

/// Solves two halves, at the same time if `par` allows.
pub(super) fn both(
    first: impl FnOnce(Par) -> Result<(), Failure> + Send,
    second: impl FnOnce(Par) -> Result<(), Failure> + Send,
    par: Par,
) -> Result<(), Failure> {
    let (mut first_outcome, mut second_outcome) = (Ok(()), Ok(()));
    faer::utils::thread::join_raw(
        |par| first_outcome = first(par),
        |par| second_outcome = second(par),
        par,
    );
    first_outcome.and(second_outcome)
}

/// The vectors of both halves, as a block diagonal matrix.
pub(super) struct Basis<'a> {
    vectors: MatMut<'a, f64>,
    /// The order of the first block.
    split: usize,
    /// Whether each column has elements in the rows of the first block, and of the second.
    reach: Vec<[bool; 2]>,
}

impl<'a> Basis<'a> {
    pub(super) fn new(vectors: MatMut<'a, f64>, split: usize) -> Result<Self, Failure> {
        let reach = list(vectors.ncols(), (0..).map(|j| [j < split, j >= split]))?;
        Ok(Basis { vectors, split, reach })
    }

    pub(super) fn rotate(&mut self, rotation: Rotation<f64>, i: usize, j: usize) {
        rotation.turn_columns(self.vectors.rb_mut(), i, j);
        let reach = [0, 1].map(|half| self.reach[i][half] || self.reach[j][half]);
        (self.reach[i], self.reach[j]) = (reach, reach);
    }

    /// Replaces the `kept` columns with their combinations along the columns of `directions`.
    pub(super) fn combine(
        &mut self,
        kept: &[usize],
        directions: &Dense<f64>,
        par: Par,
    ) -> Result<(), Failure> {
        let inverse_length = |j| ColRef::from_slice(directions.column(j)).norm_l2().recip();
        let scales = list(kept.len(), (0..).map(inverse_length))?;
        let (upper, lower) = self.vectors.rb_mut().split_at_row_mut(self.split);
        let reach = &self.reach;
        let update = |half: usize, mut rows: MatMut<'_, f64>, par| {
            let used = list(kept.len(), (0..kept.len()).filter(|&at| reach[kept[at]][half]))?;
            let mut left = Dense::zeros(rows.nrows(), used.len())?;
            for (to, &at) in used.iter().enumerate() {
                left.column_mut(to).copy_from_slice(column_of(rows.rb_mut(), kept[at]));
            }
            let weight = |i: usize, j| directions[(used[i], j)] * scales[j];
            let right = Dense::from_fn(used.len(), kept.len(), weight)?;
            let product = Dense::product(left.view(), right.view(), par)?;
            for (from, &j) in kept.iter().enumerate() {
                column_of(rows.rb_mut(), j).copy_from_slice(product.column(from));
            }
            Ok(())
        };
        both(|par| update(0, upper, par), |par| update(1, lower, par), par)
    }
}

/// Of the `places`, those that stay coupled, in ascending order of `d`. Their values are more than
/// `tolerance` apart: of two closer ones, a rotation leaves one with all the coupling.
pub(super) fn deflate(
    mut places: Vec<usize>,
    d: &mut [f64],
    z: &mut [f64],
    tolerance: f64,
    bases: &mut [Basis<'_>],
) -> Vec<usize> {
    places.sort_unstable_by(|&i, &j| d[i].total_cmp(&d[j]));
    places.dedup_by(|next, kept| {
        let (i, j) = (*kept, *next);
        let (rotation, length) = Rotation::along(z[j], z[i]);
        let gap = d[j] - d[i];
        if (gap * rotation.c * rotation.s).abs() > tolerance {
            return false;
        }
        bases.iter_mut().for_each(|basis| basis.rotate(rotation, j, i));
        let exchanged = gap * rotation.s * rotation.s;
        (d[i], d[j], z[j], *kept) = (d[i] + exchanged, d[j] - exchanged, length, j);
        true
    });
    places
}

pub(super) fn gathered(values: &[f64], places: &[usize]) -> Result<Vec<f64>, Failure> {
    list(places.len(), places.iter().map(|&place| values[place]))
}

/// Divides by the power of two that brings the largest element near 1, and returns that power.
pub(super) fn normalise(vectors: [&mut [f64]; 2]) -> f64 {
    let peak = vectors.iter().map(|vector| super::dense::peak(vector)).fold(0.0, f64::max);
    vectors.map(|vector| crate::backend::cpu::linalg::stack::normalise(vector, peak))[0]
}
