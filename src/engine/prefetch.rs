//! Asking for memory before it is read.
#![allow(unsafe_code)]

use super::processor::Processor;

/// Asks early for the memory ahead of a loop that would otherwise wait for it.
#[derive(Clone, Copy)]
pub(super) struct ReadAhead {
    pays: bool,
}

impl ReadAhead {
    /// Zen 4 follows a stream by itself, and takes a third longer with help.
    #[inline(always)]
    pub(super) fn new() -> ReadAhead {
        ReadAhead {
            pays: !matches!(Processor::current(), Processor::Zen4 | Processor::AmdAfterZen4),
        }
    }

    #[inline(always)]
    pub(super) fn of<T, const N: usize>(self, items: &[T; N]) {
        if self.pays {
            prefetch(items.as_ptr().cast::<u8>().wrapping_add(2048), size_of::<[T; N]>());
        }
    }
}

/// Asks for the bytes at `first`, which need not exist.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub(super) fn prefetch(first: *const u8, bytes: usize) {
    #[cfg(target_arch = "x86_64")]
    for line in 0..bytes.div_ceil(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let ahead = first.cast::<i8>().wrapping_add(64 * line);
        // SAFETY: every x86-64 processor has SSE, and a prefetch may name any address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(ahead) };
    }
}
