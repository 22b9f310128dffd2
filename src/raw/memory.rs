//! The cache of freed element buffers.
//!
//! Fresh memory costs a page fault for each page, which takes longer than most operations do. So
//! freed buffers of 128 KiB or more are kept for reuse: at most 32 of them, and at most 1 GiB
//! unless [`set_cache_limit`] says otherwise. The cache is emptied before an allocation is
//! reported as refused.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::mem::ManuallyDrop;
use std::ptr::NonNull;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::{Result, bail};

const SMALLEST_CACHED: usize = 128 << 10;
const MOST_CACHED_BLOCKS: usize = 32;
pub(crate) const CACHE_LINE: usize = 64;
const HUGE_PAGE: usize = 2 << 20;
/// Asking the allocator for no more than this lets it hand out untouched zero pages.
const NATURAL_ALIGNMENT: usize = 16;

struct Cache {
    /// Oldest first.
    blocks: Vec<Allocation>,
    limit: usize,
}

static CACHE: Mutex<Cache> = Mutex::new(Cache { blocks: Vec::new(), limit: 1 << 30 });

impl Cache {
    fn lock() -> MutexGuard<'static, Cache> {
        CACHE.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn bytes(&self) -> usize {
        self.blocks.iter().map(|block| block.layout.size()).sum()
    }

    fn trim(&mut self) {
        while self.blocks.len() > MOST_CACHED_BLOCKS || self.bytes() > self.limit {
            self.blocks.remove(0);
        }
    }

    /// The newest block that holds `bytes` without wasting much. Like `keep`, it never waits for
    /// the lock, which a forked child may find held for ever.
    fn take(bytes: usize) -> Option<Allocation> {
        let mut cache = CACHE.try_lock().ok()?;
        let fits = |block: &Allocation| (bytes..=bytes + bytes / 4).contains(&block.capacity);
        let found = cache.blocks.iter().rposition(fits)?;
        Some(cache.blocks.remove(found))
    }

    fn keep(block: Allocation) {
        if let Ok(mut cache) = CACHE.try_lock()
            && block.layout.size() <= cache.limit
        {
            cache.blocks.push(block);
            cache.trim();
        }
    }
}

/// Bounds the bytes that the cache holds; 0 turns it off.
///
/// ```
/// xparray::memory::set_cache_limit(0);
/// assert_eq!(xparray::memory::cached_bytes(), 0);
/// ```
pub fn set_cache_limit(bytes: usize) {
    let mut cache = Cache::lock();
    cache.limit = bytes;
    cache.trim();
}

/// Gives every cached buffer back to the allocator.
///
/// ```
/// xparray::memory::empty_cache();
/// ```
pub fn empty_cache() {
    Cache::lock().blocks.clear();
}

/// The bytes that the cache holds now.
///
/// ```
/// assert!(xparray::memory::cached_bytes() <= 1 << 30);
/// ```
pub fn cached_bytes() -> usize {
    Cache::lock().bytes()
}

/// What a new buffer must hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Contents {
    Uninitialised,
    /// Initialised bytes of any value.
    Arbitrary,
    Zeros,
}

/// Memory from the global allocator. From `SMALLEST_CACHED` up, every byte is always initialised.
struct Allocation {
    base: NonNull<u8>,
    layout: Layout,
    start: NonNull<u8>,
    capacity: usize,
}

// SAFETY: an `Allocation` is plain memory with one owner, and gives no access to it by itself.
unsafe impl Send for Allocation {}
// SAFETY: as above.
unsafe impl Sync for Allocation {}

impl Allocation {
    fn new(capacity: usize, zeroed: bool) -> Option<Allocation> {
        let alignment = if capacity >= 2 * HUGE_PAGE { HUGE_PAGE } else { CACHE_LINE };
        let size = capacity.checked_next_multiple_of(alignment)?.checked_add(alignment)?;
        let layout = Layout::from_size_align(size, NATURAL_ALIGNMENT).ok()?;
        // SAFETY: the size is at least `alignment`, so not zero.
        let base = NonNull::new(unsafe {
            if zeroed { alloc::alloc_zeroed(layout) } else { alloc::alloc(layout) }
        })?;
        // SAFETY: the padding is less than `alignment`, which the size allows for.
        let start = unsafe { base.add(base.addr().get().wrapping_neg() % alignment) };
        #[cfg(target_os = "linux")]
        if alignment == HUGE_PAGE {
            // SAFETY: the range is ours, and the advice changes no contents. Refusal is harmless.
            unsafe { libc::madvise(start.as_ptr().cast(), size - alignment, libc::MADV_HUGEPAGE) };
        }
        Some(Allocation { base, layout, start, capacity })
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: `base` came from the global allocator with this layout.
        unsafe { alloc::dealloc(self.base.as_ptr(), self.layout) }
    }
}

/// An aligned buffer that goes to the cache when dropped.
pub(super) struct Block(ManuallyDrop<Allocation>);

impl Block {
    pub(super) fn new(bytes: usize, contents: Contents) -> Result<Block> {
        let cacheable = bytes >= SMALLEST_CACHED;
        if cacheable && let Some(reused) = Cache::take(bytes) {
            if contents == Contents::Zeros {
                // SAFETY: the block holds at least `bytes`, and nobody else has it.
                unsafe { reused.start.write_bytes(0, bytes) };
            }
            return Ok(Block(ManuallyDrop::new(reused)));
        }
        let allocate = || Allocation::new(bytes, cacheable || contents != Contents::Uninitialised);
        let after_emptying = || {
            empty_cache();
            allocate()
        };
        match allocate().or_else(after_emptying) {
            Some(fresh) => Ok(Block(ManuallyDrop::new(fresh))),
            None => bail!(Allocation, "the system refused to allocate {bytes} bytes"),
        }
    }

    pub(super) fn start(&self) -> NonNull<u8> {
        self.0.start
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: the field is not used again.
        let allocation = unsafe { ManuallyDrop::take(&mut self.0) };
        if allocation.capacity >= SMALLEST_CACHED {
            Cache::keep(allocation);
        }
    }
}

/// An empty vector with room for `capacity` items, or an error where `Vec` would abort.
pub(crate) fn try_vec<T>(capacity: usize) -> Result<Vec<T>> {
    let mut vec = Vec::new();
    if vec.try_reserve_exact(capacity).is_err() {
        empty_cache();
        if vec.try_reserve_exact(capacity).is_err() {
            let bytes = capacity as u128 * size_of::<T>() as u128;
            bail!(Allocation, "the system refused to allocate {bytes} bytes");
        }
    }
    Ok(vec)
}
