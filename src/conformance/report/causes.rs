//! Groups the failures that seem to have one cause.
//!
//! Those of one function do if they read alike once numbers and dtypes are left out, or if they are
//! of one check. Those of several do if they read alike, in the same checks and dtypes, and say more
//! than that a value is wrong; or if only one arrangement of the operands brings them about.

use std::collections::BTreeSet;

use super::escape::line;
use super::{Document, Row};
use crate::DType;
use crate::conformance::model::{Basis, CheckResult, Failure, Status};

/// How the messages start that say more than that a value is wrong.
const TELLING: [&str; 4] = ["refused", "returned", "expected dtype", "with arguments in one array"];

/// Checks of what a library does with the operands before any one function sees them.
const ARRANGEMENTS: [&[&str]; 2] = [&["promotion-0d"], &["overlap", "stepped-overlap"]];

pub(super) struct Cause {
    /// The places of its rows in the document.
    pub places: Vec<usize>,
    basis: Basis,
    gists: BTreeSet<String>,
    functions: BTreeSet<&'static str>,
    checks: BTreeSet<String>,
    dtypes: BTreeSet<Option<DType>>,
}

/// The causes of the failures in the chosen rows, in the order of the report.
pub(super) fn of(document: &Document, is_chosen: impl Fn(&Row) -> bool) -> Vec<Cause> {
    let rows = document.rows.iter().enumerate().filter(|(_, row)| is_chosen(row));
    let singles =
        rows.filter_map(|(place, row)| Some(Cause::new(place, row.result, row.failure()?)));
    let of_functions = merged(singles, |a, b| {
        (&a.functions, a.basis) == (&b.functions, b.basis)
            && !(a.gists.is_disjoint(&b.gists) && a.checks.is_disjoint(&b.checks))
    });
    merged(of_functions, |a, b| {
        let is_telling = |gist: &String| TELLING.iter().any(|start| gist.starts_with(start));
        let names = |cause: &Cause| BTreeSet::from_iter(cause.functions.iter().map(|x| bare(x)));
        let have_the_same_dtypes =
            || a.dtypes == b.dtypes || !(a.spares_a_dtype(document) || b.spares_a_dtype(document));
        let read_alike = (&a.gists, &a.checks) == (&b.gists, &b.checks)
            && (a.gists.iter().all(is_telling) || names(a) == names(b))
            && have_the_same_dtypes();
        let explains_both =
            |checks: &&[&str]| a.checks.union(&b.checks).all(|x| checks.contains(&x.as_str()));
        read_alike || a.basis == b.basis && ARRANGEMENTS.iter().any(explains_both)
    })
}

/// `linalg.matmul` is `matmul` under another name.
fn bare(function: &str) -> &str {
    function.trim_start_matches("linalg.")
}

fn merged(
    causes: impl IntoIterator<Item = Cause>,
    are_one: impl Fn(&Cause, &Cause) -> bool,
) -> Vec<Cause> {
    let mut all: Vec<Cause> = Vec::new();
    for mut cause in causes {
        while let Some(place) = all.iter().position(|other| are_one(other, &cause)) {
            cause.absorb(all.remove(place));
        }
        all.push(cause);
    }
    all.iter_mut().for_each(|cause| cause.places.sort());
    all.sort_by_key(|cause| cause.places[0]);
    all
}

/// A message without its ordinary numbers, its dtypes and the name of its function.
fn gist(message: &str, function: &str) -> String {
    let is_ordinary = |word: &str| {
        let is_special = ["0.0", "-0.0"].contains(&word);
        let word = word.trim_end_matches('.').rsplit('.').next().unwrap_or_default();
        !is_special
            && (word.contains(|c: char| c.is_ascii_digit())
                || word == "bool"
                || word == bare(function))
    };
    let words = message.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c));
    let words = words.filter(|word| !word.is_empty() && !is_ordinary(word));
    Vec::from_iter(words).join(" ")
}

impl Cause {
    fn new(place: usize, result: &CheckResult, failure: &Failure) -> Cause {
        Cause {
            places: vec![place],
            basis: failure.basis,
            gists: [gist(&failure.message, result.function)].into(),
            functions: [result.function].into(),
            checks: [result.check.clone()].into(),
            dtypes: [result.dtype].into(),
        }
    }

    fn absorb(&mut self, other: Cause) {
        self.places.extend(other.places);
        self.gists.extend(other.gists);
        self.functions.extend(other.functions);
        self.checks.extend(other.checks);
        self.dtypes.extend(other.dtypes);
    }

    /// The failure that stands for the others: the first with a short example.
    pub fn first<'d, 'a>(&self, document: &'d Document<'a>) -> (&'d Row<'a>, &'a Failure) {
        let rows = self.places.iter().map(|&place| &document.rows[place]);
        let failures = rows.filter_map(|row| Some((row, row.failure()?)));
        failures.min_by_key(|(_, x)| x.example.len() / 500).expect("a cause has a failure")
    }

    /// The results of its functions that were not skipped.
    fn judged<'d>(&self, document: &'d Document) -> impl Iterator<Item = &'d CheckResult> {
        let results = document.rows.iter().map(|row| row.result);
        results
            .filter(|x| self.functions.contains(x.function) && !matches!(x.status, Status::Skip(_)))
    }

    fn spares_a_dtype(&self, document: &Document) -> bool {
        let mut results = self.judged(document);
        results.any(|x| self.checks.contains(&x.check) && !self.dtypes.contains(&x.dtype))
    }

    /// `FUNCTION [CHECK [DTYPE]]`, as a file of known failures has it.
    pub fn pattern(&self, document: &Document) -> String {
        let names_dtypes = !self.dtypes.contains(&None)
            && (self.dtypes.len() == 1 || self.spares_a_dtype(document));
        let is_every_check =
            self.checks.len() > 1 && self.judged(document).all(|x| self.checks.contains(&x.check));
        let joined = |names: Vec<&str>| names.join("+");
        let mut fields = vec![joined(self.functions.iter().copied().collect())];
        if !is_every_check {
            fields.push(joined(self.checks.iter().map(String::as_str).collect()));
        }
        if names_dtypes {
            fields.push(joined(self.dtypes.iter().flatten().map(|dtype| dtype.name()).collect()));
        }
        fields.join(" ")
    }

    /// The pattern, with the message as a comment.
    pub fn line(&self, document: &Document) -> String {
        let message = line(&self.first(document).1.message);
        format!("{}  # {}: {message}", self.pattern(document), self.basis)
    }
}
