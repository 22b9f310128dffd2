//! Draws cases, puts them to a subject, judges the answers and shrinks the failures. The suite and
//! the kit both run on it.

pub(crate) mod asking;
mod assess;
pub(crate) mod cases;
mod compare;
pub(crate) mod context;
pub(crate) mod definition;
mod derived;
pub(crate) mod expect;
pub(crate) mod fill;
mod judge;
pub(crate) mod mismatch;
mod outline;
pub(crate) mod run;
pub(crate) mod search;
mod share;
pub(super) mod shrink;
pub(crate) mod strategies;
mod tally;
