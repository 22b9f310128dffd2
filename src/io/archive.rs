//! Reading zip archives, which hold `.npz` files and Zarr stores.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::bytes::{Bytes, Window};
use super::container::{Container, ZARR_METADATA, with_feature};
use super::fault::{self, damaged, from_io};
use crate::error::{Error, Result, bail};
use crate::storage::memory;

/// Deflate cannot turn a byte into more than this many.
const MOST_EXPANSION: u128 = 1032;

pub(super) struct Archive {
    file: Arc<File>,
    len: u64,
    directory: Mutex<ZipArchive<BufReader<File>>>,
}

pub(super) fn open(file: File) -> Result<Box<dyn Container>> {
    let len = file.metadata().map_err(from_io)?.len();
    let directory = ZipArchive::new(BufReader::new(file.try_clone().map_err(from_io)?));
    let directory = Mutex::new(directory.map_err(from_zip)?);
    let archive = Archive { file: Arc::new(file), len, directory };
    let names = archive.names()?;
    let nodes: BTreeSet<_> = names.iter().filter_map(|name| zarr_node(name)).collect();
    if !nodes.is_empty() && !names.iter().any(|name| name.ends_with(".npy")) {
        return with_feature!("zarr", "Zarr", super::zarr::open_zipped(archive, &nodes));
    }
    with_feature!("npz", ".npz", Ok(super::npz::open(archive)))
}

/// The folder of a member, if that is the metadata of a Zarr array or group.
fn zarr_node(member: &str) -> Option<&str> {
    let (folder, file) = member.split_at(member.rfind('/').map_or(0, |slash| slash + 1));
    ZARR_METADATA.contains(&file).then_some(folder)
}

pub(super) fn from_zip(error: ZipError) -> Error {
    match error {
        ZipError::Io(error) => from_io(error),
        other => damaged(format_args!("the archive is truncated or damaged: {other}")),
    }
}

impl Archive {
    fn directory(&self) -> MutexGuard<'_, ZipArchive<BufReader<File>>> {
        self.directory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn names(&self) -> Result<Vec<String>> {
        let directory = self.directory();
        let names = directory.file_names().map(|name| Ok(name.map_err(from_zip)?.into_owned()));
        memory::try_collect(names)
    }

    pub(super) fn member(&self, name: &str) -> Result<Option<Member>> {
        let mut directory = self.directory();
        let Some(index) = directory.index_for_name(name) else { return Ok(None) };
        let entry = directory.by_index_raw(index).map_err(from_zip)?;
        let is_deflated = match entry.compression() {
            _ if entry.encrypted() => bail!(Format, "{name:?} is encrypted"),
            CompressionMethod::Stored => false,
            CompressionMethod::Deflated => true,
            other => bail!(Format, "{name:?} has the unsupported compression {other}"),
        };
        let start = entry.data_start().ok_or_else(|| damaged("a member has no data"))?;
        let (packed_len, len) = (entry.compressed_size(), entry.size());
        let available = self.len.saturating_sub(start);
        fault::require_bytes(&format!("{name:?}"), packed_len.into(), available)?;
        if u128::from(len) > u128::from(packed_len) * if is_deflated { MOST_EXPANSION } else { 1 } {
            bail!(Format, "{name:?} is truncated: {packed_len} bytes cannot unpack to {len}");
        }
        let packed = Window { file: self.file.clone(), start, end: start + packed_len };
        let stream = Mutex::new(Stream::new(&packed, is_deflated));
        Ok(Some(Member { packed, is_deflated, len, checksum: entry.crc32(), stream }))
    }
}

/// A member is read from front to back even where it is not compressed, to verify its checksum.
pub(super) struct Member {
    packed: Window,
    is_deflated: bool,
    pub len: u64,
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
            .map_err(fault::from_stream)?;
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
