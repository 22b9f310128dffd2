//! Evenly spaced values.

use num_complex::Complex;

use super::filled::whole_number;
use super::options::{Creation, ForLinspace, Keywords, keywords};
use crate::array::arguments::wide;
use crate::array::{Array, Int};
use crate::backend;
use crate::dtype::{Class, DType, Dyn, Floating, Scalar, class};
use crate::error::{Result, bail};
use crate::math::line::Line;
use crate::program::sequence::Sequence;
use crate::storage::Raw;

/// A limit or step of a range that holds `T` when no dtype is given.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not go with the other limits of this range",
    note = "write them all as integers, all as floats, or all as `Scalar`s; \
            choose the result's type with `xp::dtype::<T>()`"
)]
pub trait RangeValue<T>: Into<Scalar> {}
impl<I: Int + Into<Scalar>> RangeValue<i64> for I {}
impl<T: Floating> RangeValue<T> for T {}
impl RangeValue<Dyn> for Scalar {}

/// The values from `start` up to but not including `stop`, `step` apart.
///
/// Unless a dtype is given, integers of any type make `i64`s, and floats keep their type.
/// [`Scalar`]s make a [`DynArray`](crate::DynArray) of the standard's default dtype. Floats are
/// computed in `f64`, where rounding can let `stop` in; [`linspace`] has no such doubt.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::arange(0, 10, 3, ..)?, array![0i64, 3, 6, 9]);
/// assert_eq!(xp::arange(1.0, 0.0, -0.25, ..)?, array![1.0, 0.75, 0.5, 0.25]);
/// assert_eq!(xp::arange(0, 3, 1, xp::dtype::<u8>())?, array![0, 1, 2]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The step must not be 0, the range must be real and finite, and an integer dtype must hold every
/// value exactly.
pub fn arange<D, O: Creation<D, Element: class::Numeric>>(
    start: impl RangeValue<D>,
    stop: impl RangeValue<D>,
    step: impl RangeValue<D>,
    options: O,
) -> Result<Array<O::Element>> {
    let range = [start.into(), stop.into(), step.into()];
    Array::produce("arange", || arange_raw(range, keywords(options)))
}

fn arange_raw(range: [Scalar; 3], Keywords { dtype, device, .. }: Keywords) -> Result<Raw> {
    if let Some(odd) = range.iter().find(|v| !matches!(v, Scalar::Int(_) | Scalar::Real(_))) {
        bail!(DType, "takes integers and real floats, not {odd}");
    }
    if !range[2].cast::<bool>()? {
        bail!(Value, "the step must not be 0");
    }
    let are_integers = range.iter().all(|value| matches!(value, Scalar::Int(_)));
    let dtype = dtype.unwrap_or(if are_integers { DType::Int64 } else { DType::Float64 });
    Class::Numeric.require(dtype)?;
    let (sequence, len) = if are_integers || Class::Integer.contains(dtype) {
        let [start, stop, step] = range.map(|value| match value {
            Scalar::Int(value) => Ok(value),
            other => whole_number(other.cast()?, dtype),
        });
        integer_range(start?, stop?, step?, dtype)?
    } else {
        let [start, stop, step] = range.map(Scalar::cast::<f64>);
        float_range(start?, stop?, step?)?
    };
    backend::tabulate(device.unwrap_or_default(), sequence, len, dtype)
}

const EMPTY: (Sequence, usize) = (Sequence::COUNTING, 0);

fn integer_range(start: i128, stop: i128, step: i128, dtype: DType) -> Result<(Sequence, usize)> {
    if start == stop || (start < stop) != (step > 0) {
        return Ok(EMPTY);
    }
    let count = start.abs_diff(stop).div_ceil(step.unsigned_abs());
    let Ok(len) = usize::try_from(count) else {
        bail!(Shape, "a range of {count} elements is too long");
    };
    // The last value lies between the limits, so wrapping on the way loses nothing.
    let last = start.wrapping_add(step.wrapping_mul(len as i128 - 1));
    if Class::Integer.contains(dtype) {
        Raw::from_scalar(Scalar::Int(start), dtype)?;
        Raw::from_scalar(Scalar::Int(last), dtype)?;
    } else if start.unsigned_abs().max(last.unsigned_abs()) < 1 << 52 {
        return Ok((float_steps(start as f64, step as f64, len), len));
    }
    Ok((Sequence::Integers { start, step }, len))
}

fn float_range(start: f64, stop: f64, step: f64) -> Result<(Sequence, usize)> {
    let describe = || format!("the range from {start:?} to {stop:?} by {step:?}");
    if start.is_nan() || stop.is_nan() || step.is_nan() {
        bail!(Value, "{} has no length", describe());
    }
    if start == stop || (start < stop) != (step > 0.0) {
        return Ok(EMPTY);
    }
    let span = stop - start;
    let steps = if span.is_finite() { span / step } else { stop / step - start / step };
    if steps.is_nan() || steps >= isize::MAX as f64 {
        bail!(Shape, "{} is too long", describe());
    }
    let len = (steps.ceil() as usize).max(1);
    Ok((float_steps(start, step, len), len))
}

fn float_steps(start: f64, step: f64, len: usize) -> Sequence {
    // A lone element needs no step, and an infinite one would make it NaN.
    let step = if len == 1 { -0.0 } else { step };
    // Halves keep the distance from `start` finite when the range spans more than `f64::MAX`.
    let scale = if (step * len as f64).is_finite() { 1.0 } else { 2.0 };
    Sequence::Steps { start: start / scale, step: step / scale, scale }
}

/// `num` evenly spaced values from `start` to `stop`, by default of their type.
///
/// The ends are exact, and each value between is within one unit in the last place of the true
/// one. [`endpoint(false)`](crate::endpoint) stops one step short.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::linspace(0.0, 1.0, 6, ..)?, array![0.0, 0.2, 0.4, 0.6, 0.8, 1.0]);
/// assert_eq!(xp::linspace(0, 1, 3, xp::dtype::<f32>())?, array![0.0, 0.5, 1.0]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// `num` must not be negative. The dtype must be floating, and complex if a limit is.
pub fn linspace<D, O: Creation<D, ForLinspace, Element: class::Floating>>(
    start: impl RangeValue<D>,
    stop: impl RangeValue<D>,
    num: impl Int,
    options: O,
) -> Result<Array<O::Element>> {
    let (start, stop) = (start.into(), stop.into());
    Array::produce("linspace", || linspace_raw(start, stop, wide(num), keywords(options)))
}

fn linspace_raw(start: Scalar, stop: Scalar, num: i128, keywords: Keywords) -> Result<Raw> {
    let dtype = match keywords.dtype {
        Some(dtype) => dtype,
        None => DType::Float64.promote_scalar(start)?.promote_scalar(stop)?,
    };
    Class::Floating.require(dtype)?;
    let len = match usize::try_from(num) {
        Ok(len) => len,
        Err(_) if num < 0 => bail!(Value, "num must not be negative, and is {num}"),
        Err(_) => bail!(Shape, "a range of {num} elements is too long"),
    };
    start.require_kind_of(dtype)?;
    stop.require_kind_of(dtype)?;
    let (start, stop): (Complex<f64>, Complex<f64>) = (start.cast()?, stop.cast()?);
    let steps = len.saturating_sub(usize::from(keywords.endpoint.unwrap_or(true))).max(1) as f64;
    let (re, im) = (Line::new(start.re, stop.re, steps), Line::new(start.im, stop.im, steps));
    backend::tabulate(keywords.device.unwrap_or_default(), Sequence::Lines { re, im }, len, dtype)
}

crate::ops::signature::functions! {
    chapter creation;

    /// Values from start up to but not including stop, step apart. One argument is the stop.
    #[work(((stop.roughly() - start.roughly()) / step.roughly()).abs() as usize)]
    fn arange(
        start: Number, /, stop: Option<Number> = None, step: Number = 1, *,
        dtype: Option<DType> = None, device: Option<Device> = None,
    ) -> Array {
        let (start, stop) = stop.map_or((xp::Scalar::Int(0), start), |stop| (start, stop));
        xp::arange(start, stop, step, xp::dtype_of(dtype).device(device))
    }

    /// num evenly spaced values from start to stop.
    #[work(num.product())]
    fn linspace(
        start: Inexact, stop: Inexact, /, num: i64, *,
        dtype: Option<DType> = None, device: Option<Device> = None, endpoint: bool = True,
    ) -> Array {
        xp::linspace(start, stop, num, xp::dtype_of(dtype).device(device).endpoint(endpoint))
    }
}
