//! Medians, quantiles and percentiles.

use super::method::{QuantileOptions, Quantiles};
use super::ranks::{Variant, quantiles};
use crate::ReduceOptions;
use crate::array::{Array, raw_of};
use crate::dtype::ElementType;
use crate::error::Result;
use crate::ops::ArrayLike;

const QUANTILE: Variant = Variant { whole: 1.0, skips_nan: false };
const PERCENTILE: Variant = Variant { whole: 100.0, skips_nan: false };
const NANQUANTILE: Variant = Variant { skips_nan: true, ..QUANTILE };
const NANPERCENTILE: Variant = Variant { skips_nan: true, ..PERCENTILE };

fn run<T: ElementType>(
    name: &'static str,
    variant: Variant,
    x: impl ArrayLike<T>,
    q: impl Quantiles,
    options: impl Into<QuantileOptions>,
) -> Result<Array<T::Inexact>> {
    let dtype = T::Inexact::STATIC_DTYPE;
    Array::produce(name, || {
        quantiles(raw_of(x)?, q.into_quantiles()?, options.into(), variant, dtype)
    })
}

/// The middle element along some axes, by default all, or the mean of the middle two. It is NaN if
/// any element is, or if there is none.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::median(array![[7, 1], [2, 4], [3, 9]], 0)?, array![3.0, 4.0]);
/// assert_eq!(xp::median(array![4.0, 1.0], ..)?.item()?, 2.5);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The elements must not be complex.
pub fn median<T: ElementType>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<T::Inexact>> {
    run("median", QUANTILE, x, 0.5, options)
}

/// The value below which a share `q` of the elements lies, along some axes, by default all. It is NaN
/// if any element is, or if there is none.
///
/// The axes of `q` come first in the result. By default it interpolates linearly; see
/// [`QuantileMethod`](crate::QuantileMethod) for the others. A [`DynArray`](crate::DynArray) keeps its
/// dtype under a method that picks an element, and otherwise promotes with a list or array `q`.
///
/// ```
/// # use xparray::{self as xp, QuantileMethod::Nearest, array};
/// let x = array![10.0, 40.0, 20.0, 30.0, 50.0];
/// assert_eq!(xp::quantile(&x, [0.25, 0.625], ..)?, array![20.0, 35.0]);
/// assert_eq!(xp::quantile(&x, 0.7, Nearest)?.item()?, 40.0);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// `q` must be from 0 to 1, and the elements must not be complex.
pub fn quantile<T: ElementType>(
    x: impl ArrayLike<T>,
    q: impl Quantiles,
    options: impl Into<QuantileOptions>,
) -> Result<Array<T::Inexact>> {
    run("quantile", QUANTILE, x, q, options)
}

/// [`quantile`], with `q` from 0 to 100.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::percentile(array![1, 2, 3], [25, 100], ..)?, array![1.5, 3.0]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// `q` must be from 0 to 100, and the elements must not be complex.
pub fn percentile<T: ElementType>(
    x: impl ArrayLike<T>,
    q: impl Quantiles,
    options: impl Into<QuantileOptions>,
) -> Result<Array<T::Inexact>> {
    run("percentile", PERCENTILE, x, q, options)
}

/// [`median`] of the elements that are not NaN; NaN if there is none.
///
/// ```
/// # use xparray::{self as xp, NAN, array};
/// assert_eq!(xp::nanmedian(array![[1.0, NAN], [2.0, 5.0]], 0)?, array![1.5, 5.0]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The elements must not be complex.
pub fn nanmedian<T: ElementType>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<T::Inexact>> {
    run("nanmedian", NANQUANTILE, x, 0.5, options)
}

/// [`quantile`] of the elements that are not NaN; NaN if there is none.
///
/// ```
/// # use xparray::{self as xp, NAN, array};
/// assert_eq!(xp::nanquantile(array![1.0, NAN, 5.0], [0.25, 1.0], ..)?, array![2.0, 5.0]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// `q` must be from 0 to 1, and the elements must not be complex.
pub fn nanquantile<T: ElementType>(
    x: impl ArrayLike<T>,
    q: impl Quantiles,
    options: impl Into<QuantileOptions>,
) -> Result<Array<T::Inexact>> {
    run("nanquantile", NANQUANTILE, x, q, options)
}

/// [`percentile`] of the elements that are not NaN; NaN if there is none.
///
/// ```
/// # use xparray::{self as xp, NAN, array};
/// assert_eq!(xp::nanpercentile(array![1.0, NAN, 5.0], 75, ..)?.item()?, 4.0);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// `q` must be from 0 to 100, and the elements must not be complex.
pub fn nanpercentile<T: ElementType>(
    x: impl ArrayLike<T>,
    q: impl Quantiles,
    options: impl Into<QuantileOptions>,
) -> Result<Array<T::Inexact>> {
    run("nanpercentile", NANPERCENTILE, x, q, options)
}

#[cfg(feature = "dynamic")]
fn method_named(name: &str) -> Result<crate::QuantileMethod> {
    use crate::QuantileMethod::*;
    Ok(match name {
        "inverted_cdf" => InvertedCdf,
        "averaged_inverted_cdf" => AveragedInvertedCdf,
        "closest_observation" => ClosestObservation,
        "interpolated_inverted_cdf" => InterpolatedInvertedCdf,
        "hazen" => Hazen,
        "weibull" => Weibull,
        "linear" => Linear,
        "median_unbiased" => MedianUnbiased,
        "normal_unbiased" => NormalUnbiased,
        "lower" => Lower,
        "higher" => Higher,
        "midpoint" => Midpoint,
        "nearest" => Nearest,
        _ => crate::error::bail!(Value, "{name:?} is not the name of a method, as \"linear\" is"),
    })
}

/// The rows, of which those with a `q` have the same arguments.
macro_rules! rows {
    ($($(#[doc = $doc:literal])+ $name:ident;)*) => {
        crate::ops::signature::functions! {
            chapter extra;

            /// The middle element along some axes or all, or the mean of the middle two. It is NaN
            /// if any element is. keepdims leaves the axes with length 1.
            #[work(heavy(a.size()))]
            fn extra.median(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array {
                xp::median(a, xp::axis(axis).keepdims(keepdims))
            }

            /// The median of the elements that are not NaN, or NaN if there is none, along some
            /// axes or all. keepdims leaves them with length 1.
            #[work(heavy(a.size()))]
            fn extra.nanmedian(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array {
                xp::nanmedian(a, xp::axis(axis).keepdims(keepdims))
            }

            $(
                $(#[doc = $doc])+
                /// q is a number, a list or an array, whose axes come first in the result. method
                /// says how to pick or interpolate between elements. keepdims leaves the reduced
                /// axes with length 1.
                #[work(heavy(a.size().max(q.size())))]
                fn extra.$name(
                    a: Array, q: Condition, axis: Axes = None, *,
                    method: Literal[
                        "inverted_cdf", "averaged_inverted_cdf", "closest_observation",
                        "interpolated_inverted_cdf", "hazen", "weibull", "linear",
                        "median_unbiased", "normal_unbiased", "lower", "higher", "midpoint",
                        "nearest"
                    ] = "linear",
                    keepdims: bool = False,
                ) -> Array {
                    xp::$name(a, q, xp::axis(axis).keepdims(keepdims).method(method_named(method)?))
                }
            )*
        }
    };
}

rows! {
    /// The value below which q percent of the elements that are not NaN lie, along some axes or all.
    nanpercentile;
    /// The value below which a share q of the elements that are not NaN lies, along some axes or all.
    nanquantile;
    /// The value below which q percent of the elements lie, along some axes or all; NaN if any is.
    percentile;
    /// The value below which a share q of the elements lies, along some axes or all; NaN if any is.
    quantile;
}
