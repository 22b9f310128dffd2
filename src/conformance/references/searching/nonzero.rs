//! `count_nonzero` and `nonzero`.

use crate::conformance::references::prelude::*;
use crate::conformance::references::shared::zeros::{mixed, nonzeros, special_cases, zeros};

pub(super) fn definitions() -> Vec<Definition> {
    let count = reduction::define("count_nonzero", mixed, |_, _, lane| {
        Target::Exact(lane.iter().filter(|x| x.truth()).count().into())
    });
    vec![
        count
            .cases("special-cases", |g| special_cases(g, 0))
            // More than a counter of 8 or 16 bits can hold, in each lane of a vector.
            .cases("full", |g| {
                ArrayCases::new(nonzeros, reduction::calls).at(g, &[&[sizes::long(g)], &[1031, 3]])
            }),
        ArrayCases::new(mixed, alone).checks(define("nonzero", nonzero)).cases(
            "extremes",
            move |g| {
                for sample in [zeros, nonzeros, samples::distant] {
                    ArrayCases::new(sample, alone).short_and_long(g);
                }
            },
        ),
    ]
}

fn nonzero(cx: &Context, call: &Call) -> Expectation {
    let x = call.array(0);
    if x.ndim() == 0 {
        return Err(Expected::Refusal);
    }
    let holds = x.to_ndarray(Scalar::truth);
    let found: Vec<_> =
        holds.indexed_iter().filter(|(_, holds)| **holds).map(|(at, _)| at).collect();
    let along = |axis| HostArray::vector(cx.profile.default_index, found.iter().map(|at| at[axis]));
    exactly((0..x.ndim()).map(along).collect::<Vec<_>>())
}
