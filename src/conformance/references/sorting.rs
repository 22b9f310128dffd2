//! `sort` and `argsort`.

use super::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    ["sort", "argsort"].map(|name| checks(define(name, reference))).into()
}

fn checks(definition: Definition) -> Definition {
    let cases = ArrayCases::new(samples::ordered, ascending);
    let both =
        ArrayCases::new(samples::ordered, |g, x| [ascending(g, x), descending(g, x)].concat());
    let floats = move |sample| {
        move |g: &mut Cases| {
            both.with(sample).short_and_long(g);
            cases.with(sample).at(g, &[&[70_001]]);
        }
    };
    cases
        .checks(definition)
        .cases("axes", |g| {
            let call = g.call().arg(samples::scattered(g, &[3, 4, 5])).kw("stable", true);
            axes::every_axis(g, &call);
            g.push(call.clone());
            g.push(call.kw("descending", false));
        })
        .cases("descending", |g| {
            let cases = ArrayCases::new(samples::ordered, descending);
            cases.short_and_long(g);
            cases.at(g, &[&[0], &[3, 4, 5], &[sizes::long(g)]]);
            for call in descending(g, &samples::ties(g, &[19, 37])) {
                g.push_in(&Layout::ALL, &call);
            }
        })
        .cases("ties", move |g| both.with(samples::ties).short_and_long(g))
        .cases("stable-by-default", |g| {
            ArrayCases::new(samples::ties, alone).short_and_long(g);
            ArrayCases::new(samples::ties, alone)
                .at(g, &[&[if g.is_foremost() { LARGE } else { 4099 }]]);
            g.push(g.call().arg(samples::ties(g, &[67])).kw("descending", true));
        })
        .cases("unstable", |g| {
            for (length, descending) in [(13, None), (1031, None), (1031, Some(true))] {
                let call = g.call().arg(samples::ordered(g, &[length])).kw("stable", false);
                g.push(call.maybe("descending", descending));
            }
        })
        .cases("patterns", move |g| patterns(g, both))
        .cases("precision", move |g| both.precision(g))
        .float_cases("signed-zeros", floats(samples::signed_zeros as Sampler))
        .float_cases("nan", floats(samples::unordered))
}

/// `stable` is given, so that a wrong default fails only the check that is about it.
fn ascending(g: &Cases, x: &HostArray) -> Vec<Call> {
    let along = |(_, axis)| g.call().arg(x.clone()).kw("axis", axis).kw("stable", true);
    axes::each_axis(x).map(along).collect()
}

fn descending(g: &Cases, x: &HostArray) -> Vec<Call> {
    ascending(g, x).into_iter().map(|call| call.kw("descending", true)).collect()
}

/// Runs, which adaptive sorts treat apart, and many distinct values.
fn patterns(g: &mut Cases, cases: ArrayCases) {
    for length in [67, 1031] {
        let rising = order::sorted(&samples::ordered(g, &[length]));
        let falling = rising.gather(&[length], (0..length).rev());
        let nearly = rising.with(length - 1, rising.get(0));
        let pipe = arrays::joined(&[rising.clone(), falling.clone()], 0).ok();
        for x in [rising, falling, nearly, samples::constant(g.dtype, &[length], 1)]
            .into_iter()
            .chain(pipe)
        {
            cases.on(g, &x);
        }
    }
    cases.with(samples::scattered).at(g, &[&[if g.is_principal() { 70_001 } else { 4099 }]]);
}

fn reference(cx: &Context, call: &Call) -> Expectation {
    let x = call.array(0);
    let axis = axes::one(integer(call, "axis").unwrap_or(-1), x.ndim())?;
    let sign = if call.flag("descending").unwrap_or(false) { -1 } else { 1 };
    let (values, gives_indices) = (x.scalars(), cx.spec.name == "argsort");
    let dtype = if gives_indices { cx.profile.default_index } else { x.dtype() };
    let is_stable = call.flag("stable").unwrap_or(true);
    if is_stable && (cx.profile.strict || !x.iter().any(order::is_unordered)) {
        let sorted = arrays::map_lanes(&values, axis, x.shape()[axis], &mut |lane| {
            let mut indices = Vec::from_iter(0..lane.len());
            indices.sort_by_cached_key(|&at| sign * order::rank(lane[at]));
            indices.into_iter().map(|at| if gives_indices { at.into() } else { lane[at] }).collect()
        });
        return exactly(HostArray::from_ndarray::<Scalar, _>(dtype, &sorted));
    }
    Ok(Expected::shaped(dtype, x.shape()).and(move |result| {
        let result = result[0].scalars();
        let mut lanes = values.lanes(Axis(axis)).into_iter().zip(result.lanes(Axis(axis)));
        lanes.try_for_each(|(given, found)| match gives_indices {
            true => is_sorting(&given.to_vec(), &found.to_vec(), sign, is_stable),
            false => is_sorted_copy(&given.to_vec(), &found.to_vec(), sign),
        })
    }))
}

/// The same elements in order, with NaN anywhere and the zeros in any order.
fn is_sorted_copy(given: &[Scalar], found: &[Scalar], sign: i128) -> Result<(), Mismatch> {
    let census = |lane: &[Scalar]| {
        let key = |&x: &Scalar| (order::rank(x), order::is_unordered(x));
        let mut keys: Vec<_> = lane.iter().map(key).collect();
        keys.sort();
        keys
    };
    if census(given) != census(found) {
        return Err(Mismatch::standard("the result does not hold the elements that were given"));
    }
    if !found.iter().filter(|x| !x.is_nan()).is_sorted_by_key(|&x| sign * order::rank(x)) {
        return Err(Mismatch::standard("the result is not in order"));
    }
    Ok(())
}

/// A permutation that sorts the lane and, if it must be stable, keeps identical values in order.
fn is_sorting(
    given: &[Scalar],
    indices: &[Scalar],
    sign: i128,
    is_stable: bool,
) -> Result<(), Mismatch> {
    let indices: Vec<usize> = indices.iter().map(|index| index.int() as usize).collect();
    let mut ascending = indices.clone();
    ascending.sort();
    if !ascending.into_iter().eq(0..given.len()) {
        return Err(Mismatch::standard("the indices are not a permutation"));
    }
    is_sorted_copy(given, &indices.iter().map(|&at| given[at]).collect::<Vec<_>>(), sign)?;
    let swaps = |pair: &[usize]| {
        pair[0] > pair[1] && !given[pair[0]].is_nan() && given[pair[0]].same(given[pair[1]])
    };
    match is_stable && indices.windows(2).any(swaps) {
        true => Err(Mismatch::standard("equal elements changed places in a stable sort")),
        false => Ok(()),
    }
}
