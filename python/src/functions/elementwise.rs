//! The elementwise functions, read from the crate's registry.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use smallvec::SmallVec;
use xparray as xp;
use xparray::registry::{self, Argument, Operator};

use super::add_functions;
use crate::arguments::Input;
use crate::array::Array;
use crate::call;
use crate::operand::{Operand, broadcast_size, last_dtype};

#[inline]
pub fn apply(py: Python<'_>, operator: &'static Operator, operands: &[Operand]) -> PyResult<Array> {
    let dtype = last_dtype(operands);
    let mut arguments: SmallVec<[Argument<'_>; 3]> = SmallVec::new();
    for operand in operands {
        arguments.push(operand.argument(dtype)?);
    }
    call::array(py, broadcast_size(operands), || operator.call(arguments))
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
        let mut converted: SmallVec<[Operand; 3]> = SmallVec::new();
        for operand in operands.iter_borrowed() {
            converted.push(operand.extract()?);
        }
        apply(operands.py(), self.0, &converted)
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
fn clip(py: Python<'_>, x: Input, min: Option<Operand>, max: Option<Operand>) -> PyResult<Array> {
    let limits = [&min, &max].map(|limit| limit.as_ref().and_then(Operand::array));
    let work = call::broadcast_size(limits.into_iter().flatten().chain([&x.0]).map(|x| x.shape()));
    let dtype = Some(x.dtype());
    let min = min.as_ref().map(|min| min.argument(dtype)).transpose()?;
    let max = max.as_ref().map(|max| max.argument(dtype)).transpose()?;
    call::array(py, work, || xp::clip(&x.0, min, max))
}

/// Takes x1 where the condition is true, and x2 elsewhere.
#[pyfunction]
#[pyo3(name = "where", signature = (condition, x1, x2, /))]
fn where_(py: Python<'_>, condition: Input, x1: Operand, x2: Operand) -> PyResult<Array> {
    let operands = [Operand::Array(condition.0), x1, x2];
    let dtype = last_dtype(&operands);
    let [condition, x1, x2] = operands.each_ref().map(|operand| operand.argument(dtype));
    let (condition, x1, x2) = (condition?, x1?, x2?);
    call::array(py, broadcast_size(&operands), || xp::where_(condition, x1, x2))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    // `clip` has keywords, which the registry does not describe.
    for operator in registry::operators().filter(|operator| operator.name() != "clip") {
        let (name, function) = (operator.name(), Bound::new(module.py(), Elementwise(operator))?);
        function.setattr("__name__", name)?;
        function.setattr("__qualname__", name)?;
        function.setattr("__doc__", format!("{operator:?}, for each element."))?;
        module.add(name, function)?;
    }
    add_functions!(module: clip, where_)
}
