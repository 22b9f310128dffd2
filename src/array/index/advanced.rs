//! Indices with masks and integer arrays, by NumPy's rules.

use std::borrow::Cow;

use super::basic;
use super::item::{Index, Item};
use crate::array::eval::Target;
use crate::backend;
use crate::dtype::DType;
use crate::error::{Result, Tuple, bail};
use crate::program::operand::Arg;
use crate::program::selection::{AxisIndex, Combine, Selection};
use crate::storage::{Raw, RawMut};

pub(super) fn read(raw: &Raw, index: &[Index]) -> Result<Raw> {
    if !basic::has_arrays(index) {
        basic::select(raw.clone(), index)
    } else if let Some(mask) = whole_mask(raw, index) {
        backend::compress(raw, mask)
    } else {
        backend::gather(selection(raw.clone(), index)?)
    }
}

pub(crate) fn write(mut target: RawMut<'_>, index: &[Index], value: &Arg<'_>) -> Result<()> {
    if !basic::has_arrays(index) {
        return Target::View(target.part(|raw| basic::select(raw, index))?).assign(value);
    }
    let values = storable(value, target.dtype())?;
    if let Some(mask) = whole_mask(&target, index) {
        let is_done = match values.shape() {
            [] => backend::shortcut::fill_where(target.reborrow(), mask, &values)?,
            [_] => backend::shortcut::place_where(target.reborrow(), mask, &values)?,
            _ => false,
        };
        if is_done {
            return Ok(());
        }
    }
    backend::scatter(target, |raw| selection(raw, index), &values, None)
}

/// Combines each selected element with its value, as often as it is selected.
pub(crate) fn accumulate(
    target: RawMut<'_>,
    index: &[Index],
    value: &Arg<'_>,
    combine: Combine,
) -> Result<()> {
    let values = storable(value, target.dtype())?;
    backend::scatter(target, |raw| selection(raw, index), &values, Some(combine))
}

/// The value as an array, if an array of `dtype` holds it without loss.
pub(crate) fn storable<'a>(value: &'a Arg<'_>, dtype: DType) -> Result<Cow<'a, Raw>> {
    let values = value.to_raw(dtype)?;
    dtype.require_holding(values.dtype())?;
    Ok(values)
}

/// The index's only item, if that is a mask of the array's own shape.
fn whole_mask<'a>(raw: &Raw, index: &'a [Index]) -> Option<&'a Raw> {
    match index {
        [Index(Item::Array(Ok(mask)))] if mask.dtype() == DType::Bool => {
            Some(mask).filter(|mask| mask.shape() == raw.shape())
        }
        _ => None,
    }
}

fn selection(raw: Raw, index: &[Index]) -> Result<Selection> {
    let (mut arrays, mut first_axis) = (Vec::new(), None);
    let view = basic::select_around_arrays(raw, index, |array, axis, shown_axis| {
        first_axis.get_or_insert(axis);
        arrays.extend(array.map(|array| (array, axis, shown_axis)));
    })?;
    let mut indices = Vec::new();
    for (array, axis, shown_axis) in arrays {
        if array.dtype() != DType::Bool {
            indices.push(AxisIndex::new(array, axis, shown_axis)?);
            continue;
        }
        let mask = if array.ndim() == 0 { array.clone().expanded(0)? } else { array.clone() };
        let covered = &view.shape()[axis..axis + mask.ndim()];
        if mask.shape().iter().zip(covered).any(|(&own, &len)| own != len && own != 0) {
            let (own, covered) = (Tuple(mask.shape()), Tuple(covered));
            bail!(Index, "a mask of shape {own} does not match {covered} at axis {shown_axis}");
        }
        for (step, positions) in backend::nonzero(&mask)?.iter().enumerate() {
            indices.push(AxisIndex::new(positions, axis + step, shown_axis + step)?);
        }
    }
    let broadcasts = |item: &Index| matches!(item.0, Item::At(_) | Item::Array(_));
    let groups = index.split(|item| !broadcasts(item)).filter(|group| !group.is_empty()).count();
    Selection::zipped(view, indices, first_axis.filter(|_| groups == 1).unwrap_or(0))
}
