//! The functions of the namespace, a file for each chapter of the standard or group of them.

mod creation;
mod data_type;
pub mod elementwise;
pub mod fft;
mod files;
mod inspection;
pub mod linalg;
mod manipulation;
mod memory;
pub mod products;
mod selection;
mod statistical;

use pyo3::prelude::*;

macro_rules! add_functions {
    ($module:ident: $($function:path),* $(,)?) => {{
        $($module.add_function(wrap_pyfunction!($function, $module)?)?;)*
        Ok(())
    }};
}
use add_functions;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    creation::register(module)?;
    data_type::register(module)?;
    elementwise::register(module)?;
    files::register(module)?;
    inspection::register(module)?;
    manipulation::register(module)?;
    memory::register(module)?;
    products::register(module)?;
    selection::register(module)?;
    statistical::register(module)
}
