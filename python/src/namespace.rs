//! The submodules.

use pyo3::prelude::*;

/// The module `xparray.NAME`. The first call adds it, so that `import` finds it too.
pub fn submodule<'py>(root: &Bound<'py, PyModule>, name: &str) -> PyResult<Bound<'py, PyModule>> {
    if let Some(module) = root.getattr_opt(name)? {
        return Ok(module.cast_into()?);
    }
    let full_name = format!("xparray.{name}");
    let module = PyModule::new(root.py(), &full_name)?;
    root.py().import("sys")?.getattr("modules")?.set_item(full_name, &module)?;
    root.add(name, &module)?;
    Ok(module)
}

/// The name under which users import the module of a function such as `sum` or `linalg.svd`.
pub fn module_of(function: &str) -> String {
    function.rsplit_once('.').map_or("xparray".into(), |(module, _)| format!("xparray.{module}"))
}
