//! Padding, splitting, and matrices made of blocks.

pub(super) mod blocks;
mod pad_options;
pub(super) mod padding;
pub(super) mod splitting;

pub use blocks::{diag, kron};
pub use pad_options::{PadMode, PadOptions, ReflectType, Sides, constant_values};
pub use padding::pad;
pub use splitting::{Sections, array_split, split};
