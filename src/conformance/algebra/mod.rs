//! Cases and references for linear algebra and Fourier transforms.

mod contractions;
mod decompositions;
mod dft;
mod diagonals;
mod dots;
mod frequencies;
mod inverses;
mod matrix;
mod norms;
mod samples;
mod stack;
mod structures;
mod transforms;

use super::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    let parts = [
        contractions::definitions(),
        decompositions::definitions(),
        diagonals::definitions(),
        frequencies::definitions(),
        inverses::definitions(),
        norms::definitions(),
        transforms::definitions(),
    ];
    parts.into_iter().flatten().collect()
}

/// The error of `roundings` roundings in `dtype`, relative to the size of the result. The
/// half-precision dtypes compute in `float32` and round once more.
fn rounding(dtype: DType, roundings: f64) -> f64 {
    if dtype.is_standard() {
        roundings * dtype.eps()
    } else {
        roundings * DType::Float32.eps() + 2.0 * dtype.eps()
    }
}

/// The relative error allowed where an element takes part in `steps` operations.
fn allowance(cx: &Context, dtype: DType, steps: usize) -> f64 {
    rounding(dtype, cx.bound(dtype) * (steps.max(1) as f64).sqrt())
}

/// Within `distance` of `value`, or of its real part if `dtype` is real.
fn near(dtype: DType, value: C64, distance: f64) -> Target {
    let value = if dtype.kind() == Kind::Complex { value.into() } else { value.re.into() };
    Target::Near(value, distance + dtype.smallest_subnormal())
}

/// Distinct axes counted from the start, unless one is repeated or out of range.
fn resolved(axes: &[i64], ndim: usize) -> Option<Vec<usize>> {
    let mut found = Vec::new();
    for &axis in axes {
        let axis = usize::try_from(if axis < 0 { axis + ndim as i64 } else { axis }).ok()?;
        if axis >= ndim || found.contains(&axis) {
            return None;
        }
        found.push(axis);
    }
    Some(found)
}

/// The array with `axes` merged into one last axis.
fn merged_last<T: Clone>(x: ArrayD<T>, axes: &[usize]) -> ArrayD<T> {
    let kept: Vec<usize> = (0..x.ndim()).filter(|axis| !axes.contains(axis)).collect();
    let mut shape: Vec<usize> = kept.iter().map(|&axis| x.shape()[axis]).collect();
    shape.push(axes.iter().map(|&axis| x.shape()[axis]).product());
    let moved = x.permuted_axes([&kept, axes].concat());
    moved.to_shape(shape).expect("as many elements as before").into_owned()
}

/// The verdict on a call that the standard does not allow, and need not be refused by others.
fn invalid() -> Expected {
    Expected::Refusal.decided()
}
