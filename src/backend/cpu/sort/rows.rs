//! Sorting rows of keys, by whichever method suits their length and type.

use smallvec::SmallVec;

use super::key::{Key, map_into};
use super::quick::{COST, Quicksort};
use super::{BLOCK, histogram};
use crate::backend::cpu::threads;
use crate::error::Result;
use crate::simd::Isa;
use crate::storage::memory::try_filled;

/// The longest rows that are sorted side by side.
const SHORT: usize = 32;
/// How many of them at a time.
const SIDE_BY_SIDE: usize = 32;

/// Calls `task` with the number of a first row, and matching blocks of whole rows from there. A few
/// long rows go one after another, so that each can use all the threads.
pub(super) fn for_each_block<A: Sync, B: Send>(
    from: &[A],
    to: &mut [B],
    len: usize,
    task: impl Fn(usize, &[A], &mut [B]) -> Result<()> + Sync,
) -> Result<()> {
    let cost = size_of_val(to).saturating_mul(COST);
    let block = len * (BLOCK / len).max(1);
    let is_few = len > 8 * BLOCK && to.len() / len < 2 * threads::count(cost);
    let blocks = from.chunks(block).zip(to.chunks_mut(block));
    threads::try_for_each_item(blocks, if is_few { 0 } else { cost }, |place, (from, to)| {
        task(place * (block / len), from, to)
    })
}

/// A key type with a way to sort.
pub(super) trait Sort: Key {
    /// Sorts each row of `len` keys.
    fn sort_rows(keys: &mut [Self], len: usize) -> Result<()>;
}

macro_rules! sorts {
    ($($type:ty: $method:ident),*) => {$(
        impl Sort for $type {
            fn sort_rows(keys: &mut [Self], len: usize) -> Result<()> {
                if len <= SHORT && keys.len() >= 8 * len {
                    sort_side_by_side(keys, len);
                    return Ok(());
                }
                $method(keys, len)
            }
        }
    )*};
}
sorts!(i8: sort_narrow, i16: sort_narrow, i32: sort_wide, i64: sort_wide);

fn sort_wide<K: Key>(keys: &mut [K], len: usize) -> Result<()> {
    let quicksort = Quicksort::current();
    keys.chunks_exact_mut(len).for_each(|row| quicksort.sort(row));
    Ok(())
}

/// Whether a row is so long beside the range of its keys that it is sorted by counting them.
pub(super) fn is_counted(key_bits: usize, len: usize) -> bool {
    key_bits < 32 && len >= 4 << key_bits
}

/// Rearranges narrow keys as 32-bit ones, for which there are vector kernels.
pub(super) fn while_widened<K: Key>(
    keys: &mut [K],
    rearrange: impl FnOnce(&mut [i32]) -> Result<()>,
) -> Result<()> {
    let mut wide = try_filled(keys.len(), 0i32)?;
    map_into(keys, &mut wide, |key| key.as_() as i32);
    rearrange(&mut wide)?;
    map_into(&wide, keys, |key| K::truncate(key.into()));
    Ok(())
}

fn sort_narrow<K: Key>(keys: &mut [K], len: usize) -> Result<()> {
    let range = 1 << K::BITS;
    if !is_counted(K::BITS, len) {
        return while_widened(keys, |wide| sort_wide(wide, len));
    }
    for mut row in keys.chunks_exact_mut(len) {
        let counts = histogram::count(row, K::min_value(), range)?;
        for (&count, key) in counts.elements::<i64>().iter().zip(K::min_value().as_()..) {
            row.split_off_mut(..count as usize).expect("all were counted").fill(K::truncate(key));
        }
    }
    Ok(())
}

/// Whether Batcher's odd-even merge of runs of `run` keys, among `len`, compares `place` with
/// `place + gap`. The gaps halve from `run` to 1.
pub(super) const fn batcher_compares(place: usize, gap: usize, run: usize, len: usize) -> bool {
    let same_merge = place / (2 * run) == (place + gap) / (2 * run);
    run < len && gap <= run && place + gap < len && same_merge && (place & gap == 0) == (gap == run)
}

/// Runs one sorting network on many rows, with a row in each SIMD lane.
fn sort_side_by_side<K: Key>(keys: &mut [K], len: usize) {
    let mut network = SmallVec::<[(u8, u8); 192]>::new();
    for run in (0..len.next_power_of_two().ilog2()).map(|level| 1usize << level) {
        for gap in (0..=run.ilog2()).map(|step| run >> step) {
            let places = (0..len).filter(|&place| batcher_compares(place, gap, run, len));
            network.extend(places.map(|place| (place as u8, (place + gap) as u8)));
        }
    }
    Isa::current().run(
        #[inline(always)]
        |_| {
            let mut columns = [[K::zero(); SIDE_BY_SIDE]; SHORT];
            for rows in keys.chunks_mut(SIDE_BY_SIDE * len) {
                for (place, column) in columns[..len].iter_mut().enumerate() {
                    for (slot, row) in column.iter_mut().zip(rows.chunks_exact(len)) {
                        *slot = row[place];
                    }
                }
                for &(low, high) in &network {
                    let (mut a, mut b) = (columns[usize::from(low)], columns[usize::from(high)]);
                    for (a, b) in a.iter_mut().zip(&mut b) {
                        (*a, *b) = ((*a).min(*b), (*a).max(*b));
                    }
                    (columns[usize::from(low)], columns[usize::from(high)]) = (a, b);
                }
                for (place, column) in columns[..len].iter().enumerate() {
                    for (slot, row) in column.iter().zip(rows.chunks_exact_mut(len)) {
                        row[place] = *slot;
                    }
                }
            }
        },
    );
}
