//! The creation functions.

mod constructors;
mod ranges;

use super::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    [constructors::definitions(), ranges::definitions()].into_iter().flatten().collect()
}
