//! The frequencies of a transform's bins, and the shifts that centre them.

use crate::conformance::references::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    vec![
        frequencies("fft.fftfreq", false),
        frequencies("fft.rfftfreq", true),
        shift("fft.fftshift", false),
        shift("fft.ifftshift", true),
    ]
}

fn frequencies(name: &str, half: bool) -> Definition {
    let reference = move |cx: &Context, call: &Call| {
        let n = call.scalar("n").map_or(0, Scalar::int) as usize;
        let span = n as f64 * call.scalar("d").map_or(1.0, Scalar::real);
        let dtype = call.dtype("dtype").unwrap_or(cx.profile.default_real);
        let bound = cx.bound(dtype);
        Expected::from_fn(dtype, &[if half { n / 2 + 1 } else { n }], move |k| {
            let cycles = if half || 2 * k < n { k as f64 } else { k as f64 - n as f64 };
            Target::Ulps((cycles / span).into(), bound)
        })
    };
    let spacings = |g: &mut Cases, dtype: Option<DType>| {
        for n in TAILS.into_iter().chain([6, 10]) {
            let calls = with_each(g.call().arg(n).maybe("dtype", dtype), "d", [0.1, 3.0, -0.25]);
            g.extend(calls);
        }
    };
    define(name, move |cx, call| Ok(reference(cx, call)))
        .once("lengths", move |g| spacings(g, None))
        .cases("dtype-keyword", move |g| spacings(g, Some(g.dtype)))
        .once("device", |g| g.push(g.call().arg(4).kw("device", Value::Device)))
        .once("sizes", |g| g.push(g.call().arg(LARGE)))
}

fn shift(name: &str, inverse: bool) -> Definition {
    let reference = move |_: &Context, call: &Call| {
        let x = call.array(0);
        let axes = call.get("axes").map_or((0..x.ndim() as i64).collect(), Value::ints);
        let axes = axes::resolved(&axes, x.ndim()).ok_or_else(our_error)?;
        let shift = |axis: usize| x.shape()[axis] as i64 / if inverse { -2 } else { 2 };
        exactly(axes.into_iter().fold(x.clone(), |x, axis| arrays::rolled(&x, axis, shift(axis))))
    };
    let each = |g: &mut Cases, shape: &[usize], layouts: &[Layout]| {
        let tuples = [vec![1], vec![0, 2], vec![-1, 0, 1]].map(Value::from);
        let axes = (-3..4).map(Value::from).chain(tuples).chain([Value::None]);
        let calls = with_each(g.call().arg(g.array(shape, Fill::Awkward)), "axes", axes);
        calls.iter().for_each(|call| g.push_in(layouts, call));
    };
    define(name, reference)
        .cases("axes", move |g| {
            each(g, &[3, 4, 5], &[Layout::Contiguous]);
            each(g, &[4, 3, 3], &[Layout::Contiguous]);
        })
        .cases("empty", move |g| each(g, &[3, 0, 2], &[Layout::Contiguous]))
        .cases("layouts", move |g| each(g, &[2, 3, 5], &Layout::ALL[1..]))
        .cases("sizes", |g| {
            for length in TAILS.into_iter().chain([LARGE]) {
                g.push(g.call().arg(g.array(&[length], Fill::Awkward)));
            }
            if g.is_foremost() {
                g.push(g.call().arg(g.array(&sizes::BLOCK, Fill::Awkward)));
            }
        })
        .drawn(|cx| {
            let call = cx.call();
            strategies::array(cx.dtype, proptest::collection::vec(1..8usize, 1..4), Fill::Awkward)
                .prop_flat_map(|x| (strategies::axes(x.ndim()), Just(x)))
                .prop_map(move |(axes, x)| call.clone().arg(x).kw("axes", axes))
        })
}
