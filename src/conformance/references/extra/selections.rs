//! `partition`, `argpartition`, `top_k` and `lexsort`.

use crate::conformance::references::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    let partitions = ["extra.partition", "extra.argpartition"].map(|name| {
        checks(define(name, partition), partition_calls).cases("arguments", partition_arguments)
    });
    let top_k =
        checks(define("extra.top_k", top_k), top_k_calls).cases("arguments", top_k_arguments);
    let lexsort = ArrayCases::new(samples::ties, lexsort_calls)
        .checks(define("extra.lexsort", lexsort))
        .cases("keys", lexsort_keys);
    partitions.into_iter().chain([top_k, lexsort]).collect()
}

fn checks(definition: Definition, calls: Calls) -> Definition {
    let cases = ArrayCases::new(samples::ordered, calls);
    cases
        .checks(definition)
        .cases("arrangements", move |g| arrangements(g, calls))
        .cases("precision", move |g| cases.precision(g))
        .float_cases("nan", move |g| cases.with(samples::unordered).short_and_long(g))
}

/// Rows long enough for a selection, in the orders and with the ties that upset its pivots.
pub(super) fn arrangements(g: &mut Cases, calls: Calls) {
    let cases = ArrayCases::of(calls);
    for length in [300, if g.is_principal() { 20_011 } else { 1000 }] {
        let scattered = samples::scattered(g, &[length]);
        let rising = order::sorted(&scattered);
        let reordered =
            |place: &dyn Fn(usize) -> usize| rising.gather(&[length], (0..length).map(place));
        let (falling, pipe) =
            (reordered(&|at| length - 1 - at), reordered(&|at| at.min(length - at)));
        let mostly = |common: usize| reordered(&|at| if at % 9 == 0 { at } else { common });
        let greatest = if g.dtype.is_float() {
            g.dtype.largest().into()
        } else {
            Scalar::Int(g.dtype.int_range().1)
        };
        // Beside a distant value, neighbours differ only in bits that a packed key has no room for.
        let close = samples::neighbours(g, &[length]).with(length / 3, 0).with(1, greatest);
        let close = if g.dtype.is_float() { close.with(2, -1) } else { close };
        let constant = samples::constant(g.dtype, &[length], greatest);
        let ties = [mostly(0), mostly(length / 2), mostly(length - 1), close, constant];
        for x in [scattered, rising.clone(), falling, pipe].iter().chain(&ties) {
            cases.on(g, x);
        }
    }
}

/// The indices of a stable sort, which descends if `sign` is -1.
fn stable_order(lane: Lane, sign: i128) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..lane.len());
    indices.sort_by_cached_key(|&at| sign * order::rank(lane[at]));
    indices
}

fn partition(cx: &Context, call: &Call) -> Expectation {
    let is_flat = call.args().get(2) == Some(&Value::None);
    let x = if is_flat { flat(call.array(0)) } else { call.array(0).clone() };
    let axis = axes::one(integer(call, "axis").unwrap_or(-1), x.ndim())?;
    let places =
        call.args()[1].ints().into_iter().map(|kth| axes::index(kth.into(), x.shape()[axis]));
    let places: Vec<usize> = places.collect::<Result<_, _>>()?;
    let (values, gives_indices) = (x.scalars(), cx.spec.name == "extra.argpartition");
    let dtype = if gives_indices { cx.profile.default_index } else { x.dtype() };
    Ok(Expected::shaped(dtype, x.shape()).and(move |result| {
        let result = result[0].scalars();
        let mut lanes = values.lanes(Axis(axis)).into_iter().zip(result.lanes(Axis(axis)));
        lanes.try_for_each(|(given, found)| {
            let found = match gives_indices {
                true => permuted(given, found)?,
                false => require_same_elements(given, found).map(|()| found.to_vec())?,
            };
            let ranks: Vec<i128> = found.into_iter().map(order::rank).collect();
            let divides = |&kth: &usize| {
                let (before, after) = ranks.split_at(kth);
                before.iter().all(|&x| x <= ranks[kth]) && after.iter().all(|&x| x >= ranks[kth])
            };
            require(places.iter().all(divides), "an element is on the wrong side of the kth")
        })
    }))
}

fn require_same_elements(given: Lane, found: Lane) -> Result<(), Mismatch> {
    let [given, found] = [given.to_vec(), found.to_vec()].map(|lane| {
        let mut keys =
            Vec::from_iter(lane.iter().map(|&x| (order::rank(x), order::is_unordered(x))));
        keys.sort_unstable();
        keys
    });
    require(given == found, "the elements are not those that were given")
}

fn permuted(given: Lane, indices: Lane) -> Result<Vec<Scalar>, Mismatch> {
    let mut unused: Vec<Option<Scalar>> = given.iter().copied().map(Some).collect();
    let take = |index: &Scalar| unused.get_mut(index.int() as usize)?.take();
    let found: Option<_> = indices.iter().map(take).collect();
    found.ok_or_else(|| Mismatch::standard("the indices are not a permutation"))
}

fn partition_calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let along = |(axis, given): (usize, i64)| {
        let length = x.shape()[axis].max(1) as i64;
        let place = || g.pick(&[0, -1, length / 2, g.draw(-length..length), g.draw(0..length)]);
        let kth: Value = g.pick(&[place().into(), vec![place(), place(), place()].into()]);
        g.call().arg(x.clone()).arg(kth).arg(given)
    };
    axes::each_axis(x).map(along).collect()
}

fn partition_arguments(g: &mut Cases) {
    let call = g.call().arg(samples::scattered(g, &[3, 4, 5]));
    axes::every_axis(g, &call.clone().arg(1));
    (-6..6).for_each(|kth| g.push(call.clone().arg(kth)));
    g.push(call.clone().arg(vec![1, 5]));
    g.push(call.arg(37).arg(Value::None));
    for step in [7, 2] {
        let kth = Vec::from_iter((0..700).step_by(step));
        g.push(g.call().arg(samples::scattered(g, &[2, 700])).arg(kth));
    }
}

fn top_k(cx: &Context, call: &Call) -> Expectation {
    let x = call.array(0);
    let axis = axes::one(integer(call, "axis").unwrap_or(-1), x.ndim())?;
    let k = usize::try_from(call.args()[1].ints()[0]).ok().filter(|&k| k <= x.shape()[axis]);
    let (k, sign) = match (k, call.get("mode").and_then(Value::as_str)) {
        (Some(k), None | Some("largest")) => (k, -1),
        (Some(k), Some("smallest")) => (k, 1),
        _ => return Err(our_error()),
    };
    let first = arrays::map_lanes(&x.scalars(), axis, k, &mut |lane| {
        stable_order(lane, sign)[..k].iter().map(|&at| (lane[at], Scalar::from(at))).collect()
    });
    let (values, indices) =
        (first.mapv(|(x, _)| Target::Exact(x)), first.mapv(|(_, at)| Target::Exact(at)));
    Ok(Expected::Record(vec![
        ("values", Expected::array(x.dtype(), values)),
        ("indices", Expected::array(cx.profile.default_index, indices)),
    ]))
}

fn top_k_calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let along = |(axis, given): (usize, i64)| {
        let length = x.shape()[axis];
        let k = g.pick(&[1, 5, length / 5, g.draw(0..=length)]).min(length);
        g.call()
            .arg(x.clone())
            .arg(k)
            .kw("axis", given)
            .kw("mode", g.pick(&["largest", "smallest"]))
    };
    axes::each_axis(x).map(along).collect()
}

fn top_k_arguments(g: &mut Cases) {
    let call = g.call().arg(samples::ties(g, &[3, 4, 5]));
    axes::every_axis(g, &call.clone().arg(2));
    (-1..7).for_each(|k| g.push(call.clone().arg(k)));
    g.push(call.arg(1).kw("mode", "middle"));
}

fn lexsort(cx: &Context, call: &Call) -> Expectation {
    let keys: Vec<ArrayD<Scalar>> = match &call.args()[0] {
        Value::Array(rows) if rows.ndim() == 0 => Vec::new(),
        Value::Array(rows) => rows.scalars().outer_iter().map(|key| key.to_owned()).collect(),
        _ => call.arrays().into_iter().map(HostArray::scalars).collect(),
    };
    let shape = keys.first().ok_or_else(our_error)?.shape();
    let is_complex = |key: &HostArray| key.dtype().kind() == Kind::Complex;
    if keys.iter().any(|key| key.shape() != shape) || call.arrays().into_iter().any(is_complex) {
        return Err(our_error());
    }
    let axis = axes::one(integer(call, "axis").unwrap_or(-1), shape.len())?;
    let mut records = ArrayD::from_elem(shape, Vec::new());
    for key in keys.iter().rev() {
        records.zip_mut_with(key, |record, &x| record.push(order::rank(x)));
    }
    let order = arrays::map_lanes(&records, axis, shape[axis], &mut |lane| {
        let mut indices = Vec::from_iter(0..lane.len());
        indices.sort_by(|&a, &b| lane[a].cmp(&lane[b]));
        indices
    });
    exactly(HostArray::from_ndarray(cx.profile.default_index, &order))
}

fn lexsort_calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let keys = vec![x.clone(), samples::ties(g, x.shape())];
    axes::each_axis(x).map(|(_, axis)| g.call().arg(keys.clone()).arg(axis)).collect()
}

fn lexsort_keys(g: &mut Cases) {
    let other = |dtype, length| g.array_of(dtype, &[length], Fill::Whole(0, 2));
    let floats = [f64::NAN, 0.0, -0.0, -f64::NAN, 1.0];
    let floats = HostArray::vector(DType::Float32, floats).cycled(&[67]);
    let keys = [
        vec![samples::neighbours(g, &[67]), floats, other(DType::Bool, 67), other(DType::Int8, 67)],
        vec![samples::awkward(g, &[67])],
        vec![other(g.dtype, 3), other(g.dtype, 4)],
        vec![other(g.dtype, 3), other(DType::Complex64, 3)],
        vec![],
    ];
    keys.into_iter().for_each(|keys| g.push(g.call().arg(keys)));
    for shape in [&[][..], &[3], &[0, 3], &[3, 67]] {
        g.push(g.call().arg(samples::ties(g, shape)));
    }
    axes::every_axis(g, &g.call().arg(samples::ties(g, &[2, 3, 4, 5])));
}
