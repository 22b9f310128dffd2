//! Reads a file of known failures: lines of `FUNCTION [CHECK [DTYPE]]`, with `#` comments.
//! A field may join several names with `+`.

use std::fs;
use std::path::Path;

use crate::DType;
use crate::conformance::{CheckResult, Report, Status};

use super::{Problem, names};

#[derive(Default)]
pub struct KnownFailures {
    entries: Vec<Entry>,
}

struct Entry {
    /// The file and line.
    place: String,
    functions: Vec<&'static str>,
    check: String,
    dtype: String,
    /// Marked `?`: it fails only on some machines or seeds, so passing is not worth a note.
    occasional: bool,
}

impl KnownFailures {
    pub fn read(path: &Path) -> Result<KnownFailures, Problem> {
        let file = path.display();
        let bytes = fs::read(path).map_err(|error| format!("cannot read `{file}`: {error}"))?;
        let mut entries = Vec::new();
        for (number, line) in (1..).zip(decode(&bytes).replace("\r\n", "\n").split(['\n', '\r'])) {
            let place = format!("{file}:{number}");
            entries.extend(Entry::parse(line, &place).map_err(|why| format!("{place}: {why}"))?);
        }
        Ok(KnownFailures { entries })
    }

    pub fn covers(&self, result: &CheckResult) -> bool {
        self.entries.iter().any(|entry| entry.covers(result))
    }

    /// A remark on each entry that excused nothing, though its functions were checked.
    pub fn unused(&self, report: &Report) -> Vec<String> {
        self.entries.iter().filter_map(|entry| entry.remark(report)).collect()
    }
}

impl Entry {
    fn parse(line: &str, place: &str) -> Result<Option<Entry>, Problem> {
        let text = line.split('#').next().unwrap_or_default();
        let occasional = text.contains('?');
        let is_separator = |c: char| c.is_whitespace() || ",;:|\"'`?\u{feff}\u{200b}".contains(c);
        let fields: Vec<&str> = text.split(is_separator).filter(|x| !x.is_empty()).collect();
        // A line of the command's own output can be pasted as it is.
        let (function, check, dtype) = match *fields.strip_prefix(&["FAIL"]).unwrap_or(&fields) {
            [] => return Ok(None),
            [function] => (function, "*", "*"),
            [function, dtype] if is_dtype(dtype) => (function, "*", dtype),
            [function, check] => (function, check, "*"),
            [function, check, dtype] => (function, check, dtype),
            _ => {
                let text = text.trim();
                return Err(format!(
                    "expected FUNCTION [CHECK [DTYPE]], found `{text}`; a comment starts with `#`"
                ));
            }
        };
        let functions: Vec<_> = function.split('+').map(names::select).collect::<Result<_, _>>()?;
        let functions = functions.iter().flatten().map(|function| function.name).collect();
        dtype.split('+').try_for_each(|dtype| names::select_dtypes(dtype).map(drop))?;
        let (place, check, dtype) = (place.into(), check.into(), dtype.into());
        Ok(Some(Entry { place, functions, check, dtype, occasional }))
    }

    fn covers(&self, result: &CheckResult) -> bool {
        self.functions.contains(&result.function)
            && matches(&self.check, &result.check)
            && matches(&self.dtype, result.dtype.map_or("", DType::name))
    }

    fn remark(&self, report: &Report) -> Option<String> {
        let Entry { place, check, .. } = self;
        let results = || report.results.iter().filter(|x| self.functions.contains(&x.function));
        let was_run = |name: &&str| {
            results().any(|x| x.function == *name && !matches!(x.status, Status::Skip(_)))
        };
        let is_used = results().any(|x| matches!(x.status, Status::Fail(_)) && self.covers(x));
        if is_used || self.occasional || !self.functions.iter().all(was_run) {
            return None;
        }
        // These two checks have a result only when they fail.
        let is_implicit = check == CheckResult::EXISTS || check.starts_with("keyword-");
        if is_implicit || results().any(|result| matches(check, &result.check)) {
            return Some(format!("{place}: this did not fail"));
        }
        let nearest = names::suggestion(check, results().map(|result| &*result.check));
        Some(format!("{place}: no check is named `{check}`{nearest}"))
    }
}

fn matches(patterns: &str, text: &str) -> bool {
    patterns.split('+').any(|pattern| names::matches(pattern, text))
}

fn is_dtype(field: &str) -> bool {
    // A pattern such as `float*` counts, unless a check could be meant: `i*`, `co*`.
    field.split('+').all(|x| x.trim_matches('*').len() > 2 && names::select_dtypes(x).is_ok())
}

/// UTF-16, as PowerShell writes it, or else UTF-8. Names are ASCII, so any other encoding spoils
/// only comments.
fn decode(bytes: &[u8]) -> String {
    let unit: fn([u8; 2]) -> u16 = match bytes {
        [0xff, 0xfe, ..] | [_, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, _, ..] => u16::from_be_bytes,
        _ => return String::from_utf8_lossy(bytes).into_owned(),
    };
    String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
}
