//! Operand values for the elementwise cases.

use std::f64::consts::FRAC_PI_2;

use super::formulas::Formulas;
use crate::conformance::model::power_of_two;
use crate::conformance::model::spec::ResultRule;
use crate::conformance::references::prelude::*;
use crate::conformance::runner::search::fixed_generator;

/// One array for each operand, from the operands of each element.
pub(super) fn columns(dtypes: &[DType], rows: &[Vec<Scalar>]) -> Vec<HostArray> {
    let column =
        |(i, &dtype)| HostArray::vector(dtype, rows.iter().map(|row: &Vec<Scalar>| row[i]));
    dtypes.iter().enumerate().map(column).collect()
}

/// Every combination of one value from each list.
pub(super) fn combinations(lists: &[&[Scalar]]) -> Vec<Vec<Scalar>> {
    lists.iter().fold(vec![Vec::new()], |rows, list| {
        rows.iter().flat_map(|row| list.iter().map(|&x| [&row[..], &[x]].concat())).collect()
    })
}

/// Every combination of landmarks, or of the leading ones where there would be too many.
pub(super) fn special(dtype: DType, arity: usize) -> Vec<Vec<Scalar>> {
    let mut values = landmarks(dtype).to_vec();
    match (arity, dtype.kind()) {
        (2.., Kind::Complex) => {
            let is_plain = |x: f64| ![0.5, 2.0].contains(&x.abs());
            values.retain(|z| is_plain(z.complex().re) && is_plain(z.complex().im));
        }
        (3.., Kind::Real) => values.truncate(12),
        (3.., _) if values.len() > 11 => drop(values.drain(4..values.len() - 7)),
        _ => {}
    }
    combinations(&vec![&values[..]; arity])
}

const ORDINARY: usize = 251;

/// A pool of elements with unremarkable operands and telling results, so that the checks of
/// layouts and sizes fail only for faults of their own kind. They are the same for every seed and
/// check, which lets slow references be remembered.
pub(super) fn ordinary(formulas: &Formulas, cx: &Context) -> Vec<HostArray> {
    let (dtype, g) = (cx.dtype, Cases::new(cx, fixed_generator()));
    let is_predicate = cx.spec.result == ResultRule::Bool;
    let row = || -> Vec<Scalar> {
        let mut row: Vec<Scalar> =
            (0..formulas.arity()).map(|_| g.draw(Fill::Moderate.of(dtype))).collect();
        if is_predicate && g.draw(any::<bool>()) {
            let non_finite = g.pick(&[f64::NAN, f64::INFINITY]);
            row[0] = row.get(1).copied().unwrap_or(Scalar::Real(non_finite).cast(dtype));
        }
        row.iter().enumerate().map(|(position, &x)| defined(formulas, position, dtype, x)).collect()
    };
    let is_telling = |row: &Vec<Scalar>| match formulas.target(cx, dtype, row) {
        Target::Exact(x) | Target::Ulps(x, _) => !x.is_nan(),
        target => !matches!(target, Target::Any),
    };
    let telling = |_| std::iter::repeat_with(row).take(50).find(is_telling).unwrap_or_else(row);
    columns(&vec![dtype; formulas.arity()], &(0..ORDINARY).map(telling).collect::<Vec<_>>())
}

fn defined(formulas: &Formulas, position: usize, dtype: DType, x: Scalar) -> Scalar {
    match (formulas.domain, x) {
        (Some(domain), Scalar::Int(x)) if dtype.is_int() => domain(position, dtype, x).into(),
        _ => x,
    }
}

/// The call with its integers moved to where the standard defines the function.
pub(super) fn within_domain(formulas: &Formulas, mut call: Call) -> Call {
    let dtype = promoted(call.args()).filter(|dtype| dtype.is_int() && formulas.domain.is_some());
    let Some(dtype) = dtype else { return call };
    for (position, arg) in call.args.iter_mut().enumerate() {
        let defined = |x| defined(formulas, position, dtype, x);
        match arg {
            Value::Scalar(x) => *x = defined(*x),
            Value::Array(x) => {
                *x = HostArray::new(x.dtype(), x.shape(), x.iter().map(defined)).laid_out(x.layout);
            }
            _ => {}
        }
    }
    call
}

/// A value from one of the regions where approximations go wrong.
pub(super) fn searching(g: &Cases) -> Scalar {
    let dtype = g.dtype;
    let real = || {
        let within = |size: f64| size * (2.0 * g.fraction() - 1.0);
        let scale = |limit: usize| power_of_two(g.draw(0..limit) as i32);
        match g.draw(0..10usize) {
            0 | 1 => within(1.0),
            2 => within(4.0),
            3 => within(30.0),
            4 => within(1.02 * dtype.largest().ln()),
            5 => within(1.0) / scale(60),
            6 => g.pick(&[-1.0, 1.0]) + within(1.0) / scale(dtype.format().0 as usize),
            7 => within(scale(40)).round() * FRAC_PI_2,
            8 => within(scale(12)).round() / 2.0,
            _ => within(scale(30)),
        }
    };
    match dtype.kind() {
        Kind::Real => Scalar::Real(real()).cast(dtype),
        Kind::Complex => Scalar::Complex(C64::new(real(), real())).cast(dtype),
        _ => g.draw(Fill::Awkward.of(dtype)),
    }
}
