//! The manipulation functions.

mod joining;
mod rearranging;

use super::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    [joining::definitions(), rearranging::definitions()].into_iter().flatten().collect()
}
