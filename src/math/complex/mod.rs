//! Complex functions, within a few ULP of the modulus of the result.
//!
//! The circular functions are quarter turns of the hyperbolic ones, which is how the standard
//! defines their special cases.

mod arithmetic;
mod driver;
mod exponential;
mod inverse;
mod logarithm;
mod power;
mod product;
pub(crate) mod slices;
#[cfg(test)]
mod tests;
mod widening;

pub(crate) use arithmetic::{abs, divide, sign, sqrt};
pub(crate) use exponential::{expm1, tanh};
pub(crate) use inverse::{acos, acosh, asinh, atanh};
pub(crate) use logarithm::{log2, log10};
pub(crate) use product::products;
pub(crate) use widening::widened;

pub(crate) type C32 = num_complex::Complex<f32>;
type C64 = num_complex::Complex<f64>;

/// One lane, for the scalar forms to share code with the vector forms.
type Single = crate::math::real::lanes::Scalar<f64, false>;

const NAN: C64 = C64::new(f64::NAN, f64::NAN);

/// `-i f(i z)`, without the multiplications that would spoil zeros and infinities.
fn turned(f: fn(C64) -> C64, z: C64) -> C64 {
    let w = f(C64::new(-z.im, z.re));
    C64::new(w.im, -w.re)
}

pub(crate) fn tan(z: C64) -> C64 {
    turned(tanh, z)
}

pub(crate) fn asin(z: C64) -> C64 {
    turned(asinh, z)
}

pub(crate) fn atan(z: C64) -> C64 {
    turned(atanh, z)
}
