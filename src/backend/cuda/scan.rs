//! Scans.

use crate::error::{Result, bail};
use crate::storage::Raw;
pub(crate) fn scan(_: crate::program::reduction::Scan<'_>) -> Result<Raw> {
    bail!(Device, "this does not run on a GPU")
}
