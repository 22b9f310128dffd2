//! Draws cases, puts them to a subject, judges the answers and shrinks the failures.

mod compare;
pub(crate) mod definition;
pub(crate) mod expect;
pub(crate) mod fill;
pub(crate) mod mismatch;
pub(crate) mod run;
mod shrink;
pub(crate) mod strategies;
