//! What a caller can say about a text file.

use std::path::Path;

use crate::error::{Result, bail};
use crate::io::Dataset;
use crate::io::format::{self, Recognised};

/// How to read a text file, where [`open`](crate::io::open) cannot tell or would take too much.
///
/// Whatever is not set is found from the file. An error says which option would settle it.
///
/// ```
/// use xparray::{self as xp, array, io::Table};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("weather.csv");
/// std::fs::write(&path, "Town;Low;High\nOslo;-3,5;2\nRome;8;14,5\n").unwrap();
/// let table = Table::new().columns(["high", "low"]).open(&path)?;
/// assert_eq!(table.column_names(), ["High", "Low"]);
/// assert_eq!(table.load()?, array![[2.0, -3.5], [14.5, 8.0]].into_dyn());
/// # Ok::<(), xp::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Table {
    pub(super) columns: Option<Vec<String>>,
    pub(super) separator: Option<char>,
    pub(super) decimal: Option<char>,
    pub(super) header: Option<bool>,
    pub(super) skip: usize,
    pub(super) rows: Option<usize>,
    missing: Vec<String>,
}

fn owned(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    texts.into_iter().map(|text| text.as_ref().trim().to_owned()).collect()
}

impl Table {
    /// No option is set.
    ///
    /// ```
    /// assert_eq!(xparray::io::Table::new(), Default::default());
    /// ```
    pub fn new() -> Table {
        Table::default()
    }

    /// Reads these columns, in this order. Each is a name from the header, in any letter case, or
    /// else its number counted from 1. The others may hold anything.
    ///
    /// ```
    /// let petals = xparray::io::Table::new().columns(["3", "4"]);
    /// ```
    pub fn columns(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Table {
        Table { columns: Some(owned(names)), ..self }
    }

    /// The ASCII character between cells. A space stands for any run of spaces and tabs.
    ///
    /// ```
    /// let with_colons = xparray::io::Table::new().separator(':');
    /// ```
    pub fn separator(self, separator: char) -> Table {
        Table { separator: Some(separator), ..self }
    }

    /// The decimal mark, a point or a comma. The other may then group thousands.
    ///
    /// ```
    /// let german = xparray::io::Table::new().decimal(',');
    /// ```
    pub fn decimal(self, mark: char) -> Table {
        Table { decimal: Some(mark), ..self }
    }

    /// Whether a row names the columns, even if it has numbers.
    ///
    /// ```
    /// let under_years = xparray::io::Table::new().header(true);
    /// ```
    pub fn header(self, has_header: bool) -> Table {
        Table { header: Some(has_header), ..self }
    }

    /// Ignores this many lines at the top, blank ones included.
    ///
    /// ```
    /// let after_notes = xparray::io::Table::new().skip(12);
    /// ```
    pub fn skip(self, lines: usize) -> Table {
        Table { skip: lines, ..self }
    }

    /// Reads at most this many rows of values, and ignores what follows them.
    ///
    /// ```
    /// let before_the_total = xparray::io::Table::new().rows(365);
    /// ```
    pub fn rows(self, rows: usize) -> Table {
        Table { rows: Some(rows), ..self }
    }

    /// Cells that are missing, besides empty ones and `NA`. They are compared as text.
    ///
    /// ```
    /// let with_gaps = xparray::io::Table::new().missing(["n/a", "-999"]);
    /// ```
    pub fn missing(self, spellings: impl IntoIterator<Item = impl AsRef<str>>) -> Table {
        Table { missing: owned(spellings), ..self }
    }

    /// Finds the table in a text file, and reads through it for its shape and dtype.
    ///
    /// ```
    /// # use xparray::io::Table;
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("x.txt");
    /// std::fs::write(&path, "1 2\n3 4\nend of data\n").unwrap();
    /// assert_eq!(Table::new().rows(2).open(&path)?.shape(), [2, 2]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file is not text, is ambiguous, or has text in a chosen column. The error names the line
    /// and the column, both counted from 1.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Dataset> {
        self.open_column(path, None)
    }

    /// As [`open`](Self::open), but with a name gives that one column as a vector. If no option is
    /// set this is [`io::open`](crate::io::open), and takes any format.
    ///
    /// ```
    /// # use xparray::io::Table;
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("x.csv");
    /// std::fs::write(&path, "day,mm\nMon,-\nTue,4\n").unwrap();
    /// assert_eq!(Table::new().missing(["-"]).open_column(&path, "mm")?.shape(), [2]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`open`](Self::open). A name does not go with [`columns`](Self::columns).
    pub fn open_column<'a>(
        &self,
        path: impl AsRef<Path>,
        name: impl Into<Option<&'a str>>,
    ) -> Result<Dataset> {
        let (path, name) = (path.as_ref(), name.into());
        let open = || match format::recognise(path)? {
            _ if name.is_some() && self.columns.is_some() => {
                bail!(Value, "give a name or the option `columns`, and not both")
            }
            Recognised::Other(file) => super::open(file, self),
            Recognised::Binary(container) if *self == Table::new() => Ok(container),
            Recognised::Binary(_) => {
                bail!(Value, "this is not text, so the options for text do not apply")
            }
        };
        Dataset::choose(path, name, open).map_err(|error| error.within("open"))
    }

    pub(super) fn check(&self) -> Result<()> {
        if let Some(separator) = self.separator
            && (!separator.is_ascii() || "\0\n\r\"".contains(separator))
        {
            bail!(Value, "{separator:?} cannot be the separator");
        }
        if let Some(mark) = self.decimal.filter(|&mark| !".,".contains(mark)) {
            bail!(Value, "the decimal mark is a point or a comma, and not {mark:?}");
        }
        if self.columns.as_ref().is_some_and(Vec::is_empty) {
            bail!(Value, "the option `columns` names no column");
        }
        Ok(())
    }

    pub(super) fn is_missing(&self, cell: &[u8]) -> bool {
        matches!(cell, b"" | b"NA") || self.missing.iter().any(|text| text.as_bytes() == cell)
    }
}
