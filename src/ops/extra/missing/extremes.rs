//! The least and greatest numbers, and where they are.

use crate::array::{Array, DynArray, raw_of};
use crate::backend;
use crate::dtype::{Class, class};
use crate::error::{Result, bail};
use crate::ops::ArrayLike;
use crate::ops::fetching::holds;
use crate::program::reduction::End;
use crate::storage::Raw;
use crate::{self as xp, ReduceOptions};

/// [`max`](crate::max) of the elements that are not NaN; NaN if there is none.
///
/// ```
/// # use xparray::{self as xp, NAN, array};
/// assert_eq!(xp::nanmax(array![[1.0, NAN], [3.0, 2.0]], 1)?, array![1.0, 3.0]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// A reduced axis must not be empty.
pub fn nanmax<T: class::RealValued>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<T>> {
    Array::produce("nanmax", || extreme(raw_of(x)?, options.into(), End::Greatest))
}

/// [`min`](crate::min) of the elements that are not NaN; NaN if there is none.
///
/// ```
/// # use xparray::{self as xp, NAN, array};
/// assert_eq!(xp::nanmin(array![[1.0, NAN], [3.0, 2.0]], 0)?, array![1.0, 2.0]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// A reduced axis must not be empty.
pub fn nanmin<T: class::RealValued>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<T>> {
    Array::produce("nanmin", || extreme(raw_of(x)?, options.into(), End::Least))
}

/// [`argmax`](crate::argmax) among the elements that are not NaN.
///
/// ```
/// # use xparray::{self as xp, INF, NAN, array};
/// assert_eq!(xp::nanargmax(array![[NAN, -INF], [3.0, 2.0]], 1)?, array![1, 0]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// Each result needs an element that is not NaN.
pub fn nanargmax<T: class::RealValued>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<i64>> {
    Array::produce("nanargmax", || place(raw_of(x)?, options.into(), End::Greatest))
}

/// [`argmin`](crate::argmin) among the elements that are not NaN.
///
/// ```
/// # use xparray::{self as xp, NAN, array};
/// assert_eq!(xp::nanargmin(array![NAN, 3.0, 2.0], ..)?.item()?, 2);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// Each result needs an element that is not NaN.
pub fn nanargmin<T: class::RealValued>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<i64>> {
    Array::produce("nanargmin", || place(raw_of(x)?, options.into(), End::Least))
}

fn may_have_nan(x: &Raw) -> bool {
    Class::RealFloating.contains(x.dtype()) && x.size() > 0
}

fn plain_extreme(x: impl ArrayLike<xp::Dyn>, options: ReduceOptions, end: End) -> Result<DynArray> {
    if end == End::Greatest { xp::max(x, options) } else { xp::min(x, options) }
}

fn extreme(x: Raw, options: ReduceOptions, end: End) -> Result<Raw> {
    if !may_have_nan(&x) {
        return Ok(plain_extreme(DynArray::adopt(x)?, options, end)?.into_raw());
    }
    let reduced = options.resolve(x.shape())?;
    if let Some(best) = backend::shortcut::extreme_number(&x, reduced.axes(), end)? {
        return best.reshaped(reduced.shape());
    }
    let x = DynArray::adopt(x)?.lazy();
    let worst = if end == End::Greatest { -xp::INF } else { xp::INF };
    let best = plain_extreme(xp::where_(xp::isnan(&x), worst, &x), options.clone(), end)?;
    Ok(xp::where_(xp::all(xp::isnan(x), options)?, xp::NAN, best)?.into_raw())
}

fn place(x: Raw, options: ReduceOptions, end: End) -> Result<Raw> {
    let x = DynArray::adopt(x)?;
    if !may_have_nan(x.raw()) {
        let places =
            if end == End::Greatest { xp::argmax(x, options) } else { xp::argmin(x, options) };
        return Ok(places?.into_raw());
    }
    options.axes.single(x.ndim())?;
    let kept = ReduceOptions { keepdims: true, ..options.clone() };
    let best = DynArray::adopt(extreme(x.raw().clone(), kept, end)?)?;
    if !holds(!xp::isnan(best.lazy()))? {
        bail!(Value, "every element of a slice is NaN, so it has no index to give");
    }
    Ok(xp::argmax(xp::equal(x.lazy(), best).astype::<u8>(), options)?.into_raw())
}

crate::ops::signature::functions! {
    chapter extra;

    /// The index of the first greatest element that is not NaN, along an axis or in the flattened
    /// array. keepdims leaves the axis with length 1. A slice that is all NaN is an error.
    fn extra.nanargmax(a: Array, axis: Option<i64> = None, *, keepdims: bool = False) -> Array {
        xp::nanargmax(a, xp::axis(axis).keepdims(keepdims))
    }

    /// The index of the first least element that is not NaN, along an axis or in the flattened
    /// array. keepdims leaves the axis with length 1. A slice that is all NaN is an error.
    fn extra.nanargmin(a: Array, axis: Option<i64> = None, *, keepdims: bool = False) -> Array {
        xp::nanargmin(a, xp::axis(axis).keepdims(keepdims))
    }

    /// The greatest element that is not NaN, or NaN if there is none, along some axes or all.
    /// keepdims leaves them with length 1.
    fn extra.nanmax(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array {
        xp::nanmax(a, xp::axis(axis).keepdims(keepdims))
    }

    /// The least element that is not NaN, or NaN if there is none, along some axes or all.
    /// keepdims leaves them with length 1.
    fn extra.nanmin(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array {
        xp::nanmin(a, xp::axis(axis).keepdims(keepdims))
    }
}
