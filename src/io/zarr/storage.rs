//! The files of a store, checked before `zarrs` sees them.
//!
//! That library allocates whatever a shard's index or a zstd frame claims, and the process aborts
//! if the system refuses.

use std::path::PathBuf;

use zarrs::filesystem::FilesystemStore;
use zarrs::storage::byte_range::{ByteRange, ByteRangeIterator};
use zarrs::storage::{Bytes, MaybeBytesIterator, ReadableStorageTraits, StorageError, StoreKey};

use crate::io::chunks::MOST_CHUNK_BYTES;

pub(super) struct CheckedStorage {
    pub folder: PathBuf,
    /// Otherwise bytes that look like a zstd frame are values.
    pub uses_zstd: bool,
}

impl CheckedStorage {
    /// A store remembers every key that it was asked for, so none is kept.
    fn store(&self) -> Result<FilesystemStore, StorageError> {
        FilesystemStore::new(&self.folder).map_err(|error| error.to_string().into())
    }

    fn check_frame(&self, bytes: Bytes) -> Result<Bytes, StorageError> {
        match zstd::zstd_safe::get_frame_content_size(&bytes) {
            // An inner codec may have added a little to the largest chunk.
            Ok(Some(claimed)) if self.uses_zstd && claimed > 2 * MOST_CHUNK_BYTES as u64 => {
                Err(format!("it claims to hold {claimed} bytes").into())
            }
            _ => Ok(bytes),
        }
    }
}

impl ReadableStorageTraits for CheckedStorage {
    fn get_partial_many<'a>(
        &'a self,
        key: &StoreKey,
        ranges: ByteRangeIterator<'a>,
    ) -> Result<MaybeBytesIterator<'a>, StorageError> {
        let (store, ranges) = (self.store()?, ranges.collect::<Vec<_>>());
        let ends = ranges.iter().filter_map(|range| match *range {
            ByteRange::FromStart(start, len) => len.map(|len| start.saturating_add(len)),
            ByteRange::Suffix(len) => Some(len),
        });
        if let Some(needed) = ends.max()
            && let Some(available) = store.size_key(key)?
            && needed > available
        {
            return Err(
                format!("{key} needs {needed} bytes, and only {available} are there").into()
            );
        }
        let Some(parts) = store.get_partial_many(key, Box::new(ranges.into_iter()))? else {
            return Ok(None);
        };
        let checked: Vec<_> = parts.map(|bytes| self.check_frame(bytes?)).collect();
        Ok(Some(Box::new(checked.into_iter())))
    }

    fn size_key(&self, key: &StoreKey) -> Result<Option<u64>, StorageError> {
        self.store()?.size_key(key)
    }

    fn supports_get_partial(&self) -> bool {
        true
    }
}
