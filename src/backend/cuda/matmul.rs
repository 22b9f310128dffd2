//! Matrix products.

use crate::error::{Result, bail};
use crate::storage::Raw;
pub(crate) fn product(_: &Raw, _: &Raw, _: crate::dtype::DType) -> Result<Raw> {
    bail!(Device, "this does not run on a GPU")
}
