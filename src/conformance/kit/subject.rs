//! A user's function as a subject.

use std::sync::atomic::{AtomicBool, Ordering};

use super::arrays::Flat;
use super::gpus::Gpu;
use super::settings::Machine;
use crate::class::Class;
use crate::conformance::model::{Call, Outcome, Profile, Scalar, Subject, Value};
use crate::conformance::subjects::native::{host, outcome_of, realise_on};
use crate::{DType, Device, DynArray, Result};

/// How an operator is given its arrays. Each takes another path through its kernels.
#[derive(Clone, Copy, Debug)]
pub(super) enum Passing {
    Borrowed,
    Owned,
    Lazy,
}

/// Makes a call, given the library's array for each of the call's own.
pub(super) type Evaluate = dyn Fn(&Call, &[DynArray], Passing) -> Result<Value> + Sync;

pub(super) struct Closure<'a> {
    pub evaluate: &'a Evaluate,
    pub class: Class,
    /// A variant for each, with borrowed arrays.
    pub machines: Vec<Machine>,
    /// A further variant for each.
    pub passings: &'static [Passing],
    /// And for each of these, with borrowed arrays.
    pub gpus: Vec<Gpu>,
    pub has_returned: AtomicBool,
}

impl Subject for Closure<'_> {
    fn name(&self) -> String {
        "the function".into()
    }

    fn profile(&self) -> Profile {
        let passings = self.passings.iter().map(|passing| format!("with {passing:?} operands"));
        let gpus = self.gpus.iter().map(|gpu| format!("on {}", gpu.device));
        let variants =
            self.machines.iter().map(Machine::to_string).chain(passings).chain(gpus).collect();
        Profile { dtypes: DType::ALL.to_vec(), strict: true, variants, ..Profile::default() }
    }

    fn call(&self, call: &Call) -> Outcome {
        // The class may be only part of what the function takes.
        let is_inside = |value: &Value| match value {
            Value::Array(x) => self.class.contains(x.dtype()),
            Value::Scalar(Scalar::Complex(_)) => self.class.contains(DType::Complex64),
            _ => true,
        };
        if !call.args().iter().all(is_inside) {
            return Outcome::Skipped("outside the class".into());
        }
        let on_host = |passing| self.answer(call, Device::HOST, passing);
        let variant = call.variant();
        let result = if let Some(machine) = self.machines.get(variant) {
            machine.run(&|| on_host(Passing::Borrowed))
        } else if let Some(&passing) = self.passings.get(variant - self.machines.len()) {
            on_host(passing)
        } else {
            let gpu = &self.gpus[variant - self.machines.len() - self.passings.len()];
            gpu.attempt(|| self.answer(call, gpu.device, Passing::Borrowed))
                .unwrap_or_else(|| on_host(Passing::Borrowed))
        };
        result.unwrap_or_else(outcome_of)
    }
}

impl Closure<'_> {
    fn answer(&self, call: &Call, device: Device, passing: Passing) -> Result<Outcome> {
        let arrays = call.arrays().into_iter().map(|x| realise_on(x, device));
        let arrays: Vec<DynArray> = arrays.collect::<Result<_>>()?;
        let value = (self.evaluate)(call, &arrays, passing)?;
        self.has_returned.store(true, Ordering::Relaxed);
        Ok(Outcome::Returned { value, inputs: arrays.iter().map(host).collect::<Result<_>>()? })
    }
}

impl Flat {
    /// One array as it is, and any other number as a tuple.
    pub(super) fn into_value(mut self) -> Value {
        match self.arrays.len() {
            1 => self.arrays.pop_front().into(),
            _ => Vec::from(self.arrays).into(),
        }
    }
}
