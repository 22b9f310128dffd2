//! The report for a terminal.

use std::fmt;

use super::escape::{line, plain};
use super::{Counts, Document, Row, ulps};
use crate::conformance::model::Failure;

/// An example longer than this would scroll everything else away.
const LONGEST_EXAMPLE: usize = 20_000;

pub(super) fn write(f: &mut fmt::Formatter, document: &Document) -> fmt::Result {
    let width = document.functions().map(|(name, _)| name.len()).fold(8, usize::max);
    writeln!(f, "{:width$}  passed  failed   known  skipped  worst ULP", "function")?;
    for (function, rows) in document.functions() {
        let Counts { passed, failed, known, skipped, worst_ulp } = Counts::of(rows);
        let [passed, failed, known, skipped] = [passed, failed, known, skipped]
            .map(|count| if count == 0 { "-".into() } else { count.to_string() });
        let worst = worst_ulp.map_or("-".into(), ulps);
        writeln!(f, "{function:width$}{passed:>8}{failed:>8}{known:>8}{skipped:>9}{worst:>11}")?;
    }

    let new = document.rows.iter().filter(|row| !row.known);
    let failures: Vec<(&Row, &Failure)> =
        new.filter_map(|row| Some((row, row.failure()?))).collect();
    let same_check = |(a, _): &(&Row, _), (b, _): &(&Row, _)| {
        (a.result.function, &a.result.check) == (b.result.function, &b.result.check)
    };
    // A check's other dtypes mostly fail in the same way, so they get a line each.
    for group in failures.chunk_by(same_check) {
        writeln!(f)?;
        for (place, (row, failure)) in group.iter().enumerate() {
            let (label, message) = (line(&row.label()), line(&failure.message));
            writeln!(f, "FAIL {} {label}  # {}: {message}", row.result.function, failure.basis)?;
            if place == 0 {
                details(f, failure)?;
            }
        }
    }
    let (report, counts) = (document.report, Counts::of(&document.rows));
    writeln!(f, "\n{}, seed {}: {counts}", line(&report.title()), report.seed)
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
