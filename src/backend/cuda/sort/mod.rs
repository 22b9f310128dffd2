//! Stable sorts along the last axis, and searches of what is sorted.

mod order;
mod rows;
mod search;

pub(super) use rows::argsort_below;
pub(crate) use rows::{argsort, sort};
pub(crate) use search::{contains, search};
