//! Arrays over memory-mapped files.
#![allow(unsafe_code)]

use std::any::Any;
use std::ops::Deref;
use std::slice;

use memmap2::MmapOptions;

use super::Dataset;
use super::dense::{Arrangement, Dense};
use super::fault::{self, from_io};
use crate::array::{Array, DynArray};
use crate::dtype::DType;
use crate::error::{Error, ErrorKind, Result, bail};
use crate::storage::Raw;

impl Dataset {
    /// The array over the file's own pages, which the system reads as they are touched.
    ///
    /// A write to the array copies it first, and never reaches the file. A bool array is read
    /// through once, and copied if it has a byte other than 0 and 1.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("x.npy");
    /// xp::io::save(&path, array![1.5, 2.5])?;
    /// // SAFETY: nothing else knows of this file.
    /// let mapped = unsafe { xp::io::open(&path, None)?.map()? };
    /// assert_eq!(mapped, array![1.5, 2.5].into_dyn());
    /// # Ok::<(), xp::Error>(())
    /// ```
    ///
    /// # Safety
    /// No process may write to the file or truncate it while the array, or any that shares its
    /// elements, is alive. A write would change values that Rust takes to be fixed, and touching
    /// a page beyond a new end kills the process. [`save`](super::save) to the same path is safe,
    /// since it replaces the file and leaves the old pages alone.
    ///
    /// # Errors
    /// Only `.npy`, safetensors, uncompressed `.npz` and contiguous HDF5 can be mapped, and only
    /// where the elements are aligned and in this machine's byte order. Some published safetensors
    /// files are not aligned. [`load`](Dataset::load) reads all of these.
    pub unsafe fn map(&self) -> Result<DynArray> {
        let reader: &dyn Any = &*self.stored.reader;
        let map = || {
            #[cfg(feature = "hdf5")]
            if let Some(slices) = reader.downcast_ref::<super::hdf5::Slices>() {
                // SAFETY: the caller keeps the file as it is.
                return unsafe { slices.map() };
            }
            let Some(dense) = reader.downcast_ref::<Dense>() else {
                bail!(Layout, "its values are in chunks, in text, or must be converted");
            };
            // SAFETY: the caller keeps the file as it is.
            unsafe { map(dense) }
        };
        Array::produce("map", || fault::about(&self.path, || map().map_err(with_remedy)))
    }
}

/// Only a damaged file would stop `load` too.
fn with_remedy(cause: Error) -> Error {
    let remedy =
        "Read it with `load`; what `save` then writes as .npy or safetensors can be mapped";
    match cause.kind() {
        ErrorKind::Format => cause,
        kind => Error::new(kind, format!("the array cannot be mapped: {cause}. {remedy}")),
    }
}

/// # Safety
/// The file must not change while the result lives.
unsafe fn map(dense: &Dense) -> Result<Raw> {
    let Arrangement { dtype, ref shape, offset, .. } = dense.arrangement;
    let Some((file, base)) = dense.bytes.in_file() else {
        bail!(Layout, "its values are compressed, or lie among those of other arrays");
    };
    let (start, len) = (base + offset, shape.iter().product::<usize>() * dtype.size());
    if len == 0 {
        return Raw::host_zeros(dtype, shape);
    }
    if !dense.arrangement.is_native() {
        bail!(Layout, "its values are in a foreign byte order");
    }
    let alignment = dtype.real().size() as u64;
    if !start.is_multiple_of(alignment) {
        bail!(
            Layout,
            "its values are not aligned: they start at byte {start}, and {dtype} needs a multiple of {alignment}"
        );
    }
    let available = file.metadata().map_err(from_io)?.len().saturating_sub(start);
    fault::require_bytes("the array", len as u128, available)?;
    // SAFETY: the range lies within the file, which the caller keeps as it is.
    let pages = unsafe { MmapOptions::new().offset(start).len(len).map(file) }.map_err(from_io)?;
    // SAFETY: the dense strides name exactly the mapped bytes, which are aligned as their offset is.
    unsafe { over_pages::<u8>(pages, dtype, shape, &dense.arrangement.strides()) }
}

/// An array that keeps its pages alive.
///
/// # Safety
/// The strides must name exactly the bytes of `pages`, which must be aligned for the dtype, and
/// neither move nor change while it lives. `T` must have no padding.
pub(super) unsafe fn over_pages<T>(
    pages: impl Deref<Target = [T]> + Send + Sync + 'static,
    dtype: DType,
    shape: &[usize],
    strides: &[isize],
) -> Result<Raw> {
    let first = pages.as_ptr().cast::<u8>();
    // SAFETY: these are the bytes of the pages, all of them initialised.
    let bytes = unsafe { slice::from_raw_parts(first, size_of_val(&*pages)) };
    let has_odd_bools = dtype == DType::Bool && bytes.iter().fold(0, |all, byte| all | byte) > 1;
    let mapped = if has_odd_bools { DType::UInt8 } else { dtype };
    // SAFETY: the elements are valid for that dtype, and the caller vouches for the rest.
    unsafe { Raw::from_parts(first, mapped, shape, strides, Some(Box::new(pages))) }?.cast(dtype)
}
