//! `count_nonzero` and `nonzero`.

use crate::conformance::references::prelude::*;
use crate::conformance::references::shared::zeros::{mixed, nonzeros, special_cases, zeros};

pub(super) fn definitions() -> Vec<Definition> {
    let count = define("count_nonzero", |cx, call| {
        reduction::reference(call, cx.profile.default_index, |lane| {
            Ok(Target::Exact(lane.filter(|x| x.truth()).count().into()))
        })
    });
    let calls: Calls = |g, x| vec![g.call().arg(x.clone())];
    vec![
        reduction::checks(count, mixed, Fill::Awkward)
            .cases("special-cases", |g| special_cases(g, 0))
            // More than a counter of 8 or 16 bits can hold, in each lane of a vector.
            .cases("full", |g| {
                ArrayCases::new(nonzeros, reduction::calls).at(g, &[&[sizes::long(g)], &[1031, 3]])
            }),
        ArrayCases::new(mixed, calls).checks(define("nonzero", nonzero)).cases(
            "extremes",
            move |g| {
                for sample in [zeros, nonzeros, samples::distant] {
                    ArrayCases::new(sample, calls).short_and_long(g);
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
    let found: Vec<usize> = (0..x.size()).filter(|&at| x.get(at).truth()).collect();
    let along = |axis: usize| {
        let stride: usize = x.shape()[axis + 1..].iter().product();
        let indices = found.iter().map(|at| at / stride % x.shape()[axis]);
        HostArray::new(cx.profile.default_index, &[found.len()], indices)
    };
    exactly((0..x.ndim()).map(along).collect::<Vec<_>>())
}
