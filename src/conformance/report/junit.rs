//! The report as JUnit XML.

use std::fmt;

use super::escape::markup;
use super::{Counts, Document, Row};
use crate::conformance::model::Status;

pub(super) fn write(f: &mut fmt::Formatter, document: &Document) -> fmt::Result {
    let name = markup(&format!("{}, seed {}", document.report.title(), document.report.seed));
    writeln!(f, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(f, r#"<testsuites name="{name}" {}>"#, totals(&document.rows))?;
    for (function, rows) in document.functions() {
        writeln!(f, r#"  <testsuite name="{function}" {}>"#, totals(rows))?;
        for row in rows {
            let (name, body) = (markup(&row.label()), body(row));
            writeln!(f, r#"    <testcase classname="{function}" name="{name}">{body}</testcase>"#)?;
        }
        writeln!(f, "  </testsuite>")?;
    }
    writeln!(f, "</testsuites>")
}

fn totals(rows: &[Row]) -> String {
    let Counts { failed, known, advisory, skipped, .. } = Counts::of(rows);
    let (tests, skipped) = (rows.len(), skipped + known + advisory);
    format!(r#"tests="{tests}" failures="{failed}" errors="0" skipped="{skipped}""#)
}

fn body(row: &Row) -> String {
    match &row.result.status {
        Status::Pass => String::new(),
        Status::Skip(reason) => format!(r#"<skipped message="{}"/>"#, markup(reason)),
        Status::Fail(failure) if let Some(excuse) = row.excuse() => {
            format!(r#"<skipped message="{excuse} failure: {}"/>"#, markup(&failure.message))
        }
        Status::Fail(failure) => format!(
            r#"<failure type="{}" message="{}">{}</failure>"#,
            failure.basis,
            markup(&failure.message),
            markup(&failure.to_string())
        ),
    }
}
