//! The complex functions against their textbook definitions in high precision, and special cases.
#![allow(unsafe_code)]

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};
use std::mem::MaybeUninit;

use astro_float::BigFloat;
use num_complex::Complex;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use super::arithmetic::abs;
use super::*;
use crate::dtype::Element;
use crate::dtype::convert::cast;
use crate::math::precise::{self, ROUND, apply, big, scaled};
use crate::math::real::Real;
use crate::simd::{self, Isa, Level};

const INF: f64 = f64::INFINITY;
const NO: f64 = f64::NAN;

type Kernel<T> = fn(Isa, &[T], &[T], &mut [MaybeUninit<T>]);

fn run<T: Element>(kernel: Kernel<T>, z: &[T], w: &[T]) -> Vec<T> {
    let mut out = vec![MaybeUninit::new(T::default()); z.len()];
    kernel(Isa::current(), z, w, &mut out);
    // SAFETY: every element was initialised above.
    unsafe { out.assume_init_ref() }.to_vec()
}

macro_rules! unary_kernels {
    ($($name:ident)*) => {
        $(fn $name(z: C64) -> C64 {
            run(|isa, z, _, out| slices::$name(isa, z, out), &[z], &[])[0]
        })*

        fn unary_kernels<T: Element>() -> Vec<(&'static str, Kernel<T>)> {
            vec![$((stringify!($name), |isa, z, _, out| slices::$name(isa, z, out))),*]
        }
    };
}
unary_kernels!(
    acos acosh asin asinh atan atanh cos cosh exp expm1 log log1p log2 log10 reciprocal sin sinh sqrt tan tanh
);

fn pow(z: C64, w: C64) -> C64 {
    run(slices::pow, &[z], &[w])[0]
}

/// A complex number, and how many bits its arithmetic keeps.
#[derive(Clone)]
struct Big(BigFloat, BigFloat, usize);

impl Big {
    /// Keeps enough bits that the naive formulas survive their cancellation.
    fn new(z: C64) -> Big {
        let exponent = libm::frexp(z.re.abs().max(z.im.abs())).1;
        Big(big(z.re), big(z.im), 256 + 2 * exponent.unsigned_abs() as usize)
    }
    fn with(&self, re: f64, im: f64) -> Big {
        Big(big(re), big(im), self.2)
    }
    fn add(&self, w: &Big) -> Big {
        Big(self.0.add(&w.0, self.2, ROUND), self.1.add(&w.1, self.2, ROUND), self.2)
    }
    fn mul(&self, w: &Big) -> Big {
        let times = |a: &BigFloat, b| a.mul(b, self.2, ROUND);
        let left = Big(times(&self.0, &w.0), times(&self.0, &w.1), self.2);
        left.add(&Big(times(&self.1, &w.1).neg(), times(&self.1, &w.0), self.2))
    }
    fn plus(&self, x: f64) -> Big {
        self.add(&self.with(x, 0.0))
    }
    fn times(&self, re: f64, im: f64) -> Big {
        self.mul(&self.with(re, im))
    }
    fn conj(&self) -> Big {
        Big(self.0.clone(), self.1.clone().neg(), self.2)
    }
    fn div(&self, w: &Big) -> Big {
        let (top, bottom) = (self.mul(&w.conj()), w.mul(&w.conj()).0);
        Big(top.0.div(&bottom, self.2, ROUND), top.1.div(&bottom, self.2, ROUND), self.2)
    }
    fn abs(&self) -> Big {
        Big(self.mul(&self.conj()).0.sqrt(self.2, ROUND), big(0.0), self.2)
    }
    fn exp(&self) -> Big {
        let [cos, sin] = [BigFloat::cos, BigFloat::sin].map(|f| apply(f, &self.1, self.2));
        Big(cos, sin, self.2).mul(&Big(apply(BigFloat::exp, &self.0, self.2), big(0.0), self.2))
    }
    fn log(&self) -> Big {
        let angle = precise::atan2(&self.1, &self.0, self.2);
        Big(apply(BigFloat::ln, &self.abs().0, self.2), angle, self.2)
    }
    fn sqrt(&self) -> Big {
        self.log().times(0.5, 0.0).exp()
    }
    /// `(eᶻ ± e⁻ᶻ) / 2`.
    fn hyperbolic(&self, sign: f64) -> Big {
        self.exp().add(&self.with(sign, 0.0).div(&self.exp())).times(0.5, 0.0)
    }
    fn acosh(&self) -> Big {
        self.add(&self.plus(1.0).sqrt().mul(&self.plus(-1.0).sqrt())).log()
    }

    /// The error of `got` in ULP of the modulus, or none if the result overflows.
    fn error_of(&self, got: C64) -> Option<f64> {
        let size = scaled(&self.abs().0, 0).max(f64::MIN_POSITIVE);
        let distance = || self.add(&self.with(-got.re, -got.im)).abs().0;
        let ulps = || scaled(&distance(), 53 - libm::frexp(size).1);
        size.is_finite().then(|| if got.is_finite() { ulps() } else { INF })
    }

    /// The larger of the errors with and without FMA.
    fn error_in(&self, function: impl Fn() -> C64) -> Option<f64> {
        let baseline = self.error_of(simd::with_level(Level::Baseline, &function))?;
        Some(baseline.max(self.error_of(function())?))
    }
}

/// Points off the axes: ordinary, near the unit circle, near ±1 and ±i, near the axes, and extreme.
fn points(count: usize, largest_exponent: f64) -> Vec<C64> {
    let mut random = SmallRng::seed_from_u64(1);
    let point = |i| {
        let mut draw = |low: f64, high: f64| random.random_range(low..high);
        let (circle, small) = (C64::cis(draw(-PI, PI)), draw(-50.0, 0.0).exp2());
        let z = match i % 8 {
            0 | 1 => circle * draw(0.0, 4.0),
            2 => circle * (1.0 + small * draw(-1.0, 1.0)),
            3 => circle * small + 1.0,
            4 => C64::new(circle.re * 3.0, circle.im * small),
            5 => circle * draw(-40.0, largest_exponent.min(40.0)).exp2(),
            6 => circle * (largest_exponent - draw(0.0, 1.0)).exp2(),
            _ => circle * draw(-1070.0, largest_exponent).exp2(),
        };
        z * C64::I.powu(random.random_range(0..4))
    };
    (0..count).map(point).collect()
}

fn count() -> usize {
    std::env::var("XPARRAY_MATH_SAMPLES").map_or(10_000, |n| n.parse().unwrap()) / 400
}

fn assert_accurate(name: &str, errors: impl Iterator<Item = (Option<f64>, String)>) {
    let errors = errors.filter_map(|(error, at)| Some((error?, at)));
    let (worst, at) = errors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    println!("{name:10} complex {worst:.2} at {at}");
    assert!(worst < 6.0, "{name}({at}) is off by {worst} ULP");
}

#[test]
fn unary_functions_match_their_definitions() {
    type Row = (&'static str, fn(C64) -> C64, fn(&Big) -> Big);
    let growing: [Row; 8] = [
        ("exp", exp, Big::exp),
        ("expm1", expm1, |z| z.exp().plus(-1.0)),
        ("cosh", cosh, |z| z.hyperbolic(1.0)),
        ("sinh", sinh, |z| z.hyperbolic(-1.0)),
        ("tanh", tanh, |z| z.hyperbolic(-1.0).div(&z.hyperbolic(1.0))),
        ("cos", cos, |z| z.times(0.0, 1.0).hyperbolic(1.0)),
        ("sin", sin, |z| z.times(0.0, 1.0).hyperbolic(-1.0).times(0.0, -1.0)),
        ("tan", tan, |z| {
            let turned = z.times(0.0, 1.0);
            turned.hyperbolic(-1.0).div(&turned.hyperbolic(1.0)).times(0.0, -1.0)
        }),
    ];
    let others: [Row; 14] = [
        ("abs", |z| abs(z).into(), Big::abs),
        ("sign", sign, |z| z.div(&z.abs())),
        ("reciprocal", reciprocal, |z| z.with(1.0, 0.0).div(z)),
        ("sqrt", sqrt, Big::sqrt),
        ("log", log, Big::log),
        ("log1p", log1p, |z| z.plus(1.0).log()),
        ("log2", log2, |z| z.log().div(&z.with(2.0, 0.0).log())),
        ("log10", log10, |z| z.log().div(&z.with(10.0, 0.0).log())),
        ("acosh", acosh, Big::acosh),
        ("acos", acos, |z| z.acosh().times(0.0, if z.1.is_negative() { 1.0 } else { -1.0 })),
        ("asinh", asinh, |z| z.add(&z.mul(z).plus(1.0).sqrt()).log()),
        ("asin", asin, |z| {
            let root = z.mul(z).times(-1.0, 0.0).plus(1.0).sqrt();
            z.times(0.0, 1.0).add(&root).log().times(0.0, -1.0)
        }),
        ("atanh", atanh, |z| z.plus(1.0).div(&z.times(-1.0, 0.0).plus(1.0)).log().times(0.5, 0.0)),
        ("atan", atan, |z| {
            z.times(0.0, -1.0).plus(1.0).div(&z.times(0.0, 1.0).plus(1.0)).log().times(0.0, 0.5)
        }),
    ];
    for (rows, largest_exponent) in [(&growing[..], 10.2), (&others[..], 1023.9)] {
        let points = points(count(), largest_exponent);
        for &(name, function, definition) in rows {
            let error = |&z| (definition(&Big::new(z)).error_in(|| function(z)), format!("{z:e}"));
            assert_accurate(name, points.iter().map(error));
        }
    }
}

#[test]
fn quotients_and_powers_match_their_definitions() {
    let bases = points(4 * count(), 1023.9);
    let quotients = bases.iter().zip(&bases[8..]);
    let quotients = quotients.chain(bases.iter().zip(&bases[1..])).map(|(&z, &w)| {
        (Big::new(z).div(&Big::new(w)).error_of(divide(z, w)), format!("{z:e}, {w:e}"))
    });
    assert_accurate("divide", quotients);

    let exponents = points(bases.len() + 3, 7.0);
    let powers = bases.iter().zip(&exponents[3..]).enumerate().map(|(i, (&z, &w))| {
        let w = if i % 3 == 0 { C64::from((w.re * 5.0).round()) } else { w };
        let exponent = Big(big(z.re), big(z.im), 256).log().times(w.re, w.im);
        let in_reach = scaled(&exponent.abs().0, 0) < 4000.0;
        (in_reach.then(|| exponent.exp().error_in(|| pow(z, w))).flatten(), format!("{z:e}, {w:e}"))
    });
    assert_accurate("pow", powers);
    assert_eq!(pow(C64::new(1.0, 1.0), 20.0.into()), C64::new(-1024.0, 0.0));
    assert_eq!(pow(C64::new(0.0, 2.0), (-3.0).into()), C64::new(0.0, 0.125));
}

/// Exponents with a path of their own, and their neighbours.
const EXPONENTS: [f64; 16] =
    [0.0, 1.0, 2.0, 3.0, 4.0, 7.0, 64.0, 128.0, 129.0, -1.0, -2.0, -5.0, -128.0, 0.5, -0.5, 2.5];

#[test]
fn whole_and_half_powers_match_their_definitions() {
    let mut errors = Vec::new();
    for z in points(2 * count(), 1023.9) {
        let log = Big(big(z.re), big(z.im), 256).log();
        for n in EXPONENTS.into_iter().filter(|n| (n * z.norm().ln()).abs() < 4000.0) {
            errors.push((
                log.times(n, 0.0).exp().error_in(|| pow(z, n.into())),
                format!("{z:e}, {n}"),
            ));
        }
    }
    assert_accurate("whole pow", errors.into_iter());

    for z in (-6..=6).flat_map(|re| (-6..=6).map(move |im| Complex::<i64>::new(re, im))) {
        let float = |z: Complex<i64>| C64::new(z.re as f64, z.im as f64);
        for n in 0..=17 {
            assert_eq!(pow(float(z), f64::from(n).into()), float(z.powu(n)), "{z}, {n}");
        }
        if z.re > 0 {
            assert_eq!(pow(float(z * z), 0.5.into()), float(z));
        }
    }
}

fn check_same_bits<T: Real>()
where
    Complex<T>: Element,
{
    let edges = [0.0, -0.0, 1.0, -3.0, 1e-320, 1e-150, 1e-30, 700.0, 1e13, 1e30, 1e200, INF, NO];
    let edges = edges.iter().flat_map(|&re| edges.map(|im| C64::new(re, im)));
    let z: Vec<Complex<T>> = points(400, 1023.9).into_iter().chain(edges).map(cast).collect();
    let exponents = EXPONENTS.map(C64::from).into_iter().chain([C64::new(2.0, 1.0)]).map(cast);
    let w: Vec<Complex<T>> = exponents.clone().cycle().take(z.len()).collect();
    let check = |name: &str, got: &[Complex<T>], expected: &[Complex<T>]| {
        let bits = |z: Complex<T>| [z.re.to_word(), z.im.to_word()];
        for i in 0..z.len() {
            assert!(bits(got[i]) == bits(expected[i]), "{name} of {:?}, at {i}", z[i]);
        }
    };
    let kernels = [unary_kernels(), vec![("pow", slices::pow as Kernel<_>)]].concat();
    for &level in simd::levels() {
        for &(name, kernel) in &kernels {
            let whole = simd::with_level(level, || run(kernel, &z, &w));
            if level != Level::Baseline {
                check(name, &whole, &run(kernel, &z, &w));
            }
            for len in [1, 67] {
                let pieces = z.chunks(len).zip(w.chunks(len)).flat_map(|(z, w)| run(kernel, z, w));
                check(name, &simd::with_level(level, || Vec::from_iter(pieces)), &whole);
            }
        }
        for w in exponents.clone() {
            let power = |w: &[_]| simd::with_level(level, || run(slices::pow, &z, w));
            check(&format!("power {w:?}"), &power(&[w]), &power(&vec![w; z.len()]));
        }
    }
}

#[test]
fn bits_depend_on_neither_level_nor_position_nor_form_of_exponent() {
    check_same_bits::<f32>();
    check_same_bits::<f64>();
}

/// Equal, with signed zeros told apart and NaNs not.
fn same(z: C64, w: C64) -> bool {
    let same = |a: f64, b: f64| a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan();
    same(z.re, w.re) && same(z.im, w.im)
}

#[test]
fn special_cases_and_cuts_hold_in_both_half_planes() {
    // The real and imaginary parts of an argument, and then of its result.
    type Row = (&'static str, fn(C64) -> C64, &'static [[f64; 4]]);
    #[rustfmt::skip]
    let rows: [Row; 12] = [
        ("acos", acos, &[
            [0.0, 0.0, FRAC_PI_2, -0.0], [-0.0, NO, FRAC_PI_2, NO], [3.0, INF, FRAC_PI_2, -INF],
            [3.0, NO, NO, NO], [-INF, 3.0, PI, -INF], [INF, 3.0, 0.0, -INF], [NO, 3.0, NO, NO],
            [-INF, INF, 3.0 * FRAC_PI_4, -INF], [NO, INF, NO, -INF], [-1.0, 0.0, PI, -0.0],
        ]),
        ("acosh", acosh, &[
            [-0.0, 0.0, 0.0, FRAC_PI_2], [3.0, INF, INF, FRAC_PI_2], [-INF, 3.0, INF, PI],
            [INF, 3.0, INF, 0.0], [INF, INF, INF, FRAC_PI_4], [-INF, NO, INF, NO],
            [NO, INF, INF, NO], [NO, 3.0, NO, NO], [1.0, 0.0, 0.0, 0.0],
        ]),
        ("asinh", asinh, &[
            [0.0, 0.0, 0.0, 0.0], [3.0, INF, INF, FRAC_PI_2], [3.0, NO, NO, NO], [0.0, NO, NO, NO],
            [INF, 3.0, INF, 0.0], [-INF, INF, -INF, FRAC_PI_4], [NO, 0.0, NO, 0.0],
            [NO, 3.0, NO, NO], [-0.0, 1.0, -0.0, FRAC_PI_2],
        ]),
        ("atanh", atanh, &[
            [-0.0, 0.0, -0.0, 0.0], [0.0, NO, 0.0, NO], [1.0, 0.0, INF, 0.0], [3.0, NO, NO, NO],
            [3.0, INF, 0.0, FRAC_PI_2], [INF, 3.0, 0.0, FRAC_PI_2], [INF, NO, 0.0, NO],
            [NO, 3.0, NO, NO], [NO, 0.0, NO, NO], [-1e300, 0.0, -1e-300, FRAC_PI_2],
        ]),
        ("cosh", cosh, &[
            [0.0, 0.0, 1.0, 0.0], [-0.0, 0.0, 1.0, -0.0], [0.0, INF, NO, 0.0], [3.0, INF, NO, NO],
            [INF, 0.0, INF, 0.0], [-INF, 2.0, -INF, -INF], [INF, NO, INF, NO], [NO, 3.0, NO, NO],
        ]),
        ("sinh", sinh, &[
            [0.0, 0.0, 0.0, 0.0], [0.0, INF, 0.0, NO], [3.0, INF, NO, NO], [INF, 0.0, INF, 0.0],
            [-INF, 2.0, INF, INF], [INF, NO, INF, NO], [NO, 0.0, NO, 0.0], [NO, 3.0, NO, NO],
        ]),
        ("tanh", tanh, &[
            [0.0, 0.0, 0.0, 0.0], [3.0, INF, NO, NO], [0.0, INF, 0.0, NO], [INF, 2.0, 1.0, 0.0],
            [INF, INF, 1.0, 0.0], [NO, 0.0, NO, 0.0], [NO, 3.0, NO, NO], [800.0, 2.0, 1.0, -0.0],
        ]),
        ("exp", exp, &[
            [-0.0, 0.0, 1.0, 0.0], [3.0, INF, NO, NO], [INF, 0.0, INF, 0.0], [-INF, 2.0, -0.0, 0.0],
            [INF, 2.0, -INF, INF], [-INF, INF, 0.0, 0.0], [INF, NO, INF, NO], [NO, 0.0, NO, 0.0],
        ]),
        ("expm1", expm1, &[
            [-0.0, 0.0, 0.0, 0.0], [0.5, INF, NO, NO], [INF, 0.0, INF, 0.0], [-INF, 4.0, -1.0, -0.0],
            [-INF, INF, -1.0, 0.0], [INF, NO, INF, NO], [NO, 0.0, NO, 0.0], [NO, 3.0, NO, NO],
        ]),
        ("log", log, &[
            [-0.0, 0.0, -INF, PI], [0.0, 0.0, -INF, 0.0], [3.0, INF, INF, FRAC_PI_2],
            [3.0, NO, NO, NO], [-INF, 3.0, INF, PI], [-INF, NO, INF, NO], [NO, INF, INF, NO],
            [-1.0, 0.0, 0.0, PI],
        ]),
        ("log1p", log1p, &[
            [-1.0, 0.0, -INF, 0.0], [3.0, INF, INF, FRAC_PI_2], [-INF, 3.0, INF, PI],
            [NO, INF, INF, NO], [-2.0, 0.0, 0.0, PI], [3e-20, 2e-40, 3e-20, 2e-40],
        ]),
        ("sqrt", sqrt, &[
            [-0.0, 0.0, 0.0, 0.0], [NO, INF, INF, INF], [3.0, NO, NO, NO], [-INF, 3.0, 0.0, INF],
            [INF, 3.0, INF, 0.0], [INF, NO, INF, NO], [NO, 3.0, NO, NO], [-4.0, 0.0, 0.0, 2.0],
        ]),
    ];
    for (name, function, cases) in rows {
        for &[a, b, re, im] in cases {
            let (z, expected) = (C64::new(a, b), C64::new(re, im));
            for (z, expected) in [(z, expected), (z.conj(), expected.conj())] {
                assert!(same(function(z), expected), "{name}({z:?}) = {:?}", function(z));
            }
        }
    }
    assert_eq!(abs(C64::new(NO, -INF)), INF);
    for scale in (-1074..1021).map(|n| libm::scalbn(1.0, n)) {
        assert_eq!(abs(C64::new(3.0, -4.0) * scale), 5.0 * scale);
    }
    assert_eq!(abs(Complex::new(3.0f32, 4.0) * 2f32.powi(120)), 5.0 * 2f32.powi(120));
    let z = [C64::new(6.0, 8.0), C64::ZERO, C64::new(1e300, 0.0)];
    let w = [C64::new(0.0, 2.0), C64::new(1.0, 2.0), C64::new(1e300, 1e300)];
    assert_eq!(run(slices::divide, &z, &w), [C64::new(4.0, -3.0), C64::ZERO, C64::new(0.5, -0.5)]);
    assert!(same(sign(C64::new(-0.0, -0.0)), C64::ZERO) && same(sign(C64::new(1.0, NO)), NAN));
    assert_eq!(divide(C64::new(1e200, 1e200), C64::new(1e200, 1e200)), C64::ONE);
}
