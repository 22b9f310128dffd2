//! The distinct elements of a vector, and what else a caller may want to know of them.

use crate::storage::Raw;

#[derive(Clone, Copy, Default)]
pub(crate) struct Wanted {
    pub counts: bool,
    pub first_indices: bool,
    pub inverse_indices: bool,
}

/// What was not wanted is `None`.
pub(crate) struct Distinct {
    /// Ascending.
    pub values: Raw,
    pub counts: Option<Raw>,
    pub first_indices: Option<Raw>,
    /// For each element of the vector, its place in `values`.
    pub inverse_indices: Option<Raw>,
}
