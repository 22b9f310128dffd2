//! Running a program into arrays.

pub(crate) mod blocks;
pub(crate) mod casts;
pub(crate) mod direct;
pub(crate) mod interpreter;
pub(crate) mod scalars;
pub(crate) mod streaming;
pub(crate) mod tiles;
