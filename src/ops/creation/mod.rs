//! The standard's creation functions.

pub(crate) mod convert;
pub(crate) mod filled;
mod grids;
pub(crate) mod options;
pub(crate) mod ranges;

pub use convert::{asarray, from_dlpack};
pub use filled::{empty, empty_like, full, full_like, ones, ones_like, zeros, zeros_like};
pub use grids::{Indexing, TriangleOptions, eye, meshgrid, tril, triu};
pub use options::{CopyOptions, CreationOptions, copy, dtype, dtype_of, endpoint, k};
pub use ranges::{arange, linspace};

super::signature::gather_rows!(convert, filled, grids, ranges);
