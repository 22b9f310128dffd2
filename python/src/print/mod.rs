//! `str` and `repr` of an array, in NumPy's manner.

mod cells;
mod layout;
mod options;

use pyo3::prelude::*;
use xparray::__private::{excerpt, require_room};
use xparray::{DType, Device};

use self::layout::Layout;
use self::options::Options;
pub use self::options::register;
use crate::array::Array;
use crate::call::run;

/// What the text of one element may take, with its copies.
const BYTES_PER_CELL: usize = 256;
const OPENING: &str = "array(";

#[pymethods]
impl Array {
    pub fn __str__(&self, py: Python<'_>) -> PyResult<String> {
        if self.lengths().is_empty() {
            let value = crate::call::item(py, &self.input(py)?)?;
            return cells::alone(py, value, self.element_type());
        }
        let options = Options::current();
        Ok(self.brackets(py, options, " ", 0, options.linewidth)?.0)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let (options, dtype, lengths) = (Options::current(), self.element_type(), self.lengths());
        let width = options.linewidth.saturating_sub(")".len());
        let (elements, has_gap) = self.brackets(py, options, ", ", OPENING.len(), width)?;
        let is_empty = lengths.contains(&0);
        let is_implied =
            matches!(dtype, DType::Bool | DType::Int64 | DType::Float64 | DType::Complex128);
        let mut notes = Vec::new();
        if has_gap || is_empty && lengths.len() > 1 {
            notes.push(format!("shape={}", pyo3::types::PyTuple::new(py, lengths)?));
        }
        if is_empty || !is_implied {
            notes.push(format!("dtype={dtype}"));
        }
        if self.location() != Device::Cpu {
            notes.push(format!("device={}", self.location()));
        }
        let start = format!("{OPENING}{elements}");
        if notes.is_empty() {
            return Ok(start + ")");
        }
        let (notes, last_line) = (notes.join(", "), start.lines().last().unwrap_or_default());
        Ok(match last_line.len() + ", )".len() + notes.len() > options.linewidth {
            true => format!("{start},\n{:1$}{notes})", "", OPENING.len()),
            false => format!("{start}, {notes})"),
        })
    }
}

impl Array {
    /// The elements in nested brackets, and whether some are left out.
    fn brackets(
        &self,
        py: Python<'_>,
        options: Options,
        separator: &str,
        margin: usize,
        width: usize,
    ) -> PyResult<(String, bool)> {
        let x = self.input(py)?;
        run(py, [&x], 0, || {
            let (axes, values) = excerpt(&x, options.threshold, options.edgeitems)?;
            require_room(values.len().saturating_mul(BYTES_PER_CELL))?;
            let cells = cells::aligned(&values, x.dtype(), x.ndim(), options);
            let text = Layout { separator, margin, width }.text(&axes, cells);
            Ok((text, axes.iter().any(|axis| axis.has_gap())))
        })
    }
}
