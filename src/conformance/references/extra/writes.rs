//! `extra.put` and `extra.scatter`, each of which gives a changed copy.

use crate::conformance::model::Slice;
use crate::conformance::references::prelude::*;
use crate::conformance::references::shared::selection::select;

const COMBINERS: [&str; 7] =
    ["add", "multiply", "minimum", "maximum", "bitwise_and", "bitwise_or", "bitwise_xor"];

pub(super) fn put() -> Definition {
    let definition = define("extra.put", |cx, call| {
        let (x, indices) = (call.array(0), call.array(1));
        let mut key = vec![Value::Slice(Slice::default()); axes::required(call)?];
        if indices.ndim() != 1 || !indices.dtype().is_int() {
            return Err(Expected::Refusal);
        }
        key.push(indices.clone().into());
        select(x.shape(), &key.into())?.assigned(cx, x, &call.args()[2])
    });
    let calls: Calls = |g, x| {
        let along = |(axis, signed): (usize, i64)| {
            let indices = repeating(g, x.shape()[axis], x.shape()[axis]);
            let values = samples::awkward(g, &arrays::with_length(x.shape(), axis, indices.size()));
            let call = g.call().arg(x.clone()).arg(indices).arg(values);
            call.maybe("axis", (x.ndim() > 1).then_some(signed))
        };
        axes::each_axis(x).map(along).collect()
    };
    checks(ArrayCases::of(calls), definition).once("axes", |g| {
        let call = g.call().arg(samples::scattered(g, &[3, 3, 3])).arg(repeating(g, 1, 3));
        let call = call.arg(samples::scattered(g, &[3]));
        axes::every_axis(g, &call);
        g.push(call);
    })
}

pub(super) fn scatter() -> Definition {
    let calls: Calls = |g, x| {
        let Some((&rows, rest)) = x.shape().split_first() else { return vec![] };
        let each_axis = x.shape().iter().map(|&length| repeating(g, x.size(), length));
        let (points, rows) = (each_axis.collect::<Vec<_>>(), repeating(g, rows, rows));
        let shapes = [[rows.shape(), rest].concat(), points[0].shape().to_vec()];
        let keys = [Value::from(rows), points.into()].into_iter().zip(shapes).take(x.ndim());
        let call = |(key, shape): (Value, Vec<usize>)| {
            combining(g, g.call().arg(x.clone()).arg(key).arg(samples::moderate(g, &shape)))
        };
        keys.map(call).collect()
    };
    checks(ArrayCases::new(samples::moderate, calls), define("extra.scatter", scattered))
        .cases("combine", combiners)
}

fn scattered(cx: &Context, call: &Call) -> Expectation {
    let (x, name) = (call.array(0), call.get("combine").and_then(Value::as_str).unwrap_or("add"));
    let (dtype, combine) = (x.dtype(), combiner(name, x.dtype()).ok_or(Expected::Refusal)?);
    let selection = select(x.shape(), &call.args()[1])?;
    let mut totals = x.scalars().into_flat();
    for (&at, value) in
        selection.positions.iter().zip(selection.values(cx, x, &call.args()[2])?.iter())
    {
        totals[at] = combine(dtype, totals[at], value).cast(dtype);
    }
    // The choice between -0 and +0 is left open.
    let exact = if name.ends_with("imum") { Target::Equal } else { Target::Exact };
    Ok(Expected::from_fn(dtype, x.shape(), move |at| exact(totals[at])))
}

/// Nothing if the function does not take the dtype.
fn combiner(name: &str, dtype: DType) -> Option<fn(DType, Scalar, Scalar) -> Scalar> {
    use Kind::*;
    Some(match (name, dtype.kind()) {
        ("add", Signed | Unsigned) => |_, a, b| (a.int() + b.int()).into(),
        ("add", Real | Complex) => |_, a, b| (a.complex() + b.complex()).into(),
        ("multiply", Signed | Unsigned) => |_, a, b| a.int().wrapping_mul(b.int()).into(),
        ("multiply", Real) => |_, a, b| (a.real() * b.real()).into(),
        ("multiply", Complex) => |dtype, a, b| {
            let (a, b, times) = (a.complex(), b.complex(), |x: f64, y| dtype.round(x * y));
            let re = times(a.re, b.re) - times(a.im, b.im);
            C64::new(re, times(a.re, b.im) + times(a.im, b.re)).into()
        },
        ("minimum", Signed | Unsigned | Real) => |_, a, b| {
            if a.is_nan() || !b.is_nan() && order::rank(a) < order::rank(b) { a } else { b }
        },
        ("maximum", Signed | Unsigned | Real) => {
            |_, a, b| std::cmp::max_by_key(a, b, |&x| order::rank(x))
        }
        ("bitwise_and", Bool | Signed | Unsigned) => |_, a, b| (a.int() & b.int()).into(),
        ("bitwise_or", Bool | Signed | Unsigned) => |_, a, b| (a.int() | b.int()).into(),
        ("bitwise_xor", Bool | Signed | Unsigned) => |_, a, b| (a.int() ^ b.int()).into(),
        _ => return None,
    })
}

/// Indices into an axis of `length`: a few more than `count`, so that some repeat, unless it is 0.
fn repeating(g: &Cases, count: usize, length: usize) -> HostArray {
    samples::signed_indices(g, &[if count == 0 { 0 } else { count + 2 }], length)
}

/// `scatter` cannot add bools.
fn combining(g: &Cases, call: Call) -> Call {
    let needs_one = g.spec.name == "extra.scatter" && g.dtype == DType::Bool;
    call.maybe("combine", needs_one.then_some("bitwise_xor"))
}

fn checks(cases: ArrayCases, definition: Definition) -> Definition {
    cases.checks(definition).cases("assigned-values", assigned_values).once("indices", indices)
}

/// Scalars, arrays of other dtypes, and arrays that broadcast or do not.
fn assigned_values(g: &mut Cases) {
    let call = combining(g, g.call().arg(samples::moderate(g, &[9])).arg(repeating(g, 38, 9)));
    let scalars = samples::scalars(g).into_iter().chain([0.5.into()]).map(Value::from);
    let others = DType::ALL.iter().map(|&other| samples::promotable(g, other, 40).into());
    let shaped = [&[][..], &[1], &[9]].map(|shape| samples::moderate(g, shape).into());
    g.extend(scalars.chain(others).chain(shaped).map(|value| call.clone().arg(value)).collect());
}

/// Of every integer dtype, out of range, of other shapes, and masks.
fn indices(g: &mut Cases) {
    let integers = DType::ALL.iter().filter(|dtype| dtype.is_int());
    let typed = integers.map(|&dtype| g.array_of(dtype, &[67], Fill::Whole(-300, 299)));
    let beyond = [300, -301, 1 << 32, i64::MIN].map(|at| HostArray::vector(DType::Int64, [0, at]));
    let shaped = [&[][..], &[0], &[2, 3]].map(|shape| samples::indices(g, shape, 4));
    let masks = [300, 299].map(|length| samples::mask(g, &[length]));
    let (x, keys) = (samples::scattered(g, &[300]), typed.chain(beyond).chain(shaped).chain(masks));
    g.extend(keys.map(|key| g.call().arg(x.clone()).arg(key).arg(0.75)).collect());
}

/// Each on every pair of landmarks, and on rows that are hit many times.
fn combiners(g: &mut Cases) {
    let special = samples::special(g);
    let count = special.size();
    let rows = g
        .call()
        .arg(special.cycled(&[count, count]))
        .arg(HostArray::vector(DType::Int64, 0..count));
    let pairs = rows.arg(reshaped(&special, &[count, 1]));
    let repeats = g.call().arg(samples::moderate(g, &[5, 19])).arg(repeating(g, 9, 5));
    let repeats = repeats.arg(samples::moderate(g, &[11, 19]));
    let masked = g.call().arg(samples::awkward(g, &[5, 19])).arg(samples::mask(g, &[5, 19]));
    for call in [pairs, repeats, masked.arg(samples::moderate(g, &[]))] {
        g.extend(with_each(call, "combine", COMBINERS));
    }
}
