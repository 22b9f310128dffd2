//! The error function, from sixteen polynomials on intervals of one width.

use super::driver::Formula;
use super::lanes::{Lanes, Vector};

pub(super) struct Erf;

impl Formula<1> for Erf {
    /// A polynomial gives the small rest beside an exact base, so little but their sum rounds.
    #[inline(always)]
    fn usual<L: Lanes>([x]: [Vector<L>; 1]) -> Vector<L> {
        let [centres, bases, lower @ .., highest] = L::CONSTANTS.erf_pieces else {
            unreachable!("every type has pieces")
        };
        // From here on the result rounds to 1.
        let a = Vector::by_type(4.0, 6.0).min(x.abs());
        let index = a.mul_add(Vector::by_type(3.85, 2.56), Vector::<L>::ROUNDER);
        let offset = a - index.look_up(centres);
        let mut rest = index.look_up(highest);
        for coefficients in lower.iter().rev() {
            rest = rest.mul_add(offset, index.look_up(coefficients));
        }
        // The first pieces start from `a` itself, which their infinite base lets through.
        (index.look_up(bases).min(a) + rest) | x.sign_bit()
    }
}
