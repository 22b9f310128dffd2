//! Eigenvalues and eigenvectors.

use faer::reborrow::Reborrow;

use super::field::{Field, for_field};
use super::spectral;
use super::stack::{
    Failure, NO_CONVERGENCE, Workspace, finished, finite_peak, for_each_matrix,
    keep_hermitian_part, matrix, multiply, normalise, square_order, working_copy, working_zeros,
};
use crate::array::{Array, ArrayLike, raw_of};
use crate::backend::cpu::matmul::{batch_of, stacked};
use crate::dtype::{DType, ElementType, class};
use crate::error::{Result, named};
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

/// Takes the matrix, its eigenvalues, and its eigenvectors or nothing.
type Solver = fn(usize, [&mut [f64]; 3], &mut Workspace) -> Result<(), Failure>;

fn hermitian(x: &Raw, has_vectors: bool) -> Result<(Raw, Raw)> {
    square_order(x)?;
    let a = working_copy(x)?;
    let (solver, dtypes) = (for_field!(a, one_hermitian), [DType::Float64, a.dtype()]);
    let (values, vectors) = decompose(a, dtypes, has_vectors, solver)?;
    Ok((values.cast(x.dtype().real())?, finished(vectors, x.dtype())?))
}

fn general(x: &Raw, has_vectors: bool) -> Result<(Raw, Raw)> {
    square_order(x)?;
    let a = working_copy(x)?;
    let solver = for_field!(a, one_general);
    let (values, vectors) = decompose(a, [DType::Complex128; 2], has_vectors, solver)?;
    Ok((values.cast(x.dtype().complex())?, finished(vectors, x.dtype().complex())?))
}

fn decompose(
    mut a: Raw,
    dtypes: [DType; 2],
    has_vectors: bool,
    solver: Solver,
) -> Result<(Raw, Raw)> {
    let (n, batch) = (square_order(&a)?, stacked(batch_of(&a), &[]));
    let mut values = Raw::zeros(dtypes[0], &stacked(&batch, &[n]))?;
    let mut vectors = working_zeros(dtypes[1], &batch, n, if has_vectors { n } else { 0 })?;
    if a.size() > 0 {
        let arrays = [&mut a, &mut values, &mut vectors];
        for_each_matrix(&batch, arrays, 8, &|parts, workspace| solver(n, parts, workspace))?;
    }
    Ok((values, vectors))
}

fn one_hermitian<T: Field>(
    n: usize,
    [a, values, vectors]: [&mut [f64]; 3],
    workspace: &mut Workspace,
) -> Result<(), Failure> {
    keep_hermitian_part::<T>(a, n);
    let peak = finite_peak(a).ok_or(Failure::NotFinite)?;
    let scale = normalise(a, peak);
    spectral::hermitian(matrix::<T>(a, n).rb(), values, matrix(vectors, n), workspace)?;
    finite_peak(values).and(finite_peak(vectors)).ok_or(NO_CONVERGENCE)?;
    multiply(values, scale);
    Ok(())
}

fn one_general<T: Field>(
    n: usize,
    [a, values, vectors]: [&mut [f64]; 3],
    workspace: &mut Workspace,
) -> Result<(), Failure> {
    finite_peak(a).ok_or(Failure::NotFinite)?;
    let complex_values = bytemuck::cast_slice_mut(values);
    spectral::general(matrix::<T>(a, n).rb(), complex_values, matrix(vectors, n), workspace)?;
    // An eigenvalue may overflow, but NaN means that something broke down.
    let is_broken = values.iter().chain(&*vectors).any(|part| part.is_nan());
    if is_broken { Err(NO_CONVERGENCE) } else { Ok(()) }
}
