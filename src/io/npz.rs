//! NumPy's `.npz` format: a zip archive of `.npy` files.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::sync::{Arc, Mutex, PoisonError};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::dataset::Stored;
use super::dense::Bytes;
use super::fault::{self, damaged, from_io};
use super::format::Container;
use super::npy;
use crate::error::{Error, Result, bail};
use crate::raw::Raw;

const SUFFIX: &str = ".npy";
/// Deflate cannot turn a byte into more than this many.
const MOST_EXPANSION: u128 = 1032;

struct Npz {
    file: Arc<File>,
    archive: ZipArchive<BufReader<File>>,
}

pub(super) fn open(file: File) -> Result<Box<dyn Container>> {
    let archive = ZipArchive::new(BufReader::new(file.try_clone().map_err(from_io)?));
    Ok(Box::new(Npz { file: Arc::new(file), archive: archive.map_err(from_zip)? }))
}

fn from_zip(error: ZipError) -> Error {
    match error {
        ZipError::Io(error) => from_io(error),
        other => damaged(format_args!("the archive is truncated or damaged: {other}")),
    }
}

impl Container for Npz {
    fn names(&mut self) -> Result<Vec<String>> {
        let members: Vec<_> =
            self.archive.file_names().collect::<Result<_, _>>().map_err(from_zip)?;
        Ok(members.iter().filter_map(|name| name.strip_suffix(SUFFIX)).map(String::from).collect())
    }

    fn array(&mut self, name: &str) -> Result<Option<Stored>> {
        let member_name = format!("{name}{SUFFIX}");
        let is_wanted = |other: Result<_, _>| other.is_ok_and(|other| member_name == other);
        let Some(index) = self.archive.file_names().position(is_wanted) else { return Ok(None) };
        let entry = self.archive.by_index_raw(index).map_err(from_zip)?;
        let is_deflated = match entry.compression() {
            _ if entry.encrypted() => bail!(Format, "{name:?} is encrypted"),
            CompressionMethod::Stored => false,
            CompressionMethod::Deflated => true,
            other => bail!(Format, "{name:?} has the unsupported compression {other}"),
        };
        let start = entry.data_start().ok_or_else(|| damaged("a member has no data"))?;
        let (packed_len, len) = (entry.compressed_size(), entry.size());
        let available = self.file.metadata().map_err(from_io)?.len().saturating_sub(start);
        fault::require_bytes(&format!("{name:?}"), packed_len.into(), available)?;
        if u128::from(len) > u128::from(packed_len) * if is_deflated { MOST_EXPANSION } else { 1 } {
            bail!(Format, "{name:?} is truncated: {packed_len} bytes cannot unpack to {len}");
        }
        let packed = Window { file: self.file.clone(), start, end: start + packed_len };
        let stream = Mutex::new(Stream::new(&packed, is_deflated));
        let member = Member { packed, is_deflated, len, checksum: entry.crc32(), stream };
        npy::read(Arc::new(member), len).map(Some)
    }
}

/// A range of a file, read without using the file's own position.
#[derive(Clone)]
struct Window {
    file: Arc<File>,
    start: u64,
    end: u64,
}

impl Read for Window {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = (self.end - self.start).min(buffer.len() as u64);
        self.file.fill(self.start, &mut buffer[..len as usize]).map_err(io::Error::other)?;
        self.start += len;
        Ok(len as usize)
    }
}

/// A member is read from front to back even where it is not compressed, to verify its checksum.
struct Member {
    packed: Window,
    is_deflated: bool,
    len: u64,
    checksum: u32,
    stream: Mutex<Stream>,
}

struct Stream {
    unpacked: CrcReader<Box<dyn Read + Send>>,
    position: u64,
}

impl Stream {
    fn new(packed: &Window, is_deflated: bool) -> Stream {
        let unpacked: Box<dyn Read + Send> = match is_deflated {
            true => Box::new(DeflateDecoder::new(packed.clone())),
            false => Box::new(packed.clone()),
        };
        Stream { unpacked: CrcReader::new(unpacked), position: 0 }
    }
}

impl Bytes for Member {
    fn fill(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        let stream = &mut *self.stream.lock().unwrap_or_else(PoisonError::into_inner);
        if offset < stream.position {
            *stream = Stream::new(&self.packed, self.is_deflated);
        }
        // After a failure the position is unknown, and the next call starts over.
        let gap = offset - std::mem::replace(&mut stream.position, u64::MAX);
        io::copy(&mut (&mut stream.unpacked).take(gap), &mut io::sink())
            .and_then(|_| stream.unpacked.read_exact(buffer))
            .map_err(|error| match error.downcast::<Error>() {
                Ok(from_file) => from_file,
                Err(error) => damaged(format_args!("the data are truncated or damaged: {error}")),
            })?;
        stream.position = offset + buffer.len() as u64;
        if stream.position == self.len && stream.unpacked.crc().sum() != self.checksum {
            bail!(Format, "the data are damaged: their checksum is wrong");
        }
        Ok(())
    }

    fn is_sequential(&self) -> bool {
        true
    }

    fn in_file(&self) -> Option<(&File, u64)> {
        (!self.is_deflated).then_some((&self.packed.file, self.packed.start))
    }
}

/// Writes the members uncompressed, as `numpy.savez` does, and aligned so that they can be mapped.
pub(super) fn write(out: impl Write + Seek, arrays: &[(String, Raw)]) -> Result<()> {
    let options = SimpleFileOptions::DEFAULT
        .compression_method(CompressionMethod::Stored)
        .large_file(true)
        .with_alignment(npy::ALIGNMENT as u16);
    let mut archive = ZipWriter::new(out);
    for (name, raw) in arrays {
        // NumPy would cut the name short at a null, and Windows' would turn the slash round.
        if name.contains(['\0', '\\']) || name.len() + SUFFIX.len() > u16::MAX.into() {
            bail!(Value, "{name:?} cannot name an array in a .npz file");
        }
        archive.start_file(format!("{name}{SUFFIX}"), options).map_err(from_zip)?;
        npy::write(&mut archive, raw)?;
    }
    archive.finish().map(drop).map_err(from_zip)
}
