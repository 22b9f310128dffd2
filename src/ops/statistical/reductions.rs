//! Functions that reduce any axes.

use super::options::{ReduceOptions, SumOptions, SumType, VarianceOptions};
use super::reducing::{Reducing, place, spread};
#[cfg(feature = "dynamic")]
use super::widening::{counted, extreme, inexact, is_mask};
use crate::array::Array;
use crate::dtype::{ElementType, class};
use crate::error::Result;
use crate::ops::ArrayLike;
use crate::program::reduction::{End, Fold};

/// The sum over the given axes, by default all. Integers widen to 64 bits, and wrap there.
///
/// Floats are added in more precision than they have, so the error does not grow with the count.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 5], [4, 2]];
/// assert_eq!(xp::sum(&x, ..)?.item()?, 12i64);
/// assert_eq!(xp::sum(&x, 0)?, array![5i64, 7]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn sum<T: class::Numeric, D: SumType<T>>(
    x: impl ArrayLike<T>,
    options: impl Into<SumOptions<D>>,
) -> Result<Array<D::Output>> {
    Array::produce("sum", || {
        let SumOptions { reduce, dtype, .. } = options.into();
        Reducing::new(x.into_arg(), reduce)?.total(Fold::Sum { divisor: 1.0 }, dtype)
    })
}

/// The product over the given axes, by default all. Integers widen to 64 bits, and wrap there.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 5], [4, 2]];
/// assert_eq!(xp::prod(&x, 1)?, array![5i64, 8]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn prod<T: class::Numeric, D: SumType<T>>(
    x: impl ArrayLike<T>,
    options: impl Into<SumOptions<D>>,
) -> Result<Array<D::Output>> {
    Array::produce("prod", || {
        let SumOptions { reduce, dtype, .. } = options.into();
        Reducing::new(x.into_arg(), reduce)?.total(Fold::Product, dtype)
    })
}

/// The mean over the given axes, by default all; NaN of no elements.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1.0, 5.0], [3.0, 5.0]];
/// assert_eq!(xp::mean(&x, 0)?, array![2.0, 5.0]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn mean<T: class::Floating>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<T>> {
    Array::produce("mean", || Reducing::new(x.into_arg(), options.into())?.mean())
}

/// The variance over the given axes, by default all; NaN unless the count exceeds the correction.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1.0, 5.0], [3.0, 5.0]];
/// assert_eq!(xp::var(&x, 0)?, array![1.0, 0.0]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn var<T: class::RealFloating>(
    x: impl ArrayLike<T>,
    options: impl Into<VarianceOptions>,
) -> Result<Array<T>> {
    Array::produce("var", || spread(x.into_arg(), options.into(), false))
}

/// The standard deviation: the square root of [`var`].
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1.0, 5.0], [3.0, 5.0]];
/// assert_eq!(xp::std(&x, 1)?, array![2.0, 1.0]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn std<T: class::RealFloating>(
    x: impl ArrayLike<T>,
    options: impl Into<VarianceOptions>,
) -> Result<Array<T>> {
    Array::produce("std", || spread(x.into_arg(), options.into(), true))
}

/// The greatest element over the given axes, by default all; NaN if there is any.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 5], [4, 2]];
/// assert_eq!(xp::max(&x, 0)?, array![4, 5]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// A reduced axis must not be empty.
pub fn max<T: class::RealValued>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<T>> {
    Array::produce("max", || Reducing::new(x.into_arg(), options.into())?.extreme(End::Greatest))
}

/// The index of the first greatest element, or the first NaN, along one axis. By default it is the
/// index in the flattened array.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 5], [4, 2]];
/// assert_eq!(xp::argmax(&x, 0)?, array![1, 0]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// A reduced axis must not be empty.
pub fn argmax<T: class::RealValued>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<i64>> {
    Array::produce("argmax", || place(x.into_arg(), options.into(), End::Greatest))
}

/// The least element over the given axes, by default all; NaN if there is any.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 5], [4, 2]];
/// assert_eq!(xp::min(&x, 0)?, array![1, 2]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// A reduced axis must not be empty.
pub fn min<T: class::RealValued>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<T>> {
    Array::produce("min", || Reducing::new(x.into_arg(), options.into())?.extreme(End::Least))
}

/// The index of the first least element, or the first NaN, along one axis. By default it is the
/// index in the flattened array.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 5], [4, 2]];
/// assert_eq!(xp::argmin(&x, 0)?, array![0, 1]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// A reduced axis must not be empty.
pub fn argmin<T: class::RealValued>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<i64>> {
    Array::produce("argmin", || place(x.into_arg(), options.into(), End::Least))
}

/// The number of elements that are true or not zero, over the given axes, by default all.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 0], [4, 2]];
/// assert_eq!(xp::count_nonzero(&x, ..)?.item()?, 3);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn count_nonzero<T: ElementType>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<i64>> {
    Array::produce("count_nonzero", || Reducing::new(x.into_arg(), options.into())?.count_nonzero())
}

/// Whether every element is true or not zero, over the given axes, by default all.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 0], [4, 2]];
/// assert_eq!(xp::all(&x, 1)?, array![false, true]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn all<T: ElementType>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<bool>> {
    Array::produce("all", || Reducing::new(x.into_arg(), options.into())?.truth(Fold::All))
}

/// Whether some element is true or not zero, over the given axes, by default all.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 0], [4, 2]];
/// assert!(xp::any(xp::greater(&x, 3)?, ..)?.item()?);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn any<T: ElementType>(
    x: impl ArrayLike<T>,
    options: impl Into<ReduceOptions>,
) -> Result<Array<bool>> {
    Array::produce("any", || Reducing::new(x.into_arg(), options.into())?.truth(Fold::Any))
}

crate::ops::signature::functions! {
    chapter statistical;

    /// The greatest element, or NaN if there is one.
    fn max(x: Terms, /, *, axis: Axes = None, keepdims: bool = False) -> Array {
        extreme(x, |x| xp::max(x, xp::axis(axis).keepdims(keepdims)))
    }

    /// The arithmetic mean.
    fn mean(x: Terms, /, *, axis: Axes = None, keepdims: bool = False) -> Array {
        xp::mean(inexact(x)?, xp::axis(axis).keepdims(keepdims))
    }

    /// The least element, or NaN if there is one.
    fn min(x: Terms, /, *, axis: Axes = None, keepdims: bool = False) -> Array {
        extreme(x, |x| xp::min(x, xp::axis(axis).keepdims(keepdims)))
    }

    /// The product of the elements. Narrow integers are widened to 64 bits.
    fn prod(
        x: Terms, /, *, axis: Axes = None, dtype: Option<DType> = None, keepdims: bool = False,
    ) -> Array {
        xp::prod(counted(x)?, xp::axis(axis).keepdims(keepdims).dtype_of(dtype))
    }

    /// The sum of the elements. Narrow integers are widened to 64 bits.
    fn sum(
        x: Terms, /, *, axis: Axes = None, dtype: Option<DType> = None, keepdims: bool = False,
    ) -> Array {
        let along = xp::axis(axis).keepdims(keepdims);
        match dtype {
            None if is_mask(&x) => xp::count_nonzero(x, along).map(xp::Array::into_dyn),
            _ => xp::sum(counted(x)?, along.dtype_of(dtype)),
        }
    }

    /// The standard deviation, dividing by the count less correction.
    fn std(
        x: Terms, /, *, axis: Axes = None, correction: f64 = 0.0, keepdims: bool = False,
    ) -> Array {
        xp::std(inexact(x)?, xp::axis(axis).keepdims(keepdims).correction(correction))
    }

    /// The variance, dividing by the count less correction.
    fn var(
        x: Terms, /, *, axis: Axes = None, correction: f64 = 0.0, keepdims: bool = False,
    ) -> Array {
        xp::var(inexact(x)?, xp::axis(axis).keepdims(keepdims).correction(correction))
    }

    chapter searching;

    /// The index of the first greatest element, or of the first NaN.
    fn argmax(x: Terms, /, *, axis: Axes = None, keepdims: bool = False) -> Array {
        xp::argmax(counted(x)?, xp::axis(axis).keepdims(keepdims))
    }

    /// The index of the first least element, or of the first NaN.
    fn argmin(x: Terms, /, *, axis: Axes = None, keepdims: bool = False) -> Array {
        xp::argmin(counted(x)?, xp::axis(axis).keepdims(keepdims))
    }

    /// How many elements are not zero or false.
    fn count_nonzero(x: Terms, /, *, axis: Axes = None, keepdims: bool = False) -> Array {
        xp::count_nonzero(x, xp::axis(axis).keepdims(keepdims))
    }

    chapter utility;

    /// Whether no element is zero or false.
    fn all(x: Terms, /, *, axis: Axes = None, keepdims: bool = False) -> Array {
        xp::all(x, xp::axis(axis).keepdims(keepdims))
    }

    /// Whether some element is not zero or false.
    fn any(x: Terms, /, *, axis: Axes = None, keepdims: bool = False) -> Array {
        xp::any(x, xp::axis(axis).keepdims(keepdims))
    }
}
