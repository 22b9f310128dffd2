//! The arguments of quantiles: which ones, and by what definition.

use crate::ReduceOptions;
use crate::array::{Along, Array, Operand};
use crate::dtype::Scalar;
use crate::error::Result;
use crate::program::operand::Arg;
use crate::storage::memory::reserve::try_collect;

/// How [`quantile`](crate::quantile) chooses or interpolates among `n` sorted elements.
///
/// The first nine are Hyndman and Fan's definitions 1 to 9. Places count from 0, a fractional one
/// interpolates, and one beyond either end gives that end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum QuantileMethod {
    /// The least element with a share of `q` or more at or before it.
    InvertedCdf,
    /// As `InvertedCdf`, but averaged with the next element where the share is exactly `q`.
    AveragedInvertedCdf,
    /// The element at `round(n * q) - 1`, with halves rounded to even.
    ClosestObservation,
    /// The value at `n * q - 1`.
    InterpolatedInvertedCdf,
    /// The value at `n * q - 1/2`.
    Hazen,
    /// The value at `(n + 1) * q - 1`.
    Weibull,
    /// The value at `(n - 1) * q`.
    #[default]
    Linear,
    /// The value at `(n + 1/3) * q - 2/3`.
    MedianUnbiased,
    /// The value at `(n + 1/4) * q - 5/8`.
    NormalUnbiased,
    /// The element at or before the place of `Linear`.
    Lower,
    /// The element at or after the place of `Linear`.
    Higher,
    /// The mean of `Lower` and `Higher`.
    Midpoint,
    /// The element nearest the place of `Linear`, with halves rounded to even.
    Nearest,
}

/// The keywords of [`quantile`](crate::quantile) and its like: `..`, axes, a [`QuantileMethod`], or
/// `xp::axis(0).method(..)`.
#[derive(Clone, Debug)]
#[must_use]
pub struct QuantileOptions {
    pub(super) reduce: ReduceOptions,
    pub(super) method: QuantileMethod,
}

impl<R: Into<ReduceOptions>> From<R> for QuantileOptions {
    fn from(reduce: R) -> Self {
        reduce.into().method(QuantileMethod::default())
    }
}

impl From<QuantileMethod> for QuantileOptions {
    fn from(method: QuantileMethod) -> Self {
        crate::axis(..).method(method)
    }
}

impl Along {
    /// The definition of a quantile.
    ///
    /// ```
    /// # use xparray::{self as xp, QuantileMethod::Lower, array};
    /// assert_eq!(xp::quantile(array![[1.0, 2.0]], 0.5, xp::axis(1).method(Lower))?, array![1.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn method(self, method: QuantileMethod) -> QuantileOptions {
        ReduceOptions::from(self).method(method)
    }
}

impl ReduceOptions {
    /// The definition of a quantile.
    ///
    /// ```
    /// # use xparray::{self as xp, QuantileMethod::Higher, array};
    /// let options = xp::axis(0).keepdims(true).method(Higher);
    /// assert_eq!(xp::quantile(array![1.0, 2.0], 0.5, options)?, array![2.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn method(self, method: QuantileMethod) -> QuantileOptions {
        QuantileOptions { reduce: self, method }
    }
}

impl QuantileOptions {
    /// Keeps the reduced axes, with length 1.
    ///
    /// ```
    /// # use xparray::{self as xp, QuantileMethod::Higher, array};
    /// let options = xp::axis(0).method(Higher).keepdims(true);
    /// assert_eq!(xp::quantile(array![1.0, 2.0], 0.5, options)?, array![2.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn keepdims(mut self, keepdims: bool) -> Self {
        self.reduce.keepdims = keepdims;
        self
    }
}

/// The `q` of [`quantile`](crate::quantile) and its like: a number, a list of them, or an array.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number, a list of numbers or an array",
    note = "write `0.5`, `[0.25, 0.75]` or `&q`"
)]
pub trait Quantiles {
    #[doc(hidden)]
    fn into_quantiles<'a>(self) -> Result<Shares<'a>>
    where
        Self: 'a;
}

/// Any [`Quantiles`], with its type erased.
#[doc(hidden)]
pub struct Shares<'a> {
    pub(super) values: Arg<'a>,
    /// Whether they were a list, which goes with any device.
    pub(super) is_list: bool,
}

impl<A: Operand> Quantiles for A {
    fn into_quantiles<'a>(self) -> Result<Shares<'a>>
    where
        Self: 'a,
    {
        Ok(Shares { values: self.into_arg(), is_list: false })
    }
}

macro_rules! lists {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<S: Into<Scalar> + Copy, $($generics)*> Quantiles for $type {
            fn into_quantiles<'a>(self) -> Result<Shares<'a>> where Self: 'a {
                let shares = try_collect(self.iter().map(|&share| share.into().to_element::<f64>()))?;
                let values = Arg::Owned(Array::from_vec(shares.len(), shares)?.into_raw());
                Ok(Shares { values, is_list: true })
            }
        }
    )*};
}
lists!([const N: usize] [S; N], [const N: usize] &[S; N], [] &[S], [] Vec<S>, [] &Vec<S>);
