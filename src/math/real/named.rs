//! The real formulas by name, for registers that record what is done to them.

pub(crate) use super::fixed::constants as fixed_point_constants;
use super::lanes::{Lanes, Vector};
use super::pair::Pair;
use super::whole::in_tiers;
use super::{angle, arithmetic, circular, error_function, exponential, log_sum, logarithm, power};

/// Stands for the scalar tier, which is plain Rust.
pub(crate) type ScalarTier<'a, L> = &'a dyn Fn(&[Vector<L>]) -> Vector<L>;

/// Applies a formula to the operands that `operand` makes, in order.
pub(crate) fn apply<L: Lanes>(
    name: &str,
    operand: fn() -> Vector<L>,
    scalar: ScalarTier<'_, L>,
) -> Option<Vector<L>> {
    macro_rules! formulas {
        ($($name:ident($($x:ident),+) = $kernel:ty;)*) => {$(
            if name == stringify!($name) {
                $(let $x = operand();)+
                return Some(in_tiers::<$kernel, L, _>([$($x),+], |x| scalar(&x)));
            }
        )*};
    }
    for_all!(formulas);
    formulas! {
        cube(x) = power::Cube;
        pow(x, y) = power::Pow;
        short_pow(x, y) = power::ShortPow;
    }
    (name == "log1p_of_pair").then(|| log_sum::log1p(Pair { high: operand(), low: operand() }))
}
