//! Reductions and scans: the standard's statistical and utility functions, and those of its
//! searching functions that reduce.

mod cumulative;
mod diff;
pub(crate) mod options;
mod reduced;
mod reducing;
mod reductions;
#[cfg(feature = "dynamic")]
mod widening;

pub use cumulative::{cumulative_prod, cumulative_sum};
pub use diff::{DiffOptions, diff};
pub use options::{CumulativeOptions, ReduceOptions, SumOptions, VarianceOptions};
pub use reduced::Reduced;
pub use reductions::{
    all, any, argmax, argmin, count_nonzero, max, mean, min, prod, std, sum, var,
};

super::signature::gather_rows!(cumulative, diff, reductions);
