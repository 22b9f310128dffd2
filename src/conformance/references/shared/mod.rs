//! What the references and cases of several chapters have in common.

pub(crate) mod arguments;
pub(crate) mod array_cases;
pub(crate) mod arrays;
pub(crate) mod axes;
pub(crate) mod bounds;
pub(crate) mod expectation;
pub(crate) mod extremes;
pub(crate) mod order;
pub(crate) mod real_sum;
pub(crate) mod reduction;
pub(crate) mod samples;
pub(crate) mod scan;
pub(crate) mod selection;
pub(crate) mod sizes;
pub(crate) mod zeros;
