//! The report as one page, with no script and nothing to fetch.

use std::collections::BTreeSet;
use std::fmt;

use super::escape::markup;
use super::{Counts, Document, Row, causes, ulps};
use crate::DType;
use crate::conformance::model::{Basis, Status, spec};

const STYLE: &str = include_str!("page.css");

/// The marks of the chart's logarithmic axis, in ULP. Bars stop at the last.
const TICKS: [f64; 7] = [0.25, 1.0, 4.0, 16.0, 64.0, 256.0, 1024.0];

pub(super) fn write(f: &mut fmt::Formatter, document: &Document) -> fmt::Result {
    let (subject, seed) = (markup(&document.report.title()), document.report.seed);
    let (counts, version) = (Counts::of(&document.rows), document.report.api_version);
    writeln!(
        f,
        r##"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Array API conformance of {subject}</title>
<style>
{STYLE}</style>
</head>
<body>
<h1>Array API conformance of {subject}</h1>
<p>Standard {version}, seed {seed}: <strong>{counts}</strong>.</p>
<nav><a href="#grid">Functions and dtypes</a> <a href="#errors">Worst errors</a>
<a href="#failures">Failures</a></nav>"##
    )?;
    for (reason, functions) in document.unjudged() {
        writeln!(f, "<p><strong>Not judged:</strong> {functions} ({})</p>", markup(reason))?;
    }
    grid(f, document)?;
    chart(f, document)?;
    failures(f, document)?;
    writeln!(f, "</body>\n</html>")
}

fn grid(f: &mut fmt::Formatter, document: &Document) -> fmt::Result {
    let dtypes: BTreeSet<Option<DType>> =
        document.rows.iter().map(|row| row.result.dtype).collect();
    writeln!(
        f,
        r#"<h2 id="grid">Functions and dtypes</h2>
<p class="legend"><span class="pass">✓</span> passed <span class="fail">2</span> checks failed
<span class="known">2</span> known or advisory <span class="skip">–</span> skipped</p>
<table class="grid">
<thead><tr><th>function</th>"#
    )?;
    for dtype in &dtypes {
        write!(f, "<th><span>{}</span></th>", dtype.map_or("any", DType::name))?;
    }
    writeln!(f, "</tr></thead>\n<tbody>")?;
    let mut last_chapter = "";
    for (function, rows) in document.functions() {
        let chapter = spec::entry(function).map_or("", |entry| entry.chapter);
        if std::mem::replace(&mut last_chapter, chapter) != chapter {
            let (span, title) = (dtypes.len() + 1, chapter.replace('_', " "));
            writeln!(f, r#"<tr class="chapter"><th colspan="{span}">{title}</th></tr>"#)?;
        }
        write!(f, "<tr><th>{function}</th>")?;
        for &dtype in &dtypes {
            cell(f, &rows.iter().filter(|row| row.result.dtype == dtype).collect::<Vec<_>>())?;
        }
        writeln!(f, "</tr>")?;
    }
    writeln!(f, "</tbody>\n</table>")
}

fn cell(f: &mut fmt::Formatter, rows: &[&Row]) -> fmt::Result {
    let counts = Counts::of(rows.iter().copied());
    let failing = rows.iter().filter(|row| row.failure().is_some());
    if let Some(row) = failing.min_by_key(|row| row.excuse()) {
        let (class, count) = match row.excuse() {
            Some(_) => ("known", counts.known + counts.advisory),
            None => ("fail", counts.failed),
        };
        let link = format!(r##"<a href="#{}">{count}</a>"##, anchor(row));
        return write!(f, r#"<td class="{class}" title="{counts}">{link}</td>"#);
    }
    match rows.first().map(|row| &row.result.status) {
        None => write!(f, "<td></td>"),
        Some(Status::Skip(reason)) if counts.passed == 0 => {
            write!(f, r#"<td class="skip" title="{}">–</td>"#, markup(reason))
        }
        Some(_) => write!(f, r#"<td class="pass" title="{counts}">✓</td>"#),
    }
}

fn anchor(row: &Row) -> String {
    markup(&format!("{} {}", row.result.function, row.label()).replace(' ', "-"))
}

fn chart(f: &mut fmt::Formatter, document: &Document) -> fmt::Result {
    let mut bars: Vec<(&str, f64)> = document
        .functions()
        .filter_map(|(function, rows)| Some((function, Counts::of(rows).worst_ulp?)))
        .collect();
    bars.sort_by(|a, b| b.1.total_cmp(&a.1));
    writeln!(f, r#"<h2 id="errors">Worst error of each function</h2>"#)?;
    if bars.is_empty() {
        return writeln!(f, "<p>No result of this run was measured in ULP.</p>");
    }
    let (first, last) = (TICKS[0], TICKS[TICKS.len() - 1]);
    let (left, width, height) = (130.0, 520.0, 18 * bars.len() + 24);
    let length = |error: f64| width * (error.clamp(first, last) / first).log(last / first);
    writeln!(
        f,
        r#"<p>In units in the last place (ULP), over all dtypes, on a logarithmic scale. A correctly
rounded result is within 0.5. Red bars are beyond the function's bound.</p>
<svg viewBox="0 0 730 {height}" width="730" role="img" aria-label="Worst ULP error per function">"#
    )?;
    for tick in TICKS {
        let x = left + length(tick);
        writeln!(f, r#"<line x1="{x:.1}" x2="{x:.1}" y1="18" y2="{height}"/>"#)?;
        writeln!(f, r#"<text x="{x:.1}" y="12" text-anchor="middle">{tick}</text>"#)?;
    }
    for (y, (function, error)) in (22..).step_by(18).zip(bars) {
        let is_beyond = document.rows.iter().any(|row| {
            (row.result.function, row.result.worst_ulp) == (function, Some(error))
                && row.failure().is_some_and(|failure| failure.basis == Basis::Accuracy)
        });
        let (class, bar) = (if is_beyond { "beyond" } else { "within" }, length(error).max(1.0));
        let (baseline, name_end, value_start) = (y + 11, left - 8.0, left + bar + 6.0);
        writeln!(
            f,
            r#"<text x="{name_end}" y="{baseline}" text-anchor="end">{function}</text>
<rect class="{class}" x="{left}" y="{y}" width="{bar:.1}" height="13"/>
<text x="{value_start:.1}" y="{baseline}">{}</text>"#,
            ulps(error)
        )?;
    }
    writeln!(f, "</svg>")
}

fn failures(f: &mut fmt::Formatter, document: &Document) -> fmt::Result {
    writeln!(f, r#"<h2 id="failures">Failures</h2>"#)?;
    if document.report.passed() {
        return writeln!(f, "<p>None.</p>");
    }
    let mut causes = causes::of(document, |row| row.excuse().is_none());
    causes.extend(causes::of(document, |row| row.excuse().is_some()));
    for cause in causes {
        let (row, failure) = cause.first(document);
        let class = if row.excuse().is_some() { "known" } else { "fail" };
        let prefix = row.excuse().map(|excuse| format!("{excuse}, ")).unwrap_or_default();
        let anchors = cause.places.iter().map(|&place| anchor(&document.rows[place]));
        let anchors = String::from_iter(anchors.map(|id| format!(r#"<a id="{id}"></a>"#)));
        let (title, basis) = (cause.pattern(document).replace('+', ", "), failure.basis);
        let [title, message, expected, actual, example] =
            [&title, &failure.message, &failure.expected, &failure.actual, &failure.example]
                .map(|text| markup(text));
        writeln!(
            f,
            r#"<section>{anchors}
<h3>{title} <span class="{class}">{prefix}{basis}</span></h3>
<p>{message}</p>
<dl><dt>expected</dt><dd>{expected}</dd><dt>actual</dt><dd>{actual}</dd></dl>
<pre>{example}</pre>
</section>"#
        )?;
    }
    Ok(())
}
