//! The extension for linear algebra.

mod decompositions;
mod families;
mod inverses;
mod least_squares;
mod matrix;
mod norms;
mod stack;
mod structures;
mod triangular;

pub(super) use least_squares::lstsq;
pub(super) use triangular::solve_triangular;

use super::linear_algebra::{contraction, diagonal_and_trace, transposing};
use super::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    let products =
        ["linalg.cross", "linalg.matmul", "linalg.outer", "linalg.tensordot", "linalg.vecdot"];
    [
        products.map(contraction).into(),
        vec![transposing("linalg.matrix_transpose")],
        diagonal_and_trace(),
        decompositions::definitions(),
        inverses::definitions(),
        norms::definitions(),
    ]
    .into_iter()
    .flatten()
    .collect()
}
