//! Overlapping windows that share their elements.

use crate::array::arguments::{AxisList, IntList, resolve_axis};
use crate::array::{Array, Axes, Ints, raw_of};
use crate::dtype::ElementType;
use crate::error::{Result, Tuple, bail};
use crate::ops::ArrayLike;
use crate::storage::{Dims, Raw, Strides};

/// Every window of `window_shape` along some axes, by default all, without copying.
///
/// Each of those axes then counts the windows' positions, and the axes within a window come last.
///
/// ```
/// # use xparray::{self as xp, array};
/// let windows = xp::extra::sliding_window_view(array![1.0, 2.0, 4.0, 8.0], 2, ..)?;
/// assert_eq!(windows, array![[1.0, 2.0], [2.0, 4.0], [4.0, 8.0]]);
/// assert_eq!(xp::mean(&windows, -1)?, array![1.5, 3.0, 6.0]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The window needs one length for each axis, and must fit in the array.
pub fn sliding_window_view<T: ElementType>(
    x: impl ArrayLike<T>,
    window_shape: impl Ints,
    axis: impl Axes,
) -> Result<Array<T>> {
    Array::produce("sliding_window_view", || {
        windows(raw_of(x)?.into_owned()?, &window_shape.into_ints(), &axis.into_axes())
    })
}

fn windows(x: Raw, window: &IntList, AxisList(axes): &AxisList) -> Result<Raw> {
    let window = window.to_shape()?;
    let axes: Dims = match axes {
        Some(axes) => {
            axes.iter().map(|&axis| resolve_axis(axis, x.ndim())).collect::<Result<_>>()?
        }
        None => (0..x.ndim()).collect(),
    };
    if window.len() != axes.len() {
        bail!(
            Shape,
            "window {} needs one length for each of axes {}",
            Tuple(&window),
            Tuple(&axes)
        );
    }
    let (mut shape, mut strides) = (Dims::from_slice(x.shape()), Strides::from_slice(x.strides()));
    for (&axis, &len) in axes.iter().zip(&window) {
        let Some(slack) = shape[axis].checked_sub(len) else {
            bail!(Shape, "window {} does not fit in shape {}", Tuple(&window), Tuple(x.shape()));
        };
        shape[axis] = slack + 1;
        shape.push(len);
        strides.push(strides[axis]);
    }
    x.restrided(0, &shape, &strides)
}

crate::ops::signature::functions! {
    chapter extra;

    /// A read-only view of every window of a shape along some axes, by default all.
    fn extra.sliding_window_view(
        x: Array, window_shape: Ints, /, *, axis: Axes = None,
    ) -> ReadOnlyView {
        xp::extra::sliding_window_view(x, window_shape, axis)
    }
}
