//! The functions that are not in the crate's table, since they are about more than arrays.

mod files;
mod inspection;
mod memory;

use pyo3::prelude::*;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    files::register(module)?;
    inspection::register(module)?;
    memory::register(module)
}
