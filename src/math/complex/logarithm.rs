//! Logarithms.

use std::f64::consts::{LN_2, LN_10};

use super::{C64, abs};
use crate::math::real::double::Double;

/// `offset + |z|²`, accurate however much of it cancels.
fn offset_norm(offset: f64, z: C64) -> f64 {
    let [x, y] = [z.re, z.im].map(|x| Double::product(x, x).parts());
    let mut terms = [offset, x.0, y.0, x.1, y.1];
    // Each sweep moves the sum to the end and leaves the rounding errors behind.
    for _ in 0..2 {
        for i in 1..terms.len() {
            (terms[i], terms[i - 1]) = Double::sum(terms[i - 1], terms[i]).parts();
        }
    }
    terms.iter().sum()
}

fn is_near_unit_circle(z: C64) -> bool {
    (0.5..2.0).contains(&z.norm_sqr())
}

pub(crate) fn log(z: C64) -> C64 {
    let squares = z.norm_sqr();
    let re = if is_near_unit_circle(z) {
        0.5 * libm::log1p(offset_norm(-1.0, z))
    } else if (1e-280..1e280).contains(&squares) {
        0.5 * libm::log(squares)
    } else {
        let exponent = if squares < 1.0 { -600 } else { 600 };
        libm::log(abs(z * libm::scalbn(1.0, -exponent))) + f64::from(exponent) * LN_2
    };
    C64::new(re, libm::atan2(z.im, z.re))
}

pub(crate) fn log1p(z: C64) -> C64 {
    let w = C64::new(1.0 + z.re, z.im);
    if (0.125..8.0).contains(&w.norm_sqr()) && z.re > -0.5 || is_near_unit_circle(w) {
        C64::new(0.5 * libm::log1p(offset_norm(2.0 * z.re, z)), libm::atan2(w.im, w.re))
    } else {
        log(w)
    }
}

pub(crate) fn log2(z: C64) -> C64 {
    log(z) / LN_2
}

pub(crate) fn log10(z: C64) -> C64 {
    log(z) / LN_10
}
