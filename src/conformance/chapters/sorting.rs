//! `sort` and `argsort`.

use super::common::*;

pub(super) fn definitions() -> Vec<Definition> {
    ["sort", "argsort"].map(|name| checks(define(name, reference))).into()
}

fn checks(definition: Definition) -> Definition {
    let survey = Survey::new(data::ordered, ascending);
    let both = Survey::new(data::ordered, |g, x| [ascending(g, x), descending(g, x)].concat());
    let floats = move |data| {
        move |g: &mut Cases| {
            if g.dtype.is_float() {
                both.with(data).short_and_long(g);
                survey.with(data).at(g, &[&[70_001]]);
            }
        }
    };
    survey
        .checks(definition)
        .cases("axes", |g| {
            let call = g.call().arg(data::scattered(g, &[3, 4, 5])).kw("stable", true);
            survey::every_axis(g, &call);
            g.push(call.clone());
            g.push(call.kw("descending", false));
        })
        .cases("descending", |g| {
            let survey = Survey::new(data::ordered, descending);
            survey.short_and_long(g);
            survey.at(g, &[&[0], &[3, 4, 5], &[survey::long(g)]]);
            for call in descending(g, &data::ties(g, &[19, 37])) {
                g.push_in(&Layout::ALL, &call);
            }
        })
        .cases("ties", move |g| both.with(data::ties).short_and_long(g))
        .cases("stable-by-default", |g| {
            let plain: survey::Calls = |g, x| vec![g.call().arg(x.clone())];
            Survey::new(data::ties, plain).short_and_long(g);
            Survey::new(data::ties, plain)
                .at(g, &[&[if survey::is_foremost(g) { LARGE } else { 4099 }]]);
            g.push(g.call().arg(data::ties(g, &[67])).kw("descending", true));
        })
        .cases("unstable", |g| {
            for (length, descending) in [(13, None), (1031, None), (1031, Some(true))] {
                let call = g.call().arg(data::ordered(g, &[length])).kw("stable", false);
                g.push(call.maybe("descending", descending));
            }
        })
        .cases("patterns", move |g| patterns(g, both))
        .cases("precision", move |g| both.precision(g))
        .cases("signed-zeros", floats(data::signed_zeros as data::Data))
        .cases("nan", floats(data::unordered))
}

/// `stable` is given, so that a wrong default fails only the check that is about it.
fn ascending(g: &Cases, x: &HostArray) -> Vec<Call> {
    let along = |(_, axis)| g.call().arg(x.clone()).kw("axis", axis).kw("stable", true);
    survey::each_axis(x).map(along).collect()
}

fn descending(g: &Cases, x: &HostArray) -> Vec<Call> {
    ascending(g, x).into_iter().map(|call| call.kw("descending", true)).collect()
}

/// Runs, which adaptive sorts treat apart, and many distinct values.
fn patterns(g: &mut Cases, survey: Survey) {
    for length in [67, 1031] {
        let rising = data::sorted(&data::ordered(g, &[length]));
        let falling = rising.gather(&[length], (0..length).rev());
        let nearly = rising.with(length - 1, rising.get(0));
        let pipe = places::joined(&[rising.clone(), falling.clone()], 0).ok();
        for x in
            [rising, falling, nearly, data::constant(g.dtype, &[length], 1)].into_iter().chain(pipe)
        {
            survey.on(g, &x);
        }
    }
    survey.with(data::scattered).at(g, &[&[if survey::is_principal(g) { 70_001 } else { 4099 }]]);
}

fn reference(cx: &Context, call: &Call) -> Verdict {
    let x = call.array(0).clone();
    let axis = places::axis(integer(call, "axis").unwrap_or(-1), x.ndim())?;
    let sign = if call.flag("descending").unwrap_or(false) { -1 } else { 1 };
    let (starts, steps) = places::lanes(x.shape(), &[axis]);
    let (mut indices, mut sources) = (vec![0; x.size()], vec![0; x.size()]);
    for start in &starts {
        let rank = |step: &usize| sign * data::rank(x.get(start + step));
        let mut order: Vec<(i128, usize)> = steps.iter().map(rank).zip(0..).collect();
        order.sort_by_key(|&(rank, _)| rank);
        for (step, (_, index)) in steps.iter().zip(order) {
            (indices[start + step], sources[start + step]) = (index, start + steps[index]);
        }
    }
    let gives_indices = cx.spec.name == "argsort";
    let stable = match gives_indices {
        true => HostArray::new(cx.profile.default_index, x.shape(), indices),
        false => x.gather(x.shape(), sources),
    };
    let is_stable = call.flag("stable").unwrap_or(true);
    if is_stable && (cx.profile.strict || !x.iter().any(data::is_unordered)) {
        return exactly(stable);
    }
    Ok(Expected::shaped(stable.dtype(), x.shape()).and(move |result| {
        starts.iter().try_for_each(|start| {
            let lane =
                |x: &HostArray| steps.iter().map(|step| x.get(start + step)).collect::<Vec<_>>();
            let (given, found) = (lane(&x), lane(result[0]));
            match gives_indices {
                true => is_sorting(&given, &found, sign, is_stable),
                false => is_sorted_copy(&given, &found, sign),
            }
        })
    }))
}

/// The same elements in order, with NaN anywhere and the zeros in any order.
fn is_sorted_copy(given: &[Scalar], found: &[Scalar], sign: i128) -> Result<(), Mismatch> {
    let census = |lane: &[Scalar]| {
        let key = |&x: &Scalar| (data::rank(x), data::is_unordered(x));
        let mut keys: Vec<_> = lane.iter().map(key).collect();
        keys.sort();
        keys
    };
    if census(given) != census(found) {
        return Err(Mismatch::standard("the result does not hold the elements that were given"));
    }
    if !found.iter().filter(|x| !x.is_nan()).is_sorted_by_key(|&x| sign * data::rank(x)) {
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
