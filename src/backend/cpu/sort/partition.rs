//! Partitioning keys in place, a vector at a time.
#![allow(unsafe_code)]

use super::x86::Vector;

/// The vectors that are read at once.
const BATCH: usize = 8;

/// Keys that are done lie before `low` and from `high` on. The unread ones lie between `unread`
/// and `unread_end`, and the room at their two ends adds up to the keys that are held aside.
struct Ends<V: Vector> {
    low: *mut V::Key,
    unread: *mut V::Key,
    unread_end: *mut V::Key,
    high: *mut V::Key,
    pivot: V,
}

impl<V: Vector> Ends<V> {
    /// Reads from the end with less room, so that either can then take all that is read.
    ///
    /// # Safety
    /// `N` is at most `BATCH`, and that many vectors are unread.
    #[inline(always)]
    unsafe fn read<const N: usize>(&mut self) -> [V; N] {
        // SAFETY: the caller's promise.
        unsafe {
            let from =
                if self.unread.offset_from(self.low) <= self.high.offset_from(self.unread_end) {
                    self.unread = self.unread.add(N * V::LANES);
                    self.unread.sub(N * V::LANES)
                } else {
                    self.unread_end = self.unread_end.sub(N * V::LANES);
                    self.unread_end
                };
            from.cast::<[V; N]>().read_unaligned()
        }
    }

    /// Places the lanes from `first` on.
    ///
    /// # Safety
    /// There must be room for a vector at each end.
    #[inline(always)]
    unsafe fn write(&mut self, keys: V, first: usize) {
        // SAFETY: the caller's promise.
        unsafe {
            let below = keys.split(self.pivot, first, self.low, self.high);
            self.low = self.low.add(below);
            self.high = self.high.sub(V::LANES - first - below);
        }
    }

    /// # Safety
    /// There must be room for a vector at each end, before each is written.
    #[inline(always)]
    unsafe fn write_batch(&mut self, [a, b, c, d, e, f, g, h]: [V; BATCH]) {
        macro_rules! each {
            ($($keys:ident)*) => {
                // SAFETY: the caller's promise.
                unsafe { $(self.write($keys, 0);)* }
            };
        }
        each!(a b c d e f g h);
    }
}

/// Moves the keys that are below the pivot to the front, and counts them.
///
/// # Safety
/// The processor must have the vector's instructions.
#[inline(always)]
pub(super) unsafe fn partition<V: Vector>(keys: &mut [V::Key], pivot: V::Key) -> usize {
    let (len, batch) = (keys.len(), BATCH * V::LANES);
    assert!(len >= 2 * batch);
    let first = keys.as_mut_ptr();
    // SAFETY: a batch from each end is held aside, so after any read both ends have room for what
    // was read. Once nothing is unread the room is one gap of whole vectors, which the rest fills.
    unsafe {
        let held = (
            first.cast::<[V; BATCH]>().read_unaligned(),
            first.add(len - batch).cast::<[V; BATCH]>().read_unaligned(),
        );
        let mut ends = Ends {
            low: first,
            unread: first.add(batch),
            unread_end: first.add(len - batch),
            high: first.add(len),
            pivot: V::splat(pivot),
        };
        let odd = ends.unread_end.sub(V::LANES).cast::<V>().read_unaligned();
        ends.unread_end = ends.unread_end.sub(len % V::LANES);
        ends.write(odd, V::LANES - len % V::LANES);
        for _ in 0..len % batch / V::LANES {
            let [keys] = ends.read();
            ends.write(keys, 0);
        }
        while ends.unread != ends.unread_end {
            let keys = ends.read();
            ends.write_batch(keys);
        }
        ends.write_batch(held.0);
        ends.write_batch(held.1);
        ends.low.offset_from_unsigned(first)
    }
}
