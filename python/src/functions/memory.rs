//! The cache of freed buffers.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use xparray::memory;

/// Lets the cache of freed buffers hold this many bytes; 0 turns it off.
#[pyfunction]
#[pyo3(signature = (nbytes, /))]
fn set_cache_limit(nbytes: i128) -> PyResult<()> {
    if nbytes < 0 {
        return Err(PyValueError::new_err(format!("set_cache_limit: {nbytes} is negative")));
    }
    memory::set_cache_limit(nbytes.try_into().unwrap_or(usize::MAX));
    Ok(())
}

/// Gives every cached buffer back to the allocator.
#[pyfunction]
fn empty_cache(py: Python<'_>) {
    // A GPU's pool first waits for its work.
    py.detach(memory::empty_cache);
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(empty_cache, module)?)?;
    module.add_function(wrap_pyfunction!(set_cache_limit, module)?)
}
