//! Stable argsort, by sorting integers that hold a key above an index.
//!
//! Where a key is too wide for that, its low bits are dropped, and each run of keys that then tie
//! is sorted again.

use super::BLOCK;
use super::key::{Key, Order, bits_of, update, with_key};
use super::quick::COST;
use super::rows::{Sort, for_each_block};
use super::runs::{argsort_if_monotonic, run_len};
use crate::backend::cpu::threads;
use crate::dtype::DType;
use crate::error::Result;
use crate::simd::Isa;
use crate::storage::Raw;
use crate::storage::memory::try_filled;

/// The widest range of keys that is sorted by counting.
const MOST_COUNTED: u64 = 1 << 11;

/// The indices that sort a real-valued array along its last axis, with ties in their own order.
pub(crate) fn argsort(x: &Raw, descending: bool) -> Result<Raw> {
    let mut out = Raw::host_unfilled(DType::Int64, x.shape())?;
    if x.size() > 0 {
        let (bits, len) = (bits_of(x)?, x.shape()[x.ndim() - 1]);
        with_key!(x.dtype(), K => {
            let order = Order::<K>::new(x.dtype(), descending);
            for_each_block(bits.elements(), out.elements_mut(), len, |_, bits, out| {
                argsort_block(bits, out, len, order)
            })
        })?;
    }
    Ok(out)
}

#[derive(Clone, Copy)]
pub(super) struct Packing<K> {
    least: K,
    /// The low bits of a key that do not fit.
    dropped_bits: u32,
    index_bits: u32,
}

impl<K: Key> Packing<K> {
    pub(super) fn new((least, greatest): (K, K), len: usize) -> Self {
        let index_bits = len.next_power_of_two().ilog2();
        let dropped_bits = index_bits.saturating_sub(greatest.above(least).leading_zeros());
        Packing { least, dropped_bits, index_bits }
    }

    #[inline(always)]
    fn pack(self, rank: K, index: usize) -> i64 {
        (rank.above(self.least) >> self.dropped_bits << self.index_bits | index as u64) as i64
            ^ i64::MIN
    }

    #[inline(always)]
    pub(super) fn index(self, packed: i64) -> i64 {
        packed & ((1 << self.index_bits) - 1)
    }

    #[inline(always)]
    fn tie(self, a: i64, b: i64) -> bool {
        (a ^ b) >> self.index_bits == 0
    }

    /// The low bits in which packed keys may differ and yet be out of order.
    pub(super) fn unsettled_bits(self) -> u32 {
        if self.dropped_bits > 0 { self.index_bits } else { 0 }
    }

    /// Packs a run of ties again within its own bounds, which drops fewer bits.
    pub(super) fn refine(self, bits: &[K], run: &mut [i64], order: Order<K>) -> Self {
        let rank = |packed: i64| order.rank(bits[self.index(packed) as usize]);
        let bounds =
            run.iter().fold((K::max_value(), K::min_value()), |(least, greatest), &packed| {
                (least.min(rank(packed)), greatest.max(rank(packed)))
            });
        let finer = Packing::new(bounds, bits.len());
        for packed in run {
            *packed = finer.pack(rank(*packed), self.index(*packed) as usize);
        }
        finer
    }
}

fn argsort_block<K: Key>(bits: &[K], out: &mut [i64], len: usize, order: Order<K>) -> Result<()> {
    if bits.len() == len && argsort_if_monotonic(bits, out, order) {
        return Ok(());
    }
    let bounds = order.bounds(bits);
    let span = bounds.1.above(bounds.0);
    if span < MOST_COUNTED.min(len as u64 / 2) {
        let mut starts = try_filled(span as usize + 1, 0)?;
        for (bits, out) in bits.chunks_exact(len).zip(out.chunks_exact_mut(len)) {
            argsort_by_counting(bits, out, &mut starts, |bits| order.rank(bits).above(bounds.0));
        }
        return Ok(());
    }
    let packing = Packing::new(bounds, len);
    pack_rows(bits, out, len, order, packing);
    i64::sort_rows(out, len)?;
    if packing.dropped_bits > 0 {
        for (bits, packed) in bits.chunks_exact(len).zip(out.chunks_exact_mut(len)) {
            settle_row(bits, packed, order, packing)?;
        }
    }
    update(out, move |packed| packing.index(packed));
    Ok(())
}

pub(super) fn pack_rows<K: Key>(
    bits: &[K],
    out: &mut [i64],
    len: usize,
    order: Order<K>,
    packing: Packing<K>,
) {
    let blocks = bits.chunks(BLOCK).zip(out.chunks_mut(BLOCK));
    threads::for_each_item(blocks, 16 * bits.len(), |block, (bits, out)| {
        // A block is several whole rows, or a part of the only one.
        let first = block * BLOCK;
        Isa::current().run(
            #[inline(always)]
            move |_| {
                for (bits, out) in bits.chunks(len).zip(out.chunks_mut(len)) {
                    for (place, (&bits, out)) in bits.iter().zip(out).enumerate() {
                        *out = packing.pack(order.rank(bits), first + place);
                    }
                }
            },
        );
    });
}

/// Orders the runs that tie in a sorted row. Long rows are cut between runs, for the threads.
fn settle_row<K: Key>(
    bits: &[K],
    mut packed: &mut [i64],
    order: Order<K>,
    packing: Packing<K>,
) -> Result<()> {
    if packed.len() <= BLOCK {
        return settle(bits, packed, order, packing);
    }
    let cost = packed.len().saturating_mul(COST);
    let pieces = std::iter::from_fn(|| {
        let last = *packed[..packed.len().min(BLOCK)].last()?;
        let end = packed.partition_point(|&other| other <= last || packing.tie(other, last));
        packed.split_off_mut(..end)
    });
    threads::try_for_each_item(pieces, cost, |_, piece| settle(bits, piece, order, packing))
}

/// Each round drops fewer bits than the one before, so the recursion is shallow.
pub(super) fn settle<K: Key>(
    bits: &[K],
    mut packed: &mut [i64],
    order: Order<K>,
    packing: Packing<K>,
) -> Result<()> {
    let rank = |packed: i64| order.rank(bits[packing.index(packed) as usize]);
    while let Some(run) = take_next_ties(&mut packed, packing.index_bits) {
        if run.iter().map(|&packed| rank(packed)).is_sorted() {
            continue;
        }
        let finer = packing.refine(bits, run, order);
        i64::sort_rows(run, run.len())?;
        if finer.dropped_bits > 0 {
            settle(bits, run, order, finer)?;
        }
    }
    Ok(())
}

/// The next run of several keys that tie, which is taken off with all before it.
fn take_next_ties<'a>(packed: &mut &'a mut [i64], index_bits: u32) -> Option<&'a mut [i64]> {
    let tie = move |a: i64, b: i64| (a ^ b) >> index_bits == 0;
    // Where ties are common, the next is too near to repay the vectors.
    let near = packed.windows(2).take(32).position(|pair| tie(pair[0], pair[1]));
    let start = near.or_else(|| run_len(packed, tie).checked_sub(1))?;
    let len = packed[start..].iter().take_while(|&&other| tie(other, packed[start])).count();
    Some(&mut packed.split_off_mut(..start + len)?[start..]).filter(|run| run.len() > 1)
}

/// `starts` is scratch, with an entry for each slot.
fn argsort_by_counting<K: Key>(
    bits: &[K],
    out: &mut [i64],
    starts: &mut [usize],
    slot: impl Fn(K) -> u64,
) {
    starts.fill(0);
    bits.iter().for_each(|&bits| starts[slot(bits) as usize] += 1);
    let mut total = 0;
    for start in starts.iter_mut() {
        (*start, total) = (total, total + *start);
    }
    for (index, &bits) in bits.iter().enumerate() {
        let start = &mut starts[slot(bits) as usize];
        out[*start] = index as i64;
        *start += 1;
    }
}
