//! Sine, cosine and tangent.
//!
//! With `x = k π / 16 + r`, the addition formulas join table entries to short polynomials in `r`.

use std::f64::consts::FRAC_1_PI;

use super::driver::Formula;
use super::lanes::{Lanes, Mask, Vector};
use super::pair::Pair;

/// Beyond this, three parts of π are too few.
#[inline(always)]
fn is_reducible<L: Lanes>(x: Vector<L>) -> Mask<L> {
    x.abs().le(Vector::by_type(131_072.0, 1e12))
}

struct Reduced<L> {
    /// Holds `k` in the low bits of its pattern.
    index: Vector<L>,
    r: Pair<L>,
}

impl<L: Lanes> Reduced<L> {
    #[inline(always)]
    fn new(x: Vector<L>) -> Self {
        let [first, second, third] = L::CONSTANTS.sin_step;
        let index = x.mul_add(16.0 * FRAC_1_PI, Vector::<L>::ROUNDER);
        let minus_k = Vector::<L>::from(Vector::<L>::ROUNDER) - index;
        let middle = Pair::product(minus_k, Vector::splat(second));
        let r = Pair::ordered_sum(minus_k.fused(Vector::splat(first), x), middle.high);
        Reduced { index, r: r.plus_small(minus_k.mul_add(Vector::splat(third), middle.low)) }
    }

    /// The sine, but for its sign, after `steps` more steps of `π / 16`; and that sign.
    #[inline(always)]
    fn sine(&self, steps: u64) -> (Pair<L>, Vector<L>) {
        let index = self.index.add_bits(Vector::pattern(steps));
        let sin = Pair::look_up(index, &L::CONSTANTS.sin_table);
        let cos = Pair::look_up(index, &L::CONSTANTS.cos_table);
        let r = self.r.high;
        let square = r * r;
        let sin_r = self.r.plus_small_product(r * square, square.polynomial(L::CONSTANTS.sin));
        let cos_tail = square * square.polynomial(L::CONSTANTS.cos);
        let y = sin.plus_pair_product(cos, sin_r).plus_small_product(sin.high, cos_tail);
        (y, (index << (8 * size_of::<L::Element>() as u32 - 5)).sign_bit())
    }
}

/// A kernel that leaves huge arguments to the long division of `libm`.
macro_rules! circular {
    ($kernel:ident, $scalar:path, $reducible:ident) => {
        pub(super) struct $kernel;

        impl Formula<1> for $kernel {
            #[inline(always)]
            fn usual<L: Lanes>([x]: [Vector<L>; 1]) -> Vector<L> {
                $reducible(x).only_where(is_reducible(x))
            }

            #[inline(always)]
            fn unusual<L: Lanes>([x]: [Vector<L>; 1]) -> (Vector<L>, Mask<L>) {
                (f64::NAN.into(), x.is_finite())
            }

            fn scalar([x]: [f64; 1]) -> f64 {
                $scalar(x)
            }
        }
    };
}
circular!(Sin, libm::sin, sin);
circular!(Cos, libm::cos, cos);
circular!(Tan, libm::tan, tan);

#[inline(always)]
fn sin<L: Lanes>(x: Vector<L>) -> Vector<L> {
    let (y, sign) = Reduced::new(x.abs()).sine(0);
    y.rounded() ^ sign ^ x.sign_bit()
}

#[inline(always)]
fn cos<L: Lanes>(x: Vector<L>) -> Vector<L> {
    let (y, sign) = Reduced::new(x.abs()).sine(8);
    y.rounded() ^ sign
}

#[inline(always)]
fn tan<L: Lanes>(x: Vector<L>) -> Vector<L> {
    let Reduced { index, r } = Reduced::new(x.abs());
    let sin = Pair::look_up(index, &L::CONSTANTS.sin_table);
    let cos = Pair::look_up(index, &L::CONSTANTS.cos_table);
    let square = r.high * r.high;
    let tan = r.plus_small_product(r.high * square, square.polynomial(L::CONSTANTS.tan));
    let minus_tan = Pair { high: -tan.high, low: -tan.low };
    let rise = sin.plus_pair_product(cos, tan).tighten();
    rise.over(cos.plus_pair_product(sin, minus_tan).tighten()).rounded() ^ x.sign_bit()
}
