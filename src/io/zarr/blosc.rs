//! Blosc, through its own C library.
#![allow(unsafe_code)]

use blosc_src::{blosc_cbuffer_validate, blosc_decompress_ctx};

use super::codec;
use crate::error::{Result, bail};
use crate::storage::memory::Allowance;

/// The library's limit.
const MOST_BYTES: usize = i32::MAX as usize - 16;

pub(super) fn decompress(bytes: &[u8], out: &mut [u8]) -> Result<usize> {
    let mut len = 0;
    // SAFETY: the call is told how many bytes it may read.
    let verdict = unsafe { blosc_cbuffer_validate(bytes.as_ptr().cast(), bytes.len(), &mut len) };
    if verdict != 0 || len > MOST_BYTES {
        bail!(Format, "its Blosc header is wrong");
    }
    let out = codec::room(out, len)?;
    // The library takes three blocks of scratch space, and does not check that it got them.
    let block_len =
        bytes.get(8..12).and_then(|field| field.try_into().ok()).map(u32::from_le_bytes);
    let _room = Allowance::set_aside(3 * len.min(block_len.unwrap_or(0) as usize))?;
    // SAFETY: the header states the true length of `bytes`, beyond which the call does not read. It
    // writes at most `len` bytes, and with one thread of its own uses no global state.
    let written =
        unsafe { blosc_decompress_ctx(bytes.as_ptr().cast(), out.as_mut_ptr().cast(), len, 1) };
    if usize::try_from(written) != Ok(len) {
        // It may have copied scratch space that it never wrote.
        out.fill(0);
        bail!(Format, "Blosc cannot unpack it");
    }
    Ok(len)
}
