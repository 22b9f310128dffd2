//! Where slabs come from.

use super::Slab;
use super::grid::Grid;
use crate::array::Array;
use crate::dtype::ElementType;
use crate::error::{Error, ErrorKind, Result};
use crate::storage::layout;

/// Numbered slabs, which several threads may ask for at once.
///
/// An [`io::Dataset`](crate::io::Dataset) reads its slabs from a file, an array cuts itself into
/// slabs, and a list of arrays has one slab for each.
///
/// ```
/// use xparray::stream::{self, RunningStats, Slab, Source};
/// use xparray::{self as xp, Array};
///
/// struct Counting;
///
/// impl Source for Counting {
///     fn slab_count(&self) -> usize {
///         100
///     }
///     fn slab(&self, index: usize) -> xp::Result<Slab> {
///         Ok(Array::from_fn(10, |i| (10 * index + i[0]) as f64)?.into())
///     }
/// }
///
/// assert_eq!(stream::reduce(&Counting, RunningStats::new())?.unwrap().mean.item()?, 499.5);
/// # Ok::<(), xp::Error>(())
/// ```
pub trait Source: Sync {
    /// How many slabs there are.
    fn slab_count(&self) -> usize;

    /// The slab with this number.
    ///
    /// # Errors
    /// There is no such slab, or it cannot be read.
    fn slab(&self, index: usize) -> Result<Slab>;

    /// The most slabs that should be in use at once. With 1 they are asked for in order.
    ///
    /// ```
    /// use xparray::{array, stream::Source};
    ///
    /// let source: Box<dyn Source> = Box::new(array![1, 2, 3]);
    /// assert_eq!(source.max_concurrency(), usize::MAX);
    /// ```
    fn max_concurrency(&self) -> usize {
        usize::MAX
    }

    /// Every slab, in order.
    ///
    /// ```
    /// use xparray::{array, stream::Source};
    ///
    /// for slab in array![1, 2, 3].slabs() {
    ///     assert_eq!(slab?.values().size(), 3);
    /// }
    /// # Ok::<(), xparray::Error>(())
    /// ```
    fn slabs(&self) -> Box<dyn Iterator<Item = Result<Slab>> + Send + '_> {
        Box::new((0..self.slab_count()).map(|index| self.slab(index)))
    }
}

pub(crate) fn no_such_slab(index: usize, count: usize) -> Error {
    Error::new(ErrorKind::Index, format!("there is no slab {index} among {count}"))
}

/// A slab in memory, cut into pieces that fit the cache.
pub(super) struct Pieces<'a> {
    slab: &'a Slab,
    grid: Grid,
}

impl<'a> Pieces<'a> {
    pub(super) fn of(slab: &'a Slab) -> Self {
        let raw = slab.values.raw();
        let order = layout::memory_order(raw.shape(), raw.strides());
        Pieces { slab, grid: Grid::of_runs(raw.shape(), order, raw.dtype()) }
    }
}

impl Source for Pieces<'_> {
    fn slab_count(&self) -> usize {
        self.grid.len()
    }

    fn slab(&self, index: usize) -> Result<Slab> {
        let region = self.grid.region(index).ok_or_else(|| no_such_slab(index, self.grid.len()))?;
        self.slab.part(&region)
    }
}

impl<T: ElementType> Source for Array<T> {
    fn slab_count(&self) -> usize {
        Pieces::of(&self.into()).slab_count()
    }

    fn slab(&self, index: usize) -> Result<Slab> {
        Pieces::of(&self.into()).slab(index)
    }
}

impl<T: ElementType> Source for [Array<T>] {
    fn slab_count(&self) -> usize {
        self.len()
    }

    fn slab(&self, index: usize) -> Result<Slab> {
        self.get(index).map(Slab::from).ok_or_else(|| no_such_slab(index, self.len()))
    }
}

impl<T: ElementType> Source for Vec<Array<T>> {
    fn slab_count(&self) -> usize {
        self.len()
    }

    fn slab(&self, index: usize) -> Result<Slab> {
        self[..].slab(index)
    }
}
