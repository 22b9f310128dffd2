//! Quickselect: a quicksort that leaves alone each piece in which no place is wanted.

use smallvec::SmallVec;

use super::key::Key;
use super::quick::{Quicksort, drawn};
use crate::error::Result;

/// The most keys that are quicker sorted than selected from.
pub(super) const FEW: usize = 256;

/// Consecutive keys of a row, and the places among them that must end up as if sorted.
pub(super) struct Piece<'a, K> {
    pub keys: &'a mut [K],
    /// The place in the row of the first key.
    pub start: usize,
    /// Ascending places in the row.
    pub places: &'a [i64],
}

impl<'a, K: Key> Piece<'a, K> {
    fn split_at(self, len: usize) -> [Self; 2] {
        let (start, middle) = (self.start, self.start + len);
        let (low, high) = self.keys.split_at_mut(len);
        let (early, late) =
            self.places.split_at(self.places.partition_point(|&at| at < middle as i64));
        [
            Piece { keys: low, start, places: early },
            Piece { keys: high, start: middle, places: late },
        ]
    }

    /// The index of the wanted key that is nearest the middle.
    fn target(&self) -> usize {
        let middle = (self.start + self.keys.len() / 2) as i64;
        let after = self.places.partition_point(|&at| at < middle);
        let around = self.places[after.saturating_sub(1)..].iter().take(2);
        *around.min_by_key(|at| at.abs_diff(middle)).expect("a place is wanted") as usize
            - self.start
    }
}

/// What is known of a piece that the splits leave.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Left {
    /// Its keys differ only in their loose bits.
    Tied,
    /// It is small, or the pivots were poor.
    Mixed,
}

type Finish<'a, K> = dyn FnMut(Piece<'_, K>, Left) -> Result<()> + 'a;

impl<K: Key> Quicksort<K> {
    pub(super) fn select(&self, piece: Piece<'_, K>) -> Result<()> {
        self.isolate(piece, 0, &mut |piece, left| {
            if left == Left::Mixed {
                self.select_without_vectors(piece);
            }
            Ok(())
        })
    }

    /// The standard library's selection takes linear time on any input.
    fn select_without_vectors(&self, piece: Piece<'_, K>) {
        if piece.places.is_empty() {
            return;
        }
        if piece.keys.len() <= FEW {
            return self.sort(piece.keys);
        }
        let index = piece.places[piece.places.len() / 2] as usize - piece.start;
        piece.keys.select_nth_unstable(index);
        let [low, rest] = piece.split_at(index);
        let [_, high] = rest.split_at(1);
        self.select_without_vectors(low);
        self.select_without_vectors(high);
    }

    /// Splits the keys by value, and gives `finish` each piece that has a wanted place. Keys that
    /// differ only in their lowest `loose_bits` stay in one piece.
    pub(super) fn isolate(
        &self,
        piece: Piece<'_, K>,
        loose_bits: u32,
        finish: &mut Finish<'_, K>,
    ) -> Result<()> {
        let depth = 2 * piece.keys.len().max(1).ilog2();
        self.isolate_within(piece, K::truncate((1 << loose_bits) - 1), depth, finish)
    }

    /// After `depth` splits `finish` takes over, which bounds the time at O(n log n).
    fn isolate_within(
        &self,
        piece: Piece<'_, K>,
        loose: K,
        depth: u32,
        finish: &mut Finish<'_, K>,
    ) -> Result<()> {
        if piece.places.is_empty() {
            return Ok(());
        }
        if piece.keys.len() <= self.small || depth == 0 {
            return finish(piece, Left::Mixed);
        }
        let pivot = self.pivot_beside(piece.keys, piece.target()) & !loose;
        let below = (self.partition)(piece.keys, pivot);
        if below > 0 {
            let [low, high] = piece.split_at(below);
            self.isolate_within(low, loose, depth - 1, finish)?;
            return self.isolate_within(high, loose, depth - 1, finish);
        }
        // The pivot is the least key, so its copies are set aside.
        let copies = match (pivot | loose).checked_add(&K::one()) {
            Some(next) => (self.partition)(piece.keys, next),
            None => piece.keys.len(),
        };
        let [tied, high] = piece.split_at(copies);
        if !tied.places.is_empty() {
            finish(tied, Left::Tied)?;
        }
        self.isolate_within(high, loose, depth - 1, finish)
    }

    /// A key that is likely to rank a little nearer the middle than `target`, which then falls in
    /// the smaller piece.
    fn pivot_beside(&self, keys: &[K], target: usize) -> K {
        let count = (keys.len().isqrt() / 2).clamp(16, 1024);
        let mut sample: SmallVec<[K; 64]> = (0..count).map(|draw| drawn(keys, draw)).collect();
        self.sort(&mut sample);
        let (estimate, margin) = (target * count / keys.len(), count.isqrt() * 3 / 4);
        sample[(count / 2).clamp(estimate.saturating_sub(margin), estimate + margin)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fallback_finishes_what_the_splits_leave() {
        let (quicksort, places) = (Quicksort::current(), [0, 7, 7, 50_001, 100_002]);
        for depth in 0..3 {
            let mut keys: Vec<i64> = (0..100_003).map(|i| i * 7919 % 100_003).collect();
            let piece = Piece { keys: &mut keys, start: 0, places: &places };
            let mut finish = |piece: Piece<'_, i64>, _| {
                quicksort.select_without_vectors(piece);
                Ok(())
            };
            quicksort.isolate_within(piece, 0, depth, &mut finish).unwrap();
            for place in places {
                assert_eq!(keys[place as usize], place);
                assert!(keys[..place as usize].iter().all(|&key| key < place));
            }
        }
    }
}
