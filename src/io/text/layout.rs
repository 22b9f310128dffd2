//! Judging from the first rows where the values begin, and what their columns are called.
//!
//! Only a row that cannot be values is passed over. A doubtful one counts as values, so that the
//! scan names what is wrong with it.

use std::collections::BTreeMap;

use super::header::{self, is_placeholder};
use super::number::{is_number, plain_integer};
use super::options::Table;
use super::rows::{Row, SPACES, Text};
use super::separator::Sample;
use crate::error::{Result, bail};
use crate::io::format::{self, UNKNOWN};

const YEARS: std::ops::RangeInclusive<i128> = 1800..=2200;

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
        let (header, first) = match (options.header, body.header(&rows, first)?) {
            (Some(false), _) => (None, first),
            (_, Some(header)) => (Some(rows[header]), header + 1),
            (Some(true), None) => (Some(rows[first]), first + 1),
            (None, None) if body.has_labels(&rows[first..])? => (Some(rows[first]), first + 1),
            (None, None) => (None, first),
        };
        let first_line = rows.get(first).map_or(rows[first.max(1) - 1].line + 1, |row| row.line);
        let mut names: Vec<_> =
            header.iter().flat_map(|row| row.cells()).map(header::read).collect();
        if header.is_none() && options.header.is_none() {
            body.rule_out_decimal_commas(&rows, first)?;
            names = body.names_in_comment(first_line);
        }
        let mut model = header.unwrap_or_else(|| rows[first]);
        // R leaves out the name of the column that numbers the rows.
        if let Some(row) = rows.get(first).filter(|row| lacks_first_name(model, row)) {
            names.insert(0, String::new());
            model = row;
        }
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
            _ => bail!(Value, "there is no column {name:?}, only {}", format::list(&self.names)),
        }
    }
}

fn lacks_first_name(header: &Row, first: &Row) -> bool {
    header.len() + 1 == first.len()
        && first.used() == first.len()
        && first.cell(0) == b"1"
        && !header.has_number()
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
            self.fits(row)
                && !row.has_number()
                && 2 * row.filled() >= self.used + usize::from(!row.cell(0).is_empty())
        };
        let (row, below) = (rows[place], rows[place + 1]);
        if !is_header(row) {
            // Names for other columns than there are may mean that the rows are split wrongly.
            let has_names = row.filled() > 1 && !row.has_number() && are_adjacent(row, below);
            let is_split = self.sample.separator != SPACES || lacks_first_name(row, below);
            return Ok((has_names && is_split && !self.fits(row)).then_some(place));
        }
        if let Some(above) = place.checked_sub(1).map(|place| rows[place])
            && self.used > 1
            && is_header(above)
            && above.filled() + usize::from(above.cell(0).is_empty()) >= row.filled()
            && are_adjacent(above, row)
            && self.options.header != Some(false)
        {
            bail!(
                Format,
                "line {} and line {} could both name the columns, or the second has text where \
                 numbers belong; pass over one or both with the option `skip`",
                above.line,
                row.line
            );
        }
        Ok(Some(place))
    }

    /// Whether the first row has numbers for names: pandas counts from 0, and tables list years.
    fn has_labels(&self, rows: &[&Row]) -> Result<bool> {
        let [row, below @ ..] = rows else { return Ok(false) };
        let numbers = row.cells().filter(|cell| is_number(cell)).map(plain_integer);
        let Some(labels) = numbers.collect::<Option<Vec<_>>>() else { return Ok(false) };
        let is_count = labels.iter().copied().eq(0..labels.len() as i128);
        let is_under_index =
            row.cell(0).is_empty() && below.first().is_some_and(|next| next.cell(0) == b"0");
        if is_count
            && is_under_index
            && labels.len() + 1 == row.len()
            && labels.len() + 1 == self.used
        {
            return Ok(true);
        }
        let are_years =
            labels.is_sorted_by(|a, b| a < b) && labels.iter().all(|n| YEARS.contains(n));
        let is_whole =
            |row: &&Row| row.cells().all(|cell| cell.is_empty() || plain_integer(cell).is_some());
        if (is_count && labels.len() > 1 || are_years && row.filled() > 1 && !labels.is_empty())
            && self.names_in(row) == 0
            && !below.iter().all(is_whole)
        {
            bail!(
                Format,
                "line {} could be values or could name the columns; say which with the option `header`",
                row.line
            );
        }
        Ok(false)
    }

    /// `1,5` is two integers, unless there is a sign that it is one number.
    fn rule_out_decimal_commas(&self, rows: &[&Row], first: usize) -> Result<()> {
        let is_guess = self.options.separator.is_none() && self.options.decimal.is_none();
        let values = &rows[first..];
        let could_be_one = |row: &&Row| {
            row.len() <= 2
                && plain_integer(row.cell(0)).is_some()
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
