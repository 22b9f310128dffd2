//! A user's own function along axes.

use crate::array::arguments::{resolve_axis, wide};
use crate::array::{Array, Int, raw_of};
use crate::dtype::Element;
use crate::error::{Result, bail};
use crate::ops::ArrayLike;
use crate::storage::memory::{try_push, try_vec};
use crate::storage::{Dims, Raw, layout};
use crate::{ReduceOptions, Reduced};

/// Your own reduction: `f` gets the elements for each result, in row-major order.
///
/// It takes the `axis` and `keepdims` of [`sum`](crate::sum), and runs on this thread. A reduction
/// that is composed of ours can pass its [`ReduceOptions`] on instead, and then runs on a GPU too.
///
/// ```
/// # use xparray::{self as xp, array};
/// let rises = |lane: &[i32]| lane.windows(2).filter(|pair| pair[0] < pair[1]).count() as i64;
/// let x = array![[1, 2, 3], [3, 1, 2]];
/// assert_eq!(xp::reduce_with(&x, xp::axis(1).keepdims(true), rises)?, array![[2], [1]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The axes must exist and be distinct, and the array must be on the CPU.
pub fn reduce_with<T: Element, U: Element>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
    mut f: impl FnMut(&[T]) -> U,
) -> Result<Array<U>> {
    Array::produce("reduce_with", || {
        let x = raw_of(x)?;
        let reduced = options.into().resolve(x.shape())?;
        let mut results = try_vec(layout::checked_size(reduced.shape(), U::DTYPE)?)?;
        for_each_lane(x, &reduced, |lane| {
            results.push(f(lane));
            Ok(())
        })?;
        Raw::from_vec(results, reduced.shape())
    })
}

/// Replaces each lane along an axis with the elements that `f` makes of it, on this thread.
///
/// Where there is no lane to ask about, the axis keeps its length.
///
/// ```
/// # use xparray::{self as xp, array};
/// let ends = xp::apply_along_axis(array![[1, 2, 3], [4, 5, 6]], 1, |row| [row[0], row[2]])?;
/// assert_eq!(ends, array![[1, 3], [4, 6]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// Every lane must give as many elements, and the array must be on the CPU.
pub fn apply_along_axis<T: Element, U: Element, R: IntoIterator<Item = U>>(
    x: impl ArrayLike<T>,
    axis: impl Int,
    mut f: impl FnMut(&[T]) -> R,
) -> Result<Array<U>> {
    Array::produce("apply_along_axis", || {
        let x = raw_of(x)?;
        let axis = resolve_axis(wide(axis), x.ndim())?;
        let reduced = ReduceOptions::from(axis).resolve(x.shape())?;
        let (mut results, mut first_len) = (Vec::new(), None);
        for_each_lane(x, &reduced, |lane| {
            let start = results.len();
            f(lane).into_iter().try_for_each(|element| try_push(&mut results, element))?;
            let len = results.len() - start;
            match *first_len.get_or_insert(len) {
                first if first == len => Ok(()),
                first => bail!(
                    Shape,
                    "the function gave {first} elements for one lane, and {len} for another"
                ),
            }
        })?;
        let mut shape = Dims::from_slice(reduced.shape());
        shape.push(first_len.unwrap_or(reduced.count()));
        Ok(Raw::from_vec(results, &shape)?.moved(shape.len() - 1, axis))
    })
}

fn for_each_lane<T: Element>(
    x: Raw,
    reduced: &Reduced,
    f: impl FnMut(&[T]) -> Result<()>,
) -> Result<()> {
    x.on_host()?;
    let lanes = reduced.lanes(x)?.contiguous()?;
    let (elements, len) = (lanes.as_slice().expect("they are contiguous"), reduced.count());
    (0..reduced.shape().iter().product()).map(|lane| &elements[lane * len..][..len]).try_for_each(f)
}
