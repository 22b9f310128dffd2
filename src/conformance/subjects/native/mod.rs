//! This crate as a subject. No other part of the suite calls the library.

mod agreement;
mod array_object;
mod arrays;
mod device;
mod elementwise;
mod table;

use agreement::{Answer, Fault};
use arrays::Args;
pub(crate) use arrays::{host, library_scalar, realise, realise_on};
pub(crate) use device::require_usable;

use crate::conformance::{Call, Form, Outcome, Profile, Subject};
use crate::{DType, Device, Error, ErrorKind, Result, dynamic, simd};

/// This crate, held to its tight bounds and decided behaviours at every SIMD level of the machine.
///
/// ```
/// use xparray::conformance::{Native, Suite};
///
/// let report = Suite::new().only(["logical_or"]).run(&Native);
/// assert!(report.passed(), "{report}");
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Native;

impl Native {
    /// This crate on one device. Operands are put there, and results must stay there. On a GPU,
    /// elementwise results must also have the CPU's bits.
    ///
    /// ```
    /// use xparray::Device;
    /// use xparray::conformance::{Native, Suite};
    ///
    /// let report = Suite::new().only(["logical_not"]).run(&Native::on(Device::Cpu)?);
    /// assert_eq!(report.device.as_deref(), Some("cpu"));
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the device cannot be used.
    pub fn on(device: Device) -> Result<impl Subject> {
        require_usable(device).map(|()| device::OnDevice(device))
    }
}

impl Subject for Native {
    fn name(&self) -> String {
        concat!("xparray ", env!("CARGO_PKG_VERSION")).into()
    }

    fn claims(&self, function: &str) -> bool {
        (cfg!(feature = "linalg") || !function.starts_with("linalg."))
            && (cfg!(feature = "fft") || !function.starts_with("fft."))
            && (cfg!(feature = "random") || !function.starts_with("random."))
    }

    fn profile(&self) -> Profile {
        let variants = simd::levels().iter().map(ToString::to_string).collect();
        let dtypes = DType::ALL.to_vec();
        let own = Profile { dtypes, strict: true, shows_memory: true, ..Profile::default() };
        let on = |device: &Device| Profile { device: Some(device.to_string()), ..own.clone() };
        Profile {
            variants,
            listed_devices: device::usable_devices().iter().map(on).collect(),
            ..own
        }
    }

    fn call(&self, call: &Call) -> Outcome {
        simd::with_level(simd::levels()[call.variant()], || outcome(evaluate(call, Device::HOST)))
    }
}

fn outcome(answer: Answer<Outcome>) -> Outcome {
    answer.unwrap_or_else(|fault| match fault {
        Fault::Refused(error) => outcome_of(error),
        Fault::Disagreement(message) => Outcome::Malformed(message),
    })
}

pub(crate) fn outcome_of(error: Error) -> Outcome {
    match error.kind() {
        // This must not pass for the refusal that a case expects.
        ErrorKind::Device => Outcome::Malformed(format!("an error of the device: {error}")),
        _ => Outcome::Refused(error.to_string()),
    }
}

fn evaluate(call: &Call, device: Device) -> Answer<Outcome> {
    let args = Args::new(call, device)?;
    let value = match dynamic::find(call.function()) {
        Some(function) => match (function.operator(), call.form()) {
            (Some(operator), Form::Operator | Form::InPlace) => elementwise::call(&args, operator)?,
            _ => table::call(&args, function)?,
        },
        None => match array_object::call(&args)? {
            Some(value) => value,
            None => return Ok(Outcome::MissingFunction),
        },
    };
    Ok(Outcome::Returned { value, inputs: args.arrays().iter().map(host).collect::<Result<_>>()? })
}
