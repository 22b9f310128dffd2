//! Writing a table, with the fewest digits that read back as the same number.

use std::fmt::Write as _;
use std::io::Write;

use super::header;
use super::rows::MOST_ROW_BYTES;
use crate::backend;
use crate::dtype::Scalar;
use crate::error::{Error, Result, Tuple, bail};
use crate::io::fault::from_io;
use crate::storage::Raw;

/// As in `-2.2250738585072014e-308,`.
const MOST_CELL_BYTES: usize = 25;

/// A vector is a column.
pub(in crate::io) fn write_array(out: &mut dyn Write, extension: &str, raw: &Raw) -> Result<()> {
    let mut table = raw.clone();
    while table.ndim() < 2 {
        table = table.clone().expanded(table.ndim())?;
    }
    let [rows, width] = *table.shape() else {
        bail!(Shape, "text holds at most two axes, not shape {}", Tuple(raw.shape()));
    };
    let table = backend::to_host(table)?;
    write(out, extension, &[], [rows, width], |row, column| table.get_scalar(&[row, column]))
}

pub(in crate::io) fn write_columns(
    out: &mut dyn Write,
    extension: &str,
    columns: &[(String, Raw)],
) -> Result<()> {
    let rows = columns.first().map_or(0, |(_, first)| first.size());
    let (mut names, mut on_host) = (Vec::new(), Vec::new());
    for (name, raw) in columns {
        if raw.shape() != [rows] {
            let shape = Tuple(raw.shape());
            bail!(Shape, "columns are vectors of one length, and {name:?} has shape {shape}");
        }
        if name.is_empty() || name != name.trim() || name.contains(['\0', '\r']) {
            bail!(Value, "{name:?} cannot name a column");
        }
        names.push(header::spell(name));
        on_host.push(backend::to_host(raw.clone())?);
    }
    write(out, extension, &names, [rows, columns.len()], |row, column| {
        on_host[column].get_scalar(&[row])
    })
}

fn write(
    out: &mut dyn Write,
    extension: &str,
    names: &[String],
    [rows, width]: [usize; 2],
    value: impl Fn(usize, usize) -> Scalar,
) -> Result<()> {
    if rows == 0 || width == 0 {
        bail!(Shape, "text cannot record the empty shape ({rows}, {width})");
    }
    if width > MOST_ROW_BYTES / MOST_CELL_BYTES {
        bail!(Shape, "{width} columns are over the limit of {}", MOST_ROW_BYTES / MOST_CELL_BYTES);
    }
    let separator = match extension {
        "csv" => b',',
        "tsv" => b'\t',
        _ => b' ',
    };
    let mut csv = csv::WriterBuilder::new().delimiter(separator).from_writer(out);
    if !names.is_empty() {
        csv.write_record(names).map_err(from_csv)?;
    }
    let mut cell = String::new();
    for row in 0..rows {
        for column in 0..width {
            cell.clear();
            let written = match value(row, column) {
                Scalar::Bool(flag) => write!(cell, "{}", u8::from(flag)),
                Scalar::Int(integer) => write!(cell, "{integer}"),
                Scalar::Real(real) => write!(cell, "{real:?}"),
                Scalar::Complex(_) => bail!(DType, "text holds real values, not complex ones"),
            };
            written.expect("a string takes any text");
            csv.write_field(&cell).map_err(from_csv)?;
        }
        csv.write_record([""; 0]).map_err(from_csv)?;
    }
    csv.flush().map_err(from_io)
}

fn from_csv(error: csv::Error) -> Error {
    from_io(error.into())
}
