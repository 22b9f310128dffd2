//! Decompositions and solvers, on `faer`'s products and reductions.

mod cholesky;
mod eigen;
mod field;
mod lu;
mod panels;
mod qr;
mod solve;
mod spectral;
mod stack;
mod svd;
mod triangular;

use crate::error::Result;
use crate::program::decomposition::Decomposition;
use crate::storage::Raw;

pub(crate) fn decompose(x: &Raw, kind: Decomposition<'_>) -> Result<Vec<Raw>> {
    Ok(match kind {
        Decomposition::Cholesky => vec![cholesky::cholesky(x)?],
        Decomposition::Qr { columns } => qr::qr(x, columns)?.into(),
        Decomposition::Solve { right } => vec![solve::solve(x, right)?],
        Decomposition::Substitute { right, triangle } => {
            vec![triangular::solve(x, right, triangle)?]
        }
        Decomposition::Reflect { right } => qr::reflected(x, right)?.into(),
        Decomposition::Inverse => vec![solve::inverse(x)?],
        Decomposition::Determinant { is_split } => solve::determinants(x, is_split)?.into(),
        Decomposition::HermitianEigen { has_vectors } => eigen::hermitian(x, has_vectors)?.into(),
        Decomposition::Eigen { has_vectors } => eigen::general(x, has_vectors)?.into(),
        Decomposition::Singular { vectors, dtype, is_scaled } => {
            svd::svd(x, vectors, dtype, is_scaled)?.into()
        }
    })
}
