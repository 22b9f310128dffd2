//! Counting integers that lie in a narrow range.

use super::key::{Key, Order, bits_of, map_into, update, with_key};
use crate::backend::cpu::select;
use crate::backend::cpu::threads;
use crate::dtype::{Class, DType};
use crate::error::Result;
use crate::program::distinct::{Distinct, Wanted};
use crate::storage::Raw;

/// Beyond this range a table misses the cache so often that sorting is as fast.
const WIDEST: usize = 1 << 21;

/// How often each of the `range` values from `least` on occurs, as `i64`. There are no others.
pub(super) fn count<K: Key>(bits: &[K], least: K, range: usize) -> Result<Raw> {
    let cost = bits.len().saturating_mul(8);
    let shares = threads::count(cost).min(bits.len() / (2 * range)).max(1);
    let mut tables = Raw::host_zeros(DType::Int64, &[shares, range])?;
    let parts = bits.chunks(bits.len().div_ceil(shares));
    let parts = parts.zip(tables.elements_mut::<i64>().chunks_mut(range));
    threads::for_each_item(parts, cost, |_, (bits, table)| tally(bits, least, table));
    let (total, others) = tables.elements_mut::<i64>().split_at_mut(range);
    for table in others.chunks(range) {
        total.iter_mut().zip(table).for_each(|(total, count)| *total += count);
    }
    Ok(tables.indexed(0, 0))
}

fn tally<K: Key>(bits: &[K], least: K, table: &mut [i64]) {
    bits.iter().for_each(|&bits| table[bits.above(least) as usize] += 1);
}

/// The bits of the least of these integers, and the number of values from it to the greatest, if
/// that is at most `widest`.
pub(super) fn narrow_range<K: Key>(bits: &[K], dtype: DType, widest: usize) -> Option<(K, usize)> {
    if bits.is_empty() || !Class::IntegerOrBool.contains(dtype) {
        return None;
    }
    let order = Order::new(dtype, false);
    let (least, greatest) = order.bounds(bits);
    let span = greatest.above(least);
    (span < widest as u64).then(|| (order.decode(least), span as usize + 1))
}

/// `None` if the elements are floats, or too far apart.
pub(crate) fn distinct(x: &Raw, wanted: Wanted) -> Result<Option<Distinct>> {
    let Some(histogram) = Histogram::of(x)? else { return Ok(None) };
    Ok(Some(Distinct {
        values: histogram.values()?,
        counts: wanted.counts.then(|| histogram.counts()).transpose()?,
        first_indices: wanted.first_indices.then(|| histogram.first_indices()).transpose()?,
        inverse_indices: wanted.inverse_indices.then(|| histogram.inverse_indices()).transpose()?,
    }))
}

/// How often each value occurs in an array of integers or `bool`.
struct Histogram {
    dtype: DType,
    bits: Raw,
    least: i64,
    /// A count for each value from the least on.
    table: Raw,
    /// Where the table is not zero.
    is_present: Raw,
}

impl Histogram {
    fn of(x: &Raw) -> Result<Option<Histogram>> {
        let dtype = x.dtype();
        if !Class::IntegerOrBool.contains(dtype) {
            return Ok(None);
        }
        let bits = bits_of(x)?;
        let widest = x.size().saturating_mul(2).clamp(256, WIDEST);
        let (least, table) = with_key!(dtype, K => {
            let Some((least, range)) = narrow_range::<K>(bits.elements(), dtype, widest) else {
                return Ok(None);
            };
            (num_traits::AsPrimitive::as_(least), count(bits.elements(), least, range)?)
        });
        Ok(Some(Histogram { dtype, bits, least, is_present: table.cast(DType::Bool)?, table }))
    }

    fn values(&self) -> Result<Raw> {
        let (mut values, least) = (select::flat_nonzero(&self.is_present)?, self.least);
        update(values.elements_mut(), move |slot: i64| slot.wrapping_add(least));
        values.cast(self.dtype)
    }

    fn counts(&self) -> Result<Raw> {
        select::compress(&self.table, &self.is_present)
    }

    fn first_indices(&self) -> Result<Raw> {
        let mut firsts = Raw::host_unfilled(DType::Int64, self.table.shape())?;
        let slots = firsts.elements_mut::<i64>();
        with_key!(self.dtype, K => {
            let least = K::truncate(self.least);
            for (index, bits) in self.bits.elements::<K>().iter().enumerate().rev() {
                slots[bits.above(least) as usize] = index as i64;
            }
        });
        select::compress(&firsts, &self.is_present)
    }

    fn inverse_indices(&self) -> Result<Raw> {
        let mut places = Raw::host_unfilled(DType::Int64, self.table.shape())?;
        let mut seen = 0;
        for (place, &is_present) in
            places.elements_mut::<i64>().iter_mut().zip(self.is_present.elements::<bool>())
        {
            (*place, seen) = (seen, seen + i64::from(is_present));
        }
        let places = places.elements::<i64>();
        let mut inverse = Raw::host_unfilled(DType::Int64, self.bits.shape())?;
        with_key!(self.dtype, K => {
            let least = K::truncate(self.least);
            map_into(self.bits.elements(), inverse.elements_mut(), move |bits: K| {
                places[bits.above(least) as usize]
            });
        });
        Ok(inverse)
    }
}
