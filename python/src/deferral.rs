//! Fusion without asking: which calls are only recorded, and when their values are computed.
//!
//! The GIL orders all work on graphs. A pass joins the queue of `claims` before the GIL is next let
//! go, so other threads wait for its results as they do for a write.
#![allow(unsafe_code)]

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use xparray::__private::try_push;
use xparray::DynArray;
use xparray::dynamic::{Function, Value};
use xparray::foreign::deferred::{self, Abandoned, Graph, Pass};

use crate::arguments::is_tuple_or_list;
use crate::array::Array;
use crate::call::{self, exception};
use crate::claims::Claim;
use crate::device::work_on;

/// A smaller result stays in the cache between calls, and recording costs more than it saves.
pub const SMALLEST_DEFERRED: usize = 1 << 14;

static DEFERS_FROM: AtomicUsize = AtomicUsize::new(SMALLEST_DEFERRED);

#[inline]
pub fn defers(elements: usize) -> bool {
    elements >= DEFERS_FROM.load(Relaxed)
}

/// On a GPU even the smallest call costs a launch.
#[inline]
pub fn defers_call(function: &Function, values: &[Value<'_>]) -> bool {
    let is_on = DEFERS_FROM.load(Relaxed) != usize::MAX;
    defers(function.work(values)) || is_on && values.iter().any(|value| value.gpu().is_some())
}

/// The result of a call that is recorded and not run, if the call is one of those.
pub fn record(
    py: Python<'_>,
    function: &Function,
    values: &[Value<'_>],
) -> PyResult<Option<Array>> {
    let Some(result) = call::run(py, [], 0, || function.defer(values))? else { return Ok(None) };
    if result.is_due() {
        compute(py, result.graph().as_slice())?;
    }
    for graph in deferred::excess() {
        compute(py, &[graph])?;
    }
    Ok(Some(result.into()))
}

fn run(py: Python<'_>, pass: &Pass) -> PyResult<()> {
    let work = work_on(pass.device(), pass.work());
    call::certainly(py, || Claim::new(pass.reads(), pass.writes()), work, || pass.run())
}

pub fn compute(py: Python<'_>, graphs: &[Graph]) -> PyResult<()> {
    // SAFETY: the pass takes its claim before the GIL is let go.
    while let Some(pass) = unsafe { Pass::towards(graphs) }.map_err(exception)? {
        run(py, &pass)?;
    }
    Ok(())
}

/// Puts its values in the place of each graph among these.
pub fn compute_values(py: Python<'_>, values: &mut [Value<'_>]) -> PyResult<()> {
    for value in values {
        match value {
            Value::Graph(graph) => {
                compute(py, std::slice::from_ref(graph))?;
                *value = graph.stored().expect("it has been computed").into();
            }
            Value::Tuple(items) => compute_values(py, items)?,
            _ => {}
        }
    }
    Ok(())
}

/// Computes all that has yet to read the memory of `target`. That holds until the GIL is let go.
#[inline]
pub fn compute_readers(py: Python<'_>, target: &DynArray) -> PyResult<()> {
    while let Some(reader) = deferred::reader(target, None) {
        compute(py, &[reader])?;
    }
    Ok(())
}

/// Says whether it wrote the values of `source` straight to `target`, which is writable.
pub fn assign(py: Python<'_>, target: &DynArray, source: &Graph) -> PyResult<bool> {
    loop {
        if let Some(reader) = deferred::reader(target, Some(source)) {
            compute(py, &[reader])?;
            continue;
        }
        // SAFETY: as in `compute`, and the target has no other reader.
        let pass = unsafe { Pass::assigning(source, target) }.map_err(exception)?;
        let Some(pass) = pass else { return Ok(false) };
        run(py, &pass)?;
        if pass.assigns() {
            return Ok(true);
        }
    }
}

/// Whether a pending array seems to be an argument and no more. A wrong guess costs only time.
pub fn is_temporary(array: &Bound<'_, Array>) -> bool {
    // SAFETY: the object is alive.
    let references = unsafe { pyo3::ffi::Py_REFCNT(array.as_ptr()) };
    references == 1 && array.get().deferred().is_some_and(|deferred| deferred.may_be_streamed())
}

/// The graph as an operand that is never stored, of a call that may write `target`, or `None` if it
/// must be stored. The call takes its claim before the GIL is let go.
pub fn stream(py: Python<'_>, graph: &Graph, target: Option<&DynArray>) -> PyResult<Option<Graph>> {
    loop {
        if let Some(reader) = target.and_then(|target| deferred::reader(target, Some(graph))) {
            compute(py, &[reader])?;
            continue;
        }
        if target.is_some_and(|target| graph.may_read(target)) {
            return Ok(None);
        }
        // SAFETY: as in `compute`.
        match unsafe { Pass::beneath(graph) }.map_err(exception)? {
            Some(pass) => run(py, &pass)?,
            None => return Ok(graph.stored().is_none().then(|| graph.snapshot())),
        }
    }
}

/// Computes what would keep more memory alive than it takes. On an error it stays pending, and
/// whatever needs it reports that.
#[cold]
pub fn relieve(py: Python<'_>, abandoned: &Abandoned) {
    while abandoned.burden().is_some_and(|graph| compute(py, &[graph]).is_ok()) {}
}

/// Computes the arrays among the values, looking inside tuples and lists.
///
/// Elementwise calls on large arrays, and all on a GPU, are put off until their results are needed.
/// Only the clock can tell, so this is for timing them. A GPU's work is queued: to wait for it, call
/// `x.device.synchronize()`.
#[pyfunction]
#[pyo3(signature = (first=None, /, *others), text_signature = "(*values)")]
fn evaluate(first: Option<&Bound<'_, PyAny>>, others: &Bound<'_, PyTuple>) -> PyResult<()> {
    // Timing a small call should not add to it.
    match first.filter(|_| others.is_empty()).and_then(|first| first.cast_exact::<Array>().ok()) {
        Some(only) if only.get().deferred().is_none() => Ok(()),
        Some(only) => compute(only.py(), only.get().graph().as_slice()),
        None => evaluate_all(others.py(), first.cloned().into_iter().chain(others)),
    }
}

fn evaluate_all<'py>(
    py: Python<'py>,
    values: impl Iterator<Item = Bound<'py, PyAny>>,
) -> PyResult<()> {
    const GRAPHS_AT_ONCE: usize = 64;
    // A list may hold itself. Each is kept alive, so that its address stands for it.
    let (mut graphs, mut lists, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
    let mut items: Box<dyn Iterator<Item = _>> = Box::new(values.map(Ok));
    for next in 0.. {
        for item in items {
            let item = item?;
            if let Ok(array) = item.cast_exact::<Array>() {
                graphs.extend(array.get().graph());
            } else if is_tuple_or_list(&item) && seen.insert(item.as_ptr()) {
                try_push(&mut lists, item).map_err(exception)?;
            }
            if graphs.len() == GRAPHS_AT_ONCE {
                compute(py, &std::mem::take(&mut graphs))?;
            }
        }
        let Some(list) = lists.get(next) else { break };
        items = Box::new(list.try_iter()?);
    }
    compute(py, &graphs)
}

/// For tests: defers results from this many elements, and returns the number before.
#[pyfunction]
fn _defer_from(elements: usize) -> usize {
    DEFERS_FROM.swap(elements, Relaxed)
}

/// For tests: whether the array has yet to be computed.
#[pyfunction]
fn _is_pending(x: &Array) -> bool {
    x.graph().is_some_and(|graph| graph.stored().is_none())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    match std::env::var_os("XPARRAY_FUSE").unwrap_or_default().to_string_lossy().trim() {
        "" | "1" => {}
        "0" => DEFERS_FROM.store(usize::MAX, Relaxed),
        other => {
            return Err(PyValueError::new_err(format!("XPARRAY_FUSE is 0 or 1, not {other:?}")));
        }
    }
    module.setattr("_defer_from", wrap_pyfunction!(_defer_from, module)?)?;
    module.setattr("_is_pending", wrap_pyfunction!(_is_pending, module)?)?;
    module.add_function(wrap_pyfunction!(evaluate, module)?)
}
