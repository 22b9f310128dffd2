//! The names of columns, which must stay text wherever the file is opened.

use super::number::is_number;

/// What spreadsheets, too, put before a cell to keep it text.
const GUARD: char = '\'';

/// Whether a cell stands where a number is lacking, and so names nothing.
pub(super) fn is_placeholder(cell: &[u8]) -> bool {
    let words = ["-", "--", "?", "#n/a", "n/a", "na", "none", "null"];
    words.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
        || matches!(cell, [b'#', .., b'!' | b'?'])
}

/// Whether a name would pass for a formula, a comment or a value.
fn needs_guard(name: &str) -> bool {
    let name = name.trim_start_matches(GUARD);
    name.starts_with(['=', '+', '-', '@', '#', '"', '\u{feff}'])
        || is_number(name.as_bytes())
        || is_placeholder(name.as_bytes())
}

pub(super) fn spell(name: &str) -> String {
    if needs_guard(name) { format!("{GUARD}{name}") } else { name.to_owned() }
}

pub(super) fn read(cell: &[u8]) -> String {
    let text = String::from_utf8_lossy(cell);
    let text = text.trim();
    text.strip_prefix(GUARD).filter(|name| needs_guard(name)).unwrap_or(text).to_owned()
}
