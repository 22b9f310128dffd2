//! The order in which a kernel visits the elements of several arrays: `Walk` in `walk.cuh`.

use std::fmt;

use smallvec::{SmallVec, smallvec};

use super::launch::{Header, header};
use crate::storage::Strides;

pub(super) const WALK: Header = header!("walk.cuh");

/// The bytes of a kernel's argument.
pub(super) type Words = SmallVec<[u64; 64]>;

pub(super) struct Axis {
    pub len: usize,
    /// One for each array.
    pub strides: Strides,
}

/// It displays as its C++ type.
pub(super) struct Walk {
    /// From the innermost. There is at least one, and those that run on from each other are merged.
    pub axes: SmallVec<[Axis; 4]>,
}

impl Walk {
    /// Over a shape that is not empty, with its axes in `order` from the outermost. Each array
    /// comes as its strides for that shape.
    pub(super) fn new(shape: &[usize], order: &[usize], arrays: &[Strides]) -> Walk {
        let mut axes: SmallVec<[Axis; 4]> = SmallVec::new();
        for &axis in order.iter().rev().filter(|&&axis| shape[axis] > 1) {
            let strides: Strides = arrays.iter().map(|strides| strides[axis]).collect();
            let runs_on_from = |inner: &Axis| {
                let ends =
                    inner.strides.iter().map(|stride| stride.checked_mul(inner.len as isize));
                ends.eq(strides.iter().copied().map(Some))
            };
            match axes.last_mut() {
                Some(inner) if runs_on_from(inner) => inner.len *= shape[axis],
                _ => axes.push(Axis { len: shape[axis], strides }),
            }
        }
        if axes.is_empty() {
            axes.push(Axis { len: 1, strides: smallvec![0; arrays.len()] });
        }
        Walk { axes }
    }

    pub(super) fn row_major(shape: &[usize], arrays: &[Strides]) -> Walk {
        Walk::new(shape, &crate::storage::Dims::from_iter(0..shape.len()), arrays)
    }

    pub(super) fn size(&self) -> usize {
        self.axes.iter().map(|axis| axis.len).product()
    }

    pub(super) fn arrays(&self) -> usize {
        self.axes[0].strides.len()
    }

    /// Rounded up, so that one kernel serves many ranks.
    pub(super) fn most_axes(&self) -> usize {
        self.axes.len().next_power_of_two().max(4)
    }

    pub(super) fn words(&self) -> Words {
        let mut words: Words = smallvec![self.axes.len() as u64];
        for axis in &self.axes {
            words.extend([axis.len as u64, u64::MAX / axis.len as u64]);
            words.extend(axis.strides.iter().map(|&stride| stride as u64));
        }
        words.resize(1 + self.most_axes() * (2 + self.arrays()), 0);
        words
    }
}

impl fmt::Display for Walk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Walk<{}, {}>", self.most_axes(), self.arrays())
    }
}
