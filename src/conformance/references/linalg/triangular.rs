//! `linalg.solve_triangular`, judged by its residual.

use super::matrix::{distance, norm};
use super::stack::Stack;
use crate::conformance::references::prelude::*;

pub(crate) fn solve_triangular() -> Definition {
    define("linalg.solve_triangular", reference)
        .cases("shapes", |g| each(g, SHAPES, &[Layout::Contiguous]))
        .cases("layouts", |g| each(g, &[(&[2, 9, 9], &[9, 2])], &Layout::ALL[1..]))
        .cases("large", large)
        .cases("singular", singular)
        .cases("promotion", promotion)
        .once("arguments", arguments)
}

/// Both operands' dtype, in which integers count as `float64`.
pub(super) fn system_dtype(call: &Call) -> Result<DType, Expected> {
    let floating = |x: &HostArray| if x.dtype().is_float() { x.dtype() } else { DType::Float64 };
    promoted(&[0, 1].map(|at| floating(call.array(at)).into())).ok_or(Expected::Refusal)
}

/// The matrices that the keywords describe.
fn meant(call: &Call, dtype: DType, n: usize) -> Result<HostArray, Expected> {
    let spelled = call.get("trans").map(|trans| match trans.as_str() {
        Some(letter) => ["N", "T", "C"].iter().position(|&own| own == letter),
        None => usize::try_from(trans.ints()[0]).ok().filter(|&number| number < 3),
    });
    let trans = spelled.unwrap_or(Some(0)).ok_or(Expected::Refusal)?;
    let [is_lower, is_unit] = ["lower", "unit_diagonal"].map(|name| call.flag(name) == Some(true));
    let a = call.array(0);
    let elements = (0..a.size()).map(|at| {
        let (i, j) = if trans == 0 { (at / n % n, at % n) } else { (at % n, at / n % n) };
        let given = a.get(at / (n * n) * n * n + i * n + j).complex();
        match i == j {
            true if is_unit => C64::ONE,
            false if is_lower != (i > j) => C64::ZERO,
            _ if trans == 2 => given.conj(),
            _ => given,
        }
    });
    Ok(HostArray::new(dtype, a.shape(), elements))
}

fn reference(cx: &Context, call: &Call) -> Expectation {
    let (dtype, b) = (system_dtype(call)?, call.array(1));
    let &[ref a_batch @ .., n, columns] = call.array(0).shape() else {
        return Err(Expected::Refusal);
    };
    let (b_batch, b_core) = b.shape().split_at(b.ndim().saturating_sub(2));
    let fits = n == columns && b_core.first() == Some(&n);
    let batch = broadcast_shapes([a_batch, b_batch]).filter(|_| fits).ok_or(Expected::Refusal)?;
    let a = Stack::square(cx, &meant(call, dtype, n)?.broadcast(&[&batch[..], &[n, n]].concat()))?;
    if a.any(|a| a.diag().iter().any(|&pivot| pivot == C64::ZERO)) {
        return Err(Expected::Refusal);
    }
    if !b.iter().all(Scalar::is_finite) {
        return Err(Expected::Open);
    }
    let form = a.shaped(dtype, b_core);
    Ok(a.judge(form, vec![b.broadcast(&[&batch, b_core].concat())], |bound, a, parts| {
        let (b, x) = (parts[0], parts[1]);
        let [sizes, unknowns] = [a, x].map(|matrix| matrix.mapv(|z| C64::from(z.norm())));
        bound.check("|A X - B|", distance(&a.dot(x), b), norm(&sizes.dot(&unknowns)))
    }))
}

/// A stack with a dominant diagonal, and NaN wherever nothing may be read.
fn triangles(g: &Cases, shape: &[usize], is_lower: bool, is_unit: bool) -> HostArray {
    let (n, drawn) = (shape[shape.len() - 1], g.array(shape, Fill::Uniform(-1.0, 1.0)));
    let elements = drawn.iter().enumerate().map(|(at, x)| match (at / n % n, at % n) {
        (i, j) if i == j && !is_unit => x.complex() + g.pick(&[-2.0, 2.0]),
        (i, j) if i != j && is_lower == (i > j) => x.complex() / (n as f64).sqrt(),
        _ => f64::NAN.into(),
    });
    HostArray::new(g.dtype, shape, elements)
}

/// The shapes of `a` and `b`.
type Shapes = (&'static [usize], &'static [usize]);

const SHAPES: &[Shapes] = &[
    (&[1, 1], &[1]),
    (&[3, 3], &[3]),
    (&[19, 19], &[19, 3]),
    (&[2, 3, 3], &[3]),
    (&[3, 3], &[2, 3, 4]),
    (&[2, 1, 3, 3], &[4, 3, 2]),
    (&[2, 33, 33], &[33, 9]),
    (&[0, 0], &[0]),
    (&[0, 3, 3], &[3]),
    (&[3, 3], &[3, 0]),
    (&[3, 3], &[4]),
    (&[3, 3], &[]),
    (&[2, 3], &[2]),
    (&[3], &[3]),
    (&[2, 3, 3], &[3, 3, 1]),
];

/// With every choice of the keywords.
fn each(g: &mut Cases, shapes: &[Shapes], layouts: &[Layout]) {
    for (a, b) in shapes {
        for choice in 0..12 {
            let (trans, is_lower, is_unit) = (choice / 4, choice % 2 == 1, choice % 4 > 1);
            let call =
                g.call().arg(triangles(g, a, is_lower, is_unit)).arg(samples::moderate(g, b));
            g.push_in(layouts, &call.arg(trans).kw("lower", is_lower).kw("unit_diagonal", is_unit));
        }
    }
}

fn large(g: &mut Cases) {
    let shapes: [Shapes; 4] = [
        (&[263, 263], &[263]),
        (&[137, 137], &[137, 67]),
        (&[9001, 4, 4], &[4]),
        (&[4, 4], &[4, 20_011]),
    ];
    for (a, b) in shapes.into_iter().filter(|_| g.is_principal()).collect::<Vec<_>>() {
        let call = g.call().arg(triangles(g, a, true, false)).arg(samples::moderate(g, b));
        g.extend(with_each(call.kw("lower", true), "trans", ["C"]));
    }
}

/// A zero on one diagonal of a stack, and a pivot whose reciprocal overflows.
fn singular(g: &mut Cases) {
    for (n, columns) in [(3, 1), (33, 9)] {
        let a = triangles(g, &[2, n, n], false, false);
        let call = g.call().arg(a.with(n * n + n + 1, 0)).arg(samples::moderate(g, &[n, columns]));
        g.extend(with_each(call, "unit_diagonal", [true]));
        let b = samples::moderate(g, &[n, columns]);
        let b = (0..columns).fold(b, |b, column| b.with((n - 1) * columns + column, 0));
        g.push(g.call().arg(a.with(n * n - 1, g.dtype.smallest_subnormal())).arg(b));
    }
}

fn promotion(g: &mut Cases) {
    for &other in DType::ALL {
        let [a, b] = [&[3, 3][..], &[3]].map(|shape| g.array_of(other, shape, Fill::Whole(1, 3)));
        g.push(g.call().arg(triangles(g, &[3, 3], false, false)).arg(b));
        g.push(g.call().arg(a).arg(samples::moderate(g, &[3])));
    }
}

fn arguments(g: &mut Cases) {
    let call = g.call().arg(triangles(g, &[3, 3], false, false)).arg(samples::moderate(g, &[3]));
    g.extend(with_each(call.clone(), "trans", ["N", "T", "C", "H"]));
    g.extend(with_each(call, "trans", [-1, 3]));
}
