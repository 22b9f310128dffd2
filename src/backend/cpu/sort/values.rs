//! Sorting the elements themselves.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::BLOCK;
use super::key::{Key, Order, bits_of, update, with_key};
use super::rows::{Sort, for_each_block};
use crate::backend::cpu::threads;
use crate::error::Result;
use crate::simd::Isa;
use crate::storage::Raw;

/// A row-major copy of a real-valued array, sorted along its last axis.
pub(crate) fn sort(x: &Raw, descending: bool, stable: bool) -> Result<Raw> {
    if x.size() == 0 {
        return Raw::host_zeros(x.dtype(), x.shape());
    }
    let (bits, len) = (bits_of(x)?, x.shape()[x.ndim() - 1]);
    let mut out = Raw::host_unfilled(bits.dtype(), x.shape())?;
    with_key!(x.dtype(), K => {
        let order = Order::<K>::new(x.dtype(), descending);
        for_each_block(bits.elements(), out.elements_mut(), len, |_, bits, out| {
            sort_block(bits, out, len, order, stable)
        })
    })?;
    out.bitcast(x.dtype())
}

fn sort_block<K: Sort>(
    bits: &[K],
    out: &mut [K],
    len: usize,
    order: Order<K>,
    stable: bool,
) -> Result<()> {
    let has_twins = encode(bits, out, order);
    K::sort_rows(out, len)?;
    if order != Order::default() {
        update(out, move |key| order.decode(key));
    }
    if stable && has_twins {
        for (original, sorted) in bits.chunks_exact(len).zip(out.chunks_exact_mut(len)) {
            restore_ties(original, sorted, order, K::zero());
            restore_ties(original, sorted, order, K::max_value());
        }
    }
    Ok(())
}

/// Writes the keys, and says whether any ties may have been told apart.
fn encode<K: Key>(bits: &[K], keys: &mut [K], order: Order<K>) -> bool {
    let any = AtomicBool::new(false);
    let blocks = bits.chunks(BLOCK).zip(keys.chunks_mut(BLOCK));
    threads::for_each_item(blocks, 2 * size_of_val(bits), |_, (bits, keys)| {
        let has_twins = Isa::current().run(
            #[inline(always)]
            move |_| {
                let mut twins = K::zero();
                for (&bits, key) in bits.iter().zip(keys) {
                    *key = order.encode(bits);
                    twins = twins | K::truncate(order.has_twin(bits).into());
                }
                !twins.is_zero()
            },
        );
        if has_twins {
            any.store(true, Relaxed);
        }
    });
    any.into_inner()
}

/// Puts the floats that tie with the bits `tie` back in their original order.
fn restore_ties<K: Key>(original: &[K], sorted: &mut [K], order: Order<K>, tie: K) {
    let rank = order.rank(tie);
    let start = sorted.partition_point(|&bits| order.rank(bits) < rank);
    let end = sorted.partition_point(|&bits| order.rank(bits) <= rank);
    let ties = &mut sorted[start..end];
    if ties.first() != ties.last() {
        let in_order = original.iter().filter(|&&bits| order.rank(bits) == rank);
        ties.iter_mut().zip(in_order).for_each(|(slot, &bits)| *slot = bits);
    }
}
