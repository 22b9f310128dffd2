//! Keeping our work in order with that of other libraries on the same GPU.
#![allow(unsafe_code)]

use std::ptr::{null_mut, without_provenance_mut};

use cudarc::driver::sys::{self, CUresult};

use super::driver::{self, Gpu, STREAM, check};
use crate::error::{Result, bail};
use crate::storage::Device;

pub(crate) fn with_current<T>(device: Device, body: impl FnOnce() -> T) -> Result<T> {
    Gpu::enter(device).map(|_current| body())
}

pub(crate) fn wait_for_ours(device: Device) -> Result<()> {
    Gpu::enter(device)?.wait()
}

pub(crate) fn wait_for_all(device: Device) -> Result<()> {
    let _current = Gpu::enter(device)?;
    // SAFETY: a context is current.
    check(unsafe { sys::cuCtxSynchronize() }, "finish its work")
}

/// # Safety
/// `stream` must be a live stream of the device.
pub(crate) unsafe fn follow(device: Device, stream: usize) -> Result<()> {
    // SAFETY: passed on.
    unsafe { order(device, without_provenance_mut(stream), STREAM) }
}

/// # Safety
/// As for [`follow`].
pub(crate) unsafe fn precede(device: Device, stream: usize) -> Result<()> {
    // SAFETY: passed on.
    unsafe { order(device, STREAM, without_provenance_mut(stream)) }
}

/// # Safety
/// Both must be live streams of the device.
unsafe fn order(device: Device, first: sys::CUstream, second: sys::CUstream) -> Result<()> {
    let (_current, mut event) = (Gpu::enter(device)?, null_mut());
    let flags = sys::CUevent_flags::CU_EVENT_DISABLE_TIMING as u32;
    // SAFETY: the caller's promise. An event may be destroyed while a stream has yet to wait for it.
    unsafe {
        check(sys::cuEventCreate(&mut event, flags), "create an event")?;
        let ordered = check(sys::cuEventRecord(event, first), "record an event on a stream")
            .and_then(|()| check(sys::cuStreamWaitEvent(second, event, 0), "make a stream wait"));
        sys::cuEventDestroy_v2(event);
        ordered
    }
}

pub(crate) fn device_at(address: usize) -> Result<Device> {
    let (which, mut index) = (sys::CUpointer_attribute::CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 0i32);
    // SAFETY: the driver has started, and this attribute is an `int`.
    let mut ask =
        || unsafe { sys::cuPointerGetAttribute((&raw mut index).cast(), which, address as u64) };
    // A context takes memory, so none is made unless the driver wants one. With no GPU, trying says why.
    let status = match (driver::count() > 0).then(&mut ask) {
        None | Some(CUresult::CUDA_ERROR_INVALID_CONTEXT) => with_current(Device::Cuda(0), ask)?,
        Some(status) => status,
    };
    if status == CUresult::CUDA_ERROR_INVALID_VALUE || index < 0 {
        bail!(Device, "the address {address:#x} is not in the memory of a GPU");
    }
    check(status, "find the device of an address")?;
    Ok(Device::Cuda(index as usize))
}
