//! The linear algebra that the main namespace and `linalg` share.

use pyo3::prelude::*;
use xparray::{self as xp, DynArray};

use super::add_functions;
use crate::arguments::{Ints, Whole, is_tuple_or_list};
use crate::array::{Access, Array};
use crate::call;
use crate::input::Input;

/// A product takes many operations for each element, but they are fast ones.
pub fn work(x1: &DynArray, x2: &DynArray) -> usize {
    call::heavy(x1.size().max(x2.size()))
}

/// The matrix product, over stacks of matrices that broadcast.
#[pyfunction]
#[pyo3(signature = (x1, x2, /))]
pub fn matmul(py: Python<'_>, x1: Input, x2: Input) -> PyResult<Array> {
    call::array(py, [&x1, &x2], work(&x1, &x2), || xp::matmul(&*x1, &*x2))
}

/// x with its last two axes swapped.
#[pyfunction]
#[pyo3(signature = (x, /))]
fn matrix_transpose(x: Whole<'_>) -> PyResult<Array> {
    call::view(&x.0, Access::Inherited, |x| xp::matrix_transpose(x))
}

/// A number of axes, or a pair of lists of them.
struct Contraction(xp::TensordotOptions);

impl FromPyObject<'_, '_> for Contraction {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Contraction> {
        if !is_tuple_or_list(&object) {
            return Ok(Contraction(object.extract::<i64>()?.into()));
        }
        let [first, second]: [Ints; 2] = object.extract()?;
        Ok(Contraction((first.0, second.0).into()))
    }
}

/// Sums products over so many last axes of x1 and first ones of x2, or over two lists of axes.
#[pyfunction]
#[pyo3(
    signature = (x1, x2, /, *, axes=Contraction(2.into())),
    text_signature = "(x1, x2, /, *, axes=2)"
)]
fn tensordot(py: Python<'_>, x1: Input, x2: Input, axes: Contraction) -> PyResult<Array> {
    call::array(py, [&x1, &x2], work(&x1, &x2), || xp::tensordot(&*x1, &*x2, axes.0))
}

/// The dot product along an axis, with x1 conjugated.
#[pyfunction]
#[pyo3(signature = (x1, x2, /, *, axis=-1), text_signature = "(x1, x2, /, *, axis=-1)")]
fn vecdot(py: Python<'_>, x1: Input, x2: Input, axis: i64) -> PyResult<Array> {
    let work = call::broadcast_size([x1.shape(), x2.shape()].into_iter());
    call::array(py, [&x1, &x2], work, || xp::vecdot(&*x1, &*x2, axis))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    add_functions!(module: matmul, matrix_transpose, tensordot, vecdot)
}
