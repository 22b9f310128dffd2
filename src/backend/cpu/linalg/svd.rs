//! The singular value decomposition.

use faer::MatMut;
use faer::reborrow::{Reborrow, ReborrowMut};

use super::field::{C64, Field, for_field};
use super::qr::Reflections;
use super::spectral::{self, filled};
use super::stack::{
    Failure, NO_CONVERGENCE, Workspace, finished, finite_peak, for_each_matrix, identities, matrix,
    multiply, normalise, working_copy, working_zeros,
};
use crate::dtype::DType;
use crate::error::Result;
use crate::program::decomposition::Vectors;
use crate::storage::Raw;
use crate::storage::matrices::{batch_of, last_two, stacked, transposed};

pub(super) fn svd(x: &Raw, vectors: Vectors, dtype: DType, is_scaled: bool) -> Result<[Raw; 4]> {
    let ([m, n], batch) = (last_two(x.shape()), batch_of(x));
    if m < n {
        let [u, s, vh, scales] = svd(&transposed(x.clone()), vectors, dtype, is_scaled)?;
        return Ok([transposed(vh), s, transposed(u), scales]);
    }
    let mut a = working_copy(x)?;
    let mut scales = Raw::host_zeros(DType::Float64, if is_scaled { batch } else { &[0] })?;
    let mut s = Raw::host_zeros(DType::Float64, &stacked(batch, &[n]))?;
    let kept = if vectors == Vectors::None { 0 } else { n };
    let mut v = working_zeros(a.dtype(), batch, n, kept)?;
    let mut u = match vectors {
        Vectors::Full => identities(a.dtype(), batch, m)?,
        _ => working_zeros(a.dtype(), batch, m, kept)?,
    };
    if a.size() > 0 {
        let one = for_field!(a, one_svd);
        let arrays = [&mut a, &mut u, &mut s, &mut v, &mut scales];
        for_each_matrix(batch, arrays, 8, &|parts, workspace| one(m, parts, workspace))?;
    }
    // A working array holds transposes already, so `vh` only needs conjugating.
    if v.dtype() == DType::Complex128 {
        v.elements_mut().iter_mut().for_each(|z: &mut C64| *z = z.conj());
    }
    Ok([finished(u, dtype)?, s.cast(dtype.real())?, v.cast(dtype)?, scales])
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
