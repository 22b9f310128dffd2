//! Philox4x32-10 as its paper gives it, and the numbers that `spec/extra.toml` takes from it.

use std::sync::Once;

use crate::conformance::model::power_of_two;
use crate::conformance::references::prelude::*;

fn philox(mut x: [u32; 4], mut key: [u32; 2]) -> [u32; 4] {
    for _ in 0..10 {
        let (low_0, high_0) = x[0].carrying_mul(0xD251_1F53, 0);
        let (low_2, high_2) = x[2].carrying_mul(0xCD9E_8D57, 0);
        x = [high_2 ^ x[1] ^ key[0], low_2, high_0 ^ x[3] ^ key[1], low_0];
        key = [key[0].wrapping_add(0x9E37_79B9), key[1].wrapping_add(0xBB67_AE85)];
    }
    x
}

/// The answers that the authors publish with their library, Random123.
fn require_known_answers() {
    assert_eq!(philox([0; 4], [0; 2]), [0x6627_E8D5, 0xE169_C58D, 0xBC57_AC4C, 0x9B00_DBD8]);
    assert_eq!(philox([!0; 4], [!0; 2]), [0x408F_276D, 0x41C8_3B0E, 0xA20B_C7C6, 0x6D54_51FD]);
    let digits_of_pi = [0x243F_6A88, 0x85A3_08D3, 0x1319_8A2E, 0x0370_7344];
    let answer = [0xD16C_FE09, 0x94FD_CCEB, 0x5001_E420, 0x2412_6EA1];
    assert_eq!(philox(digits_of_pi, [0xA409_3822, 0x299F_31D0]), answer);
}

pub(super) struct Words(Box<dyn Iterator<Item = u32>>);

impl Words {
    /// One of the call's streams.
    pub fn of(call: &Call, stream: u32) -> Result<Words, Expected> {
        static CHECKED: Once = Once::new();
        CHECKED.call_once(require_known_answers);
        let halves = |name| match u64::try_from(call.scalar(name).map_or(0, Scalar::int)) {
            Ok(whole) => Ok([whole as u32, (whole >> 32) as u32]),
            Err(_) => Err(Expected::Refusal),
        };
        let (seed, number) = (halves("seed")?, halves("call")?);
        let [a, b, c, d] = philox([stream, 0, number[0], number[1]], seed);
        Ok(Words(Box::new((0..).flat_map(move |block| philox([block, 0, c, d], [a, b])))))
    }

    /// The next number of 32, 64 or 128 bits.
    pub fn number(&mut self, bits: u32) -> u128 {
        (0..bits).step_by(32).zip(&mut self.0).map(|(shift, word)| u128::from(word) << shift).sum()
    }

    pub fn fraction(&mut self, dtype: DType) -> f64 {
        let (bits, digits) = (width(dtype), dtype.format().0);
        (self.number(bits) >> (bits - digits as u32)) as f64 * power_of_two(-digits)
    }

    pub fn below(&mut self, span: u128) -> i128 {
        let bits = match (span.is_power_of_two(), span <= 1 << 32) {
            (true, true) => 32,
            (false, false) => 128,
            _ => 64,
        };
        part_of(span, self.number(bits), bits)
    }
}

/// The bits that one float takes.
pub(super) fn width(dtype: DType) -> u32 {
    if dtype == DType::Float64 { 64 } else { 32 }
}

/// `span * numerator / 2^bits`, by a long multiplication that keeps only the carry.
pub(super) fn part_of(span: u128, numerator: u128, bits: u32) -> i128 {
    let digits = numerator.to_le_bytes().into_iter().take(bits as usize / 8);
    digits.fold(0, |carry, digit| (carry + u128::from(digit) * span) / 256) as i128
}
