//! One step from stored bytes towards values.

use crate::dtype::DType;
use crate::error::{Result, bail};
use crate::io::chunks::MOST_CHUNK_BYTES;
use crate::storage::Raw;

/// Decodes into the start of a buffer, and gives the number of bytes. More than fit are an error.
type Decode = dyn Fn(&[u8], &mut [u8]) -> Result<usize> + Send + Sync;

pub(super) struct Codec {
    /// The most bytes that an encoder makes of a chunk.
    pub most_encoded: usize,
    pub decode: Box<Decode>,
}

impl Codec {
    pub(super) fn new(
        most_encoded: usize,
        decode: impl Fn(&[u8], &mut [u8]) -> Result<usize> + Send + Sync + 'static,
    ) -> Codec {
        Codec { most_encoded: most_encoded.min(2 * MOST_CHUNK_BYTES), decode: Box::new(decode) }
    }
}

/// The first `len` bytes of a buffer.
pub(super) fn room(out: &mut [u8], len: usize) -> Result<&mut [u8]> {
    if len > out.len() {
        bail!(Format, "it unpacks to {len} bytes, and {} are expected", out.len());
    }
    Ok(&mut out[..len])
}

pub(super) fn copy(bytes: &[u8], out: &mut [u8]) -> Result<usize> {
    room(out, bytes.len())?.copy_from_slice(bytes);
    Ok(bytes.len())
}

/// A buffer of bytes from the cache of freed ones.
pub(super) fn buffer(len: usize) -> Result<Raw> {
    Raw::host_unfilled(DType::UInt8, &[len])
}
