//! Writing out a sequence.

use crate::error::{Result, bail};
use crate::storage::Raw;
pub(crate) fn tabulate(
    _: crate::storage::Device,
    _: crate::program::sequence::Sequence,
    _: usize,
    _: crate::dtype::DType,
) -> Result<Raw> {
    bail!(Device, "this does not run on a GPU")
}
