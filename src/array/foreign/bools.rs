//! Bools in memory that another library writes, where any byte but 0 means true.
//!
//! A handle on such memory may be sliced and written, but is read only through [`mended`].

use crate::array::Iter;
use crate::dtype::DType;
use crate::error::Result;
use crate::storage::{Device, Raw, layout};

/// A copy with bytes of 0 and 1, if `raw` holds bools with any other. A GPU's kernels take any byte.
pub(super) fn mended(raw: &Raw) -> Result<Option<Raw>> {
    if raw.dtype() != DType::Bool || raw.device() != Device::HOST {
        return Ok(None);
    }
    let bytes = raw.bitcast(DType::UInt8)?;
    any_above_one(&bytes).then(|| bytes.copy_with_repeats(DType::Bool)).transpose()
}

fn any_above_one(bytes: &Raw) -> bool {
    let bytes = bytes.without_repeats();
    let order = layout::memory_order(bytes.shape(), bytes.strides());
    let bytes = bytes.permuted(&order);
    let all = match bytes.as_slice::<u8>() {
        Some(adjacent) => adjacent.iter().fold(0, |all, byte| all | byte),
        None => Iter::<u8>::new(&bytes).fold(0, |all, byte| all | byte),
    };
    all > 1
}
