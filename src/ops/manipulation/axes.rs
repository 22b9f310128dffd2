//! Adding, removing, reordering and reversing axes. Nothing here copies an array's elements.

use crate::array::arguments::{AxisList, IntList};
use crate::array::{Array, Axes, Ints, raw_of};
use crate::dtype::ElementType;
use crate::error::{Result, Tuple, bail, named};
use crate::ops::ArrayLike;
use crate::storage::layout;
use crate::storage::memory::try_collect;
use crate::storage::{Dims, Raw};

/// The array with new axes of length 1, at these places in the result, in O(1).
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::expand_dims(array![1, 2], 1)?, array![[1], [2]]);
/// assert_eq!(xp::expand_dims(array![1, 2], [0, -1])?.shape(), [1, 2, 1]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The places must be distinct axes of the result.
pub fn expand_dims<T: ElementType>(x: impl ArrayLike<T>, axis: impl Ints) -> Result<Array<T>> {
    Array::produce("expand_dims", || expand_raw(raw_of(x)?, &axis.into_ints()))
}

fn expand_raw(x: Raw, axes: &IntList) -> Result<Raw> {
    let ndim = x.ndim() + axes.len();
    layout::check_rank(ndim)?;
    let mut axes = axes.to_axes(ndim)?;
    axes.sort_unstable();
    axes.into_iter().try_fold(x, Raw::expanded)
}

/// The array without these axes of length 1, in O(1).
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::squeeze(array![[1], [2]], -1)?, array![1, 2]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The axes must exist, be distinct, and have length 1.
pub fn squeeze<T: ElementType>(x: impl ArrayLike<T>, axis: impl Ints) -> Result<Array<T>> {
    Array::produce("squeeze", || squeeze_raw(raw_of(x)?, &axis.into_ints()))
}

fn squeeze_raw(x: Raw, axes: &IntList) -> Result<Raw> {
    let mut axes = axes.to_axes(x.ndim())?;
    if let Some(axis) = axes.iter().find(|&&axis| x.shape()[axis] != 1) {
        bail!(Shape, "axis {axis} of shape {} does not have length 1", Tuple(x.shape()));
    }
    axes.sort_unstable();
    Ok(axes.into_iter().rfold(x, |x, axis| x.indexed(axis, 0)))
}

/// The elements in reverse order along some axes, by default all, in O(1).
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 2], [3, 4]];
/// assert_eq!(xp::flip(&x, ..)?, array![[4, 3], [2, 1]]);
/// assert_eq!(xp::flip(&x, 0)?, array![[3, 4], [1, 2]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The axes must exist and be distinct.
pub fn flip<T: ElementType>(x: impl ArrayLike<T>, axis: impl Axes) -> Result<Array<T>> {
    Array::produce("flip", || flip_raw(raw_of(x)?, &axis.into_axes()))
}

fn flip_raw(x: Raw, axes: &AxisList) -> Result<Raw> {
    Ok(axes.or_all(x.ndim())?.into_iter().fold(x, Raw::flipped))
}

/// The array with its axes in another order, in O(1): axis `i` of the result is `axes[i]`.
///
/// ```
/// # use xparray as xp;
/// assert_eq!(xp::permute_dims(xp::zeros::<u8>([2, 3, 4], ..)?, [2, 0, 1])?.shape(), [4, 2, 3]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// Every axis must be named once.
pub fn permute_dims<T: ElementType>(x: impl ArrayLike<T>, axes: impl Ints) -> Result<Array<T>> {
    Array::produce("permute_dims", || permute_raw(raw_of(x)?, &axes.into_ints()))
}

fn permute_raw(x: Raw, axes: &IntList) -> Result<Raw> {
    if axes.len() != x.ndim() {
        bail!(Axis, "axes {} do not name each axis of shape {}", Tuple(axes), Tuple(x.shape()));
    }
    Ok(x.permuted(&axes.to_axes(axes.len())?))
}

/// The array with some axes at new places, and the others in their old order, in O(1).
///
/// ```
/// # use xparray as xp;
/// assert_eq!(xp::moveaxis(xp::zeros::<u8>([2, 3, 4], ..)?, 0, -1)?.shape(), [3, 4, 2]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// Both lists must hold equally many distinct axes.
pub fn moveaxis<T: ElementType>(
    x: impl ArrayLike<T>,
    source: impl Ints,
    destination: impl Ints,
) -> Result<Array<T>> {
    let (source, destination) = (source.into_ints(), destination.into_ints());
    Array::produce("moveaxis", || move_raw(raw_of(x)?, &source, &destination))
}

fn move_raw(x: Raw, source: &IntList, destination: &IntList) -> Result<Raw> {
    if source.len() != destination.len() {
        bail!(Axis, "source {} does not match destination {}", Tuple(source), Tuple(destination));
    }
    let (source, destination) = (source.to_axes(x.ndim())?, destination.to_axes(x.ndim())?);
    let mut order: Dims = (0..x.ndim()).filter(|axis| !source.contains(axis)).collect();
    for place in 0..x.ndim() {
        if let Some(moved) = destination.iter().position(|&to| to == place) {
            order.insert(place, source[moved]);
        }
    }
    Ok(x.permuted(&order))
}

/// The parts at each index along an axis, by default the first. They share the array's elements.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::unstack(array![[1, 2], [3, 4]], 1)?, [array![1, 3], array![2, 4]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The axis must exist.
pub fn unstack<T: ElementType>(x: impl ArrayLike<T>, axis: impl Axes) -> Result<Vec<Array<T>>> {
    named("unstack", || {
        let x = raw_of(x)?.into_owned()?;
        let axis = axis.into_axes().single_or(0, x.ndim())?;
        try_collect((0..x.shape()[axis]).map(|index| Array::adopt(x.clone().indexed(axis, index))))
    })
}

crate::ops::signature::functions! {
    chapter manipulation;

    /// x with a new axis of length 1 at each place named.
    fn expand_dims(x: Array, /, axis: Ints) -> View {
        xp::expand_dims(x, axis).map_err(|error| match error.kind() {
            // The one place where the standard names the exception for a bad axis.
            xp::ErrorKind::Axis => error.with_kind(xp::ErrorKind::Index),
            _ => error,
        })
    }

    /// x reversed along some axes, by default all.
    fn flip(x: Array, /, *, axis: Axes = None) -> View { xp::flip(x, axis) }

    /// x with some axes moved to new places, and the others in their order.
    fn moveaxis(x: Array, source: Ints, destination: Ints, /) -> View {
        xp::moveaxis(x, source, destination)
    }

    /// x with its axes in another order.
    fn permute_dims(x: Array, /, axes: Ints) -> View { xp::permute_dims(x, axes) }

    /// x without the named axes, which must have length 1.
    fn squeeze(x: Array, /, axis: Ints) -> View { xp::squeeze(x, axis) }

    /// The parts of x along an axis.
    fn unstack(x: Array, /, *, axis: i64 = 0) -> Views { xp::unstack(x, axis) }
}
