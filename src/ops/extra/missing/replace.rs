//! Replacing NaN and the infinities.

use std::ops::RangeFull;

use crate as xp;
use crate::array::{Array, DynArray, raw_of};
use crate::dtype::{Class, ElementType};
use crate::error::Result;
use crate::ops::ArrayLike;
use crate::storage::Raw;

/// What [`nan_to_num`] writes. Write `..`, a number for NaN, or start with [`posinf`] or [`neginf`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct NanToNumOptions {
    nan: f64,
    posinf: Option<f64>,
    neginf: Option<f64>,
}

impl From<f64> for NanToNumOptions {
    fn from(nan: f64) -> Self {
        NanToNumOptions { nan, posinf: None, neginf: None }
    }
}

impl From<RangeFull> for NanToNumOptions {
    fn from(_: RangeFull) -> Self {
        0.0.into()
    }
}

/// What takes the place of positive infinity: by default the greatest finite number.
///
/// ```
/// # use xparray::{self as xp, INF, array};
/// assert_eq!(xp::nan_to_num(array![INF], xp::posinf(9.0))?, array![9.0]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn posinf(posinf: f64) -> NanToNumOptions {
    NanToNumOptions::from(..).posinf(posinf)
}

/// What takes the place of negative infinity: by default the least finite number.
///
/// ```
/// # use xparray::{self as xp, INF, array};
/// assert_eq!(xp::nan_to_num(array![-INF], xp::neginf(-9.0))?, array![-9.0]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn neginf(neginf: f64) -> NanToNumOptions {
    NanToNumOptions::from(..).neginf(neginf)
}

impl NanToNumOptions {
    /// What takes the place of NaN: by default 0.
    ///
    /// ```
    /// # use xparray::{self as xp, INF, NAN, array};
    /// assert_eq!(xp::nan_to_num(array![NAN, INF], xp::posinf(9.0).nan(1.0))?, array![1.0, 9.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn nan(self, nan: f64) -> Self {
        NanToNumOptions { nan, ..self }
    }

    /// Adds the keyword [`posinf`].
    ///
    /// ```
    /// # use xparray::{self as xp, INF, array};
    /// assert_eq!(xp::nan_to_num(array![INF], xp::neginf(0.0).posinf(1.0))?, array![1.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn posinf(self, posinf: f64) -> Self {
        NanToNumOptions { posinf: Some(posinf), ..self }
    }

    /// Adds the keyword [`neginf`].
    ///
    /// ```
    /// # use xparray::{self as xp, INF, array};
    /// assert_eq!(xp::nan_to_num(array![-INF], xp::posinf(1.0).neginf(0.0))?, array![0.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn neginf(self, neginf: f64) -> Self {
        NanToNumOptions { neginf: Some(neginf), ..self }
    }
}

/// A copy with 0 for NaN, and the greatest and least finite numbers for the infinities, unless the
/// options name others. Each part of a complex number is replaced by itself.
///
/// ```
/// # use xparray::{self as xp, INF, NAN, array};
/// let x = array![1.5, NAN, INF];
/// assert_eq!(xp::nan_to_num(&x, ..)?, array![1.5, 0.0, f64::MAX]);
/// assert_eq!(xp::nan_to_num(&x, -1.0)?, array![1.5, -1.0, f64::MAX]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn nan_to_num<T: ElementType>(
    x: impl ArrayLike<T>,
    options: impl Into<NanToNumOptions>,
) -> Result<Array<T>> {
    Array::produce("nan_to_num", || replace(raw_of(x)?, options.into()))
}

fn replace(x: Raw, options: NanToNumOptions) -> Result<Raw> {
    let dtype = x.dtype();
    if !Class::Floating.contains(dtype) {
        return x.copy_as(dtype);
    }
    if Class::ComplexFloating.contains(dtype) {
        let mut result = crate::backend::unfilled(x.device(), dtype, x.shape())?;
        for part in 0..2 {
            let replaced = replace(x.clone().component(part), options)?;
            result.make_mut()?.part(|whole| Ok(whole.component(part)))?.copy_from(&replaced)?;
        }
        return Ok(result);
    }
    let (x, largest) = (DynArray::adopt(x)?.lazy(), xp::finfo(dtype)?.max);
    let replaced = xp::where_(xp::isnan(&x), options.nan, &x);
    let replaced = xp::where_(xp::equal(&x, xp::INF), options.posinf.unwrap_or(largest), replaced);
    let replaced = xp::where_(xp::equal(x, -xp::INF), options.neginf.unwrap_or(-largest), replaced);
    Ok(replaced.eval()?.into_raw())
}

crate::ops::signature::functions! {
    chapter extra;

    /// A copy of x with nan in place of NaN, and posinf and neginf in place of the infinities: by
    /// default the greatest and least finite numbers. Each part of a complex number is replaced by
    /// itself.
    fn extra.nan_to_num(
        x: Array, *, nan: f64 = 0.0, posinf: Option<f64> = None, neginf: Option<f64> = None,
    ) -> Array {
        xp::nan_to_num(x, NanToNumOptions { nan, posinf, neginf })
    }
}
