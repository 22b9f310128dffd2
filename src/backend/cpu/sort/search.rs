//! Binary searches, many at a time, so that their cache misses overlap.

use std::hint::select_unpredictable;

use super::histogram::narrow_range;
use super::key::{Key, Order, bits_of, map_into, with_key};
use crate::backend::cpu::threads;
use crate::dtype::DType;
use crate::error::Result;
use crate::storage::Raw;

/// The searches that advance together.
const ABREAST: usize = 16;
/// The searches in one task.
const BLOCK: usize = 1 << 10;

/// For each value, how many elements of `sorted` come before it; if `after_ties`, with its ties.
/// Both have the same real-valued dtype.
pub(crate) fn search(sorted: &Raw, values: &Raw, after_ties: bool) -> Result<Raw> {
    let mut out = Raw::host_unfilled(DType::Int64, values.shape())?;
    let (dtype, values) = (values.dtype(), bits_of(values)?);
    let few = values.size() < sorted.size() / 32;
    with_key!(dtype, K => {
        let order = Order::<K>::new(dtype, false);
        let (values, out) = (values.elements::<K>(), out.elements_mut::<i64>());
        if few {
            // Neither a copy nor a pass over the elements would pay.
            let bits = sorted.bitcast(<K as crate::dtype::Element>::DTYPE)?;
            let rank_at = |place: usize| order.rank(bits.get(&[place]));
            for_each_group(values, out, 4 * search_cost(bits.size()), |values, out| {
                let places = count_before(bits.size(), rank_at, values, order, after_ties);
                out.iter_mut().zip(places).for_each(|(out, place)| *out = place as i64);
            });
        } else {
            let ranks = ranks(sorted, order)?;
            let ranks = ranks.elements::<K>();
            for_each_group(values, out, search_cost(ranks.len()), |values, out| {
                let places = count_before(ranks.len(), |i| ranks[i], values, order, after_ties);
                out.iter_mut().zip(places).for_each(|(out, place)| *out = place as i64);
            });
        }
    });
    Ok(out)
}

/// Whether each value equals an element of `set`, which has one axis and the same real-valued
/// dtype; or the opposite, if `invert`.
pub(crate) fn contains(set: &Raw, values: &Raw, invert: bool) -> Result<Raw> {
    let mut out = Raw::host_unfilled(DType::Bool, values.shape())?;
    let (dtype, bits, values) = (values.dtype(), bits_of(set)?, bits_of(values)?);
    let widest = (set.size() + values.size()).saturating_mul(32).min(1 << 25);
    with_key!(dtype, K => {
        let (bits, values, out) = (bits.elements::<K>(), values.elements::<K>(), out.elements_mut());
        if let Some((least, range)) = narrow_range(bits, dtype, widest) {
            // The last entry stands for everything outside the range.
            let mut table = Raw::host_zeros(DType::Bool, &[range + 1])?;
            let table = table.elements_mut::<bool>();
            bits.iter().for_each(|bits| table[bits.above(least) as usize] = true);
            let table = &*table;
            map_into(values, out, move |value| {
                table[value.above(least).min(range as u64) as usize] != invert
            });
        } else {
            let order = Order::<K>::new(dtype, false);
            let ranks = ranks(&super::sort(set, false, false)?, order)?;
            let ranks = ranks.elements::<K>();
            for_each_group(values, out, search_cost(ranks.len()), |values, out| {
                let places = count_before(ranks.len(), |i| ranks[i], values, order, false);
                for ((out, &value), place) in out.iter_mut().zip(values).zip(places) {
                    let is_found = ranks.get(place) == Some(&order.rank(value));
                    *out = (is_found & !order.is_nan(value)) != invert;
                }
            });
        }
    });
    Ok(out)
}

fn ranks<K: Key>(x: &Raw, order: Order<K>) -> Result<Raw> {
    let bits = bits_of(x)?;
    if order == Order::default() {
        return Ok(bits);
    }
    let mut ranks = Raw::host_unfilled(K::DTYPE, x.shape())?;
    map_into(bits.elements(), ranks.elements_mut(), move |bits| order.rank(bits));
    Ok(ranks)
}

fn search_cost(len: usize) -> usize {
    8 * (len + 2).ilog2() as usize
}

fn for_each_group<K: Key, O: Send>(
    values: &[K],
    out: &mut [O],
    cost_of_each: usize,
    task: impl Fn(&[K], &mut [O]) + Sync,
) {
    let blocks = values.chunks(BLOCK).zip(out.chunks_mut(BLOCK));
    threads::for_each_item(
        blocks,
        values.len().saturating_mul(cost_of_each),
        |_, (values, out)| {
            values.chunks(ABREAST).zip(out.chunks_mut(ABREAST)).for_each(|(v, out)| task(v, out));
        },
    );
}

/// Searches `len` ascending ranks for up to `ABREAST` values, without a branch on any of them.
#[inline(always)]
fn count_before<K: Key>(
    len: usize,
    rank_at: impl Fn(usize) -> K,
    values: &[K],
    order: Order<K>,
    after_ties: bool,
) -> [usize; ABREAST] {
    let (mut places, mut limits) = ([0; ABREAST], [K::zero(); ABREAST]);
    for (limit, &value) in limits.iter_mut().zip(values) {
        *limit = order.rank(value).saturating_add(K::truncate(after_ties.into()));
    }
    // Each count lies from its place to `left` further on.
    let mut left = len;
    while left > 0 {
        let step = left.div_ceil(2);
        for (place, &limit) in places.iter_mut().zip(&limits) {
            *place =
                select_unpredictable(rank_at(*place + step - 1) < limit, *place + step, *place);
        }
        left -= step;
    }
    if after_ties {
        // The limit of the greatest key saturated.
        for (place, &value) in places.iter_mut().zip(values) {
            if order.rank(value) == K::max_value() {
                *place = len;
            }
        }
    }
    places
}
