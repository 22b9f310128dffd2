//! Complex functions by their textbook formulas, in high precision. Arguments are finite.

use super::big::{Big, big};
use crate::conformance::references::prelude::C64;

#[derive(Clone)]
struct Z(Big, Big);

impl From<C64> for Z {
    fn from(z: C64) -> Z {
        Z(big(z.re), big(z.im))
    }
}

impl Z {
    fn rounded(self) -> C64 {
        C64::new(self.0.to_f64(), self.1.to_f64())
    }

    fn plus(self, other: Z) -> Z {
        Z(self.0 + other.0, self.1 + other.1)
    }

    fn plus_real(self, x: f64) -> Z {
        Z(self.0 + big(x), self.1)
    }

    fn times(self, Z(c, d): Z) -> Z {
        let Z(a, b) = self;
        Z(a.clone() * c.clone() - b.clone() * d.clone(), a * d + b * c)
    }

    fn over(self, divisor: Big) -> Z {
        Z(self.0 / divisor.clone(), self.1 / divisor)
    }

    fn conj(self) -> Z {
        Z(self.0, -self.1)
    }

    fn norm_squared(&self) -> Big {
        self.0.square() + self.1.square()
    }

    fn exp(self) -> Z {
        let size = self.0.exp();
        Z(size.clone() * self.1.cos(), size * self.1.sin())
    }

    /// On the cut, the limit from above.
    fn log(self) -> Z {
        Z(self.norm_squared().ln() * big(0.5), self.1.atan2(&self.0))
    }

    /// For the upper half plane.
    fn sqrt(self) -> Z {
        let larger = ((self.norm_squared().sqrt() + self.0.abs()) * big(0.5)).sqrt();
        if larger.is_zero() {
            return self;
        }
        let smaller = self.1 / (big(2.0) * larger.clone());
        if self.0.is_negative() { Z(smaller, larger) } else { Z(larger, smaller) }
    }
}

/// Extends `f` from the upper half plane by `f(conj z) = conj f(z)`, which puts a zero imaginary
/// part on the side of a branch cut that its sign says.
fn from_above(z: C64, f: impl Fn(Z) -> Z) -> C64 {
    if z.im.is_sign_negative() {
        f(z.conj().into()).rounded().conj()
    } else {
        f(z.into()).rounded()
    }
}

/// Extends an odd `f` from the first quadrant.
fn from_first_quadrant(z: C64, f: impl Fn(Z) -> Z) -> C64 {
    if z.re.is_sign_negative() { -from_above(-z, f) } else { from_above(z, f) }
}

/// `-i f(i z)`
pub(super) fn turned(z: C64, f: fn(C64) -> C64) -> C64 {
    let w = f(C64::new(-z.im, z.re));
    C64::new(w.im, -w.re)
}

pub(super) fn abs(z: C64) -> f64 {
    Z::from(z).norm_squared().sqrt().to_f64()
}

pub(super) fn sign(z: C64) -> C64 {
    Z::from(z).over(Z::from(z).norm_squared().sqrt()).rounded()
}

pub(super) fn multiply(a: C64, b: C64) -> C64 {
    Z::from(a).times(b.into()).rounded()
}

pub(super) fn divide(a: C64, b: C64) -> C64 {
    Z::from(a).times(Z::from(b).conj()).over(Z::from(b).norm_squared()).rounded()
}

pub(super) fn sqrt(z: C64) -> C64 {
    from_above(z, Z::sqrt)
}

pub(super) fn exp(z: C64) -> C64 {
    Z::from(z).exp().rounded()
}

pub(super) fn expm1(z: C64) -> C64 {
    let Z(x, y) = z.into();
    let one_less_cos = big(2.0) * (y.clone() * big(0.5)).sin().square();
    Z(x.exp_m1() * y.cos() - one_less_cos, x.exp() * y.sin()).rounded()
}

pub(super) fn log(z: C64) -> C64 {
    from_above(z, Z::log)
}

pub(super) fn log_to_base(z: C64, base: f64) -> C64 {
    from_above(z, |z| z.log().over(big(base).ln()))
}

pub(super) fn log1p(z: C64) -> C64 {
    from_above(z, |z| z.plus_real(1.0).log())
}

pub(super) fn pow(z: C64, w: C64) -> C64 {
    let w = if z.im.is_sign_negative() { w.conj() } else { w };
    from_above(z, |z| z.log().times(w.into()).exp())
}

pub(super) fn sinh(z: C64) -> C64 {
    let Z(x, y) = z.into();
    Z(x.sinh() * y.cos(), x.cosh() * y.sin()).rounded()
}

pub(super) fn cosh(z: C64) -> C64 {
    let Z(x, y) = z.into();
    Z(x.cosh() * y.cos(), x.sinh() * y.sin()).rounded()
}

pub(super) fn tanh(z: C64) -> C64 {
    let Z(x, y) = z.into();
    let (sinh, cos) = (x.sinh(), y.cos());
    let divisor = sinh.square() + cos.square();
    Z(sinh * x.cosh(), y.sin() * cos).over(divisor).rounded()
}

pub(super) fn asinh(z: C64) -> C64 {
    from_first_quadrant(z, |z| z.clone().times(z.clone()).plus_real(1.0).sqrt().plus(z).log())
}

pub(super) fn acosh(z: C64) -> C64 {
    from_above(z, acosh_above)
}

pub(super) fn acos(z: C64) -> C64 {
    from_above(z, |z| {
        let Z(re, im) = acosh_above(z);
        Z(im, -re)
    })
}

fn acosh_above(z: Z) -> Z {
    z.clone().plus_real(1.0).sqrt().times(z.clone().plus_real(-1.0).sqrt()).plus(z).log()
}

/// Half of `log(1 + z) - log(1 - z)`, with the second taken from above as a conjugate.
pub(super) fn atanh(z: C64) -> C64 {
    from_first_quadrant(z, |z| {
        let Z(re, im) = Z(big(1.0) - z.0.clone(), z.1.clone()).log();
        z.plus_real(1.0).log().plus(Z(-re, im)).over(big(2.0))
    })
}
