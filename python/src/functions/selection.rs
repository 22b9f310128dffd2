//! Indexing, searching, set and sorting functions.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use xparray as xp;

use super::add_functions;
use crate::array::Array;
use crate::call::{self, heavy, run};
use crate::input::Input;
use crate::operand::{self, Operand};
use crate::records;

/// The parts of x at these indices along an axis.
#[pyfunction]
#[pyo3(signature = (x, indices, /, *, axis=None))]
fn take(py: Python<'_>, x: Input, indices: Input, axis: Option<i64>) -> PyResult<Array> {
    call::gather(py, &x, [&indices].into_iter(), |x| xp::take(x, &*indices, axis))
}

/// The elements of each line of x at the indices in the matching line of indices.
#[pyfunction]
#[pyo3(signature = (x, indices, /, *, axis=-1), text_signature = "(x, indices, /, *, axis=-1)")]
fn take_along_axis(py: Python<'_>, x: Input, indices: Input, axis: i64) -> PyResult<Array> {
    call::gather(py, &x, [&indices].into_iter(), |x| xp::take_along_axis(x, &*indices, axis))
}

/// The indices of the elements that are not zero, an array for each axis.
#[pyfunction]
#[pyo3(signature = (x, /))]
fn nonzero(py: Python<'_>, x: Input) -> PyResult<Bound<'_, PyTuple>> {
    call::arrays(py, [&x], x.size(), || xp::nonzero(&*x))
}

/// Where each value of x2 would go in the sorted x1.
#[pyfunction]
#[pyo3(signature = (x1, x2, /, *, side="left", sorter=None))]
fn searchsorted(
    py: Python<'_>,
    x1: Input,
    x2: Operand<'_>,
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
    let x2 = x2.beside(Some(x1.dtype()))?;
    let work = heavy(x2.array().map_or(1, |x2| x2.size())).max(x1.size());
    call::array(py, [&x1].into_iter().chain(x2.array()).chain(&sorter), work, || {
        let options = sorter.as_deref().map_or(side.into(), |sorter| side.sorter(sorter));
        xp::searchsorted(&*x1, x2.argument(), options)
    })
}

/// Whether each element of x1 is among those of x2.
#[pyfunction]
#[pyo3(signature = (x1, x2, /, *, invert=false))]
fn isin(py: Python<'_>, x1: Operand<'_>, x2: Operand<'_>, invert: bool) -> PyResult<Array> {
    let both = operand::pair([x1, x2])?;
    call::array(py, operand::arrays(&both), heavy(operand::broadcast_size(&both)), || {
        xp::isin(both[0].argument(), both[1].argument(), xp::invert(invert))
    })
}

/// The distinct values of x in ascending order.
#[pyfunction]
#[pyo3(signature = (x, /))]
fn unique_values(py: Python<'_>, x: Input) -> PyResult<Array> {
    call::array(py, [&x], heavy(x.size()), || xp::unique_values(&*x))
}

macro_rules! unique {
    ($($(#[doc = $doc:literal])* $name:ident -> $record:ident($($field:ident),*);)*) => {$(
        $(#[doc = $doc])*
        #[pyfunction]
        #[pyo3(signature = (x, /))]
        fn $name(py: Python<'_>, x: Input) -> PyResult<Py<PyAny>> {
            let fields = run(py, [&x], heavy(x.size()), || {
                let found = xp::$name(&*x)?;
                Ok(($(Array::fresh(found.$field)?),*))
            });
            records::$record.of(py, fields?)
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
            call::array(py, [&x], heavy(x.size()), || xp::$name(&*x, options))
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
