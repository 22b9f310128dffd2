//! `xparray.stream`: statistics that merge.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::{PyBytes, PyTuple, PyType};
use xparray::__private::require_room;
use xparray::stream::{self, Accumulator};

use crate::arguments::Input;
use crate::array::Array;
use crate::call::{exception, run};

/// Count, sum, extremes, mean and variance of values that arrive in slabs.
///
/// Accumulators are picklable, so slabs may be reduced in other processes and merged here.
#[pyclass(module = "xparray.stream", frozen)]
struct RunningStats(Mutex<stream::RunningStats>);

impl RunningStats {
    fn lock(&self, py: Python<'_>) -> MutexGuard<'_, stream::RunningStats> {
        self.0.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }

    fn copy(&self, py: Python<'_>) -> PyResult<stream::RunningStats> {
        let own = self.lock(py);
        require_room(own.footprint()).map_err(exception)?;
        Ok(own.clone())
    }
}

#[pymethods]
impl RunningStats {
    #[new]
    #[pyo3(signature = (*, per_column=false))]
    fn new(per_column: bool) -> RunningStats {
        let make =
            if per_column { stream::RunningStats::per_column } else { stream::RunningStats::new };
        RunningStats(make().into())
    }

    /// An empty accumulator of the same kind.
    fn fork(&self, py: Python<'_>) -> RunningStats {
        RunningStats(self.lock(py).fork().into())
    }

    /// Takes in the values of a slab. For statistics per column, its first axis is the rows.
    #[pyo3(signature = (slab, /))]
    fn push(&self, py: Python<'_>, slab: Input) -> PyResult<()> {
        let own = &mut *self.lock(py);
        run(py, slab.size(), || own.push(&slab.0.into()))
    }

    /// Takes in all that another accumulator has seen, and leaves that one as it is.
    #[pyo3(signature = (other, /))]
    fn merge(&self, py: Python<'_>, other: &RunningStats) -> PyResult<()> {
        let other = other.copy(py)?;
        let own = &mut *self.lock(py);
        run(py, 0, || own.merge(other))
    }

    /// The statistics so far, or None if there has been no value.
    fn finish(&self, py: Python<'_>) -> PyResult<Option<Stats>> {
        let own = self.copy(py)?;
        let Some(stats) = run(py, 0, || own.finish())? else { return Ok(None) };
        Ok(Some(Stats {
            count: Py::new(py, Array::from(stats.count))?,
            sum: Py::new(py, Array::from(stats.sum))?,
            integer_sum: stats.integer_sum,
            min: Py::new(py, Array::from(stats.min))?,
            max: Py::new(py, Array::from(stats.max))?,
            mean: Py::new(py, Array::from(stats.mean))?,
            var: Py::new(py, Array::from(stats.var))?,
            std: Py::new(py, Array::from(stats.std))?,
        }))
    }

    fn __getstate__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let own = self.lock(py);
        require_room(2 * own.footprint()).map_err(exception)?;
        Ok(PyBytes::new(py, &own.to_bytes()))
    }

    fn __setstate__(&self, py: Python<'_>, state: &[u8]) -> PyResult<()> {
        *self.lock(py) = run(py, 0, || stream::RunningStats::from_bytes(state))?;
        Ok(())
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> Bound<'py, PyTuple> {
        PyTuple::empty(py)
    }
}

/// What a RunningStats has seen. The variance is the population's.
#[pyclass(module = "xparray.stream", frozen, get_all)]
struct Stats {
    count: Py<Array>,
    sum: Py<Array>,
    /// The exact sum of all values, if they are integers or bools.
    integer_sum: Option<i128>,
    min: Py<Array>,
    max: Py<Array>,
    mean: Py<Array>,
    var: Py<Array>,
    std: Py<Array>,
}

#[pymethods]
impl Stats {
    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let Stats { count, sum, integer_sum, min, max, mean, var, std } = this.get();
        let fields = ([count, sum, min, max, mean, var, std], integer_sum);
        (this.get_type().getattr("_unpickle")?, fields).into_bound_py_any(this.py())
    }

    #[classmethod]
    fn _unpickle(
        _: &Bound<'_, PyType>,
        arrays: [Py<Array>; 7],
        integer_sum: Option<i128>,
    ) -> Stats {
        let [count, sum, min, max, mean, var, std] = arrays;
        Stats { count, sum, integer_sum, min, max, mean, var, std }
    }

    fn __repr__(&self) -> String {
        let Stats { count, sum, min, max, mean, var, std, .. } = self;
        format!(
            "Stats(count={count}, sum={sum}, min={min}, max={max}, mean={mean}, \
             var={var}, std={std})"
        )
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<RunningStats>()?;
    module.add_class::<Stats>()
}
