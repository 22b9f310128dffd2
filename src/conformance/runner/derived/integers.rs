//! Python integers that a `float64` or an `int64` cannot hold, wherever a scalar is an operand.

use super::{Case, Source};
use crate::DType;
use crate::conformance::model::{Call, HostArray, Scalar, Traits, Value};
use crate::conformance::runner::outline::is_operand;

pub(super) fn big(source: &Source) -> Vec<Case> {
    let dtype = source.cx.dtype;
    let integers: &[i128] = match dtype {
        DType::Int64 => &[(1 << 53) + 1, -(1 << 61) - 3],
        DType::UInt64 => &[(1 << 53) + 1, (1 << 63) + 3],
        // The standard leaves the rounding open, so these need none.
        _ if dtype.is_float() && dtype.is_standard() => &[3 << 53, -(1 << 70)],
        _ => return Vec::new(),
    };
    // The ends of a range set its length, so `arange` has cases of its own.
    let is_slot = |name: &str, value: &Value| {
        is_operand(name)
            && !["start", "stop"].contains(&name)
            && matches!(value, Value::Scalar(Scalar::Int(_)))
    };
    let has_slot = |call: &Call| call.named().any(|(name, value)| is_slot(name, value));
    let mut cases = Vec::new();
    for model in source.models.small(12, has_slot) {
        for &big in integers {
            let call =
                model.map_named(
                    |name, value| if is_slot(name, value) { big.into() } else { value.clone() },
                );
            // Its neighbours tell it from its rounded value, and small partners leave room to add.
            for least in [big - 2, 1] {
                let run = |x: &HostArray| {
                    let ascending = (0..x.size()).map(|at| least + (5 * at / x.size()) as i128);
                    HostArray::new(dtype, x.shape(), ascending)
                };
                let partners =
                    |_, x: &HostArray| if x.dtype() == dtype { run(x) } else { x.clone() };
                cases.push(Case::alone(call.map_arrays(partners)));
            }
        }
    }
    cases
}
