//! Philox4x32-10, the counter-based generator of Salmon, Moraes, Dror and Shaw.

use crate::simd::Isa;

const MULTIPLIERS: [u64; 2] = [0xd251_1f53, 0xcd9e_8d57];
const KEY_STEPS: [u32; 2] = [0x9e37_79b9, 0xbb67_ae85];

/// An endless run of random 32-bit words, in blocks of four that can be computed in any order.
#[derive(Clone, Copy)]
pub(crate) struct Stream {
    pub key: u64,
    /// The upper half of the counter. The lower half is the number of a block.
    pub nonce: u64,
}

impl Stream {
    /// The blocks from number `first` on.
    pub(crate) fn fill(self, isa: Isa, first: u64, blocks: &mut [[u32; 4]]) {
        isa.run(
            #[inline(always)]
            move |_| {
                for (offset, block) in blocks.iter_mut().enumerate() {
                    *block = self.block(first.wrapping_add(offset as u64));
                }
            },
        );
    }

    #[inline(always)]
    pub(crate) fn block(self, number: u64) -> [u32; 4] {
        // Each word is the low half of a `u64`, which is how SIMD takes the factors of a wide product.
        let mut words = [number, number >> 32, self.nonce, self.nonce >> 32];
        let mut key = [self.key as u32, (self.key >> 32) as u32];
        for _ in 0..10 {
            let [a, b, c, d] = words;
            let (p, q) = ((a & 0xffff_ffff) * MULTIPLIERS[0], (c & 0xffff_ffff) * MULTIPLIERS[1]);
            words = [q >> 32 ^ b ^ u64::from(key[0]), q, p >> 32 ^ d ^ u64::from(key[1]), p];
            key = [key[0].wrapping_add(KEY_STEPS[0]), key[1].wrapping_add(KEY_STEPS[1])];
        }
        [words[0] as u32, words[1] as u32, words[2] as u32, words[3] as u32]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd;

    /// The known answers that the authors publish with their library, Random123.
    #[test]
    fn blocks_are_the_published_ones() {
        let known = [
            ([0, 0, 0], [0x6627_e8d5, 0xe169_c58d, 0xbc57_ac4c, 0x9b00_dbd8]),
            ([u64::MAX; 3], [0x408f_276d, 0x41c8_3b0e, 0xa20b_c7c6, 0x6d54_51fd]),
            (
                [0x85a3_08d3_243f_6a88, 0x0370_7344_1319_8a2e, 0x299f_31d0_a409_3822],
                [0xd16c_fe09, 0x94fd_cceb, 0x5001_e420, 0x2412_6ea1],
            ),
        ];
        for ([number, nonce, key], expected) in known {
            for &level in simd::levels() {
                let (isa, mut blocks) = (simd::with_level(level, Isa::current), [[0; 4]; 64]);
                Stream { key, nonce }.fill(isa, number.wrapping_sub(21), &mut blocks);
                assert_eq!(blocks[21], expected, "at level {level}");
            }
        }
    }
}
