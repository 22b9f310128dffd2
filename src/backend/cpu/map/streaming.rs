//! Writing a large result past the cache, which saves reading the memory that it replaces.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ptr;

use super::routine::Routine;
use crate::backend::cpu::memory::walk::Walk;
use crate::backend::cpu::tuning::Streaming;
use crate::simd::Isa;
use crate::storage::memory::CACHE_LINE;

/// Each row leaves a line in two parts, which shorter rows do not repay.
const LEAST_ROW_BYTES: usize = 2048;
/// More steps lose more by short blocks than they gain.
const MOST_STEPS: usize = 4;

impl Streaming {
    /// Whether it pays for a result of `size` elements in rows of `row_len`.
    pub(super) fn suits(
        &self,
        routine: &Routine<'_>,
        inputs: &[Walk],
        size: usize,
        row_len: usize,
    ) -> bool {
        let element_size = routine.dtype().size();
        let is_even = || {
            routine.narrowest() == routine.widest()
                && inputs.iter().all(|input| input.has_dense_rows() || input.has_constant_rows())
        };
        size * element_size >= self.least_bytes
            && row_len * element_size >= LEAST_ROW_BYTES
            && routine.steps.len() <= MOST_STEPS
            && routine.is_memory_bound()
            && (self.takes_uneven_work || is_even())
            && Isa::current().has_fma()
    }
}

/// The most of `len` elements at `to` that end with a cache line, or else all of them. A line that
/// is written in two parts goes to memory twice.
#[inline]
pub(super) fn to_line_end(to: *const u8, len: usize, element_size: usize) -> usize {
    let bytes = len * element_size;
    let past = (to.addr() + bytes) % CACHE_LINE;
    if past < bytes { len - past / element_size } else { len }
}

/// One thread's stores. They are ordered with its others only once this is dropped.
pub(super) struct Streamer(
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))] Isa,
    PhantomData<*const ()>,
);

impl Streamer {
    pub(super) fn new(isa: Isa) -> Streamer {
        Streamer(isa, PhantomData)
    }

    /// # Safety
    /// As for [`ptr::copy_nonoverlapping`], and nobody may touch the bytes at `to` while `self` lives.
    #[inline]
    pub(super) unsafe fn copy(&self, from: *const u8, to: *mut u8, bytes: usize) {
        // SAFETY: passed on, and levels with FMA have AVX.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            if self.0.has_fma() {
                return stream(from, to, bytes);
            }
            ptr::copy_nonoverlapping(from, to, bytes);
        }
    }
}

/// Whole lines go past the cache, and the bytes around them through it.
///
/// # Safety
/// As for [`Streamer::copy`].
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx")]
unsafe fn stream(from: *const u8, to: *mut u8, bytes: usize) {
    use std::arch::x86_64::{_mm256_loadu_si256, _mm256_stream_si256};
    let mut done = (to.addr().wrapping_neg() % CACHE_LINE).min(bytes);
    // SAFETY: the head, the aligned lines and the tail together are the caller's bytes.
    unsafe {
        if done > 0 {
            ptr::copy_nonoverlapping(from, to, done);
        }
        while done + CACHE_LINE <= bytes {
            for at in [done, done + CACHE_LINE / 2] {
                _mm256_stream_si256(to.add(at).cast(), _mm256_loadu_si256(from.add(at).cast()));
            }
            done += CACHE_LINE;
        }
        if done < bytes {
            ptr::copy_nonoverlapping(from.add(done), to.add(done), bytes - done);
        }
    }
}

impl Drop for Streamer {
    fn drop(&mut self) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE.
        unsafe {
            std::arch::x86_64::_mm_sfence();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ptr;

    use super::{Isa, Streamer, to_line_end};

    #[test]
    fn copies_exactly_its_bytes_at_any_alignment() {
        let from: Vec<u8> = (1..=200).collect();
        for (offset, len) in (0..64).flat_map(|offset| (0..200).map(move |len| (offset, len))) {
            let (mut to, mut expected) = ([0; 300], [0; 300]);
            let target = to[offset..].as_mut_ptr();
            // SAFETY: both have `len` bytes there, and the statement drops the streamer.
            unsafe { Streamer::new(Isa::current()).copy(from.as_ptr(), target, len) };
            expected[offset..][..len].copy_from_slice(&from[..len]);
            assert_eq!(to, expected);
        }
    }

    #[test]
    fn a_block_ends_with_a_line_and_is_never_empty() {
        let cut = |address, len, size| to_line_end(ptr::without_provenance(address), len, size);
        assert_eq!([cut(64, 128, 4), cut(68, 128, 4), cut(124, 2, 4)], [128, 127, 1]);
        assert_eq!([cut(64, 3, 4), cut(68, 3, 4), cut(120, 1, 16)], [3, 3, 1]);
    }
}
