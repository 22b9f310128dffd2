//! Complex functions, within a few ULP of the modulus of the result.

mod arithmetic;
mod driver;
mod exponential;
mod formulas;
mod inverse;
mod logarithm;
#[cfg(feature = "cuda")]
pub(crate) mod named;
mod parts;
mod power;
mod product;
pub(crate) mod slices;
#[cfg(test)]
mod tests;
mod widening;

#[cfg(feature = "linalg")]
pub(crate) use arithmetic::{abs, sqrt};
pub(crate) use arithmetic::{divide, sign};
pub(crate) use product::products;
pub(crate) use widening::widened;

pub(crate) type C32 = num_complex::Complex<f32>;
type C64 = num_complex::Complex<f64>;

const NAN: C64 = C64::new(f64::NAN, f64::NAN);
