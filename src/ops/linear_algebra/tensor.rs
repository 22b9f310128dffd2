//! Contraction over any axes, as one matrix product.

use std::ops::RangeFull;

use super::common_dtype;
use crate::array::arguments::{IntList, wide};
use crate::array::{Array, Int, Ints, raw_of};
use crate::backend;
use crate::dtype::{Class, Promote, class};
use crate::error::{Result, Tuple, bail};
use crate::ops::ArrayLike;
use crate::storage::matrices::stacked;
use crate::storage::{Dims, Raw, layout};

/// The `axes` of [`tensordot`]: a count, a pair of lists such as `([0, 2], [1, 0])`, or `..` for 2.
#[derive(Clone, Debug)]
pub struct TensordotOptions(Contraction);

#[derive(Clone, Debug)]
enum Contraction {
    Count(i128),
    Pairs(IntList, IntList),
}

impl From<RangeFull> for TensordotOptions {
    fn from(_: RangeFull) -> Self {
        2.into()
    }
}

impl<I: Int> From<I> for TensordotOptions {
    fn from(count: I) -> Self {
        TensordotOptions(Contraction::Count(wide(count)))
    }
}

impl<A: Ints, B: Ints> From<(A, B)> for TensordotOptions {
    fn from((axes1, axes2): (A, B)) -> Self {
        TensordotOptions(Contraction::Pairs(axes1.into_ints(), axes2.into_ints()))
    }
}

/// Sums products over pairs of axes. The result has the other axes of `x1`, then those of `x2`.
///
/// A count pairs that many last axes of `x1` with as many first axes of `x2`.
///
/// ```
/// use xparray::{self as xp, array};
///
/// let x = array![[1i32, 2], [3, 4]];
/// assert_eq!(xp::tensordot(&x, &x, ..)?.item()?, 30);
/// assert_eq!(xp::tensordot(&x, &x, 1)?, xp::matmul(&x, &x)?);
/// assert_eq!(xp::tensordot(&x, &x, ([0], [0]))?, array![[10, 14], [14, 20]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The axes must exist and be distinct, and paired axes must have the same length.
pub fn tensordot<T: class::Numeric + Promote<U>, U: class::Numeric>(
    x1: impl ArrayLike<T>,
    x2: impl ArrayLike<U>,
    axes: impl Into<TensordotOptions>,
) -> Result<Array<T::Output>> {
    Array::produce("tensordot", || tensordot_raw(raw_of(x1)?, raw_of(x2)?, axes.into().0))
}

fn tensordot_raw(x1: Raw, x2: Raw, contraction: Contraction) -> Result<Raw> {
    let dtype = common_dtype(&x1, &x2, Class::Numeric)?;
    let (shape1, shape2) = (Tuple(x1.shape()), Tuple(x2.shape()));
    let (summed1, summed2): (Dims, Dims) = match contraction {
        Contraction::Count(count) => match usize::try_from(count) {
            Ok(count) if count <= x1.ndim().min(x2.ndim()) => {
                ((x1.ndim() - count..x1.ndim()).collect(), (0..count).collect())
            }
            _ => bail!(Axis, "cannot contract {count} axes of shapes {shape1} and {shape2}"),
        },
        Contraction::Pairs(axes1, axes2) if axes1.len() != axes2.len() => {
            bail!(Axis, "axes {} and {} differ in number", Tuple(&axes1), Tuple(&axes2))
        }
        Contraction::Pairs(axes1, axes2) => (axes1.to_axes(x1.ndim())?, axes2.to_axes(x2.ndim())?),
    };
    let lengths =
        |x: &Raw, axes: &[usize]| axes.iter().map(|&axis| x.shape()[axis]).collect::<Dims>();
    if lengths(&x1, &summed1) != lengths(&x2, &summed2) {
        let (axes1, axes2) = (Tuple(&summed1), Tuple(&summed2));
        bail!(
            Shape,
            "axes {axes1} of shape {shape1} and {axes2} of shape {shape2} differ in length"
        );
    }
    let others = |x: &Raw, axes: &[usize]| {
        (0..x.ndim()).filter(|axis| !axes.contains(axis)).collect::<Dims>()
    };
    let (kept1, kept2) = (others(&x1, &summed1), others(&x2, &summed2));
    let shape = stacked(&lengths(&x1, &kept1), &lengths(&x2, &kept2));
    layout::checked_size(&shape, dtype)?;
    let as_matrix = |x: &Raw, rows: &[usize], columns: &[usize]| {
        let shape = [rows, columns].map(|axes| lengths(x, axes).iter().product());
        x.clone().permuted(&stacked(rows, columns)).reshaped(&shape)
    };
    let (a, b) = (as_matrix(&x1, &kept1, &summed1)?, as_matrix(&x2, &summed2, &kept2)?);
    backend::matmul(&a, &b, dtype)?.reshaped(&shape)
}

crate::ops::signature::functions! {
    chapter linear_algebra;

    /// Sums products over so many last axes of x1 and first ones of x2, or over two lists of axes.
    #[work(heavy(largest_size([x1, x2])))]
    fn tensordot(x1: Array, x2: Array, /, *, axes: Either<Pair<Ints>, i64> = 2) -> Array {
        match axes {
            Either::First(lists) => xp::tensordot(x1, x2, lists),
            Either::Second(count) => xp::tensordot(x1, x2, count),
        }
    }
}
