//! Writes a [`Report`] for people and for tools.
//!
//! ```
//! use xparray::conformance::{Call, Outcome, Subject, Suite, report::Document};
//!
//! struct Unwilling;
//!
//! impl Subject for Unwilling {
//!     fn name(&self) -> String {
//!         "<unwilling>".into()
//!     }
//!     fn call(&self, _: &Call) -> Outcome {
//!         Outcome::MissingFunction
//!     }
//! }
//!
//! let report = Suite::new().only(["sum"]).run(&Unwilling);
//! let document = Document::new(&report).known(|result| result.function == "sum");
//! assert!(document.passed());
//! assert!(document.text().contains("1 known"));
//! assert!(document.json().contains(r#""status": "fail""#));
//! assert!(document.junit().contains("<skipped"));
//! assert!(document.html().contains("&lt;unwilling&gt;"));
//! ```

mod causes;
mod escape;
mod html;
mod json;
mod junit;
mod text;

use std::collections::BTreeMap;
use std::fmt;

use super::model::{Basis, CheckResult, Failure, Report, Status, worse};

/// A report ready to be written, in which some failures may be known ones.
///
/// Every format escapes text that came from the subject.
#[derive(Clone, Debug)]
pub struct Document<'a> {
    report: &'a Report,
    rows: Vec<Row<'a>>,
}

impl<'a> Document<'a> {
    /// A document in which no failure is known.
    ///
    /// ```
    /// # use xparray::conformance::{Native, Suite, report::Document};
    /// # let report = Suite::new().only(["iinfo"]).run(&Native);
    /// println!("{}", Document::new(&report).text());
    /// ```
    pub fn new(report: &'a Report) -> Document<'a> {
        let rows =
            report.results.iter().map(|result| Row { result, known: false, advisory: false });
        Document { report, rows: rows.collect() }
    }

    /// Marks as known the failures that `is_known` accepts. They do not fail the run.
    ///
    /// ```
    /// # use xparray::conformance::{Native, Suite, report::Document};
    /// # let report = Suite::new().only(["iinfo"]).run(&Native);
    /// let document = Document::new(&report).known(|result| result.check == "of-array");
    /// assert!(document.passed());
    /// ```
    pub fn known(mut self, mut is_known: impl FnMut(&CheckResult) -> bool) -> Document<'a> {
        for row in &mut self.rows {
            row.known |= row.failure().is_some() && is_known(row.result);
        }
        self
    }

    /// Makes the other failures of [accuracy](Basis::Accuracy) advisory. They are reported, but do
    /// not fail the run.
    ///
    /// ```
    /// # use xparray::conformance::{Native, Suite, report::Document};
    /// # let report = Suite::new().only(["iinfo"]).run(&Native);
    /// assert!(Document::new(&report).advisory_accuracy().passed());
    /// ```
    pub fn advisory_accuracy(mut self) -> Document<'a> {
        for row in &mut self.rows {
            row.advisory = row.failure().is_some_and(|failure| failure.basis == Basis::Accuracy);
        }
        self
    }

    /// Whether every failure is known or advisory.
    ///
    /// ```
    /// # use xparray::conformance::{Native, Suite, report::Document};
    /// # let report = Suite::new().only(["iinfo"]).run(&Native);
    /// assert!(Document::new(&report).passed());
    /// ```
    pub fn passed(&self) -> bool {
        Counts::of(&self.rows).failed == 0
    }

    /// For a terminal: a table of the functions, each cause of new failures, and a count.
    ///
    /// ```
    /// # use xparray::conformance::{Native, Suite, report::Document};
    /// # let report = Suite::new().only(["iinfo"]).run(&Native);
    /// assert!(Document::new(&report).text().contains("iinfo"));
    /// ```
    pub fn text(&self) -> String {
        fmt::from_fn(|f| text::write(f, self)).to_string()
    }

    /// JSON, with one result for each function, check and dtype.
    ///
    /// ```
    /// # use xparray::conformance::{Native, Suite, report::Document};
    /// # let report = Suite::new().only(["iinfo"]).run(&Native);
    /// assert!(Document::new(&report).json().contains(r#""status": "pass""#));
    /// ```
    pub fn json(&self) -> String {
        json::document(self)
    }

    /// JUnit XML, with a test suite for each function. Known failures count as skipped.
    ///
    /// ```
    /// # use xparray::conformance::{Native, Suite, report::Document};
    /// # let report = Suite::new().only(["iinfo"]).run(&Native);
    /// assert!(Document::new(&report).junit().contains("<testsuite"));
    /// ```
    pub fn junit(&self) -> String {
        fmt::from_fn(|f| junit::write(f, self)).to_string()
    }

    /// One self-contained page: a grid of functions and dtypes, the worst errors, the failures.
    ///
    /// ```
    /// # use xparray::conformance::{Native, Suite, report::Document};
    /// # let report = Suite::new().only(["iinfo"]).run(&Native);
    /// assert!(Document::new(&report).html().contains("<table"));
    /// ```
    pub fn html(&self) -> String {
        fmt::from_fn(|f| html::write(f, self)).to_string()
    }

    /// A file of known failures that excuses all of this run's, with one line for each cause.
    ///
    /// ```
    /// # use xparray::conformance::{Native, Suite, report::Document};
    /// # let report = Suite::new().only(["iinfo"]).run(&Native);
    /// assert!(Document::new(&report).known_failures().lines().all(|line| line.starts_with('#')));
    /// ```
    pub fn known_failures(&self) -> String {
        let lines = causes::of(self, |_| true).into_iter().map(|cause| cause.line(self) + "\n");
        format!("# What {} fails.\n{}", self.heading(), String::from_iter(lines))
    }

    /// Each reason for which nothing of a function was judged, with those functions.
    fn unjudged(&self) -> impl Iterator<Item = (&str, String)> {
        let mut groups: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (function, reason) in self.report.unjudged() {
            groups.entry(reason).or_default().push(function);
        }
        groups.into_iter().map(|(reason, functions)| (reason, functions.join(", ")))
    }

    /// The subject, and how it was judged, as one line.
    fn heading(&self) -> String {
        let Report { seed, api_version, .. } = self.report;
        format!("{}, seed {seed}, standard {api_version}", escape::line(&self.report.title()))
    }

    /// Each function's name and rows.
    fn functions(&self) -> impl Iterator<Item = (&'static str, &[Row<'a>])> {
        let groups = self.rows.chunk_by(|a, b| a.result.function == b.result.function);
        groups.map(|rows| (rows[0].result.function, rows))
    }
}

#[derive(Clone, Copy, Debug)]
struct Row<'a> {
    result: &'a CheckResult,
    known: bool,
    advisory: bool,
}

impl<'a> Row<'a> {
    fn failure(&self) -> Option<&'a Failure> {
        if let Status::Fail(failure) = &self.result.status { Some(failure) } else { None }
    }

    /// Why its failure does not fail the run.
    fn excuse(&self) -> Option<&'static str> {
        self.known.then_some("known").or(self.advisory.then_some("advisory"))
    }

    /// The check, and its dtype if it has one.
    fn label(&self) -> String {
        let CheckResult { check, dtype, .. } = self.result;
        dtype.map_or_else(|| check.clone(), |dtype| format!("{check} {dtype}"))
    }
}

#[derive(Clone, Copy, Default)]
struct Counts {
    passed: usize,
    failed: usize,
    known: usize,
    advisory: usize,
    skipped: usize,
    worst_ulp: Option<f64>,
}

impl Counts {
    fn of<'a>(rows: impl IntoIterator<Item = &'a Row<'a>>) -> Counts {
        let mut counts = Counts::default();
        for row in rows {
            *match row.result.status {
                Status::Pass => &mut counts.passed,
                Status::Fail(_) if row.known => &mut counts.known,
                Status::Fail(_) if row.advisory => &mut counts.advisory,
                Status::Fail(_) => &mut counts.failed,
                Status::Skip(_) => &mut counts.skipped,
            } += 1;
            counts.worst_ulp = worse(counts.worst_ulp, row.result.worst_ulp);
        }
        counts
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed, {} failed, ", self.passed, self.failed)?;
        if self.known > 0 {
            write!(f, "{} known, ", self.known)?;
        }
        if self.advisory > 0 {
            write!(f, "{} advisory, ", self.advisory)?;
        }
        write!(f, "{} skipped", self.skipped)
    }
}

fn ulps(error: f64) -> String {
    if error < 1000.0 { format!("{error:.2}") } else { format!("{error:.1e}") }
}
