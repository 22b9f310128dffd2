//! The back end for NVIDIA's GPUs.
//!
//! A primitive fills a skeleton (a `.cuh` file) with the code of its program, has NVRTC compile it
//! once, and queues it on the legacy default stream. Only a read by the host waits.

mod compiler;
pub(super) mod driver;
pub(super) mod exchange;
#[cfg(feature = "fft")]
pub(super) mod fft;
pub(super) mod fold;
mod images;
mod launch;
mod libraries;
pub(super) mod map;
pub(super) mod matmul;
pub(super) mod memory;
mod operators;
#[cfg(feature = "random")]
mod random;
pub(super) mod select;
pub(super) mod sequence;
pub(super) mod sort;
mod source;
mod walk;
