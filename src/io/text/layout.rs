//! Judging from the first rows where the values begin, and what their columns are called.
//!
//! Only a row that cannot be values is passed over. A doubtful one counts as values, so that the
//! scan names what is wrong with it.

use std::collections::BTreeMap;

use super::header::{self, is_placeholder};
use super::labels::{self, Verdict};
use super::number::{is_number, plain_integer};
use super::options::Table;
use super::rows::{Row, SPACES, Text};
use super::separator::Sample;
use crate::error::{Error, Result, bail};
use crate::io::container::{self, UNKNOWN};
use crate::io::fault::damaged;

#[derive(Clone)]
pub(super) struct Layout {
    pub separator: u8,
    /// The line of the first row of values.
    pub first_line: u64,
    /// One for each column, or none if there is no header.
    pub names: Vec<String>,
    pub width: usize,
    /// How many cells a row must have, which is one less if the first ends in a separator.
    pub least_width: usize,
}

impl Layout {
    pub(super) fn find(text: &Text, options: &Table) -> Result<Layout> {
        let sample = Sample::best(text, options)?;
        let Some(body) = Body::of(&sample, options) else {
            bail!(Format, "{UNKNOWN}, and as text it has no numbers near its start");
        };
        let rows: Vec<_> = sample.rows.iter().filter(|row| !row.is_comment).collect();
        let first = body.first_row(&rows);
        let short_row = body.short_row(&rows, first);
        let lacks_first_name = match options.header {
            Some(has_header) => has_header && short_row.is_some(),
            None => short_row == Some(Verdict::Header),
        };
        let (header, first) = match (options.header, body.header(&rows, first)?) {
            (Some(false), _) => (None, first),
            _ if lacks_first_name => (Some(rows[first - 1]), first),
            (_, Some(header)) => (Some(rows[header]), header + 1),
            (Some(true), None) => (Some(rows[first]), first + 1),
            (None, None) if body.has_numbers_for_names(&rows[first..])? => {
                (Some(rows[first]), first + 1)
            }
            (None, None) => (None, first),
        };
        let first_line = rows.get(first).map_or(rows[first.max(1) - 1].line + 1, |row| row.line);
        let mut names: Vec<_> =
            header.iter().flat_map(|row| row.cells()).map(header::read).collect();
        if options.header.is_none() && (header.is_none() || lacks_first_name) {
            body.rule_out_decimal_commas(&rows, first)?;
        }
        if options.header.is_none() && header.is_none() {
            if short_row == Some(Verdict::Doubtful) {
                return Err(may_be_header(rows[first - 1], "a title"));
            }
            names = body.names_in_comment(first_line);
        }
        if lacks_first_name {
            names.insert(0, String::new());
        }
        let model = header.filter(|_| !lacks_first_name).unwrap_or_else(|| rows[first]);
        let width = model.len().max(1);
        let least_width = width - usize::from(model.used() < width);
        if !names.is_empty() {
            names.resize(width, String::new());
        }
        Ok(Layout { separator: sample.separator, first_line, names, width, least_width })
    }

    /// The column of this name, or else of this number.
    pub(super) fn column(&self, name: &str) -> Result<usize> {
        let (name, folded) = (name.trim(), name.trim().to_lowercase());
        let tests: [&dyn Fn(&str) -> bool; 2] =
            [&|own| own == name, &|own| own.to_lowercase() == folded];
        for is_same in tests {
            let mut found = (0..self.names.len()).filter(|&column| is_same(&self.names[column]));
            match (found.next(), found.next()) {
                (Some(column), None) => return Ok(column),
                (Some(one), Some(other)) => bail!(
                    Value,
                    "columns {} and {} are both named {name:?}; choose by number",
                    one + 1,
                    other + 1
                ),
                _ => {}
            }
        }
        match name.parse::<usize>() {
            Ok(number) if (1..=self.width).contains(&number) => Ok(number - 1),
            _ if self.names.is_empty() => bail!(
                Value,
                "there is no column {name:?}; the file has no header, so choose from 1 to {}",
                self.width
            ),
            _ => bail!(Value, "there is no column {name:?}, only {}", container::list(&self.names)),
        }
    }
}

fn may_be_header(row: &Row, or_else: &str) -> Error {
    damaged(format_args!(
        "line {} could be {or_else} or could name the columns; say which with the option `header`",
        row.line
    ))
}

fn two_headers(above: &Row, below: &Row) -> Error {
    damaged(format_args!(
        "line {} and line {} could both name the columns, or the second has text where numbers \
         belong; pass over one or both with the option `skip`",
        above.line, below.line
    ))
}

/// What the later rows of a sample have in common.
struct Body<'a> {
    sample: &'a Sample,
    options: &'a Table,
    /// For each column, whether it has more numbers than text.
    has_numbers: Vec<bool>,
    used: usize,
}

impl<'a> Body<'a> {
    fn of(sample: &'a Sample, options: &'a Table) -> Option<Body<'a>> {
        let mut by_width = BTreeMap::<_, Vec<_>>::new();
        for row in sample.body() {
            by_width.entry(row.len()).or_default().push(row);
        }
        let (width, rows) = by_width.into_iter().max_by_key(|(_, rows)| rows.len())?;
        let has_numbers = |column| {
            let cells = rows.iter().map(|row| row.cell(column));
            let cells = cells.filter(|cell| !options.is_missing(cell) && !is_placeholder(cell));
            cells.map(|cell| if is_number(cell) { 1 } else { -1 }).sum::<i32>() >= 0
        };
        let used = rows.iter().map(|row| row.used()).max()?;
        Some(Body { sample, options, has_numbers: (0..width).map(has_numbers).collect(), used })
    }

    fn fits(&self, row: &Row) -> bool {
        row.len().max(row.is_quoted_nothing().into()) >= self.used
            && row.used() <= self.has_numbers.len()
    }

    /// How many of the columns with numbers have text in this row.
    fn names_in(&self, row: &Row) -> usize {
        let cells = row.cells().zip(&self.has_numbers).filter(|(_, has_numbers)| **has_numbers);
        cells.filter(|(cell, _)| !self.is_gap(cell) && !is_number(cell)).count()
    }

    fn is_gap(&self, cell: &[u8]) -> bool {
        self.options.is_missing(cell) || is_placeholder(cell)
    }

    fn first_row(&self, rows: &[&Row]) -> usize {
        let has_value = |row: &Row| {
            row.has_number() || row.cells().any(|cell| !cell.is_empty() && self.is_gap(cell))
        };
        let is_clean = |row: &Row| {
            self.fits(row) && self.names_in(row) == 0 && (has_value(row) || row.is_quoted_nothing())
        };
        let is_mostly_numbers = |row: &Row| {
            is_number(row.cell(0))
                && 2 * row.cells().filter(|cell| is_number(cell)).count() > row.filled()
        };
        let found = rows.iter().position(|row| is_clean(row) || is_mostly_numbers(row));
        let mut first = found.or(rows.iter().position(|row| row.has_number())).unwrap_or(0);
        while first > 0
            && self.fits(rows[first - 1])
            && rows[first - 1].has_number()
            && are_adjacent(rows[first - 1], rows[first])
        {
            first -= 1;
        }
        first
    }

    /// The row that names the columns. Rows that have only labels may follow it.
    fn header(&self, rows: &[&Row], first: usize) -> Result<Option<usize>> {
        let is_not_values = |row: &&Row| !self.fits(row) || self.names_in(row) > 0;
        let Some(place) = rows[..first].iter().rposition(is_not_values) else { return Ok(None) };
        let is_header = |row: &Row| {
            let unnamed = row.cells().take_while(|cell| cell.is_empty()).count();
            self.fits(row)
                && !row.has_number()
                && (unnamed + row.filled() == self.used
                    || 2 * row.filled() >= self.used + usize::from(unnamed == 0))
        };
        let (row, below) = (rows[place], rows[place + 1]);
        if !is_header(row) {
            // Names for other columns than there are may mean that the rows are split wrongly.
            let has_names = row.filled() > 1 && !row.has_number() && are_adjacent(row, below);
            let is_split = self.sample.separator != SPACES;
            return Ok((has_names && is_split && !self.fits(row)).then_some(place));
        }
        let above = place.checked_sub(1).map(|place| rows[place]);
        let above = above.filter(|above| is_header(above) && are_adjacent(above, row));
        if self.used == 1 && self.options.header.is_none() {
            let text = String::from_utf8_lossy(row.cell(0));
            let is_name = above.is_none() && text.contains(char::is_alphabetic);
            if text.contains(char::is_numeric) && !is_name {
                return Err(may_be_header(row, "a misspelt number"));
            }
        }
        if self.used == 1 || self.options.header == Some(false) {
            return Ok(Some(place));
        }
        if let Some(above) = above
            && above.filled() + usize::from(above.cell(0).is_empty()) >= row.filled()
        {
            return Err(two_headers(above, row));
        }
        if row.cell(0).is_empty()
            && labels::cornered_row(below, &rows[place + 2..]) == Verdict::Header
        {
            return Err(two_headers(row, below));
        }
        Ok(Some(place))
    }

    /// The verdict on the row right above the values, if it has one word too few to name them all.
    fn short_row(&self, rows: &[&Row], first: usize) -> Option<Verdict> {
        let row = rows[first.checked_sub(1)?];
        let is_short = row.len() + 1 == self.used && row.filled() == row.len();
        (is_short && !row.has_number() && are_adjacent(row, rows[first]))
            .then(|| labels::short_row(row, &rows[first..], self.sample.separator))
    }

    fn has_numbers_for_names(&self, rows: &[&Row]) -> Result<bool> {
        let [row, below @ ..] = rows else { return Ok(false) };
        match labels::cornered_row(row, below) {
            Verdict::Header => Ok(true),
            Verdict::NoHeader if self.names_in(row) > 0 || !labels::stands_apart(row, below) => {
                Ok(false)
            }
            _ => Err(may_be_header(row, "values")),
        }
    }

    /// `1,5` is two integers, unless there is a sign that it is one number.
    fn rule_out_decimal_commas(&self, rows: &[&Row], first: usize) -> Result<()> {
        let is_guess = self.options.separator.is_none() && self.options.decimal.is_none();
        let values = &rows[first..];
        let could_be_one = |row: &&Row| {
            row.len() <= 2
                && (plain_integer(row.cell(0)).is_some()
                    || row.len() == 1 && self.is_gap(row.cell(0)))
                && row.cell(1).iter().all(u8::is_ascii_digit)
        };
        let has_one_name =
            first > 0 && rows[first - 1].len() == 1 && are_adjacent(rows[first - 1], rows[first]);
        if is_guess
            && self.sample.separator == b','
            && values.iter().all(could_be_one)
            && let Some(pair) = values.iter().find(|row| row.used() == 2)
            && (has_one_name || values.iter().any(|row| matches!(row.cell(1), [b'0', _, ..])))
        {
            bail!(
                Format,
                "the comma in line {} could separate two columns or be a decimal mark; say which \
                 with the option `separator` or the option `decimal`",
                pair.line
            );
        }
        Ok(())
    }

    /// `numpy.savetxt` writes its header as a comment.
    fn names_in_comment(&self, first_line: u64) -> Vec<String> {
        let above = self.sample.rows.iter().take_while(|row| row.line < first_line).last();
        let Some(comment) = above.filter(|row| row.is_comment) else { return Vec::new() };
        let first = comment.cell(0).strip_prefix(b"#").filter(|name| !name.is_empty());
        let names: Vec<_> =
            first.into_iter().chain(comment.cells().skip(1)).map(header::read).collect();
        if names.len() == self.has_numbers.len() { names } else { Vec::new() }
    }
}

fn are_adjacent(above: &Row, below: &Row) -> bool {
    above.line + 1 == below.line
}
