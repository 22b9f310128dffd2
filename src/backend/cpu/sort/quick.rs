//! Quicksort of 32- and 64-bit keys, on SIMD kernels and threads.

use std::sync::Mutex;

use super::key::Key;
use super::runs::sort_if_nearly_sorted;
use crate::backend::cpu::threads;

/// The cost of sorting, for each byte of keys.
pub(super) const COST: usize = 12;
/// The most keys from which a pivot is chosen.
const SAMPLE: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Quicksort<K> {
    /// The most keys that `sort_small` takes, and the fewest that `partition` does.
    pub small: usize,
    pub sort_small: fn(&mut [K]),
    /// Moves the keys that are below a pivot to the front, and counts them.
    pub partition: fn(&mut [K], K) -> usize,
}

impl<K: Key> Quicksort<K> {
    pub(super) fn current() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(kernels) = super::x86::kernels() {
            return kernels;
        }
        // Partitioning is then only a way to share out the work.
        Quicksort { small: 1 << 15, sort_small: <[K]>::sort_unstable, partition: partition_scalar }
    }

    pub(super) fn sort(&self, keys: &mut [K]) {
        if keys.len() <= self.small {
            return (self.sort_small)(keys);
        }
        if sort_if_nearly_sorted(keys, &|strays| self.sort(strays)) {
            return;
        }
        let (cost, depth) = (size_of_val(keys).saturating_mul(COST), 2 * keys.len().ilog2());
        match threads::count(cost) {
            1 => self.sort_within(keys, depth),
            threads => self.sort_shared(keys, depth, threads, cost),
        }
    }

    /// Splits all the pieces at once, in rounds, until there are enough to keep the threads level.
    fn sort_shared(&self, keys: &mut [K], mut depth: u32, threads: usize, cost: usize) {
        let mut pieces = vec![keys];
        for _ in 0..(threads.ilog2() + 4).min(depth) {
            let halves = Mutex::new(Vec::new());
            threads::for_each_item(pieces, cost, |_, piece| {
                if piece.len() <= self.small {
                    return (self.sort_small)(piece);
                }
                let split = self.split(piece);
                halves.lock().expect("no task panics").extend(split);
            });
            pieces = halves.into_inner().expect("no task panics");
            pieces.sort_unstable_by_key(|piece| piece.as_ptr());
            depth -= 1;
        }
        threads::for_each_item(pieces, cost, |_, piece| self.sort_within(piece, depth));
    }

    /// After `depth` splits the standard library takes over, which bounds the time at O(n log n).
    fn sort_within(&self, mut keys: &mut [K], mut depth: u32) {
        while keys.len() > self.small {
            if depth == 0 {
                return keys.sort_unstable();
            }
            depth -= 1;
            let [low, high] = self.split(keys);
            self.sort_within(low, depth);
            keys = high;
        }
        (self.sort_small)(keys);
    }

    /// Two pieces, each shorter than the whole, that leave it sorted once they are.
    fn split<'a>(&self, keys: &'a mut [K]) -> [&'a mut [K]; 2] {
        let (pivot, may_be_least) = self.pivot(keys);
        if may_be_least && keys.chunks(SAMPLE).all(|part| all_equal(part, pivot)) {
            return Default::default();
        }
        let below = (self.partition)(keys, pivot);
        let (low, high) = keys.split_at_mut(below);
        if !may_be_least || high.len() <= self.small {
            return [low, high];
        }
        // The pivot is common, so its copies are set aside.
        let copies = if pivot == K::max_value() {
            high.len()
        } else {
            (self.partition)(high, pivot + K::one())
        };
        [low, &mut high[copies..]]
    }

    /// The median of a sample, and whether it is also the sample's least.
    fn pivot(&self, keys: &[K]) -> (K, bool) {
        let key = |draw: usize| drawn(keys, draw);
        if keys.len() < 16 * self.small {
            let three = |first| [key(first), key(first + 1), key(first + 2)];
            let medians = [median(three(0)), median(three(3)), median(three(6))];
            let pivot = median(medians);
            return (pivot, medians.iter().all(|&other| other >= pivot));
        }
        let mut sample: [K; SAMPLE] = std::array::from_fn(key);
        (self.sort_small)(&mut sample);
        (sample[SAMPLE / 2], sample[0] == sample[SAMPLE / 2])
    }
}

/// One key of a sample. Multiples of the golden ratio are spread evenly, and fall in step with no
/// period.
#[inline(always)]
pub(super) fn drawn<K: Key>(keys: &[K], draw: usize) -> K {
    let fraction = (draw as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    keys[((u128::from(fraction) * keys.len() as u128) >> 64) as usize]
}

#[inline(always)]
fn median<K: Key>([a, b, c]: [K; 3]) -> K {
    a.min(b).max(a.max(b).min(c))
}

fn all_equal<K: Key>(keys: &[K], to: K) -> bool {
    keys.iter().fold(K::zero(), |differences, &key| differences | (key ^ to)).is_zero()
}

fn partition_scalar<K: Key>(keys: &mut [K], pivot: K) -> usize {
    let mut below = 0;
    for place in 0..keys.len() {
        let is_below = keys[place] < pivot;
        keys.swap(below, place);
        below += usize::from(is_below);
    }
    below
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fallback_finishes_what_the_splits_leave() {
        let scrambled: Vec<i32> = (0..100_003).map(|i| i * 7919 % 100_003).collect();
        for depth in 0..3 {
            let mut keys = scrambled.clone();
            Quicksort::current().sort_within(&mut keys, depth);
            assert!(keys.into_iter().eq(0..100_003));
        }
    }
}
