//! Calls on single elements and small arrays of the CPU, which skip the table, claims and deferral.
//!
//! Each gives `None` for anything unusual, errors included, and the usual way then takes the call.
#![allow(unsafe_code)]

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyTuple};
use smallvec::SmallVec;
use xparray::dynamic::Function;
use xparray::foreign::small::{self, Single};
use xparray::foreign::{deferred, shared};
use xparray::registry::Operator;
use xparray::{DType, Device, DynArray, Scalar};

use crate::array::Array;
use crate::number::Number;
use crate::{call, claims, convert, deferral};

type Positions = SmallVec<[i64; 4]>;

/// `None` if the call was declined.
type Answer<'py> = Option<PyResult<Bound<'py, PyAny>>>;

/// The handle of a small array that can be read with no claim.
#[inline(always)]
fn small_array<'a>(object: &'a Bound<'_, PyAny>) -> Option<&'a DynArray> {
    let array = object.cast_exact::<Array>().ok()?.get();
    let is_small = |size| size < deferral::SMALLEST_DEFERRED && !deferral::defers(size);
    let x = array.stored().filter(|x| {
        x.device() == Device::Cpu && is_small(x.size()) && !array.has_exposed_bools()
    })?;
    claims::is_idle(object.py()).then_some(x)
}

/// The handle of a small array that can be written with no claim.
#[inline(always)]
fn small_target<'a>(py: Python<'_>, array: &'a Array, size: usize) -> Option<&'a DynArray> {
    let is_free = array.is_writable() && size < deferral::SMALLEST_DEFERRED && claims::is_idle(py);
    array
        .stored()
        .filter(|x| is_free && x.device() == Device::Cpu && deferred::reader(x, None).is_none())
}

#[inline(always)]
fn own_single(object: &Bound<'_, PyAny>) -> Option<Single> {
    object.cast_exact::<Array>().ok()?.get().single(object.py())
}

/// A number, or an element of `dtype`.
#[inline(always)]
fn scalar(object: &Bound<'_, PyAny>, dtype: DType) -> Option<Scalar> {
    match object.cast_exact::<Array>() {
        Ok(x) => x.get().inline_single().filter(|x| x.dtype() == dtype).map(|x| x.to_scalar()),
        Err(_) => {
            let Number::Exact(scalar) = Number::builtin(object)? else { return None };
            Some(scalar)
        }
    }
}

/// An element, or a number as one of `dtype`.
#[inline(always)]
fn single(object: &Bound<'_, PyAny>, dtype: DType) -> Option<Single> {
    own_single(object).or_else(|| Single::from_scalar(scalar(object, dtype)?, dtype).ok())
}

/// A call with no keywords.
#[inline]
pub fn call<'py>(function: &Function, objects: &[Bound<'py, PyAny>]) -> Answer<'py> {
    match (function.operator(), objects) {
        (Some(operator), [a, b]) => binary(operator, [a, b]),
        (Some(operator), [x]) => unary(operator, x),
        (None, [object]) if function.name() == "asarray" => {
            Some(convert::to_array(object, None, None).map(Bound::into_any))
        }
        (None, [arrays]) if function.name() == "stack" => {
            Some(convert::uniform::stack(arrays)?.into_bound_py_any(arrays.py()))
        }
        _ => None,
    }
}

pub fn unary<'py>(operator: &Operator, x: &Bound<'py, PyAny>) -> Answer<'py> {
    call::has_headroom().then_some(())?;
    let result = match own_single(x) {
        Some(single) => Array::from(small::apply_to_singles(operator, [&single])?),
        None => Array::own(small::unary(operator, small_array(x)?)?),
    };
    Some(result.into_bound_py_any(x.py()))
}

/// The commonest case moves no operand, since a copy must wait for the stores that made it.
#[inline(always)]
pub fn binary<'py>(operator: &Operator, [a, b]: [&Bound<'py, PyAny>; 2]) -> Answer<'py> {
    fn inline<'a>(x: &'a Bound<'_, PyAny>) -> Option<&'a Single> {
        x.cast_exact::<Array>().ok()?.get().inline_single()
    }
    let float = |x: &Bound<'_, PyAny>| {
        Single::from_scalar(x.cast_exact::<PyFloat>().ok()?.value().into(), DType::Float64).ok()
    };
    call::has_headroom().then_some(())?;
    let number;
    let singles = match (inline(a), inline(b)) {
        (Some(a), Some(b)) => Some([a, b]),
        (Some(a), None) => {
            number = float(b);
            number.as_ref().map(|b| [a, b])
        }
        (None, Some(b)) => {
            number = float(a);
            number.as_ref().map(|a| [a, b])
        }
        (None, None) => None,
    };
    match singles.and_then(|singles| small::apply_to_singles(operator, singles)) {
        Some(result) => Some(Array::from(result).into_bound_py_any(a.py())),
        None => other_binary(operator, a, b),
    }
}

fn other_binary<'py>(
    operator: &Operator,
    a: &Bound<'py, PyAny>,
    b: &Bound<'py, PyAny>,
) -> Answer<'py> {
    let with_axes = |object| small_array(object).filter(|x| x.ndim() > 0);
    let result = match (with_axes(a), with_axes(b)) {
        (Some(x), Some(y)) => small::binary(operator, x, y),
        (Some(x), None) => small::binary(operator, x, scalar(b, x.dtype())?),
        (None, Some(y)) => small::binary(operator, scalar(a, y.dtype())?, y),
        (None, None) => {
            let dtype = own_single(a).or_else(|| own_single(b))?.dtype();
            let result =
                small::apply_to_singles(operator, [&single(a, dtype)?, &single(b, dtype)?]);
            return Some(Array::from(result?).into_bound_py_any(a.py()));
        }
    };
    Some(Array::own(result?).into_bound_py_any(a.py()))
}

/// `target = operator(target, other)` in place.
pub fn update(operator: &Operator, target: &Array, other: &Bound<'_, PyAny>) -> Option<()> {
    let size = target.stored().filter(|_| !target.has_exposed_bools())?.size();
    let x = small_target(other.py(), target, size)?;
    // SAFETY: the array is writable, no other call is running, and none can start meanwhile.
    unsafe {
        match small_array(other) {
            Some(y) => shared::update(x, operator, y).ok(),
            None => shared::update(x, operator, scalar(other, x.dtype())?).ok(),
        }
    }
}

/// Writes to `part`, a view of `whole`.
pub fn assign(whole: &Array, part: &DynArray, value: &Bound<'_, PyAny>) -> Option<()> {
    small_target(value.py(), whole, part.size())?;
    // SAFETY: as in `update`.
    unsafe {
        match small_array(value) {
            Some(y) => shared::assign(part, &[], y).ok(),
            None => shared::assign(part, &[], scalar(value, part.dtype())?).ok(),
        }
    }
}

/// Those of a key that has a plain integer for each of `rank` axes.
#[inline(always)]
fn positions(key: &Bound<'_, PyAny>, rank: usize, found: &mut Positions) -> Option<()> {
    let position = |item: &Bound<'_, PyAny>| item.cast_exact::<PyInt>().ok()?.extract().ok();
    match key.cast_exact::<PyTuple>() {
        Ok(items) if items.len() == rank => {
            for item in items.iter_borrowed() {
                found.push(position(&item)?);
            }
        }
        _ if rank == 1 => found.push(position(key)?),
        _ => return None,
    }
    Some(())
}

#[inline(always)]
pub fn element<'py>(py: Python<'py>, array: &Array, positions: &[i64]) -> Answer<'py> {
    let x = array.stored().filter(|_| claims::is_idle(py) && call::has_headroom())?;
    Some(Array::from(small::element(x, positions)?).into_bound_py_any(py))
}

#[inline(always)]
pub fn get<'py>(array: &Array, key: &Bound<'py, PyAny>) -> Answer<'py> {
    let mut found = Positions::new();
    positions(key, array.stored()?.ndim(), &mut found)?;
    element(key.py(), array, &found)
}

#[inline(always)]
pub fn set(array: &Array, key: &Bound<'_, PyAny>, value: &Bound<'_, PyAny>) -> Option<()> {
    let mut found = Positions::new();
    positions(key, array.stored()?.ndim(), &mut found)?;
    let x = small_target(key.py(), array, 1)?;
    let value = single(value, x.dtype())?;
    // SAFETY: as in `update`.
    unsafe { small::set_element(x, &found, value) }.then_some(())
}
