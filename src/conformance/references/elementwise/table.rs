//! The reference of each elementwise function: `i128` for integers, `f64` and the correctly
//! rounded `pxfm` for real numbers, and high precision for complex ones. The special cases in
//! `spec/` come first, so a formula need not handle them.

use pxfm::*;

use super::big::big;
use super::complex::{self, turned};
use super::formulas::{Answer, At, Formulas, formulas};
use crate::conformance::references::prelude::*;

#[rustfmt::skip]
pub(super) fn all() -> Vec<Formulas> {
    vec![
        formulas("add").ints(|[a, b]| a + b).reals(|[a, b]| a + b).complexes(|[a, b]| a + b),
        formulas("subtract").ints(|[a, b]| a - b).reals(|[a, b]| a - b).complexes(|[a, b]| a - b),
        formulas("multiply").ints(|[a, b]| product(a, b)).reals(|[a, b]| a * b).complexes_at(complex_product),
        formulas("square").ints(|[x]| product(x, x)).reals(|[x]| x * x).complexes_at(|at, [z]| complex_product(at, [z, z])),
        formulas("divide").reals(|[a, b]| a / b).complexes_at(complex_quotient),
        formulas("reciprocal").reals(|[x]| 1.0 / x).complexes_at(|at, [z]| complex_quotient(at, [C64::ONE, z])),
        formulas("floor_divide").ints(|[a, b]| floor_quotient(a, b)).within(divisible).reals_at(real_floor_quotient),
        formulas("remainder").ints(|[a, b]| if b == 0 { 0 } else { a - b * floor_quotient(a, b) }).within(divisible).reals(|[a, b]| real_remainder(a, b)),
        formulas("pow").ints(integer_power).within(natural_second).refusing_outside().reals(|[a, b]| f_pow(a, b)).complexes_at(complex_power),
        formulas("negative").ints(|[x]| -x).reals(|[x]| -x).complexes(|[z]| -z),
        formulas("positive").ints(|[x]| x).reals(|[x]| x).complexes(|[z]| z),
        formulas("abs").ints(|[x]| x.abs()).reals(|[x]| x.abs()).complexes(|[z]| complex::abs(z)),
        formulas("sign").ints(|[x]| x.signum()).reals(|[x]| x.signum()).complexes_at(|at, [z]| by_textbook(at, [z], complex::sign(z))),
        formulas("sqrt").reals(|[x]| x.sqrt()).complexes(|[z]| complex::sqrt(z)),
        formulas("hypot").reals(|[a, b]| f_hypot(a, b)),

        formulas("bitwise_and").ints(|[a, b]| a & b),
        formulas("bitwise_or").ints(|[a, b]| a | b),
        formulas("bitwise_xor").ints(|[a, b]| a ^ b),
        formulas("bitwise_invert").ints_at(|at, [x]| if at.dtype.kind() == Kind::Signed { !x } else { at.dtype.int_range().1 - x }),
        formulas("bitwise_left_shift").ints_at(left_shift).within(natural_second),
        formulas("bitwise_right_shift").ints(|[x, count]| x >> if (0..64).contains(&count) { count } else { 64 }).within(natural_second),
        formulas("logical_and").ints(|[a, b]| a & b),
        formulas("logical_or").ints(|[a, b]| a | b),
        formulas("logical_xor").ints(|[a, b]| a ^ b),
        formulas("logical_not").ints(|[x]| 1 - x),

        formulas("equal").ints(|[a, b]| a == b).reals(|[a, b]| a == b).complexes(|[a, b]| a == b),
        formulas("not_equal").ints(|[a, b]| a != b).reals(|[a, b]| a != b).complexes(|[a, b]| a != b),
        formulas("less").ints(|[a, b]| a < b).reals(|[a, b]| a < b),
        formulas("less_equal").ints(|[a, b]| a <= b).reals(|[a, b]| a <= b),
        formulas("greater").ints(|[a, b]| a > b).reals(|[a, b]| a > b),
        formulas("greater_equal").ints(|[a, b]| a >= b).reals(|[a, b]| a >= b),
        formulas("maximum").ints(|[a, b]| a.max(b)).reals(|[a, b]| a.max(b)),
        formulas("minimum").ints(|[a, b]| a.min(b)).reals(|[a, b]| a.min(b)),
        formulas("clip").ints(clip).reals(clip).on_one_dtype().unspecified_if(has_crossed_limits),

        formulas("ceil").ints(|[x]| x).reals(|[x]| x.ceil()),
        formulas("floor").ints(|[x]| x).reals(|[x]| x.floor()),
        formulas("trunc").ints(|[x]| x).reals(|[x]| x.trunc()),
        formulas("round").ints(|[x]| x).reals(|[x]| x.round_ties_even()).complexes_at(complex_round),
        formulas("isfinite").ints(|[_]| true).reals(|[x]| x.is_finite()).complexes(|[z]| z.is_finite()),
        formulas("isinf").ints(|[_]| false).reals(|[x]| x.is_infinite()).complexes(|[z]| z.re.is_infinite() || z.im.is_infinite()),
        formulas("isnan").ints(|[_]| false).reals(|[x]| x.is_nan()).complexes(|[z]| z.is_nan()),
        formulas("signbit").reals(|[x]| x.is_sign_negative()),
        formulas("copysign").reals(|[a, b]| a.copysign(b)),
        formulas("nextafter").reals_at(next_after).on_one_dtype(),
        formulas("real").ints(|[x]| x).open_for_ints().reals(|[x]| x).complexes(|[z]| z.re),
        formulas("imag").complexes(|[z]| z.im),
        formulas("conj").ints(|[x]| x).reals(|[x]| x).complexes(|[z]| z.conj()),

        formulas("exp").reals(|[x]| f_exp(x)).complexes(|[z]| complex::exp(z)),
        formulas("expm1").reals(|[x]| f_expm1(x)).complexes(|[z]| complex::expm1(z)),
        formulas("log").reals(|[x]| f_log(x)).complexes(|[z]| complex::log(z)),
        formulas("log1p").reals(|[x]| f_log1p(x)).complexes(|[z]| complex::log1p(z)),
        formulas("log2").reals(|[x]| f_log2(x)).complexes(|[z]| complex::log_to_base(z, 2.0)),
        formulas("log10").reals(|[x]| f_log10(x)).complexes(|[z]| complex::log_to_base(z, 10.0)),
        formulas("logaddexp").reals_at(log_add_exp),

        formulas("sin").reals(|[x]| f_sin(x)).complexes(|[z]| turned(z, complex::sinh)),
        formulas("cos").reals(|[x]| f_cos(x)).complexes(|[z]| complex::cosh(C64::new(-z.im, z.re))),
        formulas("tan").reals(|[x]| f_tan(x)).complexes(|[z]| turned(z, complex::tanh)),
        formulas("asin").reals(|[x]| f_asin(x)).complexes(|[z]| turned(z, complex::asinh)),
        formulas("acos").reals(|[x]| f_acos(x)).complexes(|[z]| complex::acos(z)),
        formulas("atan").reals(|[x]| f_atan(x)).complexes(|[z]| turned(z, complex::atanh)),
        formulas("atan2").reals(|[y, x]| f_atan2(y, x)),
        formulas("sinh").reals(|[x]| f_sinh(x)).complexes(|[z]| complex::sinh(z)),
        formulas("cosh").reals(|[x]| f_cosh(x)).complexes(|[z]| complex::cosh(z)),
        formulas("tanh").reals(|[x]| f_tanh(x)).complexes(|[z]| complex::tanh(z)),
        formulas("asinh").reals(|[x]| f_asinh(x)).complexes(|[z]| complex::asinh(z)),
        formulas("acosh").reals(|[x]| f_acosh(x)).complexes(|[z]| complex::acosh(z)),
        formulas("atanh").reals(|[x]| f_atanh(x)).complexes(|[z]| complex::atanh(z)),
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
