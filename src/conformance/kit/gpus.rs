//! The GPUs on which a function must agree with the CPU.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::conformance::runner::search::panic_message;
use crate::conformance::subjects::native::require_usable;
use crate::{Device, Result, info};

/// By default every GPU of the machine, as far as the function runs there.
#[derive(Default)]
pub(super) struct Gpus(Option<Vec<Device>>);

impl Gpus {
    /// The function must run on each of these.
    pub fn named(devices: impl IntoIterator<Item = Device>) -> Gpus {
        Gpus(Some(Vec::from_iter(devices)))
    }

    #[track_caller]
    pub fn open(&self) -> Vec<Gpu> {
        let mut devices = self.0.clone().unwrap_or_else(info::devices);
        devices.retain(|&device| device != Device::HOST);
        let is_required = self.0.is_some();
        for &device in devices.iter().filter(|_| is_required) {
            if let Err(error) = require_usable(device) {
                panic!("the check could not run on {device}: {error}");
            }
        }
        devices.into_iter().map(|device| Gpu { device, is_required, noted: Once::new() }).collect()
    }
}

pub(super) struct Gpu {
    pub device: Device,
    pub is_required: bool,
    noted: Once,
}

impl Gpu {
    /// Nothing if the work fails on a GPU that was not asked for. Any error or panic counts, since a
    /// function may unwrap or reword the library's.
    pub fn attempt<T>(&self, work: impl FnOnce() -> Result<T>) -> Option<Result<T>> {
        if self.is_required {
            return Some(work());
        }
        let why = match panic::catch_unwind(AssertUnwindSafe(work)) {
            Ok(Ok(result)) => return Some(Ok(result)),
            Ok(Err(error)) => error.to_string(),
            Err(cause) => panic_message(cause),
        };
        let device = self.device;
        self.noted.call_once(|| eprintln!("note: not comparing what fails on {device}: {why}"));
        None
    }
}
