//! Runs the checks of one function.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use proptest::arbitrary::any;
use proptest::strategy::{BoxedStrategy, Strategy, ValueTree};
use proptest::test_runner::{
    Config, FailurePersistence, FileFailurePersistence, RngAlgorithm, TestCaseError, TestRng,
    TestRunner,
};

use super::definition::{CaseGroup, Cases, Context, Definition, Source};
use super::expect::Expected;
use super::fill::Rng;
use super::mismatch::Mismatch;
use super::shrink;
use crate::DType;
use crate::conformance::model::{
    Call, CheckResult, Failure, Form, HostArray, Outcome, Profile, Status, Subject, Value, Worst,
    snippet, worse,
};

/// After this many crashes and hangs, the rest of a function's checks are skipped.
const CASUALTY_LIMIT: usize = 3;

const SHRINK_ATTEMPTS: usize = 200;

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub seed: u64,
    /// Random cases for each dtype.
    pub cases: u32,
    /// The directory for the seeds of failures.
    pub regressions: Option<PathBuf>,
}

pub(crate) struct Run<'a> {
    settings: &'a Settings,
    subject: &'a dyn Subject,
    profile: &'a Arc<Profile>,
    definition: &'a Definition,
    /// The first call to find the function missing, and each keyword.
    missing: RefCell<BTreeMap<Option<String>, Call>>,
    casualties: Cell<usize>,
}

enum Judgement {
    Pass(Worst),
    Skip(String),
    Fail(Box<Fault>),
}

struct Fault {
    mismatch: Mismatch,
    expected: Expected,
    outcome: Outcome,
    variant: usize,
}

/// What the cases of one check have come to so far.
#[derive(Default)]
struct Tally {
    cases: usize,
    worst: Worst,
    skipped: Option<String>,
    fault: Option<(Call, Box<Fault>)>,
}

impl Tally {
    fn add(&mut self, call: Call, judgement: Judgement) {
        match judgement {
            Judgement::Pass(worst) => {
                self.cases += 1;
                self.worst = worse(self.worst, worst);
            }
            Judgement::Skip(reason) => self.skipped = self.skipped.take().or(Some(reason)),
            Judgement::Fail(fault) => {
                self.cases += 1;
                self.worst = worse(self.worst, fault.mismatch.ulps);
                self.fault = Some((call, fault));
            }
        }
    }
}

impl Run<'_> {
    pub fn run(
        settings: &Settings,
        subject: &dyn Subject,
        profile: &Arc<Profile>,
        definition: &Definition,
    ) -> Vec<CheckResult> {
        let (missing, casualties) = Default::default();
        let run = Run { settings, subject, profile, definition, missing, casualties };
        if !subject.claims(&definition.spec.name) {
            return vec![run.result("exists", Status::Skip("not claimed by the subject".into()))];
        }
        if definition.spec.chapter == "extra" && !profile.strict {
            return vec![run.result("exists", Status::Skip("not in the standard".into()))];
        }
        let mut dtypes = definition.spec.dtypes();
        let has_dtypes = !dtypes.is_empty();
        dtypes.retain(|dtype| profile.dtypes.contains(dtype));
        let mut results = Vec::new();
        for check in &definition.checks {
            if check.per_dtype && has_dtypes {
                results.extend(dtypes.iter().filter_map(|&dtype| run.check(check, Some(dtype))));
            } else {
                results.extend(run.check(check, None));
            }
        }
        for (keyword, call) in run.missing.take() {
            let (check, what) = match &keyword {
                Some(keyword) => (format!("keyword-{keyword}"), format!("keyword `{keyword}`")),
                None => ("exists".into(), "function".into()),
            };
            let Mismatch { basis, message, .. } =
                Mismatch::standard(format!("the {what} is missing"));
            let expected = format!("{}({})", call.function, definition.spec.parameters);
            let example = snippet::program(&call, &profile.module);
            let failure =
                Failure { basis, message, expected, actual: format!("no {what}"), example };
            let result = run.result(&check, Status::Fail(Box::new(failure)));
            if keyword.is_none() {
                return vec![result];
            }
            results.push(result);
        }
        if results.is_empty() {
            let reason = "the subject has none of the function's dtypes".into();
            results.push(run.result("exists", Status::Skip(reason)));
        }
        results
    }

    fn result(&self, check: &str, status: Status) -> CheckResult {
        let function = &self.definition.spec.name;
        CheckResult {
            function,
            check: check.into(),
            dtype: None,
            status,
            cases: 0,
            worst_ulp: None,
        }
    }

    /// Nothing if the check has no case for this dtype and subject.
    fn check(&self, check: &CaseGroup, dtype: Option<DType>) -> Option<CheckResult> {
        if self.missing.borrow().contains_key(&None) {
            return None;
        }
        let spec = self.definition.spec;
        let context = Context {
            spec,
            dtype: dtype.unwrap_or(self.profile.default_real),
            profile: self.profile.clone(),
        };
        let rng =
            Rng::labelled(self.settings.seed, &[&spec.name, check.name, context.dtype.name()]);
        let mut tally = Tally::default();
        match &check.source {
            _ if self.casualties.get() >= CASUALTY_LIMIT => {
                tally.skipped = Some("the function keeps crashing or hanging".into());
            }
            Source::Enumerated(list) => {
                let mut cases = Cases { context: context.clone(), calls: Vec::new(), rng };
                list(&mut cases);
                for call in cases.calls {
                    if let Some(judgement) = self.judge(&context, &call) {
                        tally.add(call, judgement);
                    }
                    if tally.fault.is_some() {
                        break;
                    }
                }
            }
            Source::Drawn(strategy) => tally = self.draw(&context, &strategy(&context), &rng),
        }
        let status = match tally.fault {
            Some((call, fault)) => Status::Fail(Box::new(self.explain(&context, call, fault))),
            None if tally.cases > 0 => Status::Pass,
            None => Status::Skip(tally.skipped?),
        };
        let result = self.result(check.name, status);
        Some(CheckResult { dtype, cases: tally.cases, worst_ulp: tally.worst, ..result })
    }

    /// proptest draws and persists a seed for each case. The case is shrunk here, since proptest's
    /// own loop writes to the terminal when it gives up.
    fn draw(&self, context: &Context, strategy: &BoxedStrategy<Call>, rng: &Rng) -> Tally {
        let file = |directory: &PathBuf| directory.join(format!("{}.txt", context.spec.name));
        let config = Config {
            cases: self.settings.cases,
            max_shrink_iters: 0,
            failure_persistence: self.settings.regressions.as_ref().map(|x| persistence(&file(x))),
            ..Config::default()
        };
        let tally = RefCell::new(Tally::default());
        let ending = runner(config, rng).run(&any::<u64>(), |seed| {
            let mut tree = strategy
                .new_tree(&mut runner(Config::default(), &Rng::new(seed)))
                .map_err(TestCaseError::Fail)?;
            let (call, mut tally) = (tree.current(), tally.borrow_mut());
            let Some(judgement) = self.judge(context, &call) else { return Ok(()) };
            tally.add(call, judgement);
            let Some(smallest) = &mut tally.fault else { return Ok(()) };
            let mut can_move = !smallest.1.is_casualty() && tree.simplify();
            for _ in 0..SHRINK_ATTEMPTS {
                if !can_move {
                    break;
                }
                let call = tree.current();
                can_move = match self.judge(context, &call) {
                    Some(Judgement::Fail(fault)) => {
                        *smallest = (call, fault);
                        !smallest.1.is_casualty() && tree.simplify()
                    }
                    _ => tree.complicate(),
                };
            }
            Err(TestCaseError::fail("differs from the reference"))
        });
        let tally = tally.into_inner();
        match ending {
            // A subject's panics are caught earlier, so this is a fault of the suite.
            Err(error) if tally.fault.is_none() => {
                panic!("the checks of `{}` broke: {error}", context.spec.name)
            }
            _ => tally,
        }
    }

    /// Nothing if the call is not one to put to this subject.
    fn judge(&self, context: &Context, call: &Call) -> Option<Judgement> {
        let dtypes =
            call.leaves().filter_map(|x| x.as_array().map(HostArray::dtype).or(x.as_dtype()));
        if !{ dtypes }.all(|dtype| self.profile.dtypes.contains(&dtype)) {
            return None;
        }
        if call.writes() && self.profile.has_read_only_broadcasts && call.array(0).is_broadcast() {
            return None;
        }
        let is_missing = |keyword: &Option<String>| {
            keyword.as_ref().is_none_or(|name| call.keywords.iter().any(|(key, _)| key == name))
        };
        if self.missing.borrow().keys().any(is_missing) {
            return Some(Judgement::Skip("a keyword is missing".into()));
        }
        let mut expected = (self.definition.reference)(context, call);
        match &expected {
            Expected::Decided(_) | Expected::Open if !self.profile.strict => return None,
            Expected::Array { dtype, .. } if !self.profile.dtypes.contains(dtype) => return None,
            _ => {}
        }
        while self.profile.strict
            && let Expected::Decided(inner) | Expected::OrRefusal(inner) = expected
        {
            expected = *inner;
        }

        let (mut worst, mut accepted) = (None, None);
        for variant in 0..self.profile.variants.len().max(1) {
            let outcome = self.ask(&Call { variant, ..call.clone() });
            let missing = match &outcome {
                Outcome::Skipped(reason) => return Some(Judgement::Skip(reason.clone())),
                Outcome::MissingFunction => Some(None),
                Outcome::MissingKeyword(keyword) => Some(Some(keyword.clone())),
                _ => None,
            };
            if let Some(missing) = missing {
                self.missing.borrow_mut().entry(missing).or_insert_with(|| call.clone());
                return Some(Judgement::Skip("a keyword is missing".into()));
            }
            if accepted.as_ref() == Some(&outcome) {
                continue;
            }
            match assess(call, &expected, &outcome) {
                Ok(error) => (worst, accepted) = (worse(worst, error), Some(outcome)),
                Err(mismatch) => {
                    let fault = Fault { mismatch, expected, outcome, variant };
                    return Some(Judgement::Fail(Box::new(fault)));
                }
            }
        }
        Some(Judgement::Pass(worst))
    }

    fn ask(&self, call: &Call) -> Outcome {
        panic::catch_unwind(AssertUnwindSafe(|| self.subject.call(call))).unwrap_or_else(|cause| {
            let text = cause.downcast_ref::<String>().map(String::as_str);
            let text = text.or(cause.downcast_ref::<&str>().copied()).unwrap_or("no message");
            Outcome::Crashed(format!("panicked: {text}"))
        })
    }

    fn explain(&self, context: &Context, call: Call, fault: Box<Fault>) -> Failure {
        self.casualties.set(self.casualties.get() + usize::from(fault.is_casualty()));
        let attempts = match fault.outcome {
            Outcome::TimedOut => 0,
            Outcome::Crashed(_) => 8,
            _ => SHRINK_ATTEMPTS,
        };
        let kind = |fault: &Fault| (fault.mismatch.basis, std::mem::discriminant(&fault.outcome));
        let original = kind(&fault);
        let still_fails = |call: &Call| match self.judge(context, call) {
            Some(Judgement::Fail(fault)) if kind(&fault) == original => Some(fault),
            _ => None,
        };
        let (call, fault) =
            shrink::minimise(call, fault, self.definition.shrinks, attempts, still_fails);
        let Mismatch { basis, mut message, .. } = fault.mismatch;
        if let Some(variant) = self.profile.variants.get(fault.variant) {
            message = format!("{message} ({variant})");
        }
        let actual = match fault.outcome {
            Outcome::Returned { value, .. } => value.to_string(),
            Outcome::Refused(text) | Outcome::Malformed(text) | Outcome::Crashed(text) => text,
            _ => "no answer".into(),
        };
        let example = snippet::program(&call, &self.profile.module);
        Failure { basis, message, expected: fault.expected.to_string(), actual, example }
    }
}

impl Fault {
    fn is_casualty(&self) -> bool {
        matches!(self.outcome, Outcome::Crashed(_) | Outcome::TimedOut)
    }
}

fn runner(config: Config, rng: &Rng) -> TestRunner {
    let seed: Vec<u8> = (0..4).flat_map(|_| rng.bits().to_le_bytes()).collect();
    TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::ChaCha, &seed))
}

pub(crate) fn persistence(file: &Path) -> Box<dyn FailurePersistence> {
    // proptest wants a path that lives for ever.
    Box::new(FileFailurePersistence::Direct(file.to_string_lossy().into_owned().leak()))
}

fn assess(call: &Call, expected: &Expected, outcome: &Outcome) -> Result<Worst, Mismatch> {
    let first_line = |text: &str| text.lines().next().unwrap_or_default().to_string();
    let complaint = match outcome {
        Outcome::Returned { value, inputs } => {
            let worst =
                if call.form == Form::Overwriting { None } else { expected.compare(value)? };
            let pairs = call.arrays().into_iter().zip(inputs).enumerate();
            for (place, (before, after)) in pairs.skip(usize::from(call.writes())) {
                Expected::exactly(before.clone()).compare(&Value::from(after.clone())).map_err(
                    |Mismatch { message, .. }| {
                        let name = snippet::variable(place);
                        Mismatch::standard(format!("the argument {name} was changed: {message}"))
                    },
                )?;
            }
            return Ok(worst);
        }
        Outcome::Refused(_)
            if matches!(expected, Expected::Refusal | Expected::OrRefusal(_) | Expected::Open) =>
        {
            return Ok(None);
        }
        Outcome::Refused(text) => format!("refused a valid call: {}", first_line(text)),
        Outcome::Malformed(text) => format!("returned something else: {}", first_line(text)),
        Outcome::Crashed(text) => format!("crashed: {}", first_line(text)),
        _ => "did not answer in time".into(),
    };
    Err(Mismatch::standard(complaint))
}
