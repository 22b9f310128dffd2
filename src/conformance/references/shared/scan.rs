//! What the cumulative functions share.

use crate::conformance::references::prelude::*;

/// The `target` of a state after each `step` along the axis.
pub(crate) fn reference<State: Clone>(
    call: &Call,
    dtype: DType,
    initial: State,
    step: impl Fn(&mut State, Scalar),
    target: impl Fn(&State) -> Target,
) -> Expectation {
    let (x, axis) = (call.array(0), axes::required(call)?);
    let extra = usize::from(call.flag("include_initial").unwrap_or(false));
    let length = x.shape()[axis] + extra;
    let targets = arrays::map_lanes(&x.scalars(), axis, length, &mut |lane| {
        let mut state = initial.clone();
        let running = lane.iter().map(|&element| {
            step(&mut state, element);
            target(&state)
        });
        (0..extra).map(|_| target(&initial)).chain(running).collect()
    });
    Ok(Expected::array(dtype, targets))
}

/// Adds the checks of a cumulative function. `wide` gives three values that need every bit.
pub(crate) fn checks(definition: Definition, sample: Sampler, wide: Sampler) -> Definition {
    ArrayCases::new(sample, calls)
        .checks(definition)
        .cases("keywords", move |g| keywords(g, sample))
        .cases("dtype-keyword", move |g| reduction::dtype_keyword(g, wide))
        .cases("precision", move |g| ArrayCases::new(wide, calls).at(g, &[&[3], &[3, 3]]))
        .float_cases("nan-positions", move |g| nan_positions(g, sample))
        .cases("special-cases", move |g| {
            [[1, 0], [-1, 1]].into_iter().for_each(|others| reduction::landmarks_among(g, others));
            let specials: &[f64] =
                if g.dtype.is_float() { &[f64::NAN, f64::INFINITY, -0.0] } else { &[0.0] };
            for &special in specials {
                for (length, at) in [(1, 0), (67, 0), (67, 31), (67, 66), (4099, 2048)] {
                    g.push(g.call().arg(sample(g, &[length]).with(at, special)));
                }
            }
        })
}

/// A NaN in each lane of a vector and its tail.
pub(crate) fn nan_positions(g: &mut Cases, sample: Sampler) {
    let x = sample(g, &[35]);
    (0..35).for_each(|at| g.push(g.call().arg(x.with(at, f64::NAN))));
}

/// Along each axis.
pub(crate) fn calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let along = |(_, axis)| g.call().arg(x.clone()).maybe("axis", (x.ndim() > 1).then_some(axis));
    axes::each_axis(x).map(along).collect()
}

fn keywords(g: &mut Cases, sample: Sampler) {
    let call = g.call().arg(sample(g, &[2, 3, 4]));
    axes::every_axis(g, &call.clone().kw("include_initial", true));
    g.push(call.clone().kw("include_initial", false).kw("axis", -1));
    g.push(call);
    g.push(g.call().arg(sample(g, &[])));
    let long = if g.is_foremost() { LARGE } else { 4099 };
    for shape in [&[0][..], &[1], &[67], &[long], &[0, 3], &[19, 5]] {
        for call in calls(g, &sample(g, shape)) {
            let layouts = [Layout::Contiguous, Layout::Mixed];
            g.push_in(&layouts[..shape.len()], &call.kw("include_initial", true));
        }
    }
}
