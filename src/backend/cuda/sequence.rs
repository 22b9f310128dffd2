//! Writing out a sequence.
#![allow(unsafe_code)]

use super::launch::{BLOCK, Launch, header};
use super::memory;
use crate::dtype::{Class, DType};
use crate::error::Result;
use crate::math::line::Line;
use crate::program::sequence::Sequence;
use crate::storage::{Device, Raw};

/// The elements that a thread writes.
const REPEATS: usize = 4;

pub(crate) fn tabulate(
    device: Device,
    sequence: Sequence,
    len: usize,
    dtype: DType,
) -> Result<Raw> {
    let mut launch = Launch::new(device, &[header!("sequence.cuh")]);
    let halves = |x: i128| [x as u64, (x >> 64) as u64];
    let bits = |line: Line| line.fields().map(f64::to_bits);
    match sequence {
        Sequence::Integers { start, step } if Class::Integer.contains(dtype) => {
            launch.words("Wrapping sequence", &[start as u64, step as u64])
        }
        Sequence::Integers { start, step } => {
            launch.words("Integers sequence", [start, step].map(halves).as_flattened())
        }
        Sequence::Steps { start, step, scale } => {
            launch.words("Steps sequence", &[start, step, scale].map(f64::to_bits))
        }
        Sequence::Lines { re, im } if matches!(dtype, DType::Complex64 | DType::Complex128) => {
            launch.words("Lines sequence", [re, im].map(bits).as_flattened())
        }
        Sequence::Lines { re, .. } => launch.words("Line sequence", &bits(re)),
        #[cfg(feature = "random")]
        Sequence::Random { stream, draw } => {
            return super::random::tabulate(device, stream, draw, len, dtype);
        }
    };
    let out =
        memory::allocate(device, if dtype.is_half() { DType::Float64 } else { dtype }, &[len])?;
    launch.array("out", &out).count("count", len);
    let blocks = len.div_ceil(REPEATS * BLOCK);
    // SAFETY: each struct has the words given for it, and the kernel writes the new array alone.
    unsafe { launch.run(blocks, format_args!("tabulate<{REPEATS}>(sequence, out, count)"))? };
    out.cast(dtype)
}
