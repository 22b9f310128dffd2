//! Putting only some elements where a sort would.

use super::{argpartitioned, partitioned};
use crate::array::arguments::{AxisList, IntList};
use crate::array::{Array, Axes, Ints, raw_of};
use crate::dtype::{Class, class};
use crate::error::{Result, bail};
use crate::ops::ArrayLike;
use crate::storage::Raw;

/// A copy in which element `kth` along an axis, by default the last, is where a sort would put it.
/// Nothing before it is greater, and nothing after it is less. NaN is greatest.
///
/// `kth` is one index or several, and a negative one counts from the end. The order of the other
/// elements may differ between processors and devices.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::partition(array![7, 1, 4], 1, ..)?, array![1, 4, 7]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// An index or axis that is out of range.
pub fn partition<T: class::RealValued>(
    x: impl ArrayLike<T>,
    kth: impl Ints,
    axis: impl Axes,
) -> Result<Array<T>> {
    Array::produce("partition", || along(raw_of(x)?, &kth.into_ints(), &axis.into_axes(), elements))
}

/// The indices that [`partition`] `x`.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::argpartition(array![7, 1, 4], [0, -1], ..)?, array![1, 2, 0]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// An index or axis that is out of range.
pub fn argpartition<T: class::RealValued>(
    x: impl ArrayLike<T>,
    kth: impl Ints,
    axis: impl Axes,
) -> Result<Array<i64>> {
    Array::produce("argpartition", || {
        along(raw_of(x)?, &kth.into_ints(), &axis.into_axes(), indices)
    })
}

fn elements(rows: &Raw, places: Vec<i64>) -> Result<Raw> {
    partitioned(rows, Array::from_vec(places.len(), places)?.raw())
}

fn indices(rows: &Raw, places: Vec<i64>) -> Result<Raw> {
    argpartitioned(rows, &places, false)
}

/// Calls `arrange` with the axis moved to the end and with ascending places, and moves it back.
fn along(
    x: Raw,
    kth: &IntList,
    axis: &AxisList,
    arrange: fn(&Raw, Vec<i64>) -> Result<Raw>,
) -> Result<Raw> {
    Class::RealValued.require(x.dtype())?;
    kth.require_whole()?;
    let (axis, last) = (axis.single_or(-1, x.ndim())?, x.ndim() - 1);
    let len = x.shape()[axis] as i128;
    let place = |&kth: &i128| {
        if !(-len..len).contains(&kth) {
            bail!(Value, "kth {kth} is out of bounds for axis {axis} of length {len}");
        }
        Ok(kth.rem_euclid(len) as i64)
    };
    let mut places = kth.iter().map(place).collect::<Result<Vec<_>>>()?;
    places.sort_unstable();
    Ok(arrange(&x.moved(axis, last), places)?.moved(last, axis))
}

/// The operand of a row in which no axis means the flattened array.
#[cfg(feature = "dynamic")]
fn flat_without(axis: Option<i64>, x: &crate::DynArray) -> Result<crate::DynArray> {
    if axis.is_none() { crate::reshape(x, x.size(), ..) } else { Ok(x.clone()) }
}

crate::ops::signature::functions! {
    chapter extra;

    /// The indices that partition a, with the same arguments.
    #[work(heavy(a.size()))]
    fn extra.argpartition(a: Array, kth: Ints, axis: Option<i64> = -1) -> Array {
        xp::argpartition(flat_without(axis, a)?, kth, axis)
    }

    /// A copy in which element kth along the axis is where a sort would put it, with nothing greater
    /// before it and nothing less after it. kth is one index or several, and may count from the end.
    /// With no axis, a is flattened.
    #[work(heavy(a.size()))]
    fn extra.partition(a: Array, kth: Ints, axis: Option<i64> = -1) -> Array {
        xp::partition(flat_without(axis, a)?, kth, axis)
    }
}
