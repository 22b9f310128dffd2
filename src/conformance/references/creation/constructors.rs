//! The creation functions, other than `arange` and `linspace`.

use ndarray::{Array2, ArrayViewD};

use crate::conformance::model::spec::promote;
use crate::conformance::references::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    let mut all = vec![
        ArrayCases::of(conversions)
            .checks(define("asarray", asarray))
            .cases("sequences", sequences)
            .once("default-dtypes", inferred_dtypes)
            .cases("promotion", promotions)
            .cases("copy", copies),
        ArrayCases::of(alone).checks(define("from_dlpack", from_dlpack)).cases("copy", copies),
        define("eye", eye).cases("diagonals", diagonals).once("defaults", |g| {
            g.push(g.call().arg(3));
            g.push(g.call().arg(2).arg(Value::None).kw("dtype", Value::None));
            g.push(g.call().arg(2).arg(3).kw("device", Value::Device));
        }),
        ArrayCases::of(grids).checks(define("meshgrid", meshgrid)).cases("ranks", grid_ranks),
    ];
    for (name, sign) in [("tril", 1), ("triu", -1)] {
        let definition = define(name, move |_, call| triangle(call, sign));
        all.push(
            ArrayCases::of(triangles).checks(definition).cases("diagonals", triangle_diagonals),
        );
    }
    for name in ["empty", "zeros", "ones", "full"] {
        let from_shape = define(name, filled).cases("shapes", shapes).once("defaults", defaults);
        let from_shape = from_shape.once("high-ranks", |g| {
            for shape in sizes::HIGH_RANKS {
                g.push(with_fill(g, g.call().arg(shape), g.dtype));
            }
        });
        let like = define(&format!("{name}_like"), filled);
        let like = ArrayCases::of(|g, x| vec![with_fill(g, g.call().arg(x.clone()), g.dtype)])
            .checks(like)
            .cases("keywords", like_keywords);
        all.extend([from_shape, like].map(|definition| match name {
            "full" => definition.cases("fill-values", fill_values),
            _ => definition,
        }));
    }
    all
}

/// The dtype that Python scalars get when none is asked for.
pub(super) fn default_dtype(cx: &Context, scalars: impl IntoIterator<Item = Scalar>) -> DType {
    let profile = &cx.profile;
    let ranked = scalars.into_iter().map(|scalar| match scalar {
        Scalar::Bool(_) => (0, DType::Bool),
        Scalar::Int(_) => (1, profile.default_int),
        Scalar::Real(_) => (2, profile.default_real),
        Scalar::Complex(_) => (3, profile.default_complex),
    });
    ranked.max().map_or(profile.default_real, |(_, dtype)| dtype)
}

/// Fails for an integer that the dtype cannot hold, which the standard leaves open.
pub(super) fn representable(scalar: Scalar, dtype: DType) -> Result<Scalar, Expected> {
    let cast = scalar.cast(dtype);
    if dtype.is_int() && cast.int() != scalar.int() { Err(our_error()) } else { Ok(cast) }
}

/// `empty`, `zeros`, `ones` and `full`, from a shape or like an array.
fn filled(cx: &Context, call: &Call) -> Expectation {
    let given = call.scalar("fill_value");
    let (shape, inferred) = match &call.args()[0] {
        Value::Array(x) => (x.shape().to_vec(), x.dtype()),
        shape => (lengths(shape), default_dtype(cx, given)),
    };
    let dtype = call.dtype("dtype").unwrap_or(inferred);
    let value = match cx.spec.name.trim_end_matches("_like") {
        "empty" => return Ok(Expected::shaped(dtype, &shape)),
        "ones" => Scalar::Int(1),
        _ => given.unwrap_or(Scalar::Int(0)),
    };
    exactly(samples::constant(dtype, &shape, representable(value, dtype)?))
}

/// Adds a fill value for `dtype` if the function takes one.
fn with_fill(g: &Cases, call: Call, dtype: DType) -> Call {
    let value = match g.draw(Fill::Moderate.of(dtype)) {
        zero if !zero.truth() => Scalar::Int(1).cast(dtype),
        value => value,
    };
    if g.spec.name.starts_with("full") { call.arg(value) } else { call }
}

fn shapes(g: &mut Cases) {
    let tuples = [
        &[][..],
        &[0],
        &[1],
        &[2, 3],
        &[3, 0, 2],
        &[2, 1, 3, 1, 2],
        &[sizes::long(g)],
        &[263, 269],
    ];
    let lengths = sizes::tails(g).iter().chain(&[0]).map(|&length| Value::from(length));
    for shape in tuples.map(Value::from).into_iter().chain(lengths) {
        g.push(with_fill(g, g.call().arg(shape), g.dtype).kw("dtype", g.dtype));
    }
}

fn defaults(g: &mut Cases) {
    let call = g.call().arg(vec![2, 3]);
    let calls = match g.spec.name == "full" {
        true => typed_scalars().map(|scalar| call.clone().arg(scalar)).collect(),
        false => vec![call],
    };
    for call in calls {
        g.push(call.clone());
        g.push(call.clone().kw("dtype", Value::None));
        g.push(call.kw("device", Value::Device));
    }
}

/// Python scalars of each type, some of which would pass for another or need 64 bits.
fn typed_scalars() -> impl Iterator<Item = Scalar> {
    let integers = [0, -7, (1 << 53) + 1, i64::MIN.into()].map(Scalar::Int);
    let reals = [2.0, 0.1, -0.0, f64::NAN].map(Scalar::Real);
    let complexes = [C64::new(2.0, 0.0), C64::new(0.1, -0.7)].map(Scalar::Complex);
    [true.into(), false.into()].into_iter().chain(integers).chain(reals).chain(complexes)
}

fn like_keywords(g: &mut Cases) {
    let call = g.call().arg(samples::awkward(g, &[2, 3]));
    for &dtype in DType::ALL.iter() {
        g.push(with_fill(g, call.clone(), dtype).kw("dtype", dtype));
    }
    g.push(with_fill(g, call, g.dtype).kw("dtype", Value::None).kw("device", Value::Device));
}

fn fill_values(g: &mut Cases) {
    let is_like = g.spec.name.ends_with("_like");
    let listed = samples::special(g);
    let spread = listed.iter().step_by(listed.size().div_ceil(40));
    // An integer is not of the kind of a floating array.
    let own_kind = |x: &Scalar| !(is_like && matches!(x, Scalar::Int(_)) && g.dtype.is_float());
    let mut values: Vec<Scalar> =
        samples::scalars(g).into_iter().filter(own_kind).chain(spread).collect();
    values.extend(g.dtype.is_int().then(|| Scalar::Int(g.dtype.int_range().1 + 1)));
    for value in values {
        g.push(match is_like {
            true => g.call().arg(samples::moderate(g, &[3])).kw("fill_value", value),
            false => g.call().arg(3).kw("fill_value", value).kw("dtype", g.dtype),
        });
    }
}

fn asarray(cx: &Context, call: &Call) -> Expectation {
    let (object, asked) = (&call.args()[0], call.dtype("dtype"));
    if let Value::Array(x) = object {
        let dtype = asked.unwrap_or(x.dtype());
        return match promote(x.dtype(), dtype) == Some(dtype) {
            false => Err(Expected::Open),
            true if dtype != x.dtype() && call.flag("copy") == Some(false) => {
                Err(Expected::Refusal)
            }
            true => exactly(cast(x, dtype)),
        };
    }
    let (mut shape, mut level) = (Vec::new(), Some(object));
    while let Some(Value::List(items) | Value::Tuple(items)) = level {
        shape.push(items.len());
        level = items.first();
    }
    let scalars: Vec<Scalar> = object.leaves().into_iter().filter_map(Value::as_scalar).collect();
    let dtype = asked.unwrap_or(default_dtype(cx, scalars.iter().copied()));
    let values = scalars.into_iter().map(|scalar| representable(scalar, dtype));
    exactly(HostArray::new(dtype, &shape, values.collect::<Result<Vec<_>, _>>()?))
}

/// As it is, and copied.
fn conversions(g: &Cases, x: &HostArray) -> Vec<Call> {
    vec![g.call().arg(x.clone()).maybe("copy", (x.ndim() != 2).then_some(true))]
}

/// Nested lists of an array's elements.
fn nested(x: ArrayViewD<Scalar>) -> Value {
    match x.ndim() {
        0 => x[[]].into(),
        _ => Value::List(x.outer_iter().map(nested).collect()),
    }
}

fn sequences(g: &mut Cases) {
    let long = if g.is_foremost() { 70_001 } else { 1031 };
    let shapes = [&[][..], &[0], &[2, 0], &[1], &[67], &[2, 3], &[2, 1, 3, 2], &[2; 8], &[long]];
    for x in shapes.map(|shape| samples::awkward(g, shape)).into_iter().chain([samples::special(g)])
    {
        g.push(g.call().arg(nested(x.scalars().view())).kw("dtype", g.dtype));
    }
    g.push(g.call().arg(samples::scalars(g)).kw("dtype", g.dtype).kw("device", Value::Device));
}

fn inferred_dtypes(g: &mut Cases) {
    for scalar in typed_scalars() {
        g.push(g.call().arg(scalar));
        for other in [true.into(), Scalar::Int(3), Scalar::Real(0.5)] {
            // A large integer beside a float exceeds its precision.
            if scalar.real().abs() < 1e6 || matches!(other, Scalar::Bool(_) | Scalar::Int(_)) {
                g.push(g.call().arg(Value::List(vec![other.into(), other.into(), scalar.into()])));
                g.push(g.call().arg(vec![vec![scalar], vec![other]]));
            }
        }
    }
}

fn promotions(g: &mut Cases) {
    for dtype in g.partners() {
        let call =
            g.call().arg(samples::promotable(g, g.dtype, samples::PROMOTABLE)).kw("dtype", dtype);
        g.push_in(&[Layout::Contiguous, Layout::Reversed], &call);
    }
}

fn copies(g: &mut Cases) {
    let call = g.call().arg(samples::constant(g.dtype, &[2, 3], 1));
    g.push(call.clone().kw("copy", false));
    g.push(call.clone().kw("copy", Value::None));
    g.push(call.clone().kw("device", Value::Device));
    g.push(call.clone().kw("copy", true));
    g.push(call.clone().kw("copy", true).in_form(Form::Overwriting));
    if g.spec.name == "asarray" {
        g.push(call.clone().kw("dtype", g.dtype).kw("copy", true).in_form(Form::Overwriting));
        for dtype in g.partners() {
            g.push(call.clone().kw("dtype", dtype).kw("copy", false));
        }
    }
}

/// An exporter may refuse strides that it cannot express.
fn from_dlpack(_: &Context, call: &Call) -> Expectation {
    let x = call.array(0);
    let same = Expected::exactly(x.clone());
    Ok(if x.layout == Layout::Contiguous { same } else { same.or_refusal() })
}

fn eye(cx: &Context, call: &Call) -> Expectation {
    let rows = integer(call, "n_rows").unwrap_or(0);
    let (columns, k) = (integer(call, "n_cols").unwrap_or(rows), integer(call, "k").unwrap_or(0));
    let dtype = call.dtype("dtype").unwrap_or(cx.profile.default_real);
    let is_one = |(row, column)| column as i64 - row as i64 == k;
    let ones = Array2::from_shape_fn((rows as usize, columns as usize), is_one);
    exactly(HostArray::from_ndarray(dtype, &ones))
}

fn diagonals(g: &mut Cases) {
    let dtype = g.dtype;
    let eye =
        |g: &Cases, [rows, columns]: [usize; 2]| g.call().arg(rows).arg(columns).kw("dtype", dtype);
    for shape in [[0, 0], [0, 3], [3, 0], [1, 1], [3, 5], [5, 3], [67, 131], sizes::grid(g)] {
        g.push(eye(g, shape));
        let far = if shape[0] * shape[1] == 15 { 6 } else { 1 };
        (-far..=far).for_each(|k| g.push(eye(g, shape).kw("k", k)));
    }
    g.push(g.call().arg(4).kw("k", -2).kw("dtype", dtype));
    g.push(eye(g, [3, 3]).kw("k", (1i64 << 32) + 1));
}

/// Keeps the elements on the side of diagonal `k` where `sign * (k - their diagonal)` is positive.
fn triangle(call: &Call, sign: i128) -> Expectation {
    let (x, k) = (call.array(0), i128::from(integer(call, "k").unwrap_or(0)));
    let [.., rows, columns] = *x.shape() else { return Err(our_error()) };
    let is_kept = |(row, column)| sign * (k - (column as i128 - row as i128)) >= 0;
    let mask = Array2::from_shape_fn((rows, columns), |at| if is_kept(at) { u128::MAX } else { 0 });
    exactly(x.rearranged(|bits| bits & mask.into_dyn()))
}

fn triangles(g: &Cases, x: &HostArray) -> Vec<Call> {
    let call = g.call().arg(x.clone());
    match x.ndim() {
        0 | 1 => vec![],
        _ => vec![call.maybe("k", g.pick(&[None, Some(1), Some(-1)]))],
    }
}

fn triangle_diagonals(g: &mut Cases) {
    for shape in [&[3, 5][..], &[2, 5, 3]] {
        let call = g.call().arg(samples::awkward(g, shape));
        (-6..=6i64).chain([1 << 32, -1 << 32]).for_each(|k| g.push(call.clone().kw("k", k)));
        g.push(call);
    }
    // A product with a mask would leave these in place of zeros.
    for &value in
        landmarks(g.dtype).iter().filter(|x| !x.is_finite()).take(3).chain([&Scalar::Int(-1)])
    {
        g.push(g.call().arg(samples::constant(g.dtype, &[3, 3], value)));
    }
    g.push(g.call().arg(samples::awkward(g, &[3])));
}

fn meshgrid(_: &Context, call: &Call) -> Expectation {
    let vectors = call.arrays();
    if vectors.iter().any(|x| x.ndim() != 1) {
        return Err(Expected::Open);
    }
    let mut axes: Vec<usize> = (0..vectors.len()).collect();
    if vectors.len() > 1 && call.get("indexing").and_then(Value::as_str) != Some("ij") {
        axes.swap(0, 1);
    }
    let shape: Vec<usize> = axes.iter().map(|&axis| vectors[axis].size()).collect();
    let grid = |(x, &axis): (&&HostArray, &usize)| {
        reshaped(x, &arrays::with_length(&vec![1; shape.len()], axis, x.size())).broadcast(&shape)
    };
    let grids: Vec<HostArray> = vectors.iter().zip(&axes).map(grid).collect();
    Ok(decided_if(vectors.is_empty(), Expected::exactly(grids)))
}

/// A grid about as large as the array.
fn grids(g: &Cases, x: &HostArray) -> Vec<Call> {
    let call = match x.shape() {
        [] => return vec![],
        [0..10_000] => g.call().arg(x.clone()).arg(samples::awkward(g, &[2])),
        [_] => return vec![g.call().arg(x.clone())],
        shape => shape.iter().fold(g.call(), |call, &length| {
            call.arg(samples::awkward(g, &[length]).laid_out(x.layout))
        }),
    };
    vec![call.clone().kw("indexing", "ij"), call]
}

fn grid_ranks(g: &mut Cases) {
    for lengths in [&[][..], &[3], &[2, 3], &[3, 3], &[2, 3, 4], &[2, 1, 4, 3]] {
        let call =
            lengths.iter().fold(g.call(), |call, &length| call.arg(samples::awkward(g, &[length])));
        ["xy", "ij"].into_iter().for_each(|indexing| g.push(call.clone().kw("indexing", indexing)));
    }
}
