//! Eigenvalues and eigenvectors.

use super::shapes::square_order;
use crate::array::{Array, raw_of};
use crate::backend;
use crate::dtype::{ElementType, class};
use crate::error::{Result, named};
use crate::ops::ArrayLike;
use crate::program::decomposition::Decomposition;
use crate::storage::Raw;

/// The result of [`eigh`].
#[derive(Clone)]
#[non_exhaustive]
pub struct Eigh<T: ElementType> {
    /// In ascending order.
    pub eigenvalues: Array<T::Real>,
    /// Orthonormal columns, one for each eigenvalue.
    pub eigenvectors: Array<T>,
}
super::debug_fields!(Eigh: eigenvalues, eigenvectors);

/// The result of [`eig`] for matrices of `T`.
#[derive(Clone)]
#[non_exhaustive]
pub struct Eig<T: ElementType> {
    /// In no particular order.
    pub eigenvalues: Array<T::Complex>,
    /// Columns of length 1, one for each eigenvalue.
    pub eigenvectors: Array<T::Complex>,
}
super::debug_fields!(Eig: eigenvalues, eigenvectors);

/// The eigenvalues and eigenvectors of each Hermitian matrix. Only the lower triangle is read.
///
/// ```
/// use xparray::{self as xp, array, linalg};
/// let result = linalg::eigh(array![[3.0, 0.0], [0.0, -1.0]])?;
/// assert_eq!(result.eigenvalues, array![-1.0, 3.0]);
/// assert_eq!(xp::abs(result.eigenvectors)?, array![[0.0, 1.0], [1.0, 0.0]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The matrices must be square.
pub fn eigh<T: class::Floating>(x: impl ArrayLike<T>) -> Result<Eigh<T>> {
    named("eigh", || {
        let (values, vectors) = hermitian(&raw_of(x)?, true)?;
        Ok(Eigh { eigenvalues: Array::adopt(values)?, eigenvectors: Array::adopt(vectors)? })
    })
}

/// The eigenvalues of each Hermitian matrix, in ascending order. Only the lower triangle is read.
///
/// ```
/// use xparray::{array, linalg};
/// assert_eq!(linalg::eigvalsh(array![[3.0, 0.0], [0.0, -1.0]])?, array![-1.0, 3.0]);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The matrices must be square.
pub fn eigvalsh<T: class::Floating>(x: impl ArrayLike<T>) -> Result<Array<T::Real>> {
    Array::produce("eigvalsh", || Ok(hermitian(&raw_of(x)?, false)?.0))
}

/// The eigenvalues and right eigenvectors of each matrix, which are always complex.
///
/// ```
/// use xparray::{self as xp, array, linalg};
/// let result = linalg::eig(array![[2.0, 0.0], [0.0, 2.0]])?;
/// assert_eq!(xp::real(result.eigenvalues)?, array![2.0, 2.0]);
/// assert_eq!(xp::abs(result.eigenvectors)?, array![[1.0, 0.0], [0.0, 1.0]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The matrices must be square.
pub fn eig<T: class::Floating>(x: impl ArrayLike<T>) -> Result<Eig<T>> {
    named("eig", || {
        let (values, vectors) = general(&raw_of(x)?, true)?;
        Ok(Eig { eigenvalues: Array::adopt(values)?, eigenvectors: Array::adopt(vectors)? })
    })
}

/// The eigenvalues of each matrix, which are always complex, in no particular order.
///
/// ```
/// use xparray::{self as xp, array, linalg};
/// let quarter_turn = array![[0.0, -1.0], [1.0, 0.0]];
/// assert_eq!(xp::abs(xp::imag(linalg::eigvals(quarter_turn)?)?)?, array![1.0, 1.0]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The matrices must be square.
pub fn eigvals<T: class::Floating>(x: impl ArrayLike<T>) -> Result<Array<T::Complex>> {
    Array::produce("eigvals", || Ok(general(&raw_of(x)?, false)?.0))
}

fn hermitian(x: &Raw, has_vectors: bool) -> Result<(Raw, Raw)> {
    square_order(x)?;
    backend::decompose::<2>(x, Decomposition::HermitianEigen { has_vectors }).map(Into::into)
}

fn general(x: &Raw, has_vectors: bool) -> Result<(Raw, Raw)> {
    square_order(x)?;
    backend::decompose::<2>(x, Decomposition::Eigen { has_vectors }).map(Into::into)
}

crate::ops::signature::functions! {
    chapter linalg;

    /// The complex eigenvalues and eigenvectors of each matrix.
    #[work(heavy(x.size()))]
    fn linalg.eig(x: Array, /) -> EigResult(eigenvalues, eigenvectors) {
        xp::linalg::eig(x).map(|eig| (eig.eigenvalues, eig.eigenvectors))
    }

    /// The eigenvalues and eigenvectors of each Hermitian matrix.
    #[work(heavy(x.size()))]
    fn linalg.eigh(x: Array, /) -> EigResult(eigenvalues, eigenvectors) {
        xp::linalg::eigh(x).map(|eigh| (eigh.eigenvalues, eigh.eigenvectors))
    }

    /// The complex eigenvalues of each matrix.
    #[work(heavy(x.size()))]
    fn linalg.eigvals(x: Array, /) -> Array { xp::linalg::eigvals(x) }

    /// The eigenvalues of each Hermitian matrix, in ascending order.
    #[work(heavy(x.size()))]
    fn linalg.eigvalsh(x: Array, /) -> Array { xp::linalg::eigvalsh(x) }
}
