//! NumPy's `.npy` format.

mod header;

use std::fs::File;
use std::io::Write;
use std::sync::Arc;

#[cfg(feature = "zarr")]
pub(super) use self::header::parse_dtype;
use super::bytes::Bytes;
use super::container::{Container, Stored};
use super::dense::{self, Dense};
use super::fault::{self, from_io};
use crate::error::{Result, bail};
use crate::storage::Raw;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// The longest header that is read. One for 64 axes takes less than 2 KiB.
const MOST_HEADER_BYTES: u64 = 1 << 20;
/// What the offset of the elements is a multiple of, in the files that we write.
pub(super) const ALIGNMENT: usize = 64;

struct Npy(Arc<File>);

pub(super) fn open(file: File) -> Result<Box<dyn Container>> {
    Ok(Box::new(Npy(Arc::new(file))))
}

impl Container for Npy {
    fn names(&mut self) -> Result<Vec<String>> {
        Ok(vec![String::new()])
    }

    fn array(&mut self, name: &str) -> Result<Option<Stored>> {
        let len = self.0.metadata().map_err(from_io)?.len();
        name.is_empty().then(|| read(self.0.clone(), len)).transpose()
    }
}

/// The array in `len` bytes of this format.
pub(super) fn read(bytes: Arc<dyn Bytes>, len: u64) -> Result<Stored> {
    let mut offset = 0;
    let mut next = |count: u64| {
        fault::require_bytes("the header", (offset + count).into(), len)?;
        if count > MOST_HEADER_BYTES {
            bail!(Format, "a header of {count} bytes is over the limit of {MOST_HEADER_BYTES}");
        }
        let mut buffer = vec![0; count as usize];
        bytes.fill(offset, &mut buffer)?;
        offset += count;
        Ok(buffer)
    };
    let length_bytes = match next(8)?.strip_prefix(MAGIC) {
        Some([1, 0]) => 2,
        Some([2 | 3, 0]) => 4,
        Some([major, minor]) => bail!(Format, ".npy version {major}.{minor} is not supported"),
        _ => bail!(Format, "this is not in the .npy format"),
    };
    let length = next(length_bytes)?.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte));
    let text = next(length)?;
    Dense::stored(bytes, len, header::parse(&text, offset)?)
}

pub(super) fn write(out: &mut dyn Write, raw: &Raw) -> Result<()> {
    let reversed = raw.clone().permuted(&(0..raw.ndim()).rev().collect::<Vec<_>>());
    let is_fortran = !raw.is_contiguous() && reversed.is_contiguous();
    let text = header::format(raw.dtype(), raw.shape(), is_fortran)?;
    let prefix = MAGIC.len() + 4;
    let length = (prefix + text.len() + 1).next_multiple_of(ALIGNMENT) - prefix;
    let padded = format!("{text:<0$}\n", length - 1);
    let header = [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), padded.as_bytes()].concat();
    out.write_all(&header).map_err(from_io)?;
    dense::write_elements(out, if is_fortran { &reversed } else { raw })
}
