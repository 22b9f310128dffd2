//! The functions of the crate's table. A call enters at `builtin`, is bound to its signature in
//! `binding`, converted in `arguments`, and run in `dispatch`.

mod arguments;
mod binding;
mod builtin;
pub mod dispatch;
mod objects;
mod output;
mod stubs;

use pyo3::prelude::*;
use xparray::dynamic;

use self::binding::Binding;
use crate::namespace::submodule;

pub fn register(root: &Bound<'_, PyModule>) -> PyResult<()> {
    for function in dynamic::functions() {
        let module = match function.name().rsplit_once('.') {
            Some((name, _)) => submodule(root, name)?,
            None => root.clone(),
        };
        module
            .add(function.short_name(), builtin::new(root.py(), Binding::new(root, function)?)?)?;
    }
    root.setattr("_stubs", wrap_pyfunction!(stubs::stubs, root)?)
}
