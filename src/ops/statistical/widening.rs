//! What the table's statistics make of bools and integers, where the standard leaves them open.

use crate::dtype::DType;
use crate::error::Result;
use crate::program::graph::{Lazy, Node};
use crate::program::operand::Arg;
use crate::registry::Argument;
use crate::{DynArray, Operand};

/// Bools as 0 and 1.
pub(super) fn counted(x: Argument<'_>) -> Result<Argument<'_>> {
    cast(x, |dtype| if dtype == DType::Bool { DType::Int8 } else { dtype })
}

/// Bools and integers as `float64`.
pub(super) fn inexact(x: Argument<'_>) -> Result<Argument<'_>> {
    cast(x, DType::inexact)
}

/// The least or greatest of bools is a bool.
pub(super) fn extreme<'a>(
    x: Argument<'a>,
    find: impl FnOnce(Argument<'a>) -> Result<DynArray>,
) -> Result<DynArray> {
    if is_mask(&x) { crate::astype(find(counted(x)?)?, DType::Bool, ..) } else { find(x) }
}

pub(super) fn is_mask(x: &Argument<'_>) -> bool {
    matches!(x.0.describe(), Ok(Some((DType::Bool, _))))
}

/// The cast is made as the elements are read, and is never stored.
fn cast(x: Argument<'_>, wanted: fn(DType) -> DType) -> Result<Argument<'_>> {
    let Some((own, _)) = x.0.describe()?.filter(|&(own, _)| wanted(own) != own) else {
        return Ok(x);
    };
    let node = match x.into_arg() {
        Arg::Lazy(lazy) => lazy.0?,
        stored => Node::leaf(stored.raw().expect("it is an array").clone()).into(),
    };
    Ok(Argument(Arg::Lazy(Lazy(Ok(Node::cast(node, wanted(own)).into())))))
}
