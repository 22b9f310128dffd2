//! The standard's set functions.

mod groups;
mod membership;
mod unique;

pub use membership::{IsinOptions, invert, isin};
pub use unique::{
    UniqueAll, UniqueCounts, UniqueInverse, unique_all, unique_counts, unique_inverse,
    unique_values,
};

super::signature::gather_rows!(membership, unique);
