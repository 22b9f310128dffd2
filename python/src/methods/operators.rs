//! Who answers a binary operator: we, the other operand, or Python's rules for sequences.

use pyo3::intern;
use pyo3::prelude::*;
use xparray::dynamic::{Function, Value};
use xparray::{self as xp, DTypeKind, Device};

use super::numpy;
use crate::arguments::{is_tuple_or_list, wrong_type};
use crate::array::Array;
use crate::number::Number;
use crate::operand::{Operand, Settled};
use crate::quick;
use crate::table::dispatch::defer_or_compute;

/// Where our array stands.
#[derive(Clone, Copy)]
pub(super) enum Side {
    Left,
    Right,
}

impl Side {
    #[inline]
    fn arrange<T>(self, ours: T, other: T) -> [T; 2] {
        match self {
            Side::Left => [ours, other],
            Side::Right => [other, ours],
        }
    }
}

#[inline]
pub(super) fn unary<'py>(
    this: &Bound<'py, Array>,
    function: &Function,
) -> PyResult<Bound<'py, PyAny>> {
    let py = this.py();
    if let Some(result) = function.operator().and_then(|operator| quick::unary(operator, this)) {
        return result;
    }
    let mut values = [this.get().value(py)?];
    defer_or_compute(py, function, &mut values, this.get().has_exposed_bools())?.into_python(py)
}

/// `symbol` is the operator's name in Python's module `operator`.
pub(super) fn binary<'py>(
    this: &Bound<'py, Array>,
    side: Side,
    other: &Bound<'py, PyAny>,
    symbol: &str,
    function: &Function,
) -> PyResult<Bound<'py, PyAny>> {
    let both = side.arrange(this.as_any(), other);
    match function.operator().and_then(|operator| quick::binary(operator, both)) {
        Some(result) => result,
        None => any_binary(this, side, other, symbol, function),
    }
}

fn any_binary<'py>(
    this: &Bound<'py, Array>,
    side: Side,
    other: &Bound<'py, PyAny>,
    symbol: &str,
    function: &Function,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, array) = (this.py(), this.get());
    let answer = |other: Value<'_>, has_exposed_bools: bool| {
        let mut both = side.arrange(array.value(py)?, other);
        defer_or_compute(py, function, &mut both, has_exposed_bools || array.has_exposed_bools())?
            .into_python(py)
    };
    if let Ok(other) = other.cast_exact::<Array>() {
        return answer(other.get().value(py)?, other.get().has_exposed_bools());
    }
    let is_plain = Number::builtin(other).is_some();
    if !is_plain && array.location() == Device::Cpu && numpy::is_outranked_by(other) {
        let [left, right] = side.arrange(numpy::to_ndarray(this, None, None)?, other.clone());
        return py.import(intern!(py, "operator"))?.call_method1(symbol, (left, right));
    }
    // Python gets here from `tensor += x` too, which would rebind the name and write nothing.
    if !is_plain && matches!(side, Side::Right) && is_tensor(other)? {
        return Err(wrong_type("an xparray array on the left (see asarray)", other));
    }
    // Where NumPy has an integer scalar we have a 0-d array, and `[0] * n` must repeat the list.
    let repeats = !is_plain && symbol == "__mul__" && is_tuple_or_list(other) && is_integer(array);
    let Some(other) = (if repeats { None } else { Operand::of(other)? }) else {
        return Ok(py.NotImplemented().into_bound(py));
    };
    let mut other = other.beside(Some(array.element_type()), array.location())?;
    if function.operator().is_none() {
        other = Settled::Array(other.into_matrix()?);
    }
    let has_exposed_bools = other.has_exposed_bools();
    answer(other.into_value(), has_exposed_bools)
}

/// Whether it is another library's array. NumPy's do not count: they do their own updates.
fn is_tensor(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(!numpy::is_numpys(object)? && object.hasattr(intern!(object.py(), "__dlpack__"))?)
}

fn is_integer(array: &Array) -> bool {
    array.lengths().is_empty() && xp::isdtype(array.element_type(), DTypeKind::Integral)
}
