//! Fourier transforms.

use crate::error::{Result, bail};
use crate::storage::Raw;
pub(crate) fn transform(_: Raw, _: &crate::program::fourier::Pass) -> Result<Raw> {
    bail!(Device, "this does not run on a GPU")
}
