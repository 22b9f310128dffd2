//! Counts and sums by label.

use std::marker::PhantomData;
use std::ops::RangeFull;

use super::weighting::{self, Weights, for_each_of};
use crate::array::arguments::wide;
use crate::array::{Array, DynArray, Int, raw_of};
use crate::dtype::{Class, DType, Element, ElementType, class};
use crate::error::{Result, Tuple, bail};
use crate::ops::ArrayLike;
use crate::ops::extra::composing::require_real;
use crate::ops::fetching::only;
use crate::program::selection::{Combine, Selection};
use crate::storage::Raw;
use crate::{self as xp, backend};

/// The keywords of [`bincount`], for counts of type `C`. Write `..`, or start with
/// [`weights`](crate::weights) or [`minlength`].
#[derive(Clone, Debug)]
#[must_use]
pub struct BincountOptions<C = i64> {
    weights: Option<Result<DynArray>>,
    minlength: i128,
    counts: PhantomData<C>,
}

impl From<RangeFull> for BincountOptions {
    fn from(_: RangeFull) -> Self {
        minlength(0)
    }
}

impl<W> From<Weights<W>> for BincountOptions<f64> {
    fn from(weights: Weights<W>) -> Self {
        weights.minlength(0)
    }
}

/// The least length of the result of [`bincount`].
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::bincount(array![1], xp::minlength(3))?, array![0, 1, 0]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn minlength(minlength: impl Int) -> BincountOptions {
    BincountOptions { weights: None, minlength: wide(minlength), counts: PhantomData }
}

impl<W> Weights<W> {
    /// Adds the keyword [`minlength`].
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::bincount(array![0], xp::weights(array![0.5]).minlength(2))?, array![0.5, 0.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn minlength(self, minlength: impl Int) -> BincountOptions<f64> {
        BincountOptions {
            weights: Some(self.given),
            minlength: wide(minlength),
            counts: PhantomData,
        }
    }
}

impl BincountOptions {
    /// Adds the keyword [`weights`](crate::weights).
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::bincount(array![0], xp::minlength(2).weights(array![0.5]))?, array![0.5, 0.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn weights<W: ElementType>(self, weights: impl ArrayLike<W>) -> BincountOptions<f64> {
        weighting::weights(weights).minlength(self.minlength)
    }
}

/// How often each of 0, 1, 2 and so on occurs in a vector, up to its greatest element.
///
/// With [`weights`](crate::weights), each count is instead the sum of that label's weights, in `f64`.
///
/// ```
/// # use xparray::{self as xp, array};
/// let (city, rain) = (array![0, 2, 0], array![1.0, 5.0, 2.0]);
/// assert_eq!(xp::bincount(&city, ..)?, array![2, 0, 1]);
/// assert_eq!(xp::bincount(&city, xp::weights(&rain))?, array![3.0, 0.0, 5.0]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// `x` must have one axis and no negative element. The weights must be real, and have its shape.
pub fn bincount<T: class::IntegerOrBool, C: Element>(
    x: impl ArrayLike<T>,
    options: impl Into<BincountOptions<C>>,
) -> Result<Array<C>> {
    let BincountOptions { weights, minlength, .. } = options.into();
    Array::produce("bincount", || count_labels(raw_of(x)?, weights, minlength))
}

fn count_labels(x: Raw, weights: Option<Result<DynArray>>, minlength: i128) -> Result<Raw> {
    Class::IntegerOrBool.require(x.dtype())?;
    if x.ndim() != 1 {
        bail!(Shape, "needs one axis, not shape {}", Tuple(x.shape()));
    }
    if minlength < 0 {
        bail!(Value, "minlength must not be negative, and is {minlength}");
    }
    let weights = for_each_of(&x, weights)?;
    weights.iter().try_for_each(|weights| require_real("the weights", weights.dtype()))?;
    let x = if x.dtype() == DType::Bool { x.bitcast(DType::UInt8)? } else { x };
    let len = minlength.max(labels_needed(&DynArray::adopt(x.without_repeats())?)?);
    let Ok(len) = usize::try_from(len) else { bail!(Shape, "{len} counts are too many") };
    tally(&x, len, weights.map(|weights| weights.cast(DType::Float64)).transpose()?)
}

/// One more than the greatest label.
fn labels_needed(x: &DynArray) -> Result<i128> {
    if x.size() == 0 {
        return Ok(0);
    }
    // A negative label is greater than any other as an unsigned number, so one pass finds both.
    let greatest: u64 = only(xp::max(x.lazy().astype::<u64>(), ..)?)?;
    if x.dtype().is_signed_integer() && greatest.cast_signed() < 0 {
        bail!(Value, "takes no negative elements, and one is {}", greatest.cast_signed());
    }
    Ok(i128::from(greatest) + 1)
}

/// For each of `len` labels its count, or the sum of its weights, in their order and dtype.
pub(super) fn tally(labels: &Raw, len: usize, weights: Option<Raw>) -> Result<Raw> {
    if let Some(totals) = backend::shortcut::tally(labels, len, weights.as_ref())? {
        return Ok(totals);
    }
    let terms = weights.unwrap_or_else(|| Raw::from_element(1i64));
    let mut totals = backend::zeros(labels.device(), terms.dtype(), &[len])?;
    let select = |totals| Selection::of_vector(totals, labels);
    backend::scatter(totals.make_mut()?, select, &terms, Some(Combine::Add))?;
    Ok(totals)
}

crate::ops::signature::functions! {
    chapter extra;

    /// How often each of 0, 1, 2 and so on occurs in a vector of integers, up to its greatest.
    ///
    /// With weights, each count is instead the sum of that label's weights, in float64. The result
    /// has at least minlength elements.
    #[work(x.size().max(minlength.product()))]
    fn extra.bincount(x: Array, /, weights: Option<Array> = None, minlength: i64 = 0) -> Array {
        match weights {
            Some(weights) => xp::bincount(x, xp::weights(weights).minlength(minlength))?.into_value(),
            None => xp::bincount(x, xp::minlength(minlength))?.into_value(),
        }
    }
}
