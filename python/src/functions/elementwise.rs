//! The elementwise functions, read from the crate's registry.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use smallvec::SmallVec;
use xparray as xp;
use xparray::foreign::shared;
use xparray::registry::{self, Operator};

use super::add_functions;
use crate::arguments::Whole;
use crate::array::{Access, Array};
use crate::call;
use crate::operand::{self, Operand, Value, arrays, broadcast_size};

#[inline]
pub fn apply(py: Python<'_>, operator: &'static Operator, values: &[Value]) -> PyResult<Array> {
    call::array(py, arrays(values), broadcast_size(values), || {
        operator.call(values.iter().map(Value::argument))
    })
}

// A function that works element by element, on arrays and numbers that broadcast together. With
// a docstring on the class, its instances could not each have their own.
#[pyclass(module = "xparray", frozen, dict)]
struct Elementwise(&'static Operator);

#[pymethods]
impl Elementwise {
    #[pyo3(signature = (*operands))]
    fn __call__(&self, operands: &Bound<'_, PyTuple>) -> PyResult<Array> {
        if operands.len() != self.0.parameters().len() {
            let message = format!("{:?} was given {} arguments", self.0, operands.len());
            return Err(PyTypeError::new_err(message));
        }
        let mut given: SmallVec<[Operand<'_>; 2]> = SmallVec::new();
        for operand in operands.iter_borrowed() {
            given.push(operand.extract()?);
        }
        let (dtype, mut values) = (operand::last_dtype(&given), SmallVec::<[Value; 2]>::new());
        for operand in given {
            values.push(operand.beside(dtype)?);
        }
        apply(operands.py(), self.0, &values)
    }

    #[getter]
    fn __signature__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let inspect = py.import("inspect")?;
        let class = inspect.getattr("Parameter")?;
        let kind = class.getattr("POSITIONAL_ONLY")?;
        let parameters = self.0.parameters().iter().map(|name| class.call1((name, &kind)));
        inspect.call_method1("Signature", (parameters.collect::<PyResult<Vec<_>>>()?,))
    }

    fn __repr__(&self) -> String {
        format!("<function xparray.{}>", self.0.name())
    }

    fn __reduce__(&self) -> &'static str {
        self.0.name()
    }
}

/// Limits each element of x to the range from min to max.
#[pyfunction]
#[pyo3(signature = (x, /, min=None, max=None))]
fn clip(
    py: Python<'_>,
    x: Operand<'_>,
    min: Option<Operand<'_>>,
    max: Option<Operand<'_>>,
) -> PyResult<Array> {
    let x = x.beside(None)?;
    let limit = |limit: Operand<'_>| limit.beside(x.array().map(|x| x.dtype()));
    let (min, max) = (min.map(limit).transpose()?, max.map(limit).transpose()?);
    let reads = [&x].into_iter().chain(&min).chain(&max).filter_map(Value::array);
    call::array(py, reads.clone(), call::broadcast_size(reads.map(|x| x.shape())), || {
        xp::clip(x.argument(), min.as_ref().map(Value::argument), max.as_ref().map(Value::argument))
    })
}

/// Takes x1 where the condition is true, and x2 elsewhere.
#[pyfunction]
#[pyo3(name = "where", signature = (condition, x1, x2, /))]
fn where_(
    py: Python<'_>,
    condition: Operand<'_>,
    x1: Operand<'_>,
    x2: Operand<'_>,
) -> PyResult<Array> {
    let [x1, x2] = operand::pair([x1, x2])?;
    let values = [condition.beside(None)?, x1, x2];
    call::array(py, arrays(&values), broadcast_size(&values), || {
        let [condition, x1, x2] = values.each_ref().map(Value::argument);
        xp::where_(condition, x1, x2)
    })
}

/// A view of the real part of each element.
#[pyfunction]
#[pyo3(signature = (x, /))]
fn real(x: Whole<'_>) -> PyResult<Array> {
    call::view(&x.0, Access::Inherited, shared::real)
}

/// A view of the imaginary part of each element.
#[pyfunction]
#[pyo3(signature = (x, /))]
fn imag(x: Whole<'_>) -> PyResult<Array> {
    call::view(&x.0, Access::Inherited, shared::imag)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    // The registry describes neither keywords nor views.
    let is_plain = |operator: &&Operator| !["clip", "imag", "real"].contains(&operator.name());
    for operator in registry::operators().filter(is_plain) {
        let (name, function) = (operator.name(), Bound::new(module.py(), Elementwise(operator))?);
        function.setattr("__name__", name)?;
        function.setattr("__qualname__", name)?;
        function.setattr("__doc__", format!("{operator:?}, for each element."))?;
        module.add(name, function)?;
    }
    add_functions!(module: clip, imag, real, where_)
}
