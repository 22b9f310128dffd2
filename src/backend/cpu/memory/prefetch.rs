//! Asking for memory before it is read.
#![allow(unsafe_code)]

use crate::backend::cpu::tuning::Tuning;
#[cfg(target_arch = "x86_64")]
use crate::storage::memory::CACHE_LINE;

/// Asks early for the memory ahead of a loop that would otherwise wait for it.
#[derive(Clone, Copy)]
pub(crate) struct ReadAhead {
    /// In bytes, and 0 where asking does not pay.
    distance: usize,
}

impl ReadAhead {
    #[inline(always)]
    pub(crate) fn new() -> ReadAhead {
        ReadAhead { distance: Tuning::current().read_ahead }
    }

    #[inline(always)]
    pub(crate) fn of<T, const N: usize>(self, items: &[T; N]) {
        if self.distance > 0 {
            prefetch(items.as_ptr().cast::<u8>().wrapping_add(self.distance), size_of::<[T; N]>());
        }
    }
}

/// Asks for the bytes at `first`, which need not exist.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub(crate) fn prefetch(first: *const u8, bytes: usize) {
    #[cfg(target_arch = "x86_64")]
    for line in 0..bytes.div_ceil(CACHE_LINE) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let ahead = first.cast::<i8>().wrapping_add(CACHE_LINE * line);
        // SAFETY: every x86-64 processor has SSE, and a prefetch may name any address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(ahead) };
    }
}
