//! Assignment and the in-place operators.
#![allow(unsafe_code)]

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use xparray::dynamic::Function;
use xparray::foreign::shared;
use xparray::{self as xp, DynArray, Error, ErrorKind};

use crate::array::Array;
use crate::call::{self, run};
use crate::index::Key;
use crate::operand::{Operand, Settled};

impl Array {
    /// The handle, on elements that are distinct and may be written.
    #[inline]
    fn target(&self) -> PyResult<&DynArray> {
        let message = "the array is read-only; write to asarray(x, copy=True) instead";
        self.is_writable().then_some(self.handle()).ok_or_else(|| PyValueError::new_err(message))
    }

    pub(super) fn assign(&self, py: Python<'_>, key: &Key, value: Operand<'_>) -> PyResult<()> {
        let whole = self.target()?;
        let value = value.beside(Some(whole.dtype()))?;
        // Claiming only the part lets threads fill different parts at once.
        let part = key.basic().map(|index| run(py, [], 0, || whole.slice(index))).transpose()?;
        let target = part.as_ref().unwrap_or(whole);
        let work = key.arrays().fold(target.size(), |work, array| work.max(array.size()));
        call::write(
            py,
            || shared::span(target),
            key.arrays().chain(value.array()),
            work,
            || {
                let index = if part.is_some() { Vec::new() } else { key.index() };
                // SAFETY: the target is writable, and the call has claimed it.
                unsafe { shared::assign(target, &index, value.argument()) }
            },
        )
    }

    #[inline]
    pub(super) fn update(
        &self,
        py: Python<'_>,
        function: &Function,
        other: Operand<'_>,
    ) -> PyResult<()> {
        let target = self.target()?;
        let other = other.beside(Some(target.dtype()))?;
        let operator = function.operator().expect("it is an elementwise function");
        let has_any_bytes = self.has_exposed_bools();
        // SAFETY: the target is writable, the call has claimed it, and its bools are mended first.
        call::write(
            py,
            || shared::span(target),
            other.array(),
            target.size(),
            || unsafe {
                if has_any_bytes && let Some(mended) = shared::mended_bools(target)? {
                    shared::assign(target, &[], &mended)?;
                }
                shared::update(target, operator, other.argument())
            },
        )
    }

    pub(super) fn multiply_by_matrix(
        &self,
        py: Python<'_>,
        matmul: &Function,
        other: Operand<'_>,
    ) -> PyResult<()> {
        let (target, old) = (self.target()?, self.input());
        let other = other.beside(Some(target.dtype())).and_then(Settled::into_matrix)?;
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
