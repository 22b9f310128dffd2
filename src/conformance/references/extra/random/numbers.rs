//! Random floats and integers.

use std::f64::consts::TAU;

use super::philox::{Words, part_of, width};
use super::{refuse_unless, seeded, seeds, size};
use crate::conformance::model::power_of_two;
use crate::conformance::references::prelude::*;

pub(crate) fn random() -> Definition {
    let definition = define("random.random", |_, call| {
        let (dtype, shape) = (real_dtype(call)?, size(call)?.unwrap_or_default());
        let mut words = Words::of(call, 0)?;
        let fractions = (0..shape.iter().product()).map(|_: usize| words.fraction(dtype));
        exactly(HostArray::new(dtype, &shape, fractions))
    });
    sized(definition, |g| g.call())
}

pub(crate) fn standard_normal() -> Definition {
    sized(define("random.standard_normal", normals), |g| g.call())
}

pub(crate) fn normal() -> Definition {
    sized(define("random.normal", normals), |g| g.call().arg(-3.0).arg(0.25))
        .cases("parameters", |g| float_parameters(g, Fill::Moderate, Fill::Uniform(0.0, 9.0)))
}

pub(crate) fn uniform() -> Definition {
    sized(define("random.uniform", uniforms), |g| g.call().arg(-3.0).arg(0.25)).cases(
        "parameters",
        |g| {
            float_parameters(g, Fill::Moderate, Fill::Uniform(4.0, 9.0));
            // Half of the narrow range would round to the upper bound.
            let (narrow, top) = ((1.0, 1.0 + g.dtype.eps()), g.dtype.largest());
            for (low, high) in [narrow, (0.0, top), (-top, top)] {
                g.push(seeded(g, g.call().arg(low).arg(high).arg(67).kw("dtype", g.dtype)));
            }
        },
    )
}

pub(crate) fn integers() -> Definition {
    sized(define("random.integers", whole_numbers), |g| {
        g.call().arg(if g.dtype == DType::Bool { 2 } else { 100 })
    })
    .cases("ranges", ranges)
    .cases("parameters", array_bounds)
}

/// Adds the checks of sizes, dtypes and seeds.
fn sized(definition: Definition, start: fn(&Cases) -> Call) -> Definition {
    let sizes = move |g: &mut Cases| {
        let tails = sizes::tails(g).iter().map(|&length| length.into());
        let shapes = [&[][..], &[0], &[3, 0], &[2, 3, 5], &[-1]].map(Value::from);
        for size in tails.chain(shapes).chain([Value::None, 70_001.into()]) {
            g.push(seeded(g, start(g).kw("size", size).kw("dtype", g.dtype)));
        }
    };
    definition.cases("sizes", sizes).once("arguments", move |g| {
        let call = start(g).kw("size", 5);
        g.extend(with_each(seeded(g, call.clone()), "dtype", DType::ALL.iter().copied()));
        seeds(g, call);
    })
}

fn real_dtype(call: &Call) -> Result<DType, Expected> {
    let dtype = call.dtype("dtype").unwrap_or(DType::Float64);
    refuse_unless(dtype.kind() == Kind::Real).map(|()| dtype)
}

/// The result's shape, to which the parameters must broadcast.
fn shape_for(call: &Call, parameters: &[HostArray; 2]) -> Result<Vec<usize>, Expected> {
    let own = arrays::broadcast(parameters)?;
    let shape = size(call)?.unwrap_or(own.clone());
    refuse_unless(broadcast_shapes([&own[..], &shape]).as_ref() == Some(&shape)).map(|()| shape)
}

/// The parameters of these names, which are by default 0 and 1.
fn floats(call: &Call, names: [&str; 2], dtype: DType) -> Result<[HostArray; 2], Expected> {
    let given = [0, 1].map(|at| call.get(names[at]).cloned().unwrap_or((at as f64).into()));
    let is_complex = |x: &Value| {
        matches!(x, Value::Scalar(Scalar::Complex(_)))
            || x.as_array().is_some_and(|x| x.dtype().kind() == Kind::Complex)
    };
    refuse_unless(!given.iter().any(is_complex))?;
    Ok(given.map(|x| arrays::operand(&x, dtype)))
}

fn pairs(parameters: &[HostArray; 2], shape: &[usize]) -> Vec<(Scalar, Scalar)> {
    parameters[0].broadcast(shape).iter().zip(parameters[1].broadcast(shape).iter()).collect()
}

fn uniforms(cx: &Context, call: &Call) -> Expectation {
    let (dtype, mut words) = (real_dtype(call)?, Words::of(call, 0)?);
    let bounds = floats(call, ["low", "high"], dtype)?;
    let shape = shape_for(call, &bounds)?;
    for (low, high) in pairs(&bounds, &arrays::broadcast(&bounds)?) {
        refuse_unless(
            low.real() <= high.real() && dtype.round(high.real() - low.real()).is_finite(),
        )?;
    }
    let ends = Vec::from_iter(pairs(&bounds, &shape).iter().map(|(a, b)| (a.real(), b.real())));
    let targets = Vec::from_iter(ends.iter().map(|&(low, high)| {
        let error = cx.bound(dtype) * dtype.ulp(low.abs().max(high.abs()));
        Target::Near((low + (high - low) * words.fraction(dtype)).into(), error)
    }));
    Ok(Expected::from_fn(dtype, &shape, move |at| targets[at].clone()).and(move |results| {
        let is_inside =
            |(x, &(low, high)): (Scalar, _)| x.real() == low || (low..high).contains(&x.real());
        require(results[0].iter().zip(&ends).all(is_inside), "a value is outside its bounds")
    }))
}

fn normals(cx: &Context, call: &Call) -> Expectation {
    let (dtype, mut words) = (real_dtype(call)?, Words::of(call, 0)?);
    let moments = floats(call, ["loc", "scale"], dtype)?;
    let shape = shape_for(call, &moments)?;
    refuse_unless(moments[1].iter().all(|scale| scale.real() >= 0.0))?;
    let half = shape.iter().product::<usize>().div_ceil(8) * 4;
    let (bits, eps) = (width(dtype), reduction::working(dtype).eps());
    let unit = power_of_two(-(bits as i32));
    let numbers = Vec::from_iter((0..2 * half).map(|_| words.number(bits) as f64));
    let (moments, bound) = (pairs(&moments, &shape), cx.bound(dtype));
    Ok(Expected::from_fn(dtype, &shape, move |at| {
        let radius = (-2.0 * ((numbers[at % half] + 0.5) * unit).ln()).sqrt();
        let angle = TAU * numbers[half + at % half] * unit;
        let z = radius * if at < half { angle.cos() } else { angle.sin() };
        let (loc, scale) = (moments[at].0.real(), moments[at].1.real());
        let in_z = bound * eps * (radius + 1.0 / radius) + dtype.ulp(z);
        let value = loc + scale * z;
        Target::Near(value.into(), scale * in_z + dtype.ulp(scale * z) + dtype.ulp(value))
    }))
}

fn float_parameters(g: &mut Cases, first: Fill, second: Fill) {
    let call =
        |g: &Cases, a: Value, b: Value| seeded(g, g.call().arg(a).arg(b).kw("dtype", g.dtype));
    for dtype in [g.dtype, DType::Float64, DType::Int16, DType::Complex64] {
        let (a, b) = (g.array_of(dtype, &[3, 1], first), g.array(&[19], second));
        g.push_in(&Layout::ALL, &call(g, a.clone().into(), b.clone().into()));
        let sizes = [&[2, 3, 19][..], &[3, 19], &[0, 3, 19], &[19], &[3, 1], &[]];
        for (a, b) in
            [(a.clone().into(), 5.into()), (0.1.into(), b.clone().into()), (a.into(), b.into())]
        {
            g.extend(with_each(call(g, a, b), "size", sizes));
        }
    }
    for (a, b) in [(2.0, 2.0), (0.0, 0.0), (1.0, -1.0), (0.0, f64::NAN), (-f64::INFINITY, 1.0)] {
        g.push(call(g, a.into(), b.into()).kw("size", 9));
        let among = |value, fill| g.array(&[35], fill).with(33, value).into();
        g.push(call(g, among(a, first), among(b, second)));
    }
    g.push(call(g, g.array(&[2], first).into(), g.array(&[3], second).into()));
    g.push(call(g, g.array(&[0], first).into(), 5.into()));
}

fn whole_numbers(_: &Context, call: &Call) -> Expectation {
    let dtype = call.dtype("dtype").unwrap_or(DType::Int64);
    refuse_unless(!dtype.is_float())?;
    let (mut words, mut more_words) = (Words::of(call, 0)?, Words::of(call, 1)?);
    let (first, zero) = (&call.args()[0], Value::from(0));
    let given = call.get("high").map_or([&zero, first], |high| [first, high]);
    let bounds = given.map(|bound| match bound {
        Value::Array(x) => x.scalars(),
        other => ndarray::arr0(other.as_scalar().expect("an array or a number")).into_dyn(),
    });
    let outlines = bounds.each_ref().map(|x| samples::constant(DType::Bool, x.shape(), 0));
    let shape = shape_for(call, &outlines)?;
    if !shape.contains(&0) {
        refuse_unless(given.iter().filter_map(|x| x.as_array()).all(|x| x.dtype().is_int()))?;
    }
    let (least, greatest) = dtype.int_range();
    let [lows, highs] =
        bounds.each_ref().map(|x| x.broadcast(&shape[..]).expect("a shape that fits"));
    let mut values = Vec::new();
    for (&low, &high) in lows.iter().zip(&highs) {
        refuse_unless(low.real().fract() == 0.0 && high.real().fract() == 0.0)?;
        let (low, end) = (low.int(), high.int() + i128::from(call.flag("endpoint") == Some(true)));
        refuse_unless(least <= low && low < end && end <= greatest + 1)?;
        let span = (end - low) as u128;
        values.push(
            low + match bounds[0].ndim() + bounds[1].ndim() {
                0 => words.below(span),
                _ => part_of(span, words.number(64) << 64 | more_words.number(64), 128),
            },
        );
    }
    exactly(HostArray::new(dtype, &shape, values))
}

fn ranges(g: &mut Cases) {
    let (least, greatest) = g.dtype.int_range();
    let spans =
        [-1, 0, 1, 2, 3, 255, 1 << 31, (1 << 32) - 1, 1 << 32, (1 << 32) + 1, 1 << 33, 3 << 61];
    let from_least = spans.map(|span| (least, least + span));
    let edges =
        [(least, greatest), (least, greatest + 1), (least - 1, 1), (greatest, greatest + 2)];
    for (low, high) in from_least.into_iter().chain(edges) {
        let call = seeded(g, g.call().arg(low).arg(high).arg(67).arg(g.dtype));
        g.extend(with_each(call, "endpoint", [true]));
    }
    for (high, size) in
        [(Value::from(2.0), 9), (1.5.into(), 9), (f64::NAN.into(), 9), (0.into(), 0)]
    {
        g.push(seeded(g, g.call().arg(high).kw("size", size).kw("dtype", g.dtype)));
    }
}

fn array_bounds(g: &mut Cases) {
    let (least, greatest) = g.dtype.int_range();
    let own = if g.dtype.is_int() { g.dtype } else { DType::Int8 };
    let calls = |g: &Cases, low: Value, high: Value| {
        let call = seeded(g, g.call().arg(low).arg(high).kw("dtype", g.dtype));
        let wider = call.clone().kw("size", vec![2, 3, 19]);
        [with_each(call, "endpoint", [true]), vec![wider]].concat()
    };
    let anything = cast(&g.array(&[19], Fill::Awkward), own);
    g.extend(calls(g, anything.clone().into(), (greatest + 1).into()));
    g.extend(calls(g, least.into(), anything.with(3, greatest).with(4, least).into()));
    g.extend(calls(g, anything.clone().into(), anything.into()));
    for dtype in [DType::Int16, DType::UInt64, DType::Float32] {
        let low = g.array_of(DType::Int8, &[3, 1], Fill::Whole(least.max(-9) as i64, 0));
        let high = g.array_of(dtype, &[19], Fill::Whole(1, greatest.min(100) as i64 + 1));
        g.push_in(&Layout::ALL, &calls(g, low.clone().into(), high.clone().into())[0]);
        g.extend(calls(g, low.into(), high.with(18, 256).into()));
    }
}
