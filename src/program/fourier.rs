//! A Fourier transform of all the lines along one axis.

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Complex,
    FromReal,
    ToReal,
}

/// Each line is first cut short, or padded with zeros, to the length that `points` calls for.
#[derive(Clone, Copy)]
pub(crate) struct Pass {
    pub kind: Kind,
    pub axis: usize,
    /// The length of the whole signal, at least 1.
    pub points: usize,
    /// Whether the exponent is positive.
    pub is_inverse: bool,
    pub scale: f64,
}

impl Pass {
    pub(crate) fn output_len(&self) -> usize {
        if self.kind == Kind::FromReal { self.points / 2 + 1 } else { self.points }
    }
}
