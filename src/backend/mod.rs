//! The primitives that every function is composed of, and the choice of a back end by device.
//!
//! Each primitive is one `match` on the device, so a new device is a list of compile errors.

mod copy;
mod cpu;
mod evaluate;
pub(crate) mod host;
mod memory;
mod primitives;
pub(crate) mod shortcut;

pub(crate) use copy::full;
pub(crate) use evaluate::*;
pub(crate) use memory::*;
pub(crate) use primitives::*;
