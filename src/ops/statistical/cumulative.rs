//! Running sums and products.

use super::options::{CumulativeOptions, ReduceOptions, SumType, sum_dtypes};
#[cfg(feature = "dynamic")]
use super::widening::counted;
use crate::array::Array;
use crate::backend;
use crate::dtype::{DType, class};
use crate::error::{Result, Tuple, bail};
use crate::ops::ArrayLike;
use crate::program::operand::Arg;
use crate::program::reduction::{Running, Scan};
use crate::storage::Raw;

/// The running sum along one axis. Integers widen to 64 bits, and wrap there; narrow floats
/// accumulate in `f64`.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::cumulative_sum(array![2, 3, 4], ..)?, array![2i64, 5, 9]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The axis may be left out only for a one-dimensional array.
pub fn cumulative_sum<T: class::Numeric, D: SumType<T>>(
    x: impl ArrayLike<T>,
    options: impl Into<CumulativeOptions<D>>,
) -> Result<Array<D::Output>> {
    Array::produce("cumulative_sum", || accumulate(x.into_arg(), options.into(), Running::Sum))
}

/// The running product along one axis. Integers widen to 64 bits, and wrap there; narrow floats
/// accumulate in `f64`.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::cumulative_prod(array![2, 3, 4], ..)?, array![2i64, 6, 24]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The axis may be left out only for a one-dimensional array.
pub fn cumulative_prod<T: class::Numeric, D: SumType<T>>(
    x: impl ArrayLike<T>,
    options: impl Into<CumulativeOptions<D>>,
) -> Result<Array<D::Output>> {
    Array::produce("cumulative_prod", || accumulate(x.into_arg(), options.into(), Running::Product))
}

fn accumulate<D>(x: Arg<'_>, options: CumulativeOptions<D>, running: Running) -> Result<Raw> {
    let CumulativeOptions { sum, include_initial } = options;
    scan(x, sum.reduce, sum.dtype, include_initial, running)
}

fn scan(
    x: Arg<'_>,
    along: ReduceOptions,
    requested: Option<DType>,
    include_initial: bool,
    running: Running,
) -> Result<Raw> {
    let (dtype, shape) = x.describe()?.expect("an array-like operand is no scalar");
    let (result, working) = sum_dtypes(dtype, requested)?;
    if along.keepdims {
        bail!(Value, "takes no keepdims");
    }
    let axis = match along.axes.single(shape.len())? {
        Some(axis) => axis,
        None if shape.len() == 1 => 0,
        None => bail!(Axis, "needs an axis for shape {}", Tuple(shape)),
    };
    let mut terms = x.program(dtype)?;
    terms.then_cast(working)?;
    backend::scan(Scan { terms, shape, axis, running, include_initial, result })
}

crate::ops::signature::functions! {
    chapter statistical;

    /// The running product along an axis.
    fn cumulative_prod(
        x: Array, /, *,
        axis: Option<i64> = None, dtype: Option<DType> = None, include_initial: bool = False,
    ) -> Array {
        let options = xp::axis(axis).dtype_of(dtype).include_initial(include_initial);
        xp::cumulative_prod(counted(x.into())?, options)
    }

    /// The running sum along an axis.
    fn cumulative_sum(
        x: Array, /, *,
        axis: Option<i64> = None, dtype: Option<DType> = None, include_initial: bool = False,
    ) -> Array {
        let options = xp::axis(axis).dtype_of(dtype).include_initial(include_initial);
        xp::cumulative_sum(counted(x.into())?, options)
    }
}
