//! Which freed buffers are kept.
//!
//! Allocating and freeing never wait for the lock, which a forked child may find held for ever.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::block::Allocation;

pub(super) const SMALLEST_CACHED: usize = 128 << 10;
const MOST_BLOCKS: usize = 32;
const DEFAULT_LIMIT: usize = 1 << 30;
/// Lets a small program keep buffers of several sizes that it uses in turn.
const LEAST_SLACK: usize = 32 << 20;

/// A program that has this small a share of its peak in use seems to have finished a job.
const IDLE_SHARE: usize = 64;

/// Whether a block is worth keeping from one job to the next.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    Unproven,
    /// One like it was needed again after the cache had let it go.
    Recurring,
    /// It is recurring, but has not been used since a job ended.
    Waiting,
}

struct Cache {
    /// Oldest first.
    blocks: Vec<Allocation>,
    chosen_limit: Option<usize>,
    /// The capacities of the last blocks that were given back for seeming unneeded.
    released: [usize; MOST_BLOCKS],
}

static CACHE: Mutex<Cache> =
    Mutex::new(Cache { blocks: Vec::new(), chosen_limit: None, released: [0; MOST_BLOCKS] });
/// The bytes in use in buffers large enough to cache, now and at most.
static LIVE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

impl Cache {
    fn lock() -> MutexGuard<'static, Cache> {
        CACHE.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn bytes(&self) -> usize {
        self.blocks.iter().map(Allocation::size).sum()
    }

    /// The most that may be cached once `coming` more bytes are in use.
    fn limit(&self, coming: usize) -> usize {
        self.chosen_limit.unwrap_or_else(|| {
            let live = LIVE.load(Relaxed).saturating_add(coming);
            let peak = PEAK.load(Relaxed).max(live);
            (peak - live + (peak / 4).max(LEAST_SLACK)).min(DEFAULT_LIMIT)
        })
    }

    fn trim(&mut self, coming: usize) {
        let limit = self.limit(coming);
        while self.blocks.len() > MOST_BLOCKS || self.bytes() > limit {
            self.blocks.remove(0);
        }
    }

    fn release(&mut self, standing: Standing) {
        for block in self.blocks.extract_if(.., |block| block.standing == standing) {
            self.released.rotate_right(1);
            self.released[0] = block.capacity;
        }
    }

    fn was_released(&self, bytes: usize) -> bool {
        self.released.iter().any(|capacity| capacity.abs_diff(bytes) <= bytes / 16)
    }
}

/// The newest of the smallest blocks that hold `bytes` without wasting much. If there is none, makes
/// way for one.
pub(super) fn take(bytes: usize) -> Option<Allocation> {
    let mut cache = CACHE.try_lock().ok()?;
    let wanted = bytes..=bytes.saturating_add(bytes / 4);
    let capacity = |&place: &usize| cache.blocks[place].capacity;
    let fitting = (0..cache.blocks.len()).rev().filter(|place| wanted.contains(&capacity(place)));
    let found = fitting.min_by_key(capacity);
    let Some(found) = found else {
        // A new size means another kind of job.
        if cache.chosen_limit.is_none() && !cache.was_released(bytes) {
            cache.release(Standing::Waiting);
        }
        cache.trim(bytes);
        return None;
    };
    let mut block = cache.blocks.remove(found);
    if block.standing == Standing::Waiting {
        block.standing = Standing::Recurring;
    }
    Some(block)
}

/// That of a new block of this size.
pub(super) fn standing(bytes: usize) -> Standing {
    let is_recurring =
        bytes >= SMALLEST_CACHED && CACHE.try_lock().is_ok_and(|x| x.was_released(bytes));
    if is_recurring { Standing::Recurring } else { Standing::Unproven }
}

/// Counts a block as in use until it is given to `keep`.
pub(super) fn count_as_live(block: &Allocation) {
    PEAK.fetch_max(LIVE.fetch_add(block.size(), Relaxed) + block.size(), Relaxed);
}

pub(super) fn keep(block: Allocation) {
    LIVE.fetch_sub(block.size(), Relaxed);
    if let Ok(mut cache) = CACHE.try_lock()
        && block.size() <= cache.limit(0)
    {
        cache.blocks.push(block);
        cache.trim(0);
        if cache.chosen_limit.is_none() && LIVE.load(Relaxed) <= PEAK.load(Relaxed) / IDLE_SHARE {
            cache.release(Standing::Unproven);
            cache.blocks.iter_mut().for_each(|block| block.standing = Standing::Waiting);
        }
    }
}

/// Lets the cache hold this many bytes, however few the program uses; 0 turns it off.
///
/// ```
/// xparray::memory::set_cache_limit(0);
/// assert_eq!(xparray::memory::cached_bytes(), 0);
/// ```
pub fn set_cache_limit(bytes: usize) {
    let mut cache = Cache::lock();
    cache.chosen_limit = Some(bytes);
    cache.trim(0);
}

/// Gives every cached buffer back to the allocator, and forgets what was in use before now.
pub(crate) fn empty_cache() {
    let mut cache = Cache::lock();
    cache.blocks.clear();
    cache.released.fill(0);
    PEAK.store(LIVE.load(Relaxed), Relaxed);
}

/// The bytes that the cache holds now.
///
/// ```
/// assert!(xparray::memory::cached_bytes() <= 1 << 30);
/// ```
pub fn cached_bytes() -> usize {
    Cache::lock().bytes()
}
