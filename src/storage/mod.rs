//! The untyped handle under every array: buffer, layout and device.

mod buffer;
mod device;
mod handle;
pub(crate) mod layout;
pub mod memory;
mod owner;
mod views;

pub use device::Device;
pub use handle::Raw;
pub(crate) use handle::RawMut;
pub(crate) use layout::{Dims, Strides};
