//! Derivatives of samples.

use std::ops::Range;

use crate::array::arguments::{AxisList, wide};
use crate::array::{Along, Array, Axes, DynArray, Expr, Int, Operand, raw_of};
use crate::dtype::DType::{self, Float64};
use crate::dtype::Dyn;
use crate::error::{Result, Tuple, bail};
use crate::ops::ArrayLike;
use crate::ops::extra::composing::{double, lazy_as, lazy_part, require_real, write};
use crate::ops::fetching::{holds, only};
use crate::storage::{Device, Raw};
use crate::{self as xp, backend};

/// The keywords of [`gradient`]. Write `..`, an axis, or start with [`axis`](crate::axis),
/// [`spacing`] or [`edge_order`].
#[derive(Clone, Debug)]
#[must_use]
pub struct GradientOptions {
    axis: AxisList,
    spacing: Option<Result<DynArray>>,
    edge_order: i128,
}

impl<A: Axes> From<A> for GradientOptions {
    fn from(axis: A) -> Self {
        GradientOptions { axis: axis.into_axes(), spacing: None, edge_order: 1 }
    }
}

crate::ops::extra::composing::keywords! {
    GradientOptions:

    /// The distance between samples, by default 1, or a vector of their coordinates.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::gradient(array![0, 2, 4], xp::spacing(0.5))?, array![4.0, 4.0, 4.0]);
    /// assert_eq!(xp::gradient(array![0, 1, 16], xp::spacing(array![0, 1, 4]))?, array![1.0, 2.0, 5.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    fn spacing(spacing: impl Operand) => Some(spacing.into_arg().to_raw(Float64).and_then(|x| Array::adopt(x.into_owned())));

    /// Whether the slope at each end is that of a line, for 1, or of a parabola, for 2.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::gradient(array![0, 1, 4], xp::edge_order(2))?, array![0.0, 2.0, 4.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    fn edge_order(order: impl Int) => wide(order);
}

impl Along {
    /// Adds the keyword [`spacing`].
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::gradient(array![[0, 1]], xp::axis(1).spacing(0.5))?, array![[2.0, 2.0]]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn spacing(self, spacing: impl Operand) -> GradientOptions {
        GradientOptions::from(self).spacing(spacing)
    }

    /// Adds the keyword [`edge_order`].
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::gradient(array![[0, 1, 4]], xp::axis(1).edge_order(2))?, array![[0.0, 2.0, 4.0]]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn edge_order(self, order: impl Int) -> GradientOptions {
        GradientOptions::from(self).edge_order(order)
    }
}

/// The derivative along one axis: at each sample, the slope of the parabola through it and its
/// neighbours. Integers give `f64`.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::gradient(array![0, 1, 4, 9], ..)?, array![1.0, 2.0, 4.0, 5.0]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// Only a vector may go without an axis. `edge_order` must be 1 or 2, and the axis longer than
/// that. Coordinates must be real, and as many as the samples.
pub fn gradient<T: xp::class::Numeric>(
    f: impl ArrayLike<T>,
    options: impl Into<GradientOptions>,
) -> Result<Array<T::Inexact>> {
    Array::produce("gradient", || derivative(&raw_of(f)?, options.into()))
}

/// The elements `apart` places after those in `range` along an axis, less those, as `dtype`.
pub(super) fn rises(
    x: &Raw,
    axis: usize,
    range: Range<usize>,
    apart: usize,
    dtype: DType,
) -> Result<Expr<Dyn>> {
    let is_wide_integer = matches!(x.dtype(), DType::Int64 | DType::UInt64);
    let part = |range| lazy_part(x, axis, range, if is_wide_integer { x.dtype() } else { dtype });
    let (later, earlier) = (part(range.start + apart..range.end + apart)?, part(range)?);
    if !is_wide_integer {
        return Ok(later - earlier);
    }
    // Casting first would round. The gap may wrap as a signed number, but not as an unsigned one.
    let gap = xp::maximum(&later, &earlier) - xp::minimum(&later, &earlier);
    let gap = gap.cast(DType::UInt64).cast(dtype);
    Ok(xp::where_(xp::less(later, earlier), -&gap, &gap))
}

enum Steps {
    Equal(f64),
    /// The distance from each sample to the next, along the axis of the samples.
    Unequal(Raw),
}

impl Steps {
    fn of(spacing: Option<DynArray>, f: &Raw, axis: usize) -> Result<Steps> {
        let Some(spacing) = spacing else { return Ok(Steps::Equal(1.0)) };
        require_real("the spacing", spacing.dtype())?;
        let len = f.shape()[axis];
        if spacing.ndim() == 0 {
            return only(spacing).map(Steps::Equal);
        }
        f.device().require_same(spacing.device())?;
        if spacing.shape() != [len] {
            let own = Tuple(spacing.shape());
            bail!(Shape, "coordinates of shape {own} do not fit axis {axis}, of length {len}");
        }
        let steps = rises(spacing.raw(), 0, 0..len - 1, 1, Float64)?.eval()?;
        let first = only(DynArray::adopt(steps.raw().clone().indexed(0, 0))?)?;
        if holds(xp::equal(steps.lazy(), first))? {
            return Ok(Steps::Equal(first));
        }
        let mut others = (0..f.ndim()).filter(|&other| other != axis);
        others.try_fold(steps.into_raw(), Raw::expanded).map(Steps::Unequal)
    }

    fn at(&self, device: Device, axis: usize, range: Range<usize>) -> Result<Expr<Dyn>> {
        match self {
            Steps::Equal(step) => {
                lazy_as(backend::transfer(Raw::from_element(*step), device)?, Float64)
            }
            Steps::Unequal(steps) => lazy_part(steps, axis, range, Float64),
        }
    }
}

fn derivative(f: &Raw, options: GradientOptions) -> Result<Raw> {
    xp::class::Class::Numeric.require(f.dtype())?;
    let axis = match options.axis.single(f.ndim())? {
        Some(axis) => axis,
        None if f.ndim() == 1 => 0,
        None => bail!(Axis, "needs an axis for shape {}", Tuple(f.shape())),
    };
    let (len, order, dtype) = (f.shape()[axis], options.edge_order, f.dtype().inexact());
    if !matches!(order, 1 | 2) {
        bail!(Value, "edge_order is 1 or 2, not {order}");
    }
    if len <= order as usize {
        bail!(Shape, "edge_order {order} needs more than the {len} samples along axis {axis}");
    }
    let mut out = backend::unfilled(f.device(), dtype, f.shape())?;
    let steps = Steps::of(options.spacing.transpose()?, f, axis)?;
    let step = |range| steps.at(f.device(), axis, range);
    let slope = |range: Range<usize>| -> Result<_> {
        Ok(rises(f, axis, range.clone(), 1, double(dtype))? / step(range)?)
    };

    let (before, after) = (0..len - 2, 1..len - 1);
    let inner = match steps {
        Steps::Equal(step) => {
            // A step beyond the range of `f32` must not be rounded to it.
            let is_narrow = (2.0 * step as f32).is_normal();
            let working = if is_narrow { dtype.promote(DType::Float32)? } else { double(dtype) };
            rises(f, axis, before, 2, working)? / (2.0 * step)
        }
        Steps::Unequal(_) => {
            let (near, far) = (step(before.clone())?, step(after.clone())?);
            let span = &near + &far;
            let rise = |range| rises(f, axis, range, 1, double(dtype));
            rise(before)? * (&far / &span / &near) + rise(after.clone())? * (near / span / far)
        }
    };
    let end = |outer: usize, next: usize| -> Result<_> {
        let own = slope(outer..outer + 1)?;
        if order == 1 {
            return Ok(own);
        }
        let (near, far) = (step(outer..outer + 1)?, step(next..next + 1)?);
        Ok(&own + (&own - slope(next..next + 1)?) * (&near / (&near + far)))
    };
    let ends = [(0..1, end(0, 1)?), (len - 1..len, end(len - 2, len.saturating_sub(3))?)];
    for (range, slopes) in [(after, inner)].into_iter().chain(ends) {
        write(&out.make_mut()?.part(|all| Ok(all.narrowed(axis, range)))?, slopes)?;
    }
    Ok(out)
}

crate::ops::signature::functions! {
    chapter extra;

    /// The derivative along some axes, by default all: an array for one axis, and else a tuple.
    ///
    /// varargs is one distance between samples for every axis, by default 1, or for each axis a
    /// distance or a vector of coordinates. edge_order is 1 for the slope of a line at each end,
    /// and 2 for that of a parabola.
    #[work(heavy(f.size()))]
    fn extra.gradient(
        f: Array, varargs: Variadic<Either<Number, Array>>, axis: Axes = None, edge_order: i64 = 1,
    ) -> OneOrMore {
        let axes = xp::Axes::into_axes(axis).or_all(f.ndim())?;
        let spacings = xp::__private::try_collect(varargs.map(|spacing| match spacing {
            Either::First(step) => DynArray::adopt(Raw::from_scalar(step, Float64)?),
            Either::Second(coordinates) => Ok(coordinates.clone()),
        }))?;
        let is_shared = matches!(&spacings[..], [only] if only.ndim() == 0);
        if !(spacings.is_empty() || is_shared || spacings.len() == axes.len()) {
            bail!(Value, "{} spacings do not fit {} axes", spacings.len(), axes.len());
        }
        let along = |(place, &axis): (usize, &usize)| {
            let spacing = spacings.get(if is_shared { 0 } else { place }).cloned().map(Ok);
            xp::gradient(f, GradientOptions { spacing, ..xp::axis(axis).edge_order(edge_order) })
        };
        let mut slopes = axes.iter().enumerate().map(along).collect::<Result<Vec<_>>>()?;
        if slopes.len() == 1 { slopes.remove(0).into_value() } else { slopes.into_value() }
    }
}
