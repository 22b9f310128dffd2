//! Judges a Python namespace through worker processes.
//!
//! ```no_run
//! use xparray::conformance::{Suite, python::Python};
//!
//! let numpy = Python::start("python3", "numpy")?;
//! println!("{}", Suite::new().only(["add"]).run(&numpy));
//! # Ok::<(), std::io::Error>(())
//! ```

mod namespace;
mod process;
mod wire;

use std::ffi::{OsStr, OsString};
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use self::namespace::Namespace;
use self::process::{Loss, Process};
use self::wire::Start;
use crate::conformance::model::{Call, HostArray, Outcome, Profile, Subject, snippet};

/// How long importing the module may take.
const IMPORT_TIMEOUT: Duration = Duration::from_secs(180);

/// An importable Array API namespace as a [`Subject`].
///
/// Each function being checked has an interpreter of its own, and one that crashes or hangs is
/// replaced. The interpreter must be Python 3.9 or later, and needs no package but the subject.
#[derive(Debug)]
pub struct Python {
    interpreter: OsString,
    device: Option<String>,
    namespace: Namespace,
    profile: Profile,
    timeout: Duration,
    idle: Mutex<Vec<Idle>>,
}

/// A worker, and the function that it is kept for. A library may cache what it has compiled for one.
type Idle = (Option<&'static str>, Process);

impl Python {
    /// Starts `interpreter` and imports `module`.
    ///
    /// ```
    /// use xparray::conformance::python::Python;
    /// assert!(Python::start("no-such-python", "numpy").is_err());
    /// ```
    ///
    /// # Errors
    ///
    /// If the interpreter does not start, or the module cannot be imported or has no `asarray`
    /// or no dtype.
    pub fn start(interpreter: impl AsRef<OsStr>, module: &str) -> io::Result<Python> {
        Python::new(interpreter.as_ref().to_owned(), module, None)
    }

    /// As [`start`](Python::start), to judge the module on one of its devices. The name is looked
    /// for among those that the inspection API lists, and else passed as a string.
    ///
    /// ```no_run
    /// # use xparray::conformance::python::Python;
    /// let torch = Python::start_on("python3", "array_api_compat.torch", "cuda")?;
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Also if an array cannot be put on the device and read back.
    pub fn start_on(
        interpreter: impl AsRef<OsStr>,
        module: &str,
        device: &str,
    ) -> io::Result<Python> {
        Python::new(interpreter.as_ref().to_owned(), module, Some(device.into()))
    }

    fn new(interpreter: OsString, module: &str, device: Option<String>) -> io::Result<Python> {
        let (process, namespace) = launch(&interpreter, module, device.as_deref())?;
        let profile = namespace.profile(module);
        if profile.dtypes.is_empty() {
            return Err(io::Error::other(format!(
                "`{module}` is not an Array API namespace: it needs `asarray` and a dtype such as \
                 `float64`"
            )));
        }
        let (timeout, idle) = (Duration::from_secs(15), Mutex::new(vec![(None, process)]));
        Ok(Python { interpreter, device, namespace, profile, timeout, idle })
    }

    /// Sets how long one call may take before it counts as a hang: 15 seconds unless changed.
    ///
    /// ```no_run
    /// # use {std::time::Duration, xparray::conformance::python::Python};
    /// let jax = Python::start("python3", "jax.numpy")?.timeout(Duration::from_secs(60));
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn timeout(self, timeout: Duration) -> Python {
        Python { timeout, ..self }
    }

    /// Sets [`Profile::compiles_each_shape`], which is on for JAX unless changed.
    ///
    /// ```no_run
    /// # use xparray::conformance::python::Python;
    /// let thorough = Python::start("python3", "jax.numpy")?.compiles_each_shape(false);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn compiles_each_shape(mut self, compiles: bool) -> Python {
        self.profile.compiles_each_shape = compiles;
        self
    }

    /// The devices that the library lists, but whose arrays cannot be made or read.
    ///
    /// ```no_run
    /// # use xparray::conformance::python::Python;
    /// let torch = Python::start("python3", "array_api_compat.torch")?;
    /// assert_eq!(torch.unusable_devices(), ["meta"]);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn unusable_devices(&self) -> &[String] {
        &self.namespace.unusable_devices
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Idle>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn evaluate(&self, call: &Call, statement: &str) -> Outcome {
        let owner = Some(call.function());
        let idle = {
            let mut idle = self.idle();
            let place_of = |wanted| idle.iter().position(|(owner, _)| *owner == wanted);
            place_of(owner).or(place_of(None)).map(|place| idle.swap_remove(place).1)
        };
        let (module, device) = (&self.profile.module, self.device.as_deref());
        let fresh = || launch(&self.interpreter, module, device).map(|(process, _)| process);
        let mut process = match idle.map_or_else(fresh, Ok) {
            Ok(process) => process,
            Err(error) => return Outcome::Crashed(error.to_string()),
        };
        let reply = match process.ask(wire::request(call, statement, self.timeout), self.timeout) {
            Ok(reply) => reply,
            Err(Loss::Ended(how)) => return Outcome::Crashed(how),
            Err(Loss::TimedOut) => return Outcome::TimedOut,
        };
        let Some(outcome) = wire::outcome(call, &reply) else {
            return Outcome::Crashed("the interpreter's reply is garbled".into());
        };
        self.idle().push((owner, process));
        outcome
    }
}

impl Subject for Python {
    fn name(&self) -> String {
        format!("{} {}", self.profile.module, self.namespace.version).trim_end().into()
    }

    fn call(&self, call: &Call) -> Outcome {
        let outcome = self.evaluate(call, &snippet::statement(call, &self.profile));
        // A fault in `asarray` or in slicing is not one of every function that is given its work.
        if has_other_inputs(call, &outcome, usize::from(call.writes()))
            && has_other_inputs(call, &self.evaluate(call, "result = None"), 0)
        {
            return Outcome::Skipped("the subject builds an argument wrongly".into());
        }
        outcome
    }

    /// The standard makes `linalg` and `fft` optional, each as a whole.
    fn claims(&self, function: &str) -> bool {
        let is_present = |name| self.namespace.extensions.iter().any(|present| present == name);
        match function.split_once('.') {
            Some((extension @ ("linalg" | "fft"), _)) => is_present(extension),
            _ => true,
        }
    }

    fn profile(&self) -> Profile {
        self.profile.clone()
    }

    fn finish(&self, function: &str, is_spoilt: bool) {
        let mut idle = self.idle();
        idle.retain(|(owner, _)| !(is_spoilt && *owner == Some(function)));
        idle.iter_mut().filter(|(owner, _)| *owner == Some(function)).for_each(|x| x.0 = None);
    }
}

/// Whether an argument after the first `skipped` came back other than the call gave it.
fn has_other_inputs(call: &Call, outcome: &Outcome, skipped: usize) -> bool {
    let Outcome::Returned { inputs, .. } = outcome else { return false };
    let differs = |(sent, now): (&HostArray, &HostArray)| !sent.same(now);
    call.arrays().into_iter().zip(inputs).skip(skipped).any(differs)
}

fn launch(
    interpreter: &OsStr,
    module: &str,
    device: Option<&str>,
) -> io::Result<(Process, Namespace)> {
    let program = interpreter.display();
    let mut process = Process::spawn(interpreter, module, device).map_err(|error| {
        io::Error::new(error.kind(), format!("cannot start the interpreter `{program}`: {error}"))
    })?;
    let cause = match process.receive(IMPORT_TIMEOUT) {
        Ok(reply) => match serde_json::from_slice(&reply.json) {
            Ok(Start::Ready(namespace)) => return Ok((process, *namespace)),
            Ok(Start::Failed(cause)) => cause,
            Ok(Start::UnusableDevice(cause)) => {
                let device = device.unwrap_or_default();
                let message = format!("`{module}` cannot use the device `{device}`: {cause}");
                return Err(io::Error::other(message));
            }
            Err(error) => format!("the reply is garbled: {error}"),
        },
        Err(Loss::Ended(how)) => how,
        Err(Loss::TimedOut) => format!("no answer in {} seconds", IMPORT_TIMEOUT.as_secs()),
    };
    Err(io::Error::other(format!("`{program}` cannot import the module `{module}`: {cause}")))
}
