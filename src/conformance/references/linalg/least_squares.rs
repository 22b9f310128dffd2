//! `linalg.lstsq`, from a singular value decomposition by Jacobi's rotations.

use super::families::Family;
use super::matrix::{Matrix, adjoint, inner, norm};
use super::triangular::system_dtype;
use crate::conformance::references::prelude::*;

pub(crate) fn lstsq() -> Definition {
    let definition = define("linalg.lstsq", reference)
        .cases("shapes", shapes)
        .cases("layouts", layouts)
        .cases("tall", tall)
        .cases("rcond", cutoffs)
        .cases("range", range)
        .cases("promotion", promotion)
        .once("refusals", refusals);
    Family::Rectangular.with_structures(definition, |call, g| {
        let b = samples::moderate(g, &[call.array(0).shape()[0], 2]);
        with_each(call.arg(b), "rcond", [0.01])
    })
}

/// `a` is the sum of `value * left * rightᴴ` over such triples.
struct Triple {
    value: f64,
    left: Vec<C64>,
    right: Vec<C64>,
}

/// In descending order. Pairs of columns are rotated until all are orthogonal.
fn triples(a: &Matrix) -> Vec<Triple> {
    if a.nrows() < a.ncols() {
        let turned = |Triple { value, left, right }| Triple { value, left: right, right: left };
        return triples(&adjoint(a)).into_iter().map(turned).collect();
    }
    let n = a.ncols();
    let columns =
        |x: &Matrix| Vec::from_iter(x.columns().into_iter().map(|column| column.to_vec()));
    let (mut w, mut v) = (columns(a), columns(&Matrix::eye(n)));
    for _ in 0..60 {
        let mut is_done = true;
        for (i, j) in (0..n).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let (first, second, overlap) = (norm(&w[i]), norm(&w[j]), inner(&w[i], &w[j]));
            if overlap.norm() <= 2.0 * f64::EPSILON * first * second || first.min(second) < 1e-100 {
                continue;
            }
            is_done = false;
            let angle = (2.0 * overlap.norm() / ((first - second) * (first + second))).atan() / 2.0;
            let (sine, cosine) = (overlap / overlap.norm() * angle.sin(), angle.cos());
            for [x, y] in [&mut w, &mut v].map(|all| all.get_disjoint_mut([i, j]).expect("i < j")) {
                for (x, y) in x.iter_mut().zip(y) {
                    (*x, *y) = (*x * cosine + *y * sine.conj(), *y * cosine - *x * sine);
                }
            }
        }
        if is_done {
            break;
        }
    }
    let triple = |(column, right): (Vec<C64>, _)| {
        let value = norm(&column);
        Triple { value, left: column.iter().map(|z| z / value).collect(), right }
    };
    let mut triples = Vec::from_iter(w.into_iter().zip(v).map(triple));
    triples.sort_by(|a, b| b.value.total_cmp(&a.value));
    triples
}

/// A matrix of `rows` whose parts are at most about 1, and the power of two that was taken out.
fn normalised(x: &HostArray, rows: usize) -> (Matrix, f64) {
    let columns = x.shape().get(1).copied().unwrap_or(1);
    let peak = x.iter().map(|z| z.complex().re.abs().max(z.complex().im.abs())).fold(0.0, f64::max);
    let scale = if peak > 0.0 { peak.log2().floor().min(1023.0).exp2() } else { 1.0 };
    (
        Matrix::from_shape_fn((rows, columns), |(i, j)| x.get(i * columns + j).complex() / scale),
        scale,
    )
}

fn reference(cx: &Context, call: &Call) -> Expectation {
    let (dtype, a, b) = (system_dtype(call)?, call.array(0), call.array(1));
    let (&[m, n], &[rows] | &[rows, _]) = (a.shape(), b.shape()) else {
        return Err(Expected::Refusal);
    };
    let rcond = call.scalar("rcond").map_or(f64::EPSILON * m.max(n) as f64, Scalar::real);
    if rows != m || rcond.is_nan() || !a.iter().all(Scalar::is_finite) {
        return Err(Expected::Refusal);
    }
    let rcond = if 0.0 < rcond && rcond < 1.0 { rcond } else { f64::EPSILON / 2.0 };
    let x_shape = [&[n], &b.shape()[1..]].concat();
    let ((a, a_scale), (b, b_scale)) = (normalised(a, m), normalised(b, m));
    let triples = triples(&a);
    let value = |place: usize| triples.get(place).map_or(0.0, |triple| triple.value);
    let count = |share: f64| triples.iter().filter(|t| t.value > share * value(0)).count();
    // Rounding cannot blur the values of a diagonal matrix.
    let is_diagonal = a.indexed_iter().all(|((i, j), &z)| i == j || z == C64::ZERO);
    let noise = if is_diagonal { 0.0 } else { 2.0 * f64::EPSILON };
    let rank = count(1.1 * rcond + noise);
    if rank != count(rcond / 1.1 - noise) {
        return Err(Expected::Open);
    }

    let mut x = Matrix::zeros((n, b.ncols()));
    for (Triple { value, left, right }, j) in
        triples[..rank].iter().flat_map(|t| (0..b.ncols()).map(move |j| (t, j)))
    {
        x.column_mut(j).scaled_add(inner(left, b.column(j)) / value, &ndarray::aview1(right));
    }
    let misfit = &b - &a.dot(&x);
    let error = bounds::allowance(cx, DType::Float64, m.max(n));
    let least = if rank == 0 { f64::INFINITY } else { value(rank - 1) };
    let condition = value(0) / (least - value(rank));
    let sizes = |j: usize| [&x, &misfit, &b].map(|matrix| norm(matrix.column(j)));
    let near = |dtype: DType, value: C64, distance: f64| match value.norm() + distance {
        size if size > dtype.largest() => Target::Any,
        size => bounds::near(dtype, value, distance + dtype.eps() * size),
    };
    let solutions = x.indexed_iter().map(|((_, j), z)| {
        let ([x, misfit, b], scale) = (sizes(j), b_scale / a_scale);
        near(dtype, z * scale, error * (condition * (x + misfit / least) + b / least) * scale)
    });
    let residuals = (0..b.ncols()).filter(|_| rank == n && m > n).map(|j| {
        let [x, misfit, b] = sizes(j).map(|size| size * b_scale);
        let slack = error * (value(0) * x + b + condition * misfit);
        near(dtype.part(), misfit.powi(2).into(), slack * (2.0 * misfit + slack))
    });
    let values = triples
        .iter()
        .map(|t| near(dtype.part(), (t.value * a_scale).into(), error * value(0) * a_scale));
    let vector = |targets: Vec<Target>| {
        Expected::array(dtype.part(), ndarray::Array1::from(targets).into_dyn())
    };
    let solutions = Vec::from_iter(solutions);
    Ok(Expected::Record(vec![
        ("x", Expected::from_fn(dtype, &x_shape, move |at| solutions[at].clone())),
        ("residuals", vector(residuals.collect())),
        ("rank", Expected::exactly(rank)),
        ("s", vector(values.collect())),
    ]))
}

/// With a vector, and with a matrix of right-hand sides.
fn calls(g: &Cases, a: &HostArray) -> Vec<Call> {
    let m = a.shape()[0];
    [&[m][..], &[m, 3]].map(|b| g.call().arg(a.clone()).arg(samples::moderate(g, b))).into()
}

fn with_values(g: &Cases, shape: [usize; 2], values: &[f64]) -> HostArray {
    HostArray::from_ndarray(g.dtype, &Family::Rectangular.matrix(g, shape, values))
}

fn shapes(g: &mut Cases) {
    for shape in
        [[1, 1], [4, 1], [1, 4], [3, 3], [7, 3], [3, 7], [35, 18], [18, 35], [0, 2], [3, 0], [0, 0]]
    {
        g.extend(calls(g, &Family::Rectangular.stack(g, &shape)));
        g.extend(calls(g, &samples::constant(g.dtype, &shape, 0)));
    }
    g.push(g.call().arg(samples::moderate(g, &[3, 2])).arg(samples::moderate(g, &[3, 0])));
}

fn layouts(g: &mut Cases) {
    for call in calls(g, &Family::Rectangular.stack(g, &[6, 4])) {
        g.push_in(&Layout::ALL[1..], &call.kw("rcond", 1e-3));
    }
}

/// Rows that are all alike; and several bands of rows with some left over, of full rank and not.
fn tall(g: &mut Cases) {
    let [a, b] =
        [(-1.6645343405005004, 0.7761826841546124), (1.8827618217756372, 2.336333962397924)]
            .map(|(re, im)| HostArray::new(g.dtype, &[21_440, 1], vec![C64::new(re, im); 21_440]));
    g.push(g.call().arg(a).arg(b));
    if g.is_principal() {
        g.extend(calls(g, &samples::moderate(g, &[40_009, 2])));
        let call = calls(g, &with_values(g, [9001, 9], &[1.0, 0.5, 0.1, 1e-4])).remove(0);
        g.push(call.kw("rcond", 1e-2));
    }
}

/// Cutoffs between the singular values, and values on each side of the defaults.
fn cutoffs(g: &mut Cases) {
    for (shape, scale) in [([4, 4], 1.0), ([6, 4], 100.0), ([4, 5], 0.01)] {
        for call in
            calls(g, &with_values(g, shape, &[1.0, 0.2, 0.02, 0.0].map(|value| value * scale)))
        {
            g.extend([0.5, 0.07, 0.005].map(|rcond| call.clone().arg(rcond)).into());
        }
    }
    for least in [100.0, 16.0, 0.25].map(|multiple| multiple * f64::EPSILON) {
        let a = samples::constant(g.dtype, &[48, 2], 0).with(0, 1).with(3, least);
        g.extend(with_each(calls(g, &a).remove(0), "rcond", [-1.0, 0.0, 1e-30, 1.0]));
    }
}

/// Systems with an exact solution that normal equations would lose, and the ends of the range.
fn range(g: &mut Cases) {
    if g.dtype.is_standard() {
        let a = Family::Rectangular.matrix(g, [40, 5], &[1.0, 1e-2, 1e-5, 1e-8, 1e-11]);
        let [a, b] =
            [&a, &a.dot(&Matrix::ones((5, 1)))].map(|x| HostArray::from_ndarray(g.dtype, x));
        g.push(g.call().arg(a).arg(b));
    }
    let ends = [g.dtype.largest() / 4.0, 1.0, g.dtype.smallest_normal()];
    for scales in ends.into_iter().flat_map(|a| [[a, a], [a, a.sqrt()]]) {
        let [a, b] = [([40, 3], scales[0]), ([40, 2], scales[1])].map(|(shape, scale)| {
            let drawn = g.array(&shape, Fill::Uniform(-1.0, 1.0));
            HostArray::new(g.dtype, &shape, drawn.iter().map(|z| z.complex() * scale))
        });
        g.push(g.call().arg(a).arg(b));
    }
}

fn promotion(g: &mut Cases) {
    for &other in DType::ALL {
        let [a, b] = [&[9, 2][..], &[9]].map(|shape| g.array_of(other, shape, Fill::Whole(0, 3)));
        g.push(g.call().arg(samples::moderate(g, &[9, 2])).arg(b));
        g.push(g.call().arg(a).arg(samples::moderate(g, &[9])));
    }
}

fn refusals(g: &mut Cases) {
    let shapes: [[&[usize]; 2]; 5] =
        [[&[3], &[3]], [&[2, 3, 2], &[3]], [&[3, 2], &[]], [&[3, 2], &[2]], [&[3, 2], &[3, 1, 1]]];
    for [a, b] in shapes {
        g.push(g.call().arg(samples::moderate(g, a)).arg(samples::moderate(g, b)));
    }
    let a = samples::moderate(g, &[3, 2]);
    g.push(calls(g, &a).remove(0).arg(f64::NAN));
    for broken in [f64::NAN, f64::INFINITY] {
        g.extend(calls(g, &a.with(3, broken)));
    }
}
