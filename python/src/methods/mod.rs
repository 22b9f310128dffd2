//! The attributes, methods, operators and protocols of an array.

mod attributes;
mod copies;
mod elementwise;
mod exchange;
mod numbers;
mod numpy;
mod operators;
mod ordering;
mod reductions;
mod select;
mod shapes;
mod symbols;
mod write;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pub use self::attributes::API_VERSION;
use crate::array::Array;
use crate::table::out;

type Answer<'py> = PyResult<Bound<'py, PyAny>>;
type Made<'py> = PyResult<Bound<'py, Array>>;
type This<'py> = Bound<'py, Array>;
/// An argument that may be left out, or be `None`.
type Optional<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// The result, or `out` once the result has been written there.
fn deliver<'py>(result: Bound<'py, Array>, out: Optional<'_, 'py>) -> Answer<'py> {
    let Some(out) = out else { return Ok(result.into_any()) };
    let target = out::target(out)?;
    let (given, wanted) = (target.get().lengths(), result.get().lengths());
    if given != wanted {
        let message = format!("out has shape {given:?}, and the result has {wanted:?}");
        return Err(PyValueError::new_err(message));
    }
    target.get().overwrite(&result).map(|()| out.clone())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Array>()?;
    module.setattr("_unpickle", wrap_pyfunction!(copies::_unpickle, module)?)
}
