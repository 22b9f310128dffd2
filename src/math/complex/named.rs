//! The complex formulas by name, for registers that record what is done to them.

use super::driver::Formula;
use super::parts::{Parts, select};
use super::{formulas, power};
use crate::math::real::lanes::{Lanes, Vector};

fn in_tiers<K: Formula<1>, L: Lanes>(z: Parts<L>) -> Parts<L> {
    let first = K::usual([z]);
    let is_done = first[0].is_number();
    K::unusual([z]).map_or(first, |second| select(is_done, first, second))
}

/// Applies a formula to operands whose parts `part` makes, in order.
pub(crate) fn apply<L: Lanes>(name: &str, part: fn() -> Vector<L>) -> Option<Parts<L>> {
    let operand = || [part(), part()];
    macro_rules! unary {
        ($($name:ident = $kernel:ident;)*) => {$(
            if name == stringify!($name) {
                return Some(in_tiers::<formulas::$kernel, L>(operand()));
            }
        )*};
    }
    formulas::for_all!(unary);
    match name {
        "pow_by_multiplication" => Some(power::by_multiplication(operand(), operand()[0])),
        "pow_by_logarithm" => Some(power::by_logarithm(operand(), operand())),
        "pow_of_extremes" => Some(power::OfExtremes::usual([operand(), operand()])),
        _ => None,
    }
}
