//! What a run of the suite found.

use std::fmt;

use super::ApiVersion;
use crate::DType;

/// The outcome of a run. The same seed gives the same report.
///
/// It prints its failures in full, the functions that were not judged, and a count.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The subject's name.
    pub subject: String,
    /// The device that was judged, if one was chosen.
    pub device: Option<String>,
    /// The version of the standard that it was judged by.
    pub api_version: ApiVersion,
    /// The seed of the run.
    pub seed: u64,
    /// One result for each function, check and dtype.
    pub results: Vec<CheckResult>,
}

/// The result of one check of one function on one dtype.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CheckResult {
    /// The standard's name for the function.
    pub function: &'static str,
    /// The group of cases, such as `layouts` or `special-cases`.
    pub check: String,
    /// The dtype, unless the check belongs to none.
    pub dtype: Option<DType>,
    /// Whether it passed.
    pub status: Status,
    /// How many calls were judged.
    pub cases: usize,
    /// The largest error seen, where errors are measured in units in the last place.
    pub worst_ulp: Option<f64>,
}

/// How a check ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Status {
    /// Every case passed.
    Pass,
    /// A case failed.
    Fail(Box<Failure>),
    /// No case was judged, for this reason.
    Skip(String),
}

/// A failing call, made as small as the suite could make it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Failure {
    /// What the subject is held to.
    pub basis: Basis,
    /// What is wrong, in one line. It may quote the subject.
    pub message: String,
    /// The expected result, abbreviated.
    pub expected: String,
    /// The subject's result or error, abbreviated.
    pub actual: String,
    /// A Python program that makes the call.
    pub example: String,
}

/// The ground on which a result counts as wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Basis {
    /// A requirement of the standard is broken, or a promise that a strict subject adds to it.
    Standard,
    /// The error is beyond the bound documented in `spec/`.
    Accuracy,
}

impl CheckResult {
    /// The only check of a function that is missing, or that is not asked of the subject.
    pub(crate) const EXISTS: &str = "exists";
    /// It stands for the checks that an interruption kept from running.
    pub(crate) const INTERRUPTED: &str = "interrupted";
}

impl Report {
    /// Whether the run was [stopped](crate::conformance::Suite::stop_when) before its end.
    ///
    /// ```
    /// # use xparray::conformance::{Native, Suite};
    /// assert!(!Suite::new().only(["iinfo"]).run(&Native).is_interrupted());
    /// ```
    pub fn is_interrupted(&self) -> bool {
        self.results.iter().any(|result| result.check == CheckResult::INTERRUPTED)
    }

    /// Each function of which no call was judged, with the first reason.
    ///
    /// ```
    /// # use xparray::conformance::{Native, Suite};
    /// let report = Suite::new().only(["iinfo", "pi"]).run(&Native);
    /// assert!(report.unjudged().map(|(function, _)| function).eq(["pi"]));
    /// ```
    pub fn unjudged(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let is_skipped = |result: &CheckResult| matches!(result.status, Status::Skip(_));
        let functions = self.results.chunk_by(|a, b| a.function == b.function);
        functions.filter(move |results| results.iter().all(is_skipped)).filter_map(|results| {
            let Status::Skip(reason) = &results[0].status else { return None };
            Some((results[0].function, &**reason))
        })
    }

    /// Whether no check failed.
    ///
    /// ```
    /// # use xparray::conformance::Report;
    /// fn require(report: &Report) {
    ///     assert!(report.passed(), "{report}");
    /// }
    /// ```
    pub fn passed(&self) -> bool {
        self.failures().next().is_none()
    }

    /// The checks that failed.
    ///
    /// ```
    /// # use xparray::conformance::Report;
    /// fn culprits(report: &Report) -> Vec<&str> {
    ///     report.failures().map(|(result, _)| result.function).collect()
    /// }
    /// ```
    pub fn failures(&self) -> impl Iterator<Item = (&CheckResult, &Failure)> {
        self.results.iter().filter_map(|result| match &result.status {
            Status::Fail(failure) => Some((result, &**failure)),
            _ => None,
        })
    }

    /// The subject, and its device if one was chosen.
    pub(crate) fn title(&self) -> String {
        let Report { subject, device, .. } = self;
        device.as_ref().map_or_else(|| subject.clone(), |device| format!("{subject} on {device}"))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (CheckResult { function, check, dtype, .. }, failure) in self.failures() {
            writeln!(f, "{function} {check} {}: {failure}", dtype.map_or("-", DType::name))?;
        }
        let passed = self.results.iter().filter(|result| result.status == Status::Pass).count();
        let failed = self.failures().count();
        let skipped = self.results.len() - passed - failed;
        for (function, reason) in self.unjudged() {
            writeln!(f, "{function} was not judged: {reason}")?;
        }
        let (subject, seed) = (self.title(), self.seed);
        write!(f, "{subject}, seed {seed}: {passed} passed, {failed} failed, {skipped} skipped")
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Failure { basis, message, expected, actual, example } = self;
        writeln!(f, "[{basis}] {message}\n  expected: {expected}\n  actual:   {actual}")?;
        example.lines().try_for_each(|line| writeln!(f, "    {line}"))
    }
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Basis::Standard => "standard",
            Basis::Accuracy => "accuracy",
        })
    }
}

/// The worst error among the elements that were measured in ULP.
pub(crate) type Worst = Option<f64>;

pub(crate) fn worse(a: Worst, b: Worst) -> Worst {
    match (a, b) {
        (Some(a), Some(b)) => Some(a.max(b)),
        _ => a.or(b),
    }
}
