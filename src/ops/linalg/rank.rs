//! The rank and the pseudo-inverse, which both drop small singular values.

use std::ops::RangeFull;

use super::stack::{double, floating_shape, matrix_error};
use super::svd::{Vectors, decompose_scaled};
use crate::array::{Array, ArrayLike, DynArray, raw_of};
use crate::backend::cpu::matmul::{batch_of, product, stacked, transposed};
use crate::dtype::{Class, DType, class};
use crate::error::{Result, Tuple, bail};
use crate::ops::linear_algebra::conjugated;
use crate::storage::Raw;
use crate::{bf16, f16};

/// The `rtol` of [`matrix_rank`] and [`pinv`]: singular values up to this fraction of the largest
/// count as zero.
///
/// It is an `f64`, a real array that broadcasts to the shape of the stack, or `..` for
/// `max(rows, columns)` times the epsilon of the dtype.
#[derive(Clone, Debug)]
pub struct Rtol(Option<DynArray>);

impl From<RangeFull> for Rtol {
    fn from(_: RangeFull) -> Self {
        Rtol(None)
    }
}

impl From<f64> for Rtol {
    fn from(rtol: f64) -> Self {
        Rtol(Some(DynArray::adopt(Raw::from_element(rtol)).expect("it owns its element")))
    }
}

impl<T: class::RealFloating> From<Array<T>> for Rtol {
    fn from(rtol: Array<T>) -> Self {
        Rtol(Some(rtol.into_dyn()))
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
        let rtol =
            self.0.map_or_else(|| Raw::from_element(m.max(n) as f64 * epsilon), Array::into_raw);
        if !Class::RealFloating.contains(rtol.dtype()) {
            bail!(DType, "rtol must be real floating, not {}", rtol.dtype());
        }
        let Ok(each) = rtol.clone().broadcast_to(batch_of(x)) else {
            let (shape, batch) = (Tuple(rtol.shape()), Tuple(batch_of(x)));
            bail!(Shape, "rtol of shape {shape} does not broadcast to the stack's shape {batch}");
        };
        each.contiguous_as(DType::Float64)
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
    let (rtol, mut scales) = (rtol.for_each_of(x)?, Raw::zeros(DType::Float64, batch_of(x))?);
    let [_, s, _] = decompose_scaled(x, Vectors::None, double(x.dtype()), &mut scales)?;
    let mut out = Raw::zeros(DType::Int64, batch_of(x))?;
    let each = s.elements::<f64>().chunks(s.shape()[s.ndim() - 1].max(1));
    for (place, (values, rank)) in each.zip(out.elements_mut::<i64>()).enumerate() {
        if !values[0].is_finite() {
            return Err(matrix_error(
                batch_of(x),
                place,
                "has singular values that are not finite",
            ));
        }
        let cutoff = values[0] * rtol.elements::<f64>()[place];
        *rank = values.iter().filter(|&&value| !is_negligible(value, cutoff)).count() as i64;
    }
    Ok(out)
}

fn is_negligible(value: f64, cutoff: f64) -> bool {
    value <= cutoff || value == 0.0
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
    let (rtol, wide) = (rtol.for_each_of(x)?, double(x.dtype()));
    let mut scales = Raw::zeros(DType::Float64, batch_of(x))?;
    let [u, mut s, vh] = decompose_scaled(x, Vectors::Thin, wide, &mut scales)?;
    let k = s.shape()[s.ndim() - 1];
    let each = rtol.elements::<f64>().iter().zip(scales.elements::<f64>());
    for (values, (rtol, scale)) in s.elements_mut::<f64>().chunks_mut(k.max(1)).zip(each) {
        let cutoff = values[0] * rtol;
        for value in values {
            *value = if is_negligible(*value, cutoff) { 0.0 } else { value.recip() / scale };
        }
    }
    let reciprocals = DynArray::adopt(s.reshaped(&stacked(batch_of(x), &[1, k]))?)?;
    let scaled = crate::multiply(DynArray::adopt(u)?, reciprocals)?.into_raw();
    conjugated(product(&transposed(vh), &transposed(scaled), wide)?)?.cast(x.dtype())
}
