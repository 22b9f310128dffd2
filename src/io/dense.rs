//! Arrays that are stored as one element after another, as in `.npy` and safetensors.

use std::io::{self, Write};
use std::sync::Arc;

use super::bytes::Bytes;
use super::container::{Part, Reader, Stored};
use super::fault::{self, from_io};
use crate::backend;
use crate::backend::host::swap_bytes;
use crate::backend::host::threads;
use crate::dtype::DType;
use crate::error::{Result, Tuple};
use crate::storage::{Dims, Raw, layout};
use crate::stream::grid::{Grid, Region};

/// How many bytes one thread reads at a time when loading. A multiple of every element size.
const PIECE: usize = 4 << 20;

/// What a header says about the elements.
#[derive(Clone, Debug)]
pub(super) struct Arrangement {
    pub dtype: DType,
    pub shape: Dims,
    pub is_fortran: bool,
    pub is_big_endian: bool,
    /// Where the first element starts.
    pub offset: u64,
}

impl Arrangement {
    /// The axes from outermost to innermost. This permutation is its own inverse.
    fn order(&self) -> Dims {
        let axes = 0..self.shape.len();
        if self.is_fortran { axes.rev().collect() } else { axes.collect() }
    }

    pub(super) fn strides(&self) -> crate::storage::Strides {
        layout::dense_strides(&self.shape, self.order().into_iter())
    }

    pub(super) fn is_native(&self) -> bool {
        self.dtype.size() == 1 || self.is_big_endian == cfg!(target_endian = "big")
    }
}

#[derive(Clone)]
pub(super) struct Dense {
    pub bytes: Arc<dyn Bytes>,
    pub arrangement: Arrangement,
}

impl Dense {
    /// Checks that the elements lie within the first `len` bytes.
    pub(super) fn stored(
        bytes: Arc<dyn Bytes>,
        len: u64,
        arrangement: Arrangement,
    ) -> Result<Stored> {
        let Arrangement { dtype, ref shape, offset, .. } = arrangement;
        let needed =
            shape.iter().fold(dtype.size() as u128, |n, &len| n.saturating_mul(len as u128));
        let what = format!("shape {} of {dtype}", Tuple(shape));
        fault::require_bytes(&what, needed, len.saturating_sub(offset))?;
        layout::checked_size(shape, dtype)?;
        let grid = Grid::of_runs(shape, arrangement.order(), dtype);
        Ok(Stored { dtype, grid, reader: Box::new(Dense { bytes, arrangement }) })
    }
}

impl Reader for Dense {
    /// The elements of the region must be stored next to each other.
    fn read(&self, region: &Region) -> Result<Part> {
        let Arrangement { dtype, offset, .. } = self.arrangement;
        let (order, strides) = (self.arrangement.order(), self.arrangement.strides());
        let first: usize = region.start.iter().zip(strides).map(|(i, s)| i * s as usize).sum();
        let start = offset + (first * dtype.size()) as u64;
        let shape: Dims = order.iter().map(|&axis| region.shape[axis]).collect();
        let run = from_bytes(dtype, &shape, |buffer| {
            let is_shared = buffer.len() > PIECE && !self.is_sequential();
            let cost = if is_shared { buffer.len() } else { 0 };
            threads::try_for_each_item(buffer.chunks_mut(PIECE), cost, |place, piece| {
                self.bytes.fill(start + (place * PIECE) as u64, piece)?;
                if !self.arrangement.is_native() {
                    swap_bytes(piece, dtype);
                }
                Ok(())
            })
        })?;
        Ok((run.permuted(&order), None))
    }

    fn reads_whole(&self) -> bool {
        true
    }

    fn is_sequential(&self) -> bool {
        self.bytes.is_sequential()
    }
}

/// A row-major array whose bytes `fill` writes. Any byte but 0 is a true bool.
pub(super) fn from_bytes(
    dtype: DType,
    shape: &[usize],
    fill: impl FnOnce(&mut [u8]) -> Result<()>,
) -> Result<Raw> {
    let mut raw =
        Raw::host_unfilled(if dtype == DType::Bool { DType::UInt8 } else { dtype }, shape)?;
    fill(raw.bytes_mut())?;
    raw.contiguous_as(dtype)
}

/// Writes the elements in row-major order, little-endian, and never copies more than a slab.
pub(super) fn write_elements(out: &mut dyn Write, raw: &Raw) -> Result<()> {
    let grid = Grid::of_runs(raw.shape(), (0..raw.ndim()).collect(), raw.dtype());
    for region in (0..).map_while(|index| grid.region(index)) {
        let run = backend::to_host(region.of(raw.clone()))?.contiguous()?;
        let written: io::Result<()> = if cfg!(target_endian = "big") {
            let mut swapped = run.bytes().to_vec();
            swap_bytes(&mut swapped, raw.dtype());
            out.write_all(&swapped)
        } else {
            out.write_all(run.bytes())
        };
        written.map_err(from_io)?;
    }
    Ok(())
}
