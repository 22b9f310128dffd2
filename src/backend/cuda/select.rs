//! Selections.

use crate::error::{Result, bail};
use crate::storage::Raw;
pub(crate) fn gather(_: crate::program::selection::Selection) -> Result<Raw> {
    bail!(Device, "this does not run on a GPU")
}
#[allow(unsafe_code)]
pub(crate) unsafe fn scatter(
    _: crate::program::selection::Selection,
    _: &Raw,
    _: Option<crate::program::selection::Combine>,
) -> Result<()> {
    bail!(Device, "this does not run on a GPU")
}
pub(crate) fn compress(_: &Raw, _: &Raw) -> Result<Raw> {
    bail!(Device, "this does not run on a GPU")
}
pub(crate) fn nonzero(_: &Raw) -> Result<Vec<Raw>> {
    bail!(Device, "this does not run on a GPU")
}
