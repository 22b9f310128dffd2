//! What is computed from each matrix of a stack, in double precision.

use crate::dtype::DType;
use crate::error::{Error, ErrorKind, Tuple};
use crate::storage::{Dims, Raw};

/// Each lists its results, which are rounded to the precision of the input unless it says otherwise.
/// One that was not asked for is empty. A matrix that is not finite gives NaN throughout.
#[derive(Clone, Copy)]
pub(crate) enum Decomposition<'a> {
    /// The lower factor, from the lower triangle.
    Cholesky,
    /// `q` with so many columns, and `r`.
    Qr {
        columns: usize,
    },
    /// The solutions for right-hand sides of the same dtype. The input is a stack like theirs, or
    /// one matrix for all.
    Solve {
        right: &'a Raw,
    },
    /// As `Solve`, from one triangle. What is not finite spreads only as far as arithmetic takes it.
    Substitute {
        right: &'a Raw,
        triangle: Triangle,
    },
    /// For finite matrices that are at least as tall as wide: the square `r` of a QR decomposition,
    /// and a stack of the same dtype multiplied by the adjoint of its complete `q`.
    Reflect {
        right: &'a Raw,
    },
    Inverse,
    /// The determinants and nothing; or, if `is_split`, their signs and logarithms.
    Determinant {
        is_split: bool,
    },
    /// Ascending eigenvalues, and eigenvectors, from the lower triangle.
    HermitianEigen {
        has_vectors: bool,
    },
    /// Complex eigenvalues and eigenvectors.
    Eigen {
        has_vectors: bool,
    },
    /// `u`, `s` and `vh` in the precision of `dtype`, and scales. If `is_scaled`, each matrix is
    /// first divided by its scale, a power of two, so that `s` can neither overflow nor underflow.
    Singular {
        vectors: Vectors,
        dtype: DType,
        is_scaled: bool,
    },
}

impl<'a> Decomposition<'a> {
    /// The second operand, if there is one.
    pub(crate) fn right(&mut self) -> Option<&mut &'a Raw> {
        match self {
            Self::Solve { right } | Self::Substitute { right, .. } | Self::Reflect { right } => {
                Some(right)
            }
            _ => None,
        }
    }
}

/// The part of a square matrix that is read.
#[derive(Clone, Copy)]
pub(crate) struct Triangle {
    pub is_lower: bool,
    pub has_unit_diagonal: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Vectors {
    None,
    Thin,
    Full,
}

pub(crate) fn double(dtype: DType) -> DType {
    if dtype == dtype.real() { DType::Float64 } else { DType::Complex128 }
}

/// `place` counts the matrices in row-major order.
pub(crate) fn matrix_error(batch: &[usize], mut place: usize, reason: &str) -> Error {
    let mut index = Dims::from_slice(batch);
    for len in index.iter_mut().rev() {
        (*len, place) = (place % *len, place / *len);
    }
    let at = if batch.is_empty() { String::new() } else { format!(" at index {}", Tuple(&index)) };
    Error::new(ErrorKind::LinAlg, format!("the matrix{at} {reason}"))
}
