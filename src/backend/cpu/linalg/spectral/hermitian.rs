//! The Hermitian eigenproblem, by way of a real tridiagonal matrix.

use faer::linalg::evd::tridiag::{tridiag_in_place, tridiag_in_place_scratch};
use faer::linalg::qr::no_pivoting::factor::recommended_block_size;
use faer::reborrow::ReborrowMut;
use faer::{Conj, MatMut, MatRef};

use super::dense::{Dense, filled, list};
use super::reduction::{apply_reflections, real_vectors, write_sorted, write_vectors};
use super::tridiagonal;
use crate::backend::cpu::linalg::field::Field;
use crate::backend::cpu::linalg::stack::{Failure, Workspace};

/// Reads the lower triangle of the normalised `a`. If the vectors are not wanted, they have no
/// columns.
pub(in crate::backend::cpu::linalg) fn hermitian<T: Field>(
    a: MatRef<'_, T>,
    values: &mut [f64],
    mut vectors: MatMut<'_, T>,
    workspace: &mut Workspace,
) -> Result<(), Failure> {
    let (n, par) = (a.nrows(), workspace.par);
    let mut a = Dense::copy_of(a)?;
    let mut factors = Dense::zeros(recommended_block_size::<T>(n, n), n - 1)?;
    let stack = workspace.scratch(tridiag_in_place_scratch::<T>(n, par, Default::default()))?;
    tridiag_in_place(a.view_mut(), factors.view_mut(), par, stack, Default::default());

    let mut d = list(n, (0..).map(|i| a[(i, i)].real_part()))?;
    let mut e = list(n - 1, (0..).map(|i| a[(i + 1, i)].magnitude()))?;
    let mut real = real_vectors(n, vectors.ncols())?;
    tridiagonal::solve(&mut d, &mut e, real.view_mut(), par)?;
    let order = write_sorted(values, &d, f64::total_cmp)?;
    if vectors.ncols() == 0 {
        return Ok(());
    }

    // The tridiagonal matrix is the real one, with a phase for each row and its conjugate column.
    let mut phases = filled(n, T::of(1.0))?;
    (1..n).for_each(|i| phases[i] = (a[(i, i - 1)].phase() * phases[i - 1]).phase());
    write_vectors(vectors.rb_mut(), &real, &order, &phases);
    let reflections = a.view().get(1.., ..n - 1);
    apply_reflections(reflections, &factors, Conj::No, vectors.get_mut(1.., ..), workspace)
}
