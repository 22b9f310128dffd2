//! Inverse functions. Those with a square root use the factored forms from Kahan's "Branch Cuts
//! for Complex Elementary Functions", in which nothing cancels near the cuts.

use std::f64::consts::{FRAC_PI_2, LN_2};

use super::arithmetic::reciprocal;
use super::logarithm::log;
use super::{C64, NAN, sqrt};

/// Whether 1 is lost beside `z²`. True of infinities, even beside a NaN.
fn is_far(z: C64) -> bool {
    z.re.abs().max(z.im.abs()) > 1e9
}

/// `sqrt(1 - z)` and `sqrt(1 + z)`.
fn roots(z: C64) -> (C64, C64) {
    (sqrt(C64::new(1.0 - z.re, -z.im)), sqrt(C64::new(1.0 + z.re, z.im)))
}

pub(crate) fn acos(z: C64) -> C64 {
    let (angle, size) = if is_far(z) {
        let w = log(z);
        (w.im.abs(), w.re + LN_2)
    } else if z.re == 0.0 {
        (FRAC_PI_2, libm::asinh(z.im))
    } else {
        let (below, above) = roots(z);
        (2.0 * libm::atan2(below.re, above.re), libm::asinh((above.conj() * below).im))
    };
    C64::new(angle, size.copysign(-z.im))
}

pub(crate) fn acosh(z: C64) -> C64 {
    let w = acos(z);
    C64::new(w.im.abs(), w.re.copysign(z.im))
}

pub(crate) fn asinh(z: C64) -> C64 {
    let (x, y) = (z.re.abs(), z.im.abs());
    let w = if is_far(z) {
        log(C64::new(x, y)) + LN_2
    } else if y == 0.0 {
        C64::new(libm::asinh(x), y)
    } else if x.max(y) < 1e-9 && !z.is_nan() {
        z
    } else {
        let (below, above) = roots(C64::new(y, x));
        C64::new(libm::asinh((below.conj() * above).im), libm::atan2(y, (below * above).re))
    };
    C64::new(w.re.copysign(z.re), w.im.copysign(z.im))
}

pub(crate) fn atanh(z: C64) -> C64 {
    let (x, y) = (z.re.abs(), z.im.abs());
    let w = if x.is_infinite() || y.is_infinite() {
        C64::new(0.0, if y.is_nan() { y } else { FRAC_PI_2 })
    } else if x == 0.0 {
        C64::new(0.0, libm::atan(y))
    } else if z.is_nan() {
        NAN
    } else if is_far(z) {
        reciprocal(C64::new(x, y)) + C64::new(0.0, FRAC_PI_2)
    } else {
        let gap = 1.0 - x;
        let re = if gap == 0.0 && y < 1e-9 {
            0.5 * (LN_2 - libm::log(y))
        } else {
            0.25 * libm::log1p(4.0 * x / (gap * gap + y * y))
        };
        C64::new(re, 0.5 * libm::atan2(2.0 * y, gap * (1.0 + x) - y * y))
    };
    C64::new(w.re.copysign(z.re), w.im.copysign(z.im))
}
