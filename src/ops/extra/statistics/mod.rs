//! Averages, counts, covariances, and functions of sampled signals.

pub(crate) mod averages;
mod binning;
pub(super) mod convolution;
pub(super) mod covariance;
mod estimators;
pub(super) mod gradients;
mod histogram_options;
pub(super) mod histograms;
pub(super) mod interpolation;
pub(super) mod tallies;
mod weighting;

pub use averages::{AverageOptions, average};
pub use convolution::{ConvolveMode, convolve};
pub use covariance::{CovOptions, aweights, bias, corrcoef, cov, ddof, fweights, rowvar};
pub use estimators::BinRule;
pub use gradients::{GradientOptions, edge_order, gradient, spacing};
pub use histogram_options::{Bins, HistogramOptions, bins};
pub use histograms::{Histogram, histogram};
pub use interpolation::{InterpOptions, interp, left, period, right};
pub use tallies::{BincountOptions, bincount, minlength};
pub use weighting::{Weights, weights};
