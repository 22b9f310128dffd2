//! Modulus, division and square root, free of spurious overflow and underflow.

use super::{C64, NAN};

/// Whether a sum of squares is so far from both ends of the range that nothing was lost in it.
#[inline(always)]
#[expect(clippy::manual_range_contains, reason = "`contains` branches, which stops vectorisation")]
fn is_ordinary(squares: f64) -> bool {
    (squares >= 1e-280) & (squares < 1e280)
}

/// `(w, n)` with `z = w 2ⁿ`, `n` even and the larger part of `w` near 1.
pub(super) fn normalize(z: C64) -> (C64, i32) {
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

/// The modulus without a branch, and whether it is right.
#[inline(always)]
pub(crate) fn quick_abs(z: C64) -> (f64, bool) {
    let squares = z.norm_sqr();
    (squares.sqrt(), is_ordinary(squares) | (z.re == 0.0) & (z.im == 0.0))
}

#[inline]
pub(crate) fn abs(z: C64) -> f64 {
    if let (modulus, true) = quick_abs(z) { modulus } else { libm::hypot(z.re, z.im) }
}

/// The quotient without a branch, and whether it is right.
#[inline(always)]
pub(crate) fn quick_divide(z: C64, w: C64) -> (C64, bool) {
    let (is_real, squares) = (w.im == 0.0, w.norm_sqr());
    let (scaled, divisor) = if is_real { (z, w.re) } else { (z * w.conj(), squares) };
    let is_safe = is_ordinary(z.norm_sqr()) & is_ordinary(squares) & (w.re != 0.0);
    (scaled / divisor, is_real | is_safe)
}

#[inline]
pub(crate) fn divide(z: C64, w: C64) -> C64 {
    if let (quotient, true) = quick_divide(z, w) { quotient } else { divide_with_care(z, w) }
}

fn divide_with_care(z: C64, w: C64) -> C64 {
    if w.re == 0.0 {
        C64::new(z.im / w.im, -z.re / w.im)
    } else if z.is_finite() && w.is_finite() {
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
pub(crate) fn reciprocal(z: C64) -> C64 {
    divide(C64::new(1.0, 0.0), z)
}

pub(crate) fn sign(z: C64) -> C64 {
    if z.re == 0.0 && z.im == 0.0 {
        return C64::new(0.0, 0.0);
    }
    if z.is_nan() {
        return NAN;
    }
    let z = if is_ordinary(z.norm_sqr()) || z.is_infinite() { z } else { normalize(z).0 };
    z / abs(z)
}

pub(crate) fn sqrt(z: C64) -> C64 {
    let C64 { re: x, im: y } = z;
    // The larger part of the root, and the smaller.
    let (large, small) = if is_ordinary(z.norm_sqr()) {
        let large = (0.5 * (abs(z) + x.abs())).sqrt();
        (large, y.abs() / (2.0 * large))
    } else if y.is_infinite() {
        return C64::new(f64::INFINITY, y);
    } else if x.is_infinite() {
        (f64::INFINITY, y.abs() * 0.0)
    } else if z.is_nan() {
        return NAN;
    } else if x == 0.0 && y == 0.0 {
        (0.0, 0.0)
    } else {
        let (w, exponent) = normalize(z);
        let large = libm::scalbn((0.5 * (abs(w) + w.re.abs())).sqrt(), exponent / 2);
        (large, y.abs() / (2.0 * large))
    };
    if x < 0.0 { C64::new(small, large.copysign(y)) } else { C64::new(large, small.copysign(y)) }
}
