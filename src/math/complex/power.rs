//! Powers. The exponential magnifies the error of `w ln z`, so that is formed in twice the precision.

use super::arithmetic::normalize;
use super::{C64, abs, exp, log, reciprocal};
use crate::math::real::double::Double;

/// A real and an imaginary part.
type Wide = [Double; 2];

fn widen(z: C64) -> Wide {
    [z.re, z.im].map(Double::new)
}

/// The rounded value, and the rest.
fn parts(z: Wide) -> (C64, C64) {
    let [re, im] = z.map(Double::parts);
    (C64::new(re.0, im.0), C64::new(re.1, im.1))
}

fn multiply([a, b]: Wide, [c, d]: Wide) -> Wide {
    [a * c + -(b * d), a * d + b * c]
}

/// For a finite `z` other than zero.
fn wide_log(z: C64) -> Wide {
    let (z, exponent) = normalize(z);
    let squares = Double::product(z.re, z.re) + Double::product(z.im, z.im);
    [squares.log_scaled(2 * exponent) * Double::new(0.5), Double::angle(z.im, z.re)]
}

/// `zⁿ` for `n ≥ 1`, exact where the products are.
fn by_multiplication(z: C64, n: u32) -> C64 {
    if n <= 3 {
        return z.powu(n);
    }
    let power = (0..n.ilog2()).rev().fold(widen(z), |power, bit| {
        let square = multiply(power, power);
        if n >> bit & 1 == 1 { multiply(square, widen(z)) } else { square }
    });
    parts(power).0
}

pub(crate) fn pow(z: C64, w: C64) -> C64 {
    if w == C64::ZERO {
        return C64::ONE;
    }
    if z == C64::ZERO && w.re > 0.0 && w.is_finite() {
        return C64::ZERO;
    }
    let n = w.re.abs() as u32;
    if w.im == 0.0 && n <= 128 && f64::from(n) == w.re.abs() {
        let power = by_multiplication(z, n);
        if power.is_finite() && (n == 1 && w.re > 0.0 || abs(power) > 1e-290) {
            return if w.re > 0.0 { power } else { reciprocal(power) };
        }
    }
    if z.is_finite() && z != C64::ZERO {
        let (exponent, rest) = parts(multiply(widen(w), wide_log(z)));
        if rest.is_finite() {
            let power = exp(exponent);
            let corrected =
                if rest.l1_norm() < 1e-8 { power + power * rest } else { power * exp(rest) };
            return if corrected.is_finite() { corrected } else { power };
        }
    }
    exp(w * log(z))
}
