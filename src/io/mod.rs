//! Arrays in files: loaded whole, mapped, or read as slabs.
//!
//! | Format | Feature | Read | Write |
//! | --- | --- | --- | --- |
//! | `.npy` | always there | yes | yes |
//! | `.npz` | `npz` | yes | yes |
//! | `.safetensors` | `safetensors` | yes | yes |
//! | Zarr v2 and v3 | `zarr` | yes | |
//! | HDF5 | `hdf5` | yes | |
//! | netCDF, classic and 4 | `netcdf` | yes | |
//! | CSV and other text | `csv` | yes | yes |
//!
//! Reading recognises the format from the content, and writing takes it from the extension.
//!
//! ```
//! use xparray::stream::{self, RunningStats};
//! use xparray::{self as xp, array};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("weights.npy");
//! xp::io::save(&path, array![[1.0f32, 2.0], [3.0, 4.0]])?;
//! let whole: xp::DynArray = xp::io::load(&path)?;
//! assert_eq!(whole.shape(), [2, 2]);
//!
//! let stats = stream::reduce(&xp::io::open(&path, None)?, RunningStats::new())?;
//! assert_eq!(stats.unwrap().mean.item()?, 2.5);
//! # Ok::<(), xp::Error>(())
//! ```

#[cfg(any(feature = "npz", feature = "zarr"))]
mod archive;
pub(crate) mod atomic;
mod bytes;
#[cfg(any(feature = "hdf5", feature = "zarr"))]
mod chunks;
mod container;
#[cfg(any(feature = "netcdf", feature = "zarr"))]
mod conventions;
mod dataset;
mod dense;
mod fault;
mod format;
#[cfg(feature = "hdf5")]
mod hdf5;
mod mapping;
mod missing;
#[cfg(feature = "netcdf")]
mod netcdf;
mod npy;
#[cfg(feature = "npz")]
mod npz;
#[cfg(feature = "safetensors")]
mod safetensors;
mod save;
#[cfg(feature = "serde")]
mod serde;
#[cfg(feature = "csv")]
mod text;
#[cfg(feature = "zarr")]
mod zarr;

use std::path::Path;

pub use dataset::Dataset;
pub use save::{save, save_all, save_compressed};
#[cfg(feature = "csv")]
pub use text::Table;

use crate::array::DynArray;
use crate::error::Result;

/// Reads the only array of a file. To choose among several, use [`open`].
///
/// ```
/// use xparray::{self as xp, Array, array};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("counts.npy");
/// xp::io::save(&path, array![1u8, 2])?;
/// let counts: Array<u8> = xp::io::load(&path)?.try_into()?;
/// assert_eq!(counts, array![1, 2]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// Those of [`open`] and [`Dataset::load`].
pub fn load(path: impl AsRef<Path>) -> Result<DynArray> {
    Dataset::open(path.as_ref(), None).map_err(|error| error.within("load"))?.load()
}

/// Finds the array called `name` in a file, or with `None` its only array, and keeps no values yet.
///
/// In a text file a name picks a column, and `None` the whole table. Text is read through once, to
/// learn its shape and dtype.
///
/// ```
/// use xparray::{self as xp, DType, array};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("mask.npy");
/// xp::io::save(&path, array![true, false])?;
/// assert_eq!(xp::io::open(&path, None)?.dtype(), DType::Bool);
/// assert!(xp::io::open(&path, "weights").is_err());
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The error names the file and the cause: it cannot be read, is damaged or truncated, needs a
/// feature that is off, or holds an unsupported dtype. If the name is wrong, or there are several
/// arrays and no name, the error lists the names.
pub fn open<'a>(path: impl AsRef<Path>, name: impl Into<Option<&'a str>>) -> Result<Dataset> {
    Dataset::open(path.as_ref(), name.into()).map_err(|error| error.within("open"))
}

/// The names of the arrays in a file, sorted.
///
/// An array in a group is named by its path, such as `run/data`. That of a `.npy` file, or at the
/// root of a Zarr store, has the empty name. Those of a text file are its columns' names.
///
/// ```
/// use xparray::{self as xp, array};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("x.npy");
/// xp::io::save(&path, array![1, 2])?;
/// for name in xp::io::names(&path)? {
///     assert_eq!(xp::io::open(&path, name.as_str())?.shape(), [2]);
/// }
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The file cannot be read, is damaged, or needs a feature that is off.
pub fn names(path: impl AsRef<Path>) -> Result<Vec<String>> {
    let path = path.as_ref();
    let names = fault::about(path, || container::sorted_names(&mut *format::open(path)?));
    names.map_err(|error| error.within("names"))
}

/// Whether it is a `.npz`, or a name is needed to choose an array. A table of text is one array.
#[doc(hidden)]
pub fn is_collection(path: &Path) -> Result<bool> {
    fault::about(path, || match format::recognise(path)? {
        format::Recognised::Binary(mut file) => file.is_collection(),
        format::Recognised::Other(_) => Ok(false),
    })
}
