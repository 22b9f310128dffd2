//! Sorting up to 16 vectors of keys in registers.
//!
//! The vectors are the rows of a matrix, which is sorted in column-major order: first each column,
//! then bitonic merges of 2, 4, … columns. In that order most comparisons are between whole rows,
//! and need no shuffle. A transposition comes last.
#![allow(unsafe_code)]

use num_traits::Bounded;

use super::rows::batcher_compares;
use super::x86::Vector;

pub(super) const MOST_ROWS: usize = 16;

/// Repeats a statement for each constant below `$limit`, so that rows can stay in registers.
macro_rules! unrolled {
    ($row:ident < $limit:expr => $body:expr) => {
        unrolled!($row < $limit => $body; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($row:ident < $limit:expr => $body:expr; $($value:literal)*) => {$({
        const $row: usize = $value;
        if const { $row < $limit } {
            $body
        }
    })*};
}

/// Gives a stage its own stack frame unless it is optimised. One frame for all would pass 1 MiB.
macro_rules! stage {
    ($call:expr) => {
        V::enabled(
            #[inline(always)]
            || $call,
        )
    };
}

/// # Safety
/// The processor must have the vector's instructions, here and in the functions below.
#[inline(always)]
pub(super) unsafe fn sort<V: Vector>(keys: &mut [V::Key]) {
    assert!(keys.len() <= MOST_ROWS * V::LANES);
    // SAFETY: the caller's promise; the keys fill more than half of the rows, and fit.
    unsafe {
        match keys.len().div_ceil(V::LANES) {
            0 => {}
            1 => sort_matrix::<V, 1>(keys),
            2 => sort_matrix::<V, 2>(keys),
            3..=4 => sort_matrix::<V, 4>(keys),
            5..=8 => sort_matrix::<V, 8>(keys),
            _ => sort_matrix::<V, 16>(keys),
        }
    }
}

#[inline(always)]
unsafe fn sort_matrix<V: Vector, const R: usize>(keys: &mut [V::Key]) {
    let (first, len) = (keys.as_mut_ptr(), keys.len());
    let start = |row: usize| first.wrapping_add(row * V::LANES);
    let count = |row: usize| len.saturating_sub(row * V::LANES).min(V::LANES);
    // SAFETY: the caller's promise. The first half of the rows is full, and of the others only the
    // keys that exist are touched.
    unsafe {
        let rows = &mut [V::splat(V::Key::max_value()); MOST_ROWS];
        unrolled!(I < R => rows[I] = if I < R / 2 {
            start(I).cast::<V>().read_unaligned()
        } else {
            V::load_first(start(I), count(I))
        });
        stage!(merge_rows::<V, R, 1>(rows));
        stage!(merge_rows::<V, R, 2>(rows));
        stage!(merge_rows::<V, R, 4>(rows));
        stage!(merge_rows::<V, R, 8>(rows));
        stage!(merge_columns::<V, R, 1>(rows));
        stage!(merge_columns::<V, R, 2>(rows));
        stage!(merge_columns::<V, R, 4>(rows));
        stage!(merge_columns::<V, R, 8>(rows));
        // Each shuffle rotates the bits of a key's place by one.
        unrolled!(STEP < R.ilog2() as usize => stage!(shuffle::<V, R>(rows)); 0 1 2 3);
        unrolled!(I < R => if I < R / 2 {
            start(I).cast::<V>().write_unaligned(rows[I]);
        } else {
            rows[I].store_first(start(I), count(I));
        });
    }
}

/// Merges sorted runs of `RUN` rows in pairs, in every column.
#[inline(always)]
unsafe fn merge_rows<V: Vector, const R: usize, const RUN: usize>(rows: &mut [V; MOST_ROWS]) {
    // SAFETY: the caller's promise.
    unsafe {
        unrolled!(STEP < 4 => {
            const GAP: usize = 8 >> STEP;
            unrolled!(I < R => if const { batcher_compares(I, GAP, RUN, R) } {
                exchange(rows, I, I + GAP);
            });
        }; 0 1 2 3);
    }
}

/// Merges sorted runs of `RUN` columns in pairs.
#[inline(always)]
unsafe fn merge_columns<V: Vector, const R: usize, const RUN: usize>(rows: &mut [V; MOST_ROWS]) {
    // SAFETY: the caller's promise.
    unsafe {
        if const { RUN < V::LANES } {
            // Each key meets its mirror image in the other run.
            unrolled!(I < R.div_ceil(2) => {
                let (low, high) = rows[I].min_max(rows[R - 1 - I].swap_lanes(2 * RUN - 1));
                rows[R - 1 - I] = high.blend(low, RUN).swap_lanes(2 * RUN - 1);
                rows[I] = low.blend(high, RUN);
            });
            unrolled!(STEP < RUN.ilog2() as usize => {
                let gap = RUN >> (STEP + 1);
                unrolled!(I < R => {
                    let (low, high) = rows[I].min_max(rows[I].swap_lanes(gap));
                    rows[I] = low.blend(high, gap);
                });
            }; 0 1 2);
            unrolled!(STEP < R.ilog2() as usize => {
                unrolled!(I < R => if const { is_lower(I, R >> (STEP + 1)) } {
                    exchange(rows, I, I + (R >> (STEP + 1)));
                });
            }; 0 1 2 3);
        }
    }
}

/// Whether a row is the first of its pair, when pairs are `gap` apart.
const fn is_lower(row: usize, gap: usize) -> bool {
    row & gap == 0
}

#[inline(always)]
unsafe fn exchange<V: Vector>(rows: &mut [V], low: usize, high: usize) {
    // SAFETY: the caller's promise.
    (rows[low], rows[high]) = unsafe { rows[low].min_max(rows[high]) };
}

/// Interleaves the first half of the keys with the second.
#[inline(always)]
unsafe fn shuffle<V: Vector, const R: usize>(rows: &mut [V; MOST_ROWS]) {
    let old = *rows;
    // SAFETY: the caller's promise.
    unsafe {
        unrolled!(I < R / 2 => {
            (rows[2 * I], rows[2 * I + 1]) = old[I].zip(old[I + R / 2]);
        }; 0 1 2 3 4 5 6 7);
    }
}
