//! Shards: many chunks in one value, with an index of where each is.

use std::sync::Arc;

use serde_json::Value;

use super::codec::{self, Codec};
use super::json::{lengths, malformed};
use super::pipeline::Pipeline;
use crate::dtype::DType;
use crate::error::{Result, Tuple, bail};
use crate::io::{chunks, fault};
use crate::storage::{Dims, Raw};
use crate::stream::grid::Grid;

/// The offset and the length of a chunk that was never written.
const ABSENT: [u64; 2] = [u64::MAX; 2];

/// Fills a buffer with the bytes of a shard from an offset on.
pub(super) type ReadAt<'a> = &'a dyn Fn(u64, &mut [u8]) -> Result<()>;

pub(super) struct Sharding {
    shape: Dims,
    pub chunks: Pipeline,
    index: Pipeline,
    is_index_first: bool,
}

impl Sharding {
    pub(super) fn new(shape: Dims, fill: &Raw, settings: &Value) -> Result<Sharding> {
        let chunk = lengths("chunk shape", &settings["chunk_shape"])?;
        let chunk = chunks::checked_chunk(&chunk, fill.dtype())?;
        if chunk.len() != shape.len() || shape.iter().zip(&chunk).any(|(all, one)| all % one != 0) {
            bail!(
                Format,
                "chunks of shape {} do not fill shards of {}",
                Tuple(&chunk),
                Tuple(&shape)
            );
        }
        let counts = shape.iter().zip(&chunk).map(|(all, one)| (all / one) as u64);
        let index_shape =
            chunks::checked_chunk(&counts.chain([2]).collect::<Vec<_>>(), DType::UInt64)?;
        let index = Pipeline::of_version_3(
            index_shape,
            Raw::from_element(u64::MAX),
            &settings["index_codecs"],
        )?;
        if index.chunk_bytes() > chunks::MOST_CHUNK_BYTES {
            bail!(Format, "a shard's index of {} bytes is over the limit", index.chunk_bytes());
        }
        let is_index_first = match settings["index_location"].as_str() {
            Some("start") => true,
            Some("end") | None => false,
            _ => return Err(malformed("index location", &settings["index_location"])),
        };
        let chunks = Pipeline::of_version_3(chunk, fill.clone(), &settings["codecs"])?;
        Ok(Sharding { shape, chunks, index, is_index_first })
    }

    pub(super) fn read_index(&self, len: u64, read_at: ReadAt<'_>) -> Result<Raw> {
        // The codecs of an index have a fixed size.
        let index_len = self.index.most_stored() as u64;
        fault::require_bytes("the index of a shard", index_len.into(), len)?;
        let offset = if self.is_index_first { 0 } else { len - index_len };
        self.index.decode(index_len, |buffer| read_at(offset, buffer))
    }

    /// The chunk that starts at this index of the shard or of the array, if it was written.
    pub(super) fn read_chunk(
        &self,
        start: &[usize],
        index: &Raw,
        len: u64,
        read_at: ReadAt<'_>,
    ) -> Result<Option<Raw>> {
        let along = |axis: usize| start[axis] % self.shape[axis] / self.chunks.shape[axis];
        let entry =
            |field| index.get(&(0..start.len()).map(along).chain([field]).collect::<Dims>());
        let [offset, chunk_len]: [u64; 2] = [0, 1].map(entry);
        if [offset, chunk_len] == ABSENT {
            return Ok(None);
        }
        fault::require_bytes(
            "a chunk of a shard",
            u128::from(offset) + u128::from(chunk_len),
            len,
        )?;
        self.chunks.decode(chunk_len, |buffer| read_at(offset, buffer)).map(Some)
    }

    /// Decoding of whole shards, for where other codecs stand around them.
    pub(super) fn into_codec(self: Arc<Self>) -> Codec {
        let grid =
            Grid::of_chunks(&self.shape, &self.chunks.shape, (0..self.shape.len()).collect(), 1);
        let most_chunks = grid.len().saturating_mul(self.chunks.most_stored());
        // A writer may leave gaps.
        let most = most_chunks.saturating_add(self.index.most_stored()).saturating_mul(2);
        Codec::new(most, move |shard, out| {
            let read_at = |offset: u64, buffer: &mut [u8]| {
                codec::copy(&shard[offset as usize..][..buffer.len()], buffer).map(drop)
            };
            let (len, fill) = (shard.len() as u64, self.chunks.fill());
            let index = self.read_index(len, &read_at)?;
            let mut whole = Raw::host_unfilled(fill.dtype(), &self.shape)?;
            for region in (0..).map_while(|place| grid.region(place)) {
                let chunk = self.read_chunk(&region.start, &index, len, &read_at)?;
                region.write(&mut whole, chunk.as_ref().unwrap_or(fill))?;
            }
            codec::copy(whole.bytes(), out)
        })
    }
}
