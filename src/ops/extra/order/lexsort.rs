//! Sorting by several keys.

use super::{sortable, taken};
use crate::array::arguments::AxisList;
use crate::array::{Array, Axes, raw_of};
use crate::backend;
use crate::dtype::ElementType;
use crate::error::{Result, Tuple, bail};
use crate::ops::ArrayLike;
use crate::storage::memory::reserve::try_collect;
use crate::storage::{Device, Raw};

/// The indices that sort by the last key, then among its ties by the one before, and so on, along
/// an axis, by default the last. What ties in every key keeps its order.
///
/// Keys of different dtypes go in as [`DynArray`](crate::DynArray)s.
///
/// ```
/// # use xparray::{self as xp, array};
/// let (day, month) = (array![9, 2, 5], array![3, 7, 3]);
/// assert_eq!(xp::lexsort([&day, &month], ..)?, array![2, 0, 1]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// There must be a key. All must have one shape, and none may be complex.
pub fn lexsort<T: ElementType>(
    keys: impl IntoIterator<Item: ArrayLike<T>>,
    axis: impl Axes,
) -> Result<Array<i64>> {
    Array::produce("lexsort", || {
        sort_by_keys(&try_collect(keys.into_iter().map(raw_of))?, &axis.into_axes())
    })
}

fn sort_by_keys(keys: &[Raw], axis: &AxisList) -> Result<Raw> {
    let [first, others @ ..] = keys else { bail!(Value, "needs at least one key") };
    if let Some(odd) = others.iter().find(|key| key.shape() != first.shape()) {
        let (first, odd) = (Tuple(first.shape()), Tuple(odd.shape()));
        bail!(Shape, "the keys must have one shape, not {first} and {odd}");
    }
    Device::common(keys.iter().map(Raw::device))?;
    let (axis, last) = (axis.single_or(-1, first.ndim())?, first.ndim() - 1);
    let rows = |key: &Raw| sortable(key.clone().moved(axis, last));
    // Each sort is stable, so the ties of a key stay in the order of those before it.
    let mut order = backend::argsort(&rows(first)?, false)?;
    for key in others {
        let further = backend::argsort(&taken(rows(key)?, &order)?, false)?;
        order = taken(order, &further)?;
    }
    Ok(order.moved(last, axis))
}

crate::ops::signature::functions! {
    chapter extra;

    /// The indices that sort along an axis by the last of the keys, then among its ties by the one
    /// before, and so on. keys is a sequence of arrays of one shape and any real dtypes, or an array
    /// with a key in each row.
    #[work(heavy(keys.size()))]
    fn extra.lexsort(keys: Either<Sequence<Array>, Array>, axis: i64 = -1) -> Array {
        match keys {
            Either::First(keys) => xp::lexsort(keys, axis),
            Either::Second(rows) => xp::lexsort(xp::unstack(rows, 0)?, axis),
        }
    }
}
