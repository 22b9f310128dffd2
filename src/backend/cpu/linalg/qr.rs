//! The QR decomposition.
//!
//! `faer`'s own takes a column for dependent when less than `16 m ε` of it is left, which costs a
//! tall matrix many digits. So the reflections are `faer`'s, and the loop over them is ours.

use faer::dyn_stack::{MemStack, StackReq};
use faer::linalg::householder::{
    apply_block_householder_on_the_left_in_place_with_conj as reflect_back_by_block,
    apply_block_householder_sequence_on_the_left_in_place_scratch as reflection_scratch,
    apply_block_householder_sequence_on_the_left_in_place_with_conj as reflect_by_sequence,
    apply_block_householder_transpose_on_the_left_in_place_with_conj as reflect_by_block,
    make_householder_in_place,
};
use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::linalg::qr::no_pivoting::factor::recommended_block_size;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, Conj, MatMut, MatRef, Par};

use super::field::{Field, for_field};
use super::stack::{
    Failure, Workspace, finished, finite_peak, for_each_matrix, identities, matrix, multiply,
    normalise, working_copy, working_zeros,
};
use crate::error::Result;
use crate::storage::Raw;
use crate::storage::matrices::{batch_of, last_two};

/// `q` has `k` columns.
pub(super) fn qr(x: &Raw, k: usize) -> Result<[Raw; 2]> {
    let ([m, n], batch) = (last_two(x.shape()), batch_of(x));
    let mut a = working_copy(x)?;
    let mut r = working_zeros(a.dtype(), batch, k, n)?;
    let mut q = if k == m {
        identities(a.dtype(), batch, m)?
    } else {
        working_zeros(a.dtype(), batch, m, k)?
    };
    if a.size() > 0 {
        let one = for_field!(a, one_qr);
        for_each_matrix(batch, [&mut a, &mut q, &mut r], 4, &|parts, workspace| {
            one(m, parts, workspace)
        })?;
    }
    Ok([finished(q, x.dtype())?, finished(r, x.dtype())?])
}

fn one_qr<T: Field>(
    m: usize,
    [a, q, r]: [&mut [f64]; 3],
    workspace: &mut Workspace,
) -> Result<(), Failure> {
    let peak = finite_peak(a).ok_or(Failure::NotFinite)?;
    // Scaling could flush a small column to zero, so it is kept for the ends of the range.
    let scale = if (1e-100..1e300).contains(&peak) { 1.0 } else { normalise(a, peak.min(1e20)) };
    let (a, mut q, par) = (matrix::<T>(a, m), matrix::<T>(q, m), workspace.par);
    let stack = workspace.scratch(Reflections::<T>::scratch(m, a.ncols(), q.ncols()))?;
    let (mut storage, stack) =
        stack.make_with(Reflections::<T>::storage(m, a.ncols()), |_| T::of(0.0));
    let reflections = Reflections::of(a, &mut storage, par, stack);
    reflections.write_q(q.rb_mut(), par, stack);
    let mut upper = matrix::<T>(r, q.ncols());
    reflections.write_r(upper.rb_mut());
    for i in 0..m.min(upper.ncols()) {
        let (pivot, magnitude) = (upper[(i, i)], upper[(i, i)].magnitude());
        if pivot != T::of(magnitude) {
            let phase = pivot.map_parts(|part| part / magnitude);
            q.rb_mut().col_mut(i).iter_mut().for_each(|element| *element *= phase);
            let row = upper.rb_mut().get_mut(i, i..);
            row.iter_mut().for_each(|element| *element *= phase.conjugate());
            upper[(i, i)] = T::of(magnitude);
        }
    }
    multiply(r, scale);
    Ok(())
}

/// The square `r`, and `right` multiplied by the adjoint of `q`, which is never formed.
pub(super) fn reflected(x: &Raw, right: &Raw) -> Result<[Raw; 2]> {
    let ([m, n], batch) = (last_two(x.shape()), batch_of(x));
    let (mut a, mut b) = (working_copy(x)?, working_copy(right)?);
    let mut r = working_zeros(a.dtype(), batch, n, n)?;
    if a.size() > 0 {
        let one = for_field!(a, one_reflected);
        for_each_matrix(batch, [&mut a, &mut b, &mut r], 2, &|parts, workspace| {
            one(m, parts, workspace)
        })?;
    }
    Ok([finished(r, x.dtype())?, finished(b, x.dtype())?])
}

fn one_reflected<T: Field>(
    m: usize,
    [a, b, r]: [&mut [f64]; 3],
    workspace: &mut Workspace,
) -> Result<(), Failure> {
    let (a, b, par) = (matrix::<T>(a, m), matrix::<T>(b, m), workspace.par);
    let n = a.ncols();
    let stack = workspace.scratch(Reflections::<T>::scratch(m, n, b.ncols()))?;
    let (mut storage, stack) = stack.make_with(Reflections::<T>::storage(m, n), |_| T::of(0.0));
    let reflections = Reflections::of(a, &mut storage, par, stack);
    reflections.apply_adjoint(b, par, stack);
    reflections.write_r(matrix::<T>(r, n));
    Ok(())
}

/// A matrix that has been overwritten with `R` and the Householder reflections that make `Q`.
pub(super) struct Reflections<'a, T> {
    packed: MatMut<'a, T>,
    /// The triangular factor of each block of reflections, side by side.
    factors: MatMut<'a, T>,
}

impl<'a, T: Field> Reflections<'a, T> {
    /// For an `m` by `n` matrix, and for applying `Q` to as many `columns`.
    pub(super) fn scratch(m: usize, n: usize, columns: usize) -> StackReq {
        let block = recommended_block_size::<T>(m, n);
        StackReq::new::<T>(Self::storage(m, n)).and(reflection_scratch::<T>(
            m,
            block,
            n.max(columns),
        ))
    }

    /// The length of the storage that `of` needs.
    pub(super) fn storage(m: usize, n: usize) -> usize {
        recommended_block_size::<T>(m, n) * m.min(n)
    }

    pub(super) fn of(
        mut a: MatMut<'a, T>,
        storage: &'a mut [T],
        par: Par,
        stack: &mut MemStack,
    ) -> Self {
        let (m, n) = a.shape();
        let (block, k) = (recommended_block_size::<T>(m, n), m.min(n));
        let mut factors = MatMut::from_column_major_slice_mut(storage, block, k);
        for j in (0..k).step_by(block) {
            let width = block.min(k - j);
            let (mut panel, rest) = a.rb_mut().get_mut(j.., j..).split_at_col_mut(width);
            let mut factor = factors.rb_mut().get_mut(..width, j..j + width);
            factor_panel(panel.rb_mut(), factor.rb_mut(), par, stack);
            reflect(panel.rb(), factor.rb(), rest, par, stack);
        }
        Reflections { packed: a, factors }
    }

    /// Multiplies `x` by the complete `Q`.
    pub(super) fn apply(&self, x: MatMut<'_, T>, par: Par, stack: &mut MemStack) {
        let basis = self.packed.rb().get(.., ..self.factors.ncols());
        reflect_by_sequence(basis, self.factors.rb(), Conj::No, x, par, stack);
    }

    /// Multiplies `x` by the adjoint of the complete `Q`.
    fn apply_adjoint(&self, mut x: MatMut<'_, T>, par: Par, stack: &mut MemStack) {
        for (j, basis, factor) in self.blocks() {
            reflect(basis, factor, x.rb_mut().get_mut(j.., ..), par, stack);
        }
    }

    /// The first row of each block of reflections, its vectors and its factor.
    fn blocks(&self) -> impl DoubleEndedIterator<Item = (usize, MatRef<'_, T>, MatRef<'_, T>)> {
        let (block, k) = self.factors.shape();
        (0..k).step_by(block).map(move |j| {
            let width = block.min(k - j);
            (
                j,
                self.packed.rb().get(j.., j..j + width),
                self.factors.rb().get(..width, j..j + width),
            )
        })
    }

    /// Writes the first columns of `Q` over a matrix that is zero off its diagonal. A block of
    /// reflections leaves the columns before it as they are.
    fn write_q(&self, mut q: MatMut<'_, T>, par: Par, stack: &mut MemStack) {
        q.rb_mut().diagonal_mut().fill(T::of(1.0));
        for (j, basis, factor) in self.blocks().rev() {
            reflect_back_by_block(
                basis,
                factor,
                Conj::No,
                q.rb_mut().get_mut(j.., j..),
                par,
                stack,
            );
        }
    }

    /// Writes the upper triangle alone.
    pub(super) fn write_r(&self, mut r: MatMut<'_, T>) {
        for j in 0..r.ncols() {
            (0..r.nrows().min(j + 1)).for_each(|i| r[(i, j)] = self.packed[(i, j)]);
        }
    }
}

/// Multiplies `x` by the adjoint of a block of reflections.
fn reflect<T: Field>(
    basis: MatRef<'_, T>,
    factor: MatRef<'_, T>,
    x: MatMut<'_, T>,
    par: Par,
    stack: &mut MemStack,
) {
    if x.ncols() > 0 {
        reflect_by_block(basis, factor, Conj::Yes, x, par, stack);
    }
}

/// Halves the panel until it is one column, so that most of the work is in matrix products.
fn factor_panel<T: Field>(
    panel: MatMut<'_, T>,
    mut factor: MatMut<'_, T>,
    par: Par,
    stack: &mut MemStack,
) {
    let (width, half) = (panel.ncols(), panel.ncols() / 2);
    if width == 1 {
        let (mut head, tail) = panel.col_mut(0).split_at_row_mut(1);
        factor[(0, 0)] = T::of(make_householder_in_place(&mut head[0], tail).tau);
        return;
    }
    let (mut left, mut right) = panel.split_at_col_mut(half);
    let (mut left_factor, mut overlap, _, right_factor) = factor.split_at_mut(half, half);
    factor_panel(left.rb_mut(), left_factor.rb_mut(), par, stack);
    reflect(left.rb(), left_factor.rb(), right.rb_mut(), par, stack);
    factor_panel(right.rb_mut().get_mut(half.., ..), right_factor, par, stack);
    // Above its diagonal, the factor holds the inner products of the reflections' vectors.
    let (left, right, one) = (left.rb(), right.rb(), T::of(1.0));
    triangular::matmul(
        overlap.rb_mut(),
        BlockStructure::Rectangular,
        Accum::Replace,
        left.get(half..width, ..).adjoint(),
        BlockStructure::Rectangular,
        right.get(half..width, ..),
        BlockStructure::UnitTriangularLower,
        one,
        par,
    );
    matmul(overlap, Accum::Add, left.get(width.., ..).adjoint(), right.get(width.., ..), one, par);
}
