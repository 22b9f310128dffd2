//! LU decomposition with row pivoting, and what follows from it, for one matrix.

use bytemuck::cast_slice_mut;
use faer::linalg::triangular_solve::{
    solve_unit_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use faer::reborrow::ReborrowMut;

use super::field::Field;
use super::panels;
use super::stack::{Failure, Workspace, finite_peak, matrix, multiply};

/// Up to this order, plain elimination is faster than `faer`'s blocks.
const LARGEST_SMALL: usize = 16;

/// Overwrites `b` with the solution of `a x = b`.
pub(super) fn solve<T: Field>(
    n: usize,
    [a, b]: [&mut [f64]; 2],
    workspace: &mut Workspace,
) -> Result<(), Failure> {
    bring_into_range(a, b)?;
    let is_plain = needs_plain_elimination::<T>(n, a);
    factor::<T>(n, a, b, is_plain, workspace)?.ok_or(Failure::Because("is singular"))?;
    if !is_plain {
        let (lu, mut b) = (matrix::<T>(a, n), matrix::<T>(b, n));
        solve_unit_lower_triangular_in_place(lu.as_ref(), b.rb_mut(), workspace.par);
        solve_upper_triangular_in_place(lu.as_ref(), b, workspace.par);
    } else {
        let (lu, b) = (cast_slice_mut::<f64, T>(a), cast_slice_mut::<f64, T>(b));
        with_constant_order!(n, n => substitute(n, lu, b));
    }
    Ok(())
}

/// The determinant as `value * 2^exponent`, so that it neither overflows nor underflows.
pub(super) fn determinant<T: Field>(
    n: usize,
    a: &mut [f64],
    workspace: &mut Workspace,
) -> Result<(T, i64), Failure> {
    let mut exponent = -i64::from(bring_into_range(a, &mut [])?) * n as i64;
    let is_plain = needs_plain_elimination::<T>(n, a);
    let Some(swaps) = factor::<T>(n, a, &mut [], is_plain, workspace)? else {
        return Ok((T::of(0.0), 0));
    };
    let mut tamed = |value: T| {
        let size = value.rough_magnitude();
        if (1e-100..1e100).contains(&size) || !size.is_finite() {
            return value;
        }
        let shift = libm::ilogb(size);
        exponent += i64::from(shift);
        value.map_parts(|part| libm::scalbn(part, -shift))
    };
    let mut value = T::of(if swaps.is_multiple_of(2) { 1.0 } else { -1.0 });
    for &pivot in cast_slice_mut::<f64, T>(a).iter().step_by(n + 1) {
        let pivot = tamed(pivot);
        value = tamed(value * pivot);
    }
    Ok((value, exponent))
}

pub(super) fn is_tiny(magnitude: f64) -> bool {
    magnitude < 1e-280
}

fn has_tiny_part(a: &[f64]) -> bool {
    a.iter().fold(false, |any, &part| any | (part != 0.0) & is_tiny(part.abs()))
}

/// Multiplies both sides by a power of two, and gives its exponent. At one end of the range
/// elimination would overflow, and at the other it would lose digits.
#[inline]
fn bring_into_range(a: &mut [f64], b: &mut [f64]) -> Result<i32, Failure> {
    let exponent = match finite_peak(a).ok_or(Failure::NotFinite)? {
        1e304.. if !has_tiny_part(a) => -16,
        peak if is_tiny(peak) => 128,
        _ => return Ok(0),
    };
    [a, b].into_iter().for_each(|parts| multiply(parts, libm::scalbn(1.0, exponent)));
    Ok(exponent)
}

/// `faer` multiplies by the reciprocal of a pivot, which overflows for that of a tiny row or column.
#[inline]
fn needs_plain_elimination<T: Field>(n: usize, parts: &[f64]) -> bool {
    let a: &[T] = bytemuck::cast_slice(parts);
    let is_tiny_line = |start: usize, step: usize| {
        a[start..].iter().step_by(step).take(n).all(|x| is_tiny(x.rough_magnitude()))
    };
    n <= LARGEST_SMALL
        || has_tiny_part(parts) && (0..n).any(|i| is_tiny_line(i, n) || is_tiny_line(i * n, 1))
}

/// Overwrites `a` with its factors, and swaps the rows of `b` as it does those of `a`. Gives the
/// number of swaps, or `None` for a singular matrix.
#[inline]
fn factor<T: Field>(
    n: usize,
    a: &mut [f64],
    b: &mut [f64],
    is_plain: bool,
    workspace: &mut Workspace,
) -> Result<Option<usize>, Failure> {
    let b = cast_slice_mut::<f64, T>(b);
    if is_plain {
        return Ok(with_constant_order!(n, n => eliminate(n, cast_slice_mut(a), b)));
    }
    let swaps =
        panels::factor(n, cast_slice_mut(a), b, workspace.scratch(panels::scratch::<T>(n))?);
    let mut pivots = cast_slice_mut::<f64, T>(a).iter().step_by(n + 1);
    Ok(pivots.all(|&pivot| pivot != T::of(0.0)).then_some(swaps))
}

#[inline(always)]
fn eliminate<T: Field>(n: usize, a: &mut [T], b: &mut [T]) -> Option<usize> {
    let (a, mut swaps) = (&mut a[..n * n], 0);
    for j in 0..n {
        let (mut best, mut size) = (j, a[j * n + j].rough_magnitude());
        for i in j + 1..n {
            let other = a[j * n + i].rough_magnitude();
            (best, size) = if other > size { (i, other) } else { (best, size) };
        }
        if size == 0.0 {
            return None;
        }
        // Swapping a row with itself is cheaper than a branch that cannot be predicted.
        swaps += usize::from(best != j);
        a.chunks_exact_mut(n).for_each(|column| column.swap(j, best));
        b.chunks_exact_mut(n).for_each(|column| column.swap(j, best));
        let (done, rest) = a.split_at_mut((j + 1) * n);
        let (pivot, factors) = done[j * n + j..].split_first_mut()?;
        factors.iter_mut().for_each(|factor| *factor = factor.over(*pivot));
        for column in rest.chunks_exact_mut(n) {
            let head = column[j];
            subtract_multiple(&mut column[j + 1..], factors, head);
        }
    }
    Some(swaps)
}

#[inline(always)]
fn substitute<T: Field>(n: usize, lu: &[T], b: &mut [T]) {
    let lu = &lu[..n * n];
    for x in b.chunks_exact_mut(n) {
        for j in 0..n {
            let known = x[j];
            subtract_multiple(&mut x[j + 1..], &lu[j * n + j + 1..(j + 1) * n], known);
        }
        for j in (0..n).rev() {
            let known = x[j].over(lu[j * n + j]);
            x[j] = known;
            subtract_multiple(&mut x[..j], &lu[j * n..j * n + j], known);
        }
    }
}

#[inline(always)]
pub(super) fn subtract_multiple<T: Field>(target: &mut [T], of: &[T], factor: T) {
    target.iter_mut().zip(of).for_each(|(target, &other)| *target -= other * factor);
}

/// Gives the smallest orders copies of `$body` in which loops unroll.
macro_rules! with_constant_order {
    ($order:expr, $n:ident => $body:expr) => {
        match $order {
            $n @ 2 => $body,
            $n @ 3 => $body,
            $n @ 4 => $body,
            $n => $body,
        }
    };
}
pub(super) use with_constant_order;
