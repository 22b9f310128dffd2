//! The standard's functions, one module for each chapter.

pub(crate) mod creation;
pub(crate) mod data_type;
pub(crate) mod declare;
pub(crate) mod elementwise;
pub mod extra;
mod fetching;
#[cfg(feature = "fft")]
pub mod fft;
pub(crate) mod indexing;
#[cfg(feature = "linalg")]
pub mod linalg;
pub(crate) mod linear_algebra;
pub(crate) mod manipulation;
pub mod memory;
pub(crate) mod methods;
#[cfg(feature = "random")]
pub mod random;
pub mod registry;
pub(crate) mod searching;
pub(crate) mod set;
pub(crate) mod signature;
pub(crate) mod sorting;
pub(crate) mod statistical;

pub use methods::ArrayLike;
