//! Functions that need some of the sorted order: quantiles, partitions and sorting by several keys.

pub(super) mod lexsort;
pub(super) mod method;
pub(super) mod partition;
pub(super) mod quantile;
mod ranks;
pub(super) mod top_k;

use crate::backend::{self, shortcut};
use crate::dtype::{Class, DType};
use crate::error::Result;
use crate::program::selection::{AxisIndex, Selection};
use crate::storage::Raw;

/// The elements as a dtype that can be sorted, which `bool` is not.
fn sortable(x: Raw) -> Result<Raw> {
    let x = if x.dtype() == DType::Bool { x.cast(DType::UInt8)? } else { x };
    Class::RealValued.require(x.dtype()).map(|()| x)
}

/// The elements of each row at the indices in the matching row.
fn taken(rows: Raw, indices: &Raw) -> Result<Raw> {
    let last = rows.ndim() - 1;
    backend::gather(Selection::along(rows, AxisIndex::new(indices, last, last)?)?)
}

/// The rows, in order at least at the ascending `places`.
fn partitioned(rows: &Raw, places: &Raw) -> Result<Raw> {
    shortcut::partition(rows, places)?.map_or_else(|| backend::sort(rows, false, false), Ok)
}

/// The indices of a stable sort of the rows, at least at the ascending `places`.
fn argpartitioned(rows: &Raw, places: &[i64], descending: bool) -> Result<Raw> {
    let indices = shortcut::argpartition(rows, places, descending)?;
    indices.map_or_else(|| backend::argsort(rows, descending), Ok)
}
