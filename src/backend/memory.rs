//! Allocating on a device, and moving elements between devices.
#![allow(unsafe_code)]

#[cfg(feature = "cuda")]
use super::cuda;
use crate::dtype::{DType, Element};
use crate::error::Result;
use crate::storage::{Device, Raw};

/// Every device that can be used.
pub(crate) fn devices() -> Vec<Device> {
    let gpus: Result<usize> = on_gpu!(Ok(cuda::driver::count()));
    std::iter::once(Device::Cpu).chain((0..gpus.unwrap_or(0)).map(Device::Cuda)).collect()
}

/// Gives back the freed memory that is kept for reuse, on every device.
pub(crate) fn empty_caches() {
    crate::storage::memory::empty_cache();
    #[cfg(feature = "cuda")]
    cuda::memory::empty_pools();
}

/// A row-major array of zeros.
pub(crate) fn zeros(device: Device, dtype: DType, shape: &[usize]) -> Result<Raw> {
    match device {
        Device::Cpu => Raw::host_zeros(dtype, shape),
        Device::Cuda(_) => on_gpu!(cuda::memory::filled(device, dtype, shape, 0)),
    }
}

/// A row-major array of valid but arbitrary values.
pub(crate) fn unfilled(device: Device, dtype: DType, shape: &[usize]) -> Result<Raw> {
    match device {
        Device::Cpu => Raw::host_unfilled(dtype, shape),
        Device::Cuda(_) => on_gpu!(cuda::memory::allocate(device, dtype, shape)),
    }
}

/// Refuses a result that will not fit, before the caller fills large temporaries on the way to it.
pub(crate) fn require_room(device: Device, dtype: DType, shape: &[usize]) -> Result<()> {
    match device {
        // SAFETY: no element is read.
        Device::Cpu => unsafe { Raw::host_uninit(dtype, shape) }.map(drop),
        Device::Cuda(_) => unfilled(device, dtype, shape).map(drop),
    }
}

/// A dense array whose axes lie in memory in `order`, a permutation of them.
///
/// # Safety
/// Every element must be written before any is read.
#[inline]
pub(crate) unsafe fn uninit(
    device: Device,
    dtype: DType,
    shape: &[usize],
    order: &[usize],
) -> Result<Raw> {
    match device {
        // SAFETY: passed on.
        Device::Cpu => unsafe { Raw::host_uninit_in_order(dtype, shape, order) },
        Device::Cuda(_) => on_gpu!(cuda::memory::allocate_in_order(device, dtype, shape, order)),
    }
}

/// The same elements on `device`, shared if they are there already.
#[inline]
pub(crate) fn transfer(x: Raw, device: Device) -> Result<Raw> {
    match (x.sound_device()?, device) {
        (from, to) if from == to => Ok(x),
        _ => on_gpu!(cuda::memory::transfer(&x, device)),
    }
}

#[inline]
pub(crate) fn to_host(x: Raw) -> Result<Raw> {
    transfer(x, Device::HOST)
}

/// A row-major array whose elements Rust code supplies. `write` must set them all.
#[inline]
pub(crate) fn from_host<T: Element>(
    device: Device,
    shape: &[usize],
    write: impl FnOnce(&mut [T]) -> Result<()>,
) -> Result<Raw> {
    let mut staged = Raw::host_unfilled(T::DTYPE, shape)?;
    write(staged.elements_mut())?;
    transfer(staged, device)
}
