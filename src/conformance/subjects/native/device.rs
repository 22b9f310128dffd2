//! This crate as a subject on a chosen device.

use std::sync::LazyLock;

use super::agreement::{Answer, Fault, require_same};
use super::{Native, evaluate, outcome};
use crate::conformance::model::spec;
use crate::conformance::{Call, Outcome, Profile, Subject, Value};
use crate::program::sequence::Sequence;
use crate::{DType, Device, Result, backend, registry};

pub(super) struct OnDevice(pub Device);

/// Runs a kernel and reads its result, which takes the driver and the compiler.
pub(crate) fn require_usable(device: Device) -> Result<()> {
    backend::to_host(backend::tabulate(device, Sequence::COUNTING, 1, DType::Int64)?).map(drop)
}

/// The devices that the library lists, without a GPU that lacks its compiler.
pub(super) fn usable_devices() -> &'static [Device] {
    static USABLE: LazyLock<Vec<Device>> = LazyLock::new(|| {
        backend::devices().into_iter().filter(|&device| require_usable(device).is_ok()).collect()
    });
    &USABLE
}

impl Subject for OnDevice {
    fn name(&self) -> String {
        Native.name()
    }

    fn claims(&self, function: &str) -> bool {
        Native.claims(function)
    }

    fn profile(&self) -> Profile {
        let mut profile = Profile { device: Some(self.0.to_string()), ..Native.profile() };
        if self.0 != Device::HOST {
            profile.variants.clear();
        }
        profile
    }

    fn call(&self, call: &Call) -> Outcome {
        if self.0 == Device::HOST { Native.call(call) } else { outcome(self.compared(call)) }
    }
}

impl OnDevice {
    fn compared(&self, call: &Call) -> Answer<Outcome> {
        let (device, found) = (self.0, evaluate(call, self.0)?);
        if let Outcome::Returned { value: Value::Array(result), .. } = &found
            && call.placement.is_none()
            && has_same_bits_everywhere(call.function())
        {
            let Ok(Outcome::Returned { value: Value::Array(on_host), .. }) =
                evaluate(call, Device::HOST)
            else {
                return Err(Fault::Disagreement(format!("a result on {device}, and none on cpu")));
            };
            require_same(&format!("the results on {device} and cpu"), result, &on_host)?;
        }
        Ok(found)
    }
}

/// Whether each element of the result is computed apart from the others.
fn has_same_bits_everywhere(function: &str) -> bool {
    let others = ["arange", "astype", "fft.fftfreq", "fft.rfftfreq", "linspace"];
    registry::find(function).is_some()
        || others.contains(&function)
        || spec::entry(function).is_some_and(|entry| entry.chapter == "elementwise")
}
