//! The singular value decomposition.

use std::ops::RangeFull;

use super::shapes::floating_shape;
use crate::array::{Array, raw_of};
use crate::backend;
use crate::dtype::{DType, ElementType, class};
use crate::error::{Result, named};
use crate::ops::ArrayLike;
use crate::program::decomposition::{Decomposition, Vectors, double};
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

/// In double precision.
pub(super) fn singular_values(x: &Raw) -> Result<Raw> {
    let [_, s, _] = decompose(x, Vectors::None, double(x.dtype()))?;
    Ok(s)
}

/// `u`, `s` and `vh`, rounded to the precision of `dtype`.
fn decompose(x: &Raw, vectors: Vectors, dtype: DType) -> Result<[Raw; 3]> {
    floating_shape(x)?;
    let kind = Decomposition::Singular { vectors, dtype, is_scaled: false };
    backend::decompose(x, kind).map(|[u, s, vh, _]| [u, s, vh])
}

crate::ops::signature::functions! {
    chapter linalg;

    /// The singular value decomposition of each matrix.
    #[work(heavy(x.size()))]
    fn linalg.svd(x: Array, /, *, full_matrices: bool = True) -> SVDResult(U, S, Vh) {
        let svd = xp::linalg::svd(x, xp::linalg::full_matrices(full_matrices))?;
        Ok((svd.u, svd.s, svd.vh))
    }

    /// The singular values of each matrix, in descending order.
    #[work(heavy(x.size()))]
    fn linalg.svdvals(x: Array, /) -> Array { xp::linalg::svdvals(x) }
}
