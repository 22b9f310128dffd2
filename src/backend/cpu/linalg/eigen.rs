//! Eigenvalues and eigenvectors.

use faer::reborrow::Reborrow;

use super::field::{Field, for_field};
use super::spectral;
use super::stack::{
    Failure, NO_CONVERGENCE, Workspace, finished, finite_peak, for_each_matrix,
    keep_hermitian_part, matrix, multiply, normalise, working_copy, working_zeros,
};
use crate::dtype::DType;
use crate::error::Result;
use crate::storage::Raw;
use crate::storage::matrices::{batch_of, last_two, stacked};

/// Takes the matrix, its eigenvalues, and its eigenvectors or nothing.
type Solver = fn(usize, [&mut [f64]; 3], &mut Workspace) -> Result<(), Failure>;

pub(super) fn hermitian(x: &Raw, has_vectors: bool) -> Result<[Raw; 2]> {
    let a = working_copy(x)?;
    let (solver, dtypes) = (for_field!(a, one_hermitian), [DType::Float64, a.dtype()]);
    let (values, vectors) = decompose(a, dtypes, has_vectors, solver)?;
    Ok([values.cast(x.dtype().real())?, finished(vectors, x.dtype())?])
}

pub(super) fn general(x: &Raw, has_vectors: bool) -> Result<[Raw; 2]> {
    let a = working_copy(x)?;
    let solver = for_field!(a, one_general);
    let (values, vectors) = decompose(a, [DType::Complex128; 2], has_vectors, solver)?;
    Ok([values.cast(x.dtype().complex())?, finished(vectors, x.dtype().complex())?])
}

fn decompose(
    mut a: Raw,
    dtypes: [DType; 2],
    has_vectors: bool,
    solver: Solver,
) -> Result<(Raw, Raw)> {
    let ([n, _], batch) = (last_two(a.shape()), stacked(batch_of(&a), &[]));
    let mut values = Raw::host_zeros(dtypes[0], &stacked(&batch, &[n]))?;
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
