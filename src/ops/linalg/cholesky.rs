//! The Cholesky decomposition.

use std::ops::RangeFull;

use super::shapes::square_order;
use crate::array::{Array, raw_of};
use crate::backend;
use crate::dtype::class;
use crate::error::Result;
use crate::ops::ArrayLike;
use crate::program::decomposition::Decomposition;
use crate::storage::Raw;
use crate::storage::matrices::transposed;

/// The keyword of [`cholesky`]: `..` for the lower factor, or [`upper`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct CholeskyOptions {
    upper: bool,
}

/// Whether [`cholesky`] gives the upper factor.
///
/// ```
/// use xparray::{array, linalg};
/// let x = array![[4.0, 2.0], [2.0, 10.0]];
/// assert_eq!(linalg::cholesky(&x, linalg::upper(true))?, array![[2.0, 1.0], [0.0, 3.0]]);
/// # Ok::<(), xparray::Error>(())
/// ```
pub fn upper(upper: bool) -> CholeskyOptions {
    CholeskyOptions { upper }
}

impl From<RangeFull> for CholeskyOptions {
    fn from(_: RangeFull) -> Self {
        upper(false)
    }
}

/// The lower triangular `L` for which each Hermitian matrix is `L Lᴴ`, or the upper `Lᴴ`.
///
/// Only the triangle that is asked for is read.
///
/// ```
/// use xparray::{array, linalg};
/// let x = array![[4.0, 2.0], [2.0, 10.0]];
/// assert_eq!(linalg::cholesky(&x, ..)?, array![[2.0, 0.0], [1.0, 3.0]]);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The matrices must be square and positive definite.
pub fn cholesky<T: class::Floating>(
    x: impl ArrayLike<T>,
    options: impl Into<CholeskyOptions>,
) -> Result<Array<T>> {
    Array::produce("cholesky", || cholesky_raw(raw_of(x)?, options.into().upper))
}

fn cholesky_raw(x: Raw, upper: bool) -> Result<Raw> {
    square_order(&x)?;
    // The upper factor is the transpose of the lower factor of the transpose.
    let oriented = |x| if upper { transposed(x) } else { x };
    let [factor] = backend::decompose(&oriented(x), Decomposition::Cholesky)?;
    Ok(oriented(factor))
}

crate::ops::signature::functions! {
    chapter linalg;

    /// The triangular factor of each Hermitian, positive definite matrix.
    #[work(heavy(x.size()))]
    fn linalg.cholesky(x: Array, /, *, upper: bool = False) -> Array {
        xp::linalg::cholesky(x, xp::linalg::upper(upper))
    }
}
