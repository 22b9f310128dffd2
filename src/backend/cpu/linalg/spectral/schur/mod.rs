//! The Schur form `a = z t zᴴ`, by QR iteration.
//!
//! `t` is upper triangular, except that a real one has a block of order 2 on its diagonal for each
//! conjugate pair of eigenvalues. A large matrix gets the many shifts and the early deflation of
//! Braman, Byers and Mathias.

mod blocks;
mod deflation;
mod sweep;

use std::ops::Range;

use faer::Conj;
use faer::linalg::evd::hessenberg::{hessenberg_in_place, hessenberg_in_place_scratch};
use faer::linalg::qr::no_pivoting::factor::recommended_block_size;

use super::UNDERFLOW;
use super::dense::{Dense, list};
use super::reduction::apply_reflections;
use crate::backend::cpu::linalg::field::{C64, Field};
use crate::backend::cpu::linalg::stack::{Failure, NO_CONVERGENCE, Workspace};

/// From this order, early deflation and matrix products pay.
const LARGE: usize = 75;
/// Two are usual.
const MOST_SWEEPS_PER_VALUE: usize = 60;
/// After this many sweeps that split nothing off, the usual shifts may be caught in a cycle.
const PATIENCE: usize = 8;

pub(super) struct Schur<T> {
    /// Without `z`, only the blocks on the diagonal are right.
    pub(super) t: Dense<T>,
    /// Has no rows if it is not wanted.
    pub(super) z: Dense<T>,
}

impl<T: Field> Schur<T> {
    /// `a` is normalised.
    pub(super) fn of(
        a: Dense<T>,
        is_whole: bool,
        workspace: &mut Workspace,
    ) -> Result<Self, Failure> {
        let mut schur = Self::hessenberg(a, is_whole, workspace)?;
        schur.iterate(workspace)?;
        Ok(schur)
    }

    /// In the order of the diagonal.
    pub(super) fn eigenvalues(&self) -> Result<Vec<C64>, Failure> {
        self.leading_eigenvalues(self.t.rows)
    }

    fn leading_eigenvalues(&self, count: usize) -> Result<Vec<C64>, Failure> {
        let mut values = list(count, [])?;
        while values.len() < count {
            match values.len() {
                k if self.starts_pair(k) => values.extend(self.pair(k).values),
                k => values.push(self.t[(k, k)].complex()),
            }
        }
        Ok(values)
    }

    /// The first step, after which `t` is zero below its subdiagonal.
    fn hessenberg(
        mut t: Dense<T>,
        is_whole: bool,
        workspace: &mut Workspace,
    ) -> Result<Self, Failure> {
        let (n, par, zero) = (t.rows, workspace.par, T::of(0.0));
        let mut z = if is_whole { Dense::identity(n)? } else { Dense::zeros(0, n)? };
        if (2..n).any(|i| t.column(i - 2)[i..].iter().any(|&x| x != zero)) {
            let block = recommended_block_size::<T>(n - 1, n - 1);
            let mut factors = Dense::zeros(block, n - 1)?;
            let needs = hessenberg_in_place_scratch::<T>(n, block, par, Default::default());
            let stack = workspace.scratch(needs)?;
            hessenberg_in_place(t.view_mut(), factors.view_mut(), par, stack, Default::default());
            if is_whole {
                let (basis, z) = (t.view().get(1.., ..n - 1), z.view_mut().get_mut(1.., 1..));
                apply_reflections(basis, &factors, Conj::No, z, workspace)?;
            }
            (2..n).for_each(|i| t.column_mut(i - 2)[i..].fill(zero));
        }
        Ok(Schur { t, z })
    }

    fn iterate(&mut self, workspace: &mut Workspace) -> Result<(), Failure> {
        let n = self.t.rows;
        let (mut end, mut stalls, mut sweeps_left) = (n, 0, MOST_SWEEPS_PER_VALUE * n);
        let mut previous = 0..0;
        while end > 0 {
            let start = self.last_split(end, stalls);
            stalls = if previous == (start..end) { stalls + 1 } else { 0 };
            previous = start..end;
            if end - start <= 2 {
                if end - start == 2 {
                    self.triangulate_pair(start);
                }
                end = start;
                continue;
            }
            sweeps_left = sweeps_left.checked_sub(1).ok_or(NO_CONVERGENCE)?;
            if n < LARGE {
                let shifts = self.corner_shifts(end, stalls);
                self.sweep(start..end, shifts);
            } else {
                self.deflate_and_sweep(start..end, stalls, workspace)?;
            }
        }
        Ok(())
    }

    /// The start of the block that ends at `end`. Its negligible link to the one before becomes zero.
    fn last_split(&mut self, end: usize, stalls: usize) -> usize {
        // Where the careful test stalls, one rounding error of the whole matrix is small enough.
        let floor = if stalls > 3 * PATIENCE { f64::EPSILON * self.t.peak() } else { UNDERFLOW };
        let t = &mut self.t;
        let is_negligible = |&i: &usize| {
            let size = |row, column| t[(row, column)].rough_magnitude();
            let below = size(i, i - 1);
            let mut neighbours = size(i - 1, i - 1) + size(i, i);
            if neighbours == 0.0 {
                neighbours += if i > 1 { size(i - 1, i - 2) } else { 0.0 };
                neighbours += if i + 1 < end { size(i + 1, i) } else { 0.0 };
            }
            // Ahues and Tisseur's test, that a small eigenvalue hardly moves either.
            let spares_the_eigenvalue = || {
                let gap = (t[(i - 1, i - 1)] - t[(i, i)]).rough_magnitude();
                let scale = below.max(size(i - 1, i)).max(gap).max(size(i, i));
                below * (size(i - 1, i) / scale)
                    <= (f64::EPSILON * size(i, i) * (gap / scale)).max(UNDERFLOW)
            };
            below <= floor || below <= f64::EPSILON * neighbours && spares_the_eigenvalue()
        };
        let start = (1..end).rfind(is_negligible).unwrap_or(0);
        if start > 0 {
            t[(start, start - 1)] = T::of(0.0);
        }
        start
    }

    /// The eigenvalues of the last corner of a block, or now and then an arbitrary pair near them.
    fn corner_shifts(&self, end: usize, stalls: usize) -> [C64; 2] {
        let (t, last) = (&self.t, end - 1);
        if stalls > 0 && stalls.is_multiple_of(PATIENCE) {
            let radius = t[(last, last - 1)].magnitude() + t[(last - 1, last - 2)].magnitude();
            let (centre, step) =
                (t[(last, last)].complex(), C64::from_polar(radius, stalls as f64));
            return [centre + step, centre + step.conj()];
        }
        let shifts = self.pair(last - 1).values;
        if T::IS_REAL && shifts[1].im == 0.0 { [shifts[1]; 2] } else { shifts }
    }

    /// The rows and columns of `t` that a change to the `active` block must reach.
    fn extent(&self, active: &Range<usize>) -> Range<usize> {
        if self.z.rows > 0 { 0..self.t.rows } else { active.clone() }
    }

    /// Completes a similarity by `q` that has been applied within the `window` alone.
    fn apply_outside(
        &mut self,
        q: &Dense<T>,
        window: Range<usize>,
        extent: Range<usize>,
        workspace: &Workspace,
    ) -> Result<(), Failure> {
        let par = workspace.par;
        let mut beside = self.t.view_mut().get_mut(window.clone(), window.end..extent.end);
        beside.copy_from(Dense::product(q.view().adjoint(), beside.as_ref(), par)?.view());
        let above = self.t.view_mut().get_mut(extent.start..window.start, window.clone());
        for mut rows in [above, self.z.view_mut().get_mut(.., window)] {
            rows.copy_from(Dense::product(rows.as_ref(), q.view(), par)?.view());
        }
        Ok(())
    }
}
