//! The checks that every elementwise function gets.

use std::sync::Arc;

use proptest::sample::select;

use super::formulas::Formulas;
use super::operands::{self, columns, combinations, within_domain};
use crate::conformance::model::spec::ResultRule;
use crate::conformance::references::prelude::*;

type List = fn(&mut Cases, &Formulas);

const CHECKS: [(&str, List); 17] = [
    ("shapes", shapes),
    ("layouts", layouts),
    ("tails", tails),
    ("large", large),
    ("high-ranks", high_ranks),
    ("values", values),
    ("extremes", extremes),
    ("exhaustive", exhaustive),
    ("special-cases", special_cases),
    ("special-positions", special_positions),
    ("open-cases", open_cases),
    ("promotion", promotion),
    ("promotion-0d", promotion_0d),
    ("operators", operators),
    ("scalars", scalars),
    ("special-scalars", special_scalars),
    ("keywords", keywords),
];

pub(crate) fn definition(formulas: Formulas) -> Definition {
    let formulas = Arc::new(formulas);
    let shared = formulas.clone();
    let mut definition = Definition::new(formulas.spec, move |cx, call| shared.expected(cx, call));
    for (name, list) in CHECKS {
        let formulas = formulas.clone();
        definition = definition.cases(name, move |g| list(g, &formulas));
    }
    let shared = formulas.clone();
    definition
        .once("refusals", move |g| refusals(g, &shared))
        .drawn(move |cx| strategy(cx, formulas.clone()))
}

fn call_with(g: &Context, operands: impl IntoIterator<Item = HostArray>) -> Call {
    operands.into_iter().fold(g.call(), Call::arg)
}

/// A call on ordinary values, with a shape for each operand.
fn shaped(g: &Cases, ordinary: &[HostArray], shapes: [&[usize]; 3]) -> Call {
    call_with(g, ordinary.iter().zip(shapes).map(|(values, shape)| values.spread(shape)))
}

fn from_rows(g: &Cases, formulas: &Formulas, rows: &[Vec<Scalar>]) -> Call {
    within_domain(formulas, call_with(g, columns(&vec![g.dtype; formulas.arity()], rows)))
}

/// The forms that the function has for operands in this order.
fn forms(g: &Context, formulas: &Formulas, first_is_array: bool) -> Vec<Form> {
    let has_operator = g.spec.operator.is_some();
    let updates = first_is_array && formulas.arity() == 2 && g.spec.result == ResultRule::Promoted;
    let forms = [
        (Form::Function, true),
        (Form::Operator, has_operator),
        (Form::InPlace, has_operator && updates),
    ];
    forms.into_iter().filter(|(_, exists)| *exists).map(|(form, _)| form).collect()
}

fn push_forms(g: &mut Cases, formulas: &Formulas, call: Call) {
    let call = within_domain(formulas, call);
    for form in forms(g, formulas, call.args()[0].as_array().is_some()) {
        g.push(call.clone().in_form(form));
    }
}

fn shapes(g: &mut Cases, formulas: &Formulas) {
    let ordinary = operands::ordinary(formulas, g);
    for shape in [&[][..], &[0], &[2, 0, 3], &[1, 1], &[2, 3, 4], &[2, 1, 2, 1, 2, 3]] {
        g.push(shaped(g, &ordinary, [shape; 3]));
    }
    let pairs: [[&[usize]; 2]; 8] = [
        [&[], &[19]],
        [&[1], &[2, 3]],
        [&[3, 1], &[1, 4]],
        [&[4, 4], &[4]],
        [&[4, 4], &[4, 1]],
        [&[2, 1, 3], &[2, 1]],
        [&[0, 3], &[1, 3]],
        [&[37, 2], &[2]],
    ];
    for [a, b] in pairs.into_iter().filter(|_| formulas.arity() > 1) {
        g.push(shaped(g, &ordinary, [a, b, a]));
        g.push(shaped(g, &ordinary, [b, a, a]));
    }
}

fn layouts(g: &mut Cases, formulas: &Formulas) {
    let ordinary = operands::ordinary(formulas, g);
    for shape in [&[37][..], &[6, 6], &[2, 3, 5]] {
        let call = shaped(g, &ordinary, [shape; 3]);
        g.push_in(&Layout::ALL[1..], &call);
        for alone in (0..formulas.arity()).filter(|_| formulas.arity() > 1 && shape.len() == 2) {
            for &layout in &Layout::ALL[1..] {
                g.push(call.map_array(alone, |x| x.laid_out(layout)));
            }
        }
    }
}

fn tails(g: &mut Cases, formulas: &Formulas) {
    let ordinary = operands::ordinary(formulas, g);
    for length in TAILS.into_iter().chain([6, 10, 11, 12, 13, 14]) {
        g.push(shaped(g, &ordinary, [&[length]; 3]));
    }
}

fn large(g: &mut Cases, formulas: &Formulas) {
    let ordinary = operands::ordinary(formulas, g);
    g.push(shaped(g, &ordinary, [&[LARGE]; 3]));
    // Large enough for tiles, with one operand transposed and the others broadcast. Those have few
    // values, since each meets every value of the first.
    let mut pools: Vec<HostArray> = ordinary.iter().map(|x| x.narrowed(0, 0..7)).collect();
    pools[0] = ordinary[0].clone();
    let call = shaped(g, &pools, [&[277, 251], &[251], &[251]]);
    g.push(call.map_array(0, |x| x.laid_out(Layout::Transposed)));
    g.push_in(&[Layout::Reversed], &shaped(g, &ordinary, [&[69_527], &[], &[]]));
    if forms(g, formulas, true).contains(&Form::InPlace) {
        g.push(shaped(g, &ordinary, [&[263_299]; 3]).in_form(Form::InPlace));
    }
    if g.is_foremost() {
        // Broadcasting pairs each value with every other, so operands beyond the first have few.
        let pools = if formulas.arity() > 1 { &pools } else { &ordinary };
        g.push(shaped(g, pools, [&[521, 523]; 3]));
        g.push(shaped(g, pools, [&sizes::BLOCK; 3]));
    }
}

/// Operands that broadcast along every other axis, so that no two axes can be merged.
fn high_ranks(g: &mut Cases, formulas: &Formulas) {
    if !g.is_principal() {
        return;
    }
    let ordinary = operands::ordinary(formulas, g);
    let few: Vec<HostArray> = ordinary.iter().map(|x| x.narrowed(0, 0..7)).collect();
    for shape in sizes::HIGH_RANKS.into_iter().rev().take(if g.is_foremost() { 4 } else { 1 }) {
        let thin = Vec::from_iter(shape.iter().enumerate().map(|(i, &n)| [n, 1][i % 2]));
        push_forms(g, formulas, shaped(g, &few, [shape, &thin, shape]));
        g.push_in(&[Layout::Rotated], &shaped(g, &ordinary, [shape; 3]));
    }
}

fn seeded(g: &mut Cases, formulas: &Formulas, count: usize, value: impl Fn(&Cases) -> Scalar) {
    let count = if g.dtype.kind() == Kind::Complex { count / 16 } else { count };
    let row = |_| (0..formulas.arity()).map(|_| value(g)).collect();
    g.push(from_rows(g, formulas, &(0..count).map(row).collect::<Vec<_>>()));
}

fn values(g: &mut Cases, formulas: &Formulas) {
    let count = if g.dtype.is_float() { 4096 } else { 1024 };
    seeded(g, formulas, count, operands::searching);
}

/// All magnitudes, where intermediate results overflow and arguments need exact reduction.
fn extremes(g: &mut Cases, formulas: &Formulas) {
    if g.dtype.is_float() {
        seeded(g, formulas, 2048, |g| g.draw(Fill::Finite.of(g.dtype)));
    }
}

/// Every input, where there are at most 65,536.
fn exhaustive(g: &mut Cases, formulas: &Formulas) {
    let (size, arity) = (g.dtype.size(), formulas.arity());
    if size * arity <= 2 && g.dtype != DType::Bool {
        let count = 1 << (8 * size * arity);
        let operand = |position: usize| {
            let bytes = (0..count)
                .flat_map(|i: usize| i.to_le_bytes().into_iter().skip(position).take(size));
            HostArray::from_bytes(g.dtype, &[count], bytes.collect()).expect("one element for each")
        };
        g.push(within_domain(formulas, call_with(g, (0..arity).map(operand))));
    }
}

fn special_cases(g: &mut Cases, formulas: &Formulas) {
    let call = from_rows(g, formulas, &operands::special(g.dtype, formulas.arity()));
    push_forms(g, formulas, call);
}

/// Zeros, infinities and NaN in every lane, tail and short array, and far into a long one.
fn special_positions(g: &mut Cases, formulas: &Formulas) {
    if g.dtype.kind() != Kind::Real {
        return;
    }
    let ordinary = operands::ordinary(formulas, g);
    for special in [f64::NAN, -0.0, f64::INFINITY] {
        for position in 0..formulas.arity() {
            for (length, step) in [(1, 1), (3, 1), (71, 1), (71, 3), (4099, 2049)] {
                let plant = |x: &HostArray| {
                    (0..length).step_by(step).fold(x.clone(), |x, at| x.with(at, special))
                };
                let call = shaped(g, &ordinary, [&[length]; 3]);
                g.push(call.map_array(position, plant));
            }
        }
    }
}

/// The integers for which xparray has decided what the standard leaves open.
fn open_cases(g: &mut Cases, formulas: &Formulas) {
    if formulas.domain.is_some() && g.dtype.is_int() && g.profile.strict {
        let rows = operands::special(g.dtype, formulas.arity());
        let call = call_with(g, columns(&[g.dtype; 2], &rows));
        forms(g, formulas, true).into_iter().for_each(|form| g.push(call.clone().in_form(form)));
        for &scalar in landmarks(g.dtype) {
            g.push(
                g.call()
                    .arg(HostArray::vector(g.dtype, landmarks(g.dtype).to_vec()).cycled(&[67]))
                    .arg(scalar),
            );
        }
    }
}

/// Values that need all of a dtype's range and precision, and are otherwise unremarkable.
fn demanding(g: &Cases, dtype: DType) -> Vec<Scalar> {
    match dtype.is_float() {
        true => (0..5)
            .map(|_| g.draw(Fill::Moderate.of(dtype)))
            .chain([Scalar::Real(1.1).cast(dtype)])
            .collect(),
        false => landmarks(dtype).to_vec(),
    }
}

fn other_partners(g: &Cases, formulas: &Formulas) -> Vec<DType> {
    g.partners().into_iter().filter(|&other| other != g.dtype && formulas.promotes()).collect()
}

fn promotion(g: &mut Cases, formulas: &Formulas) {
    for other in other_partners(g, formulas) {
        let (own, theirs, arity) = (demanding(g, g.dtype), demanding(g, other), formulas.arity());
        let rows = combinations(&[&own[..], &theirs, &own][..arity]);
        push_forms(g, formulas, call_with(g, columns(&[g.dtype, other, g.dtype][..arity], &rows)));
    }
}

/// An array without axes promotes like any other, whatever its value.
fn promotion_0d(g: &mut Cases, formulas: &Formulas) {
    for other in other_partners(g, formulas) {
        let (x, y) =
            (HostArray::vector(g.dtype, demanding(g, g.dtype)), HostArray::new(other, &[], [1.1]));
        for call in beside(g, formulas, &x, y.into()) {
            push_forms(g, formulas, call);
        }
    }
}

fn operators(g: &mut Cases, formulas: &Formulas) {
    let ordinary = operands::ordinary(formulas, g);
    for form in forms(g, formulas, true).into_iter().skip(1) {
        let shapes: [[&[usize]; 2]; 5] =
            [[&[], &[]], [&[0], &[0]], [&[67], &[67]], [&[4, 5], &[5]], [&[4, 5], &[4, 1]]];
        for [a, b] in shapes {
            g.push(shaped(g, &ordinary, [a, b, b]).in_form(form));
        }
        g.push_in(Layout::DENSE, &shaped(g, &ordinary, [&[5, 5]; 3]).in_form(form));
    }
}

/// The calls on `x` with `other` in the place of each operand in turn, or as each limit.
fn beside(g: &Cases, formulas: &Formulas, x: &HostArray, other: Value) -> Vec<Call> {
    if g.spec.position("min").is_some() {
        return ["min", "max"].map(|limit| g.call().arg(x.clone()).kw(limit, other.clone())).into();
    }
    let operand = |is_other| if is_other { other.clone() } else { x.clone().into() };
    let at = |place| (0..formulas.arity()).map(|i| operand(i == place)).fold(g.call(), Call::arg);
    (0..formulas.arity()).rev().filter(|_| formulas.arity() > 1).map(at).collect()
}

fn push_beside(g: &mut Cases, formulas: &Formulas, x: &HostArray, scalar: Scalar) {
    for call in beside(g, formulas, x, scalar.into()) {
        push_forms(g, formulas, call);
    }
}

fn scalars(g: &mut Cases, formulas: &Formulas) {
    let values = demanding(g, g.dtype);
    let mut scalars = vec![values[1], values[values.len() - 2], values[values.len() - 1]];
    if g.dtype != DType::Bool {
        scalars.push(3.into());
    }
    if g.dtype.is_float() {
        scalars.push(0.1.into());
    }
    if g.dtype.is_float() && g.spec.allows(DType::Complex64) {
        scalars.push(C64::new(1.5, -0.25).into());
    }
    let x = HostArray::vector(g.dtype, values.into_iter().chain([Scalar::Real(0.1)])).cycled(&[35]);
    scalars.into_iter().for_each(|scalar| push_beside(g, formulas, &x, scalar));
}

/// Scalars that have special cases or tempt a library into a shortcut.
fn special_scalars(g: &mut Cases, formulas: &Formulas) {
    let x = HostArray::vector(g.dtype, landmarks(g.dtype).to_vec());
    let scalars: Vec<Scalar> = match g.dtype.kind() {
        Kind::Real => {
            let values =
                [0.0, -0.0, 1.0, -1.0, 2.0, 0.5, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
            values.map(Scalar::Real).to_vec()
        }
        Kind::Signed | Kind::Unsigned => landmarks(g.dtype).iter().copied().take(5).collect(),
        _ => Vec::new(),
    };
    scalars.into_iter().for_each(|scalar| push_beside(g, formulas, &x, scalar));
}

/// Each optional operand left out, `None`, and given by keyword.
fn keywords(g: &mut Cases, formulas: &Formulas) {
    if g.spec.position("min").is_none() {
        return;
    }
    let ordinary = operands::ordinary(formulas, g);
    let choices = |limit: &HostArray| [None, Some(Value::None), Some(limit.clone().into())];
    for min in choices(&ordinary[1]) {
        for max in choices(&ordinary[2]) {
            g.push(g.call().arg(ordinary[0].clone()).maybe("min", min.clone()).maybe("max", max));
        }
    }
    g.push(g.call().arg(ordinary[0].clone()).kw("min", 1).kw("max", 3));
}

/// Shapes that do not broadcast; and for strict subjects, every dtype and scalar that is undefined.
fn refusals(g: &mut Cases, formulas: &Formulas) {
    let arity = formulas.arity();
    let ones = |dtype, shape: &[usize]| HostArray::vector(dtype, [1]).cycled(shape);
    let usable = g.spec.dtypes().into_iter().rfind(|dtype| g.profile.dtypes.contains(dtype));
    if let Some(dtype) = usable.filter(|_| arity > 1) {
        let pairs: [[&[usize]; 2]; 3] = [[&[2], &[3]], [&[2, 3], &[3, 2]], [&[0], &[2]]];
        for [a, b] in pairs {
            push_forms(
                g,
                formulas,
                call_with(g, [a, b, b][..arity].iter().map(|x| ones(dtype, x))),
            );
        }
        if forms(g, formulas, true).contains(&Form::InPlace) {
            g.push(call_with(g, [ones(dtype, &[3]), ones(dtype, &[2, 3])]).in_form(Form::InPlace));
        }
    }
    if !g.profile.strict {
        return;
    }
    for &first in DType::ALL {
        for &second in if arity == 1 { &DType::ALL[..1] } else { DType::ALL } {
            g.push(call_with(g, [first, second, second][..arity].iter().map(|&x| ones(x, &[2]))));
        }
        let (least, greatest) = first.int_range();
        let outside =
            [least - 1, greatest + 1].map(Scalar::Int).into_iter().filter(|_| first.is_int());
        for scalar in outside.chain([true.into(), 1.into(), 1.5.into(), C64::I.into()]) {
            if arity == 2 {
                g.push(g.call().arg(ones(first, &[2])).arg(scalar));
                g.push(g.call().arg(scalar).arg(ones(first, &[2])));
            }
        }
    }
}

fn strategy(cx: &Context, formulas: Arc<Formulas>) -> BoxedStrategy<Call> {
    let (cx, arity) = (cx.clone(), formulas.arity());
    let mut others = if formulas.promotes() { cx.partners() } else { Vec::new() };
    others.retain(|dtype| cx.profile.dtypes.contains(dtype));
    others.extend(vec![cx.dtype; others.len() + 1]);
    // High-precision references are slow, so complex arrays stay short.
    let limit = if cx.dtype.kind() == Kind::Complex { 24 } else { usize::MAX };
    let shapes = strategies::broadcastable(arity).prop_filter("too large", move |shapes| {
        shapes.iter().all(|shape| shape.iter().product::<usize>() <= limit)
    });
    let first = cx.dtype;
    let arrays = (shapes, select(others)).prop_flat_map(move |(shapes, other)| {
        let dtypes = shapes.into_iter().zip([first, other, other]);
        dtypes
            .map(|(shape, dtype)| strategies::array(dtype, Just(shape), Fill::Awkward))
            .collect::<Vec<_>>()
    });
    let forms = select(forms(&cx, &formulas, true));
    (arrays, forms, 0..6usize, strategies::element(cx.dtype, Fill::Awkward), any::<bool>())
        .prop_map(move |(arrays, form, scalar_at, scalar, open)| {
            let mut call = call_with(&cx, arrays).in_form(form);
            match (form, arity, scalar_at) {
                (Form::Function | Form::Operator, 2, 4) => call.args[0] = scalar.into(),
                (_, 2.., 5) => call.args[1] = scalar.into(),
                _ => {}
            }
            if form == Form::InPlace && !Layout::DENSE.contains(&call.array(0).layout) {
                call.args[0] = call.array(0).laid_out(Layout::Contiguous).into();
            }
            if open && cx.profile.strict { call } else { within_domain(&formulas, call) }
        })
        .boxed()
}
