//! Runs the checks of one function.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;

use super::assess::assess;
use super::cases::Cases;
use super::context::Context;
use super::definition::{CaseGroup, Definition, Source};
use super::expect::Expected;
use super::mismatch::Mismatch;
use super::search::{Search, panic_message};
use super::shrink::{self, Elements};
use crate::DType;
use crate::conformance::model::{
    Call, CheckResult, Failure, HostArray, Outcome, Profile, Status, Subject, Value, Worst,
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
    /// The dtypes whose checks are run.
    pub dtypes: Vec<DType>,
    /// One dtype for each function, and one case for each check.
    pub is_quick: bool,
    /// Only a function's first failure will be shown, and a crash is no worse than a panic. So that
    /// failure is shrunk thoroughly, and the others not at all.
    pub shows_first_only: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        let dtypes = DType::ALL.to_vec();
        Settings {
            seed: 0,
            cases: 20,
            regressions: None,
            dtypes,
            is_quick: false,
            shows_first_only: false,
        }
    }
}

pub(crate) struct Run<'a> {
    settings: &'a Settings,
    subject: &'a dyn Subject,
    profile: &'a Arc<Profile>,
    definition: &'a Definition,
    /// The first call to find the function missing, and each keyword.
    missing: RefCell<BTreeMap<Option<String>, Call>>,
    casualties: Cell<usize>,
    has_failed: Cell<bool>,
}

enum Judgement {
    Pass(Worst),
    Skip(String),
    Fail(Box<Fault>),
}

impl Judgement {
    fn into_fault(self) -> Option<Box<Fault>> {
        if let Judgement::Fail(fault) = self { Some(fault) } else { None }
    }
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
    /// Counts a case, and hands back its fault.
    fn add(&mut self, judgement: Option<Judgement>) -> Option<Box<Fault>> {
        let (error, fault) = match judgement? {
            Judgement::Pass(worst) => (worst, None),
            Judgement::Fail(fault) => (fault.mismatch.ulps, Some(fault)),
            Judgement::Skip(reason) => {
                self.skipped.get_or_insert(reason);
                return None;
            }
        };
        self.cases += 1;
        self.worst = worse(self.worst, error);
        fault
    }
}

impl Run<'_> {
    pub fn run(
        settings: &Settings,
        subject: &dyn Subject,
        profile: &Arc<Profile>,
        definition: &Definition,
    ) -> Vec<CheckResult> {
        let (missing, casualties, has_failed) = Default::default();
        let run = Run { settings, subject, profile, definition, missing, casualties, has_failed };
        if !subject.claims(&definition.spec.name) {
            return vec![run.result("exists", Status::Skip("not claimed by the subject".into()))];
        }
        if definition.spec.chapter == "extra" && !profile.strict {
            return vec![run.result("exists", Status::Skip("not in the standard".into()))];
        }
        let mut dtypes = definition.spec.dtypes();
        let has_dtypes = !dtypes.is_empty();
        dtypes.retain(|dtype| profile.dtypes.contains(dtype));
        let is_possible = !has_dtypes || !dtypes.is_empty();
        dtypes.retain(|dtype| settings.dtypes.contains(dtype));
        if settings.is_quick && !dtypes.is_empty() {
            dtypes = vec![dtypes[run.pick(&definition.spec.name, dtypes.len())]];
        }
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
            let example = snippet::program(&call, profile);
            let failure =
                Failure { basis, message, expected, actual: format!("no {what}"), example };
            let result = run.result(&check, Status::Fail(Box::new(failure)));
            if keyword.is_none() {
                return vec![result];
            }
            results.push(result);
        }
        if results.is_empty() {
            let reason = match is_possible && dtypes.is_empty() {
                true => "none of the function's dtypes was chosen",
                false => "the subject has none of the function's dtypes",
            };
            results.push(run.result("exists", Status::Skip(reason.into())));
        }
        results
    }

    /// A place among `count`, which follows from the seed and the label.
    fn pick(&self, label: &str, count: usize) -> usize {
        let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (label.bytes().fold(self.settings.seed, mix) >> 32) as usize % count.max(1)
    }

    /// The call with the keyword `device`, if nothing else would put its result on the chosen one.
    fn placed<'c>(&self, call: &'c Call) -> Cow<'c, Call> {
        let is_needed = self.profile.device.is_some()
            && self.definition.spec.parameters.contains("device=")
            && call.get("device").is_none()
            && call.arrays().is_empty();
        match is_needed {
            true => Cow::Owned(call.without("device").kw("device", Value::Device)),
            false => Cow::Borrowed(call),
        }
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
        let tally = match self.casualties.get() {
            CASUALTY_LIMIT.. => {
                let skipped = Some("the function keeps crashing or hanging".into());
                Tally { skipped, ..Tally::default() }
            }
            // A subject's panics are caught earlier, so this is a fault of the suite.
            _ => self.tally(check, &context).unwrap_or_else(|error| {
                panic!("the check `{}` of `{}` broke: {error}", check.name, spec.name)
            }),
        };
        let status = match tally.fault {
            Some((call, fault)) => Status::Fail(Box::new(self.explain(&context, call, fault))),
            None if tally.cases > 0 => Status::Pass,
            None => Status::Skip(tally.skipped?),
        };
        let result = self.result(check.name, status);
        Some(CheckResult { dtype, cases: tally.cases, worst_ulp: tally.worst, ..result })
    }

    fn tally(&self, check: &CaseGroup, context: &Context) -> Result<Tally, String> {
        let &Settings { seed, cases, ref regressions, is_quick, .. } = self.settings;
        let cases = if is_quick { cases.min(1) } else { cases };
        let (function, mut tally) = (&context.spec.name, Tally::default());
        let label = format!("{function} {} {}", check.name, context.dtype);
        let file = |directory: &PathBuf| directory.join(format!("{function}/{}.txt", check.name));
        let regressions = regressions.as_ref().map(file);
        let search = Search { seed, cases, attempts: SHRINK_ATTEMPTS, regressions };
        match &check.source {
            Source::Enumerated(list) => {
                Search { cases: 1, ..search }.run(&label, &mut |generator| {
                    let mut cases = Cases::new(context, generator);
                    list(&mut cases);
                    if is_quick {
                        let first = self.pick(&label, cases.calls.len());
                        cases.calls.rotate_left(first);
                    }
                    for call in cases.calls {
                        if tally.fault.is_none()
                            && !(is_quick && tally.cases > 0)
                            && let Some(fault) = tally.add(self.judge(context, &call))
                        {
                            tally.fault = Some((call, fault));
                        }
                    }
                    Ok(tally.fault.is_some() && cases.has_drawn.get())
                })?
            }
            Source::Drawn(strategy) => {
                let mut was_casualty = None;
                let mut test = |call: &Call| {
                    let fault = match was_casualty {
                        None => tally.add(self.judge(context, call))?,
                        Some(false) => self.judge(context, call)?.into_fault()?,
                        Some(true) => return None,
                    };
                    was_casualty = Some(fault.is_casualty());
                    Some(fault)
                };
                let cost = |call: &Call| shrink::cost(call.arrays());
                tally.fault =
                    search.counterexample(&label, &strategy(context), &cost, &mut test)?;
            }
        }
        Ok(tally)
    }

    /// Nothing if the call is not one to put to this subject.
    fn judge(&self, context: &Context, call: &Call) -> Option<Judgement> {
        let call = &*self.placed(call);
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
            let ask = AssertUnwindSafe(|| self.subject.call(&Call { variant, ..call.clone() }));
            let outcome = panic::catch_unwind(ask)
                .unwrap_or_else(|cause| Outcome::Crashed(panic_message(cause)));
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

    fn explain(&self, context: &Context, call: Call, fault: Box<Fault>) -> Failure {
        self.casualties.set(self.casualties.get() + usize::from(fault.is_casualty()));
        let is_first = !self.has_failed.replace(true);
        let attempts = match fault.outcome {
            _ if self.settings.shows_first_only => usize::from(is_first) * shrink::THOROUGH,
            Outcome::TimedOut => 0,
            Outcome::Crashed(_) => 8,
            _ => SHRINK_ATTEMPTS,
        };
        let kind = |fault: &Fault| (fault.mismatch.basis, std::mem::discriminant(&fault.outcome));
        let original = kind(&fault);
        let still_fails = |call: &Call| {
            self.judge(context, call)?.into_fault().filter(|fault| kind(fault) == original)
        };
        let (call, fault) =
            shrink::minimise(call, fault, attempts, Elements::MayChange, still_fails);
        let Mismatch { basis, mut message, .. } = fault.mismatch;
        if let Some(variant) = self.profile.variants.get(fault.variant) {
            message = format!("{message} ({variant})");
        }
        let actual = match fault.outcome {
            Outcome::Returned { value, .. } => value.to_string(),
            Outcome::Refused(text) | Outcome::Malformed(text) | Outcome::Crashed(text) => text,
            _ => "no answer".into(),
        };
        let example = snippet::program(&self.placed(&call), self.profile);
        Failure { basis, message, expected: fault.expected.to_string(), actual, example }
    }
}

impl Fault {
    fn is_casualty(&self) -> bool {
        matches!(self.outcome, Outcome::Crashed(_) | Outcome::TimedOut)
    }
}
