//! The report for a terminal.

use std::fmt;

use super::escape::{line, plain};
use super::{Counts, Document, causes, ulps};
use crate::conformance::model::Failure;

/// An example longer than this would scroll everything else away.
const LONGEST_EXAMPLE: usize = 20_000;

pub(super) fn write(f: &mut fmt::Formatter, document: &Document) -> fmt::Result {
    let width = document.functions().map(|(name, _)| name.len()).fold(8, usize::max);
    writeln!(f, "{:width$}  passed  failed excused  skipped  worst ULP", "function")?;
    for (function, rows) in document.functions() {
        let Counts { passed, failed, known, advisory, skipped, worst_ulp } = Counts::of(rows);
        let [passed, failed, known, skipped] = [passed, failed, known + advisory, skipped]
            .map(|count| if count == 0 { "-".into() } else { count.to_string() });
        let worst = worst_ulp.map_or("-".into(), ulps);
        writeln!(f, "{function:width$}{passed:>8}{failed:>8}{known:>8}{skipped:>9}{worst:>11}")?;
    }

    let advised = causes::of(document, |row| row.excuse() == Some("advisory"));
    let failed = causes::of(document, |row| row.excuse().is_none());
    for (label, causes) in [("ADVISORY", &advised), ("FAIL", &failed)] {
        for cause in causes {
            writeln!(f, "\n{label} {}", cause.line(document))?;
            details(f, cause.first(document).1)?;
        }
    }
    writeln!(f)?;
    for (reason, functions) in document.unjudged() {
        writeln!(f, "NOT JUDGED {functions}: {}", line(reason))?;
    }
    write!(f, "{}: {}", document.heading(), Counts::of(&document.rows))?;
    match failed.len() {
        0 => {}
        1 => write!(f, "; 1 cause")?,
        count => write!(f, "; {count} causes")?,
    }
    match document.report.unjudged().count() {
        0 => {}
        1 => write!(f, "; 1 function not judged")?,
        count => write!(f, "; {count} functions not judged")?,
    }
    writeln!(f, "{}", if document.report.is_interrupted() { "; interrupted" } else { "" })
}

fn details(f: &mut fmt::Formatter, failure: &Failure) -> fmt::Result {
    let indented = |text: &str| plain(text).replace('\n', "\n            ");
    writeln!(f, "  expected: {}", indented(&failure.expected))?;
    writeln!(f, "  actual:   {}", indented(&failure.actual))?;
    if failure.example.len() > LONGEST_EXAMPLE {
        return writeln!(f, "  The example is long: the JSON and HTML reports have it.");
    }
    // Python takes no indented program, so the example starts at the margin.
    writeln!(f, "  example:\n{}", plain(failure.example.trim_end()))
}
