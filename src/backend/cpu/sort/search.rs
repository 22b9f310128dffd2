//! Binary searches, many at a time, so that their cache misses overlap.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use smallvec::SmallVec;

use super::histogram::narrow_range;
use super::key::{Key, Order, bits_of, map_into, with_key};
use super::widened::Widened;
use crate::backend::cpu::threads;
use crate::dtype::{Class, DType};
use crate::error::Result;
use crate::simd::Isa;
use crate::storage::Raw;

/// The searches that advance together.
const ABREAST: usize = 16;
/// The searches in one task.
const BLOCK: usize = 1 << 10;
/// Up to these sizes of a set, comparing a value with all of it beats a table, and a search.
const COMPARED_BYTES: [usize; 2] = [64, 512];

/// For each value, how many elements of `sorted` come before it; if `after_ties`, with its ties.
/// Both have the same real-valued dtype.
pub(crate) fn search(sorted: &Raw, values: &Raw, after_ties: bool) -> Result<Raw> {
    // Neither a copy nor a pass over the elements would pay.
    if values.size() < sorted.size() / 64
        && let Some(places) = search_few(sorted, None, values, after_ties)?
    {
        return Ok(places);
    }
    let mut out = Raw::host_unfilled(DType::Int64, values.shape())?;
    let (dtype, values) = (values.dtype(), bits_of(values)?);
    with_key!(dtype, K => {
        let order = Order::<K>::new(dtype, false);
        let ranks = ranks(sorted, order)?;
        let (ranks, values) = (ranks.elements::<K>(), values.elements::<K>());
        for_each_group(values, out.elements_mut(), search_cost(ranks.len()), |values, out| {
            let places = count_before(ranks.len(), |i| ranks[i], values, ABREAST, order, after_ties);
            out.iter_mut().zip(places).for_each(|(out, place): (&mut i64, _)| *out = place as i64);
        });
    });
    Ok(out)
}

/// As [`search`], reading only what it visits of `x`, in the order of the `sorter`. The dtypes may
/// differ if they promote. `None` if the sorter is out of bounds, or no integers.
pub(crate) fn search_few(
    x: &Raw,
    sorter: Option<&Raw>,
    values: &Raw,
    after_ties: bool,
) -> Result<Option<Raw>> {
    let is_float = |x: &Raw| Class::Floating.contains(x.dtype());
    let is_index = |x: &Raw| Class::Integer.contains(x.dtype());
    if is_float(x) != is_float(values) || !sorter.is_none_or(is_index) {
        return Ok(None);
    }
    let wide = match [x.dtype(), values.dtype()] {
        _ if is_float(values) => DType::Float64,
        [DType::UInt64, _] | [_, DType::UInt64] => DType::UInt64,
        _ => DType::Int64,
    };
    let (order, len, is_outside) =
        (Order::<i64>::new(wide, false), x.size(), AtomicBool::new(false));
    let (elements, indices) = (Widened::of(x), sorter.map(Widened::of));
    let wrap = if sorter.is_some_and(|s| s.dtype().is_signed_integer()) { len as i64 } else { 0 };
    let rank_at = |place: usize| {
        let index = indices.as_ref().map_or(place as i64, |indices| indices.at(place));
        let bits = elements.get((index + (index >> 63 & wrap)) as usize);
        order.rank(bits.unwrap_or_else(|| {
            is_outside.store(true, Relaxed);
            0
        }))
    };
    let mut out = Raw::host_unfilled(DType::Int64, values.shape())?;
    let values = values.contiguous()?;
    let (cost, values) = (values.size().saturating_mul(4 * search_cost(len)), Widened::of(&values));
    threads::for_each_item(out.elements_mut::<i64>().chunks_mut(BLOCK), cost, |block, out| {
        for (first, out) in (block * BLOCK..).step_by(ABREAST).zip(out.chunks_mut(ABREAST)) {
            let sought = &mut [0; ABREAST][..out.len()];
            sought.iter_mut().zip(first..).for_each(|(value, place)| *value = values.at(place));
            let places = count_before(len, rank_at, sought, out.len(), order, after_ties);
            out.iter_mut().zip(places).for_each(|(out, place)| *out = place as i64);
        }
    });
    Ok((!is_outside.into_inner()).then_some(out))
}

/// Whether each value equals an element of `set`, which has one axis and the same real-valued
/// dtype; or the opposite, if `invert`.
pub(crate) fn contains(set: &Raw, values: &Raw, invert: bool) -> Result<Raw> {
    let mut out = Raw::host_unfilled(DType::Bool, values.shape())?;
    let (dtype, bits, values) = (values.dtype(), bits_of(set)?, bits_of(values)?);
    let widest = (set.size() + values.size()).saturating_mul(32).min(1 << 25);
    with_key!(dtype, K => {
        let (bits, values, out) = (bits.elements::<K>(), values.elements::<K>(), out.elements_mut());
        let order = Order::<K>::new(dtype, false);
        let range = narrow_range(bits, dtype, widest);
        if size_of_val(bits) <= COMPARED_BYTES[usize::from(range.is_none())] {
            compare_with_all(bits, values, out, order, invert);
        } else if let Some((least, range)) = range {
            // The last entry stands for everything outside the range.
            let mut table = Raw::host_zeros(DType::Bool, &[range + 1])?;
            let table = table.elements_mut::<bool>();
            bits.iter().for_each(|bits| table[bits.above(least) as usize] = true);
            let table = &*table;
            map_into(values, out, move |value| {
                table[value.above(least).min(range as u64) as usize] != invert
            });
        } else {
            let ranks = ranks(&super::sort(set, false, false)?, order)?;
            let ranks = ranks.elements::<K>();
            for_each_group(values, out, search_cost(ranks.len()), |values, out| {
                let places = count_before(ranks.len(), |i| ranks[i], values, ABREAST, order, false);
                for ((out, &value), place) in out.iter_mut().zip(values).zip(places) {
                    let is_found = ranks.get(place) == Some(&order.rank(value));
                    *out = (is_found & !order.is_nan(value)) != invert;
                }
            });
        }
    });
    Ok(out)
}

fn compare_with_all<K: Key>(
    set: &[K],
    values: &[K],
    out: &mut [bool],
    order: Order<K>,
    invert: bool,
) {
    // Equal numbers then have equal bits.
    let mut members: SmallVec<[K; 16]> =
        set.iter().copied().filter(|&x| !order.is_nan(x)).collect();
    if members.iter().any(|&x| order.rank(x) == order.rank(K::zero())) {
        members.extend(order.zeros());
    }
    let blocks = values.chunks(2 * BLOCK).zip(out.chunks_mut(2 * BLOCK));
    let cost = size_of_val(values).saturating_mul(members.len().div_ceil(4));
    threads::for_each_item(blocks, cost, |_, (values, out)| {
        out.fill(invert);
        for four in members.chunks(4) {
            let [a, b, c, d] = [0, 1, 2, 3].map(|place| four[place.min(four.len() - 1)]);
            let out = &mut *out;
            Isa::current().run(
                #[inline(always)]
                move |_| {
                    for (&x, out) in values.iter().zip(out) {
                        let is_found = (x == a) | (x == b) | (x == c) | (x == d);
                        *out = ((*out != invert) | is_found) != invert;
                    }
                },
            );
        }
    });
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

/// Searches `len` ascending ranks for up to as many values as `lanes`, without a branch on any of them.
#[inline(always)]
fn count_before<K: Key>(
    len: usize,
    rank_at: impl Fn(usize) -> K,
    values: &[K],
    lanes: usize,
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
        for (place, &limit) in places[..lanes].iter_mut().zip(&limits) {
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
