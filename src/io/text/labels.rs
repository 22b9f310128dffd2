//! Headers that do not look like one: numbers for names, or no name above the labels of the rows.

use super::number::{is_number, plain_integer};
use super::rows::{Row, SPACES};

const YEARS: std::ops::RangeInclusive<i128> = 1800..=2200;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Header,
    Doubtful,
    NoHeader,
}

/// What a first column holds, if it could label the rows.
#[derive(Clone, Copy, PartialEq)]
enum Labels {
    CountFrom(i128),
    Rising,
    Text,
}

fn labels(rows: &[&Row]) -> Option<Labels> {
    let cells = rows.iter().map(|row| row.cell(0));
    let Some(integers) = cells.clone().map(plain_integer).collect::<Option<Vec<_>>>() else {
        return cells
            .clone()
            .all(|cell| !cell.is_empty() && !is_number(cell))
            .then_some(Labels::Text);
    };
    match integers[..] {
        [first @ (0 | 1), _, ..] if counts_from(first, &integers) => Some(Labels::CountFrom(first)),
        [_, _, _, ..] if is_rising(&integers) => Some(Labels::Rising),
        _ => None,
    }
}

fn counts_from(first: i128, integers: &[i128]) -> bool {
    integers.iter().copied().eq((first..).take(integers.len()))
}

fn is_rising(integers: &[i128]) -> bool {
    integers.is_sorted_by(|a, b| a < b)
}

/// Judges words that are one fewer than the columns: a title, or names as R and pandas write them.
pub(super) fn short_row(row: &Row, below: &[&Row], separator: u8) -> Verdict {
    let looks_like_names = if separator == SPACES { row.is_indented() } else { row.len() > 1 };
    match labels(below) {
        _ if row.is_all_quoted() && below[0].quotes > 0 => Verdict::Header,
        Some(Labels::CountFrom(_) | Labels::Text) if looks_like_names => Verdict::Header,
        Some(Labels::CountFrom(_)) => Verdict::Doubtful,
        _ if row.is_indented() && plain_integer(below[0].cell(0)).is_some() => Verdict::Doubtful,
        _ => Verdict::NoHeader,
    }
}

/// Judges numbers after an empty corner: pandas' names, or values of which the first is missing.
pub(super) fn cornered_row(row: &Row, below: &[&Row]) -> Verdict {
    if !row.cell(0).is_empty() || row.filled() + 1 != row.used() || below.is_empty() {
        return Verdict::NoHeader;
    }
    match labels(below) {
        Some(Labels::CountFrom(0) | Labels::Text) => Verdict::Header,
        Some(_) => Verdict::Doubtful,
        None if matches!(below, [only] if only.cell(0) == b"0") => Verdict::Doubtful,
        None => Verdict::NoHeader,
    }
}

/// Whether a row of numbers is spelt unlike those below it, as counts, years and wavelengths are.
pub(super) fn stands_apart(row: &Row, below: &[&Row]) -> bool {
    let has_comma = row.cells().any(|cell| cell.contains(&b','));
    if row.is_all_quoted() && !has_comma && below.first().is_some_and(|next| next.quotes == 0) {
        return true;
    }
    let numbers = row.cells().filter(|cell| is_number(cell)).map(plain_integer);
    let Some(names) = numbers.collect::<Option<Vec<_>>>() else { return false };
    if names.is_empty() || !is_rising(&names) {
        return false;
    }
    let is_count = counts_from(0, &names);
    let are_years = names.iter().all(|name| YEARS.contains(name));
    let cells = below.iter().flat_map(|row| row.cells()).filter(|cell| is_number(cell));
    let fractions = cells.clone().filter(|cell| plain_integer(cell).is_none()).count();
    let is_usual_header = is_count && names.len() > 1 || are_years && row.filled() > 1;
    fractions > 0
        && (is_usual_header || fractions == cells.count() && (is_count || names.len() > 1))
}
