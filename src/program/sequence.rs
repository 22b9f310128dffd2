//! Values that follow from their index `i`.

use crate::math::line::Line;
#[cfg(feature = "random")]
use crate::math::philox::Stream;

#[derive(Clone, Copy)]
pub(crate) enum Sequence {
    /// `start + i * step`, wrapping. Floats are rounded from the exact integer.
    Integers { start: i128, step: i128 },
    /// `(start + i * step) * scale`, in double precision.
    Steps { start: f64, step: f64, scale: f64 },
    /// A line for each part. A real dtype takes the first alone.
    Lines { re: Line, im: Line },
    /// A draw from the words of the stream that follow those of the `i` elements before.
    #[cfg(feature = "random")]
    Random { stream: Stream, draw: Draw },
}

impl Sequence {
    pub(crate) const COUNTING: Sequence = Sequence::Integers { start: 0, step: 1 };
}

/// How random words become an element. Where there are several, the first is the least significant.
#[cfg(feature = "random")]
#[derive(Clone, Copy)]
pub(crate) enum Draw {
    /// The leading `digits` bits after a binary point, as `f32` up to 24 and else as `f64`.
    Fraction { digits: u32 },
    /// `low` plus the leading `count` bits, wrapping.
    Bits { low: u64, count: u32 },
    /// `low + span * words / 2^64`, rounded down and wrapping.
    Narrow { low: u64, span: u32 },
    /// `low + span * words / 2^128`, likewise.
    Wide { low: u64, span: u64 },
}

#[cfg(feature = "random")]
impl Draw {
    /// An integer from `low` to `low + most`.
    pub(crate) fn integer(low: u64, most: u64) -> Draw {
        match most.wrapping_add(1) {
            span if span & most == 0 => Draw::Bits { low, count: most.count_ones() },
            span if let Ok(span) = u32::try_from(span) => Draw::Narrow { low, span },
            span => Draw::Wide { low, span },
        }
    }

    /// How many words an element takes.
    pub(crate) fn words(self) -> usize {
        match self {
            Draw::Fraction { digits: ..=32 } | Draw::Bits { count: ..=32, .. } => 1,
            Draw::Wide { .. } => 4,
            _ => 2,
        }
    }
}
