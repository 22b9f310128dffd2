//! `ln(eᵃ + eᵇ)`, accurate even where the sum is so near 1 that the result cancels.

use super::driver::Formula;
use super::exponential::{exp_anywhere, exp_pair, normal_limit, pair_limit};
use super::lanes::{Lanes, Mask, Scalar, Vector};
use super::logarithm::Reduced;
use super::pair::Pair;
use super::{fixed, triple};

/// `ln(1 + x)` for a small, tight `x`.
#[inline(always)]
pub(super) fn log1p<L: Lanes>(x: Pair<L>) -> Vector<L> {
    let y = Reduced::of_pair(Pair::ordered_sum(1.0, x.high)).log().plus_small(x.low).rounded();
    y.abs() | x.high.sign_bit()
}

pub(super) struct LogAddExp;

impl Formula<2> for LogAddExp {
    /// `large + ln(1 + exp(small - large))`.
    #[inline(always)]
    fn usual<L: Lanes>([a, b]: [Vector<L>; 2]) -> Vector<L> {
        // In this order of operands, a NaN in either reaches the gap.
        let (large, small) = (a.max(b), b.min(a));
        let gap = Pair::sum(small, -large);
        let far = gap.high.lt(-pair_limit());
        let gap = Pair { high: far.select(-pair_limit(), gap.high), low: far.select(0.0, gap.low) };
        let share = exp_pair(gap);
        let total = Pair::ordered_sum(1.0, share.high);
        let reduced = Reduced::of_pair(total);
        let log = reduced.log().plus_small(share.low / total.high);
        let y = Pair::sum(large, log.high).plus_small(log.low).rounded();

        // Several times the error of `log`, in roundings of a number near 1.
        let share_error = log.high * gap.high.mul_add(Vector::by_type(-0.002, 0.0), 0.004);
        let error = (reduced.r * reduced.r).mul_add(6.0, share_error);
        let least = far.select(Vector::by_type(1e-18, 1e-260), error);
        y.only_where(y.abs().gt(least) & gap.high.is_number())
    }

    #[inline(always)]
    fn unusual<L: Lanes>([a, b]: [Vector<L>; 2]) -> (Vector<L>, Mask<L>) {
        let (large, small) = (a.max(b), b.min(a));
        let numbers = a.is_number() & b.is_number();
        let y = large.eq(0.0).select(exp_anywhere(Pair::exactly(small), 1.0), large);
        let cancels = large.abs().lt(1.0) & !large.eq(0.0) & small.gt(-800.0);
        if !cancels.any() {
            return (y.only_where(numbers), Mask::none());
        }
        let excess = triple::expm1_plus_exp(large, small);
        let found = excess.high.is_number() & small.ge(-normal_limit());
        (cancels.select(log1p(excess), y).only_where(numbers), cancels & numbers & !found)
    }

    fn scalar([a, b]: [f64; 2]) -> f64 {
        let (high, low) = fixed::expm1_plus_exp(a.max(b), a.min(b));
        // With FMA at every level, which is what a GPU gives. Its cost is lost beside the series.
        log1p::<Scalar<f64, true>>(Pair { high: high.into(), low: low.into() }).0.0
    }
}
