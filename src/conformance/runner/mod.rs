//! Draws cases, puts them to a subject, judges the answers and shrinks the failures. The suite and
//! the kit both run on it.

mod assess;
pub(crate) mod cases;
mod compare;
pub(crate) mod context;
pub(crate) mod definition;
pub(crate) mod expect;
pub(crate) mod fill;
pub(crate) mod mismatch;
pub(crate) mod run;
pub(crate) mod search;
pub(super) mod shrink;
pub(crate) mod strategies;
