//! The singular value decomposition.

use std::ops::RangeFull;

use faer::MatMut;
use faer::reborrow::{Reborrow, ReborrowMut};

use super::field::{Field, for_field};
use super::qr::Reflections;
use super::spectral::{self, filled};
use super::stack::{
    Failure, NO_CONVERGENCE, Workspace, double, finished, finite_peak, floating_shape,
    for_each_matrix, identities, matrix, multiply, normalise, working_copy, working_zeros,
};
use crate::array::{Array, ArrayLike, raw_of};
use crate::backend::cpu::matmul::{batch_of, stacked, transposed};
use crate::dtype::{DType, ElementType, class};
use crate::error::{Result, named};
use crate::ops::linear_algebra::conjugated;
use crate::storage::Raw;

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
fn decompose(x: &Raw, vectors: Vectors, dtype: DType) -> Result<[Raw; 3]> {
    decompose_scaled(x, vectors, dtype, &mut Raw::zeros(DType::Float64, &[0])?)
}

/// Unless `scales` is empty, each matrix is first divided by a power of two, which is stored there.
/// Its singular values can then neither overflow nor underflow.
pub(super) fn decompose_scaled(
    x: &Raw,
    vectors: Vectors,
    dtype: DType,
    scales: &mut Raw,
) -> Result<[Raw; 3]> {
    let ([m, n], batch) = (floating_shape(x)?, batch_of(x));
    if m < n {
        let [u, s, vh] = decompose_scaled(&transposed(x.clone()), vectors, dtype, scales)?;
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
        let arrays = [&mut a, &mut u, &mut s, &mut v, scales];
        for_each_matrix(batch, arrays, 8, &|parts, workspace| one(m, parts, workspace))?;
    }
    // A working array holds transposes already.
    Ok([finished(u, dtype)?, s.cast(dtype.real())?, conjugated(v)?.cast(dtype)?])
}

/// The matrix is at least as tall as it is wide. Any columns of `u` beyond its width are those of
/// the identity, and the rest of `u` is zero below the diagonal.
fn one_svd<T: Field>(
    m: usize,
    [a, u, s, v, kept_scale]: [&mut [f64]; 5],
    workspace: &mut Workspace,
) -> Result<(), Failure> {
    let peak = finite_peak(a).ok_or(Failure::NotFinite)?;
    let (n, scale) = (s.len(), normalise(a, peak));
    let (a, mut left, right) = (matrix::<T>(a, m), matrix::<T>(u, m), matrix::<T>(v, n));
    // Beyond this ratio, it saves time to start with a QR decomposition.
    if 6 * m < 11 * n {
        spectral::singular(a.rb(), s, [left, right], workspace)?;
    } else {
        let (par, zero) = (workspace.par, T::of(0.0));
        let needs = Reflections::<T>::scratch(m, n, left.ncols());
        let mut storage = filled(Reflections::<T>::storage(m, n), zero)?;
        let reflections = Reflections::of(a, &mut storage, par, workspace.scratch(needs)?);
        let mut r = filled(n * n, zero)?;
        let mut r = MatMut::from_column_major_slice_mut(&mut r, n, n);
        reflections.write_r(r.rb_mut());
        let top = left.rb_mut().get_mut(..n, ..right.ncols());
        spectral::singular(r.rb(), s, [top, right], workspace)?;
        if left.ncols() > 0 {
            reflections.apply(left, par, workspace.scratch(needs)?);
        }
    }
    finite_peak(s).and(finite_peak(u)).and(finite_peak(v)).ok_or(NO_CONVERGENCE)?;
    match kept_scale {
        [kept_scale] => *kept_scale = scale,
        _ => multiply(s, scale),
    }
    Ok(())
}
