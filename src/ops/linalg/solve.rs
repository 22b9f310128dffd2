//! Linear systems, inverses and determinants.

use super::shapes::square_order;
use crate::array::{Array, raw_of};
use crate::backend;
use crate::dtype::{Class, ElementType, Promote, class};
use crate::error::{Result, Tuple, bail, named};
use crate::ops::ArrayLike;
use crate::ops::linear_algebra::common_dtype;
use crate::program::decomposition::{Decomposition, Triangle};
use crate::storage::matrices::{batch_of, last_two, stacked};
use crate::storage::{Raw, layout};

/// The `x` for which `matmul(x1, x)` is `x2`.
///
/// An `x2` with one axis is a vector. Otherwise it is a stack of matrices, each column a
/// right-hand side, and the stacks broadcast.
///
/// ```
/// use xparray::{array, linalg};
/// let a = array![[2.0, 1.0], [0.0, 4.0]];
/// assert_eq!(linalg::solve(&a, array![4.0, 8.0])?, array![1.0, 2.0]);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The matrices of `x1` must be square, not singular, and have as many rows as those of `x2`.
pub fn solve<T: class::Floating + Promote<U>, U: class::Floating>(
    x1: impl ArrayLike<T>,
    x2: impl ArrayLike<U>,
) -> Result<Array<T::Output>> {
    Array::produce("solve", || solve_each(raw_of(x1)?, raw_of(x2)?, None))
}

/// Reads all of each matrix, or one triangle.
pub(super) fn solve_each(a: Raw, x2: Raw, triangle: Option<Triangle>) -> Result<Raw> {
    let dtype = common_dtype(&a, &x2, Class::Floating)?;
    let n = square_order(&a)?;
    let (shape1, shape2) = (Tuple(a.shape()), Tuple(x2.shape()));
    let b = if x2.ndim() == 1 { x2.clone().expanded(1)? } else { x2.clone() };
    if b.ndim() == 0 || last_two(b.shape())[0] != n {
        bail!(Shape, "shape {shape1} needs right-hand sides of {n} rows, not shape {shape2}");
    }
    let Ok(batch) = layout::broadcast_shapes([batch_of(&a), batch_of(&b)].into_iter()) else {
        bail!(Shape, "the stacks of shapes {shape1} and {shape2} do not broadcast");
    };
    let b = b.cast(dtype)?.broadcast_to(&stacked(&batch, &[n, last_two(b.shape())[1]]))?;
    // One matrix is factored once, and all the columns of the stack are its right-hand sides.
    let is_shared = a.size() == n * n && !batch.contains(&0);
    let a = if is_shared { a } else { a.broadcast_to(&stacked(&batch, &[n, n]))? };
    let kind = match triangle {
        Some(triangle) => Decomposition::Substitute { right: &b, triangle },
        None => Decomposition::Solve { right: &b },
    };
    let [x] = backend::decompose(&a.cast(dtype)?, kind)?;
    Ok(if x2.ndim() == 1 { x.indexed(batch.len() + 1, 0) } else { x })
}

/// The inverse of each matrix. To apply an inverse, [`solve`] is faster and more accurate.
///
/// ```
/// use xparray::{array, linalg};
/// assert_eq!(linalg::inv(array![[2.0, 1.0], [0.0, 4.0]])?, array![[0.5, -0.125], [0.0, 0.25]]);
///
/// let error = linalg::inv(array![[[1.0]], [[0.0]]]).unwrap_err();
/// assert_eq!(error.to_string(), "inv: the matrix at index (1,) is singular");
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The matrices must be square, and not singular.
pub fn inv<T: class::Floating>(x: impl ArrayLike<T>) -> Result<Array<T>> {
    Array::produce("inv", || inverse(&raw_of(x)?))
}

pub(super) fn inverse(x: &Raw) -> Result<Raw> {
    square_order(x)?;
    backend::decompose(x, Decomposition::Inverse).map(|[inverse]| inverse)
}

/// The determinant of each matrix; 1 for an empty one.
///
/// ```
/// use xparray::{array, linalg};
/// assert_eq!(linalg::det(array![[0.0, 2.0], [3.0, 1.0]])?.item()?, -6.0);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The matrices must be square.
pub fn det<T: class::Floating>(x: impl ArrayLike<T>) -> Result<Array<T>> {
    Array::produce("det", || Ok(determinants(&raw_of(x)?, false)?.0))
}

/// The result of [`slogdet`]. The determinant is `sign * exp(logabsdet)`.
#[derive(Clone)]
#[non_exhaustive]
pub struct Slogdet<T: ElementType> {
    /// Of magnitude 1, or 0 for a singular matrix.
    pub sign: Array<T>,
    /// The natural logarithm of the determinant's magnitude.
    pub logabsdet: Array<T::Real>,
}
super::debug_fields!(Slogdet: sign, logabsdet);

/// The sign and logarithm of each determinant, even where that would overflow or underflow.
///
/// ```
/// use xparray::{array, linalg};
/// let result = linalg::slogdet(array![[-1e300, 0.0], [0.0, 1e300]])?;
/// assert_eq!(result.sign.item()?, -1.0);
/// assert_eq!(f64::round(result.logabsdet.item()?), 1382.0);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The matrices must be square.
pub fn slogdet<T: class::Floating>(x: impl ArrayLike<T>) -> Result<Slogdet<T>> {
    named("slogdet", || {
        let (sign, logarithm) = determinants(&raw_of(x)?, true)?;
        Ok(Slogdet { sign: Array::adopt(sign)?, logabsdet: Array::adopt(logarithm)? })
    })
}

/// The determinants; or, if `is_split`, their signs and logarithms.
fn determinants(x: &Raw, is_split: bool) -> Result<(Raw, Raw)> {
    square_order(x)?;
    backend::decompose::<2>(x, Decomposition::Determinant { is_split }).map(Into::into)
}

crate::ops::signature::functions! {
    chapter linalg;

    /// The determinant of each matrix.
    #[work(heavy(x.size()))]
    fn linalg.det(x: Array, /) -> Array { xp::linalg::det(x) }

    /// The inverse of each matrix. A singular one raises LinAlgError.
    #[work(heavy(x.size()))]
    fn linalg.inv(x: Array, /) -> Array { xp::linalg::inv(x) }

    /// The sign of each determinant, and the log of its magnitude.
    #[work(heavy(x.size()))]
    fn linalg.slogdet(x: Array, /) -> SlogdetResult(sign, logabsdet) {
        xp::linalg::slogdet(x).map(|slogdet| (slogdet.sign, slogdet.logabsdet))
    }

    /// The x for which x1 @ x is x2. A singular matrix raises LinAlgError.
    #[work(heavy(largest_size([x1, x2])))]
    fn linalg.solve(x1: Array, x2: Array, /) -> Array { xp::linalg::solve(x1, x2) }
}
