//! Complex numbers in registers.

use crate::math::real::lanes::{Lanes, Mask, Vector};

/// The real parts and the imaginary parts.
pub(super) type Parts<L> = [Vector<L>; 2];

#[inline(always)]
pub(super) fn select<L: Lanes>(mask: Mask<L>, yes: Parts<L>, no: Parts<L>) -> Parts<L> {
    [mask.select(yes[0], no[0]), mask.select(yes[1], no[1])]
}

#[inline(always)]
pub(super) fn times<L: Lanes>([a, b]: Parts<L>, [c, d]: Parts<L>) -> Parts<L> {
    [a * c - b * d, a * d + b * c]
}

#[inline(always)]
pub(super) fn squares<L: Lanes>([x, y]: Parts<L>) -> Vector<L> {
    x * x + y * y
}

#[inline(always)]
pub(super) fn is_finite<L: Lanes>([x, y]: Parts<L>) -> Mask<L> {
    x.is_finite() & y.is_finite()
}

/// `i z`, without the multiplications that would spoil zeros and infinities.
#[inline(always)]
pub(super) fn turned<L: Lanes>([x, y]: Parts<L>) -> Parts<L> {
    [-y, x]
}

/// `-i z`, likewise.
#[inline(always)]
pub(super) fn turned_back<L: Lanes>([x, y]: Parts<L>) -> Parts<L> {
    [y, -x]
}

/// The sign and payload of a computed NaN depend on the choice of instructions.
#[inline(always)]
pub(super) fn with_standard_nans<L: Lanes>([x, y]: Parts<L>) -> Parts<L> {
    [x.only_where(x.is_number()), y.only_where(y.is_number())]
}

/// Defines functions of one complex register that are compiled once, and not into each caller.
macro_rules! apart {
    ($($(#[$attribute:meta])* fn $name:ident($z:pat_param) $body:block)*) => {$(
        $(#[$attribute])*
        #[inline(always)]
        pub(super) fn $name<L: Lanes>(z: Parts<L>) -> Parts<L> {
            L::apart(z, #[inline(always)] |$z| $body)
        }
    )*};
}
pub(super) use apart;
