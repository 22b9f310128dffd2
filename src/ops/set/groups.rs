//! The equal elements of an array, brought together.

use crate::array::{Array, DynArray};
use crate::backend::cpu::select::{self, AxisIndex, Selection};
use crate::backend::cpu::sort::{self, Histogram};
use crate::dtype::{Class, DType};
use crate::error::Result;
use crate::ops::elementwise::{imag, isnan, not_equal, real, where_};
use crate::storage::Raw;

pub(super) enum Groups {
    Counted(Histogram),
    Sorted {
        sorted: Raw,
        /// The stable order that gives `sorted`, if it was asked for.
        order: Option<Raw>,
        /// Whether each sorted element differs from the one before.
        is_first: Raw,
    },
}

impl Groups {
    /// Only groups made `with_indices` can give any.
    pub(super) fn of(x: &Raw, with_indices: bool) -> Result<Groups> {
        let x = x.contiguous()?.reshaped(&[x.size()])?;
        if let Some(histogram) = Histogram::of(&x)? {
            return Ok(Groups::Counted(histogram));
        }
        let order = if Class::ComplexFloating.contains(x.dtype()) {
            Some(complex_order(&x)?)
        } else {
            with_indices.then(|| sort::argsort(&x, false)).transpose()?
        };
        let sorted = match &order {
            Some(order) => reordered(&x, order)?,
            None => sort::sort(&x, false, true)?,
        };
        let len = sorted.size();
        let mut is_first = Raw::zeros(DType::Bool, &[len])?;
        if let Some((first, rest)) = is_first.elements_mut().split_first_mut() {
            let part = |range| DynArray::adopt(sorted.clone().narrowed(0, range));
            *first = true;
            rest.copy_from_slice(not_equal(part(1..len)?, part(0..len - 1)?)?.as_slice()?);
        }
        Ok(Groups::Sorted { sorted, order, is_first })
    }

    pub(super) fn values(&self) -> Result<Raw> {
        match self {
            Groups::Counted(histogram) => histogram.values(),
            Groups::Sorted { sorted, is_first, .. } => select::compress(sorted, is_first),
        }
    }

    pub(super) fn counts(&self) -> Result<Array<i64>> {
        Array::adopt(match self {
            Groups::Counted(histogram) => histogram.counts()?,
            Groups::Sorted { is_first, .. } => {
                let mut starts = select::flat_nonzero(is_first)?;
                let mut end = is_first.size() as i64;
                for start in starts.elements_mut::<i64>().iter_mut().rev() {
                    (*start, end) = (end - *start, *start);
                }
                starts
            }
        })
    }

    pub(super) fn first_indices(&self) -> Result<Array<i64>> {
        Array::adopt(match self {
            Groups::Counted(histogram) => histogram.first_indices()?,
            Groups::Sorted { order, is_first, .. } => {
                select::compress(order.as_ref().expect("made with indices"), is_first)?
            }
        })
    }

    pub(super) fn inverse_indices(&self, shape: &[usize]) -> Result<Array<i64>> {
        let flat = match self {
            Groups::Counted(histogram) => histogram.inverse_indices()?,
            Groups::Sorted { order, is_first, .. } => {
                let order = order.as_ref().expect("made with indices").elements::<i64>();
                let mut inverse = Raw::unfilled(DType::Int64, &[order.len()])?;
                let (slots, mut group) = (inverse.elements_mut::<i64>(), -1);
                for (&index, &is_first) in order.iter().zip(is_first.elements::<bool>()) {
                    group += i64::from(is_first);
                    slots[index as usize] = group;
                }
                inverse
            }
        };
        Array::adopt(flat.reshaped(shape)?)
    }
}

fn reordered(x: &Raw, order: &Raw) -> Result<Raw> {
    Selection::along(x.clone(), AxisIndex::new(order, 0, 0)?)?.gather()
}

/// Sorts by the imaginary part and then, stably, by the real one. Numbers with a NaN tie.
fn complex_order(x: &Raw) -> Result<Raw> {
    let x = DynArray::adopt(x.clone())?;
    let has_nan = isnan(&x)?;
    let key = |part: DynArray| where_(&has_nan, f64::NAN, part);
    let by_imaginary = sort::argsort(key(imag(&x)?)?.raw(), false)?;
    let by_real = sort::argsort(&reordered(key(real(&x)?)?.raw(), &by_imaginary)?, false)?;
    reordered(&by_imaginary, &by_real)
}
