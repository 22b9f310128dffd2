//! The report as JSON. `docs/conformance.md` lists the fields.

use serde::Serialize;

use super::{Document, Row, causes};
use crate::DType;
use crate::conformance::model::Status;

#[derive(Serialize)]
struct Root<'a> {
    version: u32,
    subject: &'a str,
    device: Option<&'a str>,
    api_version: String,
    seed: u64,
    interrupted: bool,
    unjudged: Vec<&'a str>,
    results: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    function: &'a str,
    check: &'a str,
    dtype: Option<&'a str>,
    status: &'a str,
    known: bool,
    advisory: bool,
    cause: Option<usize>,
    basis: Option<String>,
    message: Option<&'a str>,
    expected: Option<&'a str>,
    actual: Option<&'a str>,
    example: Option<&'a str>,
    cases: usize,
    worst_ulp: Option<f64>,
}

pub(super) fn document(document: &Document) -> String {
    let report = document.report;
    let mut results: Vec<Entry> = document.rows.iter().map(entry).collect();
    for (number, cause) in (1..).zip(causes::of(document, |_| true)) {
        cause.places.iter().for_each(|&place| results[place].cause = Some(number));
    }
    let root = Root {
        version: 1,
        subject: &report.subject,
        device: report.device.as_deref(),
        api_version: report.api_version.to_string(),
        seed: report.seed,
        interrupted: report.is_interrupted(),
        unjudged: report.unjudged().map(|(function, _)| function).collect(),
        results,
    };
    serde_json::to_string_pretty(&root).expect("strings and numbers always serialise") + "\n"
}

fn entry<'a>(row: &Row<'a>) -> Entry<'a> {
    let (result, failure) = (row.result, row.failure());
    let (status, message) = match &result.status {
        Status::Pass => ("pass", None),
        Status::Fail(failure) => ("fail", Some(&*failure.message)),
        Status::Skip(reason) => ("skip", Some(&**reason)),
    };
    Entry {
        function: result.function,
        check: &result.check,
        dtype: result.dtype.map(DType::name),
        status,
        known: row.known,
        advisory: row.advisory,
        cause: None,
        basis: failure.map(|failure| failure.basis.to_string()),
        message,
        expected: failure.map(|failure| &*failure.expected),
        actual: failure.map(|failure| &*failure.actual),
        example: failure.map(|failure| &*failure.example),
        cases: result.cases,
        worst_ulp: result.worst_ulp,
    }
}
