//! The equal elements of an array, brought together.

use crate::array::{Array, DynArray};
use crate::dtype::{Class, DType};
use crate::error::Result;
use crate::ops::elementwise::{imag, isnan, not_equal, real, where_};
use crate::program::distinct::{Distinct, Wanted};
use crate::program::selection::Selection;
use crate::storage::Raw;
use crate::{self as xp, backend, s};

/// The inverse indices have the shape of `x`.
pub(super) fn distinct(x: &Raw, wanted: Wanted) -> Result<Distinct> {
    let flat = x.contiguous()?.reshaped(&[x.size()])?;
    let mut found = match backend::shortcut::distinct(&flat, wanted)? {
        Some(found) => found,
        None => by_sorting(&flat, wanted)?,
    };
    found.inverse_indices =
        found.inverse_indices.map(|flat| flat.reshaped(x.shape())).transpose()?;
    Ok(found)
}

fn by_sorting(x: &Raw, wanted: Wanted) -> Result<Distinct> {
    let order = if Class::ComplexFloating.contains(x.dtype()) {
        Some(complex_order(x)?)
    } else {
        let needs_order = wanted.first_indices || wanted.inverse_indices;
        needs_order.then(|| backend::argsort(x, false)).transpose()?
    };
    let sorted = DynArray::adopt(match &order {
        Some(order) => reordered(x, order)?,
        None => backend::sort(x, false, true)?,
    })?;
    let mut is_first = Array::adopt(backend::zeros(x.device(), DType::Bool, x.shape())?)?;
    is_first.set(s![..1], true)?;
    is_first.set(s![1..], not_equal(sorted.slice(s![1..])?.lazy(), sorted.slice(s![..-1])?))?;
    let order_for = |is_wanted: bool| order.as_ref().filter(|_| is_wanted);
    let firsts = |all: &Raw| backend::compress(all, is_first.raw());
    Ok(Distinct {
        values: firsts(sorted.raw())?,
        counts: wanted.counts.then(|| counts(&is_first)).transpose()?,
        first_indices: order_for(wanted.first_indices).map(firsts).transpose()?,
        inverse_indices: order_for(wanted.inverse_indices)
            .map(|order| inverse(order, &is_first))
            .transpose()?,
    })
}

/// The distance from the start of each group to that of the next.
fn counts(is_first: &Array<bool>) -> Result<Raw> {
    let starts = xp::nonzero(is_first)?.remove(0);
    let mut counts = xp::empty_like(&starts, ..)?;
    counts.set(s![..-1], starts.slice(s![1..])?.lazy() - starts.slice(s![..-1])?)?;
    counts.set(s![-1..], is_first.size() as i64 - starts.slice(s![-1..])?.lazy())?;
    Ok(counts.into_raw())
}

/// Numbers the groups, and gives each element's number the place that it had before sorting.
fn inverse(order: &Raw, is_first: &Array<bool>) -> Result<Raw> {
    let steps = is_first.slice(s![1..])?.lazy().astype::<i64>();
    let groups = xp::cumulative_sum(steps, xp::axis(0).include_initial(true))?.into_raw();
    let mut inverse = backend::unfilled(order.device(), DType::Int64, order.shape())?;
    backend::scatter(inverse.make_mut()?, |all| Selection::of_vector(all, order), &groups, None)?;
    Ok(inverse)
}

fn reordered(x: &Raw, order: &Raw) -> Result<Raw> {
    backend::gather(Selection::of_vector(x.clone(), order)?)
}

/// Sorts by the imaginary part and then, stably, by the real one. Numbers with a NaN tie.
fn complex_order(x: &Raw) -> Result<Raw> {
    let x = DynArray::adopt(x.clone())?;
    let has_nan = isnan(&x)?;
    let key = |part: DynArray| where_(&has_nan, f64::NAN, part);
    let by_imaginary = backend::argsort(key(imag(&x)?)?.raw(), false)?;
    let by_real = backend::argsort(&reordered(key(real(&x)?)?.raw(), &by_imaginary)?, false)?;
    reordered(&by_imaginary, &by_real)
}
