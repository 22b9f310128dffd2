//! Factorisations, judged by their defining identities, and the values that they give.

use ndarray::s;

use super::families::{Family, no_variants};
use super::matrix::{
    Matrix, adjoint, balanced, distance, eigenvalues, is_hermitian, norm, scaled_columns,
    singular_values,
};
use super::stack::{ErrorLimit, Stack};
use crate::conformance::references::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    vec![
        Family::PositiveDefinite.checks(define("linalg.cholesky", cholesky), |call, _| {
            with_each(call, "upper", [true, false])
        }),
        Family::Rectangular.checks_at_scale(define("linalg.qr", qr), |call, _| {
            with_each(call, "mode", ["complete", "reduced"])
        }),
        Family::Rectangular.checks_at_scale(define("linalg.svd", svd), |call, _| {
            with_each(call, "full_matrices", [false, true])
        }),
        Family::Rectangular.checks_at_scale(define("linalg.svdvals", svdvals), no_variants),
        Family::Hermitian.checks_at_scale(define("linalg.eigh", eigh), no_variants),
        Family::Hermitian.checks_at_scale(define("linalg.eigvalsh", eigvalsh), no_variants),
        Family::Square.checks_at_scale(define("linalg.eig", eig), no_variants),
        Family::Square.checks_at_scale(define("linalg.eigvals", eigvals), no_variants),
    ]
}

fn hermitian(cx: &Context, call: &Call) -> Result<Stack, Expected> {
    let x = Stack::square(cx, call.array(0))?;
    if x.any(|a| !is_hermitian(a)) { Err(Expected::Open) } else { Ok(x) }
}

fn is_upper_triangular(a: &Matrix) -> bool {
    a.indexed_iter().all(|((i, j), z)| i <= j || *z == C64::ZERO)
}

fn check_real_diagonal(bound: &ErrorLimit, a: &Matrix) -> Result<(), Mismatch> {
    let imaginary = a.diag().iter().map(|z| z.im.abs()).fold(0.0, f64::max);
    bound.check("the imaginary part of the diagonal", imaginary, norm(a))
}

fn check_orthonormal(bound: &ErrorLimit, name: &str, q: &Matrix) -> Result<(), Mismatch> {
    let error = distance(&adjoint(q).dot(q), &Matrix::eye(q.ncols()));
    bound.check(
        &format!("the distance of {name} from orthonormal"),
        error,
        (q.ncols() as f64).sqrt(),
    )
}

fn cholesky(cx: &Context, call: &Call) -> Expectation {
    let x = hermitian(cx, call)?.full_rank()?;
    if x.any(|a| eigenvalues(a).iter().any(|value| *value < 0.0)) {
        return Err(our_error());
    }
    let upper = call.flag("upper").unwrap_or(false);
    let form = x.shaped(x.dtype, &[x.rows, x.rows]);
    Ok(x.judge(form, Vec::new(), move |bound, a, factor| {
        let u = if upper { factor[0].clone() } else { adjoint(factor[0]) };
        require(is_upper_triangular(&u), "the factor is not zero in its other triangle")?;
        require(u.diag().iter().all(|z| z.re > 0.0), "the diagonal is not positive")?;
        check_real_diagonal(bound, &u)?;
        let what = if upper { "|U^H U - A|" } else { "|L L^H - A|" };
        bound.check(what, distance(&adjoint(&u).dot(&u), a), norm(a))
    }))
}

fn qr(cx: &Context, call: &Call) -> Expectation {
    // The standard asks for full rank, and xparray does without.
    let x = Stack::new(cx, call.array(0))?;
    let x = if cx.profile.strict { x } else { x.full_rank()? };
    let complete = call.get("mode").and_then(Value::as_str) == Some("complete");
    let inner = if complete { x.rows } else { x.rows.min(x.columns) };
    let form = Expected::Record(vec![
        ("Q", x.shaped(x.dtype, &[x.rows, inner])),
        ("R", x.shaped(x.dtype, &[inner, x.columns])),
    ]);
    // The standard describes a real diagonal without requiring it, and LAPACK does not always
    // give one.
    let is_strict = cx.profile.strict;
    Ok(x.judge(form, Vec::new(), move |bound, a, factors| {
        let (q, r) = (factors[0], factors[1]);
        require(is_upper_triangular(r), "R is not upper triangular")?;
        if is_strict {
            check_real_diagonal(bound, r)?;
        }
        check_orthonormal(bound, "Q", q)?;
        bound.check("|Q R - A|", distance(&q.dot(r), a), norm(a))
    }))
}

fn check_descending(values: &Matrix) -> Result<(), Mismatch> {
    let rising = values.iter().map(|value| -value.re).chain([0.0]);
    require(rising.is_sorted(), "the singular values are negative or out of descending order")
}

fn svd(cx: &Context, call: &Call) -> Expectation {
    let x = Stack::new(cx, call.array(0))?;
    let k = x.rows.min(x.columns);
    let full = call.flag("full_matrices").unwrap_or(true);
    let form = Expected::Record(vec![
        ("U", x.shaped(x.dtype, &[x.rows, if full { x.rows } else { k }])),
        ("S", x.shaped(x.dtype.part(), &[k])),
        ("Vh", x.shaped(x.dtype, &[if full { x.columns } else { k }, x.columns])),
    ]);
    Ok(x.judge(form, Vec::new(), move |bound, a, factors| {
        let (u, values, vh) = (factors[0], factors[1], factors[2]);
        check_descending(values)?;
        check_orthonormal(bound, "U", u)?;
        check_orthonormal(bound, "Vh", &adjoint(vh))?;
        let left = scaled_columns(&u.slice(s![.., ..k]).to_owned(), values);
        bound.check("|U S Vh - A|", distance(&left.dot(&vh.slice(s![..k, ..])), a), norm(a))
    }))
}

fn svdvals(cx: &Context, call: &Call) -> Expectation {
    let x = Stack::new(cx, call.array(0))?;
    let dtype = x.dtype.part();
    let targets = x.map(|a| {
        let values = singular_values(a);
        let target = |value: &f64| bounds::near(dtype, value.into(), x.allowance * values[0]);
        values.iter().map(target).collect::<Vec<_>>()
    });
    let form = x.array(dtype, &[x.rows.min(x.columns)], targets.concat());
    Ok(x.judge(form, Vec::new(), |_, _, values| check_descending(values[0])))
}

fn eigh(cx: &Context, call: &Call) -> Expectation {
    let x = hermitian(cx, call)?;
    let form = Expected::Record(vec![
        ("eigenvalues", x.shaped(x.dtype.part(), &[x.rows])),
        ("eigenvectors", x.shaped(x.dtype, &[x.rows, x.rows])),
    ]);
    Ok(x.judge(form, Vec::new(), |bound, a, pairs| {
        let (values, q) = (pairs[0], pairs[1]);
        check_orthonormal(bound, "the eigenvectors", q)?;
        bound.check("|A Q - Q diag(w)|", distance(&a.dot(q), &scaled_columns(q, values)), norm(a))
    }))
}

fn eigvalsh(cx: &Context, call: &Call) -> Expectation {
    let x = hermitian(cx, call)?;
    let form = x.shaped(x.dtype.part(), &[x.rows]);
    Ok(x.judge(form, Vec::new(), |bound, a, values| {
        let mut found: Vec<f64> = values[0].iter().map(|z| z.re).collect();
        found.sort_by(|a, b| b.total_cmp(a));
        let expected = eigenvalues(a);
        let largest = expected.iter().map(|value| value.abs()).fold(0.0, f64::max);
        found.iter().zip(&expected).try_for_each(|(found, expected)| {
            let what = format!("the error of eigenvalue {expected:?}");
            bound.check(&what, (found - expected).abs(), largest)
        })
    }))
}

/// The standard fixes neither the length of the eigenvectors nor their order.
fn eig(cx: &Context, call: &Call) -> Expectation {
    let x = Stack::square(cx, call.array(0))?;
    let dtype = x.dtype.complexified();
    let form = Expected::Record(vec![
        ("eigenvalues", x.shaped(dtype, &[x.rows])),
        ("eigenvectors", x.shaped(dtype, &[x.rows, x.rows])),
    ]);
    Ok(x.judge(form, Vec::new(), |bound, a, pairs| {
        let (values, mut v) = (pairs[0], pairs[1].clone());
        for mut vector in v.columns_mut() {
            let length = norm(&vector);
            require(length > 0.0, "an eigenvector is zero or NaN")?;
            vector.mapv_inplace(|z| z / length);
        }
        let error = distance(&a.dot(&v), &scaled_columns(&v, values));
        bound.check("|A V - V diag(w)|", error, norm(a))?;
        check_power_sums(bound, a, values)?;
        check_balanced(bound, a, values)
    }))
}

fn eigvals(cx: &Context, call: &Call) -> Expectation {
    let x = Stack::square(cx, call.array(0))?;
    let form = x.shaped(x.dtype.complexified(), &[x.rows]);
    Ok(x.judge(form, Vec::new(), |bound, a, values| {
        check_power_sums(bound, a, values[0])?;
        check_singular(bound, "A", a, values[0], norm(a))?;
        check_balanced(bound, a, values[0])
    }))
}

fn check_singular(
    bound: &ErrorLimit,
    name: &str,
    a: &Matrix,
    values: &Matrix,
    scale: f64,
) -> Result<(), Mismatch> {
    // Each value costs a factorisation, so a large matrix has only its first and last tried.
    let step = if a.nrows() > 12 { a.nrows() - 1 } else { 1 };
    values.iter().step_by(step).try_for_each(|value| {
        let shifted = a - Matrix::eye(a.nrows()) * *value;
        let smallest = singular_values(&shifted)[a.nrows() - 1];
        bound.check(&format!("the distance of {name} - ({value})I from singular"), smallest, scale)
    })
}

/// A change of units can make a matrix as large as one likes, and leaves its eigenvalues no_variants. So
/// their errors are measured against the matrix in its best units, to within a factor of ten.
fn check_balanced(bound: &ErrorLimit, a: &Matrix, values: &Matrix) -> Result<(), Mismatch> {
    let b = balanced(a);
    if norm(a) < 100.0 * norm(&b) {
        return Ok(());
    }
    check_singular(bound, "the balanced A", &b, values, 10.0 * norm(&b))
}

/// These sums are well conditioned even where the eigenvalues are not, and show one that is
/// repeated in place of another.
fn check_power_sums(bound: &ErrorLimit, a: &Matrix, values: &Matrix) -> Result<(), Mismatch> {
    let error = (values.sum() - a.diag().sum()).norm();
    bound.check("|sum(w) - trace(A)|", error, norm(a) * (a.nrows() as f64).sqrt())?;
    let error = ((values * values).sum() - (a * &a.t()).sum()).norm();
    bound.check("|sum(w^2) - trace(A A)|", error, 2.0 * norm(a).powi(2))
}
