//! Writing out random numbers.
#![allow(unsafe_code)]

use super::launch::{BLOCK, Launch, header};
use super::memory;
use super::walk::WALK;
use crate::dtype::DType;
use crate::error::Result;
use crate::math::philox::Stream;
use crate::program::sequence::Draw;
use crate::storage::{Device, Raw};

pub(super) fn tabulate(
    device: Device,
    stream: Stream,
    draw: Draw,
    len: usize,
    dtype: DType,
) -> Result<Raw> {
    let computed = if dtype.is_half() { DType::Float32 } else { dtype };
    let out = memory::allocate(device, computed, &[len])?;
    let mut launch = Launch::new(device, &[WALK, header!("random.cuh")]);
    launch.words("Stream stream", &[stream.key, stream.nonce]);
    match draw {
        Draw::Fraction { digits } => {
            let unit = 1.0 / (1u64 << digits) as f64;
            launch.words("Fraction draw", &[digits.into(), unit.to_bits()])
        }
        Draw::Bits { low, count } => launch.words("Bits draw", &[low, count.into()]),
        Draw::Narrow { low, span } => launch.words("Span draw", &[low, span.into()]),
        Draw::Wide { low, span } => launch.words("Span draw", &[low, span]),
    };
    launch.array("out", &out).count("count", len);
    let words = draw.words();
    let blocks = len.div_ceil(4 / words * BLOCK);
    // SAFETY: each struct has the words given for it. The kernel writes the new array alone, which
    // is aligned for any pack.
    unsafe { launch.run(blocks, format_args!("draw_all<{words}>(stream, draw, out, count)"))? };
    out.cast(dtype)
}
