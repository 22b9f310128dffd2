//! The exponential and the hyperbolic functions.

use super::driver::{Formula, Parts};
use super::{C64, NAN};
use crate::math::real::double::Double;
use crate::math::real::lanes::Lanes;
use crate::math::real::{sin_cos, sinh_cosh};

/// Beyond this, `exp(-x)` is lost beside `exp(x)`.
const ONE_SIDED: f64 = 22.0;

/// `factor · eˣ · w`, finite wherever the product is, even if `eˣ` is not.
fn times_exp(w: C64, x: f64, factor: f64) -> C64 {
    if x < 709.0 {
        w * (factor * libm::exp(x))
    } else if x < 1418.0 {
        let root = libm::exp(0.5 * x);
        w * (factor * root) * root
    } else {
        let root = libm::exp(0.25 * x);
        w * (factor * root) * root * root * root
    }
}

pub(super) fn exp(z: C64) -> C64 {
    let C64 { re: x, im: y } = z;
    if y == 0.0 {
        C64::new(libm::exp(x), y)
    } else if x.is_infinite() && !y.is_finite() {
        if x < 0.0 { C64::new(0.0, 0f64.copysign(y)) } else { C64::new(x, f64::NAN) }
    } else {
        let (sin, cos) = libm::sincos(y);
        times_exp(C64::new(cos, sin), x, 1.0)
    }
}

pub(crate) fn expm1(z: C64) -> C64 {
    let C64 { re: x, im: y } = z;
    if y == 0.0 {
        // The standard asks for +0 at either zero.
        C64::new(libm::expm1(x) + 0.0, y)
    } else if x.abs() < 1.0 {
        let (sin, cos) = libm::sincos(y);
        let versine = if cos > 0.5 { sin * sin / (1.0 + cos) } else { 1.0 - cos };
        C64::new(libm::expm1(x) * cos - versine, libm::exp(x) * sin)
    } else {
        exp(z) - 1.0
    }
}

/// `cosh(x) w.re + i sinh(x) w.im`, for a `w` with no zero part.
fn hyperbolic_mix(x: f64, w: C64) -> C64 {
    if x.abs() > 709.0 {
        times_exp(C64::new(w.re, w.im * x.signum()), x.abs(), 0.5)
    } else {
        C64::new(libm::cosh(x) * w.re, libm::sinh(x) * w.im)
    }
}

pub(super) fn cosh(z: C64) -> C64 {
    let C64 { re: x, im: y } = z;
    if y == 0.0 {
        C64::new(libm::cosh(x), y * 1f64.copysign(x))
    } else if y.is_finite() {
        let (sin, cos) = libm::sincos(y);
        hyperbolic_mix(x, C64::new(cos, sin))
    } else if x == 0.0 {
        C64::new(f64::NAN, x * 1f64.copysign(y))
    } else if x.is_infinite() {
        C64::new(f64::INFINITY, f64::NAN)
    } else {
        NAN
    }
}

pub(super) fn sinh(z: C64) -> C64 {
    let C64 { re: x, im: y } = z;
    if y == 0.0 {
        C64::new(libm::sinh(x), y)
    } else if y.is_finite() {
        let (sin, cos) = libm::sincos(y);
        let swapped = hyperbolic_mix(x, C64::new(sin, cos));
        C64::new(swapped.im, swapped.re)
    } else if x == 0.0 || x.is_infinite() {
        C64::new(x, f64::NAN)
    } else {
        NAN
    }
}

pub(crate) fn tanh(z: C64) -> C64 {
    let C64 { re: x, im: y } = z;
    if x.is_infinite() {
        return C64::new(x.signum(), 0f64.copysign(y));
    }
    if y == 0.0 {
        return C64::new(libm::tanh(x), y);
    }
    if !y.is_finite() {
        return if x == 0.0 { C64::new(x, f64::NAN) } else { NAN };
    }
    let (sin, cos) = libm::sincos(y);
    if x.abs() > ONE_SIDED {
        let decay = libm::exp(-x.abs());
        return C64::new(x.signum(), 4.0 * sin * cos * decay * decay);
    }
    // cosh 2x + cos 2y, halved and written as a sum of squares so that it cannot cancel.
    let sinh = libm::sinh(x);
    let denominator = sinh * sinh + cos * cos;
    C64::new(sinh * (1.0 + sinh * sinh).sqrt(), sin * cos) / denominator
}

/// `eˣ w`, or NaN where `eˣ` alone might overflow.
#[inline(always)]
pub(super) fn exp_times<L: Lanes>(x: Double<L>, [re, im]: Parts<L>) -> Parts<L> {
    let size = x.exp().only_where(x.high().lt(709.0));
    [size * re, size * im]
}

macro_rules! kernels {
    ($($kernel:ident: |$x:ident, $y:ident| $usual:expr;)*) => {$(
        pub(super) struct $kernel;

        impl Formula<1> for $kernel {
            #[inline(always)]
            fn usual<L: Lanes>([[$x, $y]]: [Parts<L>; 1]) -> Parts<L> {
                $usual
            }
        }
    )*};
}

kernels! {
    Exp: |x, y| {
        let (sin, cos) = sin_cos(y);
        exp_times(Double::new(x), [cos, sin])
    };
    Cosh: |x, y| {
        let ((sinh, cosh), (sin, cos)) = (sinh_cosh(x), sin_cos(y));
        [cosh * cos, sinh * sin]
    };
    Sinh: |x, y| {
        let ((sinh, cosh), (sin, cos)) = (sinh_cosh(x), sin_cos(y));
        [sinh * cos, cosh * sin]
    };
    Cos: |x, y| Cosh::usual([[-y, x]]);
    Sin: |x, y| {
        let [re, im] = Sinh::usual([[-y, x]]);
        [im, -re]
    };
}
