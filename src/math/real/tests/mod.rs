//! Error bounds, exact cases and reproducibility. `docs/accuracy.md` tells how to run more.
#![allow(unsafe_code)]

mod exact;
mod functions;
mod samples;

use std::mem::MaybeUninit;

use functions::Function;
use rayon::prelude::*;

use super::Real;
use crate::math::precise::{ROUND, big, scaled};
use crate::simd::{self, Isa, Level};

fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |value| value.parse().expect(name))
}

fn isa(level: Level) -> Isa {
    simd::with_level(level, Isa::current)
}

fn collect<T: Real>(len: usize, kernel: impl FnOnce(&mut [MaybeUninit<T>])) -> Vec<T> {
    let mut out = vec![MaybeUninit::new(T::narrow(12345.0)); len];
    kernel(&mut out);
    // SAFETY: every element was initialised above.
    unsafe { out.assume_init_ref() }.to_vec()
}

impl<T: Real> Function<T> {
    fn run(&self, level: Level, a: &[T], b: &[T]) -> Vec<T> {
        collect(a.len(), |out| (self.kernel)(isa(level), a, b, out))
    }
}

fn identical<T: Real>(a: T, b: T) -> bool {
    a.to_word() == b.to_word()
}

/// The exponent of the ULP at `x`.
fn ulp_exponent<T: Real>(x: f64) -> i32 {
    let size = x.abs().clamp(T::min_positive_value().into(), T::max_value().into());
    (size.to_bits() >> 52) as i32 - 1023 - T::FRACTION_BITS as i32
}

/// The error in ULP. Signs, NaN and overflow have to match.
fn error<T: Real>(got: T, expected: f64) -> f64 {
    let (wide, narrow): (f64, T) = (got.into(), T::narrow(expected));
    if wide.is_nan() || expected.is_nan() || got.is_infinite() || narrow.is_infinite() {
        if got == narrow || wide.is_nan() && expected.is_nan() { 0.0 } else { f64::INFINITY }
    } else if wide.is_sign_negative() != expected.is_sign_negative() {
        f64::INFINITY
    } else {
        libm::scalbn((wide - expected).abs(), -ulp_exponent::<T>(expected))
    }
}

/// The largest error seen, and its operands.
#[derive(Clone, Copy, Debug, Default)]
struct Worst(f64, (f64, f64));

impl Worst {
    fn max(self, other: Worst) -> Worst {
        if other.0 > self.0 { other } else { self }
    }
}

/// The two kinds of arithmetic. Other levels have the bits of the second.
fn arithmetics() -> [Level; 2] {
    [Level::Baseline, simd::level()]
}

/// Prints a row for each function, and fails unless all errors are below 1 ULP.
fn report(dtype: &str, rows: impl Iterator<Item = (&'static str, [Worst; 2])>) {
    let rows = rows.inspect(|(name, [baseline, best])| {
        println!(
            "{name:10} {dtype} {:.3} at {:?}, baseline {:.3} at {:?}",
            best.0, best.1, baseline.0, baseline.1
        );
    });
    let failed: Vec<_> = rows.filter(|(_, worst)| worst.iter().any(|w| w.0 >= 1.0)).collect();
    assert!(failed.is_empty(), "{failed:?}");
}

fn sampled_errors<T: Real>(function: &Function<T>, arity: usize) -> [Worst; 2] {
    // The only oracle of `logaddexp` is the slow one.
    let count =
        setting("XPARRAY_MATH_SAMPLES", 10_000) / if function.name == "logaddexp" { 20 } else { 1 };
    let (a, b) = samples::operands::<T>(function.name, arity, count);
    errors(function, &a, &b)
}

fn errors<T: Real>(function: &Function<T>, a: &[T], b: &[T]) -> [Worst; 2] {
    let operands = a.iter().zip(b).map(|(&a, &b)| (a.into(), b.into()));
    let cases: Vec<_> = operands.map(|(a, b)| (a, b, (function.rounded)(a, b))).collect();
    arithmetics().map(|level| {
        let results = function.run(level, a, b);
        let errors = results.into_iter().zip(&cases).map(|(got, &(a, b, rounded))| {
            let mut ulps = error(got, rounded);
            // Between two `f64`, only the precise oracle can tell the error.
            if size_of::<T>() == 8 && ulps > 0.0 && ulps.is_finite() && got.is_finite() {
                let exact = (function.precise)(a, b);
                let difference = big(got.into()).sub(&exact, 64, ROUND);
                ulps = scaled(&difference, -ulp_exponent::<T>(rounded)).abs();
            }
            Worst(ulps, (a, b))
        });
        errors.fold(Worst::default(), Worst::max)
    })
}

fn all_functions<T: Real>() -> impl Iterator<Item = (Function<T>, usize)> {
    let unary = functions::unary().into_iter().map(|function| (function, 1));
    unary.chain(functions::binary().into_iter().map(|function| (function, 2)))
}

#[test]
fn sampled_f32_errors_are_below_one_ulp() {
    report("f32", all_functions::<f32>().map(|(f, arity)| (f.name, sampled_errors(&f, arity))));
}

#[test]
fn sampled_f64_errors_are_below_one_ulp() {
    report("f64", all_functions::<f64>().map(|(f, arity)| (f.name, sampled_errors(&f, arity))));
}

/// The operands of the paths that random ones seldom take, for each function that has such.
fn structured<T: Real>() -> impl Iterator<Item = (Function<T>, Vec<T>, Vec<T>)> {
    let count = setting("XPARRAY_MATH_SAMPLES", 10_000);
    all_functions::<T>().filter_map(move |(function, _)| {
        let (a, b) = match function.name {
            "cos" | "sin" | "tan" => samples::huge_angles(count / 4),
            "logaddexp" => samples::complementary_logs(count / 20),
            "pow" => samples::short_powers(count / 2),
            _ => return None,
        };
        Some((function, a, b))
    })
}

#[test]
fn structured_errors_are_below_one_ulp() {
    report("f32", structured::<f32>().map(|(f, a, b)| (f.name, errors(&f, &a, &b))));
    report("f64", structured::<f64>().map(|(f, a, b)| (f.name, errors(&f, &a, &b))));
}

/// The worst errors among the results that are not correctly rounded.
fn f32_errors(function: &Function<f32>, x: &[f32]) -> [Worst; 2] {
    let oracle = functions::in_f64(function.name);
    let expected: Vec<f64> = x.iter().map(|&x| oracle(x.into())).collect();
    arithmetics().map(|level| {
        let results = function.run(level, x, x);
        let misrounded = (0..x.len()).filter(|&i| !identical(results[i], expected[i] as f32));
        let errors = misrounded.map(|i| Worst(error(results[i], expected[i]), (x[i].into(), 0.0)));
        errors.fold(Worst::default(), Worst::max)
    })
}

#[test]
fn swept_f32_errors_are_below_one_ulp() {
    const BLOCK: usize = 4096;
    let stride = setting("XPARRAY_F32_STRIDE", 65_521) as u64;
    let only = std::env::var("XPARRAY_F32_FUNCTIONS").ok();
    let is_chosen = |name| only.as_ref().is_none_or(|list| list.split(',').any(|n| n == name));
    let sweep = |function: Function<f32>| {
        let blocks = (1u64 << 32).div_ceil(stride * BLOCK as u64);
        let errors = (0..blocks).into_par_iter().map(|block| {
            let patterns = (0..BLOCK as u64).map(|i| (block * BLOCK as u64 + i) * stride);
            let x: Vec<f32> = patterns.map(|bits| f32::from_bits(bits as u32)).collect();
            f32_errors(&function, &x)
        });
        (function.name, errors.reduce(Default::default, |a, b| [a[0].max(b[0]), a[1].max(b[1])]))
    };
    let chosen: Vec<_> = functions::unary().into_iter().filter(|f| is_chosen(f.name)).collect();
    assert!(!chosen.is_empty(), "XPARRAY_F32_FUNCTIONS names no unary function");
    report("f32", chosen.into_iter().map(sweep));
}

/// Here the reduction cancels most, and a coarse sweep would miss nearly all of these.
#[test]
fn circular_f32_errors_are_below_one_ulp_at_every_right_angle() {
    let nearest = (1..90_000).map(|n| (f64::from(n) * std::f64::consts::FRAC_PI_2) as f32);
    let x: Vec<f32> = nearest.flat_map(|x| [x.next_down(), x, x.next_up()]).collect();
    let circular =
        functions::unary().into_iter().filter(|f| ["cos", "sin", "tan"].contains(&f.name));
    report("f32", circular.map(|function| (function.name, f32_errors(&function, &x))));
}

fn assert_identical<T: Real>(what: &str, got: &[T], expected: &[T], a: &[T], b: &[T]) {
    for i in 0..got.len() {
        let values: [f64; 4] = [a[i], b[i], got[i], expected[i]].map(Into::into);
        assert!(identical(got[i], expected[i]), "{what}: operands, got, expected: {values:?}");
    }
}

fn check_same_bits<T: Real>() {
    let sampled = all_functions::<T>().map(|(function, arity)| {
        let (a, b) = samples::operands::<T>(function.name, arity, 3000);
        (function, a, b)
    });
    for (function, a, b) in sampled.chain(structured()) {
        let portable = collect(a.len(), |out| (function.portable)(&a, &b, out));
        for &level in simd::levels() {
            let what = format!("{} at {level}", function.name);
            let whole = function.run(level, &a, &b);
            if isa(level).has_fma() {
                assert_identical(&what, &whole, &portable, &a, &b);
            }
            for len in [1, 67] {
                let pieces = a.chunks(len).zip(b.chunks(len));
                let joined: Vec<T> = pieces.flat_map(|(a, b)| function.run(level, a, b)).collect();
                assert_identical(&what, &joined, &whole, &a, &b);
            }
        }
    }
}

#[test]
fn bits_depend_on_neither_level_nor_position() {
    check_same_bits::<f32>();
    check_same_bits::<f64>();
}

fn check_scalar_exponents<T: Real>() {
    let (x, _) = samples::operands::<T>("pow", 1, 2000);
    for &level in simd::levels() {
        for y in (-10..=10).map(|halves| vec![T::narrow(f64::from(halves) / 2.0); x.len()]) {
            let power = |y: &[T]| collect(x.len(), |out| super::pow(isa(level), &x, y, out));
            assert_identical(&format!("pow at {level}"), &power(&y[..1]), &power(&y), &x, &y);
        }
    }
}

#[test]
fn a_scalar_exponent_gives_the_bits_of_a_repeated_one() {
    check_scalar_exponents::<f32>();
    check_scalar_exponents::<f64>();
}
