//! Splitting text into rows of cells, through `csv`.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use csv::ByteRecord;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::number;
use crate::error::{Result, bail};
use crate::io::bytes::{Bytes, Window};
use crate::io::container::UNKNOWN;
use crate::io::fault::{damaged, from_io, from_stream};
use crate::storage::memory;

pub(super) const MOST_ROW_BYTES: usize = 256 << 20;
/// As a separator, this stands for any run of spaces and tabs.
pub(super) const SPACES: u8 = b' ';

/// Follows the text as a row of its own, unless a quote that was never closed swallows it.
const END: &[u8] = b"\n\0\n";
const SPREADSHEET_ERRORS: [&[u8]; 7] =
    [b"#N/A", b"#DIV/0!", b"#NAME?", b"#NULL!", b"#NUM!", b"#REF!", b"#VALUE!"];

/// A text file, which can be read from its start any number of times.
#[derive(Clone)]
pub(super) struct Text {
    window: Window,
    is_gzipped: bool,
    skipped_lines: usize,
}

impl Text {
    pub(super) fn new(file: File, skipped_lines: usize) -> Result<Text> {
        let (mut start, end) = ([0; 2], file.metadata().map_err(from_io)?.len());
        let is_gzipped = file.fill(0, &mut start).is_ok() && start == [0x1f, 0x8b];
        Ok(Text {
            window: Window { file: Arc::new(file), start: 0, end },
            is_gzipped,
            skipped_lines,
        })
    }

    pub(super) fn rows(&self, separator: u8) -> Rows {
        let bytes: Box<dyn Read + Send> = match self.is_gzipped {
            true => Box::new(flate2::read::MultiGzDecoder::new(self.window.clone())),
            false => Box::new(self.window.clone()),
        };
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        let lines = Lines {
            text: Box::new(text),
            to_skip: self.skipped_lines,
            follows_cr: false,
            pending: 0,
        };
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true).buffer_capacity(64 << 10);
        Rows { csv: builder.from_reader(lines.chain(END)), separator }
    }
}

/// Ends every line with LF alone, so that `csv` counts them right, and empties the skipped ones.
struct Lines {
    text: Box<dyn Read + Send>,
    to_skip: usize,
    follows_cr: bool,
    /// The bytes since the last row.
    pending: usize,
}

impl Lines {
    /// `csv` would hold a row of any length, and abort if refused the memory.
    fn admit(&mut self, bytes: &[u8]) -> Result<()> {
        if bytes.contains(&0) {
            bail!(Format, "{UNKNOWN}, nor text");
        }
        let before = self.pending;
        self.pending += bytes.len();
        if self.pending > MOST_ROW_BYTES + (1 << 20) {
            bail!(
                Format,
                "a row is over the limit of {MOST_ROW_BYTES} bytes, or a quote is not closed"
            );
        }
        // A byte can be a cell, with its bounds kept twice in vectors that double.
        if self.pending.leading_zeros() < before.leading_zeros() && before > 0 {
            memory::require_room(32 * self.pending)?;
        }
        Ok(())
    }
}

impl Read for Lines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let len = self.text.read(buffer)?;
            let mut kept = len;
            if self.to_skip > 0 || self.follows_cr || buffer[..len].contains(&b'\r') {
                kept = 0;
                for place in 0..len {
                    let byte = buffer[place];
                    let is_second_half = self.follows_cr && byte == b'\n';
                    self.follows_cr = byte == b'\r';
                    let ends_line = matches!(byte, b'\r' | b'\n');
                    if !is_second_half && (ends_line || self.to_skip == 0) {
                        buffer[kept] = if ends_line { b'\n' } else { byte };
                        kept += 1;
                        self.to_skip = self.to_skip.saturating_sub(ends_line.into());
                    }
                }
            }
            if kept > 0 || len == 0 {
                return self.admit(&buffer[..kept]).map(|()| kept).map_err(io::Error::other);
            }
        }
    }
}

pub(super) struct Rows {
    csv: csv::Reader<io::Chain<Lines, &'static [u8]>>,
    separator: u8,
}

#[derive(Clone, Default)]
pub(super) struct Row {
    record: ByteRecord,
    /// Within the record's bytes, without the space around them.
    cells: Vec<Range<usize>>,
    /// Where it starts, counted from 1.
    pub line: u64,
    pub is_comment: bool,
    /// How many quotation marks were taken off its cells.
    pub quotes: usize,
}

impl Rows {
    /// Reads the next row that is not blank, if there is one.
    pub(super) fn read(&mut self, row: &mut Row) -> Result<bool> {
        loop {
            let start = self.csv.position().clone();
            let has_record = self.csv.read_byte_record(&mut row.record);
            if !has_record.map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => from_stream(error),
                other => damaged(format_args!("{other:?}")),
            })? {
                return Ok(false);
            }
            self.csv.get_mut().get_mut().0.pending = 0;
            let bytes = row.record.as_slice();
            if bytes == b"\0" {
                return Ok(false);
            }
            let breaks = bytes.iter().filter(|&&byte| byte == b'\n').count() as u64;
            row.line = self.csv.position().line() - breaks;
            let end = self.csv.position();
            let consumed = (end.byte() - start.byte()) - (end.line() - start.line() - breaks);
            row.quotes = (consumed as usize + 1).saturating_sub(bytes.len() + row.record.len());
            let is_unclosed = bytes.ends_with(END);
            row.line -= u64::from(!is_unclosed);
            row.split(self.separator);
            if is_unclosed || row.is_comment && breaks > 0 {
                bail!(Format, "line {} opens a quote that is not closed", row.line);
            }
            if row.used() > 0 || row.is_quoted_nothing() {
                return Ok(true);
            }
        }
    }
}

impl Row {
    fn split(&mut self, separator: u8) {
        let (bytes, cells) = (self.record.as_slice(), &mut self.cells);
        cells.clear();
        let mut start = 0;
        for field in &self.record {
            if separator == SPACES {
                let mut start = start;
                for word in field.split(|&byte| byte == b'\t') {
                    cells.extend((!word.is_empty()).then_some(start..start + word.len()));
                    start += word.len() + 1;
                }
            } else {
                let trimmed = field.trim_ascii_start();
                let first = start + field.len() - trimmed.len();
                let last = first + trimmed.trim_ascii_end().len();
                // After a space, `csv` takes quotes for content.
                let quotes = usize::from(matches!(bytes[first..last], [b'"', .., b'"']));
                cells.push(first + quotes..last - quotes);
            }
            start += field.len();
        }
        let is_marked = |cell: &[u8]| cell.starts_with(b"#") && !SPREADSHEET_ERRORS.contains(&cell);
        let first = self.cell(0);
        // Between commas, `#12` may as well be the label of a row.
        self.is_comment = is_marked(first)
            && (separator == SPACES
                || first.get(1).is_none_or(u8::is_ascii_whitespace)
                || !self.cells().any(number::is_number));
        if separator == SPACES && !self.is_comment {
            let len = self.cells().position(is_marked).unwrap_or(usize::MAX);
            self.cells.truncate(len);
        }
    }

    /// `""`, which is how a table of one column spells a missing value.
    pub(super) fn is_quoted_nothing(&self) -> bool {
        self.record.len() == 1 && self.record.as_slice().is_empty()
    }

    pub(super) fn is_all_quoted(&self) -> bool {
        self.filled() > 0 && self.quotes >= 2 * self.filled()
    }

    /// Whether it starts with a separator that was passed over.
    pub(super) fn is_indented(&self) -> bool {
        self.record.get(0).is_some_and(<[u8]>::is_empty) && !self.cell(0).is_empty()
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    /// How many cells there are, without the empty ones at the end.
    pub(super) fn used(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    /// Those beyond the end are empty.
    pub(super) fn cell(&self, column: usize) -> &[u8] {
        self.cells.get(column).map_or(&[], |cell| &self.record.as_slice()[cell.clone()])
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &[u8]> + Clone {
        (0..self.len()).map(|column| self.cell(column))
    }

    /// About the memory that it takes, in cells.
    pub(super) fn weight(&self) -> usize {
        self.record.len() + self.record.as_slice().len() / 32
    }

    pub(super) fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    pub(super) fn has_number(&self) -> bool {
        !self.is_comment && self.cells().any(number::is_number)
    }
}
