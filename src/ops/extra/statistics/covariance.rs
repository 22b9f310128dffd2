//! Covariance and correlation matrices.

use std::ops::RangeFull;

use super::averages::weighted_mean;
use crate::array::arguments::wide;
use crate::array::owned::require_dtype;
use crate::array::{Array, DynArray, Expr, Int, raw_of};
use crate::dtype::{DType, Dyn, ElementType, Promote};
use crate::error::{Result, Tuple, bail};
use crate::ops::ArrayLike;
use crate::ops::extra::composing::{
    Double, by_parts, double, kept, keywords, lazy_as, require_real,
};
use crate::ops::fetching::{holds, only};
use crate::ops::linear_algebra::conjugated;
use crate::storage::Raw;
use crate::{self as xp, backend};

/// The keywords of [`cov`] and [`corrcoef`]. Write `..`, an array of more variables, or start with
/// [`rowvar`], [`bias`], [`ddof`], [`fweights`] or [`aweights`].
#[derive(Clone, Debug)]
#[must_use]
pub struct CovOptions {
    y: Option<Result<DynArray>>,
    rowvar: bool,
    bias: bool,
    ddof: Option<i128>,
    fweights: Option<Result<DynArray>>,
    aweights: Option<Result<DynArray>>,
}

impl From<RangeFull> for CovOptions {
    fn from(_: RangeFull) -> Self {
        CovOptions {
            y: None,
            rowvar: true,
            bias: false,
            ddof: None,
            fweights: None,
            aweights: None,
        }
    }
}

impl<T: ElementType> From<&Array<T>> for CovOptions {
    fn from(y: &Array<T>) -> Self {
        CovOptions::from(..).y(y)
    }
}

impl<T: ElementType> From<Array<T>> for CovOptions {
    fn from(y: Array<T>) -> Self {
        (&y).into()
    }
}

impl CovOptions {
    /// Adds more variables, with as many observations.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::cov(array![0, 2], xp::ddof(0).y(array![4, 0]))?, array![[1.0, -2.0], [-2.0, 4.0]]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn y<T: ElementType>(self, y: impl ArrayLike<T>) -> Self {
        CovOptions { y: Some(kept(y)), ..self }
    }
}

keywords! {
    CovOptions:

    /// Whether each row is a variable, as it is by default, or each column.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::cov(array![[0i64], [2]], xp::rowvar(false))?.item()?, 2.0);
    /// # Ok::<(), xp::Error>(())
    /// ```
    fn rowvar(rowvar: bool) => rowvar;

    /// Whether `ddof`, if it is not given, is 0 and not 1.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::cov(array![0i64, 2], xp::bias(true))?.item()?, 1.0);
    /// # Ok::<(), xp::Error>(())
    /// ```
    fn bias(bias: bool) => bias;

    /// A covariance divides by the number of observations less this.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::cov(array![0i64, 2], xp::ddof(0))?.item()?, 1.0);
    /// # Ok::<(), xp::Error>(())
    /// ```
    fn ddof(ddof: impl Int) => Some(wide(ddof));

    /// How many times each observation was made.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::cov(array![0i64, 5], xp::fweights(array![4, 1]))?.item()?, 5.0);
    /// # Ok::<(), xp::Error>(())
    /// ```
    fn fweights<W: ElementType>(weights: impl ArrayLike<W>) => Some(kept(weights));

    /// How much each observation matters, relative to the others.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::cov(array![0i64, 2, 9], xp::aweights(array![1, 1, 0]))?.item()?, 2.0);
    /// # Ok::<(), xp::Error>(())
    /// ```
    fn aweights<W: ElementType>(weights: impl ArrayLike<W>) => Some(kept(weights));
}

/// The covariance of each pair of variables, in double precision. A row of `m` is a variable, and a
/// column an observation. The result for one variable has no axes.
///
/// ```
/// # use xparray::{self as xp, array};
/// let (x, y) = (array![0, 1, 2], array![4, 2, 0]);
/// assert_eq!(xp::cov(&x, &y)?, array![[1.0, -2.0], [-2.0, 4.0]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// `m` and `y` may have two axes at most, and `y` may be complex only if `m` is. Weights need one
/// element for each observation, none negative and not all zero. `fweights` must be whole.
pub fn cov<T: ElementType<Inexact: Promote<f64>>>(
    m: impl ArrayLike<T>,
    options: impl Into<CovOptions>,
) -> Result<Array<Double<T>>> {
    Array::produce("cov", || finished::<Double<T>>(covariances(raw_of(m)?, options.into())?))
}

/// Pearson's correlation of each pair of variables, from -1 to 1. The arguments are those of
/// [`cov`]. A constant variable gives NaN.
///
/// ```
/// # use xparray::{self as xp, array};
/// let (x, y) = (array![0, 1, 2], array![4, 2, 0]);
/// assert_eq!(xp::corrcoef(&x, &y)?, array![[1.0, -1.0], [-1.0, 1.0]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// Those of `cov`.
pub fn corrcoef<T: ElementType<Inexact: Promote<f64>>>(
    x: impl ArrayLike<T>,
    options: impl Into<CovOptions>,
) -> Result<Array<Double<T>>> {
    Array::produce("corrcoef", || finished::<Double<T>>(correlations(raw_of(x)?, options.into())?))
}

fn finished<T: ElementType>(matrix: Raw) -> Result<Raw> {
    require_dtype(matrix.dtype(), T::STATIC_DTYPE.unwrap_or(matrix.dtype()))?;
    if matrix.size() == 1 { matrix.reshaped(&[]) } else { Ok(matrix) }
}

fn covariances(m: Raw, options: CovOptions) -> Result<Raw> {
    let (deviations, freedom) = deviations(m, options)?;
    let sums = products(&deviations)?;
    let part = |part| Ok(lazy_as(sums.clone().component(part), DType::Float64)? / freedom.max(0.0));
    by_parts(sums.device(), sums.dtype(), sums.shape(), part)
}

fn correlations(x: Raw, options: CovOptions) -> Result<Raw> {
    let (deviations, _) = deviations(x, options)?;
    let mut sums = products(&deviations)?;
    let squares = |sums: &Raw| xp::diag(DynArray::adopt(sums.clone().component(0))?, ..);
    let own = squares(&sums)?.lazy();
    // Beyond these, a sum or the product of two may have overflowed or vanished.
    if deviations.size() > 0 && !holds(xp::greater(&own, 1e-150) & xp::less(own, 1e150))? {
        let peaks = xp::max(xp::abs(deviations.lazy()), xp::axis(1).keepdims(true))?;
        sums = products(&(deviations.lazy() / peaks).eval()?)?;
    }
    let own = squares(&sums)?;
    let norms = xp::sqrt(xp::expand_dims(&own, 1)?.lazy() * own);
    by_parts(sums.device(), sums.dtype(), sums.shape(), |part| {
        Ok(xp::clip(lazy_as(sums.clone().component(part), DType::Float64)? / &norms, -1.0, 1.0))
    })
}

/// Each row times the conjugate of each.
fn products(rows: &DynArray) -> Result<Raw> {
    backend::matmul(rows.raw(), &conjugated(rows.raw().clone())?.swapped(0, 1), rows.dtype())
}

/// A row for each variable, less its mean and times the root of the weights; and the divisor.
fn deviations(m: Raw, options: CovOptions) -> Result<(DynArray, f64)> {
    let CovOptions { y, rowvar, bias, ddof, fweights, aweights } = options;
    let mut data = as_rows("the data", m, !rowvar)?;
    if let Some(y) = y.transpose()? {
        let has_columns = !rowvar && y.shape().first() != Some(&1);
        let y = as_rows("y", y.into_raw(), has_columns)?;
        let (own, wanted) = (y.shape()[1], data.shape()[1]);
        if own != wanted {
            bail!(Shape, "y has {own} observations, and the data have {wanted}");
        }
        let in_double = |x: Raw| DynArray::adopt(x.cast(double(x.dtype()))?);
        data = xp::concat([in_double(data)?, in_double(y)?], 0)?.into_raw();
    }
    let ddof = ddof.unwrap_or(i128::from(!bias)) as f64;
    let frequencies = observation_weights("fweights", fweights, &data)?;
    let importances = observation_weights("aweights", aweights, &data)?;
    if let Some(counts) = &frequencies
        && !holds(xp::equal(xp::round(counts), counts))?
    {
        bail!(Value, "fweights must be whole numbers");
    }
    let weights = frequencies.into_iter().chain(importances.clone()).reduce(|f, a| f * a);
    let weights = weights.map(|weights| weights.eval()).transpose()?;

    let (observations, dtype) = (data.shape()[1], double(data.dtype()));
    backend::require_room(data.device(), dtype, data.shape())?;
    let data =
        if weights.is_some() || data.dtype().inexact() == dtype { data } else { data.cast(dtype)? };
    let given = weights.clone().map(Array::into_raw);
    let along = xp::axis(1).keepdims(true);
    let rough = DynArray::adopt(weighted_mean(data.clone(), given, &along)?.0)?;
    let data = lazy_as(data, dtype)?;
    // A second pass makes the mean of a constant exact, and so its deviations zero.
    let drift = match &weights {
        Some(weights) => xp::sum((&data - &rough) * weights, along)? / xp::sum(weights, ..)?,
        None => xp::mean(&data - &rough, along)?,
    };
    let centred = data - (rough + drift);
    let Some(weights) = weights else { return Ok((centred.eval()?, observations as f64 - ddof)) };

    let total: f64 = only(xp::sum(&weights, ..)?)?;
    let lost = match importances {
        Some(importances) => only::<f64>(xp::sum(importances * &weights, ..)?)? / total,
        None => 1.0,
    };
    Ok(((centred * xp::sqrt(weights)?).eval()?, total - ddof * lost))
}

fn as_rows(name: &str, x: Raw, has_columns: bool) -> Result<Raw> {
    match x.ndim() {
        0 | 1 => x.reshaped(&[1, x.size()]),
        2 => Ok(if has_columns { x.swapped(0, 1) } else { x }),
        _ => bail!(Shape, "{name} may have two axes at most, not shape {}", Tuple(x.shape())),
    }
}

fn observation_weights(
    name: &str,
    weights: Option<Result<DynArray>>,
    data: &Raw,
) -> Result<Option<Expr<Dyn>>> {
    let Some(weights) = weights.transpose()? else { return Ok(None) };
    require_real(name, weights.dtype())?;
    let (own, observations) = (weights.shape(), data.shape()[1]);
    if own != [observations] {
        bail!(Shape, "{name} has shape {}, for {observations} observations", Tuple(own));
    }
    let weights = DynArray::adopt(weights.raw().contiguous_as(DType::Float64)?)?.lazy();
    if !holds(!xp::less(&weights, 0.0))? {
        bail!(Value, "{name} must not be negative");
    }
    Ok(Some(weights))
}

/// The result in the floating dtype that the caller names, if any.
#[cfg(feature = "dynamic")]
fn rounded(result: DynArray, dtype: Option<DType>) -> Result<DynArray> {
    let dtype = dtype.unwrap_or(result.dtype());
    xp::class::Class::Floating.require(dtype)?;
    DynArray::adopt(result.raw().cast(dtype)?)
}

crate::ops::signature::functions! {
    chapter extra;

    /// The covariance of each pair of variables: the rows of m, or if rowvar is false its columns.
    ///
    /// y holds more variables. The divisor is the number of observations less ddof, which by
    /// default is 1, or 0 if bias is true. fweights says how many times each observation was made,
    /// and aweights how much it matters. The result is computed in double precision, and rounded
    /// to dtype if that is given.
    #[work(heavy(m.size().max(y.size())))]
    fn extra.cov(
        m: Array, y: Option<Array> = None, rowvar: bool = True, bias: bool = False,
        ddof: Option<i64> = None, fweights: Option<Array> = None, aweights: Option<Array> = None, *,
        dtype: Option<DType> = None,
    ) -> Array {
        let [y, fweights, aweights] = [y, fweights, aweights].map(|x| x.cloned().map(Ok));
        let options = CovOptions { y, rowvar, bias, ddof: ddof.map(i128::from), fweights, aweights };
        rounded(xp::cov(m, options)?, dtype)
    }

    /// Pearson's correlation of each pair of variables: the rows of x, or if rowvar is false its columns.
    ///
    /// y holds more variables. The result is computed in double precision, and rounded to dtype if
    /// that is given.
    #[work(heavy(x.size().max(y.size())))]
    fn extra.corrcoef(
        x: Array, y: Option<Array> = None, rowvar: bool = True, *, dtype: Option<DType> = None,
    ) -> Array {
        rounded(xp::corrcoef(x, y.into_iter().fold(xp::rowvar(rowvar), CovOptions::y))?, dtype)
    }
}
