//! Norms of vectors and matrices. They overflow only if the result itself does.

use std::ops::{Range, RangeFull};
use std::str::FromStr;

use super::shapes::floating_shape;
use super::svd::singular_values;
use crate::array::arguments::AxisList;
use crate::array::{Along, Array, DynArray, eval, raw_of};
use crate::dtype::{Class, DType, class};
use crate::error::{Error, Result, bail};
use crate::ops::ArrayLike;
use crate::ops::statistical::ReduceOptions;
use crate::program::decomposition::double;
use crate::program::reduction::End;
use crate::storage::matrices::{batch_of, stacked};
use crate::storage::{Dims, Raw};
use crate::{self as xp, backend};

/// The keywords of [`vector_norm`]: `..`, axes, or a list that starts with [`axis`](crate::axis)
/// and goes on with `keepdims` and `ord`.
#[derive(Clone, Debug)]
#[must_use]
pub struct VectorNormOptions {
    axes: AxisList,
    keepdims: bool,
    ord: f64,
}

impl<R: Into<ReduceOptions>> From<R> for VectorNormOptions {
    fn from(options: R) -> Self {
        let ReduceOptions { axes, keepdims } = options.into();
        VectorNormOptions { axes, keepdims, ord: 2.0 }
    }
}

macro_rules! ord_keyword {
    ($($type:ty),*) => {$(
        impl $type {
            /// The order `p` of [`vector_norm`], which is `sum(abs(x)^p)^(1/p)`. Order 0 counts
            /// the elements that are not zero, and the infinities give the extreme magnitudes.
            ///
            /// ```
            /// use xparray::{self as xp, array, linalg};
            /// let x = array![[3.0, -4.0]];
            /// assert_eq!(linalg::vector_norm(&x, xp::axis(1).ord(1))?, array![7.0]);
            /// assert_eq!(linalg::vector_norm(&x, xp::axis(1).ord(f64::INFINITY))?, array![4.0]);
            /// # Ok::<(), xp::Error>(())
            /// ```
            pub fn ord(self, ord: impl Into<f64>) -> VectorNormOptions {
                VectorNormOptions { ord: ord.into(), ..self.into() }
            }
        }
    )*};
}
ord_keyword!(Along, ReduceOptions);

impl VectorNormOptions {
    /// Whether the reduced axes stay, with length 1.
    ///
    /// ```
    /// use xparray::{self as xp, array, linalg};
    /// let norm = linalg::vector_norm(array![3.0, -4.0], xp::axis(0).ord(1).keepdims(true))?;
    /// assert_eq!(norm, array![7.0]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn keepdims(self, keepdims: bool) -> Self {
        VectorNormOptions { keepdims, ..self }
    }
}

/// The norm over the given axes, by default the Euclidean norm of all the elements.
///
/// ```
/// use xparray::{array, linalg};
/// assert_eq!(linalg::vector_norm(array![[3.0, 4.0], [0.0, 2.0]], 1)?, array![5.0, 2.0]);
/// assert_eq!(linalg::vector_norm(array![0.0, 1e300], ..)?.item()?, 1e300);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The axes must exist and be distinct. Order −∞ needs at least one element, and NaN is no order.
pub fn vector_norm<T: class::Floating>(
    x: impl ArrayLike<T>,
    options: impl Into<VectorNormOptions>,
) -> Result<Array<T::Real>> {
    Array::produce("vector_norm", || vector_norm_raw(raw_of(x)?, options.into()))
}

fn vector_norm_raw(x: Raw, options: VectorNormOptions) -> Result<Raw> {
    Class::Floating.require(x.dtype())?;
    if options.ord.is_nan() {
        bail!(Value, "ord must not be NaN");
    }
    if let Some(norm) = short_euclidean_norm(&x, &options)? {
        return Ok(norm);
    }
    let (axes, dtype) = (options.axes.or_all(x.ndim())?, x.dtype().real());
    let kept = (0..x.ndim()).filter(|axis| !axes.contains(axis));
    let shape: Dims = kept.map(|axis| x.shape()[axis]).collect();
    let norms = norms(&widened(x)?, &axes, options.ord)?.into_raw().cast(dtype)?;
    if options.keepdims { Ok(norms) } else { norms.reshaped(&shape) }
}

/// The steps of [`norms`] for one short, real vector, whose squares cost less to store than to fuse.
fn short_euclidean_norm(x: &Raw, options: &VectorNormOptions) -> Result<Option<Raw>> {
    let is_plain = options.ord == 2.0
        && !options.keepdims
        && matches!(options.axes.0.as_deref(), None | Some([0 | -1]))
        && matches!((x.dtype(), x.shape()), (DType::Float32 | DType::Float64, [1..=2048]));
    if !is_plain {
        return Ok(None);
    }
    let sum = xp::sum(xp::square(DynArray::adopt(x.clone())?)?, ..)?;
    let is_safe = safe_sums(x.dtype())
        .contains(&backend::to_host(sum.raw().clone())?.get_scalar(&[]).cast::<f64>()?);
    is_safe.then(|| Ok(xp::sqrt(sum)?.into_raw())).transpose()
}

fn widened(x: Raw) -> Result<DynArray> {
    DynArray::adopt(if x.dtype().is_half() { x.cast(DType::Float32)? } else { x })
}

/// The axes are kept, with length 1.
fn norms(x: &DynArray, axes: &[usize], ord: f64) -> Result<DynArray> {
    let along = || xp::axis(axes).keepdims(true);
    let magnitudes = || xp::abs(x.lazy());
    let is_empty = axes.iter().any(|&axis| x.shape()[axis] == 0);
    match ord {
        0.0 => Ok(xp::count_nonzero(x, along())?.astype::<f64>()?.into_dyn()),
        _ if ord == 1.0 || is_empty && ord > 0.0 => xp::sum(magnitudes(), along()),
        f64::INFINITY => xp::max(magnitudes(), along()),
        f64::NEG_INFINITY => xp::min(magnitudes(), along()),
        _ if is_empty => xp::reciprocal(xp::sum(magnitudes(), along())?),
        2.0 => {
            let squares = if x.dtype() == x.dtype().real() {
                xp::square(x.lazy())
            } else {
                xp::square(xp::real(x.lazy())) + xp::square(xp::imag(x.lazy()))
            };
            let sums = xp::sum(squares, along())?;
            if is_out_of_danger(&sums)? { xp::sqrt(sums) } else { scaled_norms(x, axes, ord) }
        }
        _ => scaled_norms(x, axes, ord),
    }
}

/// The sums of squares that have not overflowed, and are too large to have lost terms to underflow.
fn safe_sums(dtype: DType) -> Range<f64> {
    (if dtype == DType::Float32 { 1e-20 } else { 1e-280 })..f64::INFINITY
}

fn is_out_of_danger(sums: &DynArray) -> Result<bool> {
    let is_safe = |end| -> Result<bool> {
        Ok(safe_sums(sums.dtype()).contains(&eval::extreme(sums.raw(), end)?.cast::<f64>()?))
    };
    Ok(sums.size() == 0 || is_safe(End::Least)? && is_safe(End::Greatest)?)
}

/// Divides by the magnitude that contributes most, so that no term exceeds 1.
fn scaled_norms(x: &DynArray, axes: &[usize], ord: f64) -> Result<DynArray> {
    let along = || xp::axis(axes).keepdims(true);
    let magnitudes = xp::abs(DynArray::adopt(x.raw().cast(double(x.dtype()))?)?)?;
    let magnitudes: Array<f64> = magnitudes.try_into()?;
    let peaks =
        if ord > 0.0 { xp::max(&magnitudes, along())? } else { xp::min(&magnitudes, along())? };
    let scales =
        xp::where_(xp::greater(peaks.lazy(), 0.0) & xp::isfinite(peaks.lazy()), &peaks, 1.0)
            .eval()?;
    let sums = xp::sum(xp::pow(magnitudes.lazy() / &scales, ord), along())?;
    Ok(xp::multiply(xp::pow(sums, ord.recip())?, scales)?.into_dyn())
}

/// The `ord` of [`matrix_norm`]. Numbers convert to it.
///
/// ```
/// use xparray::linalg::Order;
/// assert_eq!("nuc".parse::<Order>()?, Order::Nuclear);
/// # Ok::<(), xparray::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Order {
    /// The root of the sum of the squared magnitudes: the standard's `"fro"`.
    #[default]
    Frobenius,
    /// The sum of the singular values: the standard's `"nuc"`.
    Nuclear,
    /// 1 for the greatest sum of magnitudes down a column, ∞ for the greatest along a row, and 2
    /// for the greatest singular value. Their negatives give the least instead.
    Number(f64),
}

impl From<RangeFull> for Order {
    fn from(_: RangeFull) -> Self {
        Order::Frobenius
    }
}

impl From<f64> for Order {
    fn from(number: f64) -> Self {
        Order::Number(number)
    }
}

impl From<i32> for Order {
    fn from(number: i32) -> Self {
        Order::Number(number.into())
    }
}

impl FromStr for Order {
    type Err = Error;

    fn from_str(name: &str) -> Result<Order> {
        Ok(match name {
            "fro" => Order::Frobenius,
            "nuc" => Order::Nuclear,
            _ => bail!(Value, "ord is a number, \"fro\" or \"nuc\", not {name:?}"),
        })
    }
}

/// The keywords of [`matrix_norm`]: `..`, an [`Order`], or a list that starts with [`ord`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct MatrixNormOptions {
    order: Order,
    keepdims: bool,
}

/// Starts the keywords of [`matrix_norm`] with its [`Order`].
///
/// ```
/// use xparray::{array, linalg};
/// assert_eq!(linalg::matrix_norm(array![[1.0, -2.0]], linalg::ord(1))?.item()?, 2.0);
/// # Ok::<(), xparray::Error>(())
/// ```
pub fn ord(order: impl Into<Order>) -> MatrixNormOptions {
    MatrixNormOptions { order: order.into(), keepdims: false }
}

impl<O: Into<Order>> From<O> for MatrixNormOptions {
    fn from(order: O) -> Self {
        ord(order)
    }
}

impl MatrixNormOptions {
    /// Whether the last two axes stay, with length 1.
    ///
    /// ```
    /// use xparray::{array, linalg};
    /// let norm = linalg::matrix_norm(array![[3.0, 4.0]], linalg::ord(..).keepdims(true))?;
    /// assert_eq!(norm, array![[5.0]]);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    pub fn keepdims(self, keepdims: bool) -> Self {
        MatrixNormOptions { keepdims, ..self }
    }
}

/// The norm of each matrix, by default the Frobenius norm.
///
/// ```
/// use xparray::{array, linalg::{self, Order}};
/// let x = array![[3.0, 0.0], [0.0, -4.0]];
/// assert_eq!(linalg::matrix_norm(&x, ..)?.item()?, 5.0);
/// assert_eq!(linalg::matrix_norm(&x, 2)?.item()?, 4.0);
/// assert_eq!(linalg::matrix_norm(&x, Order::Nuclear)?.item()?, 7.0);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The array must have at least two axes, and a numeric order must be ±1, ±2 or ±∞. A negative
/// order needs something to take the least of.
pub fn matrix_norm<T: class::Floating>(
    x: impl ArrayLike<T>,
    options: impl Into<MatrixNormOptions>,
) -> Result<Array<T::Real>> {
    Array::produce("matrix_norm", || matrix_norm_raw(raw_of(x)?, options.into()))
}

fn matrix_norm_raw(x: Raw, options: MatrixNormOptions) -> Result<Raw> {
    floating_shape(&x)?;
    let (down, across, dtype) = (x.ndim() - 2, x.ndim() - 1, x.dtype().real());
    let shape = stacked(batch_of(&x), if options.keepdims { &[1, 1] } else { &[] });
    let spectra = || DynArray::adopt(singular_values(&x)?);
    let sums = |axis| norms(&widened(x.clone())?, &[axis], 1.0);
    let norms = match options.order {
        Order::Frobenius => norms(&widened(x.clone())?, &[down, across], 2.0),
        Order::Nuclear => norms(&spectra()?, &[down], 1.0),
        Order::Number(ord) => {
            let extreme = f64::INFINITY.copysign(ord);
            match ord.abs() {
                1.0 => norms(&sums(down)?, &[across], extreme),
                2.0 => norms(&spectra()?, &[down], extreme),
                f64::INFINITY => norms(&sums(across)?, &[down], extreme),
                _ => bail!(Value, "a numeric ord must be ±1, ±2 or ±inf, not {ord}"),
            }
        }
    };
    norms?.into_raw().cast(dtype)?.reshaped(&shape)
}

crate::ops::signature::functions! {
    chapter linalg;

    /// A norm of each matrix: "fro", "nuc", or 1, 2 or inf with either sign.
    #[work(heavy(x.size()))]
    fn linalg.matrix_norm(
        x: Array, /, *,
        keepdims: bool = False, ord: Option<Either<Literal, f64>>["fro", "nuc"] = "fro",
    ) -> Array {
        let order: xp::linalg::Order = match ord {
            Some(Either::First(name)) => name.parse()?,
            Some(Either::Second(number)) => number.into(),
            None => (..).into(),
        };
        xp::linalg::matrix_norm(x, xp::linalg::ord(order).keepdims(keepdims))
    }

    /// The norm of order ord over some axes, by default all.
    fn linalg.vector_norm(
        x: Array, /, *, axis: Axes = None, keepdims: bool = False, ord: f64 = 2,
    ) -> Array {
        xp::linalg::vector_norm(x, xp::axis(axis).keepdims(keepdims).ord(ord))
    }
}
