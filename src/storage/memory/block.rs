//! Aligned memory for elements.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use super::cache::{self, SMALLEST_CACHED, Standing};
use super::reserve::obtain;
use crate::error::Result;

pub(crate) const CACHE_LINE: usize = 64;
const HUGE_PAGE: usize = 2 << 20;
/// Asking the allocator for no more than this lets it hand out untouched zero pages.
const NATURAL_ALIGNMENT: usize = 16;

/// What a new buffer must hold.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::storage) enum Contents {
    Uninitialised,
    /// Initialised bytes of any value.
    Arbitrary,
    Zeros,
}

/// Memory from the global allocator. From `SMALLEST_CACHED` up, every byte is always initialised.
pub(super) struct Allocation {
    base: NonNull<u8>,
    layout: Layout,
    start: NonNull<u8>,
    pub(super) capacity: usize,
    pub(super) standing: Standing,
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
        Some(Allocation { base, layout, start, capacity, standing: cache::standing(capacity) })
    }

    /// With its padding.
    pub(super) fn size(&self) -> usize {
        self.layout.size()
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: `base` came from the global allocator with this layout.
        unsafe { alloc::dealloc(self.base.as_ptr(), self.layout) }
    }
}

/// An aligned buffer that goes to the cache when dropped.
pub(in crate::storage) struct Block(ManuallyDrop<Allocation>);

impl Block {
    pub(in crate::storage) fn new(bytes: usize, contents: Contents) -> Result<Block> {
        let cacheable = bytes >= SMALLEST_CACHED;
        let allocation = if cacheable && let Some(reused) = cache::take(bytes) {
            if contents == Contents::Zeros {
                // SAFETY: the block holds at least `bytes`, and nobody else has it.
                unsafe { reused.start.write_bytes(0, bytes) };
            }
            reused
        } else {
            let zeroed = cacheable || contents != Contents::Uninitialised;
            obtain(bytes as u128, || Allocation::new(bytes, zeroed))?
        };
        if cacheable {
            cache::count_as_live(&allocation);
        }
        Ok(Block(ManuallyDrop::new(allocation)))
    }

    #[cfg(feature = "dynamic")]
    pub(in crate::storage) fn capacity(&self) -> usize {
        self.0.capacity
    }

    pub(in crate::storage) fn start(&self) -> NonNull<u8> {
        self.0.start
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: the field is not used again.
        let allocation = unsafe { ManuallyDrop::take(&mut self.0) };
        if allocation.capacity >= SMALLEST_CACHED {
            cache::keep(allocation);
        }
    }
}
