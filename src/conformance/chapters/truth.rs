//! The functions that ask which elements are zero: `all`, `any`, `count_nonzero` and `nonzero`.

use super::common::*;
use super::reduction;

pub(super) fn definitions() -> Vec<Definition> {
    let all = define("all", |_, call| {
        reduction::reference(call, DType::Bool, |mut lane| {
            Ok(Target::Exact(lane.all(Scalar::truth).into()))
        })
    });
    let any = define("any", |_, call| {
        reduction::reference(call, DType::Bool, |mut lane| {
            Ok(Target::Exact(lane.any(Scalar::truth).into()))
        })
    });
    let count = define("count_nonzero", |cx, call| {
        reduction::reference(call, cx.profile.default_index, |lane| {
            Ok(Target::Exact(lane.filter(|x| x.truth()).count().into()))
        })
    });
    let nonzero_calls: survey::Calls = |g, x| vec![g.call().arg(x.clone())];
    vec![
        reduction::checks(all, |g, shape| zero_with_odds(g, shape, 0.2), Fill::Awkward)
            .cases("positions", |g| survey::needles(g, nonzeros, (-0.0).into(), reduction::calls))
            .cases("special-cases", |g| special_cases(g, 1)),
        reduction::checks(any, |g, shape| zero_with_odds(g, shape, 0.8), Fill::Whole(0, 1))
            .cases("positions", |g| survey::needles(g, zeros, 2.into(), reduction::calls))
            .cases("special-cases", |g| special_cases(g, 0)),
        reduction::checks(count, mixed, Fill::Awkward)
            .cases("special-cases", |g| special_cases(g, 0))
            // More than a counter of 8 or 16 bits can hold, in each lane of a vector.
            .cases("full", |g| {
                Survey::new(nonzeros, reduction::calls).at(g, &[&[survey::long(g)], &[1031, 3]])
            }),
        Survey::new(mixed, nonzero_calls).checks(define("nonzero", nonzero)).cases(
            "extremes",
            move |g| {
                for data in [zeros, nonzeros, data::distant] {
                    Survey::new(data, nonzero_calls).short_and_long(g);
                }
            },
        ),
    ]
}

fn nonzero(cx: &Context, call: &Call) -> Verdict {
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

fn zero_with_odds(g: &Cases, shape: &[usize], odds: f64) -> HostArray {
    let zero = || g.rng.pick(&[0.0, -0.0]);
    data::drawn(g.dtype, shape, || match data::normal(g, Fill::Awkward.value(g.dtype, &g.rng)) {
        _ if g.rng.unit() < odds => C64::new(zero(), zero()).into(),
        x if x.truth() => x,
        _ => Scalar::Int(1),
    })
}

fn zeros(g: &Cases, shape: &[usize]) -> HostArray {
    zero_with_odds(g, shape, 1.0)
}

fn nonzeros(g: &Cases, shape: &[usize]) -> HostArray {
    zero_with_odds(g, shape, 0.0)
}

fn mixed(g: &Cases, shape: &[usize]) -> HostArray {
    zero_with_odds(g, shape, 0.5)
}

/// Each landmark, and values that are zero in a narrower type, alone among `others`.
fn special_cases(g: &mut Cases, others: i128) {
    reduction::landmarks_among(g, [others; 2]);
    let (least, top_bit) =
        (g.dtype.smallest_normal(), Scalar::Int(1 << (8 * g.dtype.size().min(8) - 1)));
    let parts =
        [(0.5, 0.0), (-1.0, 0.0), (least, 0.0), (0.0, least), (f64::NAN, 0.0), (0.0, f64::NAN)];
    for value in parts.map(|(re, im)| C64::new(re, im).into()).into_iter().chain([top_bit]) {
        for (length, at) in [(1, 0), (67, 5), (67, 66)] {
            g.push(g.call().arg(data::constant(g.dtype, &[length], others).with(at, value)));
        }
    }
    if g.dtype.is_float() {
        let plain = data::constant(g.dtype, &[35], others);
        (0..35).for_each(|at| g.push(g.call().arg(plain.with(at, f64::NAN))));
    }
    // These cancel in a sum, and share no bit.
    g.push(g.call().arg(HostArray::vector(g.dtype, [1, 2, -3])));
}
