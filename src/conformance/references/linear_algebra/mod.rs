//! The linear algebra of the main namespace, on which `linalg` builds.

mod contractions;
mod diagonals;
mod dots;

use super::prelude::*;

pub(super) use contractions::contraction;
pub(super) use diagonals::{diagonal_and_trace, transposing};

pub(super) fn definitions() -> Vec<Definition> {
    vec![
        contraction("matmul")
            .cases("operator", contractions::matmul_operator)
            .cases("in-place", contractions::matmul_in_place),
        transposing("matrix_transpose"),
        contraction("tensordot"),
        contraction("vecdot"),
    ]
}
