//! The steps of programs as device functions.

use crate::error::{Result, bail};
use crate::program::steps::Step;

#[derive(Default)]
pub(super) struct Definitions;

impl Definitions {
    /// The name of a device function that computes the step from its operands. Defines it, once.
    pub(super) fn step(&mut self, _: &Step<'_>) -> Result<String> {
        bail!(Device, "this step does not run on a GPU")
    }

    /// Everything defined so far, in an order that compiles.
    pub(super) fn text(&self) -> String {
        String::new()
    }
}
