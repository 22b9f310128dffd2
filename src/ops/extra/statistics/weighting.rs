//! The keyword `weights`, which several functions take.

use std::marker::PhantomData;

use crate::array::DynArray;
use crate::dtype::ElementType;
use crate::error::{Result, Tuple, bail};
use crate::ops::ArrayLike;
use crate::ops::extra::composing::kept;
use crate::storage::Raw;

/// Weights of type `W`, to which more keywords can be added. See [`weights`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Weights<W> {
    pub(super) given: Result<DynArray>,
    element: PhantomData<W>,
}

/// Starts the options of [`average`](crate::average), [`bincount`](crate::bincount) or
/// [`histogram`](crate::histogram) with a weight for each element.
///
/// ```
/// # use xparray::{self as xp, array};
/// let (shop, sales) = (array![0i64, 1, 0], array![2.5f64, 4.0, 1.5]);
/// assert_eq!(xp::bincount(&shop, xp::weights(&sales))?, array![4.0, 4.0]);
/// assert_eq!(xp::average(&shop, xp::weights(&sales))?.item()?, 0.5);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn weights<W: ElementType>(weights: impl ArrayLike<W>) -> Weights<W> {
    Weights { given: kept(weights), element: PhantomData }
}

/// The weights of a function that takes one for each element of `x`.
pub(super) fn for_each_of(x: &Raw, weights: Option<Result<DynArray>>) -> Result<Option<Raw>> {
    let Some(weights) = weights.transpose()? else { return Ok(None) };
    x.device().require_same(weights.device())?;
    if weights.shape() != x.shape() {
        let (own, wanted) = (Tuple(weights.shape()), Tuple(x.shape()));
        bail!(Shape, "the weights have shape {own}, and the data have shape {wanted}");
    }
    Ok(Some(weights.into_raw()))
}
