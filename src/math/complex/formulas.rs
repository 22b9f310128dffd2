//! The functions of one operand that are written wholly over registers.
//!
//! The circular functions are quarter turns of the hyperbolic ones, which is how the standard
//! defines their special cases.

use std::f64::consts::{LN_2, LN_10};

use super::driver::Formula;
use super::exponential::{cosh, exp, expm1, sinh, tanh, usual_cosh, usual_exp, usual_sinh};
use super::inverse::{acos, acosh, asinh, atanh};
use super::logarithm::{log, log_over, usual_log, usual_log1p};
use super::parts::{Parts, turned, turned_back, with_standard_nans};
use crate::math::real::lanes::Lanes;

/// A formula from the form that takes any operand, and before it perhaps a faster one for most.
macro_rules! formula {
    ($name:ident, |$z:ident| $any:expr) => {
        pub(super) struct $name;

        impl Formula<1> for $name {
            #[inline(always)]
            fn usual<L: Lanes>([$z]: [Parts<L>; 1]) -> Parts<L> {
                with_standard_nans($any)
            }
        }
    };
    ($name:ident, |$z:ident| $usual:expr, $any:expr) => {
        pub(super) struct $name;

        impl Formula<1> for $name {
            #[inline(always)]
            fn usual<L: Lanes>([$z]: [Parts<L>; 1]) -> Parts<L> {
                $usual
            }

            #[inline(always)]
            fn unusual<L: Lanes>([$z]: [Parts<L>; 1]) -> Option<Parts<L>> {
                Some(with_standard_nans($any))
            }
        }
    };
}

formula!(Acos, |z| acos(z));
formula!(Acosh, |z| acosh(z));
formula!(Asin, |z| turned_back(asinh(turned(z))));
formula!(Asinh, |z| asinh(z));
formula!(Atan, |z| turned_back(atanh(turned(z))));
formula!(Atanh, |z| atanh(z));
formula!(Cos, |z| usual_cosh(turned(z)), cosh(turned(z)));
formula!(Cosh, |z| usual_cosh(z), cosh(z));
formula!(Exp, |z| usual_exp(z), exp(z));
formula!(Expm1, |z| expm1(z));
formula!(Log, |z| usual_log(z), log(z));
formula!(Log1p, |z| usual_log1p(z), log([z[0] + 1.0, z[1]]));
formula!(Log2, |z| log_over(z, LN_2));
formula!(Log10, |z| log_over(z, LN_10));
formula!(Sin, |z| turned_back(usual_sinh(turned(z))), turned_back(sinh(turned(z))));
formula!(Sinh, |z| usual_sinh(z), sinh(z));
formula!(Tan, |z| turned_back(tanh(turned(z))));
formula!(Tanh, |z| tanh(z));

/// Hands a macro the name of each function, and its formula.
macro_rules! for_all {
    ($stamp:ident) => {
        $stamp! {
            acos = Acos; acosh = Acosh; asin = Asin; asinh = Asinh; atan = Atan; atanh = Atanh;
            cos = Cos; cosh = Cosh; exp = Exp; expm1 = Expm1; log = Log; log1p = Log1p;
            log2 = Log2; log10 = Log10; sin = Sin; sinh = Sinh; tan = Tan; tanh = Tanh;
        }
    };
}
pub(super) use for_all;
