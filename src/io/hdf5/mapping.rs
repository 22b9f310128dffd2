//! Contiguous datasets over the file's own pages.
#![allow(unsafe_code)]

use rust_hdf5::{Complex32, Complex64, H5Dataset, H5File, H5Type, Hdf5Error};

use super::{Slices, from_hdf5};
use crate::dtype::DType;
use crate::error::{Result, bail};
use crate::io::chunks;
use crate::io::mapping::over_pages;
use crate::storage::{Raw, layout};

impl Slices {
    /// # Safety
    /// The file must not change while the result lives.
    pub(in crate::io) unsafe fn map(&self) -> Result<Raw> {
        // The library maps a file only if it may lock it, so this needs a handle of its own.
        let file = H5File::open(&self.found.file).map_err(from_hdf5)?;
        let (old, new) = (&self.found.dataset, file.dataset(&self.found.path).map_err(from_hdf5)?);
        let modified = self.found.file.metadata().and_then(|metadata| metadata.modified()).ok();
        if modified != self.found.modified
            || (old.shape().ok(), old.datatype().ok()) != (new.shape().ok(), new.datatype().ok())
        {
            bail!(Io, "the file has been replaced since it was opened");
        }
        let dtype = self.element.dtype;
        let view = match (dtype, dtype.size()) {
            _ if !self.element.has_same_bits => {
                bail!(Layout, "its values must be converted")
            }
            (DType::Complex64, _) => view::<Complex32>,
            (DType::Complex128, _) => view::<Complex64>,
            (_, 1) => view::<u8>,
            (_, 2) => view::<u16>,
            (_, 4) => view::<u32>,
            _ => view::<u64>,
        };
        // SAFETY: each type above is laid out as its dtypes are, and the caller keeps the file.
        unsafe { view(&new, dtype) }
    }
}

/// # Safety
/// `T` must have the size and alignment of the dtype and no padding, and the file must not change.
unsafe fn view<T: H5Type + Send + Sync + 'static>(
    dataset: &H5Dataset,
    dtype: DType,
) -> Result<Raw> {
    let shape = chunks::checked_shape(&dataset.shape().map_err(from_hdf5)?, dtype)?;
    if shape.contains(&0) {
        return Raw::host_zeros(dtype, &shape);
    }
    let pages = match dataset.read_mapped::<T>() {
        Err(Hdf5Error::NotViewable(why)) => bail!(Layout, "{why}"),
        other => other.map_err(from_hdf5)?,
    };
    if pages.len() != shape.iter().product::<usize>() {
        bail!(Format, "the dataset is damaged: its size is not that of its shape");
    }
    // SAFETY: the strides name exactly the elements of this aligned slice of the mapped file.
    unsafe { over_pages(pages, dtype, &shape, &layout::row_major_strides(&shape)) }
}
