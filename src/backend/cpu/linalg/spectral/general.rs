//! The eigenproblem of any square matrix.
//!
//! Balancing saves the eigenvalues of a badly scaled matrix. But undoing it can magnify the errors
//! of the vectors, and at times it harms the values too (Watkins). So results that rest on it are
//! checked against the matrix as given. A poor vector is mended by inverse iteration, and if a
//! value is poor, all come from the unbalanced matrix.

use faer::reborrow::ReborrowMut;
use faer::{ColRef, MatMut, MatRef};

use super::balance::Blocks;
use super::dense::{Dense, column_of, list, peak};
use super::eigenvectors::{InverseIteration, Triangular};
use super::schur::Schur;
use crate::backend::cpu::linalg::field::{C64, Field};
use crate::backend::cpu::linalg::lu::subtract_multiple;
use crate::backend::cpu::linalg::stack::{Failure, Workspace};

/// If the vectors are not wanted, they have no columns.
pub(in crate::backend::cpu::linalg) fn general<T: Field>(
    a: MatRef<'_, T>,
    values: &mut [C64],
    mut vectors: MatMut<'_, C64>,
    workspace: &mut Workspace,
) -> Result<(), Failure> {
    let (n, has_vectors, blocks) = (a.nrows(), vectors.ncols() > 0, Blocks::of(a)?);
    let a = Dense::from_fn(n, n, |i, j| a[(blocks.order[i], blocks.order[j])])?;
    let found = match blocks.balancing(&a)? {
        Some(exponents) => Solution::balanced(a, &exponents, has_vectors, workspace)?,
        None => Solution::of(a, has_vectors, workspace)?,
    };
    values.iter_mut().zip(&found.values).for_each(|(to, from)| *to = from.shifted(found.exponent));
    for k in 0..vectors.ncols() {
        let is_conjugate = found.is_conjugate::<T>(k);
        let source = found.vectors.column(k - usize::from(is_conjugate));
        let column = column_of(vectors.rb_mut(), k);
        for (&row, &x) in blocks.order.iter().zip(source) {
            column[row] = if is_conjugate { x.conj() } else { x };
        }
        make_unit(column, T::IS_REAL && found.values[k].im == 0.0);
    }
    Ok(())
}

fn make_unit(vector: &mut [C64], is_real: bool) {
    if is_real {
        // Both parts are eigenvectors, though either may be all rounding. So they must not cancel.
        let sign = vector.iter().map(|x| x.re * x.im).sum::<f64>().signum();
        vector.iter_mut().for_each(|x| *x = (x.re + sign * x.im).into());
    }
    let length = ColRef::from_slice(vector).norm_l2();
    vector.iter_mut().for_each(|x| *x /= length);
}

struct Solution {
    /// In units of `2^exponent`.
    values: Vec<C64>,
    exponent: i32,
    /// Of any length, and not for the second of a conjugate pair. No columns if they are not wanted.
    vectors: Dense<C64>,
}

impl Solution {
    fn is_conjugate<T: Field>(&self, k: usize) -> bool {
        T::IS_REAL && self.values[k].im < 0.0
    }

    fn of<T: Field>(
        mut a: Dense<T>,
        has_vectors: bool,
        workspace: &mut Workspace,
    ) -> Result<Self, Failure> {
        let exponent = a.normalise();
        if has_vectors {
            return Self::from_form(&triangular(&a, workspace)?, exponent, true, workspace);
        }
        let values = Schur::of(a, false, workspace)?.eigenvalues()?;
        Ok(Solution { values, exponent, vectors: Dense::zeros(0, 0)? })
    }

    fn from_form(
        form: &Triangular,
        exponent: i32,
        has_vectors: bool,
        workspace: &Workspace,
    ) -> Result<Self, Failure> {
        let vectors =
            if has_vectors { form.eigenvectors(workspace.par) } else { Dense::zeros(0, 0) };
        Ok(Solution { values: form.eigenvalues()?, exponent, vectors: vectors? })
    }

    fn balanced<T: Field>(
        mut a: Dense<T>,
        exponents: &[i32],
        has_vectors: bool,
        workspace: &mut Workspace,
    ) -> Result<Self, Failure> {
        let n = a.rows;
        let scaled = Dense::from_fn(n, n, |i, j| a[(i, j)].shifted(exponents[j] - exponents[i]))?;
        if scaled.peak().is_infinite() {
            return Self::of(a, has_vectors, workspace);
        }
        let mut found = Self::of(scaled, has_vectors, workspace)?;
        (0..found.vectors.columns).for_each(|k| unscale(found.vectors.column_mut(k), exponents));

        let exponent = a.normalise();
        let values =
            list(n, found.values.iter().map(|value| value.shifted(found.exponent - exponent)))?;
        let rounding = f64::EPSILON * a.view().norm_l2();
        let mut doubtful = list(n, (0..n).filter(|&k| !found.is_conjugate::<T>(k)))?;
        if has_vectors {
            let vectors = &found.vectors;
            let mut residuals =
                Dense::product(a.map(T::complex)?.view(), vectors.view(), workspace.par)?;
            doubtful.retain(|&k| {
                subtract_multiple(residuals.column_mut(k), vectors.column(k), values[k]);
                residuals.view().col(k).norm_l2() > 4.0 * rounding * vectors.view().col(k).norm_l2()
            });
        }
        if doubtful.is_empty() {
            return Ok(found);
        }
        let form = triangular(&a, workspace)?;
        // This leaves room for the errors of the unbalanced form itself.
        let tolerance = 4.0 * rounding * (n as f64).sqrt();
        let iteration = InverseIteration::new(&form)?;
        for k in doubtful {
            let guess = has_vectors.then(|| found.vectors.column_mut(k));
            if !iteration.confirms(values[k], guess, tolerance)? {
                return Self::from_form(&form, exponent, has_vectors, workspace);
            }
        }
        Ok(found)
    }
}

fn triangular<T: Field>(a: &Dense<T>, workspace: &mut Workspace) -> Result<Triangular, Failure> {
    Triangular::new(Schur::of(Dense::copy_of(a.view())?, true, workspace)?, a, workspace.par)
}

/// Multiplies each element by two to its exponent, and all by what brings the largest near 1.
fn unscale(vector: &mut [C64], exponents: &[i32]) {
    if peak(vector) > 0.0 {
        let size = |(x, exponent): (&C64, &i32)| {
            libm::ilogb(x.rough_magnitude()).saturating_add(*exponent)
        };
        let largest = vector.iter().zip(exponents).map(size).max().unwrap_or(0);
        vector
            .iter_mut()
            .zip(exponents)
            .for_each(|(x, exponent)| *x = x.shifted(exponent - largest));
    }
}
