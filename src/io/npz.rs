//! NumPy's `.npz` format: a zip archive of `.npy` files.

use std::io::{Seek, Write};
use std::sync::Arc;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::archive::{Archive, from_zip};
use super::container::{Container, Stored};
use super::npy;
use crate::error::{Result, bail};
use crate::storage::Raw;

const SUFFIX: &str = ".npy";

struct Npz(Archive);

pub(super) fn open(archive: Archive) -> Box<dyn Container> {
    Box::new(Npz(archive))
}

impl Container for Npz {
    /// NumPy gives one for a single array too.
    fn is_collection(&mut self) -> Result<bool> {
        Ok(true)
    }

    fn names(&mut self) -> Result<Vec<String>> {
        let members = self.0.names()?;
        Ok(members.iter().filter_map(|name| name.strip_suffix(SUFFIX)).map(String::from).collect())
    }

    fn array(&mut self, name: &str) -> Result<Option<Stored>> {
        let Some(member) = self.0.member(&format!("{name}{SUFFIX}"))? else { return Ok(None) };
        let len = member.len;
        npy::read(Arc::new(member), len).map(Some)
    }
}

/// Writes as `numpy.savez_compressed` does, or as `numpy.savez` but aligned for mapping.
pub(super) fn write(
    out: impl Write + Seek,
    arrays: &[(String, Raw)],
    is_compressed: bool,
) -> Result<()> {
    let options = SimpleFileOptions::DEFAULT.large_file(true);
    let options = match is_compressed {
        true => options.compression_method(CompressionMethod::Deflated),
        false => options
            .compression_method(CompressionMethod::Stored)
            .with_alignment(npy::ALIGNMENT as u16),
    };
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
