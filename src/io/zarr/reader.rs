//! Reading an array chunk by chunk.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::metadata::Chunking;
use super::store::{Blob, Store};
use crate::error::{Error, ErrorKind, Result};
use crate::io::bytes::Bytes;
use crate::io::chunks;
use crate::io::container::{Part, Reader, Stored};
use crate::storage::Raw;
use crate::stream::grid::Region;

/// Beyond about this much, the indices of shards are forgotten.
const MOST_CACHED_BYTES: usize = 4 << 20;

pub(super) fn stored(store: Arc<Store>, prefix: String, chunking: Chunking) -> Result<Stored> {
    let Chunking { shape, pipeline, .. } = &chunking;
    let (unit, indices) = match pipeline.plain_sharding() {
        Some(sharding) if store.is_seekable(&prefix)? => (&sharding.chunks, Some(Mutex::default())),
        _ => (pipeline, None),
    };
    let (dtype, chunk) = (unit.fill().dtype(), unit.shape.iter().map(|&len| len as u64));
    // Each chunk is a read of its own, so larger slabs would only add a copy.
    let grid = chunks::grid(shape, &chunk.collect::<Vec<_>>(), dtype, 1)?;
    Ok(Stored { dtype, grid, reader: Box::new(Chunks { store, prefix, chunking, indices }) })
}

struct Chunks {
    store: Arc<Store>,
    prefix: String,
    chunking: Chunking,
    /// By the keys of their shards, if those are read in parts.
    indices: Option<Mutex<HashMap<String, Raw>>>,
}

impl Chunks {
    fn decode(&self, start: &[usize]) -> Result<Option<Raw>> {
        let Chunking { keys, pipeline, .. } = &self.chunking;
        let key = keys.of(start.iter().zip(&pipeline.shape).map(|(index, len)| index / len));
        let Some(Blob { bytes, len }) = self.store.get(&format!("{}{key}", self.prefix))? else {
            return Ok(None);
        };
        let Some(((sharding, indices), (file, base))) =
            pipeline.plain_sharding().zip(self.indices.as_ref()).zip(bytes.in_file())
        else {
            return pipeline.decode(len, |buffer| bytes.fill(0, buffer)).map(Some);
        };
        let read_at = |offset, buffer: &mut [u8]| file.fill(base + offset, buffer);
        let index = cached(indices, key, || sharding.read_index(len, &read_at))?;
        sharding.read_chunk(start, &index, len, &read_at)
    }
}

fn cached(
    indices: &Mutex<HashMap<String, Raw>>,
    key: String,
    read: impl FnOnce() -> Result<Raw>,
) -> Result<Raw> {
    let lock = || indices.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(index) = lock().get(&key) {
        return Ok(index.clone());
    }
    let (index, mut indices) = (read()?, lock());
    if indices.len() > (MOST_CACHED_BYTES / (8 * index.size()).max(1024)).max(8) {
        indices.clear();
    }
    indices.insert(key, index.clone());
    Ok(index)
}

impl Reader for Chunks {
    fn read(&self, region: &Region) -> Result<Part> {
        let chunk = self.decode(&region.start).map_err(|error| match error.kind() {
            ErrorKind::Format => Error::new(
                ErrorKind::Format,
                format!("the chunk at {:?} is truncated or damaged: {error}", region.start),
            ),
            _ => error,
        })?;
        let values = match chunk {
            Some(chunk) => Region::whole(&region.shape).of(chunk),
            None => {
                let fill = self.chunking.pipeline.fill();
                fill.clone().broadcast_to(&region.shape)?.copy_as(fill.dtype())?
            }
        };
        Ok((values, None))
    }
}
