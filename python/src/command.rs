//! The `xparray` command, so that the wheel needs no second binary.

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

#[pyfunction]
fn _command(py: Python<'_>, arguments: Vec<OsString>, interpreter: PathBuf) -> u8 {
    py.detach(|| xparray::__private::run_command(arguments, &interpreter))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.setattr("_command", wrap_pyfunction!(_command, module)?)
}
