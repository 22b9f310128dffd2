//! Sums of numbers that are stored as their logarithms.

use crate::array::{Array, DynArray, raw_of};
use crate::dtype::{Class, DType, class};
use crate::error::Result;
use crate::ops::ArrayLike;
use crate::storage::Raw;
use crate::{self as xp, ReduceOptions};

/// `log(sum(exp(x)))` along some axes, by default all, with no overflow on the way.
///
/// Over no elements it is negative infinity.
///
/// ```
/// # use xparray::{self as xp, array};
/// let scores = array![[1000.0, 1000.0], [0.0, -xp::INF]];
/// assert_eq!(xp::extra::logsumexp(&scores, -1)?, array![1000.0 + 2f64.ln(), 0.0]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The axes must exist and be distinct.
pub fn logsumexp<T: class::RealFloating>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<T>> {
    Array::produce("logsumexp", || log_sum(&raw_of(x)?, &options.into()))
}

fn log_sum(x: &Raw, options: &ReduceOptions) -> Result<Raw> {
    let dtype = x.dtype();
    Class::RealFloating.require(dtype)?;
    let reduced = options.resolve(x.shape())?;
    let (axes, shape) = (reduced.axes(), reduced.shape());
    if x.size() == 0 {
        return Ok(xp::full(shape, -xp::INF, xp::dtype_of(dtype).device(x.device()))?.into_raw());
    }

    let working = dtype.promote(DType::Float32)?;
    let x = DynArray::adopt(x.cast(working)?)?;
    let along = || xp::axis(axes).keepdims(true);
    let peak = xp::max(&x, along())?;
    // One peak's term, exactly 1, stays out of the sum, or it would round small terms away.
    let is_peak = xp::equal(x.lazy(), &peak);
    let lesser = xp::sum(xp::where_(&is_peak, 0.0, xp::exp(x.lazy() - &peak)), along())?;
    let ties = xp::astype(xp::subtract(xp::count_nonzero(is_peak, along())?, 1)?, working, ..)?;
    let total = (xp::log1p(lesser.lazy() + ties) + peak).eval()?;
    total.into_raw().cast(dtype)?.reshaped(shape)
}

crate::ops::signature::functions! {
    chapter extra;

    /// The logarithm of the sum of the exponentials, without overflow.
    fn extra.logsumexp(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array {
        xp::extra::logsumexp(x, xp::axis(axis).keepdims(keepdims))
    }
}
