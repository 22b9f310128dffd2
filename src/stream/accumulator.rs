//! The accumulator trait, and the ways to compose accumulators.

use std::fmt;
use std::sync::Arc;

use super::Slab;
use crate::array::DynArray;
use crate::error::Result;

/// A reduction that takes its data in slabs, and whose partial results merge.
///
/// A tuple of up to six accumulators is one too, and runs them side by side over the same slabs.
///
/// ```
/// use xparray::stream::{self, Accumulator, Slab};
/// use xparray::{self as xp, array};
///
/// struct Positives(usize);
///
/// impl Accumulator for Positives {
///     type Output = usize;
///
///     fn fork(&self) -> Self {
///         Positives(0)
///     }
///     fn push(&mut self, slab: &Slab) -> xp::Result<()> {
///         self.0 += xp::greater(slab.values(), 0)?.iter()?.filter(|&yes| yes).count();
///         Ok(())
///     }
///     fn merge(&mut self, fork: Self) -> xp::Result<()> {
///         self.0 += fork.0;
///         Ok(())
///     }
///     fn finish(self) -> xp::Result<usize> {
///         Ok(self.0)
///     }
/// }
///
/// assert_eq!(stream::reduce(&array![3, -1, 4], Positives(0))?, 2);
/// # Ok::<(), xp::Error>(())
/// ```
pub trait Accumulator: Send + Sized {
    /// What [`finish`](Self::finish) gives.
    type Output;

    /// An accumulator with the same settings that has seen nothing.
    fn fork(&self) -> Self;

    /// Takes in one slab.
    ///
    /// # Errors
    /// The slab has a dtype or a shape that this accumulator does not take.
    fn push(&mut self, slab: &Slab) -> Result<()>;

    /// Takes in all that a fork has seen, as if its slabs came after this one's.
    ///
    /// # Errors
    /// The two have seen data that do not go together.
    fn merge(&mut self, fork: Self) -> Result<()>;

    /// The result for everything pushed and merged.
    ///
    /// # Errors
    /// The result cannot be built, for example for lack of memory.
    fn finish(self) -> Result<Self::Output>;

    /// Puts this accumulator behind a function of each slab's values, which all forks share.
    ///
    /// The function may change the shape only of slabs that have no missing values. If it changes
    /// only the number of rows, the result keeps its columns. Otherwise it stands as a slab on its
    /// own, which [`RunningStats::per_column`](super::RunningStats::per_column) takes only if it
    /// came from whole rows.
    ///
    /// ```
    /// use xparray::stream::{self, Accumulator, RunningStats};
    /// use xparray::{self as xp, array};
    ///
    /// let squares = RunningStats::new().behind(|x| xp::square(x));
    /// assert_eq!(stream::reduce(&array![3.0, 4.0], squares)?.unwrap().sum.item()?, 25.0);
    /// # Ok::<(), xp::Error>(())
    /// ```
    fn behind<F, R>(self, transform: F) -> Behind<Self, F>
    where
        F: Fn(&DynArray) -> Result<R> + Send + Sync,
        R: Into<DynArray>,
    {
        Behind { inner: self, transform: Arc::new(transform) }
    }
}

/// An accumulator behind a stateless transform. See [`Accumulator::behind`].
pub struct Behind<A, F> {
    inner: A,
    transform: Arc<F>,
}

impl<A: fmt::Debug, F> fmt::Debug for Behind<A, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Behind").field(&self.inner).finish_non_exhaustive()
    }
}

impl<A, F, R> Accumulator for Behind<A, F>
where
    A: Accumulator,
    F: Fn(&DynArray) -> Result<R> + Send + Sync,
    R: Into<DynArray>,
{
    type Output = A::Output;

    fn fork(&self) -> Self {
        Behind { inner: self.inner.fork(), transform: Arc::clone(&self.transform) }
    }

    fn push(&mut self, slab: &Slab) -> Result<()> {
        let values = (self.transform)(slab.values())?.into();
        self.inner.push(&slab.with_values(values)?)
    }

    fn merge(&mut self, fork: Self) -> Result<()> {
        self.inner.merge(fork.inner)
    }

    fn finish(self) -> Result<A::Output> {
        self.inner.finish()
    }
}

macro_rules! side_by_side {
    ($(($($name:ident $place:tt),*))*) => {$(
        impl<$($name: Accumulator),*> Accumulator for ($($name,)*) {
            type Output = ($($name::Output,)*);

            fn fork(&self) -> Self {
                ($(self.$place.fork(),)*)
            }

            fn push(&mut self, slab: &Slab) -> Result<()> {
                $(self.$place.push(slab)?;)*
                Ok(())
            }

            fn merge(&mut self, fork: Self) -> Result<()> {
                $(self.$place.merge(fork.$place)?;)*
                Ok(())
            }

            fn finish(self) -> Result<Self::Output> {
                Ok(($(self.$place.finish()?,)*))
            }
        }
    )*};
}
side_by_side! {
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}
