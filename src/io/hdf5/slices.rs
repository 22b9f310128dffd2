//! Reading the values of a dataset.

use rust_hdf5::ReadNumeric;

use super::types::ElementType;
use super::{Found, from_hdf5};
use crate::dtype::{DType, Element, with_element};
use crate::error::Result;
use crate::io::dataset::{Part, Reader};
use crate::io::dense;
use crate::raw::Raw;
use crate::raw::memory::Allowance;
use crate::stream::grid::Region;

pub(in crate::io) struct Slices {
    pub(super) found: Found,
    pub(super) element: ElementType,
    pub(super) chunk_bytes: usize,
    pub(super) filter_count: usize,
}

impl Slices {
    /// The library takes any type of the right size, and puts its bytes in this machine's order.
    fn read_bits(&self, start: &[u64], count: &[u64], shape: &[usize]) -> Result<Raw> {
        let (dataset, dtype) = (&self.found.dataset, self.element.dtype);
        dense::from_bytes(dtype, shape, |bytes| {
            // A complex number may pass through a copy.
            let _room = self.set_aside(if dtype.real() == dtype { 0 } else { 2 * bytes.len() })?;
            match dtype.size() {
                _ if bytes.is_empty() => Ok(()),
                1 => dataset.read_slice_into(bytes, start, count),
                2 => dataset.read_slice_into::<u16>(bytemuck::cast_slice_mut(bytes), start, count),
                4 => dataset.read_slice_into::<u32>(bytemuck::cast_slice_mut(bytes), start, count),
                8 => dataset.read_slice_into::<u64>(bytemuck::cast_slice_mut(bytes), start, count),
                _ => dataset.read_slice::<rust_hdf5::Complex64>(start, count).map(|numbers| {
                    let parts = bytemuck::cast_slice_mut::<_, [f64; 2]>(bytes).iter_mut();
                    parts.zip(numbers).for_each(|(parts, z)| *parts = [z.re, z.im]);
                }),
            }
            .map_err(from_hdf5)
        })
    }

    fn read_converted<T: Element + ReadNumeric>(
        &self,
        start: &[u64],
        count: &[u64],
        shape: &[usize],
    ) -> Result<Raw> {
        let _room = self.set_aside(2 * size_of::<T>() * shape.iter().product::<usize>())?;
        let values = self.found.dataset.read_numeric_slice_as::<T>(start, count);
        Raw::from_vec(values.map_err(from_hdf5)?, shape)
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
        let (start, count, shape) = (widen(&region.start), widen(&region.shape), &region.shape);
        let values = match self.element {
            ElementType { has_same_bits: true, .. } => self.read_bits(&start, &count, shape)?,
            ElementType { dtype: DType::BFloat16, .. } => {
                self.read_converted::<f32>(&start, &count, shape)?.contiguous_as(DType::BFloat16)?
            }
            ElementType { dtype, .. } => with_element!(
                dtype,
                [Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 Float64],
                T => self.read_converted::<T>(&start, &count, shape)?
            ),
        };
        Ok((values, None))
    }

    fn reads_whole(&self) -> bool {
        let ElementType { dtype, has_same_bits } = self.element;
        !self.found.dataset.is_chunked() && has_same_bits && dtype.real() == dtype
    }
}
