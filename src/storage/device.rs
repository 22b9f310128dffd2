//! Where elements live.

use std::fmt;

/// Where an array's elements live.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Device {
    /// Main memory.
    #[default]
    Cpu,
}

impl Device {
    pub(crate) const ALL: &[Device] = &[Device::Cpu];
    /// Where Rust code can read and write elements.
    pub(crate) const HOST: Device = Device::Cpu;
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("cpu")
    }
}
