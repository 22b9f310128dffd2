//! The few greatest or least elements.

use std::fmt;

use super::{argpartitioned, taken};
use crate::array::arguments::{AxisList, wide};
use crate::array::{Along, Array, Axes, Int, raw_of};
use crate::dtype::{Class, ElementType, class};
use crate::error::{Result, bail, named};
use crate::ops::ArrayLike;
use crate::storage::Raw;
use crate::storage::memory::reserve::try_vec;

/// The end of the order from which [`top_k`] takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TopKMode {
    /// The greatest elements, descending.
    #[default]
    Largest,
    /// The least elements, ascending.
    Smallest,
}

/// The keywords of [`top_k`]: `..`, an axis, a [`TopKMode`], or `xp::axis(0).mode(..)`.
#[derive(Clone, Debug)]
#[must_use]
pub struct TopKOptions {
    axis: AxisList,
    mode: TopKMode,
}

impl<A: Axes> From<A> for TopKOptions {
    fn from(axis: A) -> Self {
        crate::axis(axis).mode(TopKMode::default())
    }
}

impl From<TopKMode> for TopKOptions {
    fn from(mode: TopKMode) -> Self {
        crate::axis(..).mode(mode)
    }
}

impl Along {
    /// The end of the order from which [`top_k`] takes.
    ///
    /// ```
    /// # use xparray::{self as xp, TopKMode::Smallest, array};
    /// let least = xp::top_k(array![[3, 1], [2, 4]], 1, xp::axis(0).mode(Smallest))?;
    /// assert_eq!(least.values, array![[2, 1]]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn mode(self, mode: TopKMode) -> TopKOptions {
        TopKOptions { axis: self.0, mode }
    }
}

/// The result of [`top_k`].
#[derive(Clone)]
#[non_exhaustive]
pub struct TopK<T> {
    /// The elements, from the most extreme.
    pub values: Array<T>,
    /// Their places along the axis.
    pub indices: Array<i64>,
}

impl<T: ElementType> fmt::Debug for TopK<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { values, indices } = self;
        f.debug_struct("TopK").field("values", values).field("indices", indices).finish()
    }
}

/// The `k` greatest or least elements along an axis, by default the last, and their indices.
///
/// They are the first `k` of a stable [`sort`](crate::sort): of ties the lowest index comes first,
/// and NaN is greatest.
///
/// ```
/// # use xparray::{self as xp, array};
/// let best = xp::top_k(array![0.1, 0.6, 0.3], 2, ..)?;
/// assert_eq!((best.values, best.indices), (array![0.6, 0.3], array![1, 2]));
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The axis must exist, and `k` must be from 0 to its length.
pub fn top_k<T: class::RealValued>(
    x: impl ArrayLike<T>,
    k: impl Int,
    options: impl Into<TopKOptions>,
) -> Result<TopK<T>> {
    named("top_k", || {
        let [values, indices] = foremost(raw_of(x)?, wide(k), options.into())?;
        Ok(TopK { values: Array::adopt(values)?, indices: Array::adopt(indices)? })
    })
}

fn foremost(x: Raw, k: i128, TopKOptions { axis, mode }: TopKOptions) -> Result<[Raw; 2]> {
    Class::RealValued.require(x.dtype())?;
    let (axis, last) = (axis.single_or(-1, x.ndim())?, x.ndim() - 1);
    let len = x.shape()[axis];
    let Some(k) = usize::try_from(k).ok().filter(|&k| k <= len) else {
        bail!(Value, "k must be from 0 to {len}, the length of axis {axis}, not {k}");
    };
    let wanted = k.min(x.size());
    let mut places = try_vec(wanted)?;
    places.extend(0..wanted as i64);
    let rows = x.moved(axis, last);
    let order = argpartitioned(&rows, &places, mode == TopKMode::Largest)?;
    // A view would keep all of the order alive.
    let indices = order.clone().narrowed(last, 0..k).copy_as(order.dtype())?;
    Ok([taken(rows, &indices)?, indices].map(|part| part.moved(last, axis)))
}

crate::ops::signature::functions! {
    chapter extra;

    /// The k largest or smallest elements along an axis, from the most extreme, and their indices.
    /// Of ties the lowest index comes first. NaN is greater than every number.
    #[work(heavy(a.size()))]
    fn extra.top_k(
        a: Array, k: i64, /, *, axis: i64 = -1, mode: Literal["largest", "smallest"] = "largest",
    ) -> TopKResult(values, indices) {
        let mode = match mode {
            "largest" => xp::TopKMode::Largest,
            "smallest" => xp::TopKMode::Smallest,
            _ => bail!(Value, "mode is \"largest\" or \"smallest\", not {mode:?}"),
        };
        xp::top_k(a, k, xp::axis(axis).mode(mode)).map(|top| (top.values, top.indices))
    }
}
