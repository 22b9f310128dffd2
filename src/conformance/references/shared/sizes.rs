//! Which dtypes get the costly cases, and how large those are.

use crate::conformance::references::prelude::*;

/// The dtypes that libraries tune most, and that therefore get the costly cases.
pub(crate) fn is_principal(cx: &Context) -> bool {
    use DType::*;
    matches!(cx.dtype, Bool | Int32 | Int64 | Float32 | Float64 | Complex128)
}

/// The one dtype of a function that gets the costliest cases.
pub(crate) fn is_foremost(cx: &Context) -> bool {
    let real = cx.profile.default_real;
    cx.dtype == if cx.spec.allows(real) { real } else { cx.profile.default_int }
}

pub(crate) fn tails(cx: &Context) -> &'static [usize] {
    if is_principal(cx) { &TAILS } else { &[1, 15, 64, 257] }
}

/// A length past thresholds, and past what 16 bits can count for any dtype.
pub(crate) fn long(cx: &Context) -> usize {
    if is_principal(cx) { LARGE } else { 70_001 }
}

/// The shape of a large matrix.
pub(crate) fn grid(cx: &Context) -> [usize; 2] {
    if is_foremost(cx) { [521, 1013] } else { [263, 269] }
}

/// A length past the thresholds at which libraries switch to threads or blocks. It is a prime,
/// so it leaves a tail everywhere.
pub(crate) const LARGE: usize = 530_017;
