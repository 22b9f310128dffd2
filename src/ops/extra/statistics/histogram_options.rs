//! The keywords of `histogram`.

use std::marker::PhantomData;
use std::ops::RangeFull;

use super::estimators::BinRule;
use super::weighting::Weights;
use crate::array::arguments::wide;
use crate::array::{Array, DynArray, Int};
use crate::dtype::ElementType;
use crate::error::Result;
use crate::ops::ArrayLike;
use crate::ops::extra::composing::kept;

/// The bins of a [`histogram`](crate::histogram): a count, an array of edges, or a [`BinRule`].
#[derive(Clone, Debug)]
pub struct Bins(pub(super) Division);

#[derive(Clone, Debug)]
pub(super) enum Division {
    Count(i128),
    Edges(Result<DynArray>),
    Rule(BinRule),
}

impl From<RangeFull> for Bins {
    fn from(_: RangeFull) -> Self {
        10.into()
    }
}

impl<I: Int> From<I> for Bins {
    fn from(count: I) -> Self {
        Bins(Division::Count(wide(count)))
    }
}

impl From<BinRule> for Bins {
    fn from(rule: BinRule) -> Self {
        Bins(Division::Rule(rule))
    }
}

impl<T: ElementType> From<&Array<T>> for Bins {
    fn from(edges: &Array<T>) -> Self {
        Bins(Division::Edges(kept(edges)))
    }
}

impl<T: ElementType> From<Array<T>> for Bins {
    fn from(edges: Array<T>) -> Self {
        (&edges).into()
    }
}

/// The keywords of [`histogram`](crate::histogram), for counts of type `C`. Write `..`, any
/// [`Bins`], or start with [`bins`] or [`weights`](crate::weights).
#[derive(Clone, Debug)]
#[must_use]
pub struct HistogramOptions<C = i64> {
    pub(super) keywords: Keywords,
    counts: PhantomData<C>,
}

#[derive(Clone, Debug)]
pub(super) struct Keywords {
    pub bins: Bins,
    pub range: Option<[f64; 2]>,
    pub density: bool,
    pub weights: Option<Result<DynArray>>,
}

impl<B: Into<Bins>> From<B> for HistogramOptions {
    fn from(bins: B) -> Self {
        Self::of(Keywords { bins: bins.into(), range: None, density: false, weights: None })
    }
}

impl<W> From<Weights<W>> for HistogramOptions<f64> {
    fn from(weights: Weights<W>) -> Self {
        weights.bins(..)
    }
}

/// Starts the options of [`histogram`](crate::histogram) with its [`Bins`]: by default 10.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::histogram(array![1, 9], xp::bins(2).range(0.0, 4.0))?.counts, array![1, 0]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn bins(bins: impl Into<Bins>) -> HistogramOptions {
    bins.into().into()
}

impl<W> Weights<W> {
    /// Adds the keyword [`bins`].
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// let options = xp::weights(array![0.5, 2.0]).bins(2);
    /// assert_eq!(xp::histogram(array![1, 9], options)?.counts, array![0.5, 2.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn bins(self, division: impl Into<Bins>) -> HistogramOptions<f64> {
        HistogramOptions::of(Keywords { weights: Some(self.given), ..bins(division).keywords })
    }
}

impl<C> HistogramOptions<C> {
    fn of(keywords: Keywords) -> Self {
        HistogramOptions { keywords, counts: PhantomData }
    }

    /// The first and last of equally spaced edges: by default the least and greatest element.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// let histogram = xp::histogram(array![1], xp::bins(2).range(0.0, 4.0))?;
    /// assert_eq!(histogram.edges, array![0.0, 2.0, 4.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn range(self, first: impl Into<f64>, last: impl Into<f64>) -> Self {
        Self::of(Keywords { range: Some([first.into(), last.into()]), ..self.keywords })
    }

    /// Divides each count by their total and by its bin's width, so that the area is 1.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::histogram(array![0, 4], xp::bins(2).density(true))?.counts, array![0.25, 0.25]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn density(self, density: bool) -> HistogramOptions<f64> {
        HistogramOptions::of(Keywords { density, ..self.keywords })
    }

    /// Sums a weight for each element, in place of counting them.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// let options = xp::bins(2).weights(array![0.5, 2.0]);
    /// assert_eq!(xp::histogram(array![1, 9], options)?.counts, array![0.5, 2.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn weights<W: ElementType>(self, weights: impl ArrayLike<W>) -> HistogramOptions<f64> {
        HistogramOptions::of(Keywords { weights: Some(kept(weights)), ..self.keywords })
    }
}
