//! Modulus, division and square root, free of spurious overflow and underflow.

use std::hint::select_unpredictable;

use num_complex::Complex;

use super::{C64, NAN};
use crate::math::real::lanes::{Real, power_of_two};

/// Whether a sum of squares is so far from both ends of the range that nothing was lost in it.
#[inline(always)]
#[expect(clippy::manual_range_contains, reason = "`contains` branches, which stops vectorisation")]
fn is_ordinary(squares: f64) -> bool {
    (squares >= 1e-280) & (squares < 1e280)
}

/// `(w, n)` with `z = w 2ⁿ`, `n` even and the larger part of `w` near 1.
fn normalize(z: C64) -> (C64, i32) {
    let exponent = libm::frexp(z.re.abs().max(z.im.abs())).1 & !1;
    (scale(z, -exponent), exponent)
}

fn scale(z: C64, exponent: i32) -> C64 {
    C64::new(libm::scalbn(z.re, exponent), libm::scalbn(z.im, exponent))
}

/// The direction of an infinite value, with parts of magnitude 0 or 1.
fn direction(z: C64) -> C64 {
    let unit = |x: f64| f64::from(x.is_infinite()).copysign(x);
    C64::new(unit(z.re), unit(z.im))
}

#[inline(always)]
fn is_zero(z: C64) -> bool {
    (z.re == 0.0) & (z.im == 0.0)
}

/// The modulus, and whether it is that of [`abs`], which then scales nothing.
#[inline(always)]
pub(super) fn quick_abs<T: Real>(z: Complex<T>) -> (T, bool) {
    let z = C64::new(z.re.into(), z.im.into());
    let squares = z.norm_sqr();
    (T::narrow(squares.sqrt()), (squares < 1e270) & ((squares > 1e-270) | is_zero(z)))
}

/// The modulus in either precision, without a branch.
#[inline(always)]
pub(crate) fn abs<T: Real>(z: Complex<T>) -> T {
    let z = C64::new(z.re.into(), z.im.into());
    let (up, down) = (power_of_two(600), power_of_two(-600));
    // The squares of single-precision parts need no scaling.
    let size = if size_of::<T>() == 4 { 1.0 } else { z.l1_norm() };
    let (scale, unscale) = if size < 1e-140 { (up, down) } else { (1.0, 1.0) };
    let (scale, unscale) = if size > 1e140 { (down, up) } else { (scale, unscale) };
    let modulus = (z * scale).norm_sqr().sqrt() * unscale;
    let modulus = if modulus.is_nan() { f64::NAN } else { modulus };
    T::narrow(if z.re.is_infinite() | z.im.is_infinite() { f64::INFINITY } else { modulus })
}

/// The quotient without a branch, and whether it is right.
#[inline(always)]
pub(super) fn quick_divide(z: C64, w: C64) -> (C64, bool) {
    let (is_real, is_imaginary, squares) = (w.im == 0.0, w.re == 0.0, w.norm_sqr());
    let is_safe = (is_ordinary(z.norm_sqr()) | is_zero(z)) & is_ordinary(squares);
    let choose = |real: f64, imaginary: f64, other: f64| {
        select_unpredictable(is_real, real, select_unpredictable(is_imaginary, imaginary, other))
    };
    let product = z * w.conj();
    let scaled = C64::new(choose(z.re, z.im, product.re), choose(z.im, -z.re, product.im));
    (scaled / choose(w.re, w.im, squares), is_real | is_imaginary | is_safe)
}

/// The reciprocal without a branch, and whether it is right.
#[inline(always)]
pub(super) fn quick_reciprocal(z: C64) -> (C64, bool) {
    let (quotient, is_right) = quick_divide(C64::ONE, z);
    (quotient, is_right & is_ordinary(z.norm_sqr()))
}

#[inline]
pub(crate) fn divide(z: C64, w: C64) -> C64 {
    if let (quotient, true) = quick_divide(z, w) { quotient } else { divide_with_care(z, w) }
}

fn divide_with_care(z: C64, w: C64) -> C64 {
    if z.is_finite() && w.is_finite() {
        let ((z, up), (w, down)) = (normalize(z), normalize(w));
        scale(z / w, up - down)
    } else if z.is_infinite() && w.is_finite() {
        direction(z) * w.conj() * f64::INFINITY
    } else if z.is_finite() && w.is_infinite() {
        normalize(z).0 * direction(w).conj() * 0.0
    } else {
        NAN
    }
}

#[inline]
pub(super) fn reciprocal(z: C64) -> C64 {
    divide(C64::new(1.0, 0.0), z)
}

pub(crate) fn sign(z: C64) -> C64 {
    if is_zero(z) {
        return C64::new(0.0, 0.0);
    }
    if z.is_nan() {
        return NAN;
    }
    if is_ordinary(z.norm_sqr()) {
        return z / z.norm_sqr().sqrt();
    }
    let z = if z.is_infinite() { z } else { normalize(z).0 };
    z / abs(z)
}

/// The root of `z`, from the magnitudes of its larger and its smaller part.
#[inline(always)]
fn root_from(z: C64, large: f64, small: f64) -> C64 {
    let (re, im) = if z.re < 0.0 { (small, large) } else { (large, small) };
    C64::new(re, im.copysign(z.im))
}

/// The root without a branch, and whether it is right.
#[inline(always)]
pub(super) fn quick_sqrt(z: C64) -> (C64, bool) {
    let squares = z.norm_sqr();
    let large = (0.5 * (squares.sqrt() + z.re.abs())).sqrt();
    let small = z.im.abs() / if is_zero(z) { 1.0 } else { 2.0 * large };
    (root_from(z, large, small), is_ordinary(squares) | is_zero(z))
}

pub(crate) fn sqrt(z: C64) -> C64 {
    let C64 { re: x, im: y } = z;
    let (large, small) = if let (root, true) = quick_sqrt(z) {
        return root;
    } else if y.is_infinite() {
        return C64::new(f64::INFINITY, y);
    } else if x.is_infinite() {
        (f64::INFINITY, y.abs() * 0.0)
    } else if z.is_nan() {
        return NAN;
    } else {
        let (w, exponent) = normalize(z);
        let large = libm::scalbn((0.5 * (abs(w) + w.re.abs())).sqrt(), exponent / 2);
        (large, y.abs() / (2.0 * large))
    };
    root_from(z, large, small)
}
