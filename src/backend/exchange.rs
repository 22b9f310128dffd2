//! Waiting for a device, and sharing it with other libraries. On the CPU there is nothing to order.
#![allow(unsafe_code)]
#![cfg_attr(not(feature = "cuda"), allow(unused_variables))]

use std::sync::OnceLock;

#[cfg(feature = "cuda")]
use super::cuda;
use crate::error::{Result, named};
use crate::storage::Device;

/// A binding's way to load a library that the system lacks. It gets a name such as `nvrtc`, and the
/// newest major version of CUDA that the driver and the GPU run.
pub static LIBRARY_LOADER: OnceLock<fn(&str, i32)> = OnceLock::new();

impl Device {
    /// Waits until the device has done all that was queued on it, by any library.
    ///
    /// A call on a GPU returns before its work is done, so a timing must end with this.
    ///
    /// ```
    /// xparray::array![1].device().synchronize()?;
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    /// There is no such device, or its work failed.
    pub fn synchronize(self) -> Result<()> {
        named("synchronize", || match self {
            Device::Cpu => Ok(()),
            Device::Cuda(_) => on_gpu!(cuda::exchange::wait_for_all(self)),
        })
    }
}

/// Waits for the work that this crate has queued.
pub(crate) fn wait_for_ours(device: Device) -> Result<()> {
    match device {
        Device::Cpu => Ok(()),
        Device::Cuda(_) => on_gpu!(cuda::exchange::wait_for_ours(device)),
    }
}

/// Runs `body` with the device as this thread's current one, as other libraries see it.
pub fn with_current<T>(device: Device, body: impl FnOnce() -> T) -> Result<T> {
    match device {
        Device::Cpu => Ok(body()),
        Device::Cuda(_) => on_gpu!(cuda::exchange::with_current(device, body)),
    }
}

/// The GPU whose memory has this address.
pub fn gpu_at(address: usize) -> Result<Device> {
    on_gpu!(cuda::exchange::device_at(address))
}

/// Where another library queues its work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stream {
    /// Our own stream, or one that the device keeps in order with it.
    Default,
    /// The library sees to the order itself.
    Unknown,
    /// A `CUstream`.
    Other(usize),
}

impl Stream {
    /// Makes our later work wait for what this stream has now.
    ///
    /// # Safety
    /// It must be a live stream of the device.
    pub unsafe fn go_first(self, device: Device) -> Result<()> {
        match (device, self) {
            (Device::Cpu, _) | (_, Stream::Default | Stream::Unknown) => Ok(()),
            (Device::Cuda(_), Stream::Other(stream)) => {
                // SAFETY: passed on.
                on_gpu!(unsafe { cuda::exchange::follow(device, stream) })
            }
        }
    }

    /// Makes this stream's later work wait for what we have queued.
    ///
    /// # Safety
    /// As for [`go_first`](Self::go_first).
    pub unsafe fn go_next(self, device: Device) -> Result<()> {
        match (device, self) {
            (Device::Cpu, _) | (_, Stream::Default | Stream::Unknown) => Ok(()),
            (Device::Cuda(_), Stream::Other(stream)) => {
                // SAFETY: passed on.
                on_gpu!(unsafe { cuda::exchange::precede(device, stream) })
            }
        }
    }
}
