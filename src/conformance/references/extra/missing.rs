//! The reductions that pass over NaN, and `nan_to_num`.
//!
//! Each reduction is by definition the standard's, of the elements that are left.

use crate::conformance::references::prelude::*;
use crate::conformance::references::shared::extremes;
use crate::conformance::references::statistical::{sum, variance};

pub(super) fn definitions() -> Vec<Definition> {
    vec![
        nansum(),
        nanmean(),
        spread("extra.nanvar", false),
        spread("extra.nanstd", true),
        extreme("extra.nanmax", 1),
        extreme("extra.nanmin", -1),
        place("extra.nanargmax", 1),
        place("extra.nanargmin", -1),
        nan_to_num(),
    ]
}

pub(super) fn numbers(lane: Lane) -> Vec<Scalar> {
    lane.iter().copied().filter(|x| !x.is_nan()).collect()
}

pub(super) fn inexact(dtype: DType) -> DType {
    if dtype.is_float() { dtype } else { DType::Float64 }
}

/// The array with about a quarter of its elements missing, if its dtype has a NaN.
pub(super) fn with_gaps(g: &Cases, x: &HostArray) -> HostArray {
    let gaps = array_with(DType::Bool, x.shape(), || g.draw(0..4) == 0);
    let gap = |(x, gap): (Scalar, Scalar)| match gap.truth() && g.dtype.is_float() {
        true => Scalar::Real(f64::NAN),
        false => x,
    };
    HostArray::new(g.dtype, x.shape(), x.iter().zip(gaps.iter()).map(gap))
}

fn gappy(g: &Cases, shape: &[usize]) -> HostArray {
    with_gaps(g, &samples::moderate(g, shape))
}

/// One number, or one infinity, at every kind of position among NaNs.
pub(super) fn lone_numbers(g: &mut Cases, calls: Calls) {
    let cases = ArrayCases::of(calls);
    for lone in [-3.0, f64::INFINITY, f64::NEG_INFINITY] {
        for length in [2, 35, 600, 9001] {
            let gaps = samples::constant(g.dtype, &[length], f64::NAN);
            [0, length / 2, length - 1].iter().for_each(|&at| cases.on(g, &gaps.with(at, lone)));
        }
        let square = samples::constant(g.dtype, &[35, 35], -f64::NAN);
        cases.on(g, &(0..35).fold(square, |x, row| x.with(row * 36, lone)));
    }
}

fn checks(definition: Definition) -> Definition {
    reduction::checks(definition, gappy, Fill::Awkward)
        .float_cases("lone-numbers", |g| lone_numbers(g, reduction::calls))
}

fn nansum() -> Definition {
    checks(define("extra.nansum", |cx, call| {
        let dtype = reduction::accumulator(cx, call);
        if dtype == DType::Bool {
            return Err(our_error());
        }
        reduction::reference(call, dtype, &|lane| {
            Ok(sum::total(cx, dtype, ndarray::aview1(&numbers(lane)), 1))
        })
    }))
    .cases("dtype-keyword", |g| reduction::dtype_keyword(g, gappy))
    .float_cases("long-sums", long_sums)
}

fn nanmean() -> Definition {
    checks(define("extra.nanmean", |cx, call| {
        let dtype = call.dtype("dtype").unwrap_or(inexact(call.array(0).dtype()));
        if !dtype.is_float() {
            return Err(our_error());
        }
        reduction::reference(call, dtype, &|lane| {
            let numbers = numbers(lane);
            // Complex division lets an infinity make a NaN of the other part.
            if dtype.kind() == Kind::Complex && numbers.iter().any(|z| !z.is_finite()) {
                return Ok(Target::Any);
            }
            Ok(sum::total(cx, dtype, ndarray::aview1(&numbers), numbers.len()))
        })
    }))
    .cases("dtype-keyword", |g| reduction::dtype_keyword(g, gappy))
    .float_cases("long-sums", long_sums)
}

/// Equal terms, whose rounding errors pile up in a running total.
fn long_sums(g: &mut Cases) {
    let x = with_gaps(g, &samples::constant(g.dtype, &[35_001, 2], 0.1));
    ArrayCases::of(reduction::calls).on(g, &x);
}

fn spread(name: &str, is_root: bool) -> Definition {
    checks(define(name, move |cx, call| {
        let dtype = call.dtype("dtype").unwrap_or(inexact(call.array(0).dtype()));
        let [ddof, correction] =
            ["ddof", "correction"].map(|name| call.scalar(name).map(Scalar::real));
        if correction.is_some() && ddof.is_some_and(|ddof| ddof != 0.0) {
            return Err(our_error());
        }
        let correction = correction.or(ddof).unwrap_or(0.0);
        reduction::reference(call, dtype, &|lane| {
            let numbers = numbers(lane);
            Ok(match &numbers[..] {
                _ if numbers.iter().any(|x| !x.is_finite()) => Target::Exact(f64::NAN.into()),
                [first, others @ ..]
                    if others.iter().all(|x| x == first) && numbers.len() as f64 > correction =>
                {
                    Target::Exact(0.0.into())
                }
                _ => variance::spread(cx, dtype, ndarray::aview1(&numbers), correction, is_root),
            })
        })
    }))
    .cases("correction", corrections)
    .float_cases("large-offset", large_offset)
    .float_cases("early-outlier", |g| {
        // The mean of the first block is then far from all that follows.
        let value = |at| if at < 20_000 { f64::NAN } else { 0.1 };
        g.push(g.call().arg(HostArray::vector(g.dtype, (0..30_000).map(value)).with(0, 200.3)));
    })
}

fn corrections(g: &mut Cases) {
    for call in reduction::calls(g, &gappy(g, &[3, 4, 5])) {
        for correction in [1.0, 2.5, 4.0] {
            g.push(call.clone().kw("ddof", correction));
            g.push(call.clone().kw("correction", correction));
        }
        g.push(call.clone().kw("ddof", 1).kw("correction", 1));
        g.push(call.kw("dtype", DType::Float64).kw("ddof", 1));
    }
}

/// Values whose squares hold nothing of their spread, and values with no spread.
fn large_offset(g: &mut Cases) {
    let (cases, offset) = (ArrayCases::of(reduction::calls), 0.01 / g.dtype.eps());
    for shape in [&[3][..], &[67], &[9001], &[37, 19]] {
        cases.on(g, &with_gaps(g, &g.array(shape, Fill::Uniform(offset - 1.0, offset + 1.0))));
        cases.on(g, &with_gaps(g, &samples::neighbours(g, shape)));
        for constant in [offset + 0.1, g.dtype.largest() / 3.0] {
            cases.on(g, &with_gaps(g, &samples::constant(g.dtype, shape, constant)));
        }
    }
}

/// The first number that is greatest when multiplied by `sign`, and its place.
fn first_extreme(lane: Lane, sign: i128) -> Option<(usize, Scalar)> {
    let numbers = lane.iter().copied().enumerate().filter(|(_, x)| !x.is_nan());
    numbers.min_by_key(|&(_, x)| -sign * order::rank(x))
}

fn extreme(name: &str, sign: i128) -> Definition {
    let definition = define(name, move |_, call| {
        reduction::reference(call, call.array(0).dtype(), &|lane| match first_extreme(lane, sign) {
            Some((_, best)) => Ok(Target::Equal(best)),
            None if lane.is_empty() => Err(our_error()),
            None => Ok(Target::Exact(f64::NAN.into())),
        })
    });
    extreme_checks(definition, sign)
}

fn place(name: &str, sign: i128) -> Definition {
    let definition = define(name, move |cx, call| {
        reduction::reference(call, cx.profile.default_index, &|lane| {
            first_extreme(lane, sign).map(|(at, _)| Target::Exact(at.into())).ok_or_else(our_error)
        })
    });
    extreme_checks(definition, sign)
}

fn extreme_checks(definition: Definition, sign: i128) -> Definition {
    let cases = ArrayCases::new(samples::unordered, reduction::calls);
    checks(definition)
        .float_cases("positions", move |g| needles(g, gappy, (95 * sign).into(), reduction::calls))
        .float_cases("ties", move |g| cases.short_and_long(g))
        .cases("precision", move |g| cases.precision(g))
        .cases("special-cases", extremes::special_cases)
}

fn nan_to_num() -> Definition {
    let definition = define("extra.nan_to_num", |_, call| {
        let x = call.array(0);
        let given = |name, default: f64| call.scalar(name).map_or(default, Scalar::real);
        let replace = |part: f64| match part {
            f64::INFINITY => given("posinf", x.dtype().largest()),
            f64::NEG_INFINITY => given("neginf", -x.dtype().largest()),
            _ if part.is_nan() => given("nan", 0.0),
            _ => part,
        };
        exactly(HostArray::new(x.dtype(), x.shape(), x.iter().map(|x| x.map_parts(replace))))
    });
    ArrayCases::of(alone).checks(definition).cases("keywords", |g| {
        let call = g.call().arg(samples::special(g));
        for keyword in ["nan", "posinf", "neginf"] {
            // What is written is not replaced in its turn.
            let values = [-1.5, f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
            g.extend(with_each(call.clone(), keyword, values));
        }
        g.push(call.kw("nan", 1).kw("posinf", 2).kw("neginf", 3));
    })
}
