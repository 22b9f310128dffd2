//! Diagonals and their sums.

use std::marker::PhantomData;
use std::ops::RangeFull;

use crate::array::arguments::wide;
use crate::array::{Array, DynArray, Int, raw_of};
use crate::backend;
use crate::dtype::{DType, Dyn, Element, ElementType, class};
use crate::error::Result;
use crate::ops::ArrayLike;
use crate::ops::linear_algebra::matrix_shape;
use crate::ops::statistical::options::{SumType, Widened};
use crate::storage::matrices::{batch_of, last_two, stacked};
use crate::storage::{Raw, Strides};

/// Which diagonal: an integer, positive above the main diagonal and negative below, or `..` for 0.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Offset(i128);

/// Starts the keywords of [`trace`] with the diagonal to sum.
///
/// ```
/// use xparray::{array, linalg};
/// let x = array![[1u8, 2], [3, 4]];
/// assert_eq!(linalg::trace(&x, linalg::offset(-1).dtype::<f64>())?.item()?, 3.0);
/// # Ok::<(), xparray::Error>(())
/// ```
pub fn offset(offset: impl Int) -> Offset {
    Offset(wide(offset))
}

impl From<RangeFull> for Offset {
    fn from(_: RangeFull) -> Self {
        Offset(0)
    }
}

impl<I: Int> From<I> for Offset {
    fn from(diagonal: I) -> Self {
        offset(diagonal)
    }
}

/// The keywords of [`trace`]: an [`Offset`], which can go on with `dtype`.
#[derive(Clone, Debug)]
#[must_use]
pub struct TraceOptions<D = Widened> {
    offset: Offset,
    dtype: Option<DType>,
    result: PhantomData<D>,
}

impl<O: Into<Offset>> From<O> for TraceOptions {
    fn from(offset: O) -> Self {
        TraceOptions { offset: offset.into(), dtype: None, result: PhantomData }
    }
}

impl Offset {
    /// The element type to which [`trace`] casts the diagonal before it sums.
    ///
    /// ```
    /// use xparray::{array, linalg};
    /// let x = array![[200u8, 0], [0, 100]];
    /// assert_eq!(linalg::trace(&x, linalg::offset(0).dtype::<u8>())?.item()?, 44);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    pub fn dtype<U: Element + class::Numeric>(self) -> TraceOptions<U> {
        TraceOptions { offset: self, dtype: Some(U::DTYPE), result: PhantomData }
    }

    /// [`dtype`](Self::dtype) as a run-time value; `None` is the default.
    ///
    /// ```
    /// use xparray::{DType, array, linalg};
    /// let sum = linalg::trace(array![[1u8]], linalg::offset(0).dtype_of(DType::Float32))?;
    /// assert_eq!(sum.dtype(), DType::Float32);
    /// # Ok::<(), xparray::Error>(())
    /// ```
    pub fn dtype_of(self, dtype: impl Into<Option<DType>>) -> TraceOptions<Dyn> {
        TraceOptions { offset: self, dtype: dtype.into(), result: PhantomData }
    }
}

/// A diagonal of each matrix, in O(1). One that lies outside the matrix is empty.
///
/// ```
/// use xparray::{array, linalg};
/// let x = array![[1, 2, 3], [4, 5, 6]];
/// assert_eq!(linalg::diagonal(&x, ..)?, array![1, 5]);
/// assert_eq!(linalg::diagonal(&x, 1)?, array![2, 6]);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The array must have at least two axes.
pub fn diagonal<T: ElementType>(
    x: impl ArrayLike<T>,
    offset: impl Into<Offset>,
) -> Result<Array<T>> {
    Array::produce("diagonal", || diagonal_raw(raw_of(x)?, offset.into()))
}

fn diagonal_raw(x: Raw, Offset(offset): Offset) -> Result<Raw> {
    let ([m, n], [row_stride, column_stride]) = (matrix_shape(&x)?, last_two(x.strides()));
    let offset = offset.clamp(-(m as i128), n as i128);
    let (row, column) = ((-offset).max(0) as usize, offset.max(0) as usize);
    let shape = stacked(batch_of(&x), &[(m - row).min(n - column)]);
    if shape.contains(&0) {
        return backend::zeros(x.device(), x.dtype(), &shape);
    }
    let mut strides = Strides::from_slice(&x.strides()[..x.ndim() - 2]);
    strides.push(row_stride + column_stride);
    x.restrided(row as isize * row_stride + column as isize * column_stride, &shape, &strides)
}

/// The sum of a diagonal of each matrix. Integers widen to 64 bits, as in [`sum`](crate::sum).
///
/// ```
/// use xparray::{array, linalg};
/// assert_eq!(linalg::trace(array![[1i8, 2], [3, 4]], ..)?.item()?, 5i64);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// The array must have at least two axes.
pub fn trace<T: class::Numeric, D: SumType<T>>(
    x: impl ArrayLike<T>,
    options: impl Into<TraceOptions<D>>,
) -> Result<Array<D::Output>> {
    let TraceOptions { offset, dtype, .. } = options.into();
    Array::produce("trace", || trace_raw(raw_of(x)?, offset, dtype))
}

fn trace_raw(x: Raw, offset: Offset, dtype: Option<DType>) -> Result<Raw> {
    let diagonal = DynArray::adopt(diagonal_raw(x, offset)?)?;
    Ok(crate::sum(diagonal, crate::axis(-1).dtype_of(dtype))?.into_raw())
}

crate::ops::signature::functions! {
    chapter linalg;

    /// A read-only view of a diagonal of each matrix. A positive offset is above the main one.
    fn linalg.diagonal(x: Array, /, *, offset: i128 = 0) -> ReadOnlyView {
        xp::linalg::diagonal(x, offset)
    }

    /// The sum of a diagonal of each matrix.
    fn linalg.trace(x: Array, /, *, offset: i128 = 0, dtype: Option<DType> = None) -> Array {
        xp::linalg::trace(x, xp::linalg::offset(offset).dtype_of(dtype))
    }
}
