//! Taking the values and vectors of a reduced matrix back to those of the original.

use std::cmp::Ordering;

use faer::linalg::householder::{
    apply_block_householder_sequence_on_the_left_in_place_scratch as reflection_scratch,
    apply_block_householder_sequence_on_the_left_in_place_with_conj as reflect_by_sequence,
};
use faer::reborrow::ReborrowMut;
use faer::{Conj, MatMut, MatRef};

use super::dense::{Dense, column_of, list};
use crate::backend::cpu::linalg::field::Field;
use crate::backend::cpu::linalg::stack::{Failure, Workspace};

/// The identity of order `n`, or `n` columns with no rows if no vectors are `wanted`.
pub(super) fn real_vectors(n: usize, wanted: usize) -> Result<Dense<f64>, Failure> {
    if wanted > 0 { Dense::identity(n) } else { Dense::zeros(0, n) }
}

/// Writes the `found` values in order, and returns the place that each came from.
pub(super) fn write_sorted(
    out: &mut [f64],
    found: &[f64],
    compare: impl Fn(&f64, &f64) -> Ordering,
) -> Result<Vec<usize>, Failure> {
    let mut order = list(found.len(), 0..)?;
    // A stable sort would allocate, with no way to fail.
    order.sort_unstable_by(|&i, &j| compare(&found[i], &found[j]).then(i.cmp(&j)));
    out.iter_mut().zip(&order).for_each(|(value, &place)| *value = found[place]);
    Ok(order)
}

/// Writes the columns of `real` in `order`, with each row times its phase.
pub(super) fn write_vectors<T: Field>(
    mut out: MatMut<'_, T>,
    real: &Dense<f64>,
    order: &[usize],
    phases: &[T],
) {
    for (j, &from) in order.iter().enumerate() {
        let elements = phases.iter().zip(real.column(from)).map(|(phase, &x)| phase.times(x));
        column_of(out.rb_mut(), j).iter_mut().zip(elements).for_each(|(to, from)| *to = from);
    }
}

/// Multiplies `x` by the reflections whose vectors are below the diagonal of `basis`.
pub(super) fn apply_reflections<T: Field>(
    basis: MatRef<'_, T>,
    factors: &Dense<T>,
    conj: Conj,
    x: MatMut<'_, T>,
    workspace: &mut Workspace,
) -> Result<(), Failure> {
    let par = workspace.par;
    let stack = workspace.scratch(reflection_scratch::<T>(x.nrows(), factors.rows, x.ncols()))?;
    reflect_by_sequence(basis, factors.view(), conj, x, par, stack);
    Ok(())
}
