//! Histograms, interpolation and convolution, each in one pass.

mod convolution;
mod intervals;

pub(crate) use convolution::convolve;
pub(crate) use intervals::{histogram, interpolate};
