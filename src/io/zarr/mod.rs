//! Zarr v2 and v3 stores in a folder, through `zarrs`.

mod storage;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zarrs::array::{
    Array, ArrayBytes, ArrayCreateError, ArrayShardedExt, ArrayShardedReadableExt,
    ArrayShardedReadableExtCache, ArraySubset, ChunkGrid, CodecOptions,
};
use zarrs::filesystem::FilesystemStore;
use zarrs::node::{NodeMetadata, NodePath, get_child_nodes};
use zarrs::plugin::ExtensionName;

use self::storage::CheckedStorage;
use super::dataset::{Part, Reader, Stored};
use super::fault::{damaged, from_io};
use super::format::Container;
use super::{chunks, dense};
use crate::dtype::DType;
use crate::engine::parallel;
use crate::error::{Result, bail};
use crate::stream::grid::Region;

/// How many shards keep their index in memory.
const MOST_CACHED_SHARDS: usize = 64;

struct Store {
    folder: PathBuf,
    files: Arc<FilesystemStore>,
}

pub(super) fn open(path: &Path) -> Result<Box<dyn Container>> {
    // Chunks are opened later, when the working directory may be another.
    let folder = std::path::absolute(path).map_err(from_io)?;
    let files = Arc::new(FilesystemStore::new(&folder).map_err(damaged)?);
    Ok(Box::new(Store { folder, files }))
}

impl Store {
    fn find(&self, name: &str) -> Result<Option<Array<FilesystemStore>>> {
        let path = format!("/{}", name.trim_matches('/'));
        match Array::open(self.files.clone(), &path) {
            Ok(array) => Ok(Some(array)),
            Err(ArrayCreateError::MissingMetadata | ArrayCreateError::NodePathError(_)) => Ok(None),
            // In version 3 a group has its metadata where an array would.
            Err(_) if zarrs::group::Group::open(self.files.clone(), &path).is_ok() => Ok(None),
            Err(error) => bail!(Format, "the Zarr array is damaged or not supported: {error}"),
        }
    }
}

impl Container for Store {
    fn names(&mut self) -> Result<Vec<String>> {
        if self.find("")?.is_some() {
            return Ok(vec![String::new()]);
        }
        let (mut names, mut groups) = (Vec::new(), vec![NodePath::root()]);
        while let Some(group) = groups.pop() {
            for node in get_child_nodes(&self.files, &group, false).map_err(damaged)? {
                match node.metadata() {
                    NodeMetadata::Array(_) => names.push(node.path().as_str()[1..].to_owned()),
                    NodeMetadata::Group(_) => groups.push(node.path().clone()),
                }
            }
        }
        Ok(names)
    }

    fn array(&mut self, name: &str) -> Result<Option<Stored>> {
        let Some(array) = self.find(name)? else { return Ok(None) };
        let type_name = array.data_type().name_v3().unwrap_or_default();
        let Some(&dtype) = DType::ALL.iter().find(|dtype| dtype.name() == type_name) else {
            bail!(Format, "the dtype {type_name:?} is not supported");
        };
        let uses_zstd =
            serde_json::to_string(array.metadata()).map_err(damaged)?.contains("zstd\"");
        let array =
            array.with_storage(Arc::new(CheckedStorage { folder: self.folder.clone(), uses_zstd }));
        let shards =
            array.is_exclusively_sharded().then(|| ArrayShardedReadableExtCache::new(&array));
        let layout =
            if shards.is_some() { array.subchunk_grid() } else { array.chunk_grid().clone() };
        let origin = vec![0; array.dimensionality()];
        let first = if array.shape().contains(&0) {
            None
        } else {
            layout.subset(&origin).map_err(damaged)?
        };
        let chunk = first.map_or(vec![1; origin.len()], |first| first.shape().to_vec());
        // Each chunk is a read of its own, so larger slabs would only add a copy.
        let grid = chunks::grid(array.shape(), &chunk, dtype, 1)?;
        let reader = Box::new(Chunks { array, dtype, layout, chunk, shards });
        Ok(Some(Stored { dtype, grid, reader }))
    }
}

struct Chunks {
    array: Array<CheckedStorage>,
    dtype: DType,
    /// The grid of the smallest parts that can be decoded.
    layout: ChunkGrid,
    /// The shape of the first of them.
    chunk: Vec<u64>,
    shards: Option<ArrayShardedReadableExtCache>,
}

type Failure = Box<dyn std::error::Error>;

impl Chunks {
    /// The values from the start of `wanted` on, and their shape.
    fn decode(&self, wanted: &ArraySubset) -> Result<(ArrayBytes<'static>, Vec<u64>), Failure> {
        let Chunks { array, chunk, .. } = self;
        // `zarrs` consults the pool, even though slabs run in parallel already.
        parallel::start_pool();
        let options =
            CodecOptions::default().with_concurrent_target(1).with_chunk_concurrent_minimum(1);
        let indices: Vec<u64> = wanted.start().iter().zip(chunk).map(|(i, len)| i / len).collect();
        let is_regular =
            |found: ArraySubset| found.start() == wanted.start() && found.shape() == chunk;
        if !self.layout.subset(&indices)?.is_some_and(is_regular) {
            return Ok((
                array.retrieve_array_subset_opt(wanted, &options)?,
                wanted.shape().to_vec(),
            ));
        }
        // A chunk at the edge is decoded whole, since only that verifies its checksum.
        let bytes = match &self.shards {
            None => array.retrieve_chunk_opt(&indices, &options)?,
            Some(shards) => {
                if shards.len() > MOST_CACHED_SHARDS {
                    shards.clear();
                }
                array.retrieve_subchunk_opt(shards, &indices, &options)?
            }
        };
        Ok((bytes, chunk.clone()))
    }
}

impl Reader for Chunks {
    fn read(&self, region: &Region) -> Result<Part> {
        let cannot = |cause: &dyn Display| {
            damaged(format_args!(
                "the chunk at {:?} is truncated or damaged: {cause}",
                region.start
            ))
        };
        let ranges: Vec<_> = region.ranges().map(|r| r.start as u64..r.end as u64).collect();
        let (bytes, shape) =
            self.decode(&ArraySubset::new_with_ranges(&ranges)).map_err(|e| cannot(&e))?;
        let bytes = bytes.into_fixed().map_err(damaged)?;
        let values =
            dense::from_bytes(self.dtype, &chunks::checked_shape(&shape, self.dtype)?, |buffer| {
                if buffer.len() != bytes.len() {
                    return Err(cannot(&format_args!("it has {} bytes", bytes.len())));
                }
                buffer.copy_from_slice(&bytes);
                Ok(())
            })?;
        Ok((Region::whole(&region.shape).of(values), None))
    }
}
