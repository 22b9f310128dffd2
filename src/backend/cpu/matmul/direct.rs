//! One small product of vectors or matrices, with no plan and no other handles.
#![allow(unsafe_code)]

use super::form::Form;
use super::kernels::{Matrices, Method, Products};
use super::plan::GRAIN;
use super::{PIECE, ring_of, with_ring};
use crate::storage::Raw;

/// `x1 @ x2`, with `x1` conjugated if asked. `None` if the operands are a stack, do not fit each
/// other, or need a cast or a copy.
pub(crate) fn direct(x1: &Raw, x2: &Raw, conjugates: bool) -> Option<Raw> {
    let (m, k, a) = match (x1.shape(), x1.strides()) {
        (&[k], &[step]) => (1, k, [0, step]),
        (&[m, k], &[pitch, step]) => (m, k, [pitch, step]),
        _ => return None,
    };
    let (rows, n, b) = match (x2.shape(), x2.strides()) {
        (&[k], &[step]) => (k, 1, [step, 0]),
        (&[k, n], &[pitch, step]) => (k, n, [pitch, step]),
        _ => return None,
    };
    let (dtype, ring) = (x1.dtype(), ring_of(x1.dtype())?);
    let is_small = (1..=GRAIN).contains(&(m * k).saturating_mul(n)) && k < 2 * PIECE;
    if dtype != x2.dtype() || k != rows || !is_small {
        return None;
    }
    let lengths = [m, n];
    let shape = &lengths[2 - x1.ndim()..x2.ndim()];
    let (mut form, mut operands) = (Form { m, k, n, a, b }, [x1.as_ptr(), x2.as_ptr()]);
    let is_complex = dtype != dtype.real();
    if is_complex && m > 1 && m == n && operands[0] == operands[1] {
        // Only the plan makes a complex product with its own transpose symmetric.
        return None;
    }
    let conjugates = conjugates && is_complex;
    if form.is_better_transposed() {
        (form, operands) = (form.transposed(), [operands[1], operands[0]]);
        if conjugates {
            return None;
        }
    }
    let Form { m, k, n, a, b } = form;
    let method = match form.method(dtype) {
        Method::Dots { .. } if form.has_contiguous_terms() == [true; 2] => {
            Method::Dots { conjugates }
        }
        method @ (Method::Tiles | Method::ScaledRows) if !conjugates && (n == 1 || b[1] == 1) => {
            method
        }
        _ => return None,
    };
    let out = Raw::host_unfilled(dtype, shape).ok()?;
    with_ring!(ring, T => {
        let matrices = |first: *mut u8, [row_stride, column_stride]: [isize; 2]| {
            Matrices { first: first.cast::<T>(), step: 0, row_stride, column_stride }
        };
        let (a, b) = (matrices(operands[0], a), matrices(operands[1], b));
        let out = matrices(out.as_ptr(), [n as isize, 1]);
        // SAFETY: the layout is the method's, the ring has the dtype's size, and `out` is new.
        unsafe { method.run(Products { a, b, out, count: 1, m, k, n }) }
    });
    Some(out)
}
