//! Handles on memory that the host cannot read. Any bytes are valid elements there.
#![allow(unsafe_code)]
#![cfg_attr(not(feature = "cuda"), allow(dead_code))]

use std::any::Any;
use std::num::NonZero;
use std::ptr::NonNull;

use super::buffer::{Buffer, Memory};
use super::device::DeviceCode;
use super::layout::{self, Dims};
use super::{Device, Raw};
use crate::dtype::DType;
use crate::error::Result;

impl Raw {
    /// A dense array whose axes lie in `order`, in memory that `block` frees when it is dropped.
    ///
    /// # Safety
    /// `address` must be that of enough aligned memory on the device, which nothing else uses.
    pub(crate) unsafe fn owning(
        device: Device,
        address: usize,
        block: Box<dyn Any + Send + Sync>,
        dtype: DType,
        shape: &[usize],
        order: &[usize],
    ) -> Raw {
        let bytes = shape.iter().product::<usize>() * dtype.size();
        Raw {
            first: NonNull::without_provenance(NonZero::new(address).expect("memory is not null")),
            device: DeviceCode::of(device),
            dtype,
            shape: Dims::from_slice(shape),
            strides: layout::dense_strides(shape, order.iter().copied()),
            buffer: Some(Buffer::new(Memory::Remote { _block: block, bytes })),
        }
    }

    /// An array with no elements, on a device that exists.
    pub(crate) fn empty_on(device: Device, dtype: DType, shape: &[usize]) -> Result<Raw> {
        assert!(shape.contains(&0));
        // SAFETY: there is no element.
        Ok(unsafe { Raw::host_zeros(dtype, shape)?.lying_on(device) })
    }

    /// A handle from [`Raw::from_parts`], whose address is on a device that exists.
    ///
    /// # Safety
    /// The elements must lie there.
    pub(crate) unsafe fn lying_on(self, device: Device) -> Raw {
        Raw { device: DeviceCode::of(device), ..self }
    }
}
