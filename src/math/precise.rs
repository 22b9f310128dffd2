//! Conversions to and from the high-precision oracle of the tests.

use std::cell::RefCell;

use astro_float::{BigFloat, Consts, RoundingMode};
use num_traits::Float;

pub(super) const ROUND: RoundingMode = RoundingMode::ToEven;

thread_local! {
    static CONSTANTS: RefCell<Consts> = RefCell::new(Consts::new().unwrap());
}

/// One of `BigFloat`'s elementary functions.
pub(super) type Elementary = fn(&BigFloat, usize, RoundingMode, &mut Consts) -> BigFloat;

pub(super) fn apply(function: Elementary, x: &BigFloat, bits: usize) -> BigFloat {
    CONSTANTS.with_borrow_mut(|constants| function(x, bits, ROUND, constants))
}

pub(super) fn pi(bits: usize) -> BigFloat {
    CONSTANTS.with_borrow_mut(|constants| constants.pi(bits, ROUND))
}

/// A finite `x`, exactly.
pub(super) fn big(x: f64) -> BigFloat {
    let (digits, exponent, sign) = x.integer_decode();
    let mut value = BigFloat::from_i64(digits as i64 * i64::from(sign), 64);
    if digits != 0 {
        value.set_exponent(value.exponent().unwrap() + i32::from(exponent));
    }
    value
}

/// `x 2ⁿ`, rounded.
pub(super) fn scaled(x: &BigFloat, n: i32) -> f64 {
    let (words, _, sign, exponent, _) = x.as_raw_parts().expect("a finite number");
    let leading = words.last().map_or(0.0, |&word| word as f64 * f64::from(sign.to_int()));
    libm::scalbn(leading, exponent + n - astro_float::WORD_BIT_SIZE as i32)
}

/// The angle of `(x, y)`, which is not the origin.
pub(super) fn atan2(y: &BigFloat, x: &BigFloat, bits: usize) -> BigFloat {
    let angle = if x.is_zero() {
        pi(bits).mul(&big(0.5), bits, ROUND)
    } else {
        apply(BigFloat::atan, &y.div(x, bits, ROUND).abs(), bits)
    };
    let angle = if x.is_negative() { pi(bits).sub(&angle, bits, ROUND) } else { angle };
    if y.is_negative() { angle.neg() } else { angle }
}
