//! Indexing, searching, set and sorting functions.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use xparray as xp;

use super::add_functions;
use crate::arguments::Input;
use crate::array::Array;
use crate::call::{self, heavy, run};
use crate::operand::{Operand, broadcast_size, last_dtype};
use crate::records;

/// The parts of x at these indices along an axis.
#[pyfunction]
#[pyo3(signature = (x, indices, /, *, axis=None))]
fn take(py: Python<'_>, x: Input, indices: Input, axis: Option<i64>) -> PyResult<Array> {
    call::array(py, x.size().max(indices.size()), || xp::take(x.0, indices.0, axis))
}

/// The elements of each line of x at the indices in the matching line of indices.
#[pyfunction]
#[pyo3(signature = (x, indices, /, *, axis=-1), text_signature = "(x, indices, /, *, axis=-1)")]
fn take_along_axis(py: Python<'_>, x: Input, indices: Input, axis: i64) -> PyResult<Array> {
    call::array(py, x.size().max(indices.size()), || xp::take_along_axis(x.0, indices.0, axis))
}

/// The indices of the elements that are not zero, an array for each axis.
#[pyfunction]
#[pyo3(signature = (x, /))]
fn nonzero(py: Python<'_>, x: Input) -> PyResult<Bound<'_, PyTuple>> {
    call::arrays(py, x.size(), || xp::nonzero(x.0))
}

/// Where each value of x2 would go in the sorted x1.
#[pyfunction]
#[pyo3(signature = (x1, x2, /, *, side="left", sorter=None))]
fn searchsorted(
    py: Python<'_>,
    x1: Input,
    x2: Operand,
    side: &str,
    sorter: Option<Input>,
) -> PyResult<Array> {
    let side = match side {
        "left" => xp::Side::Left,
        "right" => xp::Side::Right,
        _ => {
            return Err(PyValueError::new_err(format!(
                "side is \"left\" or \"right\", not {side:?}"
            )));
        }
    };
    let work = heavy(broadcast_size(std::slice::from_ref(&x2))).max(x1.size());
    let options = sorter.map_or(side.into(), |sorter| side.sorter(sorter.0));
    let x2 = x2.argument(Some(x1.dtype()))?;
    call::array(py, work, || xp::searchsorted(x1.0, x2, options))
}

/// Whether each element of x1 is among those of x2.
#[pyfunction]
#[pyo3(signature = (x1, x2, /, *, invert=false))]
fn isin(py: Python<'_>, x1: Operand, x2: Operand, invert: bool) -> PyResult<Array> {
    let operands = [x1, x2];
    let dtype = last_dtype(&operands);
    let (x1, x2) = (operands[0].argument(dtype)?, operands[1].argument(dtype)?);
    call::array(py, heavy(broadcast_size(&operands)), || xp::isin(x1, x2, xp::invert(invert)))
}

/// The distinct values of x in ascending order.
#[pyfunction]
#[pyo3(signature = (x, /))]
fn unique_values(py: Python<'_>, x: Input) -> PyResult<Array> {
    call::array(py, heavy(x.size()), || xp::unique_values(x.0))
}

macro_rules! unique {
    ($($(#[doc = $doc:literal])* $name:ident -> $record:ident($($field:ident),*);)*) => {$(
        $(#[doc = $doc])*
        #[pyfunction]
        #[pyo3(signature = (x, /))]
        fn $name(py: Python<'_>, x: Input) -> PyResult<Py<PyAny>> {
            let found = run(py, heavy(x.size()), || xp::$name(x.0))?;
            records::$record.of(py, ($(Array::from(found.$field)),*))
        }
    )*};
}

unique! {
    /// The distinct values of x, where each first occurs, which each element is, and their counts.
    unique_all -> UNIQUE_ALL(values, indices, inverse_indices, counts);
    /// The distinct values of x, and how often each occurs.
    unique_counts -> UNIQUE_COUNTS(values, counts);
    /// The distinct values of x, and which of them each element is.
    unique_inverse -> UNIQUE_INVERSE(values, inverse_indices);
}

macro_rules! sorts {
    ($($(#[doc = $doc:literal])* $name:ident;)*) => {$(
        $(#[doc = $doc])*
        #[pyfunction]
        #[pyo3(
            signature = (x, /, *, axis=-1, descending=false, stable=true),
            text_signature = "(x, /, *, axis=-1, descending=False, stable=True)"
        )]
        fn $name(
            py: Python<'_>,
            x: Input,
            axis: i64,
            descending: bool,
            stable: bool,
        ) -> PyResult<Array> {
            let options = xp::axis(axis).descending(descending).stable(stable);
            call::array(py, heavy(x.size()), || xp::$name(x.0, options))
        }
    )*};
}

sorts! {
    /// The indices that sort x along an axis.
    argsort;
    /// x sorted along an axis. NaN is greater than every number.
    sort;
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    add_functions!(module:
        argsort, isin, nonzero, searchsorted, sort, take, take_along_axis, unique_all,
        unique_counts, unique_inverse, unique_values,
    )
}
