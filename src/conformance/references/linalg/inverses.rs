//! Solutions, inverses, powers, ranks and determinants.

use super::families::{Family, no_variants};
use super::matrix::{Matrix, adjoint, distance, log_determinant, norm, singular_values};
use super::stack::Stack;
use crate::conformance::references::prelude::*;

pub(super) fn definitions() -> Vec<Definition> {
    let truncating = |definition| {
        Family::Rectangular
            .checks_at_scale(definition, |call, _| with_each(call, "rtol", [0.01]))
            .cases("rtol", tolerances)
            .cases("default-rtol", default_tolerance)
    };
    vec![
        Family::Square.checks(define("linalg.inv", inv), no_variants),
        Family::Square
            .checks(define("linalg.solve", solve), right_hand_sides)
            .cases("broadcasting", broadcast_systems)
            .cases("promotion", mixed_systems),
        Family::Square.checks(define("linalg.matrix_power", matrix_power), |call, _| {
            [2, -1, 0, 1, 3, -2, 6, -5].map(|n| call.clone().arg(n)).into()
        }),
        Family::Square.checks(define("linalg.det", det), no_variants),
        Family::Square.checks(define("linalg.slogdet", slogdet), no_variants).cases("range", vast),
        truncating(define("linalg.matrix_rank", matrix_rank)),
        truncating(define("linalg.pinv", pinv)),
    ]
}

fn has_zero_row(a: &Matrix) -> bool {
    a.outer_iter().any(|row| row.iter().all(|z| *z == C64::ZERO))
}

fn invertible(cx: &Context, x: &HostArray) -> Result<Stack, Expected> {
    let x = Stack::square(cx, x)?;
    if x.any(has_zero_row) { Err(our_error()) } else { x.full_rank() }
}

/// The largest and the smallest singular value.
fn extremes(a: &Matrix) -> (f64, f64) {
    let values = singular_values(a);
    values.first().copied().zip(values.last().copied()).unwrap_or((1.0, 1.0))
}

fn inv(cx: &Context, call: &Call) -> Expectation {
    let x = invertible(cx, call.array(0))?;
    let form = x.shaped(x.dtype, &[x.rows, x.rows]);
    Ok(x.judge(form, Vec::new(), |bound, a, inverse| {
        // A stable method makes one of the two residuals small, and which one depends on it.
        let (x, identity) = (inverse[0], Matrix::eye(a.nrows()));
        let error = distance(&a.dot(x), &identity).min(distance(&x.dot(a), &identity));
        bound.check("|A X - I|", error, extremes(a).0 * norm(x))
    }))
}

fn solve(cx: &Context, call: &Call) -> Expectation {
    let (a, b) = (call.array(0), call.array(1));
    let dtype = promoted(call.args()).ok_or_else(our_error)?;
    let (a_batch, a_core) = a.shape().split_at(a.ndim().checked_sub(2).ok_or_else(our_error)?);
    let (b_batch, b_core) = b.shape().split_at(b.ndim().saturating_sub(2));
    let batch = broadcast_shapes([a_batch, b_batch]).filter(|_| b_core.first() == a_core.first());
    let batch = batch.ok_or_else(our_error)?;
    let a = HostArray::new(dtype, a.shape(), a.iter()).broadcast(&[&batch, a_core].concat());
    let x = invertible(cx, &a)?;
    if !b.iter().all(Scalar::is_finite) {
        return Err(Expected::Open);
    }
    let form = x.shaped(dtype, b_core);
    Ok(x.judge(form, vec![b.broadcast(&[&batch, b_core].concat())], |bound, a, parts| {
        let (b, x) = (parts[0], parts[1]);
        bound.check("|A X - B|", distance(&a.dot(x), b), extremes(a).0 * norm(x))
    }))
}

/// One vector for the whole stack, and a matrix for each of its matrices.
fn right_hand_sides(call: Call, g: &Cases) -> Vec<Call> {
    let a = call.array(0).shape();
    let rows = &a[..a.len() - 1];
    let shapes = [vec![a[a.len() - 1]], [rows, &[2]].concat(), a.to_vec()];
    shapes.map(|shape| call.clone().arg(g.array(&shape, Fill::Moderate))).into()
}

fn broadcast_systems(g: &mut Cases) {
    let pairs: [(&[usize], &[usize]); 7] = [
        (&[3, 3, 3], &[3, 3]),
        (&[2, 3, 3], &[3, 1]),
        (&[3, 3], &[2, 3, 4]),
        (&[2, 1, 3, 3], &[4, 3, 2]),
        (&[3, 3], &[3, 0]),
        (&[3, 3], &[4]),
        (&[4, 4], &[4, LARGE / 4]),
    ];
    for (a, b) in pairs {
        let a = Family::Square.stack(g, a);
        g.push(g.call().arg(a).arg(g.array(b, Fill::Moderate)));
    }
}

fn mixed_systems(g: &mut Cases) {
    for other in g.partners() {
        let a = Family::Square.stack(g, &[3, 3]);
        g.push(g.call().arg(a).arg(g.array_of(other, &[3, 2], Fill::Moderate)));
    }
}

fn matrix_power(cx: &Context, call: &Call) -> Expectation {
    let n = call.scalar("n").map_or(0, Scalar::int) as i32;
    let x = if n < 0 { invertible(cx, call.array(0)) } else { Stack::square(cx, call.array(0)) }?;
    let leaves_range = |a: &Matrix| {
        let (largest, smallest) = extremes(a);
        let size = if n < 0 { smallest } else { largest }.powi(n);
        let (least, greatest) = (x.dtype.smallest_normal(), x.dtype.largest());
        size != 0.0 && !(least * 100.0..greatest / 100.0).contains(&size)
    };
    if x.any(leaves_range) {
        return Err(Expected::Open);
    }
    let form = x.shaped(x.dtype, &[x.rows, x.rows]);
    Ok(x.judge(form, Vec::new(), move |bound, a, result| {
        let identity = Matrix::eye(a.nrows());
        let power = (0..n.abs()).fold(identity.clone(), |power, _| power.dot(a));
        let (largest, smallest) = extremes(a);
        let scale = f64::from(n.abs()) * norm(&identity);
        if n >= 0 {
            return bound.check("|X - A^n|", distance(result[0], &power), scale * largest.powi(n));
        }
        let error = distance(&power.dot(result[0]), &identity);
        bound.check("|A^-n X - I|", error, scale * (largest / smallest).powi(1 - n))
    }))
}

/// The sign and logarithm of a determinant, and the relative error allowed in it.
type Determinant = (C64, f64, f64);

fn determinants(cx: &Context, x: Stack) -> Result<(Vec<Determinant>, Stack), Expected> {
    // Elimination keeps a row of zeros, but other singular matrices are at the mercy of rounding.
    let is_zero = !x.any(|a| !has_zero_row(a));
    let x = if is_zero { x } else { x.full_rank()? };
    let determinant = |a: &Matrix| {
        let ((sign, logarithm), values) = (log_determinant(a), singular_values(a));
        let inverse_norm = values.iter().map(|value| value.powi(-2)).sum::<f64>().sqrt();
        let logarithms: f64 = values.iter().map(|value| value.ln().abs()).sum();
        let roundings = cx.bound(x.dtype) * (norm(a) * inverse_norm + logarithms);
        (sign, logarithm, bounds::rounding(x.dtype, if is_zero { 1.0 } else { roundings }))
    };
    Ok((x.map(determinant), x))
}

/// For matrices too near singular for a relative error to mean anything: the logarithm of the
/// largest determinant that rounding them could give.
fn ceilings(cx: &Context, call: &Call) -> Result<(Vec<f64>, Stack), Expected> {
    let x = Stack::square(cx, call.array(0))?;
    let logarithms = |a: &Matrix| {
        let shift = 4.0 * x.allowance * norm(a);
        singular_values(a).into_iter().map(move |value| (value + shift).ln())
    };
    if x.any(|a| logarithms(a).map(|x| x.max(0.0)).sum::<f64>() > x.dtype.largest().ln()) {
        return Err(Expected::Open);
    }
    Ok((x.map(|a| logarithms(a).sum()), x))
}

fn det(cx: &Context, call: &Call) -> Expectation {
    let Ok((found, x)) = determinants(cx, Stack::square(cx, call.array(0))?) else {
        let (ceilings, x) = ceilings(cx, call)?;
        let targets = ceilings.iter().map(|most| bounds::near(x.dtype, C64::ZERO, most.exp()));
        return Ok(x.array(x.dtype, &[], targets.collect()).decided());
    };
    let target = |(sign, logarithm, error): Determinant| {
        let scale = if sign == C64::ZERO { 1.0 } else { logarithm.exp() };
        bounds::near(x.dtype, sign * logarithm.exp(), error * scale)
    };
    Ok(x.array(x.dtype, &[], found.into_iter().map(target).collect()))
}

fn slogdet(cx: &Context, call: &Call) -> Expectation {
    let Ok((found, x)) = determinants(cx, Stack::square(cx, call.array(0))?) else {
        let (ceilings, x) = ceilings(cx, call)?;
        let (dtype, form) = (x.dtype, |dtype| x.shaped(dtype, &[]));
        let form = Expected::Record(vec![("sign", form(dtype)), ("logabsdet", form(dtype.part()))]);
        let expected = form.and(move |result| {
            let is_below = |(found, most): (Scalar, &f64)| found.real() <= most + dtype.ulp(*most);
            require(result[1].iter().zip(&ceilings).all(is_below), "`logabsdet` is too large")?;
            let is_sign = |z: Scalar| !z.truth() || (z.complex().norm() - 1.0).abs() < 0.01;
            require(result[0].iter().all(is_sign), "`sign` is neither zero nor of modulus 1")
        });
        return Ok(expected.decided());
    };
    let signs = found.iter().map(|&(sign, _, error)| match x.dtype.kind() {
        Kind::Complex => bounds::near(x.dtype, sign, error),
        _ => Target::Equal(sign.re.round().into()),
    });
    let logarithms = found.iter().map(|&(_, logarithm, error)| {
        bounds::near(x.dtype.part(), logarithm.into(), error + x.dtype.ulp(logarithm.max(-1e4)))
    });
    let expected = Expected::Record(vec![
        ("sign", x.array(x.dtype, &[], signs.collect())),
        ("logabsdet", x.array(x.dtype.part(), &[], logarithms.collect())),
    ]);
    // The standard lets the result for a zero determinant depend on the method.
    Ok(if x.any(has_zero_row) { expected.decided() } else { expected })
}

/// Determinants beyond the range of any dtype, from elements well within it.
fn vast(g: &mut Cases) {
    for scale in [1e-12, 1e12].into_iter().filter(|_| g.dtype.is_standard()).collect::<Vec<_>>() {
        let a = Family::Square.matrix(g, [30, 30], &[scale; 30]);
        g.push(g.call().arg(HostArray::from_ndarray(g.dtype, &a)));
    }
}

/// The rank of each matrix under the call's `rtol`.
fn ranks(x: &Stack, call: &Call) -> Result<Vec<usize>, Expected> {
    let values = x.map(singular_values);
    let tolerances: Vec<f64> = match call.get("rtol") {
        Some(Value::Array(rtol)) => {
            let fits = broadcast_shapes([rtol.shape(), &x.batch]).as_ref() == Some(&x.batch);
            let rtol = fits.then(|| rtol.broadcast(&x.batch)).ok_or(Expected::Open)?;
            rtol.iter().map(Scalar::real).collect()
        }
        _ => {
            let default = x.rows.max(x.columns) as f64 * x.dtype.eps();
            vec![call.scalar("rtol").map_or(default, Scalar::real); values.len()]
        }
    };
    let noise = bounds::rounding(x.dtype, 8.0);
    let rank = |(values, rtol): (&Vec<f64>, f64)| {
        let count = |threshold: f64| values.iter().filter(|x| **x > threshold * values[0]).count();
        let (least, most) = (count(1.5 * rtol + noise), count(rtol / 1.5 - noise));
        let is_zero = values.first() == Some(&0.0);
        if least == most || is_zero { Ok(least) } else { Err(Expected::Open) }
    };
    values.iter().zip(tolerances).map(rank).collect()
}

fn matrix_rank(cx: &Context, call: &Call) -> Expectation {
    let x = Stack::new(cx, call.array(0))?;
    let targets = ranks(&x, call)?.into_iter().map(|rank| Target::Exact(rank.into())).collect();
    Ok(x.array(cx.profile.default_int, &[], targets))
}

/// The first three conditions make X invert some of A's singular values and drop the others. The
/// trace says how many, and the norm that they are the largest.
fn pinv(cx: &Context, call: &Call) -> Expectation {
    let x = Stack::new(cx, call.array(0))?;
    let ranks = HostArray::new(DType::Int64, &x.batch, ranks(&x, call)?);
    let form = x.shaped(x.dtype, &[x.columns, x.rows]);
    Ok(x.judge(form, vec![ranks], |bound, a, parts| {
        let (rank, x) = (parts[0][[0, 0]].re, parts[1]);
        let kept = &singular_values(a)[..rank as usize];
        let condition = kept.first().zip(kept.last()).map_or(1.0, |(first, last)| first / last);
        let size = kept.iter().map(|value| value.powi(-2)).sum::<f64>().sqrt();
        bound.check("the error of |X|", (norm(x) - size).abs(), condition * size)?;
        let (ax, xa) = (a.dot(x), x.dot(a));
        bound.check("|trace(A X) - rank|", (ax.diag().sum() - rank).norm(), condition * rank)?;
        bound.check("|X A X - X|", distance(&xa.dot(x), x), condition * size)?;
        bound.check("|A X - (A X)^H|", distance(&ax, &adjoint(&ax)), condition * rank.sqrt())?;
        bound.check("|X A - (X A)^H|", distance(&xa, &adjoint(&xa)), condition * rank.sqrt())
    }))
}

/// Thresholds between the singular values, at scales that tell a relative one from an absolute.
fn tolerances(g: &mut Cases) {
    for (shape, scale) in [([4, 4], 1.0), ([6, 4], 100.0), ([4, 5], 0.01)] {
        let values = [1.0, 0.2, 0.02, 0.0].map(|value| value * scale);
        let matrix = |_| Family::Rectangular.matrix(g, shape, &values);
        let x = HostArray::new(g.dtype, &[3, shape[0], shape[1]], (0..3).flat_map(matrix));
        let each = [0.5, 0.07, 0.005];
        let arrays = [&[3][..], &[1], &[]]
            .map(|shape| Value::from(HostArray::vector(g.dtype.part(), each).cycled(shape)));
        for rtol in each.map(Value::from).into_iter().chain(arrays) {
            g.push(g.call().arg(x.clone()).kw("rtol", rtol));
        }
    }
}

/// A singular value on each side of `max(M, N) * eps`.
fn default_tolerance(g: &mut Cases) {
    for smallest in [400.0, 16.0].map(|multiple| multiple * g.dtype.eps()) {
        let mut a = Matrix::zeros((48, 3));
        (a[[5, 0]], a[[0, 1]], a[[2, 2]]) = (0.5.into(), smallest.into(), 1.0.into());
        for a in [a.t(), a.view()] {
            let call = g.call().arg(HostArray::from_ndarray(g.dtype, &a));
            g.extend(with_each(call, "rtol", [Value::None]));
        }
    }
}
