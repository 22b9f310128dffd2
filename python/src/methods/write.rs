//! Assignment and the in-place operators.
#![allow(unsafe_code)]

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use xparray::dynamic::Function;
use xparray::foreign::shared;
use xparray::registry::Argument;
use xparray::{self as xp, DynArray, Error, ErrorKind};

use crate::array::Array;
use crate::call::{self, run};
use crate::claims::Claim;
use crate::device::work_on;
use crate::index::Key;
use crate::operand::{Operand, Settled, Source};
use crate::{deferral, quick};

/// Runs a write of `source` to `target`, once nothing else has yet to read what it held.
#[inline]
fn write(
    py: Python<'_>,
    target: &DynArray,
    key: Option<&Key>,
    source: Operand<'_>,
    body: impl FnOnce(Argument<'_>) -> xp::Result<()> + Send,
) -> PyResult<()> {
    let work = work_on(target.device(), target.size());
    if let (Operand::Deferred(array, true), None) = (&source, key)
        && let Some(graph) = array.get().graph()
        && let Some(graph) = deferral::stream(py, &graph, Some(target))?
    {
        let claim = || Claim::new(graph.spans(), [shared::span(target)]);
        return call::claimed(py, claim, work, || body((&graph).into()));
    }
    let source = source.beside(Some(target.dtype()), target.device())?;
    let indices = || key.into_iter().flat_map(Key::arrays);
    let work = indices().fold(work, |work, array| work.max(array.size()));
    deferral::compute_readers(py, target)?;
    let reads = indices().chain(source.array());
    call::write(py, || shared::span(target), reads, work, || body(source.argument()))
}

impl Array {
    /// The handle, on elements that are distinct and may be written.
    #[inline]
    pub fn target(&self, py: Python<'_>) -> PyResult<&DynArray> {
        let message = "the array is read-only; write to asarray(x, copy=True) instead";
        if self.is_writable() { self.handle(py) } else { Err(PyValueError::new_err(message)) }
    }

    #[inline]
    pub(super) fn assign(&self, key: &Bound<'_, PyAny>, value: &Bound<'_, PyAny>) -> PyResult<()> {
        quick::set(self, key, value).map_or_else(|| self.assign_any(key, value), Ok)
    }

    /// `self[...] = value`
    pub fn overwrite(&self, value: &Bound<'_, PyAny>) -> PyResult<()> {
        self.assign_any(value.py().Ellipsis().bind(value.py()), value)
    }

    fn assign_any(&self, object: &Bound<'_, PyAny>, value: &Bound<'_, PyAny>) -> PyResult<()> {
        let (py, mut key) = (object.py(), Key::default());
        key.parse(object, self.location())?;
        let whole = self.target(py)?;
        let Some(index) = key.basic() else {
            let value = value.extract()?;
            // SAFETY: the target is writable, and the call has claimed it.
            return write(py, whole, Some(&key), value, |value| unsafe {
                shared::assign(whole, &key.index(), value)
            });
        };
        // Claiming only the part lets threads fill different parts at once.
        let part = run(py, [], 0, || shared::view(whole, index))?;
        if quick::assign(self, &part, value).is_some() {
            return Ok(());
        }
        let value = value.extract()?;
        if let Operand::Deferred(array, _) = &value
            && let Some(graph) = array.get().graph()
            && deferral::assign(py, &part, &graph)?
        {
            return Ok(());
        }
        // SAFETY: as above.
        write(py, &part, None, value, |value| unsafe { shared::assign(&part, &[], value) })
    }

    pub(super) fn update(
        &self,
        py: Python<'_>,
        function: &Function,
        other: Source<'_, '_>,
    ) -> PyResult<()> {
        let operator = function.operator().expect("it is an elementwise function");
        if matches!(&other, Source::Plain(other) if quick::update(operator, self, other).is_some())
        {
            return Ok(());
        }
        let (other, target) = (other.into_operand()?, self.target(py)?);
        // SAFETY: the target is writable, the call has claimed it, and its bools are mended first.
        write(py, target, None, other, |other| unsafe {
            if self.has_exposed_bools()
                && let Some(mended) = shared::mended_bools(target)?
            {
                shared::assign(target, &[], &mended)?;
            }
            shared::update(target, operator, other)
        })
    }

    pub(super) fn multiply_by_matrix(
        &self,
        py: Python<'_>,
        matmul: &Function,
        other: Operand<'_>,
    ) -> PyResult<()> {
        let (target, old) = (self.target(py)?, self.input(py)?);
        let other =
            other.beside(Some(target.dtype()), target.device()).and_then(Settled::into_matrix)?;
        deferral::compute_readers(py, target)?;
        call::write(
            py,
            || old.span(),
            [&old, &other],
            matmul.work(&[(&*old).into(), (&*other).into()]),
            || {
                let product = xp::matmul(&*old, &*other)?;
                if product.dtype() != old.dtype() {
                    let (old, new) = (old.dtype(), product.dtype());
                    let message = format!("@= would change the dtype from {old} to {new}");
                    return Err(Error::new(ErrorKind::DType, message));
                }
                if product.shape() != old.shape() {
                    let (old, new) = (old.shape(), product.shape());
                    let message = format!("@= would change the shape from {old:?} to {new:?}");
                    return Err(Error::new(ErrorKind::Shape, message));
                }
                // SAFETY: the target is writable, and the call has claimed it.
                unsafe { shared::assign(target, &[], &product) }
            },
        )
    }
}
