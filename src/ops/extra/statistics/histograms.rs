//! Counts of the elements between edges.

use super::binning::{EqualBins, count_between, require_edges};
use super::histogram_options::{Bins, Division, HistogramOptions, Keywords};
use super::weighting::for_each_of;
use crate::array::{Array, raw_of};
use crate::dtype::{Class, DType, Element, class};
use crate::error::{Result, bail, named};
use crate::ops::ArrayLike;
use crate::ops::extra::composing::{double, lazy_as, require_real};
use crate::storage::Raw;
use crate::{self as xp, backend};

/// The result of [`histogram`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Histogram<C: Element = i64> {
    /// For each bin its count, the sum of its weights, or its density.
    pub counts: Array<C>,
    /// One more than there are bins.
    pub edges: Array<f64>,
}

/// How many elements lie in each of some bins: by default 10 equal ones, from the least to the
/// greatest.
///
/// A bin has its lower edge, and the last has its upper edge too. Elements outside the edges, and
/// NaN, are left out. Counts are `i64`, or `f64` with `weights` or `density`.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![0.0, 1.0, 2.0, 4.0];
/// let xp::Histogram { counts, edges, .. } = xp::histogram(&x, 2)?;
/// assert_eq!((counts, edges), (array![2, 2], array![0.0, 2.0, 4.0]));
/// assert_eq!(xp::histogram(&x, array![0, 1, 3])?.counts, array![1, 2]);
/// assert_eq!(xp::histogram(&x, xp::BinRule::Auto)?.counts, array![2, 1, 1]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// Equal bins need a finite range, so data with NaN or an infinity need `range`. Given edges must
/// not decrease. Weights must have the shape of `a`, and do not go with a rule.
pub fn histogram<T: class::Any, C: Element>(
    a: impl ArrayLike<T>,
    options: impl Into<HistogramOptions<C>>,
) -> Result<Histogram<C>> {
    named("histogram", || {
        let keywords = options.into().keywords;
        if let Some(Ok(weights)) = &keywords.weights {
            require_real("the weights", weights.dtype())?;
        }
        let (counts, edges) = counts_and_edges(raw_of(a)?, keywords)?;
        let (counts, edges) = (counts.cast(C::DTYPE)?, edges.cast(DType::Float64)?);
        Ok(Histogram { counts: Array::adopt(counts)?, edges: Array::adopt(edges)? })
    })
}

/// The counts have 64 bits, or each of their parts has.
fn counts_and_edges(a: Raw, keywords: Keywords) -> Result<(Raw, Raw)> {
    let Keywords { bins: Bins(division), range, density, weights } = keywords;
    require_real("the data", a.dtype())?;
    let flat = |x: Raw| x.reshaped(&[x.size()]);
    let widened = |weights: Raw| match weights.dtype() {
        dtype if Class::Floating.contains(dtype) => flat(weights.cast(double(dtype))?),
        dtype => flat(weights.cast(dtype.sum())?),
    };
    let weights = for_each_of(&a, weights)?.map(widened).transpose()?;
    let a = flat(if a.dtype() == DType::Bool { a.bitcast(DType::UInt8)? } else { a })?;
    let edges = match division {
        Division::Edges(edges) => require_edges(edges?.into_raw(), a.device())?,
        Division::Count(count) => EqualBins::over(&a, range)?.edges(count)?,
        Division::Rule(_) if weights.is_some() => {
            bail!(Value, "a rule cannot choose the bins for weighted data; give their number")
        }
        Division::Rule(rule) => {
            let bins = EqualBins::over(&a, range)?;
            bins.edges(rule.count(&a, &bins)?)?
        }
    };
    let edges = backend::transfer(edges, a.device())?;
    let counts = count_between(&a, &edges, weights)?;
    if !density {
        return Ok((counts, edges));
    }
    let (len, counts) = (counts.size(), lazy_as(counts.clone(), double(counts.dtype()))?);
    let widths = super::gradients::rises(&edges, 0, 0..len, 1, DType::Float64)?;
    let total = xp::sum(&counts, ..)?;
    Ok(((counts / total / widths).eval()?.into_raw(), edges))
}

crate::ops::signature::functions! {
    chapter extra;

    /// How many elements lie in each bin, and the bins' edges.
    ///
    /// bins is a number of equal bins, the name of a rule that chooses that number, or the edges.
    /// Equal bins span range, by default from the least element to the greatest. A bin has its
    /// lower edge, and the last has its upper edge too. With weights, one for each element, a count
    /// is their sum. With density, the counts are scaled so that the area is 1.
    #[work(heavy(a.size()).max(bins.product()))]
    fn extra.histogram(
        a: Array,
        bins: Either<Literal, Either<i64, Array>>[
            "auto", "fd", "doane", "scott", "stone", "rice", "sturges", "sqrt"
        ] = 10,
        range: Option<Pair<f64>> = None, density: Option<bool> = None, weights: Option<Array> = None,
    ) -> HistogramResult(counts, edges) {
        let bins = match bins {
            Either::First(name) => super::BinRule::named(name)?.into(),
            Either::Second(Either::First(count)) => count.into(),
            Either::Second(Either::Second(edges)) => edges.into(),
        };
        let (range, density) = (range.map(<[f64; 2]>::from), density == Some(true));
        let narrow = weights.map(|w| w.dtype().sum()).filter(|_| !density);
        let keywords = Keywords { bins, range, density, weights: weights.cloned().map(Ok) };
        let (counts, edges) = counts_and_edges(a.raw().clone(), keywords)?;
        let counts = counts.cast(narrow.unwrap_or(counts.dtype()))?;
        Ok((xp::DynArray::adopt(counts)?, xp::DynArray::adopt(edges)?))
    }
}
