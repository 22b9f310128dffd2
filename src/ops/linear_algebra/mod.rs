//! Products of vectors, matrices and tensors.

mod tensor;

pub use tensor::{TensordotOptions, tensordot};

use crate::array::arguments::{AxisList, resolve_axis};
use crate::array::{Array, Axes, DynArray, raw_of};
use crate::backend;
use crate::dtype::{Class, DType, ElementType, Promote, class};
use crate::error::{Result, Tuple, bail};
use crate::ops::ArrayLike;
use crate::program::operand::Arg;
use crate::storage::matrices::{batch_of, last_two, transposed};
use crate::storage::{Raw, layout};

/// The matrix product: the standard's `x1 @ x2`.
///
/// The last two axes hold the matrices, and the others broadcast. A vector is a row on the left
/// and a column on the right, and that axis is dropped from the result. Integers wrap; `f16` and
/// `bf16` are summed in `f32`.
///
/// ```
/// use xparray::{self as xp, array};
///
/// let a = array![[1, 2], [3, 4]];
/// assert_eq!(xp::matmul(&a, &a)?, array![[7, 10], [15, 22]]);
/// assert_eq!(xp::matmul(&a, array![1, -1])?, array![-1, -1]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// Both arrays need an axis, the inner lengths must agree, and the stacks must broadcast.
pub fn matmul<T: class::Numeric + Promote<U>, U: class::Numeric>(
    x1: impl ArrayLike<T>,
    x2: impl ArrayLike<U>,
) -> Result<Array<T::Output>> {
    Array::produce("matmul", || matmul_raw(x1.into_arg(), x2.into_arg()))
}

fn matmul_raw(x1: Arg<'_>, x2: Arg<'_>) -> Result<Raw> {
    if let (Some(a), Some(b)) = (x1.raw(), x2.raw())
        && let Some(product) = backend::shortcut::small_product(a, b, false)
    {
        return Ok(product);
    }
    let (x1, x2) = (&x1.into_raw()?, &x2.into_raw()?);
    let dtype = common_dtype(x1, x2, Class::Numeric)?;
    let (shape1, shape2) = (Tuple(x1.shape()), Tuple(x2.shape()));
    if x1.ndim() == 0 || x2.ndim() == 0 {
        bail!(Shape, "needs at least one axis on each side, not shapes {shape1} and {shape2}");
    }
    let a = if x1.ndim() == 1 { x1.clone().expanded(0)? } else { x1.clone() };
    let b = if x2.ndim() == 1 { x2.clone().expanded(1)? } else { x2.clone() };
    let ([_, columns], [rows, _]) = (last_two(a.shape()), last_two(b.shape()));
    if columns != rows {
        bail!(Shape, "shapes {shape1} and {shape2} have inner lengths {columns} and {rows}");
    }
    if layout::broadcast_shapes([batch_of(&a), batch_of(&b)].into_iter()).is_err() {
        bail!(Shape, "the stacks of shapes {shape1} and {shape2} do not broadcast");
    }
    let mut result = backend::matmul(&a, &b, dtype)?;
    let row_axis = result.ndim() - 2;
    if x2.ndim() == 1 {
        result = result.indexed(row_axis + 1, 0);
    }
    Ok(if x1.ndim() == 1 { result.indexed(row_axis, 0) } else { result })
}

/// The transpose of each matrix in a stack, in O(1). Complex elements are not conjugated.
///
/// ```
/// use xparray::{self as xp, array};
/// assert_eq!(xp::matrix_transpose(array![[1, 2]])?, array![[1], [2]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The array must have at least two axes.
pub fn matrix_transpose<T: ElementType>(x: impl ArrayLike<T>) -> Result<Array<T>> {
    Array::produce("matrix_transpose", || {
        let x = raw_of(x)?;
        matrix_shape(&x)?;
        Ok(transposed(x))
    })
}

/// The dot products of the vectors along `axis` (by default the last), with `x1` conjugated.
///
/// The other axes broadcast.
///
/// ```
/// use xparray::{self as xp, array};
///
/// let x = array![[1.0, 2.0], [3.0, 4.0]];
/// assert_eq!(xp::vecdot(&x, &x, ..)?, array![5.0, 25.0]);
/// assert_eq!(xp::vecdot(&x, &x, -2)?, array![10.0, 20.0]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The vectors must have the same length. If the ranks differ, `axis` must be negative.
pub fn vecdot<T: class::Numeric + Promote<U>, U: class::Numeric>(
    x1: impl ArrayLike<T>,
    x2: impl ArrayLike<U>,
    axis: impl Axes,
) -> Result<Array<T::Output>> {
    Array::produce("vecdot", || vecdot_raw(x1.into_arg(), x2.into_arg(), &axis.into_axes()))
}

fn vecdot_raw(x1: Arg<'_>, x2: Arg<'_>, axis: &AxisList) -> Result<Raw> {
    if let (Some(a), Some(b), None | Some([-1])) = (x1.raw(), x2.raw(), axis.0.as_deref())
        && b.ndim() == 1
        && let Some(product) = backend::shortcut::small_product(a, b, true)
    {
        return Ok(product);
    }
    let (x1, x2) = (x1.into_raw()?, x2.into_raw()?);
    let dtype = common_dtype(&x1, &x2, Class::Numeric)?;
    let (a, b, _) = paired_vectors(x1, x2, axis)?;
    let (row_axis, column_axis) = (a.ndim() - 1, b.ndim());
    let (rows, columns) = (a.expanded(row_axis)?, b.expanded(column_axis)?);
    // The smaller operand is cheap to conjugate beforehand.
    let result = if rows.dtype() != rows.dtype().real()
        && rows.size() >= columns.size()
        && let Some(dots) = backend::shortcut::conjugate_dots(&rows, &columns, dtype)?
    {
        dots
    } else {
        backend::matmul(&conjugated(rows)?, &columns, dtype)?
    };
    let last = result.ndim() - 1;
    Ok(result.indexed(last, 0).indexed(last - 1, 0))
}

/// Both arrays with `axis` moved last, and the number of axes that came after it.
pub(crate) fn paired_vectors(x1: Raw, x2: Raw, axis: &AxisList) -> Result<(Raw, Raw, usize)> {
    let (shape1, shape2) = (Tuple(x1.shape()), Tuple(x2.shape()));
    let rank = x1.ndim().min(x2.ndim());
    let after = match axis.0.as_deref() {
        Some(&[axis @ 0..=i128::MAX]) if x1.ndim() != x2.ndim() => {
            resolve_axis(axis, rank)?;
            bail!(
                Axis,
                "axis {axis} is ambiguous for shapes {shape1} and {shape2}; count from the end"
            )
        }
        _ => axis.single_or(-1, rank).map(|axis| rank - 1 - axis)?,
    };
    let [a, b] = [&x1, &x2].map(|x| x.clone().moved(x.ndim() - 1 - after, x.ndim() - 1));
    let (len1, len2) = (a.shape()[a.ndim() - 1], b.shape()[b.ndim() - 1]);
    if len1 != len2 {
        bail!(Shape, "shapes {shape1} and {shape2} hold vectors of lengths {len1} and {len2}");
    }
    layout::broadcast_shapes([x1.shape(), x2.shape()].into_iter())?;
    Ok((a, b, after))
}

pub(crate) fn common_dtype(x1: &Raw, x2: &Raw, class: Class) -> Result<DType> {
    class.require(x1.dtype())?;
    class.require(x2.dtype())?;
    x1.dtype().promote(x2.dtype())
}

/// The rows and columns of each matrix in a stack.
pub(crate) fn matrix_shape(x: &Raw) -> Result<[usize; 2]> {
    if x.ndim() < 2 {
        bail!(Shape, "needs at least two axes, not shape {}", Tuple(x.shape()));
    }
    Ok(last_two(x.shape()))
}

pub(crate) fn conjugated(x: Raw) -> Result<Raw> {
    if x.dtype() == x.dtype().real() {
        return Ok(x);
    }
    Ok(crate::conj(DynArray::adopt(x)?)?.into_raw())
}

crate::ops::signature::functions! {
    chapter linear_algebra;

    /// The matrix product, over stacks of matrices that broadcast.
    #[work(heavy(largest_size([x1, x2])))]
    fn matmul(x1: Array, x2: Array, /) -> Array { xp::matmul(x1, x2) }

    /// x with its last two axes swapped.
    fn matrix_transpose(x: Array, /) -> View { xp::matrix_transpose(x) }

    /// The dot product along an axis, with x1 conjugated.
    #[work(broadcast_size([x1, x2]))]
    fn vecdot(x1: Array, x2: Array, /, *, axis: i64 = -1) -> Array { xp::vecdot(x1, x2, axis) }
}

super::signature::gather_rows!(self, tensor);
