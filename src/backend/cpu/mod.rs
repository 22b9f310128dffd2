//! The processor.

pub(crate) mod map;
pub(crate) mod matmul;
pub(crate) mod memory;
pub(crate) mod reduce;
pub(crate) mod scan;
pub(crate) mod select;
pub(crate) mod sort;
pub(crate) mod threads;
pub(crate) mod tuning;
