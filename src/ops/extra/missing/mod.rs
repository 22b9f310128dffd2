//! Functions that pass over NaN, which stands for a missing value. The quantiles are in `order`.

pub(super) mod extremes;
pub(super) mod moments;
pub(super) mod replace;

use crate as xp;
use crate::array::{Array, Axes, DynArray};
use crate::error::Result;

/// How many elements along the axes, which stay, are not NaN.
pub(super) fn count_numbers(x: &DynArray, axes: impl Axes) -> Result<Array<f64>> {
    xp::count_nonzero(xp::equal(x.lazy(), x), xp::axis(axes).keepdims(true))?.astype()
}
