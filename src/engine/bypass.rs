//! Writing a large result past the cache, which saves reading the memory that it replaces.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ptr;

use super::processor::Processor;

/// A smaller result may still be in the cache when it is next read.
const LEAST_BYTES: usize = 18 << 20;

/// Such stores were measured to save a quarter of the time on AMD's Zen, and none on Intel's Skylake.
pub(super) fn pays(result_bytes: usize) -> bool {
    result_bytes >= LEAST_BYTES && Processor::current() != Processor::Other
}

/// One thread's stores. They are ordered with its others only once this is dropped.
pub(super) struct Bypass(PhantomData<*const ()>);

impl Bypass {
    pub(super) fn new() -> Bypass {
        Bypass(PhantomData)
    }

    /// # Safety
    /// As for [`ptr::copy_nonoverlapping`], and nobody may touch the bytes at `to` while `self` lives.
    #[inline]
    pub(super) unsafe fn copy(&self, from: *const u8, to: *mut u8, bytes: usize) {
        // SAFETY: the head, the aligned vectors and the tail together are the caller's bytes.
        unsafe {
            #[cfg(not(target_arch = "x86_64"))]
            let done = 0;
            #[cfg(target_arch = "x86_64")]
            let done = {
                use std::arch::x86_64::{_mm_loadu_si128, _mm_stream_si128};
                let mut done = (to.addr().wrapping_neg() % 16).min(bytes);
                if done > 0 {
                    ptr::copy_nonoverlapping(from, to, done);
                }
                let store =
                    |at| _mm_stream_si128(to.add(at).cast(), _mm_loadu_si128(from.add(at).cast()));
                while done + 64 <= bytes {
                    [0, 16, 32, 48].into_iter().for_each(|offset| store(done + offset));
                    done += 64;
                }
                while done + 16 <= bytes {
                    store(done);
                    done += 16;
                }
                done
            };
            if done < bytes {
                ptr::copy_nonoverlapping(from.add(done), to.add(done), bytes - done);
            }
        }
    }
}

impl Drop for Bypass {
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
    use super::Bypass;

    #[test]
    fn copies_exactly_its_bytes_at_any_alignment() {
        let from: Vec<u8> = (1..=200).collect();
        for (offset, len) in (0..20).flat_map(|offset| (0..200).map(move |len| (offset, len))) {
            let (mut to, mut expected) = ([0; 240], [0; 240]);
            // SAFETY: both have `len` bytes there, and the statement ends the bypass.
            unsafe { Bypass::new().copy(from.as_ptr(), to[offset..].as_mut_ptr(), len) };
            expected[offset..][..len].copy_from_slice(&from[..len]);
            assert_eq!(to, expected);
        }
    }
}
