//! Cases and references for the elementwise functions.
//!
//! To add a function, give it an entry in `spec/` and a line in `references.rs`. The entry goes in
//! `extra.toml` if the standard lacks the function.

mod big;
mod cases;
mod complex;
mod operands;
mod reference;
mod references;
mod rules;

use super::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    references::all().into_iter().map(cases::definition).collect()
}
