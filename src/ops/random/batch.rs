//! The arrays that come straight from a stream.

use super::box_muller;
use crate::array::Array;
use crate::array::arguments::IntList;
use crate::backend;
use crate::dtype::{Class, DType, Element};
use crate::error::Result;
use crate::math::philox::Stream;
use crate::ops::creation::options::Keywords;
use crate::program::sequence::{Draw, Sequence};
use crate::storage::{Device, Dims, Raw, layout};

/// Any 64 bits.
pub(super) const WORD: Draw = Draw::Bits { low: 0, count: 64 };

/// An array that is about to be drawn.
pub(super) struct Batch {
    pub shape: Dims,
    pub len: usize,
    pub dtype: DType,
    pub device: Device,
}

impl Batch {
    pub fn new(shape: Dims, dtype: DType, device: Device) -> Result<Batch> {
        Ok(Batch { len: layout::checked_size(&shape, dtype)?, shape, dtype, device })
    }

    pub fn floats(shape: &IntList, Keywords { dtype, device, .. }: Keywords) -> Result<Batch> {
        Batch::new(shape.to_shape()?, real_dtype(dtype)?, device.unwrap_or_default())
    }

    pub fn drawn(&self, stream: Stream, draw: Draw) -> Result<Raw> {
        backend::tabulate(self.device, Sequence::Random { stream, draw }, self.len, self.dtype)?
            .reshaped(&self.shape)
    }

    /// From 0 up to but not including 1.
    pub fn fractions(&self, stream: Stream) -> Result<Raw> {
        // With more digits than the dtype holds, a value could round up to 1.
        let digits = match self.dtype {
            DType::Float64 => f64::MANTISSA_DIGITS,
            DType::Float32 => f32::MANTISSA_DIGITS,
            DType::Float16 => crate::f16::MANTISSA_DIGITS,
            _ => crate::bf16::MANTISSA_DIGITS,
        };
        self.drawn(stream, Draw::Fraction { digits })
    }

    /// With mean 0 and variance 1.
    pub fn normals(&self, stream: Stream) -> Result<Raw> {
        let working = if self.dtype.is_half() { DType::Float32 } else { self.dtype };
        let normals = box_muller::normals(self.device, stream, self.len, working)?;
        normals.cast(self.dtype)?.reshaped(&self.shape)
    }
}

pub(super) fn real_dtype(dtype: Option<DType>) -> Result<DType> {
    let dtype = dtype.unwrap_or(DType::Float64);
    Class::RealFloating.require(dtype).map(|()| dtype)
}

pub(super) fn vector<T: Element>(
    device: Device,
    stream: Stream,
    draw: Draw,
    len: usize,
) -> Result<Array<T>> {
    let batch = Batch::new(Dims::from_slice(&[len]), T::DTYPE, device)?;
    Array::adopt(batch.drawn(stream, draw)?)
}
