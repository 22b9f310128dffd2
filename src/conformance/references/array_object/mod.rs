//! The attributes, conversions and subscripts of an array.

mod attributes;
mod subscripts;

use super::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    [attributes::definitions(), subscripts::definitions()].into_iter().flatten().collect()
}
