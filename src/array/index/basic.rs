//! Indices that select a view: integers, ranges, new axes and the ellipsis.

use super::item::{Bounds, Index, Item};
use crate::dtype::DType;
use crate::error::{Result, bail};
use crate::storage::Raw;

/// The view that an index with no arrays selects.
pub(super) fn select(raw: Raw, index: &[Index]) -> Result<Raw> {
    if has_arrays(index) {
        bail!(Index, "masks and integer arrays select a copy, not a view; write with `set`");
    }
    select_around_arrays(raw, index, |_, _, _| {})
}

pub(super) fn has_arrays(index: &[Index]) -> bool {
    index.iter().any(|item| matches!(item.0, Item::Array(_)))
}

/// Applies every item but the arrays, whose axes stay whole; a mask of rank 0 gets a new one.
///
/// `note` is told of each array and each integer: the array if it is one, the axis of the result
/// at which it stands, and that axis as the caller numbers it.
pub(super) fn select_around_arrays<'a>(
    mut raw: Raw,
    index: &'a [Index],
    mut note: impl FnMut(Option<&'a Raw>, usize, usize),
) -> Result<Raw> {
    let named_axes = index.iter().map(|item| axes_named(&item.0)).sum::<Result<usize>>()?;
    let Some(unnamed_axes) = raw.ndim().checked_sub(named_axes) else {
        bail!(Index, "{named_axes} indices are too many for an array of rank {}", raw.ndim());
    };
    if index.iter().filter(|item| matches!(item.0, Item::Ellipsis)).count() > 1 {
        bail!(Index, "an index may have only one ellipsis");
    }
    // The next axis, as it is numbered now and as the caller numbers it.
    let (mut axis, mut original) = (0, 0);
    for item in index {
        (raw, axis, original) = match item.0 {
            Item::At(position) => {
                note(None, axis, original);
                let position = resolve_position(position, raw.shape()[axis], original)?;
                (raw.indexed(axis, position), axis, original + 1)
            }
            Item::Range { bounds, step } => {
                (select_range(raw, axis, bounds, step)?, axis + 1, original + 1)
            }
            Item::NewAxis => (raw.expanded(axis)?, axis + 1, original),
            Item::Ellipsis => (raw, axis + unnamed_axes, original + unnamed_axes),
            Item::Array(ref array) => {
                note(array.as_ref().ok(), axis, original);
                match axes_named(&item.0)? {
                    0 => (raw.expanded(axis)?, axis + 1, original),
                    axes => (raw, axis + axes, original + axes),
                }
            }
        };
    }
    Ok(raw)
}

fn axes_named(item: &Item) -> Result<usize> {
    Ok(match item {
        Item::NewAxis | Item::Ellipsis => 0,
        Item::Array(Ok(mask)) if mask.dtype() == DType::Bool => mask.ndim(),
        Item::Array(Err(error)) => return Err(error.clone()),
        Item::At(_) | Item::Range { .. } | Item::Array(Ok(_)) => 1,
    })
}

/// A negative position counts from the end.
fn resolve_position(position: i128, len: usize, axis: usize) -> Result<usize> {
    match usize::try_from(if position < 0 { position + len as i128 } else { position }) {
        Ok(resolved) if resolved < len => Ok(resolved),
        _ => bail!(Index, "index {position} is out of bounds for axis {axis} of length {len}"),
    }
}

fn select_range(raw: Raw, axis: usize, bounds: Bounds, step: i128) -> Result<Raw> {
    if step == 0 {
        bail!(Value, "the step of a range must not be 0");
    }
    let len = raw.shape()[axis] as i128;
    let step = step.clamp(-(isize::MAX as i128), isize::MAX as i128);
    let (low, high) = if step > 0 { (0, len) } else { (-1, len - 1) };
    let clip = |bound: i128| (if bound < 0 { bound + len } else { bound }).clamp(low, high);
    let (first, last) = if step > 0 { (low, high) } else { (high, low) };
    let (start, stop) = (bounds.start.map_or(first, clip), bounds.stop.map_or(last, clip));
    let count =
        (((stop - start) * step.signum()).max(0) as usize).div_ceil(step.unsigned_abs() as usize);
    Ok(raw.stepped(axis, start.max(0) as usize, count, step as isize))
}
