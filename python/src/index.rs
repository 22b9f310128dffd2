//! What stands between the brackets.

use pyo3::exceptions::{PyIndexError, PyOverflowError, PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyEllipsis, PyInt, PyList, PySlice, PyTuple};
use smallvec::SmallVec;
use xparray::{self as xp, DType, DTypeKind, Index};

use crate::arguments::brief;
use crate::input::Input;
use crate::{call, convert};

/// Far more than the axes that an index can remove and add.
const MOST_ITEMS: usize = 1024;

#[derive(Default)]
pub struct Key {
    /// With a stand-in for each array.
    items: SmallVec<[Index; 2]>,
    /// The masks and integer arrays, each with its place among the items.
    arrays: Vec<(usize, Input)>,
    pub has_ellipsis: bool,
}

impl Key {
    pub fn parse(key: &Bound<'_, PyAny>) -> PyResult<Key> {
        let mut parsed = Key::default();
        match key.cast::<PyTuple>() {
            Ok(items) if items.len() > MOST_ITEMS => {
                return Err(PyIndexError::new_err(format!("{} indices are too many", items.len())));
            }
            Ok(items) => items.iter().try_for_each(|item| parsed.push(&item))?,
            Err(_) => parsed.push(key)?,
        }
        Ok(parsed)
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

    fn push(&mut self, item: &Bound<'_, PyAny>) -> PyResult<()> {
        let index = if item.is_instance_of::<PyInt>() && !item.is_instance_of::<PyBool>() {
            saturated(item)?.into()
        } else if item.is_instance_of::<PySlice>() {
            range(item)?
        } else if item.is_none() {
            xp::NewAxis.into()
        } else if item.is_instance_of::<PyEllipsis>() {
            self.has_ellipsis = true;
            Index::ELLIPSIS
        } else {
            let is_empty_list = item.cast::<PyList>().is_ok_and(|list| list.is_empty());
            match convert::to_array(item, is_empty_list.then_some(DType::Int64), None) {
                Ok(array) => self.array(item.py(), array.get().input())?,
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

fn range(slice: &Bound<'_, PyAny>) -> PyResult<Index> {
    let py = slice.py();
    let part = |name| {
        let part = slice.getattr(name)?;
        (!part.is_none()).then(|| saturated(&part)).transpose()
    };
    let step = part(intern!(py, "step"))?.unwrap_or(1);
    Ok(match (part(intern!(py, "start"))?, part(intern!(py, "stop"))?) {
        (Some(start), Some(stop)) => Index::stepped(start..stop, step),
        (Some(start), None) => Index::stepped(start.., step),
        (None, Some(stop)) => Index::stepped(..stop, step),
        (None, None) => Index::stepped(.., step),
    })
}
