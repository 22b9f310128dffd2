//! Histograms and counts of labels.
//!
//! A block's bins are all found before any is added to. A load that follows a store to an unknown
//! address may have to wait for it, which would chain every search to the one before.

use std::ops::Range;

use super::intervals::{BLOCK, Intervals};
use crate::backend::cpu::threads;
use crate::dtype::DType;
use crate::error::Result;
use crate::storage::Raw;

/// The edges are contiguous, and they and any weights are `float64`.
pub(crate) fn histogram(x: &Raw, edges: &Raw, weights: Option<&Raw>) -> Result<Raw> {
    let (intervals, bins) = (Intervals::new(edges.elements(), x.size())?, edges.size() - 1);
    // One more bin takes what lies outside.
    let slots = |range: Range<usize>| {
        let x = x.clone().narrowed(0, range).contiguous_as(DType::Float64)?;
        let mut slots = Raw::host_unfilled(DType::Int64, x.shape())?;
        for (slot, &x) in slots.elements_mut::<i64>().iter_mut().zip(x.elements()) {
            *slot = intervals.find(x).map_or(bins, |place| place.min(bins - 1)) as i64;
        }
        Ok(slots)
    };
    let totals = match weights {
        Some(weights) => sums(bins + 1, weights, &slots)?,
        None => counts(bins + 1, x.size(), &slots)?,
    };
    Ok(totals.narrowed(0, 0..bins))
}

/// The labels are a vector of integers from 0 to below `len`. Any weights are `float64`.
pub(crate) fn tally(labels: &Raw, len: usize, weights: Option<&Raw>) -> Result<Raw> {
    let slots = |range| labels.clone().narrowed(0, range).contiguous_as(DType::Int64);
    match weights {
        Some(weights) => sums(len, weights, &slots),
        None => counts(len, labels.size(), &slots),
    }
}

/// The contiguous `int64` bins of some elements.
type Slots<'a> = dyn Fn(Range<usize>) -> Result<Raw> + Sync + 'a;

fn blocks(Range { start, end }: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    (start..end).step_by(BLOCK).map(move |start| start..end.min(start + BLOCK))
}

/// On one thread, so that each sum is taken in order.
fn sums(len: usize, weights: &Raw, slots: &Slots) -> Result<Raw> {
    let mut sums = Raw::host_zeros(DType::Float64, &[len])?;
    for block in blocks(0..weights.size()) {
        let weights = weights.clone().narrowed(0, block.clone()).contiguous()?;
        let (slots, sums) = (slots(block)?, sums.elements_mut::<f64>());
        for (&slot, weight) in slots.elements::<i64>().iter().zip(weights.elements::<f64>()) {
            sums[slot as usize] += weight;
        }
    }
    Ok(sums)
}

/// Each thread has counts of its own, if there are few beside the elements.
fn counts(len: usize, size: usize, slots: &Slots) -> Result<Raw> {
    let cost = size.saturating_mul(16);
    let parts = threads::count(cost).min(size / len.max(1) / 8).max(1);
    let zeros = || Raw::host_zeros(DType::Int64, &[len]);
    let mut tables = (0..parts).map(|_| zeros()).collect::<Result<Vec<_>>>()?;
    let share = size.div_ceil(parts);
    threads::try_for_each_item(tables.iter_mut(), cost, |part, table| {
        let counts = table.elements_mut::<i64>();
        for block in blocks(part * share..size.min((part + 1) * share)) {
            slots(block)?.elements::<i64>().iter().for_each(|&slot| counts[slot as usize] += 1);
        }
        Ok(())
    })?;
    let mut total = tables.swap_remove(0);
    for table in tables {
        let pairs = total.elements_mut::<i64>().iter_mut().zip(table.elements::<i64>());
        pairs.for_each(|(total, count)| *total += count);
    }
    Ok(total)
}
