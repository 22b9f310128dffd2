//! How large the costly cases are.

use crate::conformance::references::prelude::*;

pub(crate) fn tails(cx: &Context) -> &'static [usize] {
    if cx.is_principal() { &TAILS } else { &[1, 15, 64, 257] }
}

/// A length past thresholds, and past what 16 bits can count for any dtype.
pub(crate) fn long(cx: &Context) -> usize {
    if cx.is_principal() { LARGE } else { 70_001 }
}

/// The shape of a large matrix.
pub(crate) fn grid(cx: &Context) -> [usize; 2] {
    if cx.is_foremost() { [521, 1013] } else { [263, 269] }
}

/// A length past the thresholds at which libraries switch to threads or blocks. It is a prime,
/// so it leaves a tail everywhere.
pub(crate) const LARGE: usize = 530_017;

/// A shape with three unequal axes and more than 2¹⁸ elements.
pub(crate) const BLOCK: [usize; 3] = [61, 67, 73];

/// Shapes of five to eight axes. Neighbouring lengths differ, so that no mix-up of axes hides.
pub(crate) const HIGH_RANKS: [&[usize]; 4] =
    [&[3, 2, 4, 2, 3], &[2, 3, 2, 1, 3, 2], &[2, 1, 3, 2, 3, 1, 2], &[2, 3, 2, 1, 2, 3, 2, 3]];
