//! What each function contributes to the suite: cases, a strategy and a reference.

use proptest::strategy::{BoxedStrategy, Strategy};

use super::cases::Cases;
use super::context::Context;
use super::expect::Expected;
use crate::conformance::model::spec::Entry;
use crate::conformance::model::{Call, Traits};

type Reference = dyn Fn(&Context, &Call) -> Expected + Send + Sync;
type Enumerate = dyn Fn(&mut Cases) + Send + Sync;
type Draw = dyn Fn(&Context) -> BoxedStrategy<Call> + Send + Sync;

/// The checks of one function, and the reference that judges all of them.
pub(crate) struct Definition {
    pub(crate) spec: &'static Entry,
    pub(crate) reference: Box<Reference>,
    pub(crate) checks: Vec<CaseGroup>,
}

/// A named group of cases. It gets one result for each dtype, and stops at its first failure.
pub(crate) struct CaseGroup {
    pub name: &'static str,
    pub per_dtype: bool,
    pub source: Source,
}

pub(crate) enum Source {
    Enumerated(Box<Enumerate>),
    Drawn(Box<Draw>),
}

impl Definition {
    /// `reference` says what any call should give, from the call alone. A failure shrinks by
    /// shortening axes and simplifying elements, and the reference must cope with the result, if
    /// only by answering [`Expected::Open`].
    pub fn new(
        spec: &'static Entry,
        reference: impl Fn(&Context, &Call) -> Expected + Send + Sync + 'static,
    ) -> Definition {
        Definition { spec, reference: Box::new(reference), checks: Vec::new() }
    }

    /// Adds a check whose cases are listed once for each dtype that the function allows.
    pub fn cases(
        self,
        name: &'static str,
        list: impl Fn(&mut Cases) + Send + Sync + 'static,
    ) -> Definition {
        self.check(name, true, Source::Enumerated(Box::new(list)))
    }

    /// As [`cases`](Definition::cases), for the floating dtypes alone.
    pub fn float_cases(
        self,
        name: &'static str,
        list: impl Fn(&mut Cases) + Send + Sync + 'static,
    ) -> Definition {
        self.cases(name, move |g| {
            if g.dtype.is_float() {
                list(g)
            }
        })
    }

    /// Adds a check that belongs to no dtype. Its `dtype` is the default real one.
    pub fn once(
        self,
        name: &'static str,
        list: impl Fn(&mut Cases) + Send + Sync + 'static,
    ) -> Definition {
        self.check(name, false, Source::Enumerated(Box::new(list)))
    }

    /// Adds the check named `random`, with cases that proptest draws for each dtype.
    pub fn drawn<S: Strategy<Value = Call> + 'static>(
        self,
        strategy: impl Fn(&Context) -> S + Send + Sync + 'static,
    ) -> Definition {
        self.check("random", true, Source::Drawn(Box::new(move |cx| strategy(cx).boxed())))
    }

    fn check(mut self, name: &'static str, per_dtype: bool, source: Source) -> Definition {
        self.checks.push(CaseGroup { name, per_dtype, source });
        self
    }
}
