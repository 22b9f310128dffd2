//! The loops under every operation. Nothing here knows an element type but the kernels.

mod blocks;
mod bypass;
pub(crate) mod bytes;
pub(crate) mod call;
mod cast;
mod copy;
mod drive;
pub(crate) mod graph;
pub(crate) mod kernel;
mod machine;
pub(crate) mod matmul;
pub(crate) mod operator;
pub(crate) mod parallel;
mod prefetch;
mod processor;
pub(crate) mod program;
pub(crate) mod reduce;
mod scalars;
pub(crate) mod scan;
pub(crate) mod select;
mod small;
pub(crate) mod sort;
mod tiles;
mod walk;
