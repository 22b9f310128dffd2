//! For work that stays on the host whatever the device, such as reading a file.

pub(crate) use super::cpu::map::direct::apply_to_singles;
pub(crate) use super::cpu::memory::bytes::{copy_slice, swap_bytes};
pub(crate) use super::cpu::threads;
