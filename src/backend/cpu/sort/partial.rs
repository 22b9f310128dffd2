//! Putting rows in order only at some places.

use super::indices::{Packing, pack_rows, settle};
use super::key::{Key, Order, bits_of, map_into, update, with_key};
use super::quick::Quicksort;
use super::rows::{for_each_block, is_counted, while_widened};
use super::select::{FEW, Left, Piece};
use crate::dtype::DType;
use crate::error::Result;
use crate::storage::Raw;

/// Whether to select so many places of each row, and not to sort it.
fn is_worthwhile(x: &Raw, places: usize) -> bool {
    let len = x.shape()[x.ndim() - 1];
    x.size() > 0 && len > FEW / 2 && (1..len / 4).contains(&places)
}

pub(crate) fn partition(x: &Raw, places: &Raw) -> Result<Option<Raw>> {
    let (len, count) = (x.shape()[x.ndim() - 1], places.shape()[places.ndim() - 1]);
    if !is_worthwhile(x, count) || is_counted(8 * x.dtype().size(), len) {
        return Ok(None);
    }
    let (bits, places) = (bits_of(x)?, places.contiguous()?);
    let places = places.elements::<i64>();
    let mut out = Raw::host_unfilled(bits.dtype(), x.shape())?;
    with_key!(x.dtype(), K => {
        let order = Order::<K>::new(x.dtype(), false);
        for_each_block(bits.elements(), out.elements_mut(), len, |first, bits, keys| {
            let places = places[first * count % places.len()..].chunks_exact(count);
            partition_block(bits, keys, len, order, places.cycle())
        })
    })?;
    out.bitcast(x.dtype()).map(Some)
}

fn partition_block<'a, K: Key>(
    bits: &[K],
    keys: &mut [K],
    len: usize,
    order: Order<K>,
    places: impl Iterator<Item = &'a [i64]>,
) -> Result<()> {
    map_into(bits, keys, move |bits| order.encode(bits));
    if const { K::BITS < 32 } {
        while_widened(keys, |wide| select_rows(wide, len, places))?;
    } else {
        select_rows(keys, len, places)?;
    }
    if order != Order::default() {
        update(keys, move |key| order.decode(key));
    }
    Ok(())
}

fn select_rows<'a, K: Key>(
    keys: &mut [K],
    len: usize,
    places: impl Iterator<Item = &'a [i64]>,
) -> Result<()> {
    let quicksort = Quicksort::current();
    let mut rows = keys.chunks_exact_mut(len).zip(places);
    rows.try_for_each(|(keys, places)| quicksort.select(Piece { keys, start: 0, places }))
}

pub(crate) fn argpartition(x: &Raw, places: &[i64], descending: bool) -> Result<Option<Raw>> {
    if !is_worthwhile(x, places.len()) {
        return Ok(None);
    }
    let (bits, len) = (bits_of(x)?, x.shape()[x.ndim() - 1]);
    let mut out = Raw::host_unfilled(DType::Int64, x.shape())?;
    with_key!(x.dtype(), K => {
        let order = Order::<K>::new(x.dtype(), descending);
        for_each_block(bits.elements(), out.elements_mut(), len, |_, bits, out| {
            argpartition_block(bits, out, len, order, places)
        })
    })?;
    Ok(Some(out))
}

fn argpartition_block<K: Key>(
    bits: &[K],
    out: &mut [i64],
    len: usize,
    order: Order<K>,
    places: &[i64],
) -> Result<()> {
    let packing = Packing::new(order.bounds(bits), len);
    pack_rows(bits, out, len, order, packing);
    for (bits, keys) in bits.chunks_exact(len).zip(out.chunks_exact_mut(len)) {
        select_packed(bits, Piece { keys, start: 0, places }, order, packing)?;
    }
    update(out, move |packed| packing.index(packed));
    Ok(())
}

/// Each round drops fewer bits than the one before, so the recursion is shallow.
fn select_packed<K: Key>(
    bits: &[K],
    piece: Piece<'_, i64>,
    order: Order<K>,
    packing: Packing<K>,
) -> Result<()> {
    let quicksort = Quicksort::current();
    if packing.unsettled_bits() == 0 {
        return quicksort.select(piece);
    }
    quicksort.isolate(piece, packing.unsettled_bits(), &mut |piece, left| match left {
        Left::Tied => {
            let finer = packing.refine(bits, piece.keys, order);
            select_packed(bits, piece, order, finer)
        }
        Left::Mixed => {
            quicksort.sort(piece.keys);
            settle(bits, piece.keys, order, packing)
        }
    })
}
