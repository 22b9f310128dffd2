//! The array object's transposes and its conversions to Python scalars.

use crate::conformance::references::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    let transposes = [
        ArrayCases::of(|g, x| transpose_calls(g, x, x.ndim() == 2)).checks(define(
            "T",
            |_, call| match call.array(0) {
                x if x.ndim() == 2 => exactly(arrays::permuted(x, &[1, 0])),
                _ => Err(our_error()),
            },
        )),
        ArrayCases::of(|g, x| transpose_calls(g, x, x.ndim() >= 2))
            .checks(define("mT", |_, call| exactly(arrays::transposed(call.array(0))?))),
    ];
    let transposes = transposes.map(|definition| {
        definition.once("ranks", |g| {
            for shape in [&[][..], &[3], &[2, 3, 4]] {
                let calls = transpose_calls(g, &samples::moderate(g, shape), true);
                g.extend(calls);
            }
        })
    });
    let conversions =
        ["__bool__", "__int__", "__index__", "__float__", "__complex__"].map(|name| {
            let values = |is_nan: bool| {
                move |g: &mut Cases| {
                    let listed = samples::special(g);
                    let drawn = samples::moderate(g, &[5]);
                    for x in listed.iter().chain(drawn.iter()).filter(|x| x.is_nan() == is_nan) {
                        g.push(g.call().arg(HostArray::new(g.dtype, &[], [x])));
                    }
                }
            };
            define(name, move |_, call| Ok(converted(name, call.array(0).get(0))))
                .cases("values", values(false))
                .cases("nan", values(true))
        });
    transposes.into_iter().chain(conversions).collect()
}

fn transpose_calls(g: &Cases, x: &HostArray, applies: bool) -> Vec<Call> {
    let call = g.call().arg(x.clone());
    Vec::from_iter(applies.then(|| call.clone().in_form(Form::Attribute(call.function()))))
}

fn converted(method: &str, x: Scalar) -> Expected {
    match (method, x) {
        ("__bool__", _) => Expected::exactly(x.truth()),
        ("__complex__", Scalar::Real(nan)) if nan.is_nan() => Expected::exactly(C64::new(nan, nan)),
        ("__complex__", _) => Expected::exactly(x.complex()),
        (_, Scalar::Complex(_)) | ("__index__", Scalar::Real(_)) => Expected::Refusal,
        ("__index__", Scalar::Bool(_)) => Expected::Open,
        ("__float__", _) => Expected::exactly(x.real()),
        _ if !x.is_finite() => Expected::Refusal,
        // Python's integers have no limit, but the suite's have.
        _ if x.real().abs() > 1e38 => Expected::Open,
        _ => Expected::exactly(x.int()),
    }
}
