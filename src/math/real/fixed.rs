//! Just enough 192-bit arithmetic for a sum of exponentials that cancels almost entirely.
//!
//! Two doubles can bring `eᵃ + eᵇ` within about 2⁻¹¹⁵ of 1, and the result needs 53 bits beyond that.

use std::f64::consts::LN_2;
use std::sync::LazyLock;

use super::coefficients::LN_2_WORDS;
use super::lanes::power_of_two;

const POINT: i32 = 190;

/// A number modulo 4 with [`POINT`] bits after the point.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Fixed {
    high: u128,
    low: u64,
}

impl Fixed {
    const ZERO: Fixed = Fixed { high: 0, low: 0 };
    const ONE: Fixed = Fixed { high: 1 << 126, low: 0 };
    const LN_2: Fixed = Fixed::from_words(LN_2_WORDS);

    const fn from_words([low, middle, top]: [u64; 3]) -> Fixed {
        Fixed { high: (top as u128) << 64 | middle as u128, low }
    }

    fn words(self) -> [u128; 3] {
        [self.low.into(), self.high & u128::from(u64::MAX), self.high >> 64]
    }

    /// `|x|`, truncated.
    fn magnitude(x: f64) -> Fixed {
        let (fraction, exponent) = libm::frexp(x.abs());
        let digits = (fraction * power_of_two(53)) as u64;
        Fixed::from_words([digits, 0, 0]).shift(exponent - 53 + POINT)
    }

    /// `self 2ⁿ`, truncated.
    fn shift(self, n: i32) -> Fixed {
        let words = self.words();
        let word = |i: i32| usize::try_from(i).ok().and_then(|i| words.get(i)).map_or(0, |&w| w);
        let (whole, bits) = (n.div_euclid(64), n.rem_euclid(64));
        let shifted = |i: i32| ((word(i - whole) << 64 | word(i - whole - 1)) << bits >> 64) as u64;
        Fixed::from_words([0, 1, 2].map(shifted))
    }

    fn add(self, other: Fixed) -> Fixed {
        let (low, carry) = self.low.overflowing_add(other.low);
        Fixed { high: self.high.wrapping_add(other.high).wrapping_add(carry.into()), low }
    }

    fn sub(self, other: Fixed) -> Fixed {
        let (low, borrow) = self.low.overflowing_sub(other.low);
        Fixed { high: self.high.wrapping_sub(other.high).wrapping_sub(borrow.into()), low }
    }

    /// The product, short by at most 16 in the last place.
    #[inline]
    fn mul(self, other: Fixed) -> Fixed {
        let ([a0, a1, a2], [b0, b1, b2]) = (self.words(), other.words());
        let lowest = ((a2 * b0) >> 64) + ((a1 * b1) >> 64) + ((a0 * b2) >> 64);
        let middle = a2 * b1 + a1 * b2 + lowest;
        let high = a2 * b2 + (middle >> 64);
        Fixed { high: high << 2 | u128::from(middle as u64 >> 62), low: (middle as u64) << 2 }
    }

    fn times(self, n: u64) -> Fixed {
        let low = u128::from(self.low) * u128::from(n);
        Fixed { high: self.high.wrapping_mul(n.into()).wrapping_add(low >> 64), low: low as u64 }
    }

    fn over(self, n: u128) -> Fixed {
        Fixed {
            high: self.high / n,
            low: (((self.high % n) << 64 | u128::from(self.low)) / n) as u64,
        }
    }

    /// The leading 53 bits and the next, as doubles, of `self 2ⁿ`.
    fn to_pair(self, n: i32) -> (f64, f64) {
        let zeros =
            if self.high == 0 { 128 + self.low.leading_zeros() } else { self.high.leading_zeros() };
        let digits = self.shift(zeros as i32).high;
        let scale = n + 2 - zeros as i32;
        let part = |bits: u64, place: i32| libm::scalbn(bits as f64, scale - place);
        (part((digits >> 75) as u64, 53), part((digits >> 22) as u64 & ((1 << 53) - 1), 106))
    }
}

/// `1 / (k + 1)!` for each `k`.
static SERIES: LazyLock<[Fixed; 44]> = LazyLock::new(|| {
    let mut term = Fixed::ONE;
    std::array::from_fn(|k| {
        term = term.over(k as u128 + 1);
        term
    })
});

/// The words of `ln 2` and of the terms of the series, the lowest first.
#[cfg(feature = "cuda")]
pub(crate) fn constants() -> ([u64; 3], [[u64; 3]; 44]) {
    (LN_2_WORDS, SERIES.map(|term| term.words().map(|word| word as u64)))
}

/// `(eˣ - 1) / x` from the first `terms` terms, for `|x| < 1`.
fn slope(magnitude: Fixed, negative: bool, terms: usize) -> Fixed {
    SERIES[..terms].iter().rfold(Fixed::ZERO, |sum, term| {
        if negative { term.sub(sum.mul(magnitude)) } else { term.add(sum.mul(magnitude)) }
    })
}

/// `(eᵃ - 1) + eᵇ` as a pair, for `0 < |a| < 1` and `-800 < b < 0`.
pub(super) fn expm1_plus_exp(a: f64, b: f64) -> (f64, f64) {
    // eᵇ = 2⁻ᵏ eʳ. The offset keeps `r` positive whichever way the division rounds.
    let k = (-b / LN_2 + 1.001) as i32;
    let r = Fixed::LN_2.times(k as u64).sub(Fixed::magnitude(b));
    let (fraction, exponent) = libm::frexp(a);
    let scale = exponent.max(1 - k);

    let sum = |terms: usize| {
        let first = Fixed::magnitude(fraction).mul(slope(Fixed::magnitude(a), a < 0.0, terms));
        let second = Fixed::ONE.add(r.mul(slope(r, false, terms)));
        let (first, second) = (first.shift(exponent - scale), second.shift(-k - scale));
        match (a < 0.0, first > second) {
            (false, _) => (1.0, first.add(second)),
            (true, false) => (1.0, second.sub(first)),
            (true, true) => (-1.0, first.sub(second)),
        }
    };
    // Twenty terms are good to 2⁻⁷⁵, which is enough unless more than 16 bits cancel.
    let (sign, size) = Some(sum(20))
        .filter(|(_, size)| *size > Fixed::ONE.shift(-16))
        .unwrap_or_else(|| sum(SERIES.len()));
    let (high, low) = size.to_pair(scale);
    (sign * high, sign * low)
}
