//! Writing by index, beyond the standard.

use super::taken;
use crate::array::arguments::AxisList;
use crate::array::index::advanced;
use crate::array::operand::Storable;
use crate::array::{Array, Axes, Index, Operand, raw_of};
use crate::backend;
use crate::dtype::{ElementType, class};
use crate::error::{Result, named};
use crate::ops::ArrayLike;
use crate::program::operand::Arg;
pub use crate::program::selection::Combine;
use crate::storage::Raw;

/// Writes `values` to the elements that [`take`](crate::take) would read. Where an index repeats,
/// the last value stays.
///
/// ```
/// use xparray::{self as xp, array};
///
/// let mut x = array![[1, 2, 3], [4, 5, 6]];
/// xp::extra::put(&mut x, array![0, -1], array![0, 9], 1)?;
/// assert_eq!(x, array![[0, 2, 9], [0, 5, 9]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// Those of `take`, and values that do not broadcast to its result or promote to the dtype of `x`.
/// On any error `x` is left as it was.
pub fn put<T: ElementType, I: class::Integer>(
    x: &mut Array<T>,
    indices: impl ArrayLike<I>,
    values: impl Operand<Kind: Storable<T>>,
    axis: impl Axes,
) -> Result<()> {
    named("put", || put_raw(x.raw_mut(), &raw_of(indices)?, &values.into_arg(), &axis.into_axes()))
}

fn put_raw(x: &mut Raw, indices: &Raw, values: &Arg<'_>, axis: &AxisList) -> Result<()> {
    let values = advanced::storable(values, x)?;
    backend::scatter(x.make_mut()?, |x| taken(x, indices, axis), &values, None)
}

/// Combines `values` into the elements that an index selects, so that repeated indices accumulate.
///
/// The index is any that [`Array::slice`] takes. Values are combined one at a time, in row-major
/// order and in the dtype of `x`.
///
/// ```
/// use xparray::extra::{Combine, scatter};
/// use xparray::{array, s};
///
/// let labels = array![2, 0, 2, 2];
/// let mut counts = array![0, 0, 0];
/// scatter(&mut counts, s![&labels], 1, Combine::Add)?;
/// assert_eq!(counts, array![1, 0, 3]);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Errors
/// Those of [`Array::set`], and a dtype that the operator does not take. On any error `x` is left
/// as it was.
pub fn scatter<T: ElementType>(
    x: &mut Array<T>,
    index: impl AsRef<[Index]>,
    values: impl Operand<Kind: Storable<T>>,
    combine: Combine,
) -> Result<()> {
    named("scatter", || {
        advanced::accumulate(x.raw_mut().make_mut()?, index.as_ref(), &values.into_arg(), combine)
    })
}

crate::ops::signature::functions! {
    chapter extra;

    /// A copy of x with values at the elements that take would read.
    ///
    /// Where an index repeats, the last value stays.
    fn extra.put(
        x: Array, indices: Array, values: Operand, /, *, axis: Option<i64> = None,
    ) -> Array {
        let mut copy = x.clone();
        xp::extra::put(&mut copy, indices, values, axis).map(|()| copy)
    }

    /// A copy of x with values combined into x[indices], so that repeated indices accumulate.
    ///
    /// indices is an array of integers or a mask, or a tuple of them for the leading axes.
    fn extra.scatter(
        x: Array, indices: OneOrMore<Array>, values: Operand, /, *,
        combine: Literal[
            "add", "multiply", "minimum", "maximum", "bitwise_and", "bitwise_or", "bitwise_xor"
        ] = "add",
    ) -> Array {
        use xp::extra::Combine;

        let combine = match combine {
            "add" => Combine::Add,
            "multiply" => Combine::Multiply,
            "minimum" => Combine::Minimum,
            "maximum" => Combine::Maximum,
            "bitwise_and" => Combine::BitwiseAnd,
            "bitwise_or" => Combine::BitwiseOr,
            "bitwise_xor" => Combine::BitwiseXor,
            _ => bail!(Value, "{combine:?} is not a function that it can combine with"),
        };
        let index = xp::__private::try_collect(indices.map(|each| Ok(xp::Index::from(each))))?;
        let mut copy = x.clone();
        xp::extra::scatter(&mut copy, index, values, combine).map(|()| copy)
    }
}
