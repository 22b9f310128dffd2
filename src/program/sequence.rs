//! Values that follow from their index `i`.

use crate::math::line::Line;

#[derive(Clone, Copy)]
pub(crate) enum Sequence {
    /// `start + i * step`, wrapping. Floats are rounded from the exact integer.
    Integers { start: i128, step: i128 },
    /// `(start + i * step) * scale`, in double precision.
    Steps { start: f64, step: f64, scale: f64 },
    /// A line for each part. A real dtype takes the first alone.
    Lines { re: Line, im: Line },
}

impl Sequence {
    pub(crate) const COUNTING: Sequence = Sequence::Integers { start: 0, step: 1 };
}
