//! `extra.array_equal`.

use super::closeness::one_apart;
use crate::conformance::references::prelude::*;

pub(super) fn array_equal() -> Definition {
    ArrayCases::new(samples::ordered, one_apart)
        .checks(define("extra.array_equal", reference))
        .cases("dtypes", dtypes)
        .once("unequal-shapes", unequal_shapes)
}

fn reference(_: &Context, call: &Call) -> Expectation {
    let (a, b, equal_nan) = (call.array(0), call.array(1), call.flag("equal_nan") == Some(true));
    let has_float = a.dtype().is_float() || b.dtype().is_float();
    let is_equal = |(a, b): (Scalar, Scalar)| match has_float {
        true => a.complex() == b.complex() || equal_nan && a.is_nan() && b.is_nan(),
        false => a.int() == b.int(),
    };
    exactly(a.shape() == b.shape() && a.iter().zip(b.iter()).all(is_equal))
}

/// Each landmark against what a cast makes of it, which is the same number or not.
fn dtypes(g: &mut Cases) {
    for &other in DType::ALL {
        let whole = g.array(&[5], Fill::Whole(0, 1));
        g.push(g.call().arg(whole.clone()).arg(cast(&whole, other)));
        let values = samples::special(g);
        for value in values.iter().step_by(values.size().div_ceil(12)).chain([(-1).into()]) {
            let own = HostArray::vector(g.dtype, [value]);
            g.push(g.call().arg(own.clone()).arg(cast(&own, other)).arg(true));
        }
    }
}

fn unequal_shapes(g: &mut Cases) {
    let shapes: [&[usize]; 6] = [&[], &[1], &[2], &[1, 2], &[0], &[0, 2]];
    for (a, b) in shapes.iter().flat_map(|a| shapes.map(|b| (a, b))) {
        g.push(
            g.call().arg(samples::constant(g.dtype, a, 1)).arg(samples::constant(g.dtype, b, 1)),
        );
    }
}
