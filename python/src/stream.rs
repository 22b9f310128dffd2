//! `xparray.stream`: statistics that merge.

use std::ptr;
use std::sync::{Mutex, PoisonError};

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple, PyType};
use xparray::__private::require_room;
use xparray::DynArray;
use xparray::stream::{self, Accumulator};

use crate::array::Array;
use crate::call::{self, run};
use crate::input::Input;

/// Count, sum, extremes, mean and variance of values that arrive in slabs.
///
/// Accumulators are picklable, so slabs may be reduced in other processes and merged here.
#[pyclass(module = "xparray.stream", frozen)]
struct RunningStats(Mutex<stream::RunningStats>);

impl RunningStats {
    /// The claim on this object's address does the waiting, so the lock is never contended, and
    /// never held across a `fork`.
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        slab: Option<&Input>,
        body: impl FnOnce(&mut stream::RunningStats) -> xparray::Result<T> + Send,
    ) -> PyResult<T> {
        let address = ptr::from_ref(self).addr();
        call::write(
            py,
            || address..address + 1,
            slab,
            slab.map_or(0, |slab| slab.size()),
            || body(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)),
        )
    }

    fn copy(&self, py: Python<'_>) -> PyResult<stream::RunningStats> {
        self.with(py, None, |own| require_room(own.footprint()).map(|()| own.clone()))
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
    fn fork(&self, py: Python<'_>) -> PyResult<RunningStats> {
        self.with(py, None, |own| Ok(RunningStats(own.fork().into())))
    }

    /// Takes in the values of a slab. For statistics per column, its first axis is the rows.
    #[pyo3(signature = (slab, /))]
    fn push(&self, py: Python<'_>, slab: Input) -> PyResult<()> {
        self.with(py, Some(&slab), |own| own.push(&(*slab).clone().into()))
    }

    /// Takes in all that another accumulator has seen, and leaves that one as it is.
    #[pyo3(signature = (other, /))]
    fn merge(&self, py: Python<'_>, other: &RunningStats) -> PyResult<()> {
        let other = other.copy(py)?;
        self.with(py, None, |own| own.merge(other))
    }

    /// The statistics so far, or None if there has been no value.
    fn finish(&self, py: Python<'_>) -> PyResult<Option<Stats>> {
        let own = self.copy(py)?;
        let Some(stats) = run(py, [], 0, || own.finish())? else { return Ok(None) };
        let field = |x: DynArray| Py::new(py, call::array(py, [], 0, || Ok(x))?);
        Ok(Some(Stats {
            count: field(stats.count.into())?,
            sum: field(stats.sum.into())?,
            integer_sum: stats.integer_sum,
            min: field(stats.min)?,
            max: field(stats.max)?,
            mean: field(stats.mean.into())?,
            var: field(stats.var.into())?,
            std: field(stats.std.into())?,
        }))
    }

    fn __getstate__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let bytes =
            self.with(py, None, |own| require_room(2 * own.footprint()).map(|()| own.to_bytes()));
        Ok(PyBytes::new(py, &bytes?))
    }

    fn __setstate__(&self, py: Python<'_>, state: &[u8]) -> PyResult<()> {
        self.with(py, None, |own| stream::RunningStats::from_bytes(state).map(|new| *own = new))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> Bound<'py, PyTuple> {
        PyTuple::empty(py)
    }
}

/// What a RunningStats has seen. The variance is the population's.
#[pyclass(module = "xparray.stream", frozen, get_all)]
struct Stats {
    /// How many values there were.
    count: Py<Array>,
    /// Their sum.
    sum: Py<Array>,
    /// The exact sum of all values, if they are integers or bools.
    integer_sum: Option<i128>,
    /// The least.
    min: Py<Array>,
    /// The greatest.
    max: Py<Array>,
    /// Their arithmetic mean.
    mean: Py<Array>,
    /// Their variance.
    var: Py<Array>,
    /// Their standard deviation.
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
