//! Work as plain data, which any back end can compile. Nothing here touches an element.

#[cfg(feature = "linalg")]
pub(crate) mod decomposition;
pub(crate) mod distinct;
#[cfg(feature = "fft")]
pub(crate) mod fourier;
pub(crate) mod graph;
pub(crate) mod kernel;
pub(crate) mod lowering;
pub(crate) mod operand;
pub(crate) mod operator;
pub(crate) mod reduction;
pub(crate) mod selection;
pub(crate) mod sequence;
pub(crate) mod steps;

pub(crate) use steps::{Action, Origin, Program, Term};
