//! The first pass: checking every cell, and learning the shape, the dtype and the decimal mark.

use super::Opened;
use super::layout::Layout;
use super::number::{self, Number};
use super::rows::{Row, Rows};
use crate::dtype::DType;
use crate::error::{Error, Result, bail};
use crate::io::fault::damaged;
use crate::io::missing::is_exact_as_float;
use crate::storage::memory;

/// What labels a last row that sums up the others.
const SUMMARIES: [&str; 8] =
    ["all", "average", "grand total", "mean", "subtotal", "sum", "total", "totals"];

pub(super) struct Contents {
    pub columns: Vec<usize>,
    pub rows: usize,
    pub dtype: DType,
    pub mark: char,
}

impl Layout {
    /// Reads the next row of values, if there is one.
    pub(super) fn next_row(&self, rows: &mut Rows, row: &mut Row) -> Result<bool> {
        while rows.read(row)? {
            if row.line < self.first_line || row.is_comment {
                continue;
            }
            if row.is_quoted_nothing() && self.width > 1 {
                continue;
            }
            if row.len() < self.least_width || row.used() > self.width {
                bail!(
                    Format,
                    "line {} has {} cells, and the table that starts at line {} has {} columns; if \
                     that is not where it lies or how it is split, set the option `skip`, the \
                     option `rows`, the option `separator` or the option `decimal`",
                    row.line,
                    row.len(),
                    self.first_line,
                    self.width
                );
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// An error about one cell.
    pub(super) fn fault(&self, row: &Row, column: usize, what: &str) -> Error {
        let name = self.names.get(column).filter(|name| !name.is_empty());
        let name = name.map(|name| format!(" ({name:?})")).unwrap_or_default();
        let cell: String = String::from_utf8_lossy(row.cell(column)).chars().take(60).collect();
        damaged(format_args!("line {}, column {}{name} has {cell:?}, {what}", row.line, column + 1))
    }
}

pub(super) fn scan(opened: &Opened, chosen: Option<Vec<usize>>) -> Result<Contents> {
    let Opened { text, options, layout } = opened;
    let is_unnamed = |column: usize| layout.names.get(column).is_none_or(String::is_empty);
    let is_chosen = chosen.is_some();
    // pandas and R write the labels of the rows first, under no name.
    let first_named = layout.names.iter().position(|name| !name.is_empty()).unwrap_or(0);
    let all = || memory::try_collect((first_named..layout.width).map(Ok));
    let mut columns = chosen.map_or_else(all, Ok)?;

    let mut numbers = Numbers::new(layout, options.decimal);
    let (mut reader, mut row, mut rows) = (text.rows(layout.separator), Row::default(), 0);
    let (mut first_filled, mut filled) = (usize::MAX, 0);
    let (mut summary, mut summaries) = (None, 0);
    let has_others = columns.len() < layout.least_width;
    while options.rows != Some(rows) && layout.next_row(&mut reader, &mut row)? {
        for &column in &columns {
            let cell = row.cell(column);
            if !cell.is_empty() {
                (first_filled, filled) = (first_filled.min(column), filled.max(column + 1));
            }
            if !options.is_missing(cell) {
                numbers.take(&row, column)?;
            }
        }
        let sums_up = |cell: &[u8]| {
            let cell = cell.strip_suffix(b":").unwrap_or(cell);
            SUMMARIES.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
        };
        if has_others && let Some(column) = row.cells().position(sums_up) {
            summaries += 1;
            summary = Some((rows, row.line, column));
        }
        rows += 1;
    }
    if let Some((before, line, column)) = summary
        && (before + 1, summaries, options.rows) == (rows, 1, None)
    {
        bail!(
            Format,
            "line {line} is labelled in column {} as summing up the rows above; set the option \
             `rows` to {before} to leave it out, or to {rows} to read it",
            column + 1
        );
    }
    if !is_chosen && filled > 0 {
        // Spreadsheets write the empty cells around a table too.
        columns.retain(|&column| (first_filled..filled).contains(&column) || !is_unnamed(column));
    }
    let (dtype, mark) = numbers.finish()?;
    Ok(Contents { columns, rows, dtype, mark })
}

/// What the numbers so far have shown.
struct Numbers<'a> {
    layout: &'a Layout,
    mark: Option<char>,
    /// For the first cell such as `1,234`, unless another settles the mark.
    doubt: Option<Error>,
    /// For the first integer that `float64` lacks, if that turns out to be the dtype.
    rounding: Option<Error>,
    integers: Option<(i128, i128)>,
    has_float: bool,
}

impl<'a> Numbers<'a> {
    fn new(layout: &'a Layout, mark: Option<char>) -> Self {
        Numbers { layout, mark, doubt: None, rounding: None, integers: None, has_float: false }
    }

    fn take(&mut self, row: &Row, column: usize) -> Result<()> {
        let layout = self.layout;
        match self.parse(row, column) {
            Some(Number::Float(_)) => self.has_float = true,
            Some(Number::Integer(integer)) => {
                let (least, greatest) = self.integers.get_or_insert((integer, integer));
                (*least, *greatest) = (integer.min(*least), integer.max(*greatest));
                if self.rounding.is_none() && !is_exact_as_float(integer) {
                    let what = "which float64 would round, and no integer dtype holds all the \
                                values; read that column alone, with the option `columns`";
                    self.rounding = Some(layout.fault(row, column, what));
                }
            }
            None if number::is_number(row.cell(column)) => {
                let what = "which has another decimal mark than the rest, or than the option \
                            `decimal` says";
                return Err(layout.fault(row, column, what));
            }
            None => {
                let mut what = "which is not a number; choose other columns with the option \
                                `columns`, or list it under the option `missing`"
                    .to_owned();
                if row.line == layout.first_line && layout.names.is_empty() {
                    what += ". If the line is a header or a title, set the option `header` or the \
                             option `skip`";
                }
                return Err(layout.fault(row, column, &what));
            }
        }
        Ok(())
    }

    fn parse(&mut self, row: &Row, column: usize) -> Option<Number> {
        let cell = row.cell(column);
        if self.mark.is_some() || !cell.iter().any(|byte| b".,".contains(byte)) {
            return number::parse(cell, self.mark.unwrap_or('.'));
        }
        let (mark, number) = match (number::parse(cell, '.'), number::parse(cell, ',')) {
            // Where semicolons separate, a point is as likely to group thousands.
            (Some(_), Some(_)) if cell.contains(&b',') || self.layout.separator == b';' => {
                let what = "whose mark could be the decimal one or group thousands; say which is \
                            decimal with the option `decimal`";
                self.doubt.get_or_insert_with(|| self.layout.fault(row, column, what));
                return Some(Number::Float(f64::NAN));
            }
            (Some(number), _) => ('.', number),
            (None, number) => (',', number?),
        };
        self.mark = Some(mark);
        Some(number)
    }

    fn finish(self) -> Result<(DType, char)> {
        if let (None, Some(doubt)) = (self.mark, self.doubt) {
            return Err(doubt);
        }
        let holds_all = |dtype: &DType| match (dtype.integer_range(), self.integers) {
            (Some((min, max)), Some((least, greatest))) => min <= least && greatest <= max,
            _ => false,
        };
        let integer = [DType::Int64, DType::UInt64].into_iter().find(holds_all);
        let dtype = match (integer.filter(|_| !self.has_float), self.rounding) {
            (Some(dtype), _) => dtype,
            (None, None) => DType::Float64,
            (None, Some(rounding)) => return Err(rounding),
        };
        Ok((dtype, self.mark.unwrap_or('.')))
    }
}
