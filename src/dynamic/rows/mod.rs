//! The rows of the table, a block for each file of `ops`.

pub(super) mod creation;
pub(super) mod data_type;
pub(super) mod elementwise;
pub(super) mod extra;
#[cfg(feature = "fft")]
pub(super) mod fft;
pub(super) mod indexing;
#[cfg(feature = "linalg")]
pub(super) mod linalg;
pub(super) mod linear_algebra;
pub(super) mod manipulation;
pub(super) mod searching;
pub(super) mod set;
pub(super) mod sorting;
pub(super) mod statistical;
