//! The functions of the crate's table. A call enters at `builtin`, is bound to its signature in
//! `binding`, converted in `arguments`, and run in `dispatch`.

mod arguments;
mod binding;
mod builtin;
pub mod direct;
pub mod dispatch;
mod objects;
pub mod out;
mod output;
mod stubs;

use pyo3::prelude::*;
use xparray::dynamic::{self, Function};

use self::binding::Binding;
use crate::namespace::submodule;

/// `put` and `scatter` return a copy, so under NumPy's name a write would be lost unnoticed.
fn is_also_at_top(function: &Function) -> bool {
    function.name().strip_prefix("extra.").is_some_and(|name| !matches!(name, "put" | "scatter"))
}

pub fn register(root: &Bound<'_, PyModule>) -> PyResult<()> {
    for function in dynamic::functions() {
        let module = match function.name().rsplit_once('.') {
            Some((name, _)) => submodule(root, name)?,
            None => root.clone(),
        };
        let object = builtin::new(root.py(), Binding::new(root, function)?)?;
        if is_also_at_top(function) {
            root.add(function.short_name(), &object)?;
        }
        module.add(function.short_name(), object)?;
    }
    root.setattr("_stubs", wrap_pyfunction!(stubs::stubs, root)?)
}
