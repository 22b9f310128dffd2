//! Sums, means and variances of the elements that are not NaN.

use super::count_numbers;
use crate::array::{Array, DynArray, Expr, raw_of};
use crate::backend::shortcut;
use crate::dtype::{Class, DType, Dyn, ElementType};
use crate::error::Result;
use crate::ops::ArrayLike;
use crate::ops::statistical::options::SumType;
use crate::storage::Raw;
use crate::{self as xp, ReduceOptions, SumOptions, VarianceOptions};

/// [`sum`](crate::sum) of the elements that are not NaN; 0 if there is none.
///
/// ```
/// # use xparray::{self as xp, NAN, array};
/// assert_eq!(xp::nansum(array![[1.0, NAN], [3.0, NAN]], 0)?, array![4.0, 0.0]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn nansum<T: ElementType, D: SumType<T>>(
    x: impl ArrayLike<T>,
    options: impl Into<SumOptions<D>>,
) -> Result<Array<D::Output>> {
    Array::produce("nansum", || {
        let SumOptions { reduce, dtype, .. } = options.into();
        Ok(total(&DynArray::adopt(raw_of(x)?)?, reduce.dtype_of(dtype))?.into_raw())
    })
}

/// [`mean`](crate::mean) of the elements that are not NaN; NaN if there is none.
///
/// ```
/// # use xparray::{self as xp, NAN, array};
/// assert_eq!(xp::nanmean(array![[1.0, NAN], [3.0, 5.0]], 0)?, array![2.0, 5.0]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn nanmean<T: ElementType>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<T::Inexact>> {
    Array::produce("nanmean", || mean(&DynArray::adopt(raw_of(x)?)?, &options.into()))
}

/// [`var`](crate::var) of the elements that are not NaN; NaN unless their count exceeds the
/// correction.
///
/// ```
/// # use xparray::{self as xp, NAN, array};
/// assert_eq!(xp::nanvar(array![1.0, NAN, 3.0], xp::axis(0).correction(1.0))?.item()?, 2.0);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The elements must not be complex.
pub fn nanvar<T: ElementType>(
    x: impl ArrayLike<T>,
    options: impl Into<VarianceOptions>,
) -> Result<Array<T::Inexact>> {
    Array::produce("nanvar", || spread(&DynArray::adopt(raw_of(x)?)?, options.into(), false))
}

/// The square root of [`nanvar`].
///
/// ```
/// # use xparray::{self as xp, NAN, array};
/// assert_eq!(xp::nanstd(array![1.0, NAN, 5.0], ..)?.item()?, 2.0);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The elements must not be complex.
pub fn nanstd<T: ElementType>(
    x: impl ArrayLike<T>,
    options: impl Into<VarianceOptions>,
) -> Result<Array<T::Inexact>> {
    Array::produce("nanstd", || spread(&DynArray::adopt(raw_of(x)?)?, options.into(), true))
}

fn total(x: &DynArray, options: SumOptions<Dyn>) -> Result<DynArray> {
    match x.dtype() {
        DType::Bool => xp::sum(x.lazy().astype::<i8>(), options),
        dtype if Class::Integer.contains(dtype) => xp::sum(x, options),
        _ => xp::sum(xp::where_(xp::isnan(x.lazy()), 0, x), options),
    }
}

fn mean(x: &DynArray, options: &ReduceOptions) -> Result<Raw> {
    let (reduced, dtype) = (options.resolve(x.shape())?, x.dtype().inexact());
    // In double precision the sum of a narrower type is not rounded to it, and cannot overflow.
    let along = xp::axis(reduced.axes()).keepdims(true).dtype_of(dtype.promote(DType::Float64)?);
    let mean = xp::divide(total(x, along)?, count_numbers(x, reduced.axes())?)?;
    mean.into_raw().cast(dtype)?.reshaped(reduced.shape())
}

fn spread(x: &DynArray, options: VarianceOptions, root: bool) -> Result<Raw> {
    let dtype = x.dtype().inexact();
    Class::RealFloating.require(dtype)?;
    let variance = match x.dtype() == dtype && x.size() > 0 {
        true => variance_of_numbers(x, &options)?,
        false => xp::var(x.lazy().astype::<f64>(), options)?,
    };
    // The root is taken in double precision, where the square of a narrower type cannot overflow.
    if root { xp::sqrt(variance)? } else { variance }.into_raw().cast(dtype)
}

fn variance_of_numbers(x: &DynArray, options: &VarianceOptions) -> Result<Array<f64>> {
    let reduced = options.reduce.resolve(x.shape())?;
    if let Some(variance) =
        shortcut::variance_of_numbers(x.raw(), reduced.axes(), options.correction)?
    {
        return Array::adopt(variance.reshaped(reduced.shape())?);
    }
    let along = || xp::axis(reduced.axes()).keepdims(true);
    let sum = |terms: Expr<f64>| xp::sum(xp::where_(xp::isnan(x.lazy()), 0.0, terms), along());
    let (wide, count) = (x.lazy().astype::<f64>(), count_numbers(x, reduced.axes())?.lazy());
    // The mean is measured from an element, and keeps what its rounding loses, so that a large
    // offset leaves no trace.
    let origin = xp::nanmax(x, along())?.astype::<f64>()?.lazy();
    let shift = sum(&wide - &origin)?.lazy() / &count;
    let mean = (&origin + &shift).eval()?;
    let deviations = wide - &mean - (origin - &mean + shift).eval()?;
    let (squares, freedom) = (sum(xp::square(deviations))?, &count - options.correction);
    let is_defined = xp::greater(&freedom, 0) & xp::greater(count, 0);
    xp::reshape(xp::where_(is_defined, squares.lazy() / freedom, xp::NAN), reduced.shape(), ..)
}

/// The operand of a row whose `dtype` names the type to compute in.
#[cfg(feature = "dynamic")]
fn computed_in(x: &DynArray, dtype: Option<DType>) -> Result<DynArray> {
    let Some(dtype) = dtype else { return Ok(x.clone()) };
    if !Class::Floating.contains(dtype) {
        crate::error::bail!(DType, "dtype must be a floating one, not {dtype}");
    }
    xp::astype(x, dtype, ..)
}

/// `ddof` and `correction` are two names for one number.
#[cfg(feature = "dynamic")]
fn either_correction(ddof: f64, correction: Option<f64>) -> Result<f64> {
    if ddof != 0.0 && correction.is_some() {
        crate::error::bail!(Value, "takes ddof or correction, not both");
    }
    Ok(correction.unwrap_or(ddof))
}

crate::ops::signature::functions! {
    chapter extra;

    /// The mean of the elements that are not NaN, or NaN if there is none, along some axes or all.
    /// They are first cast to dtype, if it is given. keepdims leaves the axes with length 1.
    fn extra.nanmean(
        a: Array, axis: Axes = None, dtype: Option<DType> = None, *, keepdims: bool = False,
    ) -> Array {
        xp::nanmean(computed_in(a, dtype)?, xp::axis(axis).keepdims(keepdims))
    }

    /// The square root of nanvar, which has the same arguments.
    fn extra.nanstd(
        a: Array, axis: Axes = None, dtype: Option<DType> = None, *,
        ddof: f64 = 0, keepdims: bool = False, correction: Option<f64> = None,
    ) -> Array {
        let along = xp::axis(axis).keepdims(keepdims);
        xp::nanstd(computed_in(a, dtype)?, along.correction(either_correction(ddof, correction)?))
    }

    /// The sum of the elements that are not NaN, along some axes or all. They are first cast to
    /// dtype, if it is given. keepdims leaves the axes with length 1.
    fn extra.nansum(
        a: Array, axis: Axes = None, dtype: Option<DType> = None, *, keepdims: bool = False,
    ) -> Array {
        xp::nansum(a, xp::axis(axis).keepdims(keepdims).dtype_of(dtype))
    }

    /// The variance of the elements that are not NaN, along some axes or all. It divides by their
    /// count less ddof, or less correction, and is NaN unless that is positive. The elements are
    /// first cast to dtype, if it is given. keepdims leaves the axes with length 1.
    fn extra.nanvar(
        a: Array, axis: Axes = None, dtype: Option<DType> = None, *,
        ddof: f64 = 0, keepdims: bool = False, correction: Option<f64> = None,
    ) -> Array {
        let along = xp::axis(axis).keepdims(keepdims);
        xp::nanvar(computed_in(a, dtype)?, along.correction(either_correction(ddof, correction)?))
    }
}
