//! The functions about dtypes.

use super::prelude::*;
use super::shared::reduction::fits;
use crate::conformance::model::spec::promote;

const KINDS: [(&str, &[Kind]); 7] = {
    use Kind::*;
    [
        ("bool", &[Bool]),
        ("signed integer", &[Signed]),
        ("unsigned integer", &[Unsigned]),
        ("integral", &[Signed, Unsigned]),
        ("real floating", &[Real]),
        ("complex floating", &[Complex]),
        ("numeric", &[Signed, Unsigned, Real, Complex]),
    ]
};

pub(super) fn definitions() -> Vec<Definition> {
    vec![
        ArrayCases::of(casts)
            .checks(define("astype", astype))
            .cases("to-bool", |g| cast_pairs(g, |to| to == DType::Bool))
            .cases("pairs", |g| cast_pairs(g, |to| to != DType::Bool))
            .cases("copy", copies),
        define("can_cast", can_cast).cases("pairs", |g| {
            for from in dtype_and_arrays(g, g.dtype) {
                DType::ALL.iter().for_each(|&to| g.push(g.call().arg(from.clone()).arg(to)));
            }
        }),
        limits("finfo", |dtype| {
            let part = dtype.part();
            vec![
                ("bits", (8 * part.size()).into()),
                ("eps", part.eps().into()),
                ("max", part.largest().into()),
                ("min", (-part.largest()).into()),
                ("smallest_normal", part.smallest_normal().into()),
                ("dtype", part.into()),
            ]
        }),
        limits("iinfo", |dtype| {
            let (min, max) = dtype.int_range();
            let bits = 8 * dtype.size();
            vec![
                ("bits", bits.into()),
                ("max", max.into()),
                ("min", min.into()),
                ("dtype", dtype.into()),
            ]
        }),
        define("isdtype", isdtype).cases("kinds", kinds),
        define("result_type", |cx, call| exactly(common_dtype(cx, call.args())?))
            .cases("pairs", result_pairs)
            .cases("triples", result_triples)
            .cases("scalars", result_scalars),
    ]
}

fn astype(cx: &Context, call: &Call) -> Expectation {
    let x = call.array(0).clone();
    let (from, to) = (x.dtype(), call.dtype("dtype").unwrap_or(x.dtype()));
    if from.kind() == Kind::Complex && !matches!(to.kind(), Kind::Complex | Kind::Bool) {
        return Err(our_error());
    }
    if cx.profile.strict || to == DType::Bool || promote(from, to) == Some(to) {
        return exactly(cast(&x, to));
    }
    let shape = x.shape().to_vec();
    Ok(Expected::from_fn(to, &shape, move |at| converted(x.get(at), to)))
}

/// What any library must make of a value that `dtype` may not hold.
fn converted(x: Scalar, dtype: DType) -> Target {
    let nearest = x.cast(dtype);
    let z = nearest.complex();
    match x {
        Scalar::Real(x) if dtype.is_int() => match [x.trunc(), x.floor(), x.ceil()] {
            whole if !x.is_finite() || whole.iter().any(|&x| !fits(x as i128, dtype)) => {
                Target::Any
            }
            _ if x.fract() == 0.0 => Target::Exact(nearest),
            whole => Target::OneOf(
                [whole[0], whole[1] + whole[2] - whole[0]].map(|x| Target::Exact(x.into())).into(),
            ),
        },
        _ if dtype.is_int() && nearest.int() != x.int() => Target::Any,
        Scalar::Int(exact) if nearest.int() != exact => Target::Ulps(x, 1.0),
        _ if dtype.is_float()
            && [z.re, z.im].iter().any(|x| *x != 0.0 && x.abs() < dtype.smallest_normal()) =>
        {
            Target::Any
        }
        _ => Target::Exact(nearest),
    }
}

/// To the dtype that programs most often want next, if the subject has it.
fn casts(g: &Cases, x: &HostArray) -> Vec<Call> {
    use DType::*;
    let to = match g.dtype {
        Float64 => Float32,
        Complex128 => Complex64,
        Complex64 => Complex128,
        Int64 | Float32 | UInt64 => Float64,
        _ if g.dtype.is_float() => Float32,
        _ => Int64,
    };
    let to = if g.profile.dtypes.contains(&to) { to } else { g.dtype };
    vec![g.call().arg(x.clone()).arg(to)]
}

fn cast_pairs(g: &mut Cases, is_chosen: fn(DType) -> bool) {
    for to in DType::ALL.iter().copied().filter(|&to| is_chosen(to)) {
        let theirs = samples::promotable(g, to, samples::PROMOTABLE);
        let theirs = theirs.iter().map(|x| samples::normal(g, x.cast(g.dtype)));
        // The largest whole numbers that both hold, and integers just past a tie of `float32`.
        let wide = [
            (1 << 24) + 1,
            (1 << 62) + (1 << 40),
            (1 << 63) + (1 << 41),
            (1 << 60) + (1 << 36) + 1,
        ];
        let wide = wide.map(|x| Scalar::Int(x).cast(g.dtype));
        let (own, distant) = (samples::special(g), samples::distant(g, &[9]));
        let values = own.iter().chain(theirs).chain(wide).chain(distant.iter());
        let call = g.call().arg(HostArray::vector(g.dtype, values)).arg(to);
        g.push_in(&[Layout::Contiguous, Layout::Reversed], &call);

        let is_common =
            |dtype| matches!(dtype, DType::Int32 | DType::Int64 | DType::Float32 | DType::Float64);
        let shape = if is_common(g.dtype) && is_common(to) { [263, 1013] } else { [19, 67] };
        g.push(g.call().arg(g.array(&shape, Fill::Uniform(0.0, 100.0))).arg(to));
        g.push_in(
            &[Layout::Transposed],
            &g.call().arg(g.array(&[5, 19], Fill::Whole(0, 100))).arg(to),
        );
    }
}

fn copies(g: &mut Cases) {
    let x = samples::constant(g.dtype, &[2, 3], 1);
    let call = g.call().arg(x.clone()).arg(g.dtype);
    g.push(call.clone().kw("copy", false));
    g.push(call.clone().kw("device", Value::Device));
    g.push(call.clone().in_form(Form::Overwriting));
    g.push(call.kw("copy", true).in_form(Form::Overwriting));
    g.push(g.call().arg(x).arg(DType::Complex64).kw("copy", false));
}

/// The value of an array, 0-d or not, plays no part in promotion.
fn dtype_and_arrays(g: &Cases, dtype: DType) -> [Value; 3] {
    let array = |shape| g.array_of(dtype, shape, Fill::Whole(0, 1)).into();
    [dtype.into(), array(&[2]), array(&[])]
}

fn dtype_of(value: &Value) -> Result<DType, Expected> {
    value.as_array().map(HostArray::dtype).or(value.as_dtype()).ok_or(Expected::Open)
}

fn can_cast(_: &Context, call: &Call) -> Expectation {
    let (from, to) = (dtype_of(&call.args()[0])?, dtype_of(&call.args()[1])?);
    // A library may promote two dtypes that the standard does not, and either way.
    let common = promote(from, to);
    Ok(decided_if(common.is_none(), Expected::exactly(common == Some(to))))
}

/// A function that gives an object with these attributes.
fn limits(name: &str, attributes: fn(DType) -> Vec<(&'static str, Value)>) -> Definition {
    let reference = move |_: &Context, call: &Call| {
        let attributes = attributes(dtype_of(&call.args()[0])?);
        Ok(Expected::judged(move |object| {
            let fields = if let Value::Record(fields) = object { &fields[..] } else { &[] };
            attributes.iter().try_for_each(|(name, expected)| {
                match fields.iter().find(|field| field.0 == *name) {
                    Some((_, found)) if unboxed(found) == *expected => Ok(()),
                    Some((_, found)) => {
                        Err(format!("expected `{name}` to be {expected}, got {found}"))
                    }
                    None => Err(format!("the attribute `{name}` is missing")),
                }
                .map_err(Mismatch::standard)
            })
        }))
    };
    define(name, reference)
        .cases("of-dtype", |g| g.push(g.call().arg(g.dtype)))
        .cases("of-array", |g| g.push(g.call().arg(samples::moderate(g, &[2]))))
}

/// A library's own scalar type arrives as a 0-d array, and serves as well as Python's.
fn unboxed(value: &Value) -> Value {
    value.as_array().filter(|x| x.ndim() == 0).map_or_else(|| value.clone(), |x| x.get(0).into())
}

fn isdtype(_: &Context, call: &Call) -> Expectation {
    let dtype = dtype_of(&call.args()[0])?;
    let includes = |kind: &&Value| match kind.as_str() {
        Some(name) => KINDS.iter().any(|kind| kind.0 == name && kind.1.contains(&dtype.kind())),
        None => kind.as_dtype() == Some(dtype),
    };
    exactly(call.args()[1].items().iter().any(includes))
}

fn kinds(g: &mut Cases) {
    let names = KINDS.map(|(name, _)| Value::from(name));
    let singles = names.iter().cloned().chain(DType::ALL.iter().map(|&dtype| dtype.into()));
    let pairs = (0..7).map(|at| Value::Tuple(vec![names[at].clone(), names[(at + 4) % 7].clone()]));
    let mixed = Value::Tuple(vec![DType::Int8.into(), "bool".into(), g.dtype.into()]);
    for kind in singles.chain(pairs).chain([mixed, Value::Tuple(vec![])]) {
        g.push(g.call().arg(g.dtype).arg(kind));
    }
}

fn result_pairs(g: &mut Cases) {
    for own in dtype_and_arrays(g, g.dtype) {
        g.push(g.call().arg(own.clone()));
        for &other in DType::ALL.iter() {
            for other in dtype_and_arrays(g, other) {
                g.push(g.call().arg(own.clone()).arg(other));
            }
        }
    }
}

fn result_triples(g: &mut Cases) {
    for second in g.partners() {
        for third in g.partners() {
            g.push(g.call().arg(g.dtype).arg(second).arg(third));
        }
    }
}

fn result_scalars(g: &mut Cases) {
    let complex = g.dtype.is_float().then_some(C64::I.into());
    for scalar in samples::scalars(g).into_iter().chain(complex) {
        for own in dtype_and_arrays(g, g.dtype) {
            g.push(g.call().arg(own.clone()).arg(scalar));
            g.push(g.call().arg(scalar).arg(scalar).arg(own));
        }
    }
}
