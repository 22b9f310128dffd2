//! Error bounds for sums of products.

use crate::conformance::references::prelude::*;

/// The error of `roundings` roundings in `dtype`, relative to the size of the result. The
/// half-precision dtypes compute in `float32` and round once more.
pub(crate) fn rounding(dtype: DType, roundings: f64) -> f64 {
    if dtype.is_standard() {
        roundings * dtype.eps()
    } else {
        roundings * DType::Float32.eps() + 2.0 * dtype.eps()
    }
}

/// The relative error allowed where an element takes part in `steps` operations.
pub(crate) fn allowance(cx: &Context, dtype: DType, steps: usize) -> f64 {
    rounding(dtype, cx.bound(dtype) * (steps.max(1) as f64).sqrt())
}

/// Within `distance` of `value`, or of its real part if `dtype` is real.
pub(crate) fn near(dtype: DType, value: C64, distance: f64) -> Target {
    let value = if dtype.kind() == Kind::Complex { value.into() } else { value.re.into() };
    Target::Near(value, distance + dtype.smallest_subnormal())
}
