//! Repeating elements, and whole arrays.

use crate::array::arguments::{AxisList, IntList, wide};
use crate::array::{Array, Axes, Expr, Int, Ints, View, eval, raw_of};
use crate::backend;
use crate::dtype::{Class, DType, ElementType, Scalar, class};
use crate::error::{Result, Tuple, bail};
use crate::ops::ArrayLike;
use crate::program::Program;
use crate::program::reduction::{End, Running, Scan};
use crate::program::selection::{AxisIndex, Selection};
use crate::program::sequence::Sequence;
use crate::storage::{Dims, Raw, Strides, layout};

/// How often [`repeat`] repeats each element: an integer, or an array of integers.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an integer or an array of integers")]
pub trait Repeats {
    #[doc(hidden)]
    fn into_counts(self) -> Result<Counts>;
}

pub enum Counts {
    Same(i128),
    Each(Raw),
}

impl<I: Int> Repeats for I {
    fn into_counts(self) -> Result<Counts> {
        Ok(Counts::Same(wide(self)))
    }
}

macro_rules! count_arrays {
    ($($type:ty),*) => {$(
        impl<T: class::Integer> Repeats for $type {
            fn into_counts(self) -> Result<Counts> {
                raw_of(self).map(Counts::Each)
            }
        }
    )*};
}
count_arrays!(Array<T>, &Array<T>, View<'_, T>, &View<'_, T>, Expr<T>, &Expr<T>);

/// Each element several times in a row, along an axis or, with none, in the flattened array.
///
/// ```
/// # use xparray::{self as xp, array};
/// let x = array![[1, 2], [3, 4]];
/// assert_eq!(xp::repeat(&x, 2, ..)?, array![1, 1, 2, 2, 3, 3, 4, 4]);
/// assert_eq!(xp::repeat(&x, array![0, 2], 0)?, array![[3, 4], [3, 4]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// There must be one count, or one for each index along the axis, and none may be negative.
pub fn repeat<T: ElementType>(
    x: impl ArrayLike<T>,
    repeats: impl Repeats,
    axis: impl Axes,
) -> Result<Array<T>> {
    Array::produce("repeat", || repeat_raw(raw_of(x)?, repeats.into_counts()?, &axis.into_axes()))
}

fn repeat_raw(x: Raw, counts: Counts, axis: &AxisList) -> Result<Raw> {
    let (x, axis) = match axis.single(x.ndim())? {
        Some(axis) => (x, axis),
        None => (x.reshaped(&[x.size()])?, 0),
    };
    let counts = match counts {
        Counts::Same(count) => return repeat_evenly(x, count, axis),
        Counts::Each(counts) => counts,
    };
    Class::Integer.require(counts.dtype())?;
    x.device().require_same(counts.device())?;
    layout::require_broadcast(counts.shape(), &[x.shape()[axis]])?;
    let len = x.shape()[axis];
    if counts.size() == 0 {
        return repeat_evenly(x, 0, axis);
    }
    if counts.broadcast_strides(1)[0] == 0 {
        return repeat_evenly(x, integer(&counts, End::Least)?, axis);
    }
    let ends = running_totals(&counts)?;
    let mut shape = Dims::from_slice(x.shape());
    shape[axis] = integer(&ends.clone().indexed(0, len - 1), End::Least)? as usize;
    if layout::checked_size(&shape, x.dtype())? == 0 {
        return backend::zeros(x.device(), x.dtype(), &shape);
    }
    if let Some(repeated) = backend::shortcut::repeat(&x, &ends, &shape, axis)? {
        return Ok(repeated);
    }
    backend::require_room(x.device(), x.dtype(), &shape)?;
    let places = backend::tabulate(x.device(), Sequence::COUNTING, shape[axis], DType::Int64)?;
    let sources = AxisIndex::new(&backend::search(&ends, &places, true)?, axis, axis)?;
    backend::gather(Selection::zipped(x, vec![sources], axis)?)
}

fn integer(x: &Raw, end: End) -> Result<i128> {
    match eval::extreme(x, end)? {
        Scalar::Int(value) => Ok(value),
        _ => unreachable!("the dtype was checked"),
    }
}

/// Of a vector of counts that is not empty, as `i64`.
fn running_totals(counts: &Raw) -> Result<Raw> {
    let is_signed = counts.dtype().is_signed_integer();
    let riskiest = integer(counts, if is_signed { End::Least } else { End::Greatest })?;
    grown(1, riskiest)?;
    let ends = backend::scan(Scan {
        terms: Program::reading(counts, DType::Int64)?,
        shape: counts.shape(),
        axis: 0,
        running: Running::Sum,
        include_initial: false,
        result: DType::Int64,
    })?;
    // With no count beyond `i64`, the first total to pass it wraps to a negative one.
    if riskiest > i64::MAX.into() || integer(&ends, End::Least)? < 0 {
        bail!(Shape, "the size overflows with the count {}", integer(counts, End::Greatest)?);
    }
    Ok(ends)
}

/// The length of `count` times `len` elements.
fn grown(len: usize, count: i128) -> Result<usize> {
    if count < 0 {
        bail!(Value, "the count {count} is negative");
    }
    match usize::try_from(count).ok().and_then(|count| len.checked_mul(count)) {
        Some(total) => Ok(total),
        None => bail!(Shape, "the size overflows with the count {count}"),
    }
}

fn repeat_evenly(x: Raw, count: i128, axis: usize) -> Result<Raw> {
    let mut shape = Dims::from_slice(x.shape());
    shape[axis] = grown(shape[axis], count)?;
    let count = count as usize;
    let mut axes: Vec<_> = x.shape().iter().copied().zip(x.strides().iter().copied()).collect();
    axes.insert(axis + 1, (count, 0));
    unfold(x, axes, &shape)
}

/// An array of `shape` with the elements of `x` that these lengths and strides visit.
fn unfold(x: Raw, axes: Vec<(usize, isize)>, shape: &[usize]) -> Result<Raw> {
    if layout::checked_size(shape, x.dtype())? == 0 {
        return backend::zeros(x.device(), x.dtype(), shape);
    }
    // Without axes of length 1, a size that fits cannot pass the limit on rank.
    let (lengths, strides): (Dims, Strides) = axes.into_iter().filter(|&(len, _)| len > 1).unzip();
    x.restrided(0, &lengths, &strides)?.contiguous()?.reshaped(shape)
}

/// The whole array several times along each axis.
///
/// The counts line up with the last axes; if there are more counts than axes, the array gains some.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::tile(array![1, 2], 2)?, array![1, 2, 1, 2]);
/// assert_eq!(xp::tile(array![1, 2], [2, 1])?, array![[1, 2], [1, 2]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// No count may be negative.
pub fn tile<T: ElementType>(x: impl ArrayLike<T>, repetitions: impl Ints) -> Result<Array<T>> {
    Array::produce("tile", || tile_raw(raw_of(x)?, &repetitions.into_ints()))
}

fn tile_raw(mut x: Raw, counts: &IntList) -> Result<Raw> {
    if counts.iter().any(|&count| count < 0) {
        bail!(Value, "repetitions {} have a negative count", Tuple(counts));
    }
    while x.ndim() < counts.len() {
        x = x.expanded(0)?;
    }
    let counts = std::iter::repeat_n(1, x.ndim() - counts.len()).chain(counts.iter().copied());
    let (mut shape, mut axes) = (Dims::new(), Vec::new());
    for ((&len, &stride), count) in x.shape().iter().zip(x.strides()).zip(counts) {
        shape.push(grown(len, count)?);
        axes.extend([(count as usize, 0), (len, stride)]);
    }
    unfold(x, axes, &shape)
}

crate::ops::signature::functions! {
    chapter manipulation;

    /// Repeats each element of x, all as often or each by its own count.
    #[work(match repeats {
        Value::Array(_) => heavy(x.size()),
        count => product([x.size(), count.product()]),
    })]
    fn repeat(x: Array, repeats: Either<Array, i64>, /, *, axis: Option<i64> = None) -> Array {
        match repeats {
            Either::First(counts) => xp::repeat(x, counts, axis),
            Either::Second(count) => xp::repeat(x, count, axis),
        }
    }

    /// Copies of x laid side by side, so many along each axis.
    #[work(product([x.size(), repetitions.product()]))]
    fn tile(x: Array, repetitions: Ints, /) -> Array { xp::tile(x, repetitions) }
}
