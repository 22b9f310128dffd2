//! Sorting.

use crate::error::{Result, bail};
use crate::storage::Raw;
pub(crate) fn sort(_: &Raw, _: bool) -> Result<Raw> {
    bail!(Device, "this does not run on a GPU")
}
pub(crate) fn argsort(_: &Raw, _: bool) -> Result<Raw> {
    bail!(Device, "this does not run on a GPU")
}
pub(crate) fn search(_: &Raw, _: &Raw, _: bool) -> Result<Raw> {
    bail!(Device, "this does not run on a GPU")
}
pub(crate) fn contains(_: &Raw, _: &Raw, _: bool) -> Result<Raw> {
    bail!(Device, "this does not run on a GPU")
}
