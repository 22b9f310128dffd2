//! Calls so short that a binding's usual way in would take longer than they do.
//!
//! Each declines whatever is unusual, errors included. The rules of [`shared`](super::shared) apply.
#![allow(unsafe_code)]

use crate::array::{Array, DynArray};
use crate::backend::{self, host};
use crate::dtype::Scalar;
use crate::program::operand::Arg;
use crate::program::operator::Operator;
pub use crate::storage::Single;

/// The element at a position on each axis.
#[inline]
pub fn element(x: &DynArray, positions: &[i64]) -> Option<Single> {
    x.raw().single_at(positions)
}

/// Says whether it wrote the element at a position on each axis.
///
/// # Safety
/// That element must be writable, and nothing else may use it meanwhile.
#[inline]
pub unsafe fn set_element(x: &DynArray, positions: &[i64], value: Single) -> bool {
    // SAFETY: passed on.
    unsafe { x.raw().set_single_at(positions, value) }
}

/// A 0-d array.
#[inline]
pub fn to_array(single: Single) -> DynArray {
    Array::adopt(single.to_raw()).expect("it owns its element")
}

/// An operator's result for elements of one dtype.
#[inline(always)]
pub fn apply_to_singles<const N: usize>(
    operator: &Operator,
    operands: [&Single; N],
) -> Option<Single> {
    host::apply_to_singles(operator, operands)
}

/// An operand of [`apply`].
#[derive(Clone, Copy)]
pub enum Small<'a> {
    Array(&'a DynArray),
    Scalar(Scalar),
}

/// An operator's result, which shares nothing.
#[inline]
pub fn apply<const N: usize>(operator: &Operator, operands: [Small<'_>; N]) -> Option<DynArray> {
    let args = operands.map(|operand| match operand {
        Small::Array(x) => Arg::Borrowed(x.raw()),
        Small::Scalar(scalar) => Arg::Scalar(scalar),
    });
    Array::adopt(backend::shortcut::apply(operator, &args)?).ok()
}
