//! Reading and writing the elements that positions or a mask select.

mod gather;
mod lookup;
mod mask;
mod scatter;

pub(crate) use gather::gather;
pub(crate) use mask::{compress, fill_where, nonzero, place_where};
pub(crate) use scatter::scatter;

use crate::backend;
use crate::dtype::DType;
use crate::error::Result;
use crate::storage::{Device, Raw};

/// Values to write, which are on the device already or else are a scalar.
fn stored(values: &Raw, dtype: DType, device: Device) -> Result<Raw> {
    let values = values.cast(dtype)?;
    if values.is_scalar() {
        return backend::full(device, &values, &[]);
    }
    device.require_same(values.device()).map(|()| values)
}
