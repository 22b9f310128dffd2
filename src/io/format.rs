//! Recognising a format.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

#[cfg(any(feature = "npz", feature = "zarr"))]
use super::archive::open as open_archive;
use super::bytes::Bytes;
use super::container::{Container, ZARR_METADATA, with_feature};
use super::fault::from_io;
use super::npy;
use crate::error::{Result, bail};

pub(super) fn open(path: &Path) -> Result<Box<dyn Container>> {
    match recognise(path)? {
        Recognised::Binary(container) => Ok(container),
        #[cfg(feature = "csv")]
        Recognised::Other(file) => super::text::open(file, &super::Table::new()),
        #[cfg(not(feature = "csv"))]
        Recognised::Other(_file) => {
            bail!(
                Format,
                "{}, and {}",
                super::container::UNKNOWN,
                super::fault::feature_is_off("text", "csv")
            )
        }
    }
}

pub(super) enum Recognised {
    Binary(Box<dyn Container>),
    /// Text has no signature.
    Other(File),
}

pub(super) fn recognise(path: &Path) -> Result<Recognised> {
    let metadata = fs::metadata(path).map_err(from_io)?;
    if metadata.is_dir() {
        if !ZARR_METADATA.iter().any(|name| path.join(name).is_file()) {
            bail!(Format, "this is a folder, and not a Zarr store");
        }
        return with_feature!("zarr", "Zarr", super::zarr::open(path)).map(Recognised::Binary);
    }
    // Opening a pipe could wait for ever.
    if !metadata.is_file() {
        bail!(Io, "this is not a regular file");
    }
    let file = File::open(path).map_err(from_io)?;
    let mut start = Vec::new();
    (&file).take(16).read_to_end(&mut start).map_err(from_io)?;
    let container = match start[..] {
        [] => bail!(Format, "the file is empty"),
        _ if start.iter().zip(npy::MAGIC).all(|(a, b)| a == b) => npy::open(file),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => open_archive(file),
        [b'C', b'D', b'F', 1 | 2 | 5, ..] => {
            with_feature!("netcdf", "netCDF", super::netcdf::classic::open(file))
        }
        // The length of the header, and the start of its JSON.
        [_, _, _, _, _, 0, 0, 0, b'{', ..] => {
            with_feature!("safetensors", "safetensors", super::safetensors::open(file))
        }
        _ if is_hdf5(&file, metadata.len()) => {
            with_feature!("hdf5", "HDF5 (or netCDF-4, with `netcdf`)", super::hdf5::open(path))
        }
        [0x80, 2..=5, ..] => {
            bail!(Format, "this looks like pickled objects, which are never unpickled")
        }
        _ => return Ok(Recognised::Other(file)),
    };
    container.map(Recognised::Binary)
}

#[cfg(not(any(feature = "npz", feature = "zarr")))]
fn open_archive(_: File) -> Result<Box<dyn Container>> {
    Err(super::fault::feature_is_off(".npz (or a zipped Zarr store, with `zarr`)", "npz"))
}

/// The signature comes first, or after a block of 512 bytes or a higher power of two.
fn is_hdf5(file: &File, len: u64) -> bool {
    let offsets = [0].into_iter().chain((9..u64::BITS).map(|power| 1 << power));
    offsets.take_while(|&offset| offset < len).any(|offset| {
        let mut signature = [0; 8];
        file.fill(offset, &mut signature).is_ok() && signature == *b"\x89HDF\r\n\x1a\n"
    })
}
