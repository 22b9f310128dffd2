//! The statistical functions.

mod product;
pub(super) mod sum;
pub(super) mod variance;

use super::prelude::*;
use super::shared::extremes;

pub(super) fn definitions() -> Vec<Definition> {
    let extremes = vec![extremes::value("max", 1), extremes::value("min", -1)];
    [extremes, product::definitions(), sum::definitions(), variance::definitions()]
        .into_iter()
        .flatten()
        .collect()
}
