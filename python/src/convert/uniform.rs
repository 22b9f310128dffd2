//! The commonest sequence: a flat list or tuple of numbers that all have the dtype of the result.
#![allow(unsafe_code)]

use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyList, PyTuple};
use xparray::foreign::small::{self, Single};
use xparray::{self as xp, DType, Dyn};

use super::Wanted;
use crate::array::Array;
use crate::{buffer, call};

/// `None` for any other sequence, and for an error.
pub fn to_array(sequence: &Bound<'_, PyAny>, wanted: Wanted) -> Option<Array> {
    of_items(sequence, wanted, single)
}

/// As [`to_array`], for 0-d arrays of ours alone.
pub fn stack(sequence: &Bound<'_, PyAny>) -> Option<Array> {
    of_items(sequence, Wanted::Beside(None), own_single)
}

fn of_items(
    sequence: &Bound<'_, PyAny>,
    wanted: Wanted,
    single: impl Fn(&Bound<'_, PyAny>) -> Option<Single>,
) -> Option<Array> {
    match sequence.cast_exact::<PyList>() {
        Ok(list) => collect(list.iter(), wanted, single),
        Err(_) => collect(sequence.cast_exact::<PyTuple>().ok()?.iter(), wanted, single),
    }
}

#[inline(always)]
fn own_single(item: &Bound<'_, PyAny>) -> Option<Single> {
    item.cast_exact::<Array>().ok()?.get().single(item.py())
}

#[inline(always)]
fn single(item: &Bound<'_, PyAny>) -> Option<Single> {
    if let Ok(float) = item.cast_exact::<PyFloat>() {
        Single::from_scalar(float.value().into(), DType::Float64).ok()
    } else if let Ok(int) = item.cast_exact::<PyInt>() {
        Single::from_scalar(int.extract::<i64>().ok()?.into(), DType::Int64).ok()
    } else if item.is_exact_instance_of::<Array>() {
        own_single(item)
    } else {
        buffer::single(item)
    }
}

fn collect<'py>(
    items: impl ExactSizeIterator<Item = Bound<'py, PyAny>>,
    wanted: Wanted,
    single: impl Fn(&Bound<'_, PyAny>) -> Option<Single>,
) -> Option<Array> {
    let (len, mut items) = (items.len(), items.peekable());
    let dtype = single(items.peek()?)?.dtype();
    let keeps_dtype = match wanted {
        Wanted::Exactly(other) | Wanted::Beside(Some(other)) => other == dtype,
        Wanted::Beside(None) => true,
    };
    let array =
        (keeps_dtype && call::has_headroom()).then(|| xp::empty::<Dyn>(len, dtype))?.ok()?;
    for place in 0..len as i64 {
        let element = single(&items.next()?)?;
        // SAFETY: the array is new, and nothing else has it.
        unsafe { small::set_element(&array, &[place], element) }.then_some(())?;
    }
    Some(Array::own(array))
}
