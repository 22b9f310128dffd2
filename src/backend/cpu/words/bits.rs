//! Bits to bytes and back, eight at a time.

use super::{build, for_each_block};
use crate::dtype::DType;
use crate::error::Result;
use crate::simd::Isa;
use crate::storage::Raw;

const LOWEST_BITS: u64 = 0x0101_0101_0101_0101;

/// Bits nine places apart. A product with it lines up bit `7 - i` of a byte and byte `i` of a word,
/// in either direction, and carries nothing.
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
    fn packed(flags: [u8; 8], is_little: bool) -> u8 {
        let word = if is_little { u64::from_be_bytes(flags) } else { u64::from_le_bytes(flags) };
        let low = LOWEST_BITS * 0x7f;
        let nonzero = ((((word & low) + low) | word) >> 7) & LOWEST_BITS;
        (nonzero.wrapping_mul(DIAGONAL) >> 56) as u8
    }
    let (eights, rest) = flags.as_chunks();
    if let Some(last) = out.get_mut(eights.len()) {
        *last = packed(std::array::from_fn(|at| rest.get(at).map_or(0, |&flag| flag)), is_little);
    }
    isa.run(
        #[inline(always)]
        |_| {
            for (byte, &flags) in out.iter_mut().zip(eights) {
                *byte = packed(flags, is_little);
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
