//! Zarr v2 and v3 stores, in a folder or a zip archive.
//!
//! The libraries of the codecs do the decoding, each into a buffer of the size that the metadata
//! implies. So no chunk decides how much memory it gets.

mod attributes;
mod blosc;
mod checksums;
mod codec;
mod compressors;
mod filters;
mod json;
mod metadata;
mod pipeline;
mod reader;
mod shard;
mod store;

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use self::metadata::{Metadata, Node};
use self::store::Store;
use super::archive::Archive;
use super::container::{Container, Stored};
use super::conventions;
use crate::error::Result;
use crate::storage::memory;

struct Zarr(Arc<Store>);

pub(super) fn open(path: &Path) -> Result<Box<dyn Container>> {
    Ok(Box::new(Zarr(Arc::new(Store::folder(path)?))))
}

pub(super) fn open_zipped(archive: Archive, nodes: &BTreeSet<&str>) -> Result<Box<dyn Container>> {
    Ok(Box::new(Zarr(Arc::new(Store::zipped(archive, nodes)?))))
}

impl Container for Zarr {
    fn names(&mut self) -> Result<Vec<String>> {
        let (mut names, mut prefixes) = (Vec::new(), vec![String::new()]);
        let mut visited = HashSet::new();
        while let Some(prefix) = prefixes.pop() {
            match Node::at(&self.0, &prefix)? {
                Some(Node::Array(_)) => {
                    memory::try_push(&mut names, prefix.trim_end_matches('/').to_owned())?;
                }
                Some(Node::Group) => prefixes.extend(self.0.children(&prefix, &mut visited)?),
                None => {}
            }
        }
        Ok(names)
    }

    fn array(&mut self, name: &str) -> Result<Option<Stored>> {
        let parts = name.split('/').filter(|part| !part.is_empty());
        if parts.clone().any(|part| part == "..") {
            return Ok(None);
        }
        let prefix: String = parts.flat_map(|part| [part, "/"]).collect();
        let Some(Node::Array(document)) = Node::at(&self.0, &prefix)? else { return Ok(None) };
        let Metadata { chunking, attributes } = Metadata::read(&self.0, &prefix, document)?;
        let stored = reader::stored(self.0.clone(), prefix, chunking)?;
        match attributes {
            Some(attributes) => conventions::apply(&attributes, stored).map(Some),
            None => Ok(Some(stored)),
        }
    }
}
