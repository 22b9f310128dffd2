//! Reading and writing elements in any layout, whatever their type.

pub(crate) mod bytes;
mod pattern;
pub(crate) mod prefetch;
pub(crate) mod rectangle;
pub(crate) mod walk;
