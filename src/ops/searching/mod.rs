//! The standard's searching functions, but for `where` and the reductions.

mod probing;

use std::ops::RangeFull;

use crate::array::operand::{Arr, Pair};
use crate::array::{Array, Operand, raw_of};
use crate::backend;
use crate::dtype::{Class, ElementType, class};
use crate::error::{Result, Tuple, bail, named};
use crate::ops::ArrayLike;
use crate::program::operand::{Arg, common_device, common_dtype};
use crate::program::selection::Selection;
use crate::storage::Raw;

/// The indices of the elements that are not zero, in row-major order: one array for each axis.
///
/// ```
/// use xparray::{self as xp, array};
/// assert_eq!(xp::nonzero(array![[0, 7], [8, 9]])?, [array![0, 1, 1], array![1, 0, 1]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// `x` must have an axis.
pub fn nonzero<T: ElementType>(x: impl ArrayLike<T>) -> Result<Vec<Array<i64>>> {
    named("nonzero", || nonzero_raw(&raw_of(x)?))
}

fn nonzero_raw(x: &Raw) -> Result<Vec<Array<i64>>> {
    if x.ndim() == 0 {
        bail!(Shape, "needs at least one axis, not shape ()");
    }
    backend::nonzero(x)?.into_iter().map(Array::adopt).collect()
}

/// Where [`searchsorted`] puts a value among those that equal it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Side {
    /// Before them.
    #[default]
    Left,
    /// After them.
    Right,
}

impl Side {
    /// Adds the indices that sort `x1`, which then need not be sorted itself.
    ///
    /// ```
    /// use xparray::{self as xp, Side, array};
    ///
    /// let x = array![30, 10, 20];
    /// let order = xp::argsort(&x, ..)?;
    /// assert_eq!(xp::searchsorted(&x, 25, Side::Left.sorter(&order))?.item()?, 2);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn sorter<I: class::Integer>(self, sorter: impl ArrayLike<I>) -> SearchOptions {
        SearchOptions { side: self, sorter: Some(raw_of(sorter).and_then(Array::adopt)) }
    }
}

/// The keywords of [`searchsorted`]: `..`, a [`Side`], or `Side::Left.sorter(&order)`.
#[derive(Clone, Debug)]
#[must_use]
pub struct SearchOptions {
    side: Side,
    sorter: Option<Result<crate::DynArray>>,
}

impl From<Side> for SearchOptions {
    fn from(side: Side) -> Self {
        SearchOptions { side, sorter: None }
    }
}

impl From<RangeFull> for SearchOptions {
    fn from(_: RangeFull) -> Self {
        Side::default().into()
    }
}

/// The index at which each element of `x2`, an array or a scalar, would go into the ascending `x1`.
///
/// The order is that of [`sort`](crate::sort): NaN comes last, and zeros of either sign tie.
///
/// ```
/// use xparray::{self as xp, Side, array};
///
/// let edges = array![1.0, 2.0, 2.0, 5.0];
/// assert_eq!(xp::searchsorted(&edges, array![0.5, 2.0], ..)?, array![0, 1]);
/// assert_eq!(xp::searchsorted(&edges, 2.0, Side::Right)?.item()?, 3);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// `x1` must have one axis, and a sorter must have its shape and stay in its bounds. A search of a
/// long array for few values checks only the entries of the sorter that it visits.
pub fn searchsorted<T: class::RealValued, B: Operand>(
    x1: impl ArrayLike<T>,
    x2: B,
    options: impl Into<SearchOptions>,
) -> Result<Array<i64>>
where
    (Arr<T>, B::Kind): Pair<Output: class::RealValued>,
{
    Array::produce("searchsorted", || search([x1.into_arg(), x2.into_arg()], options.into()))
}

/// From this length, reading only the elements that a search visits is faster than arranging all.
const SHORTEST_PROBED: usize = 1 << 13;
/// The same, where the back end does so by itself.
const SHORTEST_VISITED: usize = 128;

fn search(args: [Arg<'_>; 2], options: SearchOptions) -> Result<Raw> {
    let dtype = common_dtype(&args)?;
    Class::RealValued.require(dtype)?;
    let (device, sorted) = (common_device(&args)?, args[0].to_raw(dtype)?);
    let values = backend::transfer(args[1].to_raw(dtype)?.into_owned(), device)?;
    if sorted.ndim() != 1 {
        bail!(Shape, "x1 must have one axis, not shape {}", Tuple(sorted.shape()));
    }
    let (sorter, after_ties) = (options.sorter.transpose()?, options.side == Side::Right);
    sorter.iter().try_for_each(|sorter| device.require_same(sorter.device()))?;
    if let Some(sorter) = &sorter
        && sorter.shape() != sorted.shape()
    {
        let (own, wanted) = (Tuple(sorter.shape()), Tuple(sorted.shape()));
        bail!(Shape, "the sorter has shape {own}, and x1 has shape {wanted}");
    }
    if sorted.size() >= values.size().saturating_mul(64).max(SHORTEST_VISITED) {
        let sorter = sorter.as_ref().map(|sorter| sorter.raw());
        if let Some(places) = backend::shortcut::search_few(&sorted, sorter, &values, after_ties)? {
            return Ok(places);
        }
    }
    let values = values.cast(dtype)?;
    // The elements at some places of the sorted order, or at all of them.
    let pick = |x: &Raw, places: Option<&Raw>| match places {
        Some(places) => backend::gather(Selection::of_vector(x.clone(), places)?),
        None => Ok(x.clone()),
    };
    let elements = |places: Option<&Raw>| match &sorter {
        Some(sorter) => pick(&sorted, Some(&pick(sorter.raw(), places)?))?.cast(dtype),
        None => pick(&sorted, places)?.cast(dtype),
    };
    let is_ready = sorter.is_none() && sorted.dtype() == dtype;
    if is_ready || sorted.size() < values.size().saturating_mul(256).max(SHORTEST_PROBED) {
        return backend::search(&elements(None)?, &values, after_ties);
    }
    probing::search(sorted.size(), &|places| elements(Some(places)), &values, after_ties)
}

crate::ops::signature::functions! {
    chapter searching;

    /// The indices of the elements that are not zero, an array for each axis.
    fn nonzero(x: Array, /) -> Arrays { xp::nonzero(x) }

    /// Where each value of x2 would go in the sorted x1.
    #[work(heavy(x2.size()).max(x1.size().min(x2.size().saturating_mul(256))))]
    fn searchsorted(
        x1: Array, x2: Operand, /, *,
        side: Literal["left", "right"] = "left", sorter: Option<Array> = None,
    ) -> Array {
        let side = match side {
            "left" => xp::Side::Left,
            "right" => xp::Side::Right,
            _ => bail!(Value, "side is \"left\" or \"right\", not {side:?}"),
        };
        xp::searchsorted(x1, x2, sorter.map_or(side.into(), |sorter| side.sorter(sorter)))
    }
}

super::signature::gather_rows!(self);
