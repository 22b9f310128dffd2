//! Numbers of about three times the precision, for a sum of exponentials that cancels.

use std::f64::consts::LOG2_E;

use super::lanes::{Lanes, Vector};
use super::pair::Pair;

/// The sum of three parts, each within a few ULP of the one before unless that has cancelled.
#[derive(Clone, Copy)]
struct Triple<L>(Vector<L>, Vector<L>, Vector<L>);

impl<L: Lanes> Triple<L> {
    #[inline(always)]
    fn exactly(x: Vector<L>) -> Self {
        Triple(x, (-0.0).into(), (-0.0).into())
    }

    #[inline(always)]
    fn constant([a, b, c]: [L::Element; 3]) -> Self {
        Triple(Vector::splat(a), Vector::splat(b), Vector::splat(c))
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let (high, middle) = (Pair::sum(self.0, other.0), Pair::sum(self.1, other.1));
        let carried = Pair::sum(middle.high, high.low);
        Triple(high.high, carried.high, (self.2 + other.2) + (middle.low + carried.low))
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        let high = Pair::product(self.0, other.0);
        let (left, right) = (Pair::product(self.0, other.1), Pair::product(self.1, other.0));
        let first = Pair::sum(high.low, right.high);
        let middle = Pair::sum(first.high, left.high);
        let low = self.1.mul_add(other.1, self.2.mul_add(other.0, left.low + right.low));
        Triple(high.high, middle.high, self.0.mul_add(other.2, low) + (first.low + middle.low))
    }

    /// Moves the value up into parts that have cancelled.
    #[inline(always)]
    fn tighten(self) -> Self {
        let high = Pair::sum(self.0, self.1);
        let middle = Pair::sum(high.low, self.2);
        Triple(high.high, middle.high, middle.low)
    }
}

/// `(s, t)` with `eˣ = s + t`, where `s` is 1 for `x` near 0. `eˣ` must be a normal number.
#[inline(always)]
fn exp_in_two<L: Lanes>(x: Vector<L>) -> (Triple<L>, Triple<L>) {
    let rounder = Vector::<L>::ROUNDER / 16.0;
    let index = x.mul_add(LOG2_E, rounder);
    let sixteenths = index - rounder;
    let steps = Triple::exactly(sixteenths * -16.0);
    let whole = steps.times(Triple::constant(L::CONSTANTS.triple_exp_step));
    let r = Triple(x + whole.0, whole.1, whole.2).tighten();

    // Horner's rule, in as little precision as each term needs.
    let series = L::CONSTANTS.triple_expm1;
    let (in_triples, rest) = series.split_at(if Vector::<L>::IS_F32 { 3 } else { 5 });
    let (in_pairs, plain) = rest.split_at(if Vector::<L>::IS_F32 { 3 } else { 6 });
    let mut sum = Vector::from(0.0);
    for term in plain.iter().rev() {
        sum = sum.mul_add(r.0, Vector::splat(term[0]));
    }
    let mut sum = Pair::exactly(sum);
    for term in in_pairs.iter().rev() {
        sum =
            Pair::constant([term[0], term[1]]).plus_pair_product(Pair { high: r.0, low: r.1 }, sum);
    }
    let mut sum = Triple(sum.high, sum.low, (-0.0).into());
    for &term in in_triples.iter().rev() {
        sum = Triple::constant(term).plus(r.times(sum));
    }

    let power = Vector(Vector::<L>::from(1.0).0.scale(sixteenths.0, index.0));
    let [a, b, c] = &L::CONSTANTS.triple_exp_table;
    let entry =
        Triple(index.look_up(a) * power, index.look_up(b) * power, index.look_up(c) * power);
    (entry, entry.times(r.times(sum)))
}

/// `(eᵃ - 1) + eᵇ` for `|a| < 1` and a normal `eᵇ`. NaN where too much cancels even for triples.
#[inline(always)]
pub(super) fn expm1_plus_exp<L: Lanes>(a: Vector<L>, b: Vector<L>) -> Pair<L> {
    let (a_entry, a_rest) = exp_in_two(a);
    let (b_entry, b_rest) = exp_in_two(b);
    let first = a_entry.plus(Triple::exactly((-1.0).into())).plus(a_rest);
    let sum = first.plus(b_entry.plus(b_rest)).tighten();
    let sum = Pair::sum(sum.0, sum.1).plus_small(sum.2);
    // The second term keeps the errors of underflow small beside the sum.
    let least = b_entry.0.mul_add(Vector::by_type(3e-11, 1e-21), Vector::by_type(1e-33, 1e-300));
    Pair { high: sum.high.only_where(sum.high.abs().gt(least)), ..sum }
}
