//! Logarithms and the inverse hyperbolic functions.
//!
//! With `x = 2ᵉ m` and a short `c` near `1 / m` from a table, `r = m c - 1` is small and exact, and
//! `ln x = e ln 2 - ln c + ln(1 + r)`.

use std::f64::consts::LN_2;

use super::driver::Formula;
use super::lanes::{Lanes, Mask, Vector, power_of_two};
use super::pair::Pair;

/// Below this, an odd function that starts as `x + O(x³)` rounds to `x`.
#[inline(always)]
pub(super) fn linear_limit<L: Lanes>() -> Vector<L> {
    Vector::by_type(6e-5, 2e-9)
}

/// Up to here a number can be squared, and beyond it 1 is lost beside it.
const LARGE: f64 = 1e18;

#[derive(Clone, Copy)]
pub(super) struct Reduced<L> {
    /// Holds the place in the tables in the low bits of its pattern.
    index: Vector<L>,
    exponent: Vector<L>,
    pub r: Vector<L>,
    /// What rounding took from `r`, if the argument was a pair.
    r_error: Vector<L>,
}

impl<L: Lanes> Reduced<L> {
    /// For a positive, normal `x`.
    #[inline(always)]
    pub fn new(x: Vector<L>) -> Self {
        Self::with_factor(x).0
    }

    /// Also gives `c / 2ᵉ`, unless that underflows.
    #[inline(always)]
    fn with_factor(x: Vector<L>) -> (Self, Vector<L>) {
        // This start puts 1 in the middle of an interval, where `e = 0` and `c = 1`.
        const LEAST: f64 = 47.0 / 64.0;
        let (exponent, m) = x.decompose(LEAST);
        let index = x.sub_bits(LEAST) >> (L::FRACTION_BITS - 4);
        let c = index.look_up(&L::CONSTANTS.log_reciprocals);
        let reduced = Reduced { index, exponent, r: m.fused(c, -1.0), r_error: Vector::from(-0.0) };
        (reduced, c.add_bits(m).sub_bits(x))
    }

    /// For a tight pair between `1 / LARGE` and a few times [`LARGE`].
    #[inline(always)]
    pub fn of_pair(x: Pair<L>) -> Self {
        let (reduced, factor) = Self::with_factor(x.high);
        let r = Pair::ordered_sum(reduced.r, x.low * factor);
        Reduced { r: r.high, r_error: r.low, ..reduced }
    }

    /// For any positive, finite `x`.
    #[inline(always)]
    pub fn anywhere(x: Vector<L>) -> Self {
        let small = x.lt(1.0);
        Self::new(x * small.select(power_of_two(60), 1.0)).doubled(small.select(-60.0, 0.0))
    }

    #[inline(always)]
    pub fn doubled(self, times: impl Into<Vector<L>>) -> Self {
        Reduced { exponent: self.exponent + times.into(), ..self }
    }

    /// The logarithm, with an error of about `2 r²` roundings of a number near 1.
    #[inline(always)]
    pub fn log(self) -> Pair<L> {
        let Reduced { index, exponent, r, r_error } = self;
        let ln_2 = Pair::<L>::constant(L::CONSTANTS.ln_2);
        let entry = Pair::look_up(index, &L::CONSTANTS.log_table);
        Pair::ordered_sum(exponent.mul_add(ln_2.high, entry.high), r)
            .plus_small(exponent.mul_add(ln_2.low, entry.low) + r_error)
            .plus_small_product(r * r, r.polynomial(L::CONSTANTS.log))
    }

    /// The logarithm as a tight pair, with an error of a few times `r⁴` such roundings.
    #[inline(always)]
    pub fn fine_log(self) -> Pair<L> {
        let Reduced { index, exponent, r, .. } = self;
        let ln_2 = Pair::<L>::constant(L::CONSTANTS.ln_2);
        let entry = Pair::look_up(index, &L::CONSTANTS.log_table);
        // Horner's rule for r (1 + r (-1/2 + r (1/3 + r tail))), in pairs.
        let series =
            Pair::constant(L::CONSTANTS.third).plus_product(r, r.polynomial(L::CONSTANTS.log_tail));
        let series = Pair::exactly((-0.5).into())
            .plus_product(r, series.high)
            .plus_small_product(r, series.low);
        let series = Pair::exactly(1.0.into())
            .plus_product(r, series.high)
            .plus_small_product(r, series.low);
        let series = Pair::product(r, series.high).plus_small_product(r, series.low);
        Pair::sum(exponent.mul_add(ln_2.high, entry.high), series.high)
            .plus_small(exponent.mul_add(ln_2.low, entry.low) + series.low)
            .tighten()
    }
}

/// `y` where `x` is positive and finite, and what every logarithm of `x` is elsewhere.
#[inline(always)]
fn with_limits<L: Lanes>(x: Vector<L>, y: Vector<L>) -> (Vector<L>, Mask<L>) {
    let y = x.eq(0.0).select(f64::NEG_INFINITY, x.lt(f64::INFINITY).select(y, x));
    (y.only_where(x.ge(0.0)), Mask::none())
}

/// A longer polynomial in place of the tables, which is faster at low precision.
#[inline(always)]
fn log_without_table<L: Lanes>(x: Vector<L>) -> Vector<L> {
    let (exponent, m) = x.decompose(2.0 / 3.0);
    let r = m - 1.0;
    exponent.fused(LN_2, (r * r).fused(r.polynomial(L::CONSTANTS.wide_log), r))
}

pub(super) type Log = Logarithm<0>;
pub(super) type Log2 = Logarithm<2>;
pub(super) type Log10 = Logarithm<10>;

/// The logarithm to base 2 or 10, or else the natural one.
pub(super) struct Logarithm<const BASE: u32>;

impl<const BASE: u32> Logarithm<BASE> {
    #[inline(always)]
    fn of<L: Lanes>(x: Reduced<L>) -> Vector<L> {
        let natural = x.log();
        let factor = Pair::<L>::constant(match BASE {
            2 => L::CONSTANTS.log2_e,
            10 => L::CONSTANTS.log10_e,
            _ => return natural.rounded(),
        });
        natural.high.fused(factor.high, natural.low.mul_add(factor.high, natural.high * factor.low))
    }
}

impl<const BASE: u32> Formula<1> for Logarithm<BASE> {
    #[inline(always)]
    fn usual<L: Lanes>([x]: [Vector<L>; 1]) -> Vector<L> {
        if const { BASE == 0 && Vector::<L>::IS_F32 } {
            return log_without_table(x).only_where(x.is_positive_normal());
        }
        Self::of(Reduced::new(x)).only_where(x.is_positive_normal())
    }

    #[inline(always)]
    fn unusual<L: Lanes>([x]: [Vector<L>; 1]) -> (Vector<L>, Mask<L>) {
        with_limits(x, Self::of(Reduced::anywhere(x)))
    }
}

pub(super) struct Log1p;

impl Formula<1> for Log1p {
    #[inline(always)]
    fn usual<L: Lanes>([x]: [Vector<L>; 1]) -> Vector<L> {
        let y = Reduced::of_pair(Pair::ordered_sum(x.max(1.0), x.min(1.0))).log().rounded();
        (y | x.sign_bit()).only_where(x.gt(-1.0) & x.lt(LARGE))
    }

    #[inline(always)]
    fn unusual<L: Lanes>([x]: [Vector<L>; 1]) -> (Vector<L>, Mask<L>) {
        with_limits(x + 1.0, Reduced::new(x).log().rounded())
    }
}

/// `ln 2x`, which both `asinh` and `acosh` are beyond [`LARGE`].
#[inline(always)]
fn log_of_twice<L: Lanes>(x: Vector<L>) -> Vector<L> {
    x.lt(f64::INFINITY).select(Reduced::new(x).doubled(1.0).log().rounded(), x)
}

pub(super) struct Asinh;

impl Formula<1> for Asinh {
    #[inline(always)]
    fn usual<L: Lanes>([x]: [Vector<L>; 1]) -> Vector<L> {
        let a = x.abs();
        let square = Pair::product(a, a);
        let sum = Pair::ordered_sum(square.high.max(1.0), square.high.min(1.0));
        let root = sum.plus_small(square.low).sqrt();
        let y = Reduced::of_pair(Pair::ordered_sum(root.high, a).plus_small(root.low)).log();
        (a.lt(linear_limit()).select(a, y.rounded()) | x.sign_bit()).only_where(a.lt(LARGE))
    }

    #[inline(always)]
    fn unusual<L: Lanes>([x]: [Vector<L>; 1]) -> (Vector<L>, Mask<L>) {
        (log_of_twice(x.abs()) | x.sign_bit(), Mask::none())
    }
}

pub(super) struct Acosh;

impl Formula<1> for Acosh {
    #[inline(always)]
    fn usual<L: Lanes>([x]: [Vector<L>; 1]) -> Vector<L> {
        let square = Pair::product(x, x);
        let excess = Pair::ordered_sum(square.high, Vector::from(-1.0)).plus_small(square.low);
        let root = excess.tighten().sqrt();
        let y = Reduced::of_pair(Pair::ordered_sum(x, root.high).plus_small(root.low)).log();
        y.rounded().only_where(x.gt(1.0) & x.lt(LARGE))
    }

    #[inline(always)]
    fn unusual<L: Lanes>([x]: [Vector<L>; 1]) -> (Vector<L>, Mask<L>) {
        (x.eq(1.0).select(0.0, log_of_twice(x)).only_where(x.ge(1.0)), Mask::none())
    }
}

pub(super) struct Atanh;

impl Formula<1> for Atanh {
    #[inline(always)]
    fn usual<L: Lanes>([x]: [Vector<L>; 1]) -> Vector<L> {
        let a = x.abs();
        let ratio = Pair::ordered_sum(1.0, a).over(Pair::ordered_sum(1.0, -a));
        let y = Reduced::of_pair(ratio).log().rounded() * 0.5;
        (a.lt(linear_limit()).select(a, y) | x.sign_bit()).only_where(a.lt(1.0))
    }

    #[inline(always)]
    fn unusual<L: Lanes>([x]: [Vector<L>; 1]) -> (Vector<L>, Mask<L>) {
        ((x * f64::INFINITY).only_where(x.abs().eq(1.0)), Mask::none())
    }
}
