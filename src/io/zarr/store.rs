//! The files of a store, by their keys. A prefix of keys is empty or ends in a slash.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};

use crate::error::{Result, bail};
use crate::io::archive::Archive;
use crate::io::bytes::Bytes;
use crate::io::fault::from_io;

pub(super) enum Store {
    Folder(PathBuf),
    Zipped {
        archive: Archive,
        /// People zip a store's folder as often as its content.
        root: String,
        /// The prefixes that have metadata.
        nodes: BTreeSet<String>,
    },
}

/// The value of a key.
pub(super) struct Blob {
    pub bytes: Box<dyn Bytes>,
    pub len: u64,
}

impl Store {
    pub(super) fn folder(path: &Path) -> Result<Store> {
        // Chunks are opened later, when the working directory may be another.
        std::path::absolute(path).map(Store::Folder).map_err(from_io)
    }

    pub(super) fn zipped(archive: Archive, prefixes: &BTreeSet<&str>) -> Result<Store> {
        let root = prefixes.first().copied().unwrap_or_default().to_owned();
        let nodes = prefixes.iter().map(|prefix| prefix.strip_prefix(&root).map(String::from));
        let Some(nodes) = nodes.collect() else {
            bail!(Format, "the archive holds more than one Zarr store; unpack it");
        };
        Ok(Store::Zipped { archive, root, nodes })
    }

    pub(super) fn get(&self, key: &str) -> Result<Option<Blob>> {
        let path = match self {
            Store::Folder(folder) => folder.join(key),
            Store::Zipped { archive, root, .. } => {
                let member = archive.member(&format!("{root}{key}"))?;
                return Ok(member.map(|member| Blob { len: member.len, bytes: Box::new(member) }));
            }
        };
        match fs::metadata(&path) {
            // A link to nothing is a file that was not fetched, and not a chunk never written.
            Err(error)
                if matches!(error.kind(), NotFound | NotADirectory) && !path.is_symlink() =>
            {
                Ok(None)
            }
            Err(error) => bail!(Io, "{key}: {error}"),
            // Opening a pipe could wait for ever.
            Ok(metadata) if !metadata.is_file() => bail!(Io, "{key} is not a regular file"),
            Ok(_) => {
                let file = File::open(path).map_err(from_io)?;
                let len = file.metadata().map_err(from_io)?.len();
                Ok(Some(Blob { bytes: Box::new(file), len }))
            }
        }
    }

    /// Whether a part of any value below a prefix can be read without all that comes before it.
    pub(super) fn is_seekable(&self, prefix: &str) -> Result<bool> {
        let Store::Zipped { archive, root, .. } = self else { return Ok(true) };
        let prefix = format!("{root}{prefix}");
        for name in archive.names()?.iter().filter(|name| name.starts_with(&prefix)) {
            if !name.ends_with(".json")
                && archive.member(name)?.is_some_and(|m| m.in_file().is_none())
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The prefixes directly below a group. Symbolic links can form cycles, so a folder that is
    /// already `visited` has none.
    pub(super) fn children(
        &self,
        prefix: &str,
        visited: &mut HashSet<PathBuf>,
    ) -> Result<Vec<String>> {
        let folder = match self {
            Store::Folder(folder) => fs::canonicalize(folder.join(prefix)).map_err(from_io)?,
            Store::Zipped { nodes, .. } => {
                let below = nodes.range(prefix.to_owned()..).take_while(|n| n.starts_with(prefix));
                let is_child = |node: &&String| node[prefix.len()..].matches('/').count() == 1;
                return Ok(below.filter(is_child).cloned().collect());
            }
        };
        let mut children = Vec::new();
        if visited.insert(folder.clone()) {
            for entry in fs::read_dir(folder).map_err(from_io)? {
                let name = entry.map_err(from_io)?.file_name();
                children.extend(name.to_str().map(|name| format!("{prefix}{name}/")));
            }
        }
        Ok(children)
    }
}
