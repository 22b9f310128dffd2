//! Work as plain data.

pub(crate) mod graph;
pub(crate) mod kernel;
pub(crate) mod operator;
pub(crate) mod steps;
