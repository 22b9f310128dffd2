//! The Python module `xparray`: argument conversion around the crate of that name.

mod arguments;
mod array;
mod buffer;
mod call;
mod claims;
mod command;
mod convert;
mod cuda_interface;
mod deferral;
mod device;
mod dlpack;
mod dtype;
mod functions;
mod index;
mod input;
mod methods;
mod namespace;
mod number;
mod operand;
mod print;
mod quick;
mod random;
mod stream;
mod table;
#[cfg(target_os = "linux")]
mod wheels;

use pyo3::prelude::*;

use crate::call::LinAlgError;
use crate::namespace::submodule;

// Small calls rely on the GIL to keep other threads out; see `claims`.
#[pymodule(gil_used = true)]
fn _xparray(module: &Bound<'_, PyModule>) -> PyResult<()> {
    #[cfg(unix)]
    claims::guard_forks();
    #[cfg(target_os = "linux")]
    wheels::register(module.py())?;
    module.add_class::<device::DeviceObject>()?;
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("__array_api_version__", methods::API_VERSION)?;
    module.add("e", xparray::E)?;
    module.add("inf", xparray::INF)?;
    module.add("nan", xparray::NAN)?;
    module.add("pi", xparray::PI)?;
    module.add("newaxis", module.py().None())?;
    command::register(module)?;
    methods::register(module)?;
    deferral::register(module)?;
    dtype::register(module)?;
    functions::register(module)?;
    print::register(module)?;
    table::register(module)?;
    submodule(module, "linalg")?.add("LinAlgError", module.py().get_type::<LinAlgError>())?;
    random::register(&submodule(module, "random")?)?;
    stream::register(&submodule(module, "stream")?)
}
