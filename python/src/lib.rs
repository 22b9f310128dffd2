//! The Python module `xparray`: argument conversion around the crate of that name.

mod arguments;
mod array;
mod buffer;
mod call;
mod claims;
mod convert;
mod dlpack;
mod dtype;
mod functions;
mod index;
mod input;
mod number;
mod operand;
mod records;
mod stream;

use pyo3::prelude::*;

/// The version of the standard that the namespace follows.
const API_VERSION: &str = "2025.12";

type Register = fn(&Bound<'_, PyModule>) -> PyResult<()>;

// Small calls rely on the GIL to keep other threads out; see `claims`.
#[pymodule(gil_used = true)]
fn _xparray(module: &Bound<'_, PyModule>) -> PyResult<()> {
    #[cfg(unix)]
    claims::guard_forks();
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("__array_api_version__", API_VERSION)?;
    module.add("e", xparray::E)?;
    module.add("inf", xparray::INF)?;
    module.add("nan", xparray::NAN)?;
    module.add("pi", xparray::PI)?;
    module.add("newaxis", module.py().None())?;
    array::register(module)?;
    dtype::register(module)?;
    records::register(module)?;
    functions::register(module)?;
    add_submodule(module, "fft", functions::fft::register)?;
    add_submodule(module, "linalg", functions::linalg::register)?;
    add_submodule(module, "stream", stream::register)
}

/// Adds a module that `import xparray.NAME` finds too.
fn add_submodule(parent: &Bound<'_, PyModule>, name: &str, register: Register) -> PyResult<()> {
    let full_name = format!("xparray.{name}");
    let module = PyModule::new(parent.py(), &full_name)?;
    register(&module)?;
    parent.py().import("sys")?.getattr("modules")?.set_item(full_name, &module)?;
    parent.add(name, module)
}
