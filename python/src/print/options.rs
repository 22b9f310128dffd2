//! `set_printoptions` and `get_printoptions`.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[derive(Clone, Copy, IntoPyObject)]
pub struct Options {
    pub precision: usize,
    pub threshold: usize,
    pub edgeitems: usize,
    pub linewidth: usize,
    pub suppress: bool,
}

static OPTIONS: Mutex<Options> = Mutex::new(Options {
    precision: 8,
    threshold: 1000,
    edgeitems: 3,
    linewidth: 75,
    suppress: false,
});

/// Only a thread that has the GIL takes the lock, so it is never contended.
fn lock() -> MutexGuard<'static, Options> {
    OPTIONS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Options {
    pub fn current() -> Options {
        *lock()
    }
}

/// A count, of which infinity stands for no limit.
fn count(name: &str, given: Option<f64>, least: f64, old: usize) -> PyResult<usize> {
    match given {
        None => Ok(old),
        Some(count) if count >= least => Ok((count as usize).min(isize::MAX as usize)),
        Some(count) => {
            Err(PyValueError::new_err(format!("{name} is {least} or more, not {count}")))
        }
    }
}

/// Sets how arrays print, in all threads. An option that is left out stays as it is.
///
/// `precision` is the most digits after the point. An array of more than `threshold` elements shows
/// only `edgeitems` at each end of an axis. Lines break at `linewidth` characters. With `suppress`,
/// small numbers get no exponent.
#[pyfunction]
#[pyo3(signature = (precision=None, threshold=None, edgeitems=None, linewidth=None, suppress=None))]
fn set_printoptions(
    precision: Option<f64>,
    threshold: Option<f64>,
    edgeitems: Option<f64>,
    linewidth: Option<f64>,
    suppress: Option<bool>,
) -> PyResult<()> {
    let old = Options::current();
    *lock() = Options {
        precision: count("precision", precision, 0.0, old.precision)?,
        threshold: count("threshold", threshold, 0.0, old.threshold)?,
        edgeitems: count("edgeitems", edgeitems, 1.0, old.edgeitems)?,
        linewidth: count("linewidth", linewidth, 1.0, old.linewidth)?,
        suppress: suppress.unwrap_or(old.suppress),
    };
    Ok(())
}

/// The options of `set_printoptions`, as a dict.
#[pyfunction]
fn get_printoptions() -> Options {
    Options::current()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(set_printoptions, module)?)?;
    module.add_function(wrap_pyfunction!(get_printoptions, module)?)
}
