//! Rules that choose the number of a histogram's bins.

use std::f64::consts::PI;

use super::binning::{EqualBins, extremes};
use crate::array::DynArray;
use crate::dtype::{Class, DType};
use crate::error::{Result, bail};
use crate::ops::extra::composing::lazy_as;
use crate::ops::fetching::{fetched, only};
use crate::storage::Raw;
use crate::{self as xp, backend};

/// How [`histogram`](crate::histogram) chooses the width of its bins for `n` elements. Bins of
/// integers are never narrower than about 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BinRule {
    /// The narrower of `Sturges` and `Fd`, with no more than twice the bins of `Sqrt`.
    Auto,
    /// Freedman and Diaconis: twice the interquartile range over the cube root of `n`.
    Fd,
    /// `Sturges`, with more bins for skewed data.
    Doane,
    /// About 3.5 standard deviations over the cube root of `n`.
    Scott,
    /// The width whose squared error, estimated by cross-validation, is least.
    Stone,
    /// Twice as many bins as the cube root of `n`.
    Rice,
    /// `log2(n) + 1` bins.
    Sturges,
    /// As many bins as the square root of `n`.
    Sqrt,
}

impl BinRule {
    #[cfg(feature = "dynamic")]
    pub(super) fn named(name: &str) -> Result<BinRule> {
        Ok(match name {
            "auto" => BinRule::Auto,
            "fd" => BinRule::Fd,
            "doane" => BinRule::Doane,
            "scott" => BinRule::Scott,
            "stone" => BinRule::Stone,
            "rice" => BinRule::Rice,
            "sturges" => BinRule::Sturges,
            "sqrt" => BinRule::Sqrt,
            _ => bail!(Value, "{name:?} is not a rule for the number of bins"),
        })
    }

    /// The number of bins for those elements of the vector `a` that lie in the range.
    pub(super) fn count(self, a: &Raw, bins: &EqualBins) -> Result<i128> {
        let (mut within, span) = (a.clone(), bins.last - bins.first);
        if bins.is_given {
            let a = lazy_as(a.clone(), a.dtype().inexact())?;
            let is_within = xp::greater_equal(&a, bins.first) & xp::less_equal(&a, bins.last);
            within = backend::compress(&within, is_within.eval()?.raw())?;
        }
        if within.size() == 0 {
            return Ok(1);
        }
        let within = DynArray::adopt(within)?;
        // A span of 1 may be the margin around constant data.
        let [least, greatest] =
            if bins.is_given || span == 1.0 { extremes(&within)? } else { [bins.first, bins.last] };
        if least == greatest {
            return Ok(1);
        }
        // Lengths are in a power of two near the spread, so that no square overflows or vanishes.
        let unit = (greatest / 2.0 - least / 2.0).log2().floor().max(-1000.0).exp2();
        let sample = Sample { within, spread: greatest / unit - least / unit, unit, bins };
        let width = sample.width(self)?;
        if width == 0.0 {
            return Ok(1);
        }
        let narrowest = if Class::Integer.contains(a.dtype()) { unit.recip() } else { 0.0 };
        let count = ((bins.last / unit - bins.first / unit) / width.max(narrowest)).ceil();
        if count.is_nan() || count > i64::MAX as f64 {
            bail!(Value, "the rule {self:?} asks for too many bins: {count:e}");
        }
        Ok(count as i128)
    }
}

/// Finite elements, not all equal. Lengths are multiples of `unit`.
struct Sample<'a> {
    within: DynArray,
    spread: f64,
    unit: f64,
    bins: &'a EqualBins,
}

impl Sample<'_> {
    fn width(&self, rule: BinRule) -> Result<f64> {
        let (n, spread) = (self.within.size() as f64, self.spread);
        let x = self.within.lazy().astype::<f64>() * self.unit.recip();
        let deviation = || only::<f64>(xp::std(&x, ..)?);
        Ok(match rule {
            BinRule::Sqrt => spread / n.sqrt(),
            BinRule::Sturges => spread / (n.log2() + 1.0),
            BinRule::Rice => spread / (2.0 * n.powf(1.0 / 3.0)),
            BinRule::Scott => (24.0 * PI.sqrt() / n).powf(1.0 / 3.0) * deviation()?,
            BinRule::Fd => 2.0 * self.interquartile_range()? * n.powf(-1.0 / 3.0),
            BinRule::Auto => {
                let robust = self.width(BinRule::Fd)?.max(self.width(BinRule::Sqrt)? / 2.0);
                robust.min(self.width(BinRule::Sturges)?)
            }
            BinRule::Doane if n < 3.0 => 0.0,
            BinRule::Doane => {
                let score = (&x - xp::mean(&x, ..)?) / deviation()?;
                let skewness: f64 = only(xp::mean(&score * &score * &score, ..)?)?;
                let its_deviation = (6.0 * (n - 2.0) / ((n + 1.0) * (n + 3.0))).sqrt();
                spread / (1.0 + n.log2() + (1.0 + skewness.abs() / its_deviation).log2())
            }
            BinRule::Stone => spread / self.cross_validated()? as f64,
        })
    }

    fn interquartile_range(&self) -> Result<f64> {
        let quartiles = xp::quantile(&self.within, [0.25, 0.75], ..)?.into_raw();
        let quartiles = fetched::<f64>(quartiles)?.to_vec()?;
        Ok(quartiles[1] / self.unit - quartiles[0] / self.unit)
    }

    /// The first number of bins with the least risk, up to 100 or the square root of `n`.
    fn cross_validated(&self) -> Result<usize> {
        let sorted = backend::sort(&self.within.raw().cast(DType::Float64)?, false, false)?;
        let n = sorted.size();
        let mut best = (f64::INFINITY, 1);
        for count in 1..=n.isqrt().max(100) {
            let edges = self.bins.edges(count as i128)?.cast(DType::Float64)?;
            let lower_edges = backend::transfer(edges.narrowed(0, 0..count), sorted.device())?;
            let mut starts =
                fetched::<i64>(backend::search(&sorted, &lower_edges, false)?)?.to_vec()?;
            starts.push(n as i64);
            let squares: i128 = starts.windows(2).map(|w| i128::from(w[1] - w[0]).pow(2)).sum();
            let n = n as f64;
            let risk = (2.0 * n * n - (n + 1.0) * squares as f64) * count as f64;
            if risk < best.0 {
                best = (risk, count);
            }
        }
        Ok(best.1)
    }
}
