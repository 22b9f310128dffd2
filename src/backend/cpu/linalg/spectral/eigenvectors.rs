//! Eigenvectors from a Schur form, by substitution.

use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, ColRef, Par};

use super::UNDERFLOW;
use super::dense::{Dense, list, peak};
use super::schur::Schur;
use crate::backend::cpu::linalg::field::{C64, Field};
use crate::backend::cpu::linalg::lu::subtract_multiple;
use crate::backend::cpu::linalg::stack::Failure;
use crate::backend::cpu::threads;
use crate::simd::Isa;

/// The rounding errors of a Schur form are about this fraction of the sums that make its elements.
const NOISE: f64 = 4.0 * f64::EPSILON;

/// A Schur form with no blocks, of a normalised matrix.
pub(super) struct Triangular {
    schur: Schur<C64>,
    /// Whether each eigenvalue is the second of a real matrix's conjugate pair.
    is_conjugate: Vec<bool>,
    /// The Frobenius norm.
    pub(super) norm: f64,
    /// The size of the rounding error in each element. It is needed only if eigenvalues repeat.
    noise: Option<Dense<f64>>,
}

impl Triangular {
    /// `schur` is the whole form of `a`.
    pub(super) fn new<T: Field>(
        mut schur: Schur<T>,
        a: &Dense<T>,
        par: Par,
    ) -> Result<Self, Failure> {
        let (n, norm, values) = (a.rows, a.view().norm_l2(), schur.eigenvalues()?);
        let is_repeated = |k: usize| {
            values[..k]
                .iter()
                .any(|value| (value - values[k]).rough_magnitude() <= 2.0 * NOISE * norm)
        };
        let noise = (0..n).any(is_repeated).then(|| noise_of(a, &schur.z, par)).transpose()?;
        if let Some(noise) = &noise {
            // Rounding can turn a repeated real eigenvalue into a pair, with nearly parallel vectors.
            for k in 1..n {
                let size = |i, j| schur.t[(i, j)].rough_magnitude();
                if size(k, k - 1) <= noise[(k, k - 1)] && size(k - 1, k) <= noise[(k - 1, k)] {
                    schur.t[(k, k - 1)] = T::of(0.0);
                }
            }
        }
        let is_conjugate = list(n, (0..).map(|k| k > 0 && schur.starts_pair(k - 1)))?;
        let mut schur = Schur { t: schur.t.map(T::complex)?, z: schur.z.map(T::complex)? };
        (1..n).filter(|&k| is_conjugate[k]).for_each(|k| schur.triangulate_pair(k - 1));
        Ok(Triangular { schur, is_conjugate, norm, noise })
    }

    pub(super) fn eigenvalues(&self) -> Result<Vec<C64>, Failure> {
        self.schur.eigenvalues()
    }

    /// Columns of any length. That of the second of a conjugate pair is left zero.
    pub(super) fn eigenvectors(&self, par: Par) -> Result<Dense<C64>, Failure> {
        let n = self.schur.t.rows;
        let mut upper = Dense::zeros(n, n)?;
        let wanted = upper.columns_mut(0..n).zip(&self.is_conjugate);
        let cost = if par == Par::Seq { 0 } else { n.pow(3) };
        threads::for_each_item(wanted, cost, |k, (column, &is_conjugate)| {
            if !is_conjugate {
                self.write_eigenvector(&mut column[..=k]);
            }
        });
        let is_unit = |j| {
            let elements = self.schur.z.column(j).iter().enumerate();
            { elements }.all(|(i, &x)| x == C64::of(f64::from(i == j)))
        };
        // A matrix that was triangular to begin with has not been turned.
        if (0..n).all(is_unit) {
            return Ok(upper);
        }
        let mut vectors = Dense::zeros(n, n)?;
        triangular::matmul(
            vectors.view_mut(),
            BlockStructure::Rectangular,
            Accum::Replace,
            self.schur.z.view(),
            BlockStructure::Rectangular,
            upper.view(),
            BlockStructure::TriangularUpper,
            C64::ONE,
            par,
        );
        Ok(vectors)
    }

    /// Writes the eigenvector of `t` that ends where `x` does.
    fn write_eigenvector(&self, x: &mut [C64]) {
        let (t, k) = (&self.schur.t, x.len() - 1);
        let value = t[(k, k)];
        x.iter_mut().zip(t.column(k)).for_each(|(x, t)| *x = -t);
        x[k] = C64::ONE;
        let noise = |i, j| self.noise.as_ref().map_or(0.0, |noise| noise[(i, j)]);
        let floor = (f64::EPSILON * value.rough_magnitude()).max(noise(k, k) / 4.0);
        let mut budget = (NOISE * self.norm).powi(2);
        substitute(t, value, floor, x, k, &mut |i, pivot, remainder| {
            // Rounding over rounding may be anything. Zero keeps the vectors of a repeated eigenvalue
            // independent, as long as the equations given up leave the residual small.
            let is_free = pivot <= noise(i, i) + noise(k, k)
                && remainder <= noise(i, k)
                && remainder.powi(2) <= budget;
            budget -= if is_free { remainder.powi(2) } else { 0.0 };
            is_free
        });
    }
}

fn noise_of<T: Field>(a: &Dense<T>, z: &Dense<T>, par: Par) -> Result<Dense<f64>, Failure> {
    let (a, z) = (a.map(|x| NOISE * x.magnitude())?, z.map(T::magnitude)?);
    Dense::product(z.view().transpose(), Dense::product(a.view(), z.view(), par)?.view(), par)
}

/// Finds vectors for eigenvalues that were computed some other way.
pub(super) struct InverseIteration<'a> {
    form: &'a Triangular,
    /// The adjoint of `t`, made upper triangular by reversing its rows and columns.
    adjoint: Dense<C64>,
}

impl<'a> InverseIteration<'a> {
    pub(super) fn new(form: &'a Triangular) -> Result<Self, Failure> {
        let (t, n) = (&form.schur.t, form.schur.t.rows);
        let adjoint = Dense::from_fn(n, n, |i, j| t[(n - 1 - j, n - 1 - i)].conj())?;
        Ok(InverseIteration { form, adjoint })
    }

    /// Whether some unit vector leaves a residual of at most `tolerance` with this `value`. Replaces
    /// any `guess` with such a vector.
    pub(super) fn confirms(
        &self,
        value: C64,
        guess: Option<&mut [C64]>,
        tolerance: f64,
    ) -> Result<bool, Failure> {
        let Schur { t, z } = &self.form.schur;
        let (n, floor) = (t.rows, f64::EPSILON * self.form.norm / 4.0);
        let mut x = match &guess {
            Some(guess) => {
                Dense::product(z.view().adjoint(), ColRef::from_slice(guess).as_mat(), Par::Seq)?
            }
            None if (0..n).any(|k| (t[(k, k)] - value).l1_norm() <= tolerance) => return Ok(true),
            None => Dense::from_fn(n, 1, |i, _| C64::cis(i as f64))?,
        };
        // Solving with the adjoint too heads for the least residual, even of a defective matrix.
        for _ in 0..3 {
            for (matrix, value) in [(&self.adjoint, value.conj()), (t, value)] {
                x.normalise();
                x.column_mut(0).reverse();
                substitute(matrix, value, floor, x.column_mut(0), n, &mut |_, _, _| false);
            }
            let mut residual = Dense::product(t.view(), x.view(), Par::Seq)?;
            subtract_multiple(residual.column_mut(0), x.column(0), value);
            if residual.view().norm_l2() <= tolerance * x.view().norm_l2() {
                if let Some(guess) = guess {
                    guess.copy_from_slice(Dense::product(z.view(), x.view(), Par::Seq)?.column(0));
                }
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Solves the first `unknowns` rows of `(t - value) y = x` in place, up to a scale that prevents
/// overflow. No pivot is less than `floor`. `is_free` is given a row, its pivot and its remainder
/// relative to the solution, and may have that unknown be zero.
fn substitute(
    t: &Dense<C64>,
    value: C64,
    floor: f64,
    x: &mut [C64],
    unknowns: usize,
    is_free: &mut dyn FnMut(usize, f64, f64) -> bool,
) {
    let (floor, mut largest) = (floor.max(UNDERFLOW), peak(&x[unknowns..]));
    Isa::current().run(
        #[inline(always)]
        |_| {
            for i in (0..unknowns).rev() {
                let pivot = t[(i, i)] - value;
                let (size, remainder) = (pivot.rough_magnitude(), x[i].rough_magnitude());
                if remainder == 0.0 || is_free(i, size, remainder / largest) {
                    x[i] = C64::ZERO;
                    continue;
                }
                let (pivot, size) =
                    if size < floor { (floor.into(), floor) } else { (pivot, size) };
                if remainder > 1e100 * size {
                    // The ratio of the two may itself underflow.
                    x.iter_mut().for_each(|x| *x = *x / remainder * size);
                    largest = largest / remainder * size;
                }
                let known = x[i].over(pivot);
                (x[i], largest) = (known, largest.max(known.rough_magnitude()));
                if known.im == 0.0 {
                    // This takes half the multiplications, and no shuffles.
                    let parts = bytemuck::cast_slice_mut(&mut x[..i]);
                    subtract_multiple(parts, bytemuck::cast_slice(t.column(i)), known.re);
                } else {
                    subtract_multiple(&mut x[..i], t.column(i), known);
                }
            }
        },
    );
}
