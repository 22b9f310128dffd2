//! Assignment and the in-place operators.
#![allow(unsafe_code)]

use std::ops::RangeInclusive;

use pyo3::exceptions::{PyTypeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;
use pyo3::{create_exception, ffi};
use xparray::registry::Operator;
use xparray::{self as xp, DynArray, foreign};

use super::Array;
use crate::call::{exception, run};
use crate::functions::products;
use crate::index::Key;
use crate::operand::Operand;

create_exception!(
    xparray,
    ChainedAssignmentWarning,
    PyUserWarning,
    "An assignment went to a temporary array, as in `x[0][1] = 5`, and so changed nothing."
);

/// Warns if nothing but the running statement refers to the target of an assignment.
fn warn_if_temporary(target: &Bound<'_, Array>) -> PyResult<()> {
    let py = target.py();
    // From Python 3.14 a local variable's array can have a count of 1 too.
    // SAFETY: the object is alive.
    if unsafe { ffi::Py_REFCNT(target.as_ptr()) } > 1 || py.version_info() >= (3, 14) {
        return Ok(());
    }
    let message = c"this assigns to a temporary array and changes nothing; \
        write x[i, j] = value, not x[i][j] = value";
    PyErr::warn(py, &py.get_type::<ChainedAssignmentWarning>(), message, 1)
}

/// The addresses from the lowest element to the highest.
fn span(x: &DynArray) -> PyResult<RangeInclusive<usize>> {
    let first = foreign::as_ptr(x).map_err(exception)?.addr();
    let (mut low, mut high) = (first, first);
    for (&len, stride) in x.shape().iter().zip(foreign::byte_strides(x)) {
        let reach = stride.wrapping_mul(len.saturating_sub(1) as isize);
        (low, high) =
            (low.wrapping_add_signed(reach.min(0)), high.wrapping_add_signed(reach.max(0)));
    }
    Ok(low..=high)
}

/// In `x[i] = x[j]` the source shares the memory of `x`, so the write would copy all of `x`.
/// Copying the source is cheaper, and nobody can tell.
fn unshare(source: &Bound<'_, Array>, target: &Bound<'_, Array>) -> PyResult<()> {
    let py = source.py();
    let whole = target.get().value(py);
    source.get().write(py, |part| {
        if part.size() < whole.size() / 2 && span(&whole)?.contains(span(part)?.start()) {
            *part = run(py, part.size(), || xp::asarray(&*part, xp::copy(true)))?;
        }
        Ok(())
    })
}

pub(super) fn assign(
    target: &Bound<'_, Array>,
    key: &Key,
    value: &Bound<'_, PyAny>,
) -> PyResult<()> {
    let py = target.py();
    if let Ok(source) = value.cast_exact::<Array>() {
        unshare(source, target)?;
    }
    let value: Operand = value.extract()?;
    warn_if_temporary(target)?;
    target.get().write(py, |x| {
        let argument = value.argument(Some(x.dtype()))?;
        let work = if key.positions == x.ndim() { 0 } else { x.size().max(key.largest_array) };
        run(py, work, || x.set(&key.items, argument))
    })
}

#[inline]
pub(super) fn update(
    py: Python<'_>,
    target: &Array,
    operator: &'static Operator,
    other: &Operand,
) -> PyResult<()> {
    target.write(py, |x| {
        let argument = other.argument(Some(x.dtype()))?;
        run(py, x.size(), || operator.call_in_place(x, [argument]))
    })
}

pub(super) fn multiply_by_matrix(py: Python<'_>, target: &Array, other: &DynArray) -> PyResult<()> {
    target.write(py, |x| {
        let product = run(py, products::work(x, other), || xp::matmul(&*x, other))?;
        if product.dtype() != x.dtype() {
            let (old, new) = (x.dtype(), product.dtype());
            return Err(PyTypeError::new_err(format!(
                "@= would change the dtype from {old} to {new}"
            )));
        }
        if product.shape() != x.shape() {
            let (old, new) = (x.shape(), product.shape());
            return Err(PyValueError::new_err(format!(
                "@= would change the shape from {old:?} to {new:?}"
            )));
        }
        *x = product;
        Ok(())
    })
}
