//! A user's function as a subject.

use std::sync::atomic::{AtomicBool, Ordering};

use super::arrays::Flat;
use super::settings::Machine;
use crate::class::Class;
use crate::conformance::model::{Call, Outcome, Profile, Scalar, Subject, Value};
use crate::conformance::subjects::native::{host, realise};
use crate::{DType, DynArray, Result};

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
    pub has_returned: AtomicBool,
}

impl Subject for Closure<'_> {
    fn name(&self) -> String {
        "the function".into()
    }

    fn profile(&self) -> Profile {
        let passings = self.passings.iter().map(|passing| format!("with {passing:?} operands"));
        let variants = self.machines.iter().map(Machine::to_string).chain(passings).collect();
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
        let memory = "memory for a test's arrays";
        let arrays: Vec<DynArray> =
            call.arrays().into_iter().map(|x| realise(x).expect(memory)).collect();
        let evaluate = |passing| (self.evaluate)(call, &arrays, passing);
        let result = match self.machines.get(call.variant()) {
            Some(machine) => machine.run(&|| evaluate(Passing::Borrowed)),
            None => evaluate(self.passings[call.variant() - self.machines.len()]),
        };
        match result {
            Ok(value) => {
                self.has_returned.store(true, Ordering::Relaxed);
                let inputs = arrays.iter().map(|x| host(x).expect(memory)).collect();
                Outcome::Returned { value, inputs }
            }
            Err(error) => Outcome::Refused(error.to_string()),
        }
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
