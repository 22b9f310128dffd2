//! The standard's indexing functions.

pub(crate) mod scatter;

use crate::array::arguments::AxisList;
use crate::array::{Array, Axes, raw_of};
use crate::backend;
use crate::dtype::{ElementType, class};
use crate::error::{Result, Tuple, bail};
use crate::ops::ArrayLike;
use crate::program::selection::{AxisIndex, Selection};
use crate::storage::Raw;

/// The elements at `indices` along an axis, which may be `..` if `x` has only one.
///
/// Negative indices count from the end.
///
/// ```
/// use xparray::{self as xp, array};
///
/// assert_eq!(xp::take(array![10, 20, 30], array![-1, 0, 0], ..)?, array![30, 10, 10]);
/// assert_eq!(xp::take(array![[1, 2], [3, 4]], array![1], 1)?, array![[2], [4]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// An index or axis that is out of range, no axis where `x` has several, or indices that do not
/// have exactly one axis. [`Array::slice`] takes indices of any shape.
pub fn take<T: ElementType, I: class::Integer>(
    x: impl ArrayLike<T>,
    indices: impl ArrayLike<I>,
    axis: impl Axes,
) -> Result<Array<T>> {
    Array::produce("take", || {
        backend::gather(taken(raw_of(x)?, &raw_of(indices)?, &axis.into_axes())?)
    })
}

fn taken(x: Raw, indices: &Raw, axis: &AxisList) -> Result<Selection> {
    if axis.0.is_none() && x.ndim() > 1 {
        bail!(Axis, "needs an axis for an array of shape {}", Tuple(x.shape()));
    }
    let axis = axis.single_or(0, x.ndim())?;
    if indices.ndim() != 1 {
        bail!(Shape, "indices must have one axis, not shape {}", Tuple(indices.shape()));
    }
    Selection::zipped(x, vec![AxisIndex::new(indices, axis, axis)?], axis)
}

/// Indexes each lane of `x` along an axis, by default the last, with the matching lane of
/// `indices`. The other axes broadcast.
///
/// ```
/// use xparray::{self as xp, array};
///
/// let x = array![[3, 1, 2], [5, 6, 4]];
/// let order = xp::argsort(&x, ..)?;
/// assert_eq!(xp::take_along_axis(&x, &order, ..)?, array![[1, 2, 3], [4, 5, 6]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// An index or axis that is out of range, ranks that differ, or other axes that do not broadcast.
pub fn take_along_axis<T: ElementType, I: class::Integer>(
    x: impl ArrayLike<T>,
    indices: impl ArrayLike<I>,
    axis: impl Axes,
) -> Result<Array<T>> {
    Array::produce("take_along_axis", || {
        let x = raw_of(x)?;
        let axis = axis.into_axes().single_or(-1, x.ndim())?;
        backend::gather(Selection::along(x, AxisIndex::new(&raw_of(indices)?, axis, axis)?)?)
    })
}

crate::ops::signature::functions! {
    chapter indexing;

    /// The parts of x at these indices along an axis.
    fn take(x: Gathered, indices: Array, /, *, axis: Option<i64> = None) -> Array {
        xp::take(x, indices, axis)
    }

    /// The elements of each line of x at the indices in the matching line of indices.
    fn take_along_axis(x: Gathered, indices: Array, /, *, axis: i64 = -1) -> Array {
        xp::take_along_axis(x, indices, axis)
    }
}

super::signature::gather_rows!(self, scatter);
