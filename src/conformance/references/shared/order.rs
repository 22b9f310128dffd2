//! The order of real values.

use crate::conformance::references::prelude::*;

/// A number that orders real values of one kind as the standard does, with NaN last.
pub(crate) fn rank(x: Scalar) -> i128 {
    match x {
        Scalar::Real(x) if x.is_nan() => i128::MAX,
        Scalar::Real(x) => i128::from(x.abs().to_bits()) * if x < 0.0 { -1 } else { 1 },
        _ => x.int(),
    }
}

/// Whether the standard leaves the value's place in an order open.
pub(crate) fn is_unordered(x: Scalar) -> bool {
    matches!(x, Scalar::Real(real) if real.is_nan() || x.same((-0.0).into()))
}

pub(crate) fn sorted(x: &HostArray) -> HostArray {
    let mut order: Vec<usize> = (0..x.size()).collect();
    order.sort_by_cached_key(|&at| rank(x.get(at)));
    x.gather(&[x.size()], order)
}
