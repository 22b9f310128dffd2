//! Finding the separator from the first rows.

use super::number::is_number;
use super::options::Table;
use super::rows::{Row, SPACES, Text};
use crate::error::Result;
use crate::storage::memory;

/// In the order in which they win a tie.
const SEPARATORS: [u8; 4] = *b"\t;|,";
const MOST_ROWS: usize = 1000;
/// Past this many cells, a few rows are enough.
const MOST_CELLS: usize = 50_000;

/// The start of a file under one separator. Of a run of comments it has the last.
pub(super) struct Sample {
    pub separator: u8,
    pub rows: Vec<Row>,
}

impl Sample {
    pub(super) fn best(text: &Text, options: &Table) -> Result<Sample> {
        let take = |separator| Sample::take(text, separator, options);
        if let Some(separator) = options.separator {
            return take(separator as u8);
        }
        let is_comma_decimal = options.decimal == Some(',');
        // A quote that is not closed under one separator may be plain text under the right one.
        let mut best: Option<(usize, Sample)> = None;
        for sample in SEPARATORS.into_iter().filter_map(|separator| take(separator).ok()) {
            let score = sample.score();
            let splits_numbers =
                sample.separator == b',' && is_comma_decimal && !sample.quotes_commas();
            if !splits_numbers && score > best.as_ref().map_or(0, |best| best.0) {
                best = Some((score, sample));
            }
        }
        match (best, take(SPACES)) {
            (Some((_, best)), Ok(spaced)) if spaced.pure_rows() > best.pure_rows() => Ok(spaced),
            (Some((_, best)), _) => Ok(best),
            (None, Ok(spaced)) if spaced.score() > 0 => Ok(spaced),
            // One column, whose name may have spaces; or no numbers at all.
            (None, _) => take(if is_comma_decimal { b';' } else { b',' }),
        }
    }

    fn take(text: &Text, separator: u8, options: &Table) -> Result<Sample> {
        let (mut reader, mut row) = (text.rows(separator), Row::default());
        let (mut rows, mut cells, mut with_numbers) = (Vec::<Row>::new(), 0, 0);
        // What follows the rows that are asked for must have no say.
        let wanted = options
            .rows
            .map_or(usize::MAX, |rows| rows.max(1) + usize::from(options.header == Some(true)));
        while rows.len() < MOST_ROWS
            && (cells < MOST_CELLS || rows.len() < 8 && with_numbers < 2)
            && with_numbers < wanted
            && reader.read(&mut row)?
        {
            if row.is_comment && rows.last().is_some_and(|last| last.is_comment) {
                cells -= rows.pop().map_or(0, |last| last.weight());
            }
            cells += row.weight();
            with_numbers += usize::from(row.has_number());
            memory::try_push(&mut rows, std::mem::take(&mut row))?;
        }
        Ok(Sample { separator, rows })
    }

    /// The later rows with numbers, which no title is among.
    pub(super) fn body(&self) -> Vec<&Row> {
        let mut rows: Vec<_> = self.rows.iter().filter(|row| row.has_number()).collect();
        rows.drain(..rows.len() / 2);
        rows
    }

    /// The bytes that this separator makes numbers of, if it splits most rows.
    fn score(&self) -> usize {
        let body = self.body();
        let split: Vec<_> = body.iter().filter(|row| row.len() > 1).collect();
        if 2 * split.len() <= body.len() {
            return 0;
        }
        let cells = split.iter().flat_map(|row| row.cells());
        cells.filter(|cell| is_number(cell)).map(<[u8]>::len).sum()
    }

    fn quotes_commas(&self) -> bool {
        self.body().iter().any(|row| row.cells().any(|cell| cell.contains(&b',')))
    }

    /// How many rows are split into nothing but numbers.
    fn pure_rows(&self) -> usize {
        let is_pure = |row: &&Row| row.cells().all(|cell| cell.is_empty() || is_number(cell));
        self.rows.iter().filter(|row| row.len() > 1).filter(is_pure).count()
    }
}
