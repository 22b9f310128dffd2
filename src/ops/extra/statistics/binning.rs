//! The edges of a histogram, and the bin that each element falls in.

use super::tallies::tally;
use crate::array::DynArray;
use crate::dtype::{Class, DType};
use crate::error::{Result, Tuple, bail};
use crate::ops::extra::composing::{lazy_as, lazy_part, require_real};
use crate::ops::fetching::{fetched, holds, only};
use crate::storage::{Device, Raw};
use crate::{self as xp, backend};

/// A range to cut into bins of one width.
pub(super) struct EqualBins {
    pub first: f64,
    pub last: f64,
    /// Whether the range is the caller's, and so may leave some data out.
    pub is_given: bool,
    /// That of the edges.
    dtype: DType,
}

impl EqualBins {
    pub(super) fn over(a: &Raw, range: Option<[f64; 2]>) -> Result<EqualBins> {
        let [first, last] = match range {
            Some(range) => range,
            None if a.size() == 0 => [0.0, 1.0],
            None => extremes(&DynArray::adopt(a.without_repeats())?)?,
        };
        match (first.is_finite() && last.is_finite(), range) {
            (false, None) => bail!(
                Value,
                "the data run from {first:?} to {last:?}; give a finite range to leave out the rest"
            ),
            (false, _) => bail!(Value, "the range from {first:?} to {last:?} is not finite"),
            _ if first > last => bail!(Value, "the range from {first:?} to {last:?} decreases"),
            _ => {}
        }
        let (margin, dtype) = (if first == last { 0.5 } else { 0.0 }, a.dtype().inexact());
        Ok(EqualBins {
            first: first - margin,
            last: last + margin,
            is_given: range.is_some(),
            dtype,
        })
    }

    /// The edges of `count` bins, on the host.
    pub(super) fn edges(&self, count: i128) -> Result<Raw> {
        let EqualBins { first, last, is_given, dtype } = *self;
        if count < 1 {
            bail!(Value, "needs at least one bin, not {count}");
        }
        let too_many = || {
            bail!(Value, "{dtype} cannot tell {count} bins apart between {first:?} and {last:?}")
        };
        let Some(len) = usize::try_from(count).ok().and_then(|count| count.checked_add(1)) else {
            return too_many();
        };
        // These are NumPy's roundings, so that data which lie on an edge get NumPy's counts.
        let is_single = dtype == DType::Float32 && !is_given && last - first < f32::MAX.into();
        let round = |x: f64| if is_single { f64::from(x as f32) } else { x };
        // Halves keep the span finite.
        let scale = if (last - first).is_finite() { 1.0 } else { 2.0 };
        let start = round(first / scale);
        let step = round(round(round(last / scale) - start) / count as f64);
        let edges = backend::from_host(Device::HOST, &[len], |edges: &mut [f64]| {
            for (place, edge) in edges.iter_mut().enumerate() {
                *edge = (round(place as f64 * step) + start) * scale;
            }
            edges[len - 1] = last;
            Ok(())
        })?;
        let edges = edges.cast(dtype)?;
        let (lower, upper) =
            (lazy_part(&edges, 0, 0..len - 1, dtype)?, lazy_part(&edges, 0, 1..len, dtype)?);
        let are_apart = xp::less(&lower, &upper) & xp::isfinite(lower) & xp::isfinite(upper);
        if holds(are_apart)? { Ok(edges) } else { too_many() }
    }
}

/// The least and the greatest element.
pub(super) fn extremes(a: &DynArray) -> Result<[f64; 2]> {
    Ok([only(xp::min(a, ..)?)?, only(xp::max(a, ..)?)?])
}

/// Refuses a vector that decreases somewhere, or has a NaN.
pub(super) fn require_ascending(name: &str, x: &Raw) -> Result<()> {
    // A lone element is compared with itself.
    let (pairs, len) = (x.size().max(2) - 1, x.size());
    let dtype = if x.dtype() == DType::Bool { DType::UInt8 } else { x.dtype() };
    let (lower, upper) =
        (lazy_part(x, 0, 0..pairs, dtype)?, lazy_part(x, 0, len - pairs..len, dtype)?);
    if !holds(xp::less_equal(lower, upper))? {
        bail!(Value, "{name} must be in ascending order, with no NaN");
    }
    Ok(())
}

/// A copy of the caller's edges, if they can be used on `device`.
pub(super) fn require_edges(edges: Raw, device: Device) -> Result<Raw> {
    device.require_same(edges.device())?;
    require_real("the edges", edges.dtype())?;
    if edges.ndim() != 1 || edges.size() < 2 {
        bail!(
            Shape,
            "the edges must be a vector of two or more, not shape {}",
            Tuple(edges.shape())
        );
    }
    let edges = edges.copy_as(edges.dtype())?;
    require_ascending("the edges", &edges)?;
    Ok(edges)
}

/// For each bin the number of elements of the vector `a` in it, or the sum of their weights.
pub(super) fn count_between(a: &Raw, edges: &Raw, weights: Option<Raw>) -> Result<Raw> {
    let (bins, dtype) = (edges.size() - 1, compared_as(a, edges)?);
    let edges = edges.contiguous_as(dtype)?;
    if let Some(counts) = backend::shortcut::histogram(a, &edges, weights.as_ref())? {
        return Ok(counts);
    }
    let a = a.cast(dtype)?;
    let edges_reached = lazy_as(backend::search(&edges, &a, true)?, DType::Int64)?;
    let is_last = xp::equal(lazy_as(a, dtype)?, lazy_part(&edges, 0, bins..bins + 1, dtype)?);
    let slots = xp::where_(is_last, bins as i64, edges_reached).eval()?;
    // The first and the last slot take what lies outside.
    let totals = tally(slots.raw(), bins + 2, weights)?;
    Ok(totals.narrowed(0, 1..bins + 1))
}

/// `float64`, unless integers must be compared with integer edges that it would round.
fn compared_as(a: &Raw, edges: &Raw) -> Result<DType> {
    if Class::Integer.contains(a.dtype())
        && let Ok(common) = a.dtype().promote(edges.dtype())
        && fetched::<f64>(edges.clone())?.iter()?.any(|edge| edge.abs() >= (1u64 << 53) as f64)
    {
        return Ok(common);
    }
    Ok(DType::Float64)
}
