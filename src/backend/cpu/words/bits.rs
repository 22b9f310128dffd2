//! Bits to bytes and back, eight at a time.

use super::{build, for_each_block};
use crate::backend::cpu::select::pack::{GROUP, bits_of};
use crate::dtype::DType;
use crate::error::Result;
use crate::simd::Isa;
use crate::storage::Raw;

const LOWEST_BITS: u64 = 0x0101_0101_0101_0101;

/// Bits nine places apart. A product with it lines up bit `7 - i` of a byte and byte `i` of a word,
/// and carries nothing.
const DIAGONAL: u64 = 0x8040_2010_0804_0201;

/// Packs the rows of `x`, whose elements are one byte each, into those of `shape`.
pub(crate) fn pack_bits(x: &Raw, shape: &[usize], is_little: bool) -> Result<Raw> {
    build(DType::UInt8, shape, |out| {
        let (x, isa, len) = (x.contiguous()?, Isa::current(), x.shape()[x.ndim() - 1]);
        let (flags, width) = (x.bytes(), len.div_ceil(8));
        if len.is_multiple_of(8) || len == flags.len() {
            for_each_block(out.bytes_mut(), 1, &|offset, block| {
                pack_row(isa, &flags[8 * offset..], block, is_little);
            });
        } else {
            for_each_block(out.bytes_mut(), width, &|offset, block| {
                let rows = flags[offset / width * len..].chunks(len).zip(block.chunks_mut(width));
                rows.for_each(|(row, out)| pack_row(isa, row, out, is_little));
            });
        }
        Ok(())
    })
}

/// Fills `out`. Only its last byte may be short of flags.
fn pack_row(isa: Isa, flags: &[u8], out: &mut [u8], is_little: bool) {
    #[inline(always)]
    fn packed(flags: &[u8; GROUP], is_little: bool) -> [u8; 8] {
        let mut truths = [false; GROUP];
        truths.iter_mut().zip(flags).for_each(|(truth, &flag)| *truth = flag != 0);
        let bits = bits_of(&truths);
        if is_little { bits.to_le_bytes() } else { bits.reverse_bits().to_be_bytes() }
    }
    let (groups, rest) = flags[..flags.len().min(8 * out.len())].as_chunks();
    let (words, tail) = out.split_at_mut(8 * groups.len());
    if !rest.is_empty() {
        let mut padded = [0; GROUP];
        padded[..rest.len()].copy_from_slice(rest);
        tail.copy_from_slice(&packed(&padded, is_little)[..tail.len()]);
    }
    isa.run(
        #[inline(always)]
        |_| {
            for (word, group) in words.as_chunks_mut().0.iter_mut().zip(groups) {
                *word = packed(group, is_little);
            }
        },
    );
}

/// The bits of the bytes of `x`, in row-major order, as an array of `shape`.
pub(crate) fn unpack_bits(x: &Raw, shape: &[usize], is_little: bool) -> Result<Raw> {
    build(DType::UInt8, shape, |out| {
        let (x, isa) = (x.contiguous()?, Isa::current());
        let bytes = x.bytes();
        for_each_block(out.bytes_mut(), 8, &|offset, block| {
            isa.run(
                #[inline(always)]
                |_| {
                    for (bits, &byte) in
                        block.as_chunks_mut().0.iter_mut().zip(&bytes[offset / 8..])
                    {
                        let word = (u64::from(byte).wrapping_mul(DIAGONAL) >> 7) & LOWEST_BITS;
                        *bits = if is_little { word.to_be_bytes() } else { word.to_le_bytes() };
                    }
                },
            );
        });
        Ok(())
    })
}
