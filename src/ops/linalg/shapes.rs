//! What the functions on matrices ask of their operands.

use crate::dtype::Class;
use crate::error::{Result, Tuple, bail};
use crate::ops::linear_algebra::matrix_shape;
use crate::storage::Raw;

/// The rows and columns of each matrix in a floating stack.
pub(super) fn floating_shape(x: &Raw) -> Result<[usize; 2]> {
    Class::Floating.require(x.dtype())?;
    matrix_shape(x)
}

/// The order of each matrix in a floating stack of square ones.
pub(super) fn square_order(x: &Raw) -> Result<usize> {
    match floating_shape(x)? {
        [rows, columns] if rows == columns => Ok(rows),
        _ => bail!(Shape, "needs square matrices, not shape {}", Tuple(x.shape())),
    }
}
