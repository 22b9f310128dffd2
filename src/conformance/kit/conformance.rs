//! The built-in functions' checks, for a function of your own.

use std::any::TypeId;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::arrays::{Arrays, Flat};
use super::gpus::Gpus;
use super::settings::{self, Machine};
use super::strategies::members;
use super::subject::{Closure, Evaluate, Passing};
use super::tolerance::Tolerance;
use crate::class::Class;
use crate::conformance::model::spec::{Entry, ResultRule};
use crate::conformance::model::{ApiVersion, Report, Subject};
use crate::conformance::references::elementwise;
use crate::conformance::references::prelude::*;
use crate::conformance::runner::run::{Run, Settings};
use crate::conformance::subjects::native::{library_scalar, realise};
use crate::registry::Argument;
use crate::{Device, DynArray, Result};

/// A function of your own with its reference, ready for the checks that a built-in has.
///
/// Each check runs on every dtype of the class, at every SIMD level, on one thread and on several,
/// and requires the arguments to stay as they were. A failure is shrunk, and its seed is saved
/// under your package's `proptest-regressions/`. `PROPTEST_RNG_SEED` chooses other random values.
#[must_use = "nothing is checked until `run` is called"]
pub struct Conformance {
    definition: Definition,
    evaluate: Box<Evaluate>,
    class: Class,
    passings: &'static [Passing],
    settings: Settings,
    gpus: Gpus,
}

impl fmt::Debug for Conformance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Conformance").field("class", &self.class).finish_non_exhaustive()
    }
}

impl Conformance {
    /// An elementwise operator of one to three operands, with its formula for one element.
    ///
    /// It meets every layout, lengths around vector widths and past thresholds, special values in
    /// every position, every input if there are at most 65,536, dtypes that promote, scalars, owned
    /// and lazy operands, and operands that it must refuse.
    ///
    /// The formula is given operands of their promoted dtype. The result has that dtype, with
    /// integers wrapped and floats rounded; but it is `bool` if the formula returns a Rust `bool`,
    /// and real if the formula returns an `f64`.
    ///
    /// ```
    /// use xparray::conformance::kit::{Conformance, Tolerance::Exact};
    /// use xparray::{self as xp, class::Class::Integer};
    ///
    /// xp::operator! {
    ///     fn nand(a, b): Integer -> Same { integers => |a, b| !(a & b) }
    /// }
    ///
    /// Conformance::operator(Integer, |[a, b]| nand(a, b), Exact, |[a, b]| !(a.int() & b.int()))
    ///     .run();
    /// ```
    #[track_caller]
    pub fn operator<const N: usize, O: Arrays, S: Into<Scalar> + 'static>(
        class: Class,
        operator: impl Fn([Argument<'_>; N]) -> Result<O> + Sync + 'static,
        tolerance: Tolerance,
        formula: impl Fn([Scalar; N]) -> S + Send + Sync + 'static,
    ) -> Conformance {
        const { assert!(1 <= N && N <= 3, "an operator has one to three operands") };
        let (rule, result): (_, fn(DType) -> DType) = match TypeId::of::<S>() {
            id if id == TypeId::of::<bool>() => (ResultRule::Bool, |_| DType::Bool),
            id if id == TypeId::of::<f64>() && class.contains(DType::Complex64) => {
                (ResultRule::Real, DType::part)
            }
            _ => (ResultRule::Promoted, |dtype| dtype),
        };
        let entry = Entry::unlisted(N, &members(class), rule);
        let formulas = elementwise::one_formula(entry, move |dtype, operands| {
            let value = formula(std::array::from_fn(|place| operands[place])).into();
            tolerance.target(value.cast(result(dtype)))
        });
        let evaluate = move |call: &Call, arrays: &[DynArray], passing| {
            let operands = operands(call, arrays, passing)?.try_into().expect("`N` operands");
            Ok(Flat::of(&operator(operands)?)?.into_value())
        };
        let passings = &[Passing::Owned, Passing::Lazy];
        Conformance::new(elementwise::definition(formulas), Box::new(evaluate), class, passings)
    }

    /// Any function of one array, with a plain implementation.
    ///
    /// It meets 0-d and empty arrays, every layout, lengths around vector widths and past
    /// thresholds, special values, and a NaN in every kind of position. Where the reference gives an
    /// error, the function must give one too.
    ///
    /// ```
    /// use xparray::conformance::kit::{Conformance, Tolerance::Exact};
    /// use xparray::{self as xp, class::Class::Bool};
    ///
    /// Conformance::function(Bool, |x| xp::count_nonzero(x, ..), Exact, |x| {
    ///     Ok(x.astype::<i64>()?.as_ndarray()?.sum())
    /// })
    /// .run();
    /// ```
    #[track_caller]
    pub fn function<O: Arrays, E: Arrays>(
        class: Class,
        function: impl Fn(&DynArray) -> Result<O> + Sync + 'static,
        tolerance: Tolerance,
        reference: impl Fn(&DynArray) -> Result<E> + Send + Sync + 'static,
    ) -> Conformance {
        let reference = Box::new(move |x: &DynArray| Flat::of(&reference(x)?));
        let evaluate = move |_: &Call, arrays: &[DynArray], _| {
            Ok(Flat::of(&function(&arrays[0])?)?.into_value())
        };
        Conformance::new(of_one_array(class, tolerance, reference), Box::new(evaluate), class, &[])
    }

    #[track_caller]
    fn new(
        definition: Definition,
        evaluate: Box<Evaluate>,
        class: Class,
        passings: &'static [Passing],
    ) -> Conformance {
        let regressions = Some(settings::regressions(""));
        let settings = Settings {
            seed: settings::seed(),
            regressions,
            shows_first_only: true,
            ..Settings::default()
        };
        Conformance { definition, evaluate, class, passings, settings, gpus: Gpus::default() }
    }

    /// Names the GPUs on which the function must run and pass. By default it is checked on every
    /// GPU of the machine, except where it gives an error or a panic there.
    ///
    /// ```
    /// # use xparray::conformance::kit::{Conformance, Tolerance::Exact};
    /// # use xparray::{self as xp, class::Class::Bool};
    /// Conformance::operator(Bool, |[x]| xp::logical_not(x), Exact, |[x]| x.int() == 0)
    ///     .devices(xp::info::devices())
    ///     .run();
    /// ```
    pub fn devices(self, devices: impl IntoIterator<Item = Device>) -> Conformance {
        Conformance { gpus: Gpus::named(devices), ..self }
    }

    /// Sets the number of random cases for each dtype, by default 20. Enumerated cases always run.
    ///
    /// ```
    /// # use xparray::conformance::kit::Conformance;
    /// let thorough = |checks: Conformance| checks.cases(500);
    /// ```
    pub fn cases(mut self, cases: u32) -> Conformance {
        self.settings.cases = cases;
        self
    }

    /// Keeps the seeds of failures in another directory, or nowhere.
    ///
    /// ```
    /// # use xparray::conformance::kit::Conformance;
    /// let forgetful = |checks: Conformance| checks.regressions(None);
    /// ```
    pub fn regressions(mut self, directory: Option<PathBuf>) -> Conformance {
        self.settings.regressions = directory;
        self
    }

    /// Runs every check.
    ///
    /// # Panics
    ///
    /// If a check fails, with the first failure in full and the names of the others; or if the
    /// function refuses every input.
    ///
    /// ```
    /// # use xparray::conformance::kit::{Conformance, Tolerance::Exact};
    /// # use xparray::{self as xp, class::Class::Bool};
    /// Conformance::operator(Bool, |[x]| xp::logical_not(x), Exact, |[x]| x.int() == 0).run();
    /// ```
    #[track_caller]
    pub fn run(&self) {
        let Conformance { definition, evaluate, class, passings, settings, gpus } = self;
        let (machines, gpus, has_returned) = (Machine::all(), gpus.open(), false.into());
        let subject = Closure { evaluate, class: *class, machines, passings, gpus, has_returned };
        let results = Run::run(settings, &subject, &Arc::new(subject.profile()), definition);
        let (api_version, seed) = (ApiVersion::LATEST, settings.seed);
        let report = Report { subject: subject.name(), device: None, api_version, seed, results };
        let names = report.failures().map(|(result, _)| match result.dtype {
            Some(dtype) => format!("{} {dtype}", result.check),
            None => result.check.clone(),
        });
        let names: Vec<String> = names.collect();
        if let Some((_, failure)) = report.failures().next() {
            panic!("the check `{}` failed: {failure}failed checks: {}", names[0], names.join(", "));
        }
        assert!(subject.has_returned.into_inner(), "the checks failed: every input was refused");
    }
}

fn operands<'a>(
    call: &Call,
    arrays: &'a [DynArray],
    passing: Passing,
) -> Result<Vec<Argument<'a>>> {
    let mut arrays = arrays.iter();
    let operand = |value: &Value| {
        Ok(match (value, passing) {
            (Value::Scalar(scalar), _) => library_scalar(*scalar).into(),
            (Value::Array(x), Passing::Owned) => realise(x)?.into(),
            (_, Passing::Lazy) => arrays.next().expect("an array for each").lazy().into(),
            _ => arrays.next().expect("an array for each").into(),
        })
    };
    call.args().iter().map(operand).collect()
}

type PlainFunction = dyn Fn(&DynArray) -> Result<Flat> + Send + Sync;

fn of_one_array(class: Class, tolerance: Tolerance, reference: Box<PlainFunction>) -> Definition {
    let entry = Entry::unlisted(1, &members(class), ResultRule::Other);
    let definition = Definition::new(entry, move |_, call| {
        let x = realise(&call.array(0).laid_out(Layout::Contiguous));
        match x.and_then(|x| reference(&x)).map(|flat| flat.arrays) {
            Ok(arrays) if arrays.len() == 1 => tolerance.expected(&arrays[0]),
            Ok(arrays) => Expected::Tuple(arrays.iter().map(|x| tolerance.expected(x)).collect()),
            Err(_) => Expected::Refusal,
        }
    });
    let nan_positions = |g: &mut Cases| needles(g, samples::moderate, f64::NAN.into(), alone);
    ArrayCases::new(samples::moderate, alone)
        .checks(definition)
        .float_cases("nan-positions", nan_positions)
}
