//! Indices with masks and integer arrays, by NumPy's rules.

use std::borrow::Cow;

use super::basic;
use super::item::{Form, Index, Item};
use crate::array::eval::Target;
use crate::backend;
use crate::dtype::DType;
use crate::error::{Result, Tuple, bail};
use crate::program::operand::Arg;
use crate::program::selection::{AxisIndex, Combine, Selection};
use crate::storage::{Device, Raw, RawMut};

pub(super) fn read(raw: &Raw, index: &[Index]) -> Result<Raw> {
    if !basic::has_arrays(index) {
        return basic::select(raw.clone(), index);
    }
    let index = &*placed(index, raw.device())?;
    match whole_mask(raw, index) {
        Some(mask) => backend::compress(raw, mask),
        None => backend::gather(selection(raw.clone(), index)?),
    }
}

pub(crate) fn write(mut target: RawMut<'_>, index: &[Index], value: &Arg<'_>) -> Result<()> {
    if !basic::has_arrays(index) {
        return Target::View(target.part(|raw| basic::select(raw, index))?).assign(value);
    }
    let (index, values) = (&*placed(index, target.device())?, storable(value, &target)?);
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
    let (index, values) = (&*placed(index, target.device())?, storable(value, &target)?);
    backend::scatter(target, |raw| selection(raw, index), &values, Some(combine))
}

/// The value as an array, if `target` holds it without loss. A scalar stays on the host.
pub(crate) fn storable<'a>(value: &'a Arg<'_>, target: &Raw) -> Result<Cow<'a, Raw>> {
    value.require_device_of(target)?;
    let values = value.to_raw(target.dtype())?;
    target.dtype().require_holding(values.dtype())?;
    Ok(values)
}

/// The index with its lists on `device`, where its arrays must be already.
fn placed(index: &[Index], device: Device) -> Result<Cow<'_, [Index]>> {
    let mut placed = Cow::Borrowed(index);
    for (place, item) in index.iter().enumerate() {
        match &item.0 {
            Item::Array(Ok(list), Form::List) if list.device() != device => {
                placed.to_mut()[place] = Index::of_array(backend::transfer(list.clone(), device)?);
            }
            Item::Array(Ok(array), _) => device.require_same(array.device())?,
            _ => {}
        }
    }
    Ok(placed)
}

/// The index's only item, if that is a mask of the array's own shape.
fn whole_mask<'a>(raw: &Raw, index: &'a [Index]) -> Option<&'a Raw> {
    match index {
        [Index(Item::Array(Ok(mask), _))] if mask.dtype() == DType::Bool => {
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
    let broadcasts = |item: &Index| matches!(item.0, Item::At(_) | Item::Array(..));
    let groups = index.split(|item| !broadcasts(item)).filter(|group| !group.is_empty()).count();
    Selection::zipped(view, indices, first_axis.filter(|_| groups == 1).unwrap_or(0))
}
