//! Real functions over slices, within 1 ULP over their whole domains.
//!
//! Each function is written once, for both types and all instruction sets, as a
//! [`driver::Formula`]. `docs/accuracy.md` has the method and the measured errors.
//!
//! Every function initialises all of `out`. Each operand must be as long.

mod angle;
mod arithmetic;
mod circular;
mod coefficients;
mod constants;
pub(super) mod double;
mod driver;
mod error_function;
mod exponential;
mod fixed;
pub(crate) mod lanes;
mod log_sum;
mod logarithm;
mod pair;
mod power;
#[cfg(test)]
mod tests;
mod triple;
pub(super) mod whole;

use std::mem::MaybeUninit;

pub(super) use circular::sin_cos;
use driver::apply;
pub(super) use exponential::sinh_cosh;
pub(crate) use lanes::Real;
use lanes::Scalar;

use crate::simd::Isa;

macro_rules! functions {
    ($($name:ident($($x:ident),+) = $kernel:ty;)*) => {$(
        pub(crate) fn $name<T: Real>(isa: Isa, $($x: &[T],)+ out: &mut [MaybeUninit<T>]) {
            apply::<$kernel, T, _>(isa, [$($x),+], out);
        }
    )*};
}

/// Hands a macro the name, the operands and the formula of each function but `pow`.
macro_rules! for_all {
    ($stamp:ident) => {
        $stamp! {
            acos(x) = angle::Acos;
            acosh(x) = logarithm::Acosh;
            asin(x) = angle::Asin;
            asinh(x) = logarithm::Asinh;
            atan(x) = angle::Atan;
            atanh(x) = logarithm::Atanh;
            cos(x) = circular::Cos;
            cosh(x) = exponential::Cosh;
            erf(x) = error_function::Erf;
            exp(x) = exponential::Exp;
            expm1(x) = exponential::Expm1;
            log(x) = logarithm::Log;
            log1p(x) = logarithm::Log1p;
            log2(x) = logarithm::Log2;
            log10(x) = logarithm::Log10;
            sin(x) = circular::Sin;
            sinh(x) = exponential::Sinh;
            tan(x) = circular::Tan;
            tanh(x) = exponential::Tanh;
            atan2(x1, x2) = angle::Atan2;
            floor_divide(x1, x2) = arithmetic::FloorDivide;
            hypot(x1, x2) = arithmetic::Hypot;
            logaddexp(x1, x2) = log_sum::LogAddExp;
            remainder(x1, x2) = arithmetic::Remainder;
        }
    };
}
for_all!(functions);

pub mod in_place;
#[cfg(feature = "cuda")]
pub(crate) mod named;

/// `x2` may be one element that stands for all.
pub(crate) fn pow<T: Real>(isa: Isa, x1: &[T], x2: &[T], out: &mut [MaybeUninit<T>]) {
    match if let [exponent] = *x2 { exponent.into() } else { f64::NAN } {
        -1.0 => apply::<power::Reciprocal, T, 1>(isa, [x1], out),
        0.5 => apply::<power::SquareRoot, T, 1>(isa, [x1], out),
        2.0 => apply::<power::Square, T, 1>(isa, [x1], out),
        3.0 => apply::<power::Cube, T, 1>(isa, [x1], out),
        y => super::with_full_slices(x1, x2, out, &|x1, x2, out| {
            if power::is_short::<Scalar<f64, false>>(y.into()).any() {
                apply::<power::ShortPow, T, 2>(isa, [x1, x2], out);
            } else {
                apply::<power::Pow, T, 2>(isa, [x1, x2], out);
            }
        }),
    }
}
