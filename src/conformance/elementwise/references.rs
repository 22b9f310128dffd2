//! The reference of each elementwise function: `i128` for integers, `f64` and the correctly
//! rounded `pxfm` for real numbers, and high precision for complex ones. The special cases in
//! `spec/` come first, so a formula need not handle them.

use pxfm::*;

use super::big::big;
use super::complex::{self, turned};
use super::reference::{Answer, At, Reference, reference};
use crate::conformance::prelude::*;

#[rustfmt::skip]
pub(super) fn all() -> Vec<Reference> {
    vec![
        reference("add").ints(|[a, b]| a + b).reals(|[a, b]| a + b).complexes(|[a, b]| a + b),
        reference("subtract").ints(|[a, b]| a - b).reals(|[a, b]| a - b).complexes(|[a, b]| a - b),
        reference("multiply").ints(|[a, b]| product(a, b)).reals(|[a, b]| a * b).complexes_at(complex_product),
        reference("square").ints(|[x]| product(x, x)).reals(|[x]| x * x).complexes_at(|at, [z]| complex_product(at, [z, z])),
        reference("divide").reals(|[a, b]| a / b).complexes_at(complex_quotient),
        reference("reciprocal").reals(|[x]| 1.0 / x).complexes_at(|at, [z]| complex_quotient(at, [C64::ONE, z])),
        reference("floor_divide").ints(|[a, b]| floor_quotient(a, b)).within(divisible).reals_at(real_floor_quotient),
        reference("remainder").ints(|[a, b]| if b == 0 { 0 } else { a - b * floor_quotient(a, b) }).within(divisible).reals(|[a, b]| real_remainder(a, b)),
        reference("pow").ints(integer_power).within(natural_second).refusing_outside().reals(|[a, b]| f_pow(a, b)).complexes_at(complex_power),
        reference("negative").ints(|[x]| -x).reals(|[x]| -x).complexes(|[z]| -z),
        reference("positive").ints(|[x]| x).reals(|[x]| x).complexes(|[z]| z),
        reference("abs").ints(|[x]| x.abs()).reals(|[x]| x.abs()).complexes(|[z]| complex::abs(z)),
        reference("sign").ints(|[x]| x.signum()).reals(|[x]| x.signum()).complexes_at(|at, [z]| by_textbook(at, [z], complex::sign(z))),
        reference("sqrt").reals(|[x]| x.sqrt()).complexes(|[z]| complex::sqrt(z)),
        reference("hypot").reals(|[a, b]| f_hypot(a, b)),

        reference("bitwise_and").ints(|[a, b]| a & b),
        reference("bitwise_or").ints(|[a, b]| a | b),
        reference("bitwise_xor").ints(|[a, b]| a ^ b),
        reference("bitwise_invert").ints_at(|at, [x]| if at.dtype.kind() == Kind::Signed { !x } else { at.dtype.int_range().1 - x }),
        reference("bitwise_left_shift").ints_at(left_shift).within(natural_second),
        reference("bitwise_right_shift").ints(|[x, count]| x >> if (0..64).contains(&count) { count } else { 64 }).within(natural_second),
        reference("logical_and").ints(|[a, b]| a & b),
        reference("logical_or").ints(|[a, b]| a | b),
        reference("logical_xor").ints(|[a, b]| a ^ b),
        reference("logical_not").ints(|[x]| 1 - x),

        reference("equal").ints(|[a, b]| a == b).reals(|[a, b]| a == b).complexes(|[a, b]| a == b),
        reference("not_equal").ints(|[a, b]| a != b).reals(|[a, b]| a != b).complexes(|[a, b]| a != b),
        reference("less").ints(|[a, b]| a < b).reals(|[a, b]| a < b),
        reference("less_equal").ints(|[a, b]| a <= b).reals(|[a, b]| a <= b),
        reference("greater").ints(|[a, b]| a > b).reals(|[a, b]| a > b),
        reference("greater_equal").ints(|[a, b]| a >= b).reals(|[a, b]| a >= b),
        reference("maximum").ints(|[a, b]| a.max(b)).reals(|[a, b]| a.max(b)),
        reference("minimum").ints(|[a, b]| a.min(b)).reals(|[a, b]| a.min(b)),
        reference("clip").ints(clip).reals(clip).on_one_dtype().unspecified_if(has_crossed_limits),

        reference("ceil").ints(|[x]| x).reals(|[x]| x.ceil()),
        reference("floor").ints(|[x]| x).reals(|[x]| x.floor()),
        reference("trunc").ints(|[x]| x).reals(|[x]| x.trunc()),
        reference("round").ints(|[x]| x).reals(|[x]| x.round_ties_even()).complexes_at(complex_round),
        reference("isfinite").ints(|[_]| true).reals(|[x]| x.is_finite()).complexes(|[z]| z.is_finite()),
        reference("isinf").ints(|[_]| false).reals(|[x]| x.is_infinite()).complexes(|[z]| z.re.is_infinite() || z.im.is_infinite()),
        reference("isnan").ints(|[_]| false).reals(|[x]| x.is_nan()).complexes(|[z]| z.is_nan()),
        reference("signbit").reals(|[x]| x.is_sign_negative()),
        reference("copysign").reals(|[a, b]| a.copysign(b)),
        reference("nextafter").reals_at(next_after).on_one_dtype(),
        reference("real").ints(|[x]| x).open_for_ints().reals(|[x]| x).complexes(|[z]| z.re),
        reference("imag").complexes(|[z]| z.im),
        reference("conj").ints(|[x]| x).reals(|[x]| x).complexes(|[z]| z.conj()),

        reference("exp").reals(|[x]| f_exp(x)).complexes(|[z]| complex::exp(z)),
        reference("expm1").reals(|[x]| f_expm1(x)).complexes(|[z]| complex::expm1(z)),
        reference("log").reals(|[x]| f_log(x)).complexes(|[z]| complex::log(z)),
        reference("log1p").reals(|[x]| f_log1p(x)).complexes(|[z]| complex::log1p(z)),
        reference("log2").reals(|[x]| f_log2(x)).complexes(|[z]| complex::log_to_base(z, 2.0)),
        reference("log10").reals(|[x]| f_log10(x)).complexes(|[z]| complex::log_to_base(z, 10.0)),
        reference("logaddexp").reals_at(log_add_exp),

        reference("sin").reals(|[x]| f_sin(x)).complexes(|[z]| turned(z, complex::sinh)),
        reference("cos").reals(|[x]| f_cos(x)).complexes(|[z]| complex::cosh(C64::new(-z.im, z.re))),
        reference("tan").reals(|[x]| f_tan(x)).complexes(|[z]| turned(z, complex::tanh)),
        reference("asin").reals(|[x]| f_asin(x)).complexes(|[z]| turned(z, complex::asinh)),
        reference("acos").reals(|[x]| f_acos(x)).complexes(|[z]| complex::acos(z)),
        reference("atan").reals(|[x]| f_atan(x)).complexes(|[z]| turned(z, complex::atanh)),
        reference("atan2").reals(|[y, x]| f_atan2(y, x)),
        reference("sinh").reals(|[x]| f_sinh(x)).complexes(|[z]| complex::sinh(z)),
        reference("cosh").reals(|[x]| f_cosh(x)).complexes(|[z]| complex::cosh(z)),
        reference("tanh").reals(|[x]| f_tanh(x)).complexes(|[z]| complex::tanh(z)),
        reference("asinh").reals(|[x]| f_asinh(x)).complexes(|[z]| complex::asinh(z)),
        reference("acosh").reals(|[x]| f_acosh(x)).complexes(|[z]| complex::acosh(z)),
        reference("atanh").reals(|[x]| f_atanh(x)).complexes(|[z]| complex::atanh(z)),
    ]
}

/// The product; or, if that is too large to hold, another large number with its low 64 bits.
fn product(a: i128, b: i128) -> i128 {
    a.checked_mul(b).unwrap_or(1 << 64 | i128::from(a.wrapping_mul(b) as u64))
}

fn integer_power([base, exponent]: [i128; 2]) -> i128 {
    (0..64).rev().fold(1, |power, bit| {
        product(product(power, power), if exponent >> bit & 1 == 1 { base } else { 1 })
    })
}

fn floor_quotient(a: i128, b: i128) -> i128 {
    if b == 0 { 0 } else { (a * b.signum()).div_euclid(b.abs()) }
}

/// Division by zero is open, and so is the least integer over -1, which traps on some processors.
fn divisible(position: usize, dtype: DType, x: i128) -> i128 {
    match position {
        0 if x < 0 && x == dtype.int_range().0 => x + 1,
        1 if x == 0 => 3,
        _ => x,
    }
}

fn natural_second(position: usize, _: DType, x: i128) -> i128 {
    if position == 1 && x < 0 { !x } else { x }
}

fn left_shift(at: At, [x, count]: [i128; 2]) -> Target {
    match (0..8 * at.dtype.size() as i128).contains(&count) {
        true => Target::Exact(Scalar::Int(x << count).cast(at.dtype)),
        false if at.strict => Target::Exact(0.into()),
        false => Target::Any,
    }
}

fn clip<T: PartialOrd + Into<Scalar>>([x, low, high]: [T; 3]) -> Target {
    match () {
        _ if low > high => Target::Any,
        // As in `maximum`, a tie between zeros may go either way.
        _ if x <= low => Target::Equal(low.into()),
        _ if x >= high => Target::Equal(high.into()),
        _ => Target::Exact(x.into()),
    }
}

fn has_crossed_limits(operands: &[Scalar]) -> bool {
    match (operands[1], operands[2]) {
        (Scalar::Int(low), Scalar::Int(high)) => low > high,
        (low, high) => low.real() > high.real(),
    }
}

fn real_remainder(a: f64, b: f64) -> f64 {
    match a % b {
        0.0 => 0f64.copysign(b),
        rest if (rest < 0.0) == (b < 0.0) => rest,
        rest => rest + b,
    }
}

/// Python floors the exact quotient. Other libraries may floor the rounded one.
fn real_floor_quotient(at: At, [a, b]: [f64; 2]) -> Target {
    if (a / b).abs() * at.dtype.eps() > 0.25 {
        // Floats this large are too sparse for the floor to show.
        return Target::Ulps((a / b).floor().into(), 4.0);
    }
    let truncated = ((a - a % b) / b).round().copysign(a / b);
    let was_rounded_up = a % b != 0.0 && (a < 0.0) != (b < 0.0);
    let exact = Target::Exact(if was_rounded_up { truncated - 1.0 } else { truncated }.into());
    let rounded = Target::Exact(at.dtype.round(a / b).floor().into());
    if at.strict { exact } else { Target::OneOf([exact, rounded].into()) }
}

/// The standard fixes the sign of a zero part only where that part was zero already.
fn complex_round(at: At, [z]: [C64; 1]) -> Target {
    let part = |x: f64| match at.strict || x == 0.0 {
        true => Target::Exact(x.round_ties_even().into()),
        false => Target::Equal(x.round_ties_even().into()),
    };
    Target::Parts([part(z.re), part(z.im)].into())
}

fn next_after(at: At, [from, to]: [f64; 2]) -> f64 {
    let start = from.clamp(-at.dtype.largest(), at.dtype.largest());
    if from == to {
        to
    } else if start != from {
        start
    } else if from < to {
        (from + at.dtype.ulp(from.next_up())).copysign(if from == 0.0 { 1.0 } else { from })
    } else {
        (from - at.dtype.ulp(from.next_down())).copysign(if from == 0.0 { -1.0 } else { from })
    }
}

fn log_add_exp(at: At, [a, b]: [f64; 2]) -> Target {
    let (high, low) = (a.max(b), a.min(b));
    if high - low > 2000.0 || low.is_infinite() {
        return Target::Ulps(high.into(), at.bound);
    }
    let correction = f_log1p(f_exp(low - high));
    let is_delicate = match at.dtype {
        DType::Float64 => correction > 1e-5 * high.abs(),
        _ => correction > 1e4 * (high + correction).abs(),
    };
    let value = match is_delicate {
        true => (big(high) + (big(1.0) + (big(low) - big(high)).exp()).ln()).to_f64(),
        false => high + correction,
    };
    match high.abs().max((high - low) * correction) {
        scale if at.strict || scale <= value.abs() => Target::Ulps(value.into(), at.bound),
        scale => Target::Near(value.into(), at.bound * at.dtype.ulp(scale)),
    }
}

/// The standard accepts textbook formulas, which square their operands' range.
fn by_textbook<const N: usize>(at: At, operands: [C64; N], value: C64) -> Answer {
    let safe = at.dtype.smallest_normal().sqrt() / at.dtype.eps()..at.dtype.largest().sqrt() / 4.0;
    let is_safe = |z: &C64| *z == C64::ZERO || safe.contains(&z.norm());
    if at.strict || operands.iter().all(is_safe) { value.into() } else { Target::Any.into() }
}

fn complex_product(at: At, [a, b]: [C64; 2]) -> Answer {
    let may_overflow = a.norm() * b.norm() > at.dtype.largest() / 2.0;
    if may_overflow { Target::Any.into() } else { complex::multiply(a, b).into() }
}

fn complex_quotient(at: At, [a, b]: [C64; 2]) -> Answer {
    by_textbook(at, [a, b], complex::divide(a, b))
}

fn complex_power(at: At, [z, w]: [C64; 2]) -> Answer {
    let magnification = 1.0 + w.norm() * complex::log(z).norm();
    if !(..1e-3).contains(&(magnification * at.dtype.eps())) {
        return Target::Any.into();
    }
    match by_textbook(at, [z], complex::pow(z, w)) {
        Answer::Value(power) if power.complex().norm() < at.dtype.largest() => {
            let bound =
                at.bound * if at.strict { 1.0 + magnification / 1000.0 } else { magnification };
            Target::Near(power, bound * at.dtype.ulp(power.complex().norm())).into()
        }
        _ => Target::Any.into(),
    }
}
