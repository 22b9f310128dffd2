//! Rotating elements along axes.

use super::join::join;
use crate::array::arguments::{AxisList, resolve_axis};
use crate::array::{Array, Axes, Ints, raw_of};
use crate::backend;
use crate::dtype::ElementType;
use crate::error::{Result, Tuple, bail};
use crate::ops::ArrayLike;
use crate::storage::{Dims, Raw, RawMut};

/// From this size, and this length of its rows, each corner of an array repays a copy of its own.
const LARGE_CORNER_BYTES: usize = 256 << 10;
const LONG_ROW_BYTES: usize = 1024;

/// The elements moved `shift` places toward higher indices; those that leave come in at the start.
///
/// With no axis, the elements move in row-major order. With several, give one shift for all or one
/// for each; the shifts of a repeated axis add up.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 2, 3], [4, 5, 6]];
/// assert_eq!(xp::roll(&x, 1, ..)?, array![[6, 1, 2], [3, 4, 5]]);
/// assert_eq!(xp::roll(&x, [1, -1], [0, 1])?, array![[5, 6, 4], [2, 3, 1]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The axes must exist, and several shifts need as many axes.
pub fn roll<T: ElementType>(
    x: impl ArrayLike<T>,
    shift: impl Ints,
    axis: impl Axes,
) -> Result<Array<T>> {
    Array::produce("roll", || roll_raw(raw_of(x)?, &shift.into_ints(), &axis.into_axes()))
}

fn roll_raw(x: Raw, shifts: &[i128], AxisList(axes): &AxisList) -> Result<Raw> {
    let Some(axes) = axes else {
        if shifts.len() != 1 {
            bail!(Axis, "shifts {} need an axis each", Tuple(shifts));
        }
        return roll_raw(x.reshaped(&[x.size()])?, shifts, &0.into_axes())?.reshaped(x.shape());
    };
    axes.require_whole()?;
    if shifts.len() != 1 && shifts.len() != axes.len() {
        bail!(Axis, "shifts {} do not match axes {}", Tuple(shifts), Tuple(axes));
    }
    let mut totals = Dims::from_elem(0, x.ndim());
    for (&axis, shift) in axes.iter().zip(shifts.iter().cycle()) {
        let axis = resolve_axis(axis, x.ndim())?;
        let len = x.shape()[axis].max(1);
        totals[axis] = (totals[axis] + shift.rem_euclid(len as i128) as usize) % len;
    }
    rolled(x, &totals)
}

/// There is a shift for each axis, from 0 up to but not including its length.
pub(crate) fn rolled(x: Raw, shifts: &[usize]) -> Result<Raw> {
    let moves: Vec<(usize, usize)> =
        shifts.iter().copied().enumerate().filter(|&(_, shift)| shift > 0).collect();
    let Some(&(innermost, _)) = moves.last().filter(|_| x.size() > 0) else { return Ok(x) };

    let bytes = |shape: &[usize]| shape.iter().product::<usize>() * x.dtype().size();
    if moves.len() > 1
        && bytes(x.shape()) >> moves.len() >= LARGE_CORNER_BYTES
        && bytes(&x.shape()[innermost..]) >= LONG_ROW_BYTES
    {
        let mut out = backend::unfilled(x.device(), x.dtype(), x.shape())?;
        copy_corners(&x, out.make_mut()?, &moves)?;
        return Ok(out);
    }
    moves.into_iter().try_fold(x, roll_axis)
}

/// Cuts `x` in two along each axis, and copies every part to its new place.
fn copy_corners(x: &Raw, mut out: RawMut<'_>, moves: &[(usize, usize)]) -> Result<()> {
    let &[(axis, shift), ref later @ ..] = moves else { return out.copy_from(x) };
    let len = x.shape()[axis];
    for (from, to) in [(len - shift..len, 0..shift), (0..len - shift, shift..len)] {
        let part = out.reborrow().part(|all| Ok(all.narrowed(axis, to)))?;
        copy_corners(&x.clone().narrowed(axis, from), part, later)?;
    }
    Ok(())
}

fn roll_axis(x: Raw, (axis, shift): (usize, usize)) -> Result<Raw> {
    let (dtype, shape) = (x.dtype(), Dims::from_slice(x.shape()));
    let (len, cut) = (shape[axis], shape[axis] - shift);
    join(&[x.clone().narrowed(axis, cut..len), x.narrowed(axis, 0..cut)], dtype, &shape, axis)
}

crate::ops::signature::functions! {
    chapter manipulation;

    /// Shifts elements along axes, or along the flattened array. Those that fall off come back in.
    fn roll(x: Array, /, shift: Ints, *, axis: Axes = None) -> Array { xp::roll(x, shift, axis) }
}
