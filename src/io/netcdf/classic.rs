//! The classic formats CDF-1, CDF-2 and CDF-5. `netcdf-reader` parses their header.

use std::fs::File;
use std::sync::Arc;

use netcdf_reader::classic::data::compute_record_stride;
use netcdf_reader::classic::header::{ClassicHeader, parse_header};
use netcdf_reader::{NcAttrValue, NcFormat, NcType, NcVariable};

use crate::dtype::{DType, Scalar};
use crate::error::{Error, Result, bail};
use crate::io::bytes::Bytes;
use crate::io::chunks;
use crate::io::container::{Container, Stored};
use crate::io::conventions::{self, Attribute, Attributes};
use crate::io::dense::{Arrangement, Dense};
use crate::io::fault::{self, damaged, from_io};
use crate::storage::memory;

const MOST_HEADER_BYTES: u64 = 64 << 20;
/// Records that lie this close together are read in one go.
const BLOCK_BYTES: u64 = 32 << 10;

struct Classic {
    file: Arc<File>,
    len: u64,
    variables: Vec<NcVariable>,
    records: u64,
    /// From one record to the next, which has a part of every variable with an unlimited axis.
    stride: u64,
}

pub(in crate::io) fn open(file: File) -> Result<Box<dyn Container>> {
    let len = file.metadata().map_err(from_io)?.len();
    let mut start = [0; 8];
    file.fill(0, &mut start)?;
    let format = match start[3] {
        1 => NcFormat::Classic,
        2 => NcFormat::Offset64,
        _ => NcFormat::Cdf5,
    };
    let ClassicHeader { mut variables, mut numrecs, .. } = read_header(&file, len, format)?;
    for variable in &mut variables {
        let of_attributes = variable.attributes.iter_mut().map(|attribute| &mut attribute.name);
        // A name that was shortened in place keeps its length, and ends at its first zero byte.
        for name in of_attributes.chain([&mut variable.name]) {
            name.truncate(name.find('\0').unwrap_or(name.len()));
        }
    }
    let stride = compute_record_stride(&variables).map_err(from_netcdf)?;
    // A file that was written to a pipe does not say how many records it has.
    if format != NcFormat::Cdf5 && start[4..] == [0xff; 4] {
        let first = variables.iter().filter(|v| v.is_record_var).map(|v| v.data_offset).min();
        numrecs = len.saturating_sub(first.unwrap_or(len)).checked_div(stride).unwrap_or(0);
    }
    Ok(Box::new(Classic { file: Arc::new(file), len, variables, records: numrecs, stride }))
}

/// The header does not state its length, so ever longer starts of the file are tried.
fn read_header(file: &File, len: u64, format: NcFormat) -> Result<ClassicHeader> {
    let mut tried = 64 << 10;
    loop {
        let mut start = memory::try_filled(len.min(tried) as usize, 0)?;
        file.fill(0, &mut start)?;
        memory::require_room(8 * start.len())?;
        match parse_header(&start, format) {
            Err(_) if tried < len.min(MOST_HEADER_BYTES) => tried *= 4,
            outcome => return outcome.map_err(from_netcdf),
        }
    }
}

fn from_netcdf(error: netcdf_reader::Error) -> Error {
    damaged(format_args!("the header is truncated or damaged: {error}"))
}

impl Container for Classic {
    fn names(&mut self) -> Result<Vec<String>> {
        Ok(self.variables.iter().map(|variable| variable.name.clone()).collect())
    }

    fn array(&mut self, name: &str) -> Result<Option<Stored>> {
        let name = name.trim_start_matches('/');
        let Some(variable) = self.variables.iter().find(|v| v.name == name) else {
            return Ok(None);
        };
        let (dtype, mut shape) = (element_type(variable)?, variable.shape());
        let (first, record_len) = (variable.data_offset, variable.record_size);
        let (bytes, len, offset): (Arc<dyn Bytes>, _, _) = if variable.is_record_var {
            if !variable.dimensions[0].is_unlimited {
                bail!(Format, "the unlimited axis of {name:?} is not its first");
            }
            shape[0] = self.records;
            if let Some(last) = self.records.checked_sub(1) {
                let needed = u128::from(last) * u128::from(self.stride) + u128::from(record_len);
                fault::require_bytes(&format!("{name:?}"), needed, self.len.saturating_sub(first))?;
            }
            let records =
                Records { file: self.file.clone(), first, record_len, stride: self.stride };
            (Arc::new(records), self.records * record_len, 0)
        } else {
            (self.file.clone(), self.len, first)
        };
        let shape = chunks::checked_shape(&shape, dtype)?;
        let arrangement =
            Arrangement { dtype, shape, is_fortran: false, is_big_endian: true, offset };
        conventions::apply(variable, Dense::stored(bytes, len, arrangement)?).map(Some)
    }
}

fn element_type(variable: &NcVariable) -> Result<DType> {
    Ok(match variable.dtype() {
        NcType::Byte => DType::Int8,
        NcType::Short => DType::Int16,
        NcType::Int => DType::Int32,
        NcType::Int64 => DType::Int64,
        NcType::UByte => DType::UInt8,
        NcType::UShort => DType::UInt16,
        NcType::UInt => DType::UInt32,
        NcType::UInt64 => DType::UInt64,
        NcType::Float => DType::Float32,
        NcType::Double => DType::Float64,
        other => bail!(Format, "the dtype {other:?} is not supported"),
    })
}

impl Attributes for NcVariable {
    const HAS_DEFAULT_FILL: bool = true;

    fn get(&self, name: &str) -> Result<Option<Attribute>> {
        fn numbers<T: Copy + Into<Scalar>>(values: &[T]) -> Attribute {
            Attribute::Numbers(values.iter().map(|&value| value.into()).collect())
        }
        Ok(self.attribute(name).map(|attribute| match &attribute.value {
            NcAttrValue::Bytes(values) => numbers(values),
            NcAttrValue::Shorts(values) => numbers(values),
            NcAttrValue::Ints(values) => numbers(values),
            NcAttrValue::Int64s(values) => numbers(values),
            NcAttrValue::UBytes(values) => numbers(values),
            NcAttrValue::UShorts(values) => numbers(values),
            NcAttrValue::UInts(values) => numbers(values),
            NcAttrValue::UInt64s(values) => numbers(values),
            NcAttrValue::Doubles(values) => numbers(values),
            NcAttrValue::Floats(values) => Attribute::Singles(values.clone()),
            other => Attribute::Text(other.as_string().unwrap_or_default()),
        }))
    }
}

/// One variable's part of every record, as if they followed each other.
struct Records {
    file: Arc<File>,
    first: u64,
    record_len: u64,
    stride: u64,
}

impl Bytes for Records {
    fn fill(&self, mut offset: u64, mut buffer: &mut [u8]) -> Result<()> {
        let (record_len, stride) = (self.record_len as usize, self.stride as usize);
        let mut block = Vec::new();
        while !buffer.is_empty() {
            let (record, within) = (offset / self.record_len, offset % self.record_len);
            let start = self.first + record * self.stride + within;
            let count = (buffer.len() / record_len).min((BLOCK_BYTES / self.stride) as usize);
            let done = if within == 0 && count > 1 {
                block.resize((count - 1) * stride + record_len, 0);
                self.file.fill(start, &mut block)?;
                for (to, from) in buffer.chunks_mut(record_len).zip(block.chunks(stride)) {
                    to.copy_from_slice(&from[..record_len]);
                }
                count * record_len
            } else {
                let len = buffer.len().min(record_len - within as usize);
                self.file.fill(start, &mut buffer[..len])?;
                len
            };
            (offset, buffer) = (offset + done as u64, &mut buffer[done..]);
        }
        Ok(())
    }

    fn in_file(&self) -> Option<(&File, u64)> {
        None
    }
}
