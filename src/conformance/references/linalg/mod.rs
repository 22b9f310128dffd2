//! The extension for linear algebra.

mod decompositions;
mod families;
mod inverses;
mod matrix;
mod norms;
mod stack;
mod structures;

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
