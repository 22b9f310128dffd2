//! `max`, `min`, `argmax` and `argmin`.

use crate::conformance::references::prelude::*;

/// `max` if `sign` is 1, and `min` if it is -1.
pub(crate) fn value(name: &str, sign: i128) -> Definition {
    let definition = define(name, move |_, call| {
        reduction::reference(call, call.array(0).dtype(), &|lane| {
            let (_, best) = first_extreme(lane, sign)?;
            Ok(if has_other_zero(lane, best) { Target::Equal(best) } else { Target::Exact(best) })
        })
    });
    checks(definition, sign)
}

/// `argmax` or `argmin`, likewise.
pub(crate) fn index(name: &str, sign: i128) -> Definition {
    let definition = define(name, move |cx, call| {
        reduction::reference(call, cx.profile.default_index, &|lane| {
            let (at, best) = first_extreme(lane, sign)?;
            let is_open = best.is_nan() || has_other_zero(lane, best);
            Ok(if is_open && !cx.profile.strict { Target::Any } else { Target::Exact(at.into()) })
        })
    });
    checks(definition, sign).cases("ties", move |g| ties(g, sign))
}

/// The first NaN, or else the first element that is greatest when multiplied by `sign`.
fn first_extreme(lane: Lane, sign: i128) -> Result<(usize, Scalar), Expected> {
    let shortfall = |x: Scalar| if x.is_nan() { i128::MIN } else { -sign * order::rank(x) };
    lane.iter().copied().enumerate().min_by_key(|&(_, x)| shortfall(x)).ok_or_else(our_error)
}

fn has_other_zero(lane: Lane, best: Scalar) -> bool {
    best == Scalar::Real(0.0) && lane.iter().any(|&x| x == best && !x.same(best))
}

fn checks(definition: Definition, sign: i128) -> Definition {
    let cases = ArrayCases::new(samples::ordered, reduction::calls);
    reduction::checks(definition, samples::ordered, Fill::Awkward)
        .cases("positions", move |g| needles(g, middling, extreme(sign), reduction::calls))
        .float_cases("nan-positions", |g| {
            // The standard says what a NaN does to a value, but not to an index.
            if g.profile.strict || !g.spec.name.starts_with("arg") {
                reduction::nan_positions(middling)(g);
            }
        })
        .cases("precision", move |g| cases.precision(g))
        .cases("special-cases", special_cases)
}

fn middling(g: &Cases, shape: &[usize]) -> HostArray {
    g.array(shape, Fill::Whole(10, 90))
}

/// A value beyond the middling ones.
fn extreme(sign: i128) -> Scalar {
    Scalar::Int(50 + 45 * sign)
}

/// Lanes of one landmark, which expose a wrong starting value, and every pair of landmarks.
pub(crate) fn special_cases(g: &mut Cases) {
    let values = samples::special(g);
    let count = values.size();
    let rows = (0..count * 19).map(|at| at / 19);
    g.push(g.call().arg(values.gather(&[count, 19], rows)).kw("axis", 1));
    g.push(g.call().arg(values.cycled(&[3, count])).kw("axis", 0));
    values.iter().for_each(|x| g.push(g.call().arg(samples::constant(g.dtype, &[19], x))));
    let pairs = (0..count * count).flat_map(|pair| [pair / count, pair % count]);
    g.push(g.call().arg(values.gather(&[count * count, 2], pairs)).kw("axis", 1));
    if g.dtype.is_float() {
        ArrayCases::new(samples::unordered, reduction::calls).short_and_long(g);
    }
}

/// Two equal extremes, the later one in an earlier lane of a vector or in another block.
fn ties(g: &mut Cases, sign: i128) {
    let cases = ArrayCases::new(samples::ties, reduction::calls);
    cases.short_and_long(g);
    let long = sizes::long(g);
    let places = [
        (2, 0, 1),
        (67, 7, 8),
        (67, 31, 64),
        (67, 65, 66),
        (4099, 1023, 1024),
        (long, long / 3, long - 1),
    ];
    for (length, first, second) in places {
        let x = middling(g, &[length]).with(first, extreme(sign)).with(second, extreme(sign));
        let layouts = [Layout::Contiguous, Layout::Reversed];
        g.push_in(&layouts[..if length == long { 1 } else { 2 }], &g.call().arg(x));
    }
    // First in row-major order, which is not first in memory.
    let x = middling(g, &[5, 7]).with(6, extreme(sign)).with(28, extreme(sign));
    g.push_in(&Layout::ALL, &g.call().arg(x));
    for call in reduction::calls(g, &samples::ties(g, &[19, 37])) {
        g.push_in(&[Layout::Transposed, Layout::Reversed], &call);
    }
}
