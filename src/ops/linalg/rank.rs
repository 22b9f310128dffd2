//! The rank and the pseudo-inverse, which both drop small singular values.

use std::ops::RangeFull;

use super::shapes::floating_shape;
use crate::array::{Array, DynArray, Expr, raw_of};
use crate::dtype::{Class, DType, class};
use crate::error::{Result, Tuple, bail};
use crate::ops::ArrayLike;
use crate::ops::fetching::only;
use crate::ops::linear_algebra::conjugated;
use crate::program::decomposition::{Decomposition, Vectors, double, matrix_error};
use crate::storage::Raw;
use crate::storage::matrices::{batch_of, transposed};
use crate::{self as xp, backend, bf16, f16, s};

/// The `rtol` of [`matrix_rank`] and [`pinv`]: singular values up to this fraction of the largest
/// count as zero.
///
/// It is an `f64`, a real array that broadcasts to the shape of the stack, or `..` for
/// `max(rows, columns)` times the epsilon of the dtype.
#[derive(Clone, Debug)]
pub struct Rtol(Tolerance);

#[derive(Clone, Debug)]
enum Tolerance {
    Default,
    Same(f64),
    Each(DynArray),
}

impl From<RangeFull> for Rtol {
    fn from(_: RangeFull) -> Self {
        Rtol(Tolerance::Default)
    }
}

impl From<f64> for Rtol {
    fn from(rtol: f64) -> Self {
        Rtol(Tolerance::Same(rtol))
    }
}

impl<T: class::RealFloating> From<Array<T>> for Rtol {
    fn from(rtol: Array<T>) -> Self {
        Rtol(Tolerance::Each(rtol.into_dyn()))
    }
}

impl<T: class::RealFloating> From<&Array<T>> for Rtol {
    fn from(rtol: &Array<T>) -> Self {
        rtol.clone().into()
    }
}

impl Rtol {
    /// One `f64` for each matrix of `x`.
    fn for_each_of(self, x: &Raw) -> Result<Raw> {
        let [m, n] = floating_shape(x)?;
        let epsilon: f64 = match x.dtype().real() {
            DType::Float16 => f16::EPSILON.into(),
            DType::BFloat16 => bf16::EPSILON.into(),
            DType::Float32 => f32::EPSILON.into(),
            _ => f64::EPSILON,
        };
        let same = |rtol: f64| backend::transfer(Raw::from_element(rtol), x.device());
        let rtol = match self.0 {
            Tolerance::Default => same(m.max(n) as f64 * epsilon)?,
            Tolerance::Same(rtol) => same(rtol)?,
            Tolerance::Each(rtol) => rtol.into_raw(),
        };
        x.device().require_same(rtol.device())?;
        if !Class::RealFloating.contains(rtol.dtype()) {
            bail!(DType, "rtol must be real floating, not {}", rtol.dtype());
        }
        let Ok(each) = rtol.clone().broadcast_to(batch_of(x)) else {
            let (shape, batch) = (Tuple(rtol.shape()), Tuple(batch_of(x)));
            bail!(Shape, "rtol of shape {shape} does not broadcast to the stack's shape {batch}");
        };
        each.cast(DType::Float64)
    }
}

/// The number of singular values of each matrix that are not negligible. See [`Rtol`].
///
/// ```
/// use xparray::{array, linalg};
/// let x = array![[1.0, 0.0], [0.0, 1e-6]];
/// assert_eq!(linalg::matrix_rank(&x, ..)?.item()?, 2);
/// assert_eq!(linalg::matrix_rank(&x, 1e-3)?.item()?, 1);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The array must have at least two axes, and hold neither NaN nor infinity.
pub fn matrix_rank<T: class::Floating>(
    x: impl ArrayLike<T>,
    rtol: impl Into<Rtol>,
) -> Result<Array<i64>> {
    Array::produce("matrix_rank", || ranks(&raw_of(x)?, rtol.into()))
}

fn ranks(x: &Raw, rtol: Rtol) -> Result<Raw> {
    let rtol = rtol.for_each_of(x)?;
    let [_, s, _, _] = scaled_svd(x, Vectors::None)?;
    let s = Array::<f64>::adopt(s)?;
    let is_broken = xp::logical_not(xp::isfinite(greatest(&s)?)?)?;
    if only(xp::any(&is_broken, ..)?)? {
        let place: i64 = only(xp::argmax(is_broken.astype::<u8>()?, ..)?)?;
        let reason = "has singular values that are not finite";
        return Err(matrix_error(batch_of(x), place as usize, reason));
    }
    Ok(xp::count_nonzero(!is_negligible(&s, rtol)?, -1)?.into_raw())
}

/// `u`, `s`, `vh` and the scale of each matrix, in double precision.
fn scaled_svd(x: &Raw, vectors: Vectors) -> Result<[Raw; 4]> {
    let dtype = double(x.dtype());
    backend::decompose(x, Decomposition::Singular { vectors, dtype, is_scaled: true })
}

/// The first singular value of each matrix, if there is any, with its axis kept.
fn greatest(s: &Array<f64>) -> Result<Array<f64>> {
    s.slice(s![..., ..1])
}

/// One value for each matrix, as a column beside its singular values.
fn beside(each: Raw) -> Result<Array<f64>> {
    let last = each.ndim();
    Array::adopt(each.expanded(last)?)
}

fn is_negligible(s: &Array<f64>, rtol: Raw) -> Result<Expr<bool>> {
    let cutoff = greatest(s)?.lazy() * beside(rtol)?;
    Ok(xp::less_equal(s, cutoff) | xp::equal(s.lazy(), 0.0))
}

/// The Moore-Penrose pseudo-inverse of each matrix, without negligible singular values. See [`Rtol`].
///
/// ```
/// use xparray::{array, linalg};
/// let x = array![[2.0, 0.0, 0.0], [0.0, 0.0, 0.0]];
/// assert_eq!(linalg::pinv(&x, ..)?, array![[0.5, 0.0], [0.0, 0.0], [0.0, 0.0]]);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The array must have at least two axes.
pub fn pinv<T: class::Floating>(x: impl ArrayLike<T>, rtol: impl Into<Rtol>) -> Result<Array<T>> {
    Array::produce("pinv", || pseudo_inverse(&raw_of(x)?, rtol.into()))
}

fn pseudo_inverse(x: &Raw, rtol: Rtol) -> Result<Raw> {
    let rtol = rtol.for_each_of(x)?;
    let [u, s, vh, scales] = scaled_svd(x, Vectors::Thin)?;
    let s = Array::<f64>::adopt(s)?;
    let inverted = xp::reciprocal(s.lazy()) / beside(scales)?;
    let reciprocals = xp::where_(is_negligible(&s, rtol)?, 0.0, inverted).eval()?;
    let row = xp::expand_dims(reciprocals, -2)?.into_dyn();
    let scaled = xp::multiply(DynArray::adopt(u)?, row)?.into_raw();
    let product = backend::matmul(&transposed(vh), &transposed(scaled), double(x.dtype()))?;
    conjugated(product)?.cast(x.dtype())
}

crate::ops::signature::functions! {
    chapter linalg;

    /// How many singular values of each matrix exceed rtol times the greatest.
    #[work(heavy(x.size()))]
    fn linalg.matrix_rank(x: Array, /, *, rtol: Option<Either<Array, f64>> = None) -> Array {
        match rtol {
            Some(Either::First(each)) => xp::linalg::matrix_rank(x, each),
            Some(Either::Second(all)) => xp::linalg::matrix_rank(x, all),
            None => xp::linalg::matrix_rank(x, ..),
        }
    }

    /// The pseudo-inverse of each matrix, without singular values up to rtol times the greatest.
    #[work(heavy(x.size()))]
    fn linalg.pinv(x: Array, /, *, rtol: Option<Either<Array, f64>> = None) -> Array {
        match rtol {
            Some(Either::First(each)) => xp::linalg::pinv(x, each),
            Some(Either::Second(all)) => xp::linalg::pinv(x, all),
            None => xp::linalg::pinv(x, ..),
        }
    }
}
