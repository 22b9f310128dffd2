//! What `axis` and `keepdims` mean for one shape.

use super::options::ReduceOptions;
use crate::error::Result;
use crate::storage::{Dims, Raw};

/// The axes that a reduction takes away, and the shape that it leaves. See
/// [`ReduceOptions::resolve`].
#[derive(Clone, Debug)]
pub struct Reduced {
    axes: Dims,
    shape: Dims,
    count: usize,
}

impl ReduceOptions {
    /// Applies the keywords to an operand's shape, for a reduction of your own.
    ///
    /// ```
    /// # use xparray as xp;
    /// let reduced = xp::axis([0, -1]).keepdims(true).resolve(&[2, 3, 4])?;
    /// assert_eq!((reduced.axes(), reduced.shape(), reduced.count()), (&[0, 2][..], &[1, 3, 1][..], 8));
    /// # Ok::<(), xp::Error>(())
    /// ```
    ///
    /// # Errors
    /// The axes must exist and be distinct.
    pub fn resolve(&self, shape: &[usize]) -> Result<Reduced> {
        let axes = self.axes.or_all(shape.len())?;
        let remaining = |axis| match axes.contains(&axis) {
            true => self.keepdims.then_some(1),
            false => Some(shape[axis]),
        };
        let count = axes.iter().map(|&axis| shape[axis]).fold(1, usize::saturating_mul);
        Ok(Reduced { shape: (0..shape.len()).filter_map(remaining).collect(), axes, count })
    }
}

impl Reduced {
    /// The axes, counted from the first, in the order given.
    pub fn axes(&self) -> &[usize] {
        &self.axes
    }

    /// The shape of the result.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The number of elements for each result.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The operand with the other axes first, and then one axis for each result's elements, in
    /// row-major order. It is a view where the strides allow.
    pub(crate) fn lanes(&self, x: Raw) -> Result<Raw> {
        let (reduced, kept): (Vec<_>, Vec<_>) =
            (0..x.ndim()).partition(|axis| self.axes.contains(axis));
        let shape: Dims = kept.iter().map(|&axis| x.shape()[axis]).chain([self.count]).collect();
        x.permuted(&[kept, reduced].concat()).reshaped(&shape)
    }
}
