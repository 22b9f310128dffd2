//! `extra.pad`.

use crate::conformance::references::prelude::*;

const COPYING: [&str; 6] = ["constant", "empty", "edge", "reflect", "symmetric", "wrap"];
const STATISTICS: [&str; 4] = ["maximum", "minimum", "mean", "median"];

pub(super) fn pad() -> Definition {
    let calls: Calls = |g, x| {
        let call = g.call().arg(x.clone()).arg(HostArray::vector(DType::Int64, [2, 1]));
        let modes = if x.size() > 10_000 { vec![g.pick(&COPYING)] } else { COPYING.into() };
        modes.into_iter().map(|mode| call.clone().arg(mode)).collect()
    };
    ArrayCases::of(calls)
        .checks(define("extra.pad", padded))
        .cases("modes", modes)
        .cases("constants", |g| {
            let call = g.call().arg(samples::moderate(g, &[3])).arg(1);
            let values =
                samples::scalars(g).into_iter().chain([2.0.into(), 0.5.into(), (-300).into()]);
            g.extend(with_each(call, "constant_values", values));
        })
        .once("arguments", arguments)
}

/// The argument as a pair for each axis.
fn pairs(call: &Call, name: &str, default: i64) -> Result<Vec<[Scalar; 2]>, Expected> {
    let ndim = call.array(0).ndim();
    let Some(Value::Array(given)) = call.get(name) else {
        return Ok(vec![[call.scalar(name).unwrap_or(default.into()); 2]; ndim]);
    };
    let all = arrays::broadcast_to(given, &[ndim.max(1), 2])?;
    Ok((0..ndim).map(|axis| [all.get(2 * axis), all.get(2 * axis + 1)]).collect())
}

fn lengths_of(pairs: &[[Scalar; 2]], least: i128) -> Result<Vec<[i64; 2]>, Expected> {
    let length = |x| match x {
        Scalar::Int(len) if len >= least => Ok(len as i64),
        _ => Err(Expected::Refusal),
    };
    pairs.iter().map(|&[before, after]| Ok([length(before)?, length(after)?])).collect()
}

fn padded(cx: &Context, call: &Call) -> Expectation {
    let (x, mode) = (call.array(0), call.get("mode").and_then(Value::as_str).unwrap_or("constant"));
    let (dtype, widths) = (x.dtype(), lengths_of(&pairs(call, "pad_width", 0)?, 0)?);
    let keyword = match mode {
        "constant" => "constant_values",
        "linear_ramp" => "end_values",
        "reflect" | "symmetric" => "reflect_type",
        _ if STATISTICS.contains(&mode) => "stat_length",
        _ if COPYING.contains(&mode) => "",
        _ => return Err(Expected::Refusal),
    };
    let reflect_type = call.get("reflect_type").and_then(Value::as_str).unwrap_or("even");
    let stat_lengths = lengths_of(&pairs(call, "stat_length", i64::MAX)?, 1)?;
    let values = pairs(call, if mode == "constant" { keyword } else { "end_values" }, 0)?;
    let (least, greatest) = dtype.int_range();
    let is_unheld = |x: &Scalar| {
        dtype.is_int() && (x.real().fract() != 0.0 || !(least..=greatest).contains(&x.int()))
    };
    let extends_empty =
        x.shape().iter().zip(&widths).any(|(&len, widths)| len == 0 && *widths != [0, 0]);
    if call.keywords().iter().any(|(name, _)| ![keyword, "mode"].contains(name))
        || !(reflect_type == "even" || reflect_type == "odd" && dtype != DType::Bool)
        || mode == "constant" && values.iter().flatten().any(is_unheld)
        || dtype.kind() == Kind::Complex && ["maximum", "minimum", "median"].contains(&mode)
        || extends_empty && !["constant", "empty"].contains(&mode)
    {
        return Err(Expected::Refusal);
    }

    let mut whole = x.scalars();
    for (axis, &[before, after]) in widths.iter().enumerate() {
        let len = x.shape()[axis] as i64;
        let mut extend = |lane: Lane| {
            let lane = lane.to_vec();
            let element = |at: i64| {
                let side = usize::from(at >= 0);
                let (edge, distance) = if at < 0 { (0, -at) } else { (len - 1, at - len + 1) };
                match mode {
                    _ if (0..len).contains(&at) => lane[at as usize],
                    "constant" | "empty" => values[axis][side],
                    "edge" => lane[edge as usize],
                    "wrap" => lane[at.rem_euclid(len) as usize],
                    "reflect" | "symmetric" => {
                        mirrored(&lane, at, mode == "symmetric", reflect_type == "odd")
                    }
                    "linear_ramp" => {
                        let (width, end) =
                            (widths[axis][side] as f64, values[axis][side].complex());
                        let sum = lane[edge as usize].complex() * (width - distance as f64)
                            + end * distance as f64;
                        Scalar::from(sum / width)
                            .map_parts(|x| if dtype.is_int() { x.floor() } else { x })
                    }
                    _ => {
                        let count = stat_lengths[axis][side].min(len) as usize;
                        statistic(mode, dtype, &lane[(lane.len() - count) * side..][..count])
                    }
                }
            };
            (-before..len + after).map(|at| element(at).cast(dtype)).collect()
        };
        whole = arrays::map_lanes(&whole, axis, (before + len + after) as usize, &mut extend);
    }

    let is_rounded = dtype.is_float()
        && (["linear_ramp", "mean", "median"].contains(&mode) || reflect_type == "odd");
    let peak =
        whole.iter().map(|x| x.complex().l1_norm()).filter(|x| x.is_finite()).fold(0.0, f64::max);
    let error = cx.bound(dtype) * if is_rounded { dtype.ulp(peak) } else { 0.0 };
    let mut targets = whole.mapv(|x| match mode {
        "empty" => Target::Any,
        "maximum" | "minimum" => Target::Equal(x),
        _ if is_rounded => Target::Near(x, error),
        _ => Target::Exact(x),
    });
    let middle = |each: ndarray::AxisDescription| {
        let before = widths[each.axis.0][0] as usize;
        (before..before + x.shape()[each.axis.0]).into()
    };
    targets.slice_each_axis_mut(middle).assign(&x.to_ndarray(Target::Exact));
    Ok(Expected::array(dtype, targets))
}

/// The element at any place, by one reflection after another.
fn mirrored(lane: &[Scalar], at: i64, repeats_edge: bool, is_odd: bool) -> Scalar {
    let (last, gap) = (lane.len() as i64 - 1, i64::from(repeats_edge));
    let (edge, image) = match at {
        _ if last == 0 => return lane[0],
        ..0 => (lane[0], -at - gap),
        _ if at > last => (lane[last as usize], 2 * last + gap - at),
        _ => return lane[at as usize],
    };
    match (edge, mirrored(lane, image, repeats_edge, is_odd)) {
        (_, image) if !is_odd => image,
        (Scalar::Int(edge), Scalar::Int(image)) => (2 * edge - image).into(),
        (edge, image) => (2.0 * edge.complex() - image.complex()).into(),
    }
}

fn statistic(mode: &str, dtype: DType, lane: &[Scalar]) -> Scalar {
    let mut sorted = lane.to_vec();
    if mode != "mean" {
        sorted.sort_by_key(|&x| order::rank(x));
    }
    let (len, last) = (lane.len(), sorted[lane.len() - 1]);
    let averaged = match mode {
        "mean" => lane,
        _ if last.is_nan() || mode == "maximum" => return last,
        "minimum" => return sorted[0],
        _ => &sorted[(len - 1) / 2..=len / 2],
    };
    let mean = averaged.iter().map(|x| x.complex()).sum::<C64>() / averaged.len() as f64;
    Scalar::from(mean).map_parts(|x| if dtype.is_int() { x.round_ties_even() } else { x })
}

fn table(rows: &[[i64; 2]]) -> HostArray {
    HostArray::new(DType::Int64, &[rows.len(), 2], rows.iter().flatten().copied())
}

/// Each mode with its keyword, for widths that go round an axis several times.
fn modes(g: &mut Cases) {
    let with_nan =
        samples::moderate(g, &[4, 5]).with(7, if g.dtype.is_float() { f64::NAN } else { 1.0 });
    let shapes = [[1, 2], [3, 4], [2, 19], [0, 2]].map(|shape| samples::moderate(g, &shape));
    for (x, is_finite) in shapes.into_iter().map(|x| (x, true)).chain([(with_nan, false)]) {
        for widths in
            [table(&[[1, 2], [3, 0]]), table(&[[0, 0], [11, 14]]), table(&[[7, 1], [0, 1]])]
        {
            let call = |mode: &str| g.call().arg(x.clone()).arg(widths.clone()).arg(mode);
            let sides = table(&[[1, 2], [3, 40]]);
            let mut calls = Vec::from_iter(["edge", "wrap"].map(call));
            calls.extend(with_each(call("constant"), "constant_values", [sides.clone()]));
            calls.extend(with_each(call("linear_ramp"), "end_values", [sides.clone()]));
            for mode in STATISTICS {
                calls.extend(with_each(call(mode), "stat_length", [sides.clone()]));
            }
            for mode in ["reflect", "symmetric"] {
                calls.extend(with_each(call(mode), "reflect_type", is_finite.then_some("odd")));
            }
            g.extend(calls);
        }
    }
}

fn arguments(g: &mut Cases) {
    let call = g.call().arg(samples::scattered(g, &[2, 3, 4]));
    let shapes: [&[usize]; 9] =
        [&[], &[1], &[2], &[3], &[1, 2], &[3, 1], &[3, 2], &[2, 2], &[1, 3, 2]];
    let arrays = shapes.map(|shape| g.array_of(DType::Int8, shape, Fill::Whole(0, 3)).into());
    for widths in arrays.into_iter().chain([Value::from(0), 2.into(), (-1).into(), 1.5.into()]) {
        g.push(call.clone().arg(widths.clone()));
        g.push(call.clone().arg(1).arg("maximum").kw("stat_length", widths));
    }
    for mode in COPYING.into_iter().chain(STATISTICS).chain(["linear_ramp", "fancy"]) {
        let call = call.clone().arg(1).arg(mode);
        g.extend(
            ["constant_values", "end_values", "stat_length"]
                .map(|name| call.clone().kw(name, 2))
                .into(),
        );
        g.extend(with_each(call, "reflect_type", ["even", "askew"]));
    }
}
