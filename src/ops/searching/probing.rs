//! A binary search that reads only the elements that it visits.

use crate::array::DynArray;
use crate::dtype::DType;
use crate::error::Result;
use crate::storage::Raw;
use crate::{self as xp, Array, backend};

/// As [`backend::search`], among `len` elements that are read only through `probe`. That is given
/// one place for each value, once for each halving.
pub(super) fn search(
    len: usize,
    probe: &dyn Fn(&Raw) -> Result<Raw>,
    values: &Raw,
    after_ties: bool,
) -> Result<Raw> {
    let flat = [values.size()];
    let sought = DynArray::adopt(values.reshaped(&flat)?)?;
    let mut counts = Array::<i64>::adopt(backend::zeros(values.device(), DType::Int64, &flat)?)?;
    let mut left = len;
    while left > 0 {
        let step = left.div_ceil(2);
        let places = xp::add(&counts, step as i64 - 1)?;
        let found = DynArray::adopt(probe(places.raw())?)?;
        let further = xp::add(places, 1)?;
        counts = match after_ties {
            true => xp::where_(precedes(&sought, &found)?, counts, further)?,
            false => xp::where_(precedes(&found, &sought)?, further, counts)?,
        };
        left -= step;
    }
    counts.into_raw().reshaped(values.shape())
}

/// In the order of a sort, where NaN comes last.
fn precedes(a: &DynArray, b: &DynArray) -> Result<Array<bool>> {
    xp::logical_and(xp::logical_not(xp::greater_equal(a, b)?)?, xp::equal(a, a)?)
}
