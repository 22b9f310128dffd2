//! The processor's back end.

#[cfg(feature = "fft")]
pub(super) mod fft;
#[cfg(feature = "linalg")]
pub(super) mod linalg;
pub(super) mod map;
pub(super) mod matmul;
pub(super) mod memory;
#[cfg(feature = "random")]
mod random;
pub(super) mod reduce;
pub(super) mod sampled;
pub(super) mod scan;
pub(super) mod select;
pub(super) mod sequence;
pub(super) mod sort;
pub(crate) mod threads;
mod tuning;
pub(super) mod words;
