//! The ways in which an argument can lie in memory.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Contiguous,
    /// Column-major.
    Transposed,
    /// The last two axes exchanged, so each matrix of a stack is column-major.
    Swapped,
    /// Every axis backwards.
    Reversed,
    /// Every other element along every axis.
    Stepped,
    /// One element into every axis: unaligned, with gaps between the rows.
    Offset,
    /// Column-major, with every other element taken backwards along the last axis.
    Mixed,
    /// Stride 0 along the first axis. This repeats the first slice in place of the others.
    BroadcastFirst,
    /// Stride 0 along the last axis. This repeats the first slice in place of the others.
    BroadcastLast,
    /// The first axis moved to the end, which is not its own inverse.
    Rotated,
    /// Rotated, backwards, and with stride 0 along the middle axis.
    Tangled,
}

impl Layout {
    /// All but the last two, which need three axes to be of interest.
    pub(crate) const ALL: [Layout; 9] = {
        use Layout::*;
        [
            Contiguous,
            Transposed,
            Swapped,
            Reversed,
            Stepped,
            Offset,
            Mixed,
            BroadcastFirst,
            BroadcastLast,
        ]
    };

    /// The layouts that keep an array's values, and can be written to.
    pub(crate) const DENSE: &[Layout] = Layout::ALL.split_at(7).0;

    pub(super) fn broadcast_axis(self, ndim: usize) -> Option<usize> {
        match self {
            Layout::BroadcastFirst if ndim > 0 => Some(0),
            Layout::BroadcastLast => ndim.checked_sub(1),
            Layout::Tangled if ndim > 0 => Some(ndim / 2),
            _ => None,
        }
    }

    /// Which axis of the base each axis comes from.
    pub(super) fn order(self, ndim: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..ndim).collect();
        match self {
            Layout::Transposed | Layout::Mixed => order.reverse(),
            Layout::Swapped if ndim > 1 => order.swap(ndim - 2, ndim - 1),
            Layout::Rotated | Layout::Tangled if ndim > 1 => order.rotate_left(1),
            _ => {}
        }
        order
    }

    /// The elements skipped at the start of an axis of the base, and the step along it.
    pub(super) fn walk(self, base_axis: usize) -> (usize, isize) {
        match self {
            Layout::Reversed | Layout::Tangled => (0, -1),
            Layout::Stepped => (0, 2),
            Layout::Offset => (1, 1),
            Layout::Mixed if base_axis == 0 => (0, -2),
            _ => (0, 1),
        }
    }
}
