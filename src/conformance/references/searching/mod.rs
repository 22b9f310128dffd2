//! The searching functions.

mod lookup;
mod nonzero;

use super::prelude::*;
use super::shared::extremes;

pub(super) fn definitions() -> Vec<Definition> {
    let extremes = vec![extremes::index("argmax", 1), extremes::index("argmin", -1)];
    [extremes, lookup::definitions(), nonzero::definitions()].into_iter().flatten().collect()
}
