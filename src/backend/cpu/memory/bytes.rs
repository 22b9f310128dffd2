//! Copying runs of memory, around a slow case of the C library's copy, and swapping their bytes.
#![allow(unsafe_code)]

use std::ptr;

use crate::backend::cpu::tuning::Tuning;
use crate::dtype::DType;

const PAGE_BYTES: usize = 4096;
/// The C library copies this much with plain vector moves.
const PIECE_BYTES: usize = 256;

/// As `to.copy_from_slice(from)`.
#[inline]
pub(crate) fn copy_slice<T: Copy>(from: &[T], to: &mut [T]) {
    assert_eq!(from.len(), to.len());
    // SAFETY: both have this many bytes, and `to` is exclusive.
    unsafe { copy(from.as_ptr().cast(), to.as_mut_ptr().cast(), size_of_val(from)) }
}

/// # Safety
/// As for [`ptr::copy_nonoverlapping`].
#[inline]
pub(crate) unsafe fn copy(from: *const u8, to: *mut u8, bytes: usize) {
    // SAFETY: passed on.
    unsafe {
        if bytes > PIECE_BYTES && stalls(from, to) {
            return copy_in_pieces(from, to, bytes);
        }
        ptr::copy_nonoverlapping(from, to, bytes);
    }
}

/// AMD's string copy takes 5 to 15 times as long when it writes just ahead, within a page, of where
/// it reads. Large arrays start alike in their pages, so any shift by a few elements does that.
#[inline]
fn stalls(from: *const u8, to: *const u8) -> bool {
    let lead = to.addr().wrapping_sub(from.addr()) % PAGE_BYTES;
    (1..32).contains(&lead) && Tuning::current().splits_shifted_copies
}

/// # Safety
/// As for [`copy`].
#[inline(never)]
unsafe fn copy_in_pieces(from: *const u8, to: *mut u8, bytes: usize) {
    for done in (0..bytes).step_by(PIECE_BYTES) {
        let len = PIECE_BYTES.min(bytes - done);
        // SAFETY: the piece is within the caller's bytes.
        unsafe { ptr::copy_nonoverlapping(from.add(done), to.add(done), len) };
    }
}

/// Changes the byte order of every number, which a complex element has two of.
pub(crate) fn swap_bytes(bytes: &mut [u8], dtype: DType) {
    fn swap<const N: usize>(bytes: &mut [u8]) {
        bytes.as_chunks_mut::<N>().0.iter_mut().for_each(|number| number.reverse());
    }
    match dtype.real().size() {
        2 => swap::<2>(bytes),
        4 => swap::<4>(bytes),
        8 => swap::<8>(bytes),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::copy_in_pieces;

    #[test]
    fn pieces_cover_exactly_their_bytes() {
        let from: Vec<u8> = (1..=251).cycle().take(800).collect();
        for len in 0..=from.len() {
            let mut to = [0; 801];
            // SAFETY: both have `len` bytes.
            unsafe { copy_in_pieces(from.as_ptr(), to.as_mut_ptr(), len) };
            assert_eq!(to[..len], from[..len]);
            assert!(to[len..].iter().all(|&byte| byte == 0));
        }
    }
}
