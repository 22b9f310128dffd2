//! The Cholesky decomposition.

use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};

use super::field::{Field, for_field};
use super::lu::{subtract_multiple, with_constant_order};
use super::stack::{
    Failure, Workspace, finished, finite_peak, for_each_matrix, keep_hermitian_part, matrix,
    working_copy,
};
use crate::error::Result;
use crate::storage::Raw;
use crate::storage::matrices::{batch_of, last_two};

/// Up to this order, a plain loop is faster than `faer`'s blocks.
const LARGEST_SMALL: usize = 8;

pub(super) fn cholesky(x: &Raw) -> Result<Raw> {
    let ([n, _], mut a) = (last_two(x.shape()), working_copy(x)?);
    if a.size() > 0 {
        let factor = for_field!(a, factor);
        for_each_matrix(batch_of(x), [&mut a], 1, &|[a], workspace| factor(n, a, workspace))?;
    }
    finished(a, x.dtype())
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
