//! Calls so short that a binding's usual way in would take longer than they do.
//!
//! Each declines whatever is unusual, errors included. The rules of [`shared`](super::shared) apply.
#![allow(unsafe_code)]

use crate::array::{Array, DynArray, Operand};
use crate::backend::{self, host};
use crate::program::operator::Operator;
pub use crate::storage::Single;

/// The element at a position on each axis.
#[inline(always)]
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

/// An operator's result, which shares nothing.
#[inline(always)]
pub fn unary(operator: &Operator, x: &DynArray) -> Option<DynArray> {
    Array::adopt(backend::shortcut::apply(operator, &[x.into_arg()])?).ok()
}

/// As [`unary`], for two arrays, or an array and a scalar.
#[inline(always)]
pub fn binary(operator: &Operator, a: impl Operand, b: impl Operand) -> Option<DynArray> {
    Array::adopt(backend::shortcut::apply(operator, &[a.into_arg(), b.into_arg()])?).ok()
}
