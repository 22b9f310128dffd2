//! `var` and `std`.

use crate::conformance::references::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    let define_one = |(name, is_root): (&str, bool)| {
        let definition = define(name, move |cx, call| {
            let dtype = call.array(0).dtype();
            let correction = call.scalar("correction").map_or(0.0, Scalar::real);
            reduction::reference(call, dtype, &|lane| {
                Ok(spread(cx, dtype, lane, correction, is_root))
            })
        });
        reduction::checks(definition, samples::moderate, Fill::Awkward)
            .cases("correction", correction)
            .cases("fractional-correction", |g| corrections(g, &[0.5.into(), 2.75.into()]))
            .cases("no-degrees-of-freedom", no_degrees_of_freedom)
            .float_cases("nan-positions", reduction::nan_positions(samples::moderate))
            .cases("outliers", |g| needles(g, samples::ties, 200.into(), reduction::calls))
            .cases("large-offset", large_offset)
            .cases("long-sums", |g| long_sums(g, &[LARGE]))
            .cases("long-columns", |g| long_sums(g, &[LARGE / 4, 3]))
    };
    [("var", false), ("std", true)].map(define_one).into()
}

/// Two passes, with the second corrected for the rounding of the mean.
pub(crate) fn spread(
    cx: &Context,
    dtype: DType,
    lane: Lane,
    correction: f64,
    is_root: bool,
) -> Target {
    let values: Vec<f64> = lane.iter().map(|x| x.real()).collect();
    let (count, working) = (values.len() as f64, reduction::working(dtype));
    let freedom = count - correction;
    if freedom <= 0.0 || values.iter().any(|x| x.is_nan()) {
        return Target::Exact(f64::NAN.into());
    }
    let largest = values.iter().fold(0.0, |largest: f64, x| largest.max(x.abs()));
    if values.is_empty() || 8.0 * count * largest * largest > working.largest() {
        return Target::Any;
    }
    let mean = RealSum::of(values.iter().copied()) / count;
    let deviations = values.iter().map(|x| x - mean);
    let drift = RealSum::of(deviations.clone());
    let squares = (RealSum::of(deviations.map(|d| d * d)) - drift * drift / count).max(0.0);

    // Welford's updates are one long chain, and in `float64` have no wider type to run in.
    let may_chain = dtype == DType::Float64 && !cx.profile.strict;
    let roundings = if may_chain { count } else { reduction::roundings(cx, dtype, values.len()) };
    let unit = (roundings + 4.0) * working.eps();
    let shift = unit * mean.abs();
    let error = unit * squares + shift * (count * squares).sqrt() + count * shift * shift;
    let variance = squares / freedom;
    let error = (error + count * working.smallest_normal()) / freedom + working.smallest_normal();
    let (value, error) = match is_root {
        true => (variance.sqrt(), error / variance.max(error).sqrt()),
        false => (variance, error),
    };
    Target::Near(value.into(), error + dtype.ulp(value))
}

fn corrections(g: &mut Cases, values: &[Scalar]) {
    for &correction in values {
        for shape in [&[4][..], &[67], &[3, 4, 5]] {
            for call in reduction::calls(g, &samples::moderate(g, shape)) {
                g.push(call.kw("correction", correction));
            }
        }
    }
}

fn correction(g: &mut Cases) {
    corrections(g, &[0.into(), 1.into(), 1.0.into(), 2.into()]);
    let call = g.call().arg(samples::moderate(g, &[3, 4, 5])).kw("correction", 1);
    g.push_in(&Layout::ALL, &call.kw("axis", vec![0, 2]).kw("keepdims", true));
    g.push(g.call().arg(samples::moderate(g, &[sizes::long(g)])).kw("correction", 30_000));
}

fn no_degrees_of_freedom(g: &mut Cases) {
    for (length, correction) in [(1, 1.0), (0, 1.0), (2, 2.0), (3, 3.5), (3, 7.0)] {
        g.push(g.call().arg(HostArray::vector(g.dtype, 0..length)).kw("correction", correction));
    }
}

/// Values whose squares hold nothing of their spread, and values with no spread.
fn large_offset(g: &mut Cases) {
    let offset = (4.0 / g.dtype.eps().sqrt()).min(0.125 / g.dtype.eps());
    let long = sizes::long(g);
    for shape in [&[3][..], &[16], &[67], &[1031], &[long], &[37, 19]] {
        let x = g.array(shape, Fill::Uniform(offset - 1.0, offset + 1.0));
        ArrayCases::of(reduction::calls).on(g, &x);
    }
    for length in [3, 10, 67] {
        g.push(g.call().arg(samples::constant(g.dtype, &[length], offset + 0.1)));
    }
}

/// Equal squares, whose rounding errors pile up in a running total.
fn long_sums(g: &mut Cases, shape: &[usize]) {
    g.push(g.call().arg(HostArray::vector(g.dtype, [0.3, -0.3]).cycled(shape)).kw("axis", 0));
}
