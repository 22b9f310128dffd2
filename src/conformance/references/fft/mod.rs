//! The extension for Fourier transforms.

mod dft;
mod frequencies;
mod transforms;

use super::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    [frequencies::definitions(), transforms::definitions()].into_iter().flatten().collect()
}
