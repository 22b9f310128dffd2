//! The untyped handle under every array: buffer, layout and device.

mod allocate;
mod buffer;
mod device;
mod element;
mod handle;
mod host;
pub(crate) mod layout;
pub(crate) mod matrices;
pub(crate) mod memory;
mod owner;
mod remote;
mod sharing;
mod single;
mod slicer;
mod splitting;
mod views;

pub use device::Device;
pub use handle::Raw;
pub(crate) use handle::RawMut;
pub(crate) use host::Rows;
pub(crate) use layout::{Dims, Strides};
pub(crate) use sharing::ReadLate;
pub use single::Single;
pub(crate) use splitting::RowsMut;
