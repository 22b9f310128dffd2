//! The singular value decomposition.

use std::ops::RangeFull;

use faer::dyn_stack::{MemStack, StackReq};
use faer::linalg::svd::{self as faer_svd, ComputeSvdVectors};
use faer::perm::swap_cols_idx;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{MatMut, MatRef, Par};

use super::field::{Field, for_field};
use super::qr::Reflections;
use super::stack::{
    Failure, NO_CONVERGENCE, Workspace, double, finished, finite_peak, floating_shape,
    for_each_matrix, identities, matrix, normalise, working_copy, working_zeros,
};
use crate::array::{Array, ArrayLike, raw_of};
use crate::dtype::{DType, ElementType, class};
use crate::engine::matmul::{batch_of, stacked, transposed};
use crate::error::{Result, named};
use crate::ops::linear_algebra::conjugated;
use crate::raw::Raw;

/// The keyword of [`svd`]: `..` for full matrices, or [`full_matrices`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct SvdOptions {
    full_matrices: bool,
}

/// Whether [`svd`] makes `u` and `vh` square, or keeps one vector for each singular value.
///
/// ```
/// use xparray::{array, linalg};
/// let svd = linalg::svd(array![[3.0], [4.0]], linalg::full_matrices(false))?;
/// assert_eq!(svd.u.shape(), [2, 1]);
/// # Ok::<(), xparray::Error>(())
/// ```
pub fn full_matrices(full_matrices: bool) -> SvdOptions {
    SvdOptions { full_matrices }
}

impl From<RangeFull> for SvdOptions {
    fn from(_: RangeFull) -> Self {
        full_matrices(true)
    }
}

/// The result of [`svd`].
#[derive(Clone)]
#[non_exhaustive]
pub struct Svd<T: ElementType> {
    /// The left singular vectors, as columns.
    pub u: Array<T>,
    /// The singular values, in descending order.
    pub s: Array<T::Real>,
    /// The conjugates of the right singular vectors, as rows.
    pub vh: Array<T>,
}
super::debug_fields!(Svd: u, s, vh);

/// Each matrix as `u diag(s) vh`, with orthonormal columns in `u` and orthonormal rows in `vh`.
///
/// ```
/// use xparray::{self as xp, array, linalg::{self, Svd}};
/// let x = array![[0.0, 2.0], [-3.0, 0.0]];
/// let Svd { u, s, vh, .. } = linalg::svd(&x, ..)?;
/// assert_eq!(s, array![3.0, 2.0]);
/// assert_eq!(xp::matmul(u * s, vh)?, x);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The array must have at least two axes.
pub fn svd<T: class::Floating>(
    x: impl ArrayLike<T>,
    options: impl Into<SvdOptions>,
) -> Result<Svd<T>> {
    named("svd", || {
        let x = raw_of(x)?;
        let vectors = if options.into().full_matrices { Vectors::Full } else { Vectors::Thin };
        let [u, s, vh] = decompose(&x, vectors, x.dtype())?;
        Ok(Svd { u: Array::adopt(u)?, s: Array::adopt(s)?, vh: Array::adopt(vh)? })
    })
}

/// The singular values of each matrix, in descending order.
///
/// ```
/// use xparray::{array, linalg};
/// assert_eq!(linalg::svdvals(array![[0.0, 2.0], [-3.0, 0.0]])?, array![3.0, 2.0]);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The array must have at least two axes.
pub fn svdvals<T: class::Floating>(x: impl ArrayLike<T>) -> Result<Array<T::Real>> {
    Array::produce("svdvals", || {
        let x = raw_of(x)?;
        singular_values(&x)?.cast(x.dtype().real())
    })
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Vectors {
    None,
    Thin,
    Full,
}

/// In double precision.
pub(super) fn singular_values(x: &Raw) -> Result<Raw> {
    let [_, s, _] = decompose(x, Vectors::None, double(x.dtype()))?;
    Ok(s)
}

/// `u`, `s` and `vh`, rounded to the precision of `dtype`.
pub(super) fn decompose(x: &Raw, vectors: Vectors, dtype: DType) -> Result<[Raw; 3]> {
    let ([m, n], batch) = (floating_shape(x)?, batch_of(x));
    if m < n {
        let [u, s, vh] = decompose(&transposed(x.clone()), vectors, dtype)?;
        return Ok([transposed(vh), s, transposed(u)]);
    }
    let mut a = working_copy(x)?;
    let mut s = Raw::zeros(DType::Float64, &stacked(batch, &[n]))?;
    let kept = if vectors == Vectors::None { 0 } else { n };
    let mut v = working_zeros(a.dtype(), batch, n, kept)?;
    let mut u = match vectors {
        Vectors::Full => identities(a.dtype(), batch, m)?,
        _ => working_zeros(a.dtype(), batch, m, kept)?,
    };
    if a.size() > 0 {
        let one = for_field!(a, one_svd);
        let arrays = [&mut a, &mut u, &mut s, &mut v];
        for_each_matrix(batch, arrays, 8, &|parts, workspace| one(m, parts, workspace))?;
    }
    // A working array holds transposes already.
    Ok([finished(u, dtype)?, s.cast(dtype.real())?, conjugated(v)?.cast(dtype)?])
}

/// The matrix is at least as tall as it is wide. Any columns of `u` beyond its width are those of
/// the identity, and the rest of `u` is zero below the diagonal.
pub(super) fn one_svd<T: Field>(
    m: usize,
    [a, u, s, v]: [&mut [f64]; 4],
    workspace: &mut Workspace,
) -> Result<(), Failure> {
    let peak = finite_peak(a).ok_or(Failure::NotFinite)?;
    let scale = normalise(a, peak);
    let (n, par, zero) = (s.len(), workspace.par, |_| T::of(0.0));
    let (a, mut u, v) = (matrix::<T>(a, m), matrix::<T>(u, m), matrix::<T>(v, n));
    // Beyond this ratio `faer` would start with its own QR decomposition. See `qr` for why not.
    if 6 * m < 11 * n {
        let stack = workspace.scratch(squarish_scratch::<T>(m, n, u.ncols(), par))?;
        squarish(a.rb(), u, s, v, par, stack)?;
    } else {
        let needs = squarish_scratch::<T>(n, n, v.ncols(), par).and(StackReq::new::<T>(n * n));
        let stack = workspace.scratch(needs.and(Reflections::<T>::scratch(m, n, u.ncols())))?;
        let (mut storage, stack) = stack.make_with(Reflections::<T>::storage(m, n), zero);
        let (mut r, stack) = stack.make_with(n * n, zero);
        let mut r = MatMut::from_column_major_slice_mut(&mut r, n, n);
        let reflections = Reflections::of(a, &mut storage, par, stack);
        reflections.write_r(r.rb_mut());
        squarish(r.rb(), u.rb_mut().get_mut(..n, ..v.ncols()), s, v, par, stack)?;
        if u.ncols() > 0 {
            reflections.apply(u, par, stack);
        }
    }
    s.iter_mut().for_each(|value| *value *= scale);
    Ok(())
}

fn squarish_scratch<T: Field>(m: usize, n: usize, u_columns: usize, par: Par) -> StackReq {
    let vectors = if u_columns == 0 { ComputeSvdVectors::No } else { ComputeSvdVectors::Full };
    faer_svd::svd_scratch::<T>(m, n, vectors, vectors, par, Default::default())
        .and(StackReq::new::<T>(n))
}

fn squarish<T: Field>(
    a: MatRef<'_, T>,
    mut u: MatMut<'_, T>,
    s: &mut [f64],
    mut v: MatMut<'_, T>,
    par: Par,
    stack: &mut MemStack,
) -> Result<(), Failure> {
    let (mut values, stack) = stack.make_with(s.len(), |_| T::of(0.0));
    let diagonal = faer::ColMut::from_slice_mut(&mut values).as_diagonal_mut();
    let (left, right) = (v.ncols() > 0).then(|| (u.rb_mut(), v.rb_mut())).unzip();
    faer_svd::svd(a, diagonal, left, right, par, stack, Default::default())
        .map_err(|_| NO_CONVERGENCE)?;
    s.iter_mut().zip(&*values).for_each(|(to, from)| *to = from.real_part());
    put_in_order(s, u, v);
    Ok(())
}

/// `faer` can leave singular values at the level of rounding errors negative, or out of order.
fn put_in_order<T: Field>(s: &mut [f64], mut u: MatMut<'_, T>, mut v: MatMut<'_, T>) {
    let has_vectors = v.ncols() > 0;
    for next in 0..s.len() {
        if s[next].is_sign_negative() {
            s[next] = -s[next];
            if has_vectors {
                v.rb_mut().col_mut(next).iter_mut().for_each(|x| *x = x.map_parts(|part| -part));
            }
        }
        let mut place = next;
        while place > 0 && s[place - 1] < s[place] {
            s.swap(place - 1, place);
            if has_vectors {
                swap_cols_idx(u.rb_mut(), place - 1, place);
                swap_cols_idx(v.rb_mut(), place - 1, place);
            }
            place -= 1;
        }
    }
}
