//! Norms of vectors and matrices.

use proptest::sample::select;

use super::families::Family;
use super::matrix::{Matrix, norm, singular_values};
use super::stack::Stack;
use crate::conformance::references::prelude::*;

const INF: f64 = f64::INFINITY;

pub(super) fn definitions() -> Vec<Definition> {
    let matrices =
        Family::Rectangular.checks(define("linalg.matrix_norm", matrix_norm), |call, _| {
            let numbers = [1, 2, -1, -2].map(Value::from).into_iter();
            let others = ["fro".into(), "nuc".into(), INF.into(), (-INF).into()];
            let mut calls = with_each(call, "ord", numbers.chain(others));
            calls.extend([0, 2].map(|place| calls[place].clone().kw("keepdims", true)));
            calls
        });
    let vectors = define("linalg.vector_norm", vector_norm)
        .cases("axes", axes)
        .cases("orders", |g| each_order(g, &[&[1], &[7], &[3, 4]], &[Layout::Contiguous]))
        .cases("empty", |g| each_order(g, &[&[0], &[0, 3], &[3, 0]], &[Layout::Contiguous]))
        .cases("layouts", |g| each_order(g, &[&[3, 4, 5]], &Layout::ALL[1..]))
        .cases("special-cases", special_cases)
        .cases("sizes", sizes)
        .drawn(strategy);
    vec![matrices, vectors]
}

fn matrix_norm(cx: &Context, call: &Call) -> Expectation {
    let x = Stack::new(cx, call.array(0))?;
    let (name, number) = (call.get("ord").and_then(Value::as_str), call.scalar("ord"));
    let number = number.map(Scalar::real);
    if number.is_some() && x.rows * x.columns == 0 {
        return Err(Expected::Open); // The largest or smallest of nothing.
    }
    let dtype = x.dtype.part();
    let target = |a: &Matrix| {
        let sums = |axis| a.mapv(C64::norm).sum_axis(Axis(axis)).to_vec();
        let candidates = match number.map(f64::abs) {
            Some(1.0) => sums(0),
            Some(2.0) => singular_values(a),
            Some(_) => sums(1),
            None if name == Some("nuc") => vec![singular_values(a).iter().sum()],
            None => vec![norm(a)],
        };
        let largest = candidates.iter().copied().fold(0.0, f64::max);
        let is_least = number.is_some_and(f64::is_sign_negative);
        let value = if is_least { candidates.into_iter().fold(INF, f64::min) } else { largest };
        bounds::near(dtype, value.into(), x.allowance * largest)
    };
    let kept: &[usize] = if call.flag("keepdims") == Some(true) { &[1, 1] } else { &[] };
    Ok(x.array(dtype, kept, x.map(target)))
}

fn vector_norm(cx: &Context, call: &Call) -> Expectation {
    // Unlike the reductions of the main namespace, it need not refuse an axis that is out of range.
    axes::several(call.get("axis"), call.array(0).ndim()).map_err(|_| our_error())?;
    let (dtype, order) =
        (call.array(0).dtype().part(), call.scalar("ord").map_or(2.0, Scalar::real));
    reduction::reference(call, dtype, &|terms| {
        if terms.is_empty() && !(0.0..INF).contains(&order) {
            return Err(Expected::Open);
        }
        let value = p_norm(&Vec::from_iter(terms.iter().map(|z| z.complex().norm())), order);
        if order == 0.0 || !value.is_finite() || value == 0.0 {
            return Ok(Target::Equal(value.into()));
        }
        let summing = bounds::allowance(cx, dtype, if order.is_finite() { terms.len() } else { 1 });
        let error = summing / order.abs().min(1.0) + bounds::rounding(dtype, value.ln().abs());
        Ok(bounds::near(dtype, value.into(), error * value))
    })
}

fn p_norm(moduli: &[f64], order: f64) -> f64 {
    let all = moduli.iter().copied();
    match order {
        0.0 => all.filter(|x| *x != 0.0).count() as f64,
        _ if moduli.iter().any(|x| x.is_nan()) => f64::NAN,
        INF => all.fold(0.0, f64::max),
        f64::NEG_INFINITY => all.fold(INF, f64::min),
        _ => RealSum::of(all.map(|x| x.powf(order))).powf(1.0 / order),
    }
}

fn orders() -> Vec<Value> {
    let fractional = [INF, -INF, 2.5, 0.5, -1.5].map(Value::from);
    [2, 1, 0, -1, -2, 3].map(Value::from).into_iter().chain(fractional).collect()
}

fn axes(g: &mut Cases) {
    let tuples = [vec![1], vec![0, 2], vec![-1, 0], vec![2, 0, 1], vec![0, -3]].map(Value::from);
    let call = g.call().arg(g.array(&[2, 3, 4], Fill::Moderate));
    for call in with_each(call, "axis", (-4..4).map(Value::from).chain(tuples).chain([Value::None]))
    {
        g.push(call.clone().kw("ord", 1));
        g.extend(with_each(call, "keepdims", [true]));
    }
    g.push(g.call().arg(g.array(&[], Fill::Moderate)));
}

fn each_order(g: &mut Cases, shapes: &[&[usize]], layouts: &[Layout]) {
    for shape in shapes {
        for call in with_each(g.call().arg(g.array(shape, Fill::Moderate)), "ord", orders()) {
            with_each(call, "axis", [-1]).iter().for_each(|call| g.push_in(layouts, call));
        }
    }
}

/// A zero, a NaN and an infinity at each place of a vector and its tail.
fn special_cases(g: &mut Cases) {
    for special in [0.0, f64::NAN, -INF] {
        let diagonal = (0..35 * 35).map(|i| if i % 36 == 0 { special } else { -2.0 });
        let call = g.call().arg(HostArray::new(g.dtype, &[35, 35], diagonal)).kw("axis", 1);
        g.extend(with_each(call, "ord", orders()));
    }
}

/// Whole numbers, whose sums stay exact however long they are.
fn sizes(g: &mut Cases) {
    for length in TAILS {
        let call = g.call().arg(g.array(&[length], Fill::Whole(-3, 3)));
        g.extend(with_each(call, "ord", [1.0, INF]));
    }
    g.push(g.call().arg(g.array(&[LARGE], Fill::Whole(-3, 3))));
    for axis in [0, 1] {
        g.push(g.call().arg(g.array(&[263, 521], Fill::Whole(-3, 3))).kw("axis", axis));
    }
}

fn strategy(cx: &Context) -> impl Strategy<Value = Call> + use<> {
    let call = cx.call();
    strategies::array(cx.dtype, strategies::shape(), Fill::Moderate)
        .prop_flat_map(|x| {
            (strategies::axes(x.ndim()), select(orders()), any::<Option<bool>>(), Just(x))
        })
        .prop_map(move |(axis, order, keepdims, x)| {
            call.clone().arg(x).kw("axis", axis).kw("ord", order).maybe("keepdims", keepdims)
        })
}
