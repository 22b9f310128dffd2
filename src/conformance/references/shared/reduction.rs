//! What all reductions share: the meaning of `axis` and `keepdims`, and cases for them.

use crate::conformance::references::prelude::*;

/// The elements that are reduced to one.
pub(crate) type Lane<'a> = ndarray::ArrayView1<'a, Scalar>;

/// A reduction with all of the shared checks. `reduce` gets the result's dtype, from `spec/`, and
/// any lane, even an empty one. `sample` fills the cases about axes, layouts and sizes.
pub(crate) fn define(
    name: &str,
    sample: Sampler,
    reduce: fn(&Context, DType, Lane) -> Target,
) -> Definition {
    let definition = super::expectation::define(name, move |cx, call| {
        let dtype = accumulator(cx, call);
        reference(call, dtype, &|lane| Ok(reduce(cx, dtype, lane)))
    });
    checks(definition, sample, Fill::Awkward)
}

/// Applies `reduce` to the elements behind each element of the result, in row-major order.
pub(crate) fn reference(
    call: &Call,
    dtype: DType,
    reduce: &dyn Fn(Lane) -> Result<Target, Expected>,
) -> Expectation {
    let x = call.array(0);
    let axes = axes::several(call.get("axis"), x.ndim())?;
    let shape = result_shape(call, &axes);
    let lanes = arrays::merged_last(x.scalars(), &axes);
    if lanes.shape().ends_with(&[0]) {
        // An empty axis is an error or not, whatever the lengths of the others.
        reduce(ndarray::aview1(&[]))?;
    }
    let targets: Vec<Target> = lanes.rows().into_iter().map(reduce).collect::<Result<_, _>>()?;
    let expected = Expected::from_fn(dtype, &shape, move |at| targets[at].clone());
    Ok(decided_if(axes.is_empty() && x.ndim() > 0, expected))
}

pub(crate) fn result_shape(call: &Call, axes: &[usize]) -> Vec<usize> {
    let (x, keepdims) = (call.array(0), call.flag("keepdims").unwrap_or(false));
    let length =
        |axis| if axes.contains(&axis) { keepdims.then_some(1) } else { Some(x.shape()[axis]) };
    (0..x.ndim()).filter_map(length).collect()
}

/// Adds the checks that every reduction gets. `fill` is for the random one.
pub(crate) fn checks(definition: Definition, sample: Sampler, fill: Fill) -> Definition {
    ArrayCases::new(sample, calls)
        .listed(refusing_other_dtypes(definition))
        .cases("axes", move |g| axes(g, sample))
        .drawn(move |cx| strategy(cx, fill))
}

/// Of the dtypes that `spec/` leaves out, a strict subject counts bools in the standard's statistics,
/// takes bools and integers as `float64` where it needs floats, and refuses the others.
fn refusing_other_dtypes(Definition { spec, reference, checks }: Definition) -> Definition {
    let reference = move |cx: &Context, call: &Call| {
        let dtype = call.array(0).dtype();
        match dtype.kind() {
            _ if spec.allows(dtype) => reference(cx, call),
            _ if spec.chapter == "extra" || dtype.is_float() => our_error(),
            Kind::Bool if spec.allows(DType::Int8) => reference(cx, call).decided(),
            _ => reference(cx, &call.map_array(0, |x| cast(x, DType::Float64))).decided(),
        }
    };
    Definition { spec, reference: Box::new(reference), checks }.once("refusals", move |g| {
        for &dtype in DType::ALL {
            if g.profile.strict && !spec.allows(dtype) {
                g.push(g.call().arg(HostArray::vector(dtype, [0, 1, 1])));
            }
        }
    })
}

/// Over everything, and along each axis.
pub(crate) fn calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let whole = g.call().arg(x.clone());
    let along = axes::each_axis(x).filter(|_| x.ndim() > 1);
    along.map(|(_, axis)| whole.clone().kw("axis", axis)).chain([whole.clone()]).collect()
}

fn takes_tuples(cx: &Context) -> bool {
    !cx.spec.name.contains("arg")
}

/// Every form of `axis`, with and without `keepdims`.
fn axes(g: &mut Cases, sample: Sampler) {
    let mut axes = vec![Value::None, 1.into()];
    if g.is_principal() {
        axes.extend([-4, -3, -2, -1, 0, 2, 3].map(Value::from));
    }
    if takes_tuples(g) {
        axes.push(vec![0, 2].into());
        let tuples =
            [vec![], vec![1], vec![-1, 1], vec![0, 1], vec![2, 0, 1], vec![0, -3], vec![0, 3]];
        axes.extend(tuples.map(Value::from).into_iter().filter(|_| g.is_principal()));
    }
    let x = sample(g, &[2, 3, 4]);
    for axis in axes {
        let call = g.call().arg(x.clone()).kw("axis", axis);
        g.push(call.clone().kw("keepdims", false));
        g.push(call.kw("keepdims", true));
    }
    for shape in [&[][..], &[5], &[0, 3]] {
        g.push(g.call().arg(sample(g, shape)).kw("keepdims", true));
    }
    g.push(g.call().arg(sample(g, &[5])).kw("axis", 0));
    if takes_tuples(g) && g.is_principal() {
        let call = g.call().arg(sample(g, &[5, 3, 7, 19]));
        for axes in [vec![0, 2], vec![1, 3], vec![0, 1, 3]] {
            g.push_in(&[Layout::Contiguous, Layout::Mixed], &call.clone().kw("axis", axes));
        }
    }
}

fn strategy(cx: &Context, fill: Fill) -> BoxedStrategy<Call> {
    let cx = cx.clone();
    strategies::array(cx.dtype, strategies::shape(), fill)
        .prop_flat_map(|x| (strategies::axes(x.ndim()), any::<Option<bool>>(), Just(x)))
        .prop_map(move |(axis, keepdims, x)| {
            let axis = if takes_tuples(&cx) { axis } else { axis.items()[0].clone() };
            let normal =
                HostArray::new(cx.dtype, x.shape(), x.iter().map(|x| samples::normal(&cx, x)));
            cx.call().arg(normal.laid_out(x.layout)).kw("axis", axis).maybe("keepdims", keepdims)
        })
        .boxed()
}

/// Each landmark in a lane with `others`.
pub(crate) fn landmarks_among(g: &mut Cases, others: [i128; 2]) {
    let values = samples::special(g);
    let rows = values.iter().flat_map(|x| [others[0].into(), x, others[1].into()]);
    g.push(g.call().arg(HostArray::new(g.dtype, &[values.size(), 3], rows)).kw("axis", 1));
}

/// Lists the cases with a NaN at every kind of position among `background`.
pub(crate) fn nan_positions(background: Sampler) -> impl Fn(&mut Cases) {
    move |g| needles(g, background, C64::new(f64::NAN, f64::NAN).into(), calls)
}

/// The `dtype` keyword: every dtype that holds the input's values, and some that round them.
pub(crate) fn dtype_keyword(g: &mut Cases, sample: Sampler) {
    for dtype in g.spec.dtypes() {
        let allowed = match (g.dtype.kind(), dtype.kind()) {
            (Kind::Complex, kind) => kind == Kind::Complex,
            (Kind::Real, _) => dtype.is_float(),
            _ => true,
        };
        if allowed {
            let small = g.array(&[2, 3], Fill::Uniform(1.0, 5.0));
            g.push(g.call().arg(small).kw("dtype", dtype).kw("axis", 1));
            // The cast comes first, so these neither overflow nor round in the input's dtype.
            if dtype.size() > g.dtype.size() && dtype.is_float() == g.dtype.is_float() {
                g.push(g.call().arg(sample(g, &[3])).kw("dtype", dtype));
            }
        }
    }
}

/// The result's dtype: the keyword `dtype`, or else by the rule in `spec/`.
pub(crate) fn accumulator(cx: &Context, call: &Call) -> DType {
    call.dtype("dtype").unwrap_or(cx.result_dtype(call.array(0).dtype()))
}

/// The dtype that errors are measured in: the half-precision dtypes accumulate in `float32`.
pub(crate) fn working(dtype: DType) -> DType {
    if dtype.is_standard() { dtype.part() } else { DType::Float32 }
}

/// How many roundings each of `count` terms may go through in a blocked pairwise sum.
pub(crate) fn roundings(cx: &Context, dtype: DType, count: usize) -> f64 {
    (count as f64).min(cx.bound(dtype) + (count as f64).log2()).max(0.0)
}

/// An integer result. Only xparray promises what becomes of one that does not fit.
pub(crate) fn wrapped(cx: &Context, value: i128, overflowed: bool) -> Target {
    if overflowed && !cx.profile.strict { Target::Any } else { Target::Exact(value.into()) }
}

pub(crate) fn fits(value: i128, dtype: DType) -> bool {
    let (least, greatest) = dtype.int_range();
    (least..=greatest).contains(&value)
}
