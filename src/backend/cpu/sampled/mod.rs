//! Histograms, interpolation and convolution, each in one pass.

mod convolution;
mod counts;
mod intervals;

pub(crate) use convolution::convolve;
pub(crate) use counts::{histogram, tally};
pub(crate) use intervals::interpolate;
