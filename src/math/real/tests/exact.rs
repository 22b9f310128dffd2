//! Results that must be exact.

use super::functions::Binary;
use super::{assert_identical, collect, isa, samples};
use crate::math::real::{self, Real};
use crate::simd;

/// Checks rows of two operands and a result on every level.
fn check<T: Real>(name: &str, function: Binary<T>, rows: impl IntoIterator<Item = [f64; 3]>) {
    let rows: Vec<_> = rows.into_iter().collect();
    assert!(!rows.is_empty());
    let column = |i: usize| rows.iter().map(|row| T::narrow(row[i])).collect::<Vec<T>>();
    let (a, b) = (column(0), column(1));
    let expected: Vec<T> =
        column(2).iter().map(|&y| if y.is_nan() { T::nan() } else { y }).collect();
    for &level in simd::levels() {
        let got = collect(a.len(), |out| function(isa(level), &a, &b, out));
        assert_identical(&format!("{name} at {level}"), &got, &expected, &a, &b);
    }
}

fn check_representable_results<T: Real>() {
    let fits = |x: f64| T::narrow(x).into() == x;
    let whole = 2i64.pow(T::FRACTION_BITS + 1);
    let powers = (-300i64..=300).flat_map(|base| {
        let power = move |n| Some([base as f64, n as f64, base.checked_pow(n)? as f64]);
        (0..54).filter_map(power).filter(move |row| row[2].abs() < whole as f64)
    });
    check::<T>("pow", real::pow, powers);
    let roots = (1..64)
        .map(f64::from)
        .flat_map(|n| [[n * n, 0.5, n], [n * n, 1.5, n * n * n], [n * n * n * n, 0.25, n]]);
    check::<T>("pow", real::pow, roots);

    let twos = || (-1074..1024).map(|k| (f64::from(k), libm::scalbn(1.0, k))).filter(|p| fits(p.1));
    check::<T>("pow", real::pow, twos().map(|(k, power)| [2.0, k, power]));
    check::<T>("log2", |isa, x, _, out| real::log2(isa, x, out), twos().map(|(k, x)| [x, x, k]));
    let tens =
        (0..23).map(|k| [10.0, f64::from(k), 10u128.pow(k) as f64]).filter(|row| fits(row[2]));
    check::<T>("pow", real::pow, tens.clone());
    check::<T>("log10", |isa, x, _, out| real::log10(isa, x, out), tens.map(|[_, k, x]| [x, x, k]));
    let triangles = twos().map(|(_, s)| [3.0 * s, -4.0 * s, 5.0 * s]).filter(|row| fits(row[2]));
    check::<T>("hypot", real::hypot, triangles.filter(|row| row[2].is_finite()));
}

#[test]
fn representable_results_are_exact() {
    check_representable_results::<f32>();
    check_representable_results::<f64>();
}

/// The floor of `a / b` and the remainder, in integers, unless the operands are too far apart.
fn divide_in_integers(a: f64, b: f64) -> Option<(f64, f64)> {
    use num_traits::Float;
    let ((a, a_exponent, a_sign), (b, b_exponent, b_sign)) =
        (a.integer_decode(), b.integer_decode());
    if a_exponent.abs_diff(b_exponent) > 70 {
        return None;
    }
    let exponent = a_exponent.min(b_exponent);
    let a = (i128::from(a) << (a_exponent - exponent)) * i128::from(a_sign * b_sign);
    let b = i128::from(b) << (b_exponent - exponent);
    let rest = libm::scalbn(a.rem_euclid(b) as f64, exponent.into()) * f64::from(b_sign);
    Some(((a.div_euclid(b) as f64).copysign(f64::from(a_sign * b_sign)), rest))
}

fn check_division<T: Real>() {
    let (a, b) = samples::operands::<T>("remainder", 2, 20_000);
    let pairs = a.iter().zip(&b).map(|(&a, &b)| (a.into(), b.into()));
    // Long quotients, and those just past a midpoint, where the floor decides the rounding.
    let long = (20..70).flat_map(|n| (1..60).map(move |k| (n, k))).flat_map(|(n, k)| {
        let dividend = libm::scalbn(1.0 + f64::from(k * k) * T::epsilon().into(), n);
        let divisors = [3.0, -3.7, 1.0 - f64::from(k) * T::epsilon().into() / 2.0];
        divisors
            .into_iter()
            .flat_map(move |b| [(dividend, T::narrow(b).into()), (-dividend, T::narrow(b).into())])
    });
    let pairs = pairs.chain(long);
    let rows: Vec<_> = pairs
        .filter(|&(a, b): &(f64, f64)| a.is_finite() && b.is_finite() && b != 0.0)
        .filter_map(|(a, b)| Some((a, b, divide_in_integers(a, b)?)))
        .collect();
    check::<T>("remainder", real::remainder, rows.iter().map(|&(a, b, (_, r))| [a, b, r]));
    // Python's quotients, which `f64` follows, are not the exact floor beyond this.
    let quotients = rows.iter().map(|&(a, b, (q, _))| [a, b, q]);
    let quotients = quotients.filter(|row| size_of::<T>() == 4 || row[2].abs() < 2e15);
    check::<T>("floor_divide", real::floor_divide, quotients);

    // At any distance, the standard library's remainder of positive operands is exact.
    let pairs = a.iter().zip(b.iter().rev()).map(|(a, b)| (a.abs().into(), b.abs().into()));
    let far = pairs.filter(|&(_, b): &(f64, f64)| b.is_finite()).map(|(a, b)| [a, b, a % b]);
    check::<T>("remainder", real::remainder, far);

    let (inf, nan) = (f64::INFINITY, f64::NAN);
    // Operands, quotient, remainder. Negating both operands negates only the remainder.
    let special = [
        [nan, 1.0, nan, nan],
        [1.0, nan, nan, nan],
        [inf, inf, nan, nan],
        [0.0, 0.0, nan, nan],
        [0.0, 2.0, 0.0, 0.0],
        [-0.0, 2.0, -0.0, 0.0],
        [-0.0, inf, -0.0, 0.0],
        [3.0, 0.0, inf, nan],
        [-3.0, 0.0, -inf, nan],
        [inf, 2.0, inf, nan],
        [-inf, 2.0, -inf, nan],
        [7.0, inf, 0.0, 7.0],
        [-7.0, inf, -0.0, inf],
        [-1e-30, 2f64.powi(120), -1.0, 2f64.powi(120)],
        [T::max_value().into(), 0.25, inf, 0.0],
    ];
    let special = special.map(|[a, b, q, r]| [[a, b, q, r], [-a, -b, q, -r]]).concat();
    check::<T>("floor_divide", real::floor_divide, special.iter().map(|&[a, b, q, _]| [a, b, q]));
    check::<T>("remainder", real::remainder, special.iter().map(|&[a, b, _, r]| [a, b, r]));
}

#[test]
fn floor_division_matches_integer_arithmetic() {
    check_division::<f32>();
    check_division::<f64>();
}
