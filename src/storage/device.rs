//! Where elements live.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, bail};

/// Where an array's elements live.
///
/// ```
/// use xparray::Device;
///
/// assert_eq!("cuda".parse::<Device>()?, Device::Cuda(0));
/// assert_eq!(Device::Cuda(1).to_string(), "cuda:1");
/// # Ok::<(), xparray::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Device {
    /// Main memory.
    #[default]
    Cpu,
    /// An NVIDIA GPU, numbered from 0 as CUDA does. Using one needs the feature `cuda`.
    Cuda(usize),
}

impl Device {
    /// Where Rust code can read and write elements.
    pub(crate) const HOST: Device = Device::Cpu;

    #[inline]
    pub(super) fn require_host(self) -> Result<()> {
        if self != Device::HOST {
            bail!(Device, "the elements are on {self}; call `to_device(Device::Cpu)` to read them");
        }
        Ok(())
    }

    /// Refuses an operand on another device.
    #[inline]
    pub(crate) fn require_same(self, other: Device) -> Result<()> {
        if self != other {
            bail!(Device, "the operands are on {self} and {other}; move one with `to_device`");
        }
        Ok(())
    }

    /// The one device of some operands.
    #[inline]
    pub(crate) fn common(mut devices: impl Iterator<Item = Device>) -> Result<Device> {
        let first = devices.next().unwrap_or_default();
        devices.try_for_each(|other| first.require_same(other)).map(|()| first)
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Device::Cpu => f.pad("cpu"),
            Device::Cuda(index) => f.pad(&format!("cuda:{index}")),
        }
    }
}

/// Reads `cpu`, `cuda` (the first GPU) or `cuda:N`, whether or not there is such a device.
impl FromStr for Device {
    type Err = Error;

    fn from_str(name: &str) -> Result<Device> {
        match name.to_ascii_lowercase().as_str() {
            "cpu" => Ok(Device::Cpu),
            "cuda" => Ok(Device::Cuda(0)),
            other if let Some(Ok(index)) = other.strip_prefix("cuda:").map(str::parse) => {
                Ok(Device::Cuda(index))
            }
            _ => bail!(Value, "{name:?} is not a device; write \"cpu\", \"cuda\" or \"cuda:N\""),
        }
    }
}

/// A device that exists, in the room that a handle has to spare.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct DeviceCode(u16);

impl DeviceCode {
    pub(super) const HOST: DeviceCode = DeviceCode(0);

    pub(super) fn of(device: Device) -> DeviceCode {
        match device {
            Device::Cpu => DeviceCode::HOST,
            Device::Cuda(index) => DeviceCode(u16::try_from(index + 1).expect("the GPU exists")),
        }
    }

    #[inline]
    pub(super) fn device(self) -> Device {
        usize::from(self.0).checked_sub(1).map_or(Device::Cpu, Device::Cuda)
    }
}
