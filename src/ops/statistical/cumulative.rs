//! Running sums and products.

use num_complex::Complex;

use super::options::{CumulativeOptions, ReduceOptions, SumType, sum_dtypes};
use crate::array::{Array, ArrayLike, raw_of};
use crate::backend::cpu::scan::{Floats, Integers, scan};
use crate::dtype::{DType, class};
use crate::error::{Result, Tuple, bail};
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
    Array::produce("cumulative_sum", || {
        let CumulativeOptions { sum, include_initial } = options.into();
        accumulate(raw_of(x)?, sum.reduce, sum.dtype, include_initial, false)
    })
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
    Array::produce("cumulative_prod", || {
        let CumulativeOptions { sum, include_initial } = options.into();
        accumulate(raw_of(x)?, sum.reduce, sum.dtype, include_initial, true)
    })
}

fn scanning<const PRODUCT: bool>(dtype: DType) -> fn(&Raw, usize, bool) -> Result<Raw> {
    match dtype {
        DType::Float16 | DType::BFloat16 | DType::Float32 => scan::<Floats<f32, f64, PRODUCT>>,
        DType::Float64 => scan::<Floats<f64, f64, PRODUCT>>,
        DType::Complex64 => scan::<Floats<Complex<f32>, Complex<f64>, PRODUCT>>,
        DType::Complex128 => scan::<Floats<Complex<f64>, Complex<f64>, PRODUCT>>,
        _ => scan::<Integers<PRODUCT>>,
    }
}

fn accumulate(
    x: Raw,
    along: ReduceOptions,
    dtype: Option<DType>,
    include_initial: bool,
    product: bool,
) -> Result<Raw> {
    let (result, terms) = sum_dtypes(x.dtype(), dtype)?;
    if along.keepdims {
        bail!(Value, "takes no keepdims");
    }
    let axis = match along.axes.single(x.ndim())? {
        Some(axis) => axis,
        None if x.ndim() == 1 => 0,
        None => bail!(Axis, "needs an axis for shape {}", Tuple(x.shape())),
    };
    let scan = if product { scanning::<true>(terms) } else { scanning::<false>(terms) };
    let totals = scan(&x.cast(terms)?, axis, include_initial)?;
    if result == DType::UInt64 { totals.bitcast(result) } else { totals.cast(result) }
}
