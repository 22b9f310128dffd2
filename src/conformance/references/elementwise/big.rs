//! Real numbers of high precision and unlimited range, on `astro-float`.

use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Neg, Sub};

use astro_float::{BigFloat, Consts, RoundingMode, WORD_BIT_SIZE};

use crate::conformance::model::power_of_two;

/// The bits kept by elementary functions.
const BITS: usize = 128;

/// Guard bits make the last one irrelevant, and without it `astro-float` need not iterate.
const UNROUNDED: RoundingMode = RoundingMode::None;

thread_local! {
    static CONSTANTS: RefCell<Consts> = RefCell::new(Consts::new().expect("memory for constants"));
}

/// Sums and products are exact, so no formula loses anything to cancellation among them.
#[derive(Clone, Debug)]
pub(super) struct Big(BigFloat);

/// Exactly `x`, except that zero loses its sign.
pub(super) fn big(x: f64) -> Big {
    if x.is_subnormal() {
        // `astro-float` converts subnormal numbers wrongly.
        return big(x * power_of_two(100)) * big(power_of_two(-100));
    }
    Big(BigFloat::from_f64(x, 64))
}

type Elementary = fn(&BigFloat, usize, RoundingMode, &mut Consts) -> BigFloat;

impl Big {
    /// The nearest `f64`, give or take a 64-bit rounding.
    pub fn to_f64(&self) -> f64 {
        let Some((words, _, _, exponent, _)) = self.0.as_raw_parts() else { return f64::NAN };
        let leading = words.iter().rev().take(64 / WORD_BIT_SIZE);
        let mantissa = leading.fold(0, |high, &word| high << WORD_BIT_SIZE | u128::from(word));
        let fraction = mantissa as f64 * power_of_two(-64);
        let half = exponent.clamp(-2000, 2000) / 2;
        let size = fraction * power_of_two(half) * power_of_two(exponent.clamp(-2000, 2000) - half);
        if self.is_negative() { -size } else { size }
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    pub fn is_negative(&self) -> bool {
        self.0.is_negative() && !self.is_zero()
    }

    pub fn abs(&self) -> Big {
        Big(self.0.abs())
    }

    pub fn square(&self) -> Big {
        self.clone() * self.clone()
    }

    /// Quotients and roots are as precise as their operands.
    fn bits(&self) -> usize {
        self.0.mantissa_max_bit_len().unwrap_or(0).max(BITS)
    }

    pub fn sqrt(&self) -> Big {
        Big(self.0.sqrt(self.bits(), UNROUNDED))
    }

    fn is_negligible_beside_one(&self) -> bool {
        self.is_zero() || self.0.exponent().is_some_and(|exponent| exponent < -64)
    }

    fn apply(&self, function: Elementary) -> Big {
        let argument = self.0.mul(&big(1.0).0, BITS, RoundingMode::ToEven);
        Big(CONSTANTS.with_borrow_mut(|constants| function(&argument, BITS, UNROUNDED, constants)))
    }

    /// For the functions that start as the identity.
    fn apply_unless_tiny(&self, function: Elementary) -> Big {
        if self.is_negligible_beside_one() { self.clone() } else { self.apply(function) }
    }

    /// Beyond ±2000 the result overflows or vanishes in any product with a float.
    fn limited(&self) -> Big {
        Big(self.0.clamp(&big(-2000.0).0, &big(2000.0).0))
    }

    pub fn exp(&self) -> Big {
        if self.is_negligible_beside_one() { big(1.0) } else { self.limited().apply(BigFloat::exp) }
    }

    pub fn exp_m1(&self) -> Big {
        if self.is_negligible_beside_one() { self.clone() } else { self.exp() - big(1.0) }
    }

    pub fn sinh(&self) -> Big {
        (self.exp_m1() - (-self.clone()).exp_m1()) * big(0.5)
    }

    pub fn cosh(&self) -> Big {
        (self.exp() + (-self.clone()).exp()) * big(0.5)
    }

    pub fn ln(&self) -> Big {
        let excess = self.clone() - big(1.0);
        if excess.is_negligible_beside_one() { excess } else { self.apply(BigFloat::ln) }
    }

    pub fn sin(&self) -> Big {
        self.apply_unless_tiny(BigFloat::sin)
    }

    pub fn cos(&self) -> Big {
        if self.is_negligible_beside_one() { big(1.0) } else { self.apply(BigFloat::cos) }
    }

    /// The angle of the point `(x, self)`, which is π on the negative axis.
    pub fn atan2(&self, x: &Big) -> Big {
        let pi = || Big(CONSTANTS.with_borrow_mut(|constants| constants.pi(BITS, UNROUNDED)));
        let atan = |ratio: Big| ratio.apply_unless_tiny(BigFloat::atan);
        if self.is_negative() {
            -self.abs().atan2(x)
        } else if (x.abs() - self.clone()).is_negative() {
            pi() * big(0.5) - atan(x.clone() / self.clone())
        } else if x.is_negative() {
            pi() + atan(self.clone() / x.clone())
        } else {
            atan(self.clone() / x.clone())
        }
    }
}

impl Add for Big {
    type Output = Big;
    fn add(self, other: Big) -> Big {
        match (self.is_zero(), other.is_zero()) {
            (true, _) => other,
            (_, true) => self,
            _ => Big(self.0.add_full_prec(&other.0)),
        }
    }
}

impl Sub for Big {
    type Output = Big;
    fn sub(self, other: Big) -> Big {
        self.add(-other)
    }
}

impl Mul for Big {
    type Output = Big;
    fn mul(self, other: Big) -> Big {
        Big(self.0.mul_full_prec(&other.0))
    }
}

impl Div for Big {
    type Output = Big;
    fn div(self, other: Big) -> Big {
        Big(self.0.div(&other.0, self.bits().max(other.bits()), UNROUNDED))
    }
}

impl Neg for Big {
    type Output = Big;
    fn neg(self) -> Big {
        Big(-self.0)
    }
}
