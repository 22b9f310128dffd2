//! Weighted means.

use std::marker::PhantomData;

use super::weighting::{Weights, weights};
use crate::array::{Along, Array, DynArray, raw_of};
use crate::dtype::{DType, ElementType, Promote, Sealed};
use crate::error::{Result, Tuple, bail};
use crate::ops::ArrayLike;
use crate::ops::extra::composing::{double, lazy_as};
use crate::ops::fetching::holds;
use crate::storage::{Dims, Raw};
use crate::{self as xp, ReduceOptions, backend};

/// [`ReduceOptions`] and `weights`, for [`average`]. Write `..`, an axis, or start with
/// [`axis`](crate::axis) or [`weights`].
#[derive(Clone, Debug)]
#[must_use]
pub struct AverageOptions<W = Unweighted> {
    reduce: ReduceOptions,
    weights: Option<Result<DynArray>>,
    element: PhantomData<W>,
}

/// Stands for the element type of weights that are not given.
#[derive(Clone, Copy, Debug)]
pub enum Unweighted {}

/// What weights make of an average of `T`s: [`Unweighted`], or their element type.
pub trait AverageType<T>: Sealed {
    /// The element type of the result.
    type Output: ElementType;
}

impl Sealed for Unweighted {}

impl<T: ElementType> AverageType<T> for Unweighted {
    type Output = T::Inexact;
}

impl<T: ElementType<Inexact: Promote<W::Inexact>>, W: ElementType> AverageType<T> for W {
    type Output = <T::Inexact as Promote<W::Inexact>>::Output;
}

impl<R: Into<ReduceOptions>> From<R> for AverageOptions {
    fn from(reduce: R) -> Self {
        AverageOptions { reduce: reduce.into(), weights: None, element: PhantomData }
    }
}

impl<W> From<Weights<W>> for AverageOptions<W> {
    fn from(weights: Weights<W>) -> Self {
        AverageOptions { reduce: (..).into(), weights: Some(weights.given), element: PhantomData }
    }
}

impl Along {
    /// Adds weights for [`average`]: one for each element, or for each place along the axes.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// let x = array![[0.0, 4.0], [4.0, 8.0]];
    /// assert_eq!(xp::average(&x, xp::axis(0).weights(array![1, 3]))?, array![3.0, 7.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn weights<W: ElementType>(self, given: impl ArrayLike<W>) -> AverageOptions<W> {
        AverageOptions { reduce: self.into(), ..weights(given).into() }
    }
}

impl<W> AverageOptions<W> {
    /// Keeps the reduced axes, with length 1.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// let options = xp::axis(1).weights(array![1, 3]).keepdims(true);
    /// assert_eq!(xp::average(array![[0.0, 4.0]], options)?, array![[3.0]]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn keepdims(mut self, keepdims: bool) -> Self {
        self.reduce.keepdims = keepdims;
        self
    }
}

/// `sum(a * weights) / sum(weights)` along some axes, by default all; with no weights, the mean.
///
/// Integers and bools count as `f64`, among the data and the weights alike.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::average(array![1i64, 2], ..)?.item()?, 1.5);
/// assert_eq!(xp::average(array![1i64, 2], xp::weights(array![0.25f64, 0.75]))?.item()?, 1.75);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The weights must have the shape of `a`, or the lengths of the axes in the order named, and must
/// not sum to zero.
pub fn average<T: ElementType, W: AverageType<T>>(
    a: impl ArrayLike<T>,
    options: impl Into<AverageOptions<W>>,
) -> Result<Array<W::Output>> {
    let AverageOptions { reduce, weights, .. } = options.into();
    Array::produce("average", || {
        let weights = weights.transpose()?.map(Array::into_raw);
        weighted_mean(raw_of(a)?, weights, &reduce).map(|(mean, _)| mean)
    })
}

/// The average, and a view of the sum of the weights in its shape and dtype.
pub(super) fn weighted_mean(
    a: Raw,
    weights: Option<Raw>,
    options: &ReduceOptions,
) -> Result<(Raw, Raw)> {
    let (reduced, own) = (options.resolve(a.shape())?, a.dtype().inexact());
    let (axes, shape) = (reduced.axes(), reduced.shape());
    let Some(weights) = weights else {
        let count = Raw::from_scalar(reduced.count().into(), own)?;
        let count = backend::transfer(count, a.device())?.broadcast_to(shape)?;
        return Ok((xp::mean(lazy_as(a, own)?, options.clone())?.into_raw(), count));
    };
    a.device().require_same(weights.device())?;
    let dtype: DType = own.promote(weights.dtype().inexact())?;
    let weights = aligned(weights, a.shape(), options.axes.0.is_some().then_some(axes))?;
    let in_double = |x: Raw| lazy_as(x.clone(), double(x.dtype()));
    let (a, weights) = (in_double(a)?, in_double(weights)?);

    let total = xp::sum(&weights, options.clone())?;
    if !holds(xp::not_equal(total.lazy(), 0))? {
        bail!(Value, "the weights sum to zero");
    }
    let mean = (xp::sum(a * weights, options.clone())?.lazy() / &total).cast(dtype).eval()?;
    Ok((mean.into_raw(), total.into_raw().cast(dtype)?.broadcast_to(shape)?))
}

/// The weights with an axis for each of the data's.
fn aligned(weights: Raw, shape: &[usize], named_axes: Option<&[usize]>) -> Result<Raw> {
    if weights.shape() == shape {
        return Ok(weights);
    }
    let (own, data) = (Tuple(weights.shape()), Tuple(shape));
    let Some(axes) = named_axes else {
        bail!(Shape, "weights of shape {own} need an axis to go with data of shape {data}");
    };
    if !axes.iter().map(|&axis| &shape[axis]).eq(weights.shape()) {
        bail!(Shape, "weights of shape {own} do not fit axes {} of shape {data}", Tuple(axes));
    }
    let mut order: Dims = (0..axes.len()).collect();
    order.sort_by_key(|&place| axes[place]);
    let mut others = (0..shape.len()).filter(|axis| !axes.contains(axis));
    others.try_fold(weights.permuted(&order), Raw::expanded)
}

crate::ops::signature::functions! {
    chapter extra;

    /// sum(a * weights) / sum(weights) along some axes, by default all; with no weights, the mean.
    ///
    /// weights has the shape of a, or the lengths of the axes in the order named. If returned is
    /// true, the result is a pair: the average, and the sum of the weights.
    fn extra.average(
        a: Array, axis: Axes = None, weights: Option<Array> = None, returned: bool = False, *,
        keepdims: bool = False,
    ) -> OneOrMore {
        let (weights, options) = (weights.map(|w| w.raw().clone()), xp::axis(axis).keepdims(keepdims));
        let (mean, total) = weighted_mean(a.raw().clone(), weights, &options)?;
        let mean = DynArray::adopt(mean)?;
        match returned {
            true => (mean, DynArray::adopt(total.copy_as(total.dtype())?)?).into_value(),
            false => mean.into_value(),
        }
    }
}
