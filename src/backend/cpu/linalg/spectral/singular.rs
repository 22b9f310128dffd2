//! The singular value decomposition, by way of a real bidiagonal matrix.

use faer::linalg::qr::no_pivoting::factor::recommended_block_size;
use faer::linalg::svd::bidiag::{bidiag_in_place, bidiag_in_place_scratch};
use faer::reborrow::ReborrowMut;
use faer::{Conj, MatMut, MatRef};

use super::bidiagonal;
use super::dense::{Dense, filled, list};
use super::reduction::{apply_reflections, real_vectors, write_sorted, write_vectors};
use crate::backend::cpu::linalg::field::Field;
use crate::backend::cpu::linalg::stack::{Failure, Workspace};

/// `a` is normalised, and at least as tall as it is wide. `u` is zero in the rows of `a` beyond its
/// width, but for any columns of the identity. If the vectors are not wanted, they have no columns.
pub(in crate::backend::cpu::linalg) fn singular<T: Field>(
    a: MatRef<'_, T>,
    values: &mut [f64],
    [mut u, mut v]: [MatMut<'_, T>; 2],
    workspace: &mut Workspace,
) -> Result<(), Failure> {
    let ((m, n), par) = (a.shape(), workspace.par);
    let (mut a, block) = (Dense::copy_of(a)?, recommended_block_size::<T>(m, n));
    let (mut left, mut right) = (Dense::zeros(block, n)?, Dense::zeros(block, n - 1)?);
    let stack = workspace.scratch(bidiag_in_place_scratch::<T>(m, n, par, Default::default()))?;
    bidiag_in_place(
        a.view_mut(),
        left.view_mut(),
        right.view_mut(),
        par,
        stack,
        Default::default(),
    );

    let mut d = list(n, (0..).map(|i| a[(i, i)].magnitude()))?;
    let mut e = list(n - 1, (0..).map(|i| a[(i, i + 1)].magnitude()))?;
    let (mut real_u, mut real_v) = (real_vectors(n, v.ncols())?, real_vectors(n, v.ncols())?);
    bidiagonal::solve(&mut d, &mut e, [real_u.view_mut(), real_v.view_mut()], par)?;
    let order = write_sorted(values, &d, |a, b| b.total_cmp(a))?;
    if v.ncols() == 0 {
        return Ok(());
    }

    // The bidiagonal matrix is the real one, with a phase for each row and each column.
    let (mut rows, mut columns) = (filled(n, T::of(1.0))?, filled(n, T::of(1.0))?);
    for i in 0..n {
        rows[i] = (a[(i, i)].phase() * columns[i]).phase();
        if i + 1 < n {
            columns[i + 1] = (a[(i, i + 1)].phase().conjugate() * rows[i]).phase();
        }
    }
    write_vectors(u.rb_mut(), &real_u, &order, &rows);
    write_vectors(v.rb_mut(), &real_v, &order, &columns);
    apply_reflections(a.view(), &left, Conj::No, u, workspace)?;
    let reflections = Dense::copy_of(a.view().get(..n - 1, 1..).transpose())?;
    apply_reflections(reflections.view(), &right, Conj::Yes, v.get_mut(1.., ..), workspace)
}
