//! The Cholesky decomposition.

use std::ops::RangeFull;

use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};

use super::field::{Field, for_field};
use super::lu::{subtract_multiple, with_constant_order};
use super::stack::{
    Failure, Workspace, finished, finite_peak, for_each_matrix, keep_hermitian_part, matrix,
    square_order, working_copy,
};
use crate::array::{Array, ArrayLike, raw_of};
use crate::backend::cpu::matmul::{batch_of, transposed};
use crate::dtype::class;
use crate::error::Result;
use crate::storage::Raw;

/// Up to this order, a plain loop is faster than `faer`'s blocks.
const LARGEST_SMALL: usize = 8;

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
    let n = square_order(&x)?;
    // The upper factor is the transpose of the lower factor of the transpose.
    let oriented = |x| if upper { transposed(x) } else { x };
    let mut a = working_copy(&oriented(x.clone()))?;
    if a.size() > 0 {
        let factor = for_field!(a, factor);
        for_each_matrix(batch_of(&x), [&mut a], 1, &|[a], workspace| factor(n, a, workspace))?;
    }
    finished(a, x.dtype()).map(oriented)
}

fn factor<T: Field>(n: usize, a: &mut [f64], workspace: &mut Workspace) -> Result<(), Failure> {
    keep_hermitian_part::<T>(a, n);
    finite_peak(a).ok_or(Failure::NotFinite)?;
    let is_definite = if n <= LARGEST_SMALL {
        with_constant_order!(n, n => factor_small::<T>(n, bytemuck::cast_slice_mut(a)))
    } else {
        let par = workspace.par;
        let stack =
            workspace.scratch(cholesky_in_place_scratch::<T>(n, par, Default::default()))?;
        let outcome = cholesky_in_place(
            matrix::<T>(a, n),
            Default::default(),
            par,
            stack,
            Default::default(),
        );
        keep_hermitian_part::<T>(a, n);
        outcome.is_ok()
    };
    if is_definite { Ok(()) } else { Err(Failure::Because("is not positive definite")) }
}

#[inline(always)]
fn factor_small<T: Field>(n: usize, a: &mut [T]) -> bool {
    for j in 0..n {
        let (done, rest) = a[..n * n].split_at_mut(j * n);
        let column = &mut rest[j..n];
        for earlier in done.chunks_exact(n) {
            subtract_multiple(column, &earlier[j..], earlier[j].conjugate());
        }
        let root = column[0].real_part().sqrt();
        if root == 0.0 || root.is_nan() {
            return false;
        }
        column[0] = T::of(root);
        column[1..].iter_mut().for_each(|element| *element = element.map_parts(|part| part / root));
    }
    true
}
