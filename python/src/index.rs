//! What stands between the brackets.

use pyo3::exceptions::{PyIndexError, PyMemoryError, PyOverflowError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyEllipsis, PyInt, PyList, PySlice, PyTuple};
use smallvec::SmallVec;
use xparray::{self as xp, DType, DTypeKind, DynArray, Index};

use crate::arguments::brief;
use crate::nested;

/// Far more than the axes that an index can remove and add.
const MOST_ITEMS: usize = 1024;

#[derive(Default)]
pub struct Key {
    pub items: SmallVec<[Index; 2]>,
    /// The size of its largest mask or integer array. Without one it selects a view, at no cost.
    pub largest_array: usize,
    /// How many of the items are plain integers.
    pub positions: usize,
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

    fn push(&mut self, item: &Bound<'_, PyAny>) -> PyResult<()> {
        let index = if item.is_instance_of::<PyInt>() && !item.is_instance_of::<PyBool>() {
            self.positions += 1;
            saturated(item)?.into()
        } else if item.is_instance_of::<PySlice>() {
            range(item)?
        } else if item.is_none() {
            xp::NewAxis.into()
        } else if item.is_instance_of::<PyEllipsis>() {
            Index::ELLIPSIS
        } else {
            let is_empty_list = item.cast::<PyList>().is_ok_and(|list| list.is_empty());
            match nested::to_array(item, is_empty_list.then_some(DType::Int64), None) {
                Ok(array) => self.array(array)?,
                Err(error) if error.is_instance_of::<PyMemoryError>(item.py()) => {
                    return Err(error);
                }
                Err(_) if item.hasattr(intern!(item.py(), "__index__"))? => saturated(item)?.into(),
                Err(_) => {
                    return Err(PyIndexError::new_err(format!("{} is not an index", brief(item)?)));
                }
            }
        };
        self.items.push(index);
        Ok(())
    }

    fn array(&mut self, array: DynArray) -> PyResult<Index> {
        if !xp::isdtype(array.dtype(), (DType::Bool, DTypeKind::Integral)) {
            let message = format!("an index must hold integers or bools, not {}", array.dtype());
            return Err(PyIndexError::new_err(message));
        }
        if array.ndim() == 0
            && let Ok(xp::Scalar::Int(position)) = array.item()
        {
            return Ok(position.into());
        }
        self.largest_array = self.largest_array.max(array.size());
        Ok(array.into())
    }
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
