//! What stands between the brackets.

use pyo3::exceptions::{PyIndexError, PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyEllipsis, PyInt, PyList, PySlice, PyTuple};
use pyo3::{ffi, intern};
use smallvec::SmallVec;
use xparray::foreign::small::Single;
use xparray::{self as xp, DType, DTypeKind, Device, Index};

use crate::arguments::brief;
use crate::array::Array;
use crate::input::Input;
use crate::{buffer, call, convert};

/// Far more than the axes that an index can remove and add.
const MOST_ITEMS: usize = 1024;

#[derive(Default)]
pub struct Key {
    /// With a stand-in for each array.
    items: SmallVec<[Index; 4]>,
    /// The masks and integer arrays, each with its place among the items.
    arrays: Vec<(usize, Input)>,
    pub has_ellipsis: bool,
}

impl Key {
    /// Fills a new key in place, since it is too large to move cheaply. Lists go to `device`.
    #[inline]
    pub fn parse(&mut self, key: &Bound<'_, PyAny>, device: Device) -> PyResult<()> {
        match key.cast::<PyTuple>() {
            Ok(items) if items.len() > MOST_ITEMS => {
                Err(PyIndexError::new_err(format!("{} indices are too many", items.len())))
            }
            Ok(items) => items.iter_borrowed().try_for_each(|item| self.push(&item, device)),
            Err(_) => self.push(key, device),
        }
    }

    /// The index, if it selects a view.
    pub fn basic(&self) -> Option<&[Index]> {
        self.arrays.is_empty().then_some(&self.items)
    }

    pub fn arrays(&self) -> impl Iterator<Item = &Input> + Clone + Send {
        self.arrays.iter().map(|(_, array)| array)
    }

    /// For use within a call that lists the arrays.
    pub fn index(&self) -> Vec<Index> {
        let mut items = self.items.to_vec();
        self.arrays.iter().for_each(|(place, array)| items[*place] = (&**array).into());
        items
    }

    fn push(&mut self, item: &Bound<'_, PyAny>, device: Device) -> PyResult<()> {
        let index = if item.is_instance_of::<PySlice>() {
            range(item)?
        } else if item.is_instance_of::<PyInt>() && !item.is_instance_of::<PyBool>() {
            saturated(item)?.into()
        } else if item.is_none() {
            xp::NewAxis.into()
        } else if item.is_instance_of::<PyEllipsis>() {
            self.has_ellipsis = true;
            Index::ELLIPSIS
        } else if let Some(position) = integer_element(item) {
            position.into()
        } else {
            let is_empty_list = item.cast::<PyList>().is_ok_and(|list| list.is_empty());
            match convert::to_array(item, is_empty_list.then_some(DType::Int64), None) {
                Ok(array) => {
                    let mut array = array.get().input(item.py())?;
                    if device != Device::Cpu && is_written_out(item) {
                        array = array.brought_to(item.py(), device)?;
                    }
                    self.array(item.py(), array)?
                }
                Err(error) if !is_refusal(item.py(), &error) => return Err(error),
                Err(_) if item.hasattr(intern!(item.py(), "__index__"))? => saturated(item)?.into(),
                Err(_) => {
                    return Err(PyIndexError::new_err(format!("{} is not an index", brief(item)?)));
                }
            }
        };
        self.items.push(index);
        Ok(())
    }

    fn array(&mut self, py: Python<'_>, array: Input) -> PyResult<Index> {
        if !xp::isdtype(array.dtype(), (DType::Bool, DTypeKind::Integral)) {
            let message = format!("an index must hold integers or bools, not {}", array.dtype());
            return Err(PyIndexError::new_err(message));
        }
        if array.ndim() == 0
            && let xp::Scalar::Int(position) = call::item(py, &array)?
        {
            return Ok(position.into());
        }
        self.arrays.push((self.items.len(), array));
        Ok(Index::ELLIPSIS)
    }
}

/// Whether it is a list or a bool, and so has no device of its own.
fn is_written_out(item: &Bound<'_, PyAny>) -> bool {
    let is_bool = |single: Single| single.dtype() == DType::Bool;
    convert::sequence::is_sequence(item)
        || item.is_instance_of::<PyBool>()
        || buffer::single(item).is_some_and(is_bool)
}

/// That of a 0-d array of ours, or of one of NumPy's scalars.
fn integer_element(item: &Bound<'_, PyAny>) -> Option<i128> {
    let single = match item.cast_exact::<Array>() {
        Ok(array) => array.get().single(item.py()),
        Err(_) => buffer::single(item),
    };
    if let xp::Scalar::Int(position) = single?.to_scalar() { Some(position) } else { None }
}

/// Whether `asarray` found fault with the object, and was not interrupted or out of memory.
fn is_refusal(py: Python<'_>, error: &PyErr) -> bool {
    error.is_instance_of::<PyTypeError>(py)
        || error.is_instance_of::<PyValueError>(py)
        || error.is_instance_of::<PyOverflowError>(py)
}

/// An integer, or the nearest that fits: no axis is long enough to tell them apart.
fn saturated(int: &Bound<'_, PyAny>) -> PyResult<i64> {
    match int.extract() {
        Err(error) if PyErr::is_instance_of::<PyOverflowError>(&error, int.py()) => {
            Ok(if int.lt(0)? { i64::MIN } else { i64::MAX })
        }
        other => other,
    }
}

#[allow(unsafe_code)]
fn range(slice: &Bound<'_, PyAny>) -> PyResult<Index> {
    let (mut start, mut stop, mut step) = (0, 0, 0);
    // SAFETY: it is a slice. A bound that is left out comes as the furthest there is.
    if unsafe { ffi::PySlice_Unpack(slice.as_ptr(), &mut start, &mut stop, &mut step) } != 0 {
        return Err(PyErr::fetch(slice.py()));
    }
    Ok(Index::stepped(start..stop, step))
}
