//! Real functions of one register, through all their vector tiers, for use inside other formulas.
//!
//! Only single lanes lack FMA, and for them `libm` is faster than its emulation.

use super::driver::Formula;
use super::lanes::{Lanes, Vector};
use super::{angle, circular, exponential, logarithm};

/// The result for any operands, with `scalar` for the lanes that no vector tier answers.
#[inline(always)]
pub(super) fn in_tiers<K: Formula<N>, L: Lanes, const N: usize>(
    x: [Vector<L>; N],
    scalar: impl Fn([Vector<L>; N]) -> Vector<L>,
) -> Vector<L> {
    let first = K::usual(x);
    let is_done = first.is_number();
    if is_done.all() {
        return first;
    }
    let [second] = L::apart(
        x,
        #[inline(always)]
        |x| {
            let (y, left) = K::unusual(x);
            [left.select(scalar(x), y)]
        },
    );
    is_done.select(first, second)
}

#[inline(always)]
fn without_scalar_tier<K: Formula<N>, L: Lanes, const N: usize>(x: [Vector<L>; N]) -> Vector<L> {
    in_tiers::<K, L, N>(
        x,
        #[inline(always)]
        |_| f64::NAN.into(),
    )
}

macro_rules! functions {
    ($($name:ident($($x:ident),+) = $kernel:ty;)*) => {$(
        #[inline(always)]
        pub(in crate::math) fn $name<L: Lanes>($($x: Vector<L>),+) -> Vector<L> {
            if const { !L::FUSED } {
                return libm::$name($($x.first_lane()),+).into();
            }
            L::apart([$($x),+], #[inline(always)] |x| [without_scalar_tier::<$kernel, L, _>(x)])[0]
        }
    )*};
}

functions! {
    asinh(x) = logarithm::Asinh;
    atan(x) = angle::Atan;
    atan2(y, x) = angle::Atan2;
    cosh(x) = exponential::Cosh;
    exp(x) = exponential::Exp;
    expm1(x) = exponential::Expm1;
    log(x) = logarithm::Log;
    log1p(x) = logarithm::Log1p;
    sinh(x) = exponential::Sinh;
    tanh(x) = exponential::Tanh;
}

/// The cosine and the sine.
#[inline(always)]
pub(in crate::math) fn cis<L: Lanes>(x: Vector<L>) -> [Vector<L>; 2] {
    if const { !L::FUSED } {
        let (sin, cos) = libm::sincos(x.first_lane());
        return [cos.into(), sin.into()];
    }
    L::apart(
        [x],
        #[inline(always)]
        |x| {
            [
                without_scalar_tier::<circular::Cos, L, 1>(x),
                without_scalar_tier::<circular::Sin, L, 1>(x),
            ]
        },
    )
}
