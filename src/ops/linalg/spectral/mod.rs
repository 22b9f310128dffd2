//! The singular values and eigenvalues of one matrix, with their vectors.
//!
//! `faer` reduces a matrix to bidiagonal, tridiagonal or Hessenberg form, and multiplies. The
//! iterations are ours, since those of `faer` 0.24 go wrong where values repeat, and do not always
//! say when they give up.

mod balance;
mod bidiagonal;
mod dense;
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
