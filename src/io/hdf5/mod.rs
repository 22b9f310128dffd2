//! HDF5 files, through `rust-hdf5`. Only the layouts, filters and types that the samples compare
//! with h5py are let through.

mod links;
mod mapping;
mod slices;
mod types;

use std::path::Path;
use std::sync::Arc;

use rust_hdf5::{H5Dataset, Hdf5Error, StorageLayout};

use self::links::Folder;
pub(super) use self::links::Found;
pub(super) use self::slices::Slices;
use super::chunks;
use super::container::{Container, Stored, with_feature};
use super::fault::{damaged, from_io};
use crate::error::{Error, Result, bail};
use crate::stream::grid;

/// How many datasets are looked at for the marks of an old netCDF-4 file.
const MOST_PROBED: usize = 64;

/// By their numbers in the HDF Group's register.
const FILTERS: [u16; 13] = [
    1,     // gzip
    2,     // shuffle
    3,     // Fletcher-32
    4,     // szip
    5,     // n-bit
    6,     // scale-offset
    307,   // bzip2
    32000, // LZF
    32001, // Blosc
    32004, // LZ4
    32008, // bitshuffle
    32015, // Zstandard
    32026, // Blosc2
];

pub(super) struct Hdf5(Folder);

/// Opens a file as netCDF-4 if it is that, since its values then need unpacking.
pub(super) fn open(path: &Path) -> Result<Box<dyn Container>> {
    let hdf5 = Hdf5(Folder::around(path)?);
    if hdf5.is_netcdf() {
        return with_feature!("netcdf", "netCDF", Ok(super::netcdf::version4::open(hdf5)));
    }
    Ok(Box::new(hdf5))
}

pub(super) fn from_hdf5(error: Hdf5Error) -> Error {
    match error {
        Hdf5Error::Io(error) => from_io(error),
        _ => damaged(format_args!("the file is truncated, damaged or not supported: {error}")),
    }
}

/// An attribute, if it is there and is text.
pub(super) fn text(dataset: &H5Dataset, name: &str) -> Option<String> {
    dataset.attr(name).and_then(|attribute| attribute.read_string()).ok()
}

/// netCDF-4 keeps an empty dataset for each dimension that has no coordinates.
pub(super) fn is_mere_dimension(dataset: &H5Dataset) -> bool {
    text(dataset, "NAME").is_some_and(|name| name.starts_with("This is a netCDF dimension but"))
}

impl Hdf5 {
    fn is_netcdf(&self) -> bool {
        let file = self.0.main();
        let is_dimension = |name: &String| {
            file.dataset(name)
                .is_ok_and(|d| d.attr("_Netcdf4Dimid").is_ok() || is_mere_dimension(&d))
        };
        ["_NCProperties", "_nc3_strict"].iter().any(|name| file.attr(name).is_ok())
            || (file.root_group().dataset_names())
                .is_ok_and(|all| all.iter().take(MOST_PROBED).any(is_dimension))
    }

    pub(super) fn find(&self, name: &str) -> Result<Option<Found>> {
        self.0.find(name)
    }

    /// Every dataset of the file itself that opens.
    #[cfg(feature = "netcdf")]
    pub(super) fn readable_datasets(&self) -> Result<impl Iterator<Item = H5Dataset>> {
        let file = self.0.main();
        let names = file.dataset_names().map_err(from_hdf5)?;
        Ok(names.into_iter().filter_map(|name| file.dataset(&name).ok()))
    }
}

impl Container for Hdf5 {
    fn names(&mut self) -> Result<Vec<String>> {
        self.0.names()
    }

    fn array(&mut self, name: &str) -> Result<Option<Stored>> {
        let Some(found) = self.find(name)? else { return Ok(None) };
        let shape = found.dataset.shape().map_err(from_hdf5)?;
        stored(found, &shape).map(Some)
    }
}

/// A dataset cut into slabs of `shape`, which is its own or larger.
pub(super) fn stored(found: Found, shape: &[u64]) -> Result<Stored> {
    let dataset = Arc::clone(&found.dataset);
    let element = types::element_type(&dataset)?;
    if dataset.is_null() {
        bail!(Format, "the dataset has a null dataspace, and so no shape");
    }
    if dataset.storage_layout().map_err(from_hdf5)? == StorageLayout::Virtual {
        bail!(Format, "virtual datasets are not supported");
    }
    if !dataset.external_files().map_err(from_hdf5)?.is_empty() {
        bail!(Format, "values in external files are not supported");
    }
    let filters = dataset.filters().map_err(from_hdf5)?;
    if let Some(filter) = filters.iter().find(|filter| !FILTERS.contains(&filter.id)) {
        let name = filter.name.as_deref().unwrap_or("unnamed");
        bail!(Format, "the filter {} ({name:?}) is not supported", filter.id);
    }
    let chunk = dataset.chunk_dims().unwrap_or_else(|| vec![1; shape.len()]);
    let dtype = element.dtype;
    let grid = chunks::grid(shape, &chunk, dtype, grid::slab_elements(dtype))?;
    let chunk_bytes = chunk.iter().product::<u64>() as usize * dtype.size();
    let reader = Slices { found, element, chunk_bytes, filter_count: filters.len() };
    Ok(Stored { dtype, grid, reader: Box::new(reader) })
}
