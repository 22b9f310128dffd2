//! The singular values and eigenvalues of one matrix, with their vectors.
//!
//! `faer` reduces a matrix to bidiagonal, tridiagonal or Hessenberg form, and multiplies. The
//! iterations are ours, since those of `faer` 0.24 go wrong where values repeat, and do not always
//! say when they give up.

mod balance;
mod bidiagonal;
mod dense;
mod dqds;
mod eigenvectors;
mod general;
mod hermitian;
mod merge;
mod reduction;
mod rotation;
mod schur;
mod secular;
mod singular;
mod tridiagonal;

pub(super) use dense::filled;
pub(super) use general::general;
pub(super) use hermitian::hermitian;
pub(super) use singular::singular;

/// In a matrix whose largest element is near 1, anything smaller counts as zero: its own rounding
/// error would underflow.
const UNDERFLOW: f64 = f64::MIN_POSITIVE / f64::EPSILON;

#[cfg(test)]
mod tests {
    use faer::Par;

    use super::dense::Dense;
    use super::{bidiagonal, schur::Schur, tridiagonal};
    use crate::backend::cpu::linalg::stack::{Failure, Workspace};

    /// No finite matrix is known to stall, and NaN never gets this far, so it stands in for one.
    #[test]
    fn an_iteration_that_does_not_converge_gives_up() {
        let gave_up = |outcome| matches!(outcome, Err(Failure::Because(_)));
        let [mut u, mut v] = [(); 2].map(|()| Dense::zeros(0, 3).ok().unwrap());
        let (d, e) = ([1.0; 3], [f64::NAN; 2]);
        assert!(gave_up(tridiagonal::solve(&mut { d }, &mut { e }, u.view_mut(), Par::Seq)));
        let vectors = [u.view_mut(), v.view_mut()];
        assert!(gave_up(bidiagonal::solve(&mut { d }, &mut { e }, vectors, Par::Seq)));
        let a = Dense::from_fn(3, 3, |i, j| if i == j + 1 { f64::NAN } else { 0.0 }).ok().unwrap();
        assert!(gave_up(Schur::of(a, false, &mut Workspace::new(Par::Seq)).map(drop)));
    }
}
