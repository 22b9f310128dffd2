//! `arange` and `linspace`.

use super::constructors::{default_dtype, representable};
use crate::conformance::references::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    vec![
        define("arange", arange)
            .cases("integers", integer_ranges)
            .cases("limits", ranges_at_limits)
            .float_cases("fractions", fractional_ranges)
            .once("defaults", range_defaults)
            .drawn(|cx| {
                let (call, dtype) = (cx.call(), cx.dtype);
                (0..100i64, 0..100i64, 1..9i64, any::<bool>()).prop_map(
                    move |(start, stop, step, falls)| {
                        let step =
                            if falls && dtype.kind() != Kind::Unsigned { -step } else { step };
                        call.clone().arg(start).arg(stop).arg(step).kw("dtype", dtype)
                    },
                )
            }),
        define("linspace", linspace)
            .cases("counts", counts)
            .cases("ends", ends)
            .once("defaults", space_defaults)
            .drawn(|cx| {
                let (call, dtype) = (cx.call(), cx.dtype);
                let end = strategies::element(dtype, Fill::Moderate);
                (end.clone(), end, 0..70usize, any::<Option<bool>>()).prop_map(
                    move |(start, stop, count, endpoint)| {
                        call.clone()
                            .arg(start)
                            .arg(stop)
                            .arg(count)
                            .kw("dtype", dtype)
                            .maybe("endpoint", endpoint)
                    },
                )
            }),
    ]
}

fn arange(cx: &Context, call: &Call) -> Expectation {
    let first = call.scalar("start").unwrap_or(0.into());
    let (start, stop) = call.scalar("stop").map_or((0.into(), first), |stop| (first, stop));
    let step = call.scalar("step").unwrap_or(1.into());
    let dtype = call.dtype("dtype").unwrap_or(default_dtype(cx, [start, stop, step]));
    if !step.truth() {
        return Err(our_error());
    }
    if dtype.is_int() {
        let (start, span, step) = (start.int(), stop.int() - start.int(), step.int());
        let count = ((span + step - step.signum()) / step).max(0);
        let values = (0..count).map(|i| start + i * step);
        values
            .clone()
            .take(1)
            .chain(values.clone().next_back())
            .try_for_each(|end| representable(end.into(), dtype).map(drop))?;
        return exactly(HostArray::new(dtype, &[count as usize], values));
    }
    let [start, stop, step] = [start, stop, step].map(Scalar::real);
    let count = ((stop - start) / step).ceil().max(0.0) as usize;
    let (bound, is_strict) = (cx.bound(dtype), cx.profile.strict);
    Ok(Expected::from_fn(dtype, &[count], move |i| {
        let value = step.mul_add(i as f64, start);
        let drift = if is_strict { 0.0 } else { i as f64 * (start.abs() + step.abs()) };
        Target::Near(value.into(), dtype.eps() * (bound * (start.abs() + value.abs()) + drift))
    }))
}

fn range<S: Into<Scalar>>(g: &mut Cases, [start, stop, step]: [S; 3]) {
    g.push(g.call().arg(start).arg(stop).arg(step).kw("dtype", g.dtype));
}

fn integer_ranges(g: &mut Cases) {
    let most = if g.dtype.is_int() { g.dtype.int_range().1 } else { (1.0 / g.dtype.eps()) as i128 };
    for &length in sizes::tails(g).iter().chain(&[0, sizes::long(g)]) {
        g.push(g.call().arg(most.min(length as i128)).kw("dtype", g.dtype));
    }
    [[3, 10, 1], [3, 10, 7], [3, 11, 7], [3, 9, 7], [1, 100, 3], [5, 5, 1], [0, 5, 0]]
        .into_iter()
        .for_each(|r| range(g, r));
    if g.dtype.kind() != Kind::Unsigned {
        [[10, 3, -1], [10, -4, -7], [10, -5, -7], [-100, 100, 9]]
            .into_iter()
            .for_each(|r| range(g, r));
    }
    g.push(g.call().arg(2).kw("stop", 9).kw("step", 3).kw("dtype", g.dtype));
    g.push(g.call().arg(9).kw("step", 2).kw("dtype", g.dtype));
    [[9, 2, 1], [2, 9, -1]].into_iter().for_each(|r| range(g, r));
}

/// Integers that a float cannot hold, and spans that the dtype itself cannot.
fn ranges_at_limits(g: &mut Cases) {
    if g.dtype.is_int() {
        let (least, greatest) = g.dtype.int_range();
        let top = greatest.min(i64::MAX.into());
        range(g, [top / 4 - 5, top / 4 + 14, 1]);
        range(g, [1, top / 2, top / 9]);
        range(g, [top - 20, top, 3]);
        range(g, [least + 1, least + 20, 3]);
        if g.profile.strict {
            range(g, [least, greatest, greatest / 3]);
            range(g, [greatest - 3, greatest + 1, 1]);
            range(g, [greatest - 3, greatest + 2, 1]);
        }
    }
}

/// Each stop is half a step from an element, so that rounding cannot change the length.
fn fractional_ranges(g: &mut Cases) {
    let long = if g.dtype.is_standard() { sizes::long(g) } else { 4099 } as f64;
    let ranges = [
        (0.0, 0.1, long),
        (0.0, 1.0 / 3.0, 67.0),
        (1.7, 0.3, 19.0),
        (2.5, -0.7, 131.0),
        (-1e-3, 1e-4, 33.0),
    ];
    for (start, step, count) in ranges {
        range(g, [start, start + (count - 0.5) * step, step]);
    }
    [[0.0, 1.0, 0.25], [1.0, -1.0, -0.5], [0.5, 3.0, 1.0]].into_iter().for_each(|r| range(g, r));
}

fn range_defaults(g: &mut Cases) {
    let [one, seven, two] = [1, 7, 2].map(|x| [Value::from(x), Value::from(f64::from(x))]);
    for kinds in 0..8 {
        let [start, stop, step] = [&one[kinds & 1], &seven[kinds >> 1 & 1], &two[kinds >> 2]];
        g.push(g.call().arg(start.clone()).arg(stop.clone()).arg(step.clone()));
    }
    g.push(g.call().arg(5));
    g.push(g.call().arg(4.5));
    g.push(g.call().arg(2).arg(5).kw("dtype", Value::None).kw("device", Value::Device));
    g.push(g.call().arg((1i64 << 53) + 1).arg((1i64 << 53) + 8));
}

fn linspace(cx: &Context, call: &Call) -> Expectation {
    let [start, stop] = ["start", "stop"].map(|name| call.scalar(name).unwrap_or(0.into()));
    let dtype = call.dtype("dtype").unwrap_or(default_dtype(cx, [start, stop, 0.0.into()]));
    let count = integer(call, "num").unwrap_or(0) as usize;
    let steps = if call.flag("endpoint").unwrap_or(true) { count.saturating_sub(1) } else { count };
    let (from, to) = (start.complex(), stop.complex());
    let tolerance = cx.bound(dtype) * dtype.eps() * from.norm().max(to.norm());
    let has_exact_ends = cx.profile.strict;
    Ok(Expected::from_fn(dtype, &[count], move |i| match i {
        0 if has_exact_ends => Target::Equal(start),
        _ if i == steps && has_exact_ends => Target::Equal(stop),
        _ => {
            let share = i as f64 / steps.max(1) as f64;
            Target::Near((from * (1.0 - share) + to * share).into(), tolerance)
        }
    }))
}

fn counts(g: &mut Cases) {
    for &count in sizes::tails(g).iter().chain(&[0, 2, sizes::long(g)]) {
        let [start, stop] = [(); 2].map(|()| g.draw(Fill::Moderate.of(g.dtype)));
        let call = g.call().arg(start).arg(stop).kw("num", count).kw("dtype", g.dtype);
        g.push(call.clone().kw("endpoint", false));
        g.push(call);
    }
}

fn ends(g: &mut Cases) {
    let (huge, tiny) = (g.dtype.largest() / 4.0, g.dtype.smallest_normal() * 64.0);
    for (start, stop) in [
        (0.0, 1.0),
        (0.1, 0.7),
        (3.0, 3.0),
        (1.0, -1.0),
        (-huge, huge),
        (0.0, tiny),
        (1000.0, 1001.0),
    ] {
        for count in [7, 50] {
            g.push(
                g.call().arg(start).arg(stop).arg(count).kw("dtype", g.dtype).kw("endpoint", true),
            );
        }
    }
}

fn space_defaults(g: &mut Cases) {
    let ends = [Scalar::Int(2), Scalar::Real(0.7), C64::new(-1.0, 0.3).into()];
    for (start, stop) in ends.iter().flat_map(|&start| ends.map(|stop| (start, stop))) {
        g.push(g.call().arg(start).arg(stop).arg(5));
    }
    g.push(g.call().arg(0).arg(10).arg(4).kw("dtype", Value::None).kw("device", Value::Device));
}
