//! The flags that say how to read a text file.

use crate::io::Table;
use clap::builder::BoolishValueParser;

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "CSV and text")]
#[group(skip)]
pub struct Args {
    /// The columns to read, by name or by number from 1, such as temp,rain or 2,3
    #[arg(long, value_delimiter = ',')]
    columns: Option<Vec<String>>,
    /// The character between cells, or `tab`; a space is any run of spaces and tabs
    #[arg(long, value_name = "CHAR", value_parser = separator)]
    separator: Option<char>,
    /// The decimal mark, a point or a comma
    #[arg(long, value_name = "CHAR")]
    decimal: Option<char>,
    /// Whether a row names the columns
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,
    /// Ignore this many lines at the top
    #[arg(long, value_name = "LINES", default_value_t = 0, hide_default_value = true)]
    skip: usize,
    /// Read at most this many rows of values
    #[arg(long)]
    rows: Option<usize>,
    /// A cell that is missing, besides empty ones and NA; may be repeated
    #[arg(long, value_name = "TEXT", allow_negative_numbers = true)]
    missing: Vec<String>,
}

fn separator(text: &str) -> Result<char, std::char::ParseCharError> {
    if matches!(text, "tab" | "\\t") { Ok('\t') } else { text.parse() }
}

impl Args {
    pub fn table(&self) -> Table {
        let table = Table::new().skip(self.skip).missing(&self.missing);
        let table = self.columns.iter().fold(table, Table::columns);
        let table = self.separator.into_iter().fold(table, Table::separator);
        let table = self.decimal.into_iter().fold(table, Table::decimal);
        let table = self.header.into_iter().fold(table, Table::header);
        self.rows.into_iter().fold(table, Table::rows)
    }
}
