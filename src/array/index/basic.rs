//! Indices that select a view: integers, ranges, new axes and the ellipsis.

use super::item::{Bounds, Index, Item};
use crate::dtype::DType;
use crate::error::{Result, bail};
use crate::storage::Raw;

/// The view that an index with no arrays selects.
pub(crate) fn select(raw: Raw, index: &[Index]) -> Result<Raw> {
    part(&raw, index)
}

/// As [`select`].
#[inline]
pub(crate) fn part(raw: &Raw, index: &[Index]) -> Result<Raw> {
    slice(raw, index, |array, _, _| match array {
        Some(_) => {
            bail!(Index, "masks and integer arrays select a copy, not a view; write with `set`")
        }
        None => Ok(()),
    })
}

pub(super) fn has_arrays(index: &[Index]) -> bool {
    index.iter().any(|item| matches!(item.0, Item::Array(..)))
}

/// Applies every item but the arrays, whose axes stay whole; a mask of rank 0 gets a new one.
///
/// `note` is told of each array and each integer: the array if it is one, the axis of the result
/// at which it stands, and that axis as the caller numbers it.
pub(super) fn select_around_arrays<'a>(
    raw: Raw,
    index: &'a [Index],
    mut note: impl FnMut(Option<&'a Raw>, usize, usize),
) -> Result<Raw> {
    slice(&raw, index, |array, axis, original| {
        note(array, axis, original);
        Ok(())
    })
}

#[inline]
fn slice<'a>(
    raw: &Raw,
    index: &'a [Index],
    mut note: impl FnMut(Option<&'a Raw>, usize, usize) -> Result<()>,
) -> Result<Raw> {
    let (mut named_axes, mut ellipses) = (0, 0);
    for item in index {
        named_axes += axes_named(&item.0)?;
        ellipses += usize::from(matches!(item.0, Item::Ellipsis));
    }
    let Some(unnamed_axes) = raw.ndim().checked_sub(named_axes) else {
        bail!(Index, "{named_axes} indices are too many for an array of rank {}", raw.ndim());
    };
    if ellipses > 1 {
        bail!(Index, "an index may have only one ellipsis");
    }
    let mut slicer = raw.slicer();
    for item in index {
        let (original, axis) = slicer.axis();
        match item.0 {
            Item::At(position) => {
                note(None, axis, original)?;
                slicer.at(resolve_position(position, slicer.len(), original)?);
            }
            Item::Range { bounds, step } => {
                let (start, count, step) = resolve_range(bounds, step, slicer.len())?;
                slicer.range(start, count, step);
            }
            Item::NewAxis => slicer.new_axis(),
            Item::Ellipsis => slicer.whole_axes(unnamed_axes),
            Item::Array(ref array, _) => {
                note(array.as_ref().ok(), axis, original)?;
                match axes_named(&item.0)? {
                    0 => slicer.new_axis(),
                    axes => slicer.whole_axes(axes),
                }
            }
        }
    }
    slicer.finish()
}

#[inline]
fn axes_named(item: &Item) -> Result<usize> {
    Ok(match item {
        Item::NewAxis | Item::Ellipsis => 0,
        Item::Array(Ok(mask), _) if mask.dtype() == DType::Bool => mask.ndim(),
        Item::Array(Err(error), _) => return Err(error.clone()),
        Item::At(_) | Item::Range { .. } | Item::Array(Ok(_), _) => 1,
    })
}

/// A negative position counts from the end.
#[inline]
pub(crate) fn resolve_position(position: i128, len: usize, axis: usize) -> Result<usize> {
    match usize::try_from(if position < 0 { position + len as i128 } else { position }) {
        Ok(resolved) if resolved < len => Ok(resolved),
        _ => bail!(Index, "index {position} is out of bounds for axis {axis} of length {len}"),
    }
}

/// The first position, their number, and the step.
#[inline]
fn resolve_range(bounds: Bounds, step: i128, len: usize) -> Result<(usize, usize, isize)> {
    if step == 0 {
        bail!(Value, "the step of a range must not be 0");
    }
    let (len, step) = (len as i128, step.clamp(-(isize::MAX as i128), isize::MAX as i128) as isize);
    let (low, high) = if step > 0 { (0, len) } else { (-1, len - 1) };
    let clip = |bound: i128, beyond: i128| {
        (if bound < 0 { bound + len } else { bound }).saturating_add(beyond).max(low).min(high)
    };
    let beyond = if bounds.includes_stop { step.signum() as i128 } else { 0 };
    let (first, last) = if step > 0 { (low, high) } else { (high, low) };
    let start = bounds.start.map_or(first, |start| clip(start, 0));
    let stop = bounds.stop.map_or(last, |stop| clip(stop, beyond));
    let reach = (if step > 0 { stop - start } else { start - stop }).max(0) as usize;
    let count = if step == 1 { reach } else { reach.div_ceil(step.unsigned_abs()) };
    Ok((start.max(0) as usize, count, step))
}
