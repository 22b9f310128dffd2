//! Runs the checks of one function.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use proptest::strategy::Strategy;

use super::asking::why_excused;
use super::cases::Cases;
use super::context::Context;
use super::definition::{CaseGroup, Definition, Source};
use super::derived::{self, Case, Control, Derivation, Models};
use super::judge::{Judge, Judgement, Scope};
use super::outline::hash;
use super::search::Search;
use super::share::Share;
use super::shrink;
use super::tally::Tally;
use crate::DType;
use crate::conformance::model::spec::Program;
use crate::conformance::model::{
    Basis, Call, CheckResult, Failure, HostArray, Outcome, Profile, Status, Subject, snippet,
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
    /// A function's first failure ends its checks.
    pub fails_fast: bool,
    /// Only a function's first failure will be shown, and a crash is no worse than a panic. So that
    /// failure is shrunk thoroughly, and the others not at all.
    pub shows_first_only: bool,
    /// Once this is set, no further call is made.
    pub stop: Arc<AtomicBool>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            seed: 0,
            cases: 20,
            regressions: None,
            dtypes: DType::ALL.to_vec(),
            is_quick: false,
            fails_fast: false,
            shows_first_only: false,
            stop: Arc::default(),
        }
    }
}

pub(crate) struct Run<'a> {
    settings: &'a Settings,
    profile: &'a Arc<Profile>,
    definition: &'a Definition,
    judge: Judge<'a>,
    /// For each dtype, calls that passed.
    models: RefCell<BTreeMap<DType, Models>>,
    /// For each dtype, if the library compiles each shape.
    shares: RefCell<BTreeMap<DType, Share>>,
    casualties: Cell<usize>,
    has_failed: Cell<bool>,
}

impl Run<'_> {
    pub fn run(
        settings: &Settings,
        subject: &dyn Subject,
        profile: &Arc<Profile>,
        definition: &Definition,
    ) -> Vec<CheckResult> {
        let (models, shares, casualties, has_failed) = Default::default();
        let judge = Judge::new(subject, definition);
        let run =
            Run { settings, profile, definition, judge, models, shares, casualties, has_failed };
        let name = &definition.spec.name;
        let unclaimed = || (!subject.claims(name)).then(|| "the library leaves it out".into());
        if let Some(reason) = why_excused(definition.spec, profile).or_else(unclaimed) {
            return vec![run.result(CheckResult::EXISTS, Status::Skip(reason))];
        }
        let results = match name == "__setitem__" && !profile.is_mutable {
            true => vec![run.immutable()],
            false => run.checks(),
        };
        let is_spoilt = |result: &CheckResult| {
            result.check == derived::INDEPENDENCE && matches!(result.status, Status::Fail(_))
        };
        subject.finish(name, results.iter().any(is_spoilt));
        results
    }

    fn checks(&self) -> Vec<CheckResult> {
        let spec = self.definition.spec;
        let mut dtypes = spec.dtypes();
        let has_dtypes = !dtypes.is_empty();
        dtypes.retain(|dtype| self.profile.dtypes.contains(dtype));
        let is_possible = !has_dtypes || !dtypes.is_empty();
        dtypes.retain(|dtype| self.settings.dtypes.contains(dtype));
        if self.settings.is_quick && !dtypes.is_empty() {
            dtypes = vec![dtypes[self.pick(&spec.name, dtypes.len())]];
        }
        let dtypes =
            if has_dtypes { Vec::from_iter(dtypes.into_iter().map(Some)) } else { vec![None] };
        let is_foremost = |dtype: &&Option<DType>| self.context(**dtype).is_foremost();
        let lead = dtypes.iter().find(is_foremost).or(dtypes.first()).copied().flatten();
        if self.profile.compiles_each_shape {
            let share = |(place, &dtype): (usize, &Option<DType>)| {
                (self.context(dtype).dtype, Share::new(place, dtypes.len(), dtype == lead))
            };
            self.shares.replace(dtypes.iter().enumerate().map(share).collect());
        }

        let mut results = Vec::new();
        for check in &self.definition.checks {
            for &dtype in if check.per_dtype { &dtypes[..] } else { &[None] } {
                results.extend(self.check(check.name, dtype, |cx| self.own(check, cx)));
            }
        }
        for program in &spec.programs {
            results.extend(self.check(&program.check, None, |cx| Ok(self.program(program, cx))));
        }
        for check in &derived::CHECKS {
            for &dtype in &dtypes {
                let derive = |cx: &Context| Ok(self.derived(check, cx, dtype == lead));
                results.extend(self.check(check.name, dtype, derive));
            }
        }

        for (keyword, call) in self.judge.missing.take() {
            let Some(keyword) = keyword else {
                return vec![self.missing(CheckResult::EXISTS, "function", &call)];
            };
            let (check, what) = (format!("keyword-{keyword}"), format!("keyword `{keyword}`"));
            results.push(self.missing(&check, &what, &call));
        }
        if self.is_stopped() {
            let reason = "the run was interrupted".into();
            results.push(self.result(CheckResult::INTERRUPTED, Status::Skip(reason)));
        } else if results.is_empty() {
            let reason = match (is_possible, dtypes.is_empty()) {
                (false, _) => "the subject has none of the function's dtypes",
                (true, true) => "none of the function's dtypes was chosen",
                (true, false) => "the standard asks nothing of it in the chosen dtypes",
            };
            results.push(self.result(CheckResult::EXISTS, Status::Skip(reason.into())));
        }
        results
    }

    fn is_stopped(&self) -> bool {
        self.settings.stop.load(Ordering::Relaxed)
    }

    /// A place among `count`, which follows from the seed and the label.
    fn pick(&self, label: &str, count: usize) -> usize {
        hash(self.settings.seed, label) % count.max(1)
    }

    fn context(&self, dtype: Option<DType>) -> Context {
        let dtype = dtype.unwrap_or(self.profile.default_real);
        Context { spec: self.definition.spec, dtype, profile: self.profile.clone() }
    }

    fn result(&self, check: &str, status: Status) -> CheckResult {
        let (function, check) = (&self.definition.spec.name, check.into());
        CheckResult { function, check, dtype: None, status, cases: 0, worst_ulp: None }
    }

    fn missing(&self, check: &str, what: &str, call: &Call) -> CheckResult {
        let what = if self.definition.spec.is_attribute() { "attribute" } else { what };
        self.lacking(check, format!("the {what} is missing"), format!("no {what}"), call)
    }

    fn immutable(&self) -> CheckResult {
        let x = HostArray::vector(self.profile.default_real, [1, 2]);
        let call = Call::new("__setitem__").arg(x).arg(0).arg(3.0);
        self.lacking(CheckResult::EXISTS, "arrays are immutable".into(), "an error".into(), &call)
    }

    fn lacking(&self, check: &str, message: String, actual: String, call: &Call) -> CheckResult {
        let spec = self.definition.spec;
        let expected = match spec.is_attribute() {
            true => spec.name.clone(),
            false => format!("{}({})", spec.name, spec.parameters),
        };
        let example = snippet::program(call, self.profile);
        let failure = Failure { basis: Basis::Standard, message, expected, actual, example };
        self.result(check, Status::Fail(Box::new(failure)))
    }

    /// Nothing if the check has no case for this dtype and subject.
    fn check(
        &self,
        name: &str,
        dtype: Option<DType>,
        tally: impl FnOnce(&Context) -> Result<Tally, String>,
    ) -> Option<CheckResult> {
        let is_over = self.is_stopped() || self.settings.fails_fast && self.has_failed.get();
        if is_over || self.judge.missing.borrow().contains_key(&None) {
            return None;
        }
        let context = self.context(dtype);
        let tally = match self.casualties.get() {
            CASUALTY_LIMIT.. => {
                let skipped = Some("the function keeps crashing or hanging".into());
                Tally { skipped, ..Tally::default() }
            }
            // A subject's panics are caught earlier, so this is a fault of the suite.
            _ => tally(&context).unwrap_or_else(|error| {
                panic!("the check `{name}` of `{}` broke: {error}", context.spec.name)
            }),
        };
        let status = match tally.fault {
            // The check is not whole, and the signal may have been what ended the subject.
            _ if self.is_stopped() => return None,
            Some((call, fault)) => {
                self.casualties.set(self.casualties.get() + usize::from(fault.is_casualty()));
                let is_first = !self.has_failed.replace(true);
                let attempts = match fault.outcome {
                    // Its assertions are about the array that it is given.
                    _ if call.program.is_some() => 0,
                    _ if self.settings.shows_first_only => usize::from(is_first) * shrink::THOROUGH,
                    Outcome::TimedOut => 0,
                    Outcome::Crashed(_) => 8,
                    _ if self.profile.compiles_each_shape && !is_first => 4,
                    _ => SHRINK_ATTEMPTS,
                };
                Status::Fail(Box::new(self.judge.explain(&context, call, fault, attempts)))
            }
            None if tally.cases > 0 => Status::Pass,
            None => Status::Skip(tally.skipped?),
        };
        let result = self.result(name, status);
        Some(CheckResult { dtype, cases: tally.cases, worst_ulp: tally.worst, ..result })
    }

    /// Whether a check that has come this far goes on to the call.
    fn goes_on(&self, tally: &Tally, context: &Context, call: &Call) -> bool {
        // Each step of a view would be compiled too, only to make a copy.
        let admits = |share: &mut Share| {
            !call.arrays().iter().any(|x| x.is_strided())
                && share.admits(call, tally.cases, self.settings.seed)
        };
        !(tally.is_settled() || self.is_stopped() || self.settings.is_quick && tally.cases > 0)
            && self.shares.borrow_mut().get_mut(&context.dtype).is_none_or(admits)
    }

    /// One of the checks that the function's definition lists.
    fn own(&self, check: &CaseGroup, context: &Context) -> Result<Tally, String> {
        let &Settings { seed, cases, ref regressions, is_quick, .. } = self.settings;
        let cases = if is_quick { cases.min(1) } else { cases };
        let (function, mut tally) = (&context.spec.name, Tally::default());
        let label = format!("{function} {} {}", check.name, context.dtype);
        let file = |directory: &PathBuf| directory.join(format!("{function}/{}.txt", check.name));
        let regressions = regressions.as_ref().map(file);
        let attempts = if self.profile.compiles_each_shape { 0 } else { SHRINK_ATTEMPTS };
        let search = Search { seed, cases, attempts, regressions };
        let judge = |call: &Call| self.judge.judge(context, call, Scope::AllCalls);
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
                        if !self.goes_on(&tally, context, &call) {
                            continue;
                        }
                        let judgement = judge(&call);
                        if let Some(Judgement::Pass { has_result: true, .. }) = judgement {
                            self.models.borrow_mut().entry(context.dtype).or_default().offer(&call);
                        }
                        tally.add(call, judgement);
                    }
                    Ok(tally.fault.is_some() && cases.has_drawn.get())
                })?
            }
            Source::Drawn(strategy) => {
                let mut was_casualty = None;
                let mut test = |call: &Call| {
                    let fault = match was_casualty {
                        None if self.goes_on(&tally, context, call) => tally.count(judge(call))?,
                        Some(false) => judge(call)?.into_fault()?,
                        _ => return None,
                    };
                    was_casualty = Some(fault.is_casualty());
                    Some(fault)
                };
                let cost = |call: &Call| shrink::cost(call.arrays());
                let calls = match self.profile.compiles_each_shape {
                    true => strategy(context).prop_map(|call| call.plain()).boxed(),
                    false => strategy(context),
                };
                tally.fault = search.counterexample(&label, &calls, &cost, &mut test)?;
            }
        }
        Ok(tally)
    }

    fn program(&self, program: &'static Program, context: &Context) -> Tally {
        let mut tally = Tally::default();
        if self.profile.runs_programs && program.since <= Some(self.profile.api_version) {
            let mut call = Call { program: Some(&program.source), ..context.call() };
            if program.source.contains(&snippet::variable(0)) {
                call = call.arg(HostArray::new(context.dtype, &[2, 3], 1..7));
            }
            tally.add(call.clone(), self.judge.judge(context, &call, Scope::AllCalls));
        }
        tally
    }

    /// One of the checks that every function gets, from its calls that have passed.
    fn derived(&self, check: &Derivation, context: &Context, is_lead: bool) -> Tally {
        let mut tally = Tally::default();
        let models = self.models.borrow();
        let Some(models) = models.get(&context.dtype) else { return tally };
        let judge = |call: &Call| self.judge.judge(context, call, Scope::ValidCalls);
        let passes = |call: &Call| matches!(judge(call), Some(Judgement::Pass { .. }));
        for Case { call, control } in check.cases(context, models, is_lead) {
            if !self.goes_on(&tally, context, &call) {
                continue;
            }
            let judgement = judge(&call);
            let has_another_cause = || match &control {
                Control::Plain => self.has_failed.get() && !passes(&call.plain()),
                Control::All(calls) => !calls.iter().all(passes),
            };
            if !matches!(judgement, Some(Judgement::Fail(_))) || !has_another_cause() {
                tally.add(call, judgement);
            }
        }
        tally
    }
}
