//! The standard's sorting functions.

use crate::array::arguments::AxisList;
use crate::array::{Along, Array, Axes, raw_of};
use crate::backend;
use crate::dtype::{Class, class};
use crate::error::Result;
use crate::ops::ArrayLike;
use crate::storage::Raw;

/// The keywords of [`sort`] and [`argsort`]: `..`, an axis, or `xp::axis(..).descending(true)`.
///
/// By default the sort is along the last axis, ascending and stable.
#[derive(Clone, Debug)]
#[must_use]
pub struct SortOptions {
    axis: AxisList,
    descending: bool,
    stable: bool,
}

impl<A: Axes> From<A> for SortOptions {
    fn from(axis: A) -> Self {
        SortOptions { axis: axis.into_axes(), descending: false, stable: true }
    }
}

macro_rules! keywords {
    ($($type:ty),*) => {$(
        impl $type {
            /// Whether to sort from the greatest to the least. Ties keep their order either way.
            ///
            /// ```
            /// use xparray::{self as xp, array};
            /// assert_eq!(xp::sort(array![1, 3, 2], xp::axis(0).descending(true))?, array![3, 2, 1]);
            /// # Ok::<(), xp::Error>(())
            /// ```
            pub fn descending(self, descending: bool) -> SortOptions {
                SortOptions { descending, ..self.into() }
            }

            /// Whether elements that tie, such as zeros of either sign, must keep their order.
            ///
            /// ```
            /// use xparray::{self as xp, array};
            /// assert_eq!(xp::sort(array![1, 3, 2], xp::axis(0).stable(false))?, array![1, 2, 3]);
            /// # Ok::<(), xp::Error>(())
            /// ```
            pub fn stable(self, stable: bool) -> SortOptions {
                SortOptions { stable, ..self.into() }
            }
        }
    )*};
}
keywords!(Along, SortOptions);

impl SortOptions {
    /// Calls `sort` with the axis moved to the end, and moves it back.
    fn apply(&self, x: Raw, sort: fn(&Raw, &Self) -> Result<Raw>) -> Result<Raw> {
        Class::RealValued.require(x.dtype())?;
        let (axis, last) = (self.axis.single_or(-1, x.ndim())?, x.ndim() - 1);
        Ok(sort(&x.moved(axis, last), self)?.moved(last, axis))
    }
}

/// A copy of `x` that is sorted along an axis, by default the last.
///
/// NaN comes after everything else, or first when descending. Zeros of either sign tie.
///
/// ```
/// use xparray::{self as xp, array};
///
/// let x = array![[3, 1], [2, 4]];
/// assert_eq!(xp::sort(&x, ..)?, array![[1, 3], [2, 4]]);
/// assert_eq!(xp::sort(&x, xp::axis(0).descending(true))?, array![[3, 4], [2, 1]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// An axis that is out of range.
pub fn sort<T: class::RealValued>(
    x: impl ArrayLike<T>,
    options: impl Into<SortOptions>,
) -> Result<Array<T>> {
    Array::produce("sort", || options.into().apply(raw_of(x)?, sort_rows))
}

fn sort_rows(x: &Raw, options: &SortOptions) -> Result<Raw> {
    backend::sort(x, options.descending, options.stable)
}

/// The indices that [`sort`] `x` along an axis, by default the last.
///
/// ```
/// use xparray::{self as xp, array, s};
///
/// let (age, id) = (array![31, 19, 25], array![7, 8, 9]);
/// assert_eq!(id.slice(s![xp::argsort(&age, ..)?])?, array![8, 9, 7]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// An axis that is out of range.
pub fn argsort<T: class::RealValued>(
    x: impl ArrayLike<T>,
    options: impl Into<SortOptions>,
) -> Result<Array<i64>> {
    Array::produce("argsort", || options.into().apply(raw_of(x)?, argsort_rows))
}

fn argsort_rows(x: &Raw, options: &SortOptions) -> Result<Raw> {
    backend::argsort(x, options.descending)
}

crate::ops::signature::functions! {
    chapter sorting;

    /// The indices that sort x along an axis.
    #[work(heavy(x.size()))]
    fn argsort(
        x: Array, /, *, axis: i64 = -1, descending: bool = False, stable: bool = True,
    ) -> Array {
        xp::argsort(x, xp::axis(axis).descending(descending).stable(stable))
    }

    /// x sorted along an axis. NaN is greater than every number.
    #[work(heavy(x.size()))]
    fn sort(
        x: Array, /, *, axis: i64 = -1, descending: bool = False, stable: bool = True,
    ) -> Array {
        xp::sort(x, xp::axis(axis).descending(descending).stable(stable))
    }
}

super::signature::gather_rows!(self);
