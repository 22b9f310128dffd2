//! Cross products, outer products and powers.

use super::shapes::square_order;
use super::solve::inverse;
use crate::array::arguments::{AxisList, wide};
use crate::array::{Array, Axes, DynArray, Int, Operand, eval, raw_of};
use crate::backend;
use crate::dtype::{Class, DType, Promote, class};
use crate::error::{Result, Tuple, bail};
use crate::ops::ArrayLike;
use crate::ops::linear_algebra::{common_dtype, paired_vectors};
use crate::storage::{Raw, layout};

/// The cross products of the vectors of length 3 along `axis`, by default the last.
///
/// The other axes broadcast.
///
/// ```
/// use xparray::{array, linalg};
/// assert_eq!(linalg::cross(array![1, 0, 0], array![0, 1, 0], ..)?, array![0, 0, 1]);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The axis must have length 3 in both arrays. If their ranks differ, it must be negative.
pub fn cross<T: class::Numeric + Promote<U>, U: class::Numeric>(
    x1: impl ArrayLike<T>,
    x2: impl ArrayLike<U>,
    axis: impl Axes,
) -> Result<Array<T::Output>> {
    Array::produce("cross", || cross_raw(raw_of(x1)?, raw_of(x2)?, &axis.into_axes()))
}

fn cross_raw(x1: Raw, x2: Raw, axis: &AxisList) -> Result<Raw> {
    let dtype = common_dtype(&x1, &x2, Class::Numeric)?;
    let (a, b, after) = paired_vectors(x1, x2, axis)?;
    let shape = layout::broadcast_shapes([a.shape(), b.shape()].into_iter())?;
    let last = shape.len() - 1;
    if shape[last] != 3 {
        bail!(Shape, "needs vectors of length 3, not {}", shape[last]);
    }
    let wide = if dtype.is_half() { DType::Float32 } else { dtype };
    let (a, b) = (a.cast(wide)?.into_owned()?, b.cast(wide)?.into_owned()?);
    let part = |x: &Raw, i: usize| {
        DynArray::adopt(x.clone().indexed(x.ndim() - 1, i % 3)).map(|x| x.lazy())
    };
    let component = |i: usize| -> Result<_> {
        Ok((part(&a, i + 1)? * part(&b, i + 2)? - part(&a, i + 2)? * part(&b, i + 1)?).into_arg())
    };
    let components = [component(0)?, component(1)?, component(2)?];
    eval::evaluate_stacked(&components, wide, &shape[..last])?.moved(0, last - after).cast(dtype)
}

/// The matrix of the products of each element of `x1` with each of `x2`. Neither is conjugated.
///
/// ```
/// use xparray::{array, linalg};
/// assert_eq!(linalg::outer(array![1, 2], array![3, 4])?, array![[3, 4], [6, 8]]);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// Both arrays must have one axis.
pub fn outer<T: class::Numeric + Promote<U>, U: class::Numeric>(
    x1: impl ArrayLike<T>,
    x2: impl ArrayLike<U>,
) -> Result<Array<T::Output>> {
    Array::produce("outer", || outer_raw(raw_of(x1)?, raw_of(x2)?))
}

fn outer_raw(x1: Raw, x2: Raw) -> Result<Raw> {
    common_dtype(&x1, &x2, Class::Numeric)?;
    if x1.ndim() != 1 || x2.ndim() != 1 {
        bail!(
            Shape,
            "needs two vectors, not shapes {} and {}",
            Tuple(x1.shape()),
            Tuple(x2.shape())
        );
    }
    Ok(crate::multiply(DynArray::adopt(x1.expanded(1)?)?, DynArray::adopt(x2)?)?.into_raw())
}

/// Each matrix multiplied by itself `n` times: the identity for 0, and a power of the inverse for
/// a negative `n`.
///
/// ```
/// use xparray::{array, linalg};
/// let x = array![[1.0, 1.0], [1.0, 0.0]];
/// assert_eq!(linalg::matrix_power(&x, 10)?, array![[89.0, 55.0], [55.0, 34.0]]);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The matrices must be square, and for a negative `n` not singular.
pub fn matrix_power<T: class::Floating>(x: impl ArrayLike<T>, n: impl Int) -> Result<Array<T>> {
    Array::produce("matrix_power", || power(&raw_of(x)?, wide(n)))
}

fn power(x: &Raw, exponent: i128) -> Result<Raw> {
    let (n, dtype) = (square_order(x)?, x.dtype());
    if x.size() == 0 {
        return backend::zeros(x.device(), dtype, x.shape());
    }
    if exponent == 0 {
        let identity = crate::eye(n, crate::dtype_of(dtype).device(x.device()))?;
        return identity.into_raw().broadcast_to(x.shape())?.contiguous();
    }
    let wide = if dtype.is_half() { DType::Float32 } else { dtype };
    let base = if exponent < 0 { inverse(&x.cast(wide)?)? } else { x.cast(wide)? };
    let (mut result, exponent) = (base.clone(), exponent.unsigned_abs());
    for bit in (0..exponent.ilog2()).rev() {
        result = backend::matmul(&result, &result, wide)?;
        if exponent >> bit & 1 == 1 {
            result = backend::matmul(&result, &base, wide)?;
        }
    }
    result.cast(dtype)
}

crate::ops::signature::functions! {
    chapter linalg;

    /// The cross product of vectors of length 3.
    #[work(broadcast_size([x1, x2]))]
    fn linalg.cross(x1: Array, x2: Array, /, *, axis: i64 = -1) -> Array {
        xp::linalg::cross(x1, x2, axis)
    }

    /// Each matrix to the integer power n.
    #[work(heavy(x.size()))]
    fn linalg.matrix_power(x: Array, n: i128, /) -> Array { xp::linalg::matrix_power(x, n) }

    /// The product of each element of the vector x1 with each of x2.
    #[work(product([x1.size(), x2.size()]))]
    fn linalg.outer(x1: Array, x2: Array, /) -> Array { xp::linalg::outer(x1, x2) }
}
