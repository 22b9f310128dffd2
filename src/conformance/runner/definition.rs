//! What each function contributes to the suite: cases, a strategy and a reference.

use std::ops::Deref;
use std::sync::Arc;

use proptest::strategy::{BoxedStrategy, Strategy};

use super::expect::Expected;
use super::fill::{Fill, Rng};
use crate::DType;
use crate::conformance::model::dtypes::{Kind, Traits};
use crate::conformance::model::layout::Layout;
use crate::conformance::model::spec::{self, Entry, ResultRule};
use crate::conformance::model::{Call, HostArray, Profile};

type Reference = dyn Fn(&Context, &Call) -> Expected + Send + Sync;
type Enumerate = dyn Fn(&mut Cases) + Send + Sync;
type Draw = dyn Fn(&Context) -> BoxedStrategy<Call> + Send + Sync;

/// The checks of one function, and the reference that judges all of them.
pub(crate) struct Definition {
    pub(crate) spec: &'static Entry,
    pub(crate) reference: Box<Reference>,
    pub(crate) checks: Vec<CaseGroup>,
    pub(crate) shrinks: bool,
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
    /// `reference` says what any call should give, from the call alone.
    pub fn new(
        function: &str,
        reference: impl Fn(&Context, &Call) -> Expected + Send + Sync + 'static,
    ) -> Definition {
        let spec =
            spec::entry(function).unwrap_or_else(|| panic!("`{function}` has no entry in spec/"));
        Definition { spec, reference: Box::new(reference), checks: Vec::new(), shrinks: false }
    }

    /// Adds a check whose cases are listed once for each dtype that the function allows.
    pub fn cases(
        self,
        name: &'static str,
        list: impl Fn(&mut Cases) + Send + Sync + 'static,
    ) -> Definition {
        self.check(name, true, Source::Enumerated(Box::new(list)))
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

    /// Lets a failure shrink by shortening axes and simplifying elements. Axes of equal length
    /// at the same place from the end shorten together. The reference must cope with the result,
    /// if only by answering [`Expected::Open`].
    pub fn shrinks(self) -> Definition {
        Definition { shrinks: true, ..self }
    }

    fn check(mut self, name: &'static str, per_dtype: bool, source: Source) -> Definition {
        self.checks.push(CaseGroup { name, per_dtype, source });
        self
    }
}

/// The function, dtype and subject being checked.
#[derive(Clone, Debug)]
pub(crate) struct Context {
    pub spec: &'static Entry,
    /// The dtype that cases should be about. A reference takes dtypes from the call instead.
    pub dtype: DType,
    pub profile: Arc<Profile>,
}

impl Context {
    /// A call of the function, with no arguments yet.
    pub fn call(&self) -> Call {
        Call::new(&self.spec.name)
    }

    /// The function's error bound for this subject and a result of `dtype`; 0 if it has none.
    pub fn bound(&self, dtype: DType) -> f64 {
        let complex = self.spec.complex_bound.filter(|_| dtype.kind() == Kind::Complex);
        let bound = complex.or(self.spec.bound);
        bound.map_or(0.0, |bound| if self.profile.strict { bound.tight } else { bound.fair })
    }

    /// The allowed dtypes that promote with this one, itself included.
    pub fn partners(&self) -> Vec<DType> {
        let promotes = |&other: &DType| spec::promote(self.dtype, other).is_some();
        self.spec.dtypes().into_iter().filter(promotes).collect()
    }

    /// The result's dtype by the rule in `spec/`, for arguments that promote to `promoted`.
    pub fn result_dtype(&self, promoted: DType) -> DType {
        let narrow = promoted.size() < self.profile.default_int.size();
        match (self.spec.result, promoted.kind()) {
            (ResultRule::Bool, _) => DType::Bool,
            (ResultRule::Real, _) => promoted.part(),
            (ResultRule::Complex, _) => promoted.complexified(),
            (ResultRule::Index, _) => self.profile.default_index,
            (ResultRule::Accumulator, Kind::Bool | Kind::Signed) if narrow => {
                self.profile.default_int
            }
            (ResultRule::Accumulator, Kind::Unsigned) if narrow => match self.profile.default_int {
                DType::Int32 => DType::UInt32,
                _ => DType::UInt64,
            },
            _ => promoted,
        }
    }
}

/// Collects the cases of one check. It dereferences to the [`Context`].
pub(crate) struct Cases {
    pub(crate) context: Context,
    pub(crate) calls: Vec<Call>,
    /// Seeded from the run's seed, the function, the check and the dtype.
    pub rng: Rng,
}

impl Deref for Cases {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.context
    }
}

impl Cases {
    /// Adds a case. One that uses a dtype which the subject lacks is left out.
    pub fn push(&mut self, call: Call) {
        self.calls.push(call);
    }

    /// Adds the case once for each of `layouts`, with all of its arrays in that layout.
    pub fn push_in(&mut self, layouts: &[Layout], call: &Call) {
        for &layout in layouts {
            self.push(call.map_arrays(|_, array| array.laid_out(layout)));
        }
    }

    /// A seeded array of the dtype being checked.
    pub fn array(&self, shape: &[usize], fill: Fill) -> HostArray {
        self.array_of(self.dtype, shape, fill)
    }

    pub fn array_of(&self, dtype: DType, shape: &[usize], fill: Fill) -> HostArray {
        fill.array(dtype, shape, &self.rng)
    }
}
