//! `extra.packbits` and `extra.unpackbits`.

use crate::conformance::references::prelude::*;

pub(super) fn packbits() -> Definition {
    ArrayCases::new(sparse, calls)
        .checks(define("extra.packbits", pack))
        .cases("whole-bytes", |g| ArrayCases::new(sparse, calls).at(g, &[&[16, 24], &[2053, 136]]))
        .once("arguments", arguments)
}

pub(super) fn unpackbits() -> Definition {
    ArrayCases::of(calls)
        .checks(define("extra.unpackbits", unpack))
        .cases("counts", counts)
        .cases("arguments", arguments)
}

/// Zeros among single bits, of which a narrower type would lose some.
fn sparse(g: &Cases, shape: &[usize]) -> HostArray {
    array_with(g.dtype, shape, || g.draw(0..2usize) as i128 * (1 << g.draw(0..8 * g.dtype.size())))
}

fn calls(g: &Cases, x: &HostArray) -> Vec<Call> {
    let each = |call: Call| match x.size() < 10_000 {
        true => with_each(call, "bitorder", ["little"]),
        false => vec![call.kw("bitorder", g.pick(&["big", "little"]))],
    };
    reduction::calls(g, x).into_iter().flat_map(each).collect()
}

/// Replaces each lane with one of `length(its own)`. `element` gets the lane, the place in the new
/// one, and the power of two for each of eight elements.
fn along_lanes(
    call: &Call,
    length: impl Fn(usize) -> Result<usize, Expected>,
    element: impl Fn(&dyn Fn(usize) -> i128, usize, &[i128; 8]) -> i128,
) -> Expectation {
    let powers = match call.get("bitorder").and_then(Value::as_str) {
        None | Some("big") => [128, 64, 32, 16, 8, 4, 2, 1],
        Some("little") => [1, 2, 4, 8, 16, 32, 64, 128],
        Some(_) => return Err(Expected::Refusal),
    };
    let (x, axis) = (call.array(0), integer(call, "axis"));
    let x = if axis.is_none() || x.ndim() == 0 { flat(x) } else { x.clone() };
    let axis = axes::one(axis.unwrap_or(0), x.ndim())?;
    let (old, inner) = (x.shape()[axis], x.shape()[axis + 1..].iter().product::<usize>());
    let new = length(old)?;
    let shape = arrays::with_length(x.shape(), axis, new);
    let elements = (0..shape.iter().product()).map(|at: usize| {
        let first = at / inner / new * old * inner + at % inner;
        let lane = |place: usize| if place < old { x.get(first + place * inner).int() } else { 0 };
        element(&lane, at / inner % new, &powers)
    });
    exactly(HostArray::new(DType::UInt8, &shape, elements))
}

fn pack(_: &Context, call: &Call) -> Expectation {
    if call.array(0).dtype().is_float() {
        return Err(Expected::Refusal);
    }
    along_lanes(
        call,
        |length| Ok(length.div_ceil(8)),
        |lane, place, powers| {
            (0..8).filter(|bit| lane(8 * place + bit) != 0).map(|bit| powers[bit]).sum()
        },
    )
}

fn unpack(_: &Context, call: &Call) -> Expectation {
    if call.array(0).dtype() != DType::UInt8 {
        return Err(Expected::Refusal);
    }
    let length = |bytes: usize| match integer(call, "count") {
        None => Ok(8 * bytes),
        Some(count @ 0..) => Ok(count as usize),
        Some(count) => usize::try_from(8 * bytes as i64 + count).map_err(|_| Expected::Refusal),
    };
    along_lanes(call, length, |lane, place, powers| lane(place / 8) / powers[place % 8] % 2)
}

fn counts(g: &mut Cases) {
    for shape in [&[2, 3][..], &[0, 2]] {
        for call in calls(g, &samples::awkward(g, shape)) {
            g.extend(with_each(
                call,
                "count",
                [-49, -24, -17, -16, -9, -1, 0, 1, 8, 13, 16, 25, 50],
            ));
        }
    }
}

fn arguments(g: &mut Cases) {
    for dtype in [DType::UInt8, DType::Int8, DType::Float32] {
        let call = g.call().arg(g.array_of(dtype, &[2, 9, 4], Fill::Awkward));
        axes::every_axis(g, &call);
        g.extend(with_each(call.arg(1), "bitorder", ["little", "middle"]));
    }
    axes::every_axis(g, &g.call().arg(samples::constant(DType::UInt8, &[], 5)));
}
