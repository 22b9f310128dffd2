//! Calls on single elements and small arrays, which skip the table, claims and deferral.
//!
//! Each gives `None` for anything unusual, errors included, and the usual way then takes the call.
#![allow(unsafe_code)]

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyTuple};
use smallvec::SmallVec;
use xparray::dynamic::Function;
use xparray::foreign::deferred;
use xparray::foreign::small::{self, Single, Small};
use xparray::registry::Operator;
use xparray::{DType, DynArray, Scalar};

use crate::array::Array;
use crate::number::Number;
use crate::{call, claims, convert, deferral};

type Positions = SmallVec<[i64; 4]>;

#[derive(Clone, Copy)]
enum Operand<'a> {
    Single(Single),
    Array(&'a DynArray),
    Number(Scalar),
}

impl<'a> Operand<'a> {
    #[inline(always)]
    fn of(object: &'a Bound<'_, PyAny>) -> Option<Self> {
        let Ok(array) = object.cast_exact::<Array>() else {
            let Number::Exact(scalar) = Number::builtin(object)? else { return None };
            return Some(Operand::Number(scalar));
        };
        let array = array.get();
        if let Some(single) = array.single(object.py()) {
            return Some(Operand::Single(single));
        }
        let is_small = |size| size < deferral::SMALLEST_DEFERRED && !deferral::defers(size);
        let x = array.stored().filter(|x| is_small(x.size()) && !array.has_exposed_bools())?;
        claims::is_idle(object.py()).then_some(Operand::Array(x))
    }

    #[inline(always)]
    fn as_single(self, dtype: DType) -> Option<Single> {
        match self {
            Operand::Single(single) => Some(single),
            Operand::Number(scalar) => Single::from_scalar(scalar, dtype).ok(),
            Operand::Array(_) => None,
        }
    }

    #[inline(always)]
    fn beside(self, x: &DynArray) -> Option<Small<'a>> {
        match self {
            Operand::Array(own) => Some(Small::Array(own)),
            Operand::Number(scalar) => Some(Small::Scalar(scalar)),
            Operand::Single(own) => {
                (own.dtype() == x.dtype()).then(|| Small::Scalar(own.to_scalar()))
            }
        }
    }
}

/// A call with no keywords.
#[inline]
pub fn call<'py>(
    function: &Function,
    objects: &[Bound<'py, PyAny>],
) -> Option<PyResult<Bound<'py, PyAny>>> {
    let result = match (function.operator(), objects) {
        (Some(operator), [a, b]) => return binary(operator, [a, b]),
        (Some(operator), [x]) => unary(operator, x),
        (None, [object]) if function.name() == "asarray" => {
            return Some(convert::to_array(object, None, None).map(Bound::into_any));
        }
        (None, [arrays]) if function.name() == "stack" => convert::uniform::stack(arrays),
        _ => None,
    };
    Some(result?.into_bound_py_any(objects[0].py()))
}

#[inline]
pub fn unary(operator: &Operator, x: &Bound<'_, PyAny>) -> Option<Array> {
    call::has_headroom().then_some(())?;
    match Operand::of(x)? {
        Operand::Single(single) => small::apply_to_singles(operator, [&single]).map(Array::from),
        Operand::Array(x) => small::apply(operator, [Small::Array(x)]).map(Array::own),
        Operand::Number(_) => None,
    }
}

/// The commonest case moves no operand, since a copy must wait for the stores that made it.
#[inline(always)]
pub fn binary<'py>(
    operator: &Operator,
    [a, b]: [&Bound<'py, PyAny>; 2],
) -> Option<PyResult<Bound<'py, PyAny>>> {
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
    Some(match singles.and_then(|singles| small::apply_to_singles(operator, singles)) {
        Some(result) => Array::from(result).into_bound_py_any(a.py()),
        None => other_binary(operator, a, b)?.into_bound_py_any(a.py()),
    })
}

fn other_binary(operator: &Operator, a: &Bound<'_, PyAny>, b: &Bound<'_, PyAny>) -> Option<Array> {
    match (Operand::of(a)?, Operand::of(b)?) {
        (a @ Operand::Array(x), b) | (a, b @ Operand::Array(x)) => {
            small::apply(operator, [a.beside(x)?, b.beside(x)?]).map(Array::own)
        }
        (a @ Operand::Single(model), b) | (a, b @ Operand::Single(model)) => {
            let singles = [a.as_single(model.dtype())?, b.as_single(model.dtype())?];
            small::apply_to_singles(operator, singles.each_ref()).map(Array::from)
        }
        _ => None,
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

#[inline]
pub fn element(py: Python<'_>, array: &Array, positions: &[i64]) -> Option<Array> {
    let x = array.stored().filter(|_| claims::is_idle(py) && call::has_headroom())?;
    small::element(x, positions).map(Array::from)
}

#[inline]
pub fn get(array: &Array, key: &Bound<'_, PyAny>) -> Option<Array> {
    let mut found = Positions::new();
    positions(key, array.stored()?.ndim(), &mut found)?;
    element(key.py(), array, &found)
}

#[inline]
pub fn set(array: &Array, key: &Bound<'_, PyAny>, value: &Bound<'_, PyAny>) -> Option<()> {
    let (x, mut found) = (array.stored().filter(|_| array.is_writable())?, Positions::new());
    positions(key, x.ndim(), &mut found)?;
    let value = Operand::of(value)?.as_single(x.dtype())?;
    let is_ours_alone = claims::is_idle(key.py()) && deferred::reader(x, None).is_none();
    // SAFETY: the array is writable, no other call is running, and none can start meanwhile.
    (is_ours_alone && unsafe { small::set_element(x, &found, value) }).then_some(())
}
