//! The safetensors format. Its own crate reads and writes the header.

mod float8;

use std::cmp::Reverse;
use std::fs::File;
use std::io::Write;
use std::sync::Arc;

use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};

use self::float8::Float8;
use super::bytes::Bytes;
use super::container::{Container, Stored};
use super::dense::{self, Arrangement, Dense};
use super::fault::{self, damaged, from_io};
use crate::dtype::DType;
use crate::error::{Result, bail};
use crate::storage::{Dims, Raw, memory};

/// The format's own limit.
const MOST_HEADER_BYTES: u64 = 100_000_000;
/// The header's length comes before it.
const PREFIX: u64 = 8;

const DTYPES: [(DType, Dtype); 14] = [
    (DType::Bool, Dtype::BOOL),
    (DType::Int8, Dtype::I8),
    (DType::Int16, Dtype::I16),
    (DType::Int32, Dtype::I32),
    (DType::Int64, Dtype::I64),
    (DType::UInt8, Dtype::U8),
    (DType::UInt16, Dtype::U16),
    (DType::UInt32, Dtype::U32),
    (DType::UInt64, Dtype::U64),
    (DType::Float16, Dtype::F16),
    (DType::BFloat16, Dtype::BF16),
    (DType::Float32, Dtype::F32),
    (DType::Float64, Dtype::F64),
    (DType::Complex64, Dtype::C64),
];

struct Tensors {
    file: Arc<File>,
    len: u64,
    metadata: Metadata,
    data_start: u64,
}

pub(super) fn open(file: File) -> Result<Box<dyn Container>> {
    let len = file.metadata().map_err(from_io)?.len();
    let mut prefix = [0; PREFIX as usize];
    file.fill(0, &mut prefix)?;
    let header_len = u64::from_le_bytes(prefix);
    fault::require_bytes("the header", header_len.into(), len.saturating_sub(PREFIX))?;
    require_short(header_len)?;
    // The parsed header takes several times the room of its text.
    memory::require_room(16 * header_len as usize)?;
    let mut header = vec![0; header_len as usize];
    file.fill(PREFIX, &mut header)?;
    let metadata: Metadata = serde_json::from_slice(&header)
        .map_err(|error| damaged(format_args!("the safetensors header is malformed: {error}")))?;
    let data_start = PREFIX + header_len;
    fault::require_bytes("the data", metadata.data_len() as u128, len - data_start)?;
    if data_start + metadata.data_len() as u64 != len {
        bail!(Format, "the file goes on after its last tensor");
    }
    Ok(Box::new(Tensors { file: Arc::new(file), len, metadata, data_start }))
}

fn require_short(header_len: u64) -> Result<()> {
    if header_len > MOST_HEADER_BYTES {
        bail!(Format, "a header of {header_len} bytes is over the limit of {MOST_HEADER_BYTES}");
    }
    Ok(())
}

impl Container for Tensors {
    fn names(&mut self) -> Result<Vec<String>> {
        Ok(self.metadata.offset_keys())
    }

    fn array(&mut self, name: &str) -> Result<Option<Stored>> {
        let Some(info) = self.metadata.info(name) else { return Ok(None) };
        let float8 = Float8::of(info.dtype);
        let stored_as = if float8.is_some() { Dtype::U8 } else { info.dtype };
        let Some(&(dtype, _)) = DTYPES.iter().find(|(_, theirs)| *theirs == stored_as) else {
            bail!(Format, "the dtype {} of {name:?} is not supported", info.dtype);
        };
        let arrangement = Arrangement {
            dtype,
            shape: Dims::from_slice(&info.shape),
            is_fortran: false,
            is_big_endian: false,
            offset: self.data_start + info.data_offsets.0 as u64,
        };
        let stored = Dense::stored(self.file.clone(), self.len, arrangement)?;
        Ok(Some(match float8 {
            Some(format) => format.widen(stored),
            None => stored,
        }))
    }
}

pub(super) fn write(out: &mut dyn Write, arrays: &[(String, Raw)]) -> Result<()> {
    // The format allows no gaps, so only this order keeps every tensor aligned.
    let mut arrays: Vec<_> = arrays.iter().collect();
    arrays.sort_by_key(|(_, raw)| Reverse(raw.dtype().size()));
    let (mut infos, mut end) = (Vec::new(), 0usize);
    for (name, raw) in &arrays {
        let Some(&(_, dtype)) = DTYPES.iter().find(|(ours, _)| *ours == raw.dtype()) else {
            bail!(DType, "safetensors has no {}, the dtype of {name:?}", raw.dtype());
        };
        if name == "__metadata__" {
            bail!(Value, "safetensors reserves the name {name:?}");
        }
        let data_offsets = (end, end.saturating_add(raw.size() * raw.dtype().size()));
        infos.push((name.clone(), TensorInfo { dtype, shape: raw.shape().to_vec(), data_offsets }));
        end = data_offsets.1;
    }
    let metadata = Metadata::new(None, infos).map_err(damaged)?;
    let mut header = serde_json::to_vec(&metadata).map_err(damaged)?;
    header.resize(header.len().next_multiple_of(PREFIX as usize), b' ');
    require_short(header.len() as u64)?;
    out.write_all(&(header.len() as u64).to_le_bytes()).map_err(from_io)?;
    out.write_all(&header).map_err(from_io)?;
    arrays.iter().try_for_each(|(_, raw)| dense::write_elements(out, raw))
}
