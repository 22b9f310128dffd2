//! Reading the values of a dataset.

use bytemuck::Pod;
use rust_hdf5::{Complex64, H5Dataset, H5Type, ReadNumeric};

use super::types::ElementType;
use super::{Found, from_hdf5};
use crate::dtype::{DType, Element, with_element};
use crate::error::Result;
use crate::io::container::{Part, Reader};
use crate::io::dense;
use crate::storage::Raw;
use crate::storage::memory::Allowance;
use crate::stream::grid::Region;

pub(in crate::io) struct Slices {
    pub(super) found: Found,
    pub(super) element: ElementType,
    pub(super) chunk_bytes: usize,
    pub(super) filter_count: usize,
}

/// A box within a dataset. The library takes none for a scalar, which must be read whole.
struct Selection<'a> {
    dataset: &'a H5Dataset,
    start: Vec<u64>,
    count: Vec<u64>,
}

impl Selection<'_> {
    /// The library takes any type of the right size, and puts its bytes in this machine's order.
    fn fill<T: H5Type + Pod>(&self, bytes: &mut [u8]) -> rust_hdf5::Result<()> {
        let out = bytemuck::cast_slice_mut::<u8, T>(bytes);
        match self.count.is_empty() {
            true => self.dataset.read_raw_into(out),
            false => self.dataset.read_slice_into(out, &self.start, &self.count),
        }
    }

    fn fill_complex128(&self, bytes: &mut [u8]) -> rust_hdf5::Result<()> {
        let numbers: Vec<Complex64> = match self.count.is_empty() {
            true => self.dataset.read_raw()?,
            false => self.dataset.read_slice(&self.start, &self.count)?,
        };
        let parts = bytemuck::cast_slice_mut::<_, [f64; 2]>(bytes).iter_mut();
        parts.zip(numbers).for_each(|(parts, z)| *parts = [z.re, z.im]);
        Ok(())
    }

    fn converted<T: ReadNumeric>(&self) -> rust_hdf5::Result<Vec<T>> {
        match self.count.is_empty() {
            true => self.dataset.read_numeric_as(),
            false => self.dataset.read_numeric_slice_as(&self.start, &self.count),
        }
    }
}

impl Slices {
    fn read_bits(&self, selection: &Selection, shape: &[usize]) -> Result<Raw> {
        let dtype = self.element.dtype;
        dense::from_bytes(dtype, shape, |bytes| {
            // A complex number may pass through a copy.
            let _room = self.set_aside(if dtype.real() == dtype { 0 } else { 2 * bytes.len() })?;
            match dtype.size() {
                _ if bytes.is_empty() => Ok(()),
                1 => selection.fill::<u8>(bytes),
                2 => selection.fill::<u16>(bytes),
                4 => selection.fill::<u32>(bytes),
                8 => selection.fill::<u64>(bytes),
                _ => selection.fill_complex128(bytes),
            }
            .map_err(from_hdf5)
        })
    }

    fn read_converted<T: Element + ReadNumeric>(
        &self,
        selection: &Selection,
        shape: &[usize],
    ) -> Result<Raw> {
        let _room = self.set_aside(2 * size_of::<T>() * shape.iter().product::<usize>())?;
        Raw::from_vec(selection.converted::<T>().map_err(from_hdf5)?, shape)
    }

    /// The library holds a chunk before and after a filter, and may abort if refused the memory.
    fn set_aside(&self, more: usize) -> Result<Option<Allowance>> {
        let bytes = more + self.chunk_bytes * self.filter_count.min(2) * 3 / 2;
        (bytes > 0).then(|| Allowance::set_aside(bytes)).transpose()
    }
}

impl Reader for Slices {
    fn read(&self, region: &Region) -> Result<Part> {
        let widen = |lengths: &[usize]| lengths.iter().map(|&len| len as u64).collect::<Vec<_>>();
        let (dataset, shape) = (&*self.found.dataset, &region.shape);
        let selection = Selection { dataset, start: widen(&region.start), count: widen(shape) };
        let values = match self.element {
            ElementType { has_same_bits: true, .. } => self.read_bits(&selection, shape)?,
            ElementType { dtype: DType::BFloat16, .. } => {
                self.read_converted::<f32>(&selection, shape)?.contiguous_as(DType::BFloat16)?
            }
            ElementType { dtype, .. } => with_element!(
                dtype,
                [Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 Float64],
                T => self.read_converted::<T>(&selection, shape)?
            ),
        };
        Ok((values, None))
    }

    fn reads_whole(&self) -> bool {
        let ElementType { dtype, has_same_bits } = self.element;
        !self.found.dataset.is_chunked() && has_same_bits && dtype.real() == dtype
    }
}
