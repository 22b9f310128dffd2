//! Sine, cosine and tangent.
//!
//! With `x = k π / 16 + r`, the addition formulas join table entries to short polynomials in `r`.

use std::f64::consts::FRAC_1_PI;

use super::driver::Formula;
use super::lanes::{Lanes, Mask, Vector, power_of_two};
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

    /// For a finite `x` too large for [`Self::new`], by Payne and Hanek's method.
    ///
    /// Exponents fall into sixteen bands. With `x = n 2ᵉ`, where `n` is whole and `e` is the band's,
    /// only the fraction of `2ᵉ / 2π` counts, and only the fraction of its product with `n`.
    #[inline(always)]
    fn of_huge(x: Vector<L>) -> Self {
        let within_band = L::FRACTION_BITS + if Vector::<L>::IS_F32 { 3 } else { 6 };
        let band = x >> within_band;
        let n = (x & Vector::pattern((1 << within_band) - 1))
            .add_bits(power_of_two(L::FRACTION_BITS as i32));

        // The first two sums hold multiples of `grid` and of its square, so they are exact.
        let grid = power_of_two(2 - L::FRACTION_BITS as i32);
        let rounders = [Vector::<L>::ROUNDER * grid, Vector::<L>::ROUNDER * grid * grid];
        let mut turns = [Vector::<L>::from(-0.0); 3];
        for table in L::CONSTANTS.turn_tables {
            let product = Pair::product(n, band.look_up(table));
            for term in [product.high, product.low] {
                let mut rest = term - term.round_anywhere();
                for i in 0..2 {
                    let leading = (rest + rounders[i]) - rounders[i];
                    (turns[i], rest) = (turns[i] + leading, rest - leading);
                }
                turns[2] = turns[2] + rest;
            }
        }

        let rounder = Vector::<L>::ROUNDER / 32.0;
        let index = turns[0] + rounder;
        let rest = Pair::sum(turns[0] - (index - rounder), turns[1]).plus_small(turns[2]).tighten();
        let [first, second, _] = L::CONSTANTS.sin_step;
        let r = Pair::product(rest.high, Vector::splat(first) * 32.0)
            .plus_small_product(rest.high, Vector::splat(second) * 32.0)
            .plus_small_product(rest.low, Vector::splat(first) * 32.0);
        Reduced { index, r: r.tighten() }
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

/// A kernel from a function of the reduced magnitude and the sign.
macro_rules! circular {
    ($kernel:ident, $function:ident) => {
        pub(super) struct $kernel;

        impl Formula<1> for $kernel {
            #[inline(always)]
            fn usual<L: Lanes>([x]: [Vector<L>; 1]) -> Vector<L> {
                $function(&Reduced::new(x.abs()), x.sign_bit()).only_where(is_reducible(x))
            }

            #[inline(always)]
            fn unusual<L: Lanes>([x]: [Vector<L>; 1]) -> (Vector<L>, Mask<L>) {
                let y = $function(&Reduced::of_huge(x.abs()), x.sign_bit());
                (y.only_where(x.is_finite()), Mask::none())
            }
        }
    };
}
circular!(Sin, sin);
circular!(Cos, cos);
circular!(Tan, tan);

#[inline(always)]
fn sin<L: Lanes>(reduced: &Reduced<L>, sign_of_x: Vector<L>) -> Vector<L> {
    let (y, sign) = reduced.sine(0);
    y.rounded() ^ sign ^ sign_of_x
}

#[inline(always)]
fn cos<L: Lanes>(reduced: &Reduced<L>, _: Vector<L>) -> Vector<L> {
    let (y, sign) = reduced.sine(8);
    y.rounded() ^ sign
}

/// NaN for a huge `x`.
#[inline(always)]
pub(in crate::math) fn sin_cos<L: Lanes>(x: Vector<L>) -> (Vector<L>, Vector<L>) {
    (Sin::usual([x]), Cos::usual([x]))
}

#[inline(always)]
fn tan<L: Lanes>(&Reduced { index, r }: &Reduced<L>, sign_of_x: Vector<L>) -> Vector<L> {
    let sin = Pair::look_up(index, &L::CONSTANTS.sin_table);
    let cos = Pair::look_up(index, &L::CONSTANTS.cos_table);
    let square = r.high * r.high;
    let tan = r.plus_small_product(r.high * square, square.polynomial(L::CONSTANTS.tan));
    let minus_tan = Pair { high: -tan.high, low: -tan.low };
    let rise = sin.plus_pair_product(cos, tan).tighten();
    rise.over(cos.plus_pair_product(sin, minus_tan).tighten()).rounded() ^ sign_of_x
}
