//! Straight lines between samples.

use std::ops::RangeFull;

use super::binning::require_ascending;
use crate::array::{Array, DynArray, Expr, Operand, raw_of};
use crate::dtype::DType::{Float64, Int64};
use crate::dtype::{Dyn, ElementType, Promote, Scalar};
use crate::error::{Result, Tuple, bail};
use crate::ops::ArrayLike;
use crate::ops::extra::composing::{
    Double, by_parts, double, keywords, lazy_as, lazy_part, require_real,
};
use crate::program::operand::Arg;
use crate::program::selection::Selection;
use crate::storage::Raw;
use crate::{self as xp, backend};

/// The keywords of [`interp`]. Write `..`, or start with [`left`], [`right`] or [`period`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct InterpOptions {
    left: Option<Scalar>,
    right: Option<Scalar>,
    period: Option<f64>,
}

impl From<RangeFull> for InterpOptions {
    fn from(_: RangeFull) -> Self {
        InterpOptions { left: None, right: None, period: None }
    }
}

keywords! {
    InterpOptions:

    /// What [`interp`] gives before the first sample: by default that sample's value.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::interp(-1, array![0, 1], array![5i64, 6], xp::left(0))?.item()?, 0.0);
    /// # Ok::<(), xp::Error>(())
    /// ```
    fn left(value: impl Into<Scalar>) => Some(value.into());

    /// What [`interp`] gives after the last sample: by default that sample's value.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::interp(2, array![0, 1], array![5i64, 6], xp::right(0))?.item()?, 0.0);
    /// # Ok::<(), xp::Error>(())
    /// ```
    fn right(value: impl Into<Scalar>) => Some(value.into());

    /// Makes [`interp`] repeat, as angles do. The samples may then come in any order.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::interp(0, array![350, 10], array![4i64, 8], xp::period(360))?.item()?, 6.0);
    /// # Ok::<(), xp::Error>(())
    /// ```
    fn period(period: impl Into<f64>) => Some(period.into());
}

/// The value at `x`, an array or a scalar, of the straight lines that join the values `fp` at the
/// places `xp`. The result is in double precision.
///
/// ```
/// # use xparray::{self as xp, array};
/// let (hours, degrees) = (array![0, 4, 6], array![10.0, 12.0, 20.0]);
/// assert_eq!(xp::interp(array![1.0, 5.0, 9.0], &hours, &degrees, ..)?, array![10.5, 16.0, 20.0]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// `xp` and `fp` must be vectors of one length, at least 1. Only `fp` may be complex. Unless there
/// is a period, which must be finite and not 0, `xp` must be in ascending order.
pub fn interp<P: ElementType, F: ElementType<Inexact: Promote<f64>>>(
    x: impl Operand,
    xp: impl ArrayLike<P>,
    fp: impl ArrayLike<F>,
    options: impl Into<InterpOptions>,
) -> Result<Array<Double<F>>> {
    Array::produce("interp", || interpolate(x.into_arg(), raw_of(xp)?, raw_of(fp)?, options.into()))
}

fn interpolate(x: Arg<'_>, places: Raw, values: Raw, options: InterpOptions) -> Result<Raw> {
    let (device, dtype) = (places.device(), double(values.dtype()));
    device.require_same(values.device())?;
    x.require_device_of(&places)?;
    let x = backend::transfer(x.to_raw(Float64)?.into_owned(), device)?;
    require_real("x", x.dtype())?;
    require_real("xp", places.dtype())?;
    if places.ndim() != 1 || places.size() == 0 || values.shape() != places.shape() {
        let (xp, fp) = (Tuple(places.shape()), Tuple(values.shape()));
        bail!(
            Shape,
            "xp and fp must be vectors of one length, at least 1, not shapes {xp} and {fp}"
        );
    }
    let (mut x, mut options) = (x.cast(Float64)?, options);
    let (mut places, mut values) = (places.contiguous_as(Float64)?, values.contiguous_as(dtype)?);
    if let Some(period) = options.period {
        if period == 0.0 || !period.is_finite() {
            bail!(Value, "the period must be finite and not 0, and is {period:?}");
        }
        x = (lazy_as(x, Float64)? % period.abs()).eval()?.into_raw();
        (places, values) = one_period(places, &values, period.abs())?;
        options = (..).into();
    }
    require_ascending("xp", &places)?;
    let beyond = |given: Option<Scalar>, place| match given {
        Some(value) => backend::transfer(Raw::from_scalar(value, dtype)?, device),
        None => Ok(values.clone().indexed(0, place)),
    };
    let ends = [beyond(options.left, 0)?, beyond(options.right, values.size() - 1)?];
    if let Some(result) = backend::shortcut::interpolate(&x, &places, &values, &ends)? {
        return Ok(result);
    }
    let flat = x.reshaped(&[x.size()])?;
    let lines = Lines::at(flat, places)?;
    let part = |part| {
        lines.values(values.clone().component(part), ends.clone().map(|end| end.component(part)))
    };
    by_parts(device, dtype, &[x.size()], part)?.reshaped(x.shape())
}

/// The samples in order within one period, and the nearest one on each side of it.
fn one_period(places: Raw, values: &Raw, period: f64) -> Result<(Raw, Raw)> {
    let (len, places) = (places.size(), (lazy_as(places, Float64)? % period).eval()?.into_raw());
    let order = backend::argsort(&places, false)?;
    let extended = |x: &Raw, shift: f64| -> Result<Raw> {
        let sorted = backend::gather(Selection::of_vector(x.clone(), &order)?)?;
        let part = |range| lazy_part(&sorted, 0, range, x.dtype());
        let parts = [part(len - 1..len)? - shift, part(0..len)?, part(0..1)? + shift];
        Ok(xp::concat(parts, 0)?.into_raw())
    };
    Ok((extended(&places, period)?, extended(values, 0.0)?))
}

/// The line that each element of a vector lies on.
struct Lines {
    x: Expr<Dyn>,
    places: Raw,
    /// The indices of the samples on each side. Beyond the ends, both name the nearest.
    sides: [DynArray; 2],
}

impl Lines {
    fn at(x: Raw, places: Raw) -> Result<Lines> {
        let reached = lazy_as(backend::search(&places, &x, true)?, Int64)?;
        let last = places.size() as i64 - 1;
        let sides = [xp::maximum(&reached - 1, 0).eval()?, xp::minimum(reached, last).eval()?];
        Ok(Lines { x: lazy_as(x, Float64)?, places, sides })
    }

    fn either_side(&self, samples: &Raw) -> Result<(Expr<Dyn>, Expr<Dyn>)> {
        let pick = |side: &DynArray| {
            lazy_as(backend::gather(Selection::of_vector(samples.clone(), side.raw())?)?, Float64)
        };
        Ok((pick(&self.sides[0])?, pick(&self.sides[1])?))
    }

    /// The steps of [`crate::math::segment::between`], and the values beyond the ends.
    fn values(&self, values: Raw, [left, right]: [Raw; 2]) -> Result<Expr<Dyn>> {
        let (x, (x0, x1), (f0, f1)) =
            (&self.x, self.either_side(&self.places)?, self.either_side(&values)?);
        let (width, rise) = (&x1 - &x0, &f1 - &f0);
        let slope = &rise / &width;
        let usual = &slope * (x - &x0) + &f0;
        let is_sound = xp::greater_equal(xp::abs(slope), f64::MIN_POSITIVE) | xp::equal(rise, 0.0);

        let halved = (x * 0.5 - &x0 * 0.5) / (&x1 * 0.5 - &x0 * 0.5);
        let share = xp::where_(xp::isfinite(&width), (x - &x0) / &width, halved);
        let share = xp::where_(xp::isnan(&share), 1.0, &share);
        let careful = &f0 * (1.0 - &share) + &f1 * share;

        let within = xp::where_(is_sound & xp::isfinite(&usual), usual, careful);
        let within = xp::where_(xp::equal(x, &x0), f0, within);
        let before = xp::where_(xp::less(x, x0), lazy_as(left, Float64)?, within);
        let after = xp::where_(xp::greater(x, x1), lazy_as(right, Float64)?, before);
        Ok(xp::where_(xp::isnan(x), x, after))
    }
}

crate::ops::signature::functions! {
    chapter extra;

    /// The value at x of the straight lines that join the values fp at the ascending places xp.
    ///
    /// left and right are the results beyond the ends, by default the first and last of fp. With a
    /// period the function repeats, as angles do, and xp may be in any order.
    #[work(heavy(x.size()).max(xp.size()))]
    fn extra.interp(
        x: Condition, xp: Array, fp: Array,
        left: Option<Number> = None, right: Option<Number> = None, period: Option<f64> = None,
    ) -> Array {
        xp::interp(x, xp, fp, InterpOptions { left, right, period })
    }
}
