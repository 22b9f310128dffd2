//! Reductions.

use crate::error::{Result, bail};
use crate::storage::Raw;
pub(crate) fn reduce(_: crate::program::reduction::Reduction<'_>) -> Result<Raw> {
    bail!(Device, "this does not run on a GPU")
}
