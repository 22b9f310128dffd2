//! Writing out random numbers.

use super::threads;
use crate::dtype::convert::cast;
use crate::dtype::{DType, Element, with_element};
use crate::error::Result;
use crate::math::philox::Stream;
use crate::program::sequence::Draw;
use crate::simd::Isa;
use crate::storage::Raw;

/// Elements in one task.
const CHUNK: usize = 1 << 14;

/// Blocks of words that are made at once, and stay in the nearest cache.
const BATCH: usize = 128;

pub(super) fn tabulate(stream: Stream, draw: Draw, len: usize, dtype: DType) -> Result<Raw> {
    if let Draw::Fraction { digits } = draw {
        let unit = 1.0 / (1u64 << digits) as f64;
        let fractions = match draw.words() {
            1 => each(stream, len, move |[x]| (x >> (32 - digits)) as i32 as f32 * unit as f32),
            _ => each(stream, len, move |x| (joined(x) >> (64 - digits)) as i64 as f64 * unit),
        };
        return fractions?.cast(dtype);
    }
    let unsigned = match dtype.size() {
        1 => DType::UInt8,
        2 => DType::UInt16,
        4 => DType::UInt32,
        _ => DType::UInt64,
    };
    with_element!(unsigned, [UInt8 UInt16 UInt32 UInt64], T => integers::<T>(stream, draw, len))?
        .bitcast(dtype)
}

fn integers<T: Element>(stream: Stream, draw: Draw, len: usize) -> Result<Raw> {
    let sum = |low: u64, offset: u64| cast::<u64, T>(low.wrapping_add(offset));
    match draw {
        Draw::Bits { low, count } if draw.words() == 1 => {
            each(stream, len, move |[x]| sum(low, u64::from(x) >> (32 - count)))
        }
        Draw::Bits { low, count } => {
            each(stream, len, move |x| sum(low, joined(x) >> (64 - count)))
        }
        Draw::Narrow { low, span } => each(stream, len, move |[lower, upper]| {
            let scaled = |x: u32| u64::from(x) * u64::from(span);
            sum(low, (scaled(upper) + (scaled(lower) >> 32)) >> 32)
        }),
        Draw::Wide { low, span } => each(stream, len, move |[a, b, c, d]| {
            let scaled = |x| u128::from(joined(x)) * u128::from(span);
            sum(low, ((scaled([c, d]) + (scaled([a, b]) >> 64)) >> 64) as u64)
        }),
        Draw::Fraction { .. } => unreachable!("a fraction is no integer"),
    }
}

#[inline(always)]
fn joined([lower, upper]: [u32; 2]) -> u64 {
    u64::from(upper) << 32 | u64::from(lower)
}

/// Each element is the `value` of the stream's next `N` words.
fn each<T: Element, const N: usize>(
    stream: Stream,
    len: usize,
    value: impl Fn([u32; N]) -> T + Sync + Copy,
) -> Result<Raw> {
    let mut out = Raw::host_unfilled(T::DTYPE, &[len])?;
    let (chunks, per_block) = (out.elements_mut::<T>().chunks_mut(CHUNK), 4 / N);
    threads::for_each_item(chunks, len.saturating_mul(16 * N), |place, chunk| {
        let (isa, mut blocks) = (Isa::current(), [[0; 4]; BATCH]);
        let firsts = (place * (CHUNK / per_block)..).step_by(BATCH);
        for (batch, first) in chunk.chunks_mut(BATCH * per_block).zip(firsts) {
            let blocks = &mut blocks[..batch.len().div_ceil(per_block)];
            stream.fill(isa, first as u64, blocks);
            let words = blocks.as_flattened().as_chunks().0;
            isa.run(
                #[inline(always)]
                move |_| batch.iter_mut().zip(words).for_each(|(out, &words)| *out = value(words)),
            );
        }
    });
    Ok(out)
}
