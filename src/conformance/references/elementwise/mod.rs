//! The elementwise functions. Each has a line in `table.rs`, and the checks in `cases.rs`.

mod big;
mod cases;
mod complex;
mod distinct;
mod formulas;
mod operands;
mod rules;
mod table;

pub(crate) use cases::definition;
pub(crate) use formulas::{formulas, one_formula};

use super::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    table::all().into_iter().map(definition).collect()
}
