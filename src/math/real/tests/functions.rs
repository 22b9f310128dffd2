//! Every kernel beside its oracles.

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use astro_float::BigFloat;

use crate::math::precise::{self, Elementary, ROUND, apply, big, scaled};
use crate::math::real::driver::{Formula, Passes};
use crate::math::real::lanes::{Job, Scalar};
use crate::math::real::{self, Real, angle, arithmetic, circular, exponential};
use crate::math::real::{error_function, log_sum, logarithm, power};
use crate::simd::Isa;

const BITS: usize = 128;

pub type Binary<T> = fn(Isa, &[T], &[T], &mut [MaybeUninit<T>]);

/// Unary functions ignore their second operand.
pub struct Function<T> {
    pub name: &'static str,
    pub kernel: Binary<T>,
    /// The form that runs on Arm, which any machine can emulate.
    pub portable: fn(&[T], &[T], &mut [MaybeUninit<T>]),
    /// The correctly rounded `f64`.
    pub rounded: fn(f64, f64) -> f64,
    /// For finite operands with a finite result.
    pub precise: fn(f64, f64) -> BigFloat,
}

fn portable<K: Formula<N>, T: Real, const N: usize>(x: [&[T]; N], out: &mut [MaybeUninit<T>]) {
    Passes::<K, T, N> { x, out, kernel: PhantomData }.run::<Scalar<T, true>, Scalar<T, true>>();
}

fn of(function: Elementary, x: f64) -> BigFloat {
    apply(function, &big(x), BITS)
}

/// Enough bits to hold `1 + x`.
fn bits_beside_one(x: f64) -> usize {
    BITS + libm::frexp(x).1.min(0).unsigned_abs() as usize
}

fn expm1(x: f64) -> BigFloat {
    apply(BigFloat::exp, &big(x), bits_beside_one(x)).sub(&big(1.0), BITS, ROUND)
}

fn log1p(x: f64) -> BigFloat {
    apply(BigFloat::ln, &big(x).add(&big(1.0), bits_beside_one(x), ROUND), BITS)
}

/// Taylor's series, with bits to spare for its cancellation. Beyond 8 nothing is left to add.
fn erf(x: f64) -> BigFloat {
    let (x, bits) = (big(x.clamp(-8.0, 8.0)), 2 * BITS);
    let factor = x.mul(&x, bits, ROUND).neg();
    let (mut power, mut sum) = (x.clone(), x);
    for n in (1..300).map(f64::from) {
        power = power.mul(&factor, bits, ROUND).div(&big(n), bits, ROUND);
        sum = sum.add(&power.div(&big(2.0 * n + 1.0), bits, ROUND), bits, ROUND);
    }
    sum.mul(&big(2.0), bits, ROUND).div(&precise::pi(bits).sqrt(bits, ROUND), BITS, ROUND)
}

fn pow(x: f64, y: f64) -> BigFloat {
    let size = apply(BigFloat::exp, &of(BigFloat::ln, x.abs()).mul(&big(y), BITS, ROUND), BITS);
    if x < 0.0 && y % 2.0 != 0.0 { size.neg() } else { size }
}

fn hypot(a: f64, b: f64) -> BigFloat {
    let square = |x: f64| big(x).mul(&big(x), BITS, ROUND);
    square(a).add(&square(b), BITS, ROUND).sqrt(BITS, ROUND)
}

fn logaddexp(a: f64, b: f64) -> BigFloat {
    let bits = 64 + bits_beside_one(a.max(b).abs().max(a.min(b).exp()));
    let gap = big(a.min(b)).sub(&big(a.max(b)), bits, ROUND).max(&big(-900.0));
    let total = apply(BigFloat::exp, &gap, bits).add(&big(1.0), bits, ROUND);
    apply(BigFloat::ln, &total, bits).add(&big(a.max(b)), BITS, ROUND)
}

fn rounded_logaddexp(a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() {
        f64::NAN
    } else if a.is_infinite() || b.is_infinite() || (a - b).abs() > 800.0 {
        a.max(b) + 0.0
    } else {
        scaled(&logaddexp(a, b), 0)
    }
}

macro_rules! unary {
    ($($name:ident $kernel:ty, $rounded:ident, $precise:expr;)*) => {
        vec![$(Function {
            name: stringify!($name),
            kernel: |isa, x, _, out| real::$name(isa, x, out),
            portable: |x, _, out| portable::<$kernel, T, 1>([x], out),
            rounded: |x, _| pxfm::$rounded(x),
            precise: |x, _| $precise(x),
        }),*]
    };
}

macro_rules! binary {
    ($($name:ident $kernel:ty, $rounded:expr, $precise:expr;)*) => {
        vec![$(Function {
            name: stringify!($name),
            kernel: real::$name,
            portable: |a, b, out| portable::<$kernel, T, 2>([a, b], out),
            rounded: $rounded,
            precise: $precise,
        }),*]
    };
}

pub fn unary<T: Real>() -> Vec<Function<T>> {
    unary! {
        acos angle::Acos, f_acos, |x| of(BigFloat::acos, x);
        acosh logarithm::Acosh, f_acosh, |x| of(BigFloat::acosh, x);
        asin angle::Asin, f_asin, |x| of(BigFloat::asin, x);
        asinh logarithm::Asinh, f_asinh, |x| of(BigFloat::asinh, x);
        atan angle::Atan, f_atan, |x| of(BigFloat::atan, x);
        atanh logarithm::Atanh, f_atanh, |x| of(BigFloat::atanh, x);
        cos circular::Cos, f_cos, |x| of(BigFloat::cos, x);
        cosh exponential::Cosh, f_cosh, |x| of(BigFloat::cosh, x);
        erf error_function::Erf, f_erf, erf;
        exp exponential::Exp, f_exp, |x| of(BigFloat::exp, x);
        expm1 exponential::Expm1, f_expm1, expm1;
        log logarithm::Log, f_log, |x| of(BigFloat::ln, x);
        log1p logarithm::Log1p, f_log1p, log1p;
        log2 logarithm::Log2, f_log2, |x| of(BigFloat::log2, x);
        log10 logarithm::Log10, f_log10, |x| of(BigFloat::log10, x);
        sin circular::Sin, f_sin, |x| of(BigFloat::sin, x);
        sinh exponential::Sinh, f_sinh, |x| of(BigFloat::sinh, x);
        tan circular::Tan, f_tan, |x| of(BigFloat::tan, x);
        tanh exponential::Tanh, f_tanh, |x| of(BigFloat::tanh, x);
    }
}

/// An `f64` function of the standard library or `libm`: cheap, and far more accurate than any `f32`.
pub fn in_f64(name: &str) -> fn(f64) -> f64 {
    macro_rules! same_name {
        ($($method:ident)*) => {
            match name {
                "erf" => libm::erf,
                "expm1" => f64::exp_m1,
                "log" => f64::ln,
                "log1p" => f64::ln_1p,
                $(stringify!($method) => f64::$method,)*
                _ => panic!("{name} is not a unary function"),
            }
        };
    }
    same_name!(acos acosh asin asinh atan atanh cos cosh exp log2 log10 sin sinh tan tanh)
}

pub fn binary<T: Real>() -> Vec<Function<T>> {
    binary! {
        atan2 angle::Atan2, pxfm::f_atan2, |y, x| precise::atan2(&big(y), &big(x), BITS);
        hypot arithmetic::Hypot, pxfm::f_hypot, hypot;
        logaddexp log_sum::LogAddExp, rounded_logaddexp, logaddexp;
        pow power::Pow, pxfm::f_pow, pow;
    }
}
