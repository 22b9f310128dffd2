//! Back ends.

mod copy;
pub(crate) mod cpu;
