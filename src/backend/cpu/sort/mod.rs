//! Sorting and searching kernels.
//!
//! Every real dtype is mapped onto the signed integers of its size, in order, so the kernels exist
//! for only four types.

mod histogram;
mod indices;
mod key;
#[cfg(target_arch = "x86_64")]
mod network;
mod partial;
#[cfg(target_arch = "x86_64")]
mod partition;
mod quick;
mod rows;
mod runs;
mod search;
mod select;
mod values;
mod widened;
#[cfg(target_arch = "x86_64")]
pub(super) mod x86;

pub(crate) use histogram::distinct;
pub(crate) use indices::argsort;
pub(crate) use partial::{argpartition, partition};
pub(crate) use search::{contains, search, search_few};
pub(crate) use values::sort;

/// The elements in one task.
const BLOCK: usize = 1 << 13;
