//! From shares of the sorted order to the values there.

use super::method::{QuantileMethod, QuantileOptions, Shares};
use super::{partitioned, sortable, taken};
use crate as xp;
use crate::array::{Array, DynArray, Expr};
use crate::backend;
use crate::dtype::{Class, DType};
use crate::error::{Result, Tuple, bail};
use crate::ops::extra::missing::count_numbers;
use crate::ops::fetching::holds;
use crate::storage::Raw;

/// What tells the functions apart.
#[derive(Clone, Copy)]
pub(super) struct Variant {
    /// The `q` of the greatest element.
    pub whole: f64,
    pub skips_nan: bool,
}

/// The result has the dtype `fixed`, if there is one.
pub(super) fn quantiles(
    x: Raw,
    q: Shares<'_>,
    options: QuantileOptions,
    variant: Variant,
    fixed: Option<DType>,
) -> Result<Raw> {
    let (reduced, method, device) =
        (options.reduce.resolve(x.shape())?, options.method, x.device());
    let dtype = match (fixed, q.values.describe()?) {
        (Some(fixed), _) => fixed,
        _ if method.picks_an_element() => x.dtype(),
        (_, Some((own, _))) => x.dtype().inexact().promote(own).unwrap_or(x.dtype().inexact()),
        _ => x.dtype().inexact(),
    };
    let (x, q) = (sortable(x)?, fractions(q, variant.whole, device)?);
    let shape = [q.shape(), reduced.shape()].concat();
    backend::require_room(device, dtype, &shape)?;
    if reduced.count() == 0 && !Class::Floating.contains(dtype) {
        bail!(Shape, "there is no element to pick along axes {}", Tuple(reduced.axes()));
    }
    if x.size() == 0 || q.size() == 0 {
        let nan = xp::full(shape, xp::NAN, xp::dtype_of(dtype.inexact()).device(device))?;
        return nan.into_raw().cast(dtype);
    }

    let len = reduced.count();
    let matrix = [x.size() / len, len];
    let rows = DynArray::adopt(reduced.lanes(x)?.contiguous()?.reshaped(&matrix)?)?;
    let numbers = Class::Floating.contains(rows.dtype()).then(|| count_numbers(&rows, 1));
    let numbers = numbers.transpose()?;
    let count = match &numbers {
        Some(numbers) if variant.skips_nan => numbers.clone(),
        _ => xp::full([1, 1], len as f64, xp::dtype::<f64>().device(device))?,
    };
    let places = method.places(count.lazy(), xp::reshape(&q, q.size(), ..)?.lazy());
    // NaN is sorted last, so a row with no number finds one at place 0.
    let places = xp::clip(places, 0, count.lazy() - 1).eval()?;
    let mut values = values_at(rows.raw(), &places, method)?;
    if let Some(numbers) = numbers.filter(|_| !variant.skips_nan) {
        values = xp::where_(xp::less(numbers, len as f64)?, xp::NAN, values)?;
    }
    values.into_raw().swapped(0, 1).contiguous_as(dtype)?.reshaped(&shape)
}

/// `q` as shares of 1.
fn fractions(q: Shares<'_>, whole: f64, device: xp::Device) -> Result<Array<f64>> {
    if let Some((dtype, _)) = q.values.describe()? {
        Class::RealFloating.require(dtype.inexact())?;
    }
    q.values.device().filter(|_| !q.is_list).map_or(Ok(()), |own| device.require_same(own))?;
    let q = Array::<f64>::adopt(q.values.to_raw(DType::Float64)?.contiguous_as(DType::Float64)?)?;
    if !holds(xp::greater_equal(q.lazy(), 0) & xp::less_equal(q.lazy(), whole))? {
        bail!(Value, "q must be from 0 to {whole}");
    }
    xp::divide(q, whole)?.to_device(device)
}

/// The values at fractional places of each sorted row. There is one row of places, or one for each.
fn values_at(rows: &Raw, places: &Array<f64>, method: QuantileMethod) -> Result<DynArray> {
    let pick = |indices: Array<i64>| {
        let ascending = backend::sort(indices.raw(), false, false)?;
        taken(partitioned(rows, &ascending)?, indices.raw())
    };
    let (before, after) = (xp::floor(places.lazy()), xp::ceil(places.lazy()));
    if method.picks_an_element() {
        return DynArray::adopt(pick(before.astype().eval()?)?);
    }
    let ends = pick(xp::concat([before.astype::<i64>(), after.astype()], 1)?)?;
    let count = places.shape()[1];
    let end = |first: usize| DynArray::adopt(ends.clone().narrowed(1, first..first + count));
    let (low, high) = (end(0)?.lazy().astype::<f64>(), end(count)?.lazy().astype::<f64>());
    Ok(between(low, high, xp::subtract(places, before.eval()?)?).eval()?.into_dyn())
}

crate::operator! {
    /// The value a `share` of the way from `low` to `high`. It is measured from the nearer end,
    /// unless the gap is not finite.
    fn between(low, high, share): RealFloating -> Same {
        floats => |low, high, share| {
            let (gap, sum, rest) = (high - low, low + high, 1.0 - share);
            let near = if share < 0.5 { low + gap * share } else { high - gap * rest };
            let mixed = if gap.is_finite() { near } else { low * rest + high * share };
            let mixed = if (share == 0.5) & sum.is_finite() { sum * 0.5 } else { mixed };
            if low == high { low } else { mixed }
        },
        floats => cuda |low, high, share| "{
            T gap = high - low, sum = low + high, rest = T(1) - share;
            if (low == high) return low;
            if (share == T(0.5) && sum - sum == T(0)) return sum * share;
            if (gap - gap != T(0)) return low * rest + high * share;
            return share < T(0.5) ? low + gap * share : high - gap * rest;
        }",
    }
}

impl QuantileMethod {
    fn picks_an_element(self) -> bool {
        use QuantileMethod::*;
        matches!(self, InvertedCdf | ClosestObservation | Lower | Higher | Nearest)
    }

    /// The place of quantile `q` among `count` sorted elements, which may lie beyond them.
    fn places(self, count: Expr<f64>, q: Expr<f64>) -> Expr<f64> {
        use QuantileMethod::*;
        let (share, linear) = (&count * &q, (count - 1) * &q);
        let plotted = |alpha: f64, beta: f64| &share + (&q * (1.0 - alpha - beta) + alpha) - 1;
        match self {
            InvertedCdf => xp::ceil(share) - 1,
            AveragedInvertedCdf => (xp::ceil(&share) + xp::floor(share) - 1) * 0.5,
            ClosestObservation => xp::round(share) - 1,
            InterpolatedInvertedCdf => plotted(0.0, 1.0),
            Hazen => plotted(0.5, 0.5),
            Weibull => plotted(0.0, 0.0),
            Linear => linear,
            MedianUnbiased => plotted(1.0 / 3.0, 1.0 / 3.0),
            NormalUnbiased => plotted(0.375, 0.375),
            Lower => xp::floor(linear),
            Higher => xp::ceil(linear),
            Midpoint => (xp::floor(&linear) + xp::ceil(linear)) * 0.5,
            Nearest => xp::round(linear),
        }
    }
}
