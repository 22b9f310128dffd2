//! `extra.split`, `extra.array_split`, `extra.diag` and `extra.kron`.

use ndarray::{Dimension, IxDyn};

use crate::conformance::references::prelude::*;

pub(super) fn split(name: &'static str) -> Definition {
    let calls: Calls = |g, x| {
        let along = |(axis, signed): (usize, i64)| {
            let (call, third) = (g.call().arg(x.clone()), x.shape()[axis] as i64 / 3);
            [call.clone().arg(2).arg(signed), call.arg(vec![third, -1]).arg(signed)]
        };
        axes::each_axis(x).flat_map(along).collect()
    };
    ArrayCases::of(calls).checks(define(name, parts)).once("arguments", |g| {
        let call = g.call().arg(samples::scattered(g, &[6, 4, 5]));
        let lists: [&[i64]; 5] = [&[], &[0], &[2, 2, 9], &[4, 1, 3], &[-9, -2, i64::MAX]];
        for sections in lists.map(Value::from).into_iter().chain((-1..8).map(Value::from)) {
            g.push(call.clone().arg(sections.clone()));
            axes::every_axis(g, &call.clone().arg(sections));
        }
        g.push(g.call().arg(samples::scattered(g, &[])).arg(1));
    })
}

fn parts(cx: &Context, call: &Call) -> Expectation {
    let x = call.array(0);
    let axis = axes::one(integer(call, "axis").unwrap_or(0), x.ndim())?;
    let len = x.shape()[axis] as i64;
    let mut places = 0..len as usize;
    let groups: Vec<Vec<usize>> = match (&call.args()[1], call.args()[1].ints()) {
        (Value::Scalar(_), count) => {
            let count = count[0];
            if count < 1 || cx.spec.name == "extra.split" && len % count != 0 {
                return Err(Expected::Refusal);
            }
            // As many as each would get if the elements were dealt out like cards.
            let dealt = |part| (part..len).step_by(count as usize).count();
            (0..count).map(|part| places.by_ref().take(dealt(part)).collect()).collect()
        }
        (_, indices) => {
            let from_start = indices.into_iter().map(|at| if at < 0 { at + len } else { at });
            let cuts = Vec::from_iter([0].into_iter().chain(from_start).chain([len]));
            let between = |cut: &[i64]| {
                places.clone().filter(|&at| (cut[0]..cut[1]).contains(&(at as i64))).collect()
            };
            cuts.windows(2).map(between).collect()
        }
    };
    exactly(Vec::from_iter(groups.iter().map(|group| arrays::selected(x, axis, group))))
}

pub(super) fn diag() -> Definition {
    let calls: Calls = |g, x| match x.shape() {
        &[len] if len >= 1000 => vec![],
        _ => with_each(g.call().arg(x.clone()), "k", [-2, 1]),
    };
    ArrayCases::of(calls).checks(define("extra.diag", diagonal)).once("arguments", |g| {
        for shape in [&[3][..], &[3, 5], &[5, 3]] {
            g.extend(with_each(
                g.call().arg(samples::scattered(g, shape)),
                "k",
                (-6..=6).chain([i64::MIN, i64::MAX]),
            ));
        }
    })
}

fn diagonal(_: &Context, call: &Call) -> Expectation {
    let (v, k) = (call.array(0), i128::from(integer(call, "k").unwrap_or(0)));
    let is_on = |at: &IxDyn| at[1] as i128 - at[0] as i128 == k;
    match *v.shape() {
        [len] if k.abs() < 1 << 32 => {
            let side = len + k.unsigned_abs() as usize;
            let element = |at: IxDyn| if is_on(&at) { v.bits_at(at[0].min(at[1])) } else { 0 };
            exactly(HostArray::from_bits(v.dtype(), &ArrayD::from_shape_fn(vec![side; 2], element)))
        }
        [_, _] => {
            let places = ndarray::indices(v.shape()).into_iter().enumerate();
            let places = Vec::from_iter(places.filter(|(_, at)| is_on(at)).map(|(place, _)| place));
            exactly(v.gather(&[places.len()], places))
        }
        _ => Err(Expected::Refusal),
    }
}

pub(super) fn kron() -> Definition {
    let calls: Calls = |g, x| match x.size() {
        10_000.. => vec![g.call().arg(samples::moderate(g, &[2])).arg(x.clone())],
        _ => {
            let other = samples::moderate(g, &[2, 3]);
            vec![g.call().arg(x.clone()).arg(other.clone()), g.call().arg(other).arg(x.clone())]
        }
    };
    let cases = ArrayCases::new(samples::moderate, calls);
    cases.checks(define("extra.kron", blocks)).cases("operands", |g| {
        let call = g.call().arg(samples::moderate(g, &[2, 3]));
        let standard =
            DType::ALL.iter().filter(|dtype| dtype.is_standard() && g.dtype.is_standard());
        let arrays = standard.map(|&dtype| g.array_of(dtype, &[2], Fill::Moderate).into());
        let deep = samples::moderate(g, &[&[2][..], &[1; 38], &[3]].concat());
        let others = [Value::from(3), deep.into()];
        g.extend(arrays.chain(others).map(|b| call.clone().arg(b)).collect());
    })
}

fn blocks(cx: &Context, call: &Call) -> Expectation {
    let dtype = common_dtype(cx, call.args())?;
    let [a, b] = [0, 1].map(|place| arrays::operand(&call.args()[place], dtype));
    let rank = a.ndim().max(b.ndim());
    let [a, b] =
        [a, b].map(|x| reshaped(&x, &[&vec![1; rank - x.ndim()], x.shape()].concat()).scalars());
    let shape = Vec::from_iter(a.shape().iter().zip(b.shape()).map(|(a, b)| a * b));
    let element = |at: IxDyn| {
        let (mut block, mut within) = (at.clone(), at);
        for (axis, len) in b.shape().iter().enumerate() {
            block.slice_mut()[axis] /= len;
            within.slice_mut()[axis] %= len;
        }
        let (a, b) = (a[block], b[within]);
        match dtype.kind() {
            Kind::Real => Target::Exact((a.real() * b.real()).into()),
            Kind::Complex if (a.complex() * b.complex()).l1_norm() < dtype.largest() / 2.0 => {
                Target::Ulps((a.complex() * b.complex()).into(), cx.bound(dtype))
            }
            Kind::Complex => Target::Any,
            _ => Target::Exact(a.int().wrapping_mul(b.int()).into()),
        }
    };
    Ok(Expected::array(dtype, ArrayD::from_shape_fn(shape, element)))
}
