//! Repeating elements, and whole arrays.

use super::words::{self, with_word};
use crate::array::arguments::{AxisList, IntList, wide};
use crate::array::{Array, ArrayLike, Axes, Expr, Int, Ints, View, raw_of};
use crate::dtype::{Class, DType, Element, ElementType, Scalar, class};
use crate::error::{Result, Tuple, bail};
use crate::storage::memory::try_vec;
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
    layout::require_broadcast(counts.shape(), &[x.shape()[axis]])?;
    if counts.size() > 0
        && counts.broadcast_strides(1)[0] == 0
        && let Scalar::Int(count) = counts.get_scalar(&[0][..counts.ndim()])
    {
        return repeat_evenly(x, count, axis);
    }
    let ends = match counts.dtype() {
        DType::UInt64 => running_totals::<u64>(counts.contiguous()?.elements())?,
        _ => running_totals::<i64>(counts.contiguous_as(DType::Int64)?.elements())?,
    };
    let mut shape = Dims::from_slice(x.shape());
    shape[axis] = ends.last().copied().unwrap_or(0);
    words::build(x.dtype(), &shape, |out| {
        let (x, inner) = (words::of(&x, x.dtype())?, shape[axis + 1..].iter().product());
        with_word!(x.dtype(), W => repeat_items::<W>(x.elements(), &ends, inner, out.elements_mut()));
        Ok(())
    })
}

/// The length of `count` times `len` elements after `before` others.
#[inline]
fn grown(before: usize, len: usize, count: i128) -> Result<usize> {
    if count < 0 {
        bail!(Value, "the count {count} is negative");
    }
    let total = || len.checked_mul(usize::try_from(count).ok()?)?.checked_add(before);
    match total() {
        Some(total) => Ok(total),
        None => bail!(Shape, "the size overflows with the count {count}"),
    }
}

fn running_totals<I: Copy + Into<i128>>(counts: &[I]) -> Result<Vec<usize>> {
    let (mut ends, mut total) = (try_vec(counts.len())?, 0);
    for &count in counts {
        total = grown(total, 1, count.into())?;
        ends.push(total);
    }
    Ok(ends)
}

/// Writes each item of `inner` words until its end, for every row of `ends.len()` items.
fn repeat_items<W: Element>(x: &[W], ends: &[usize], inner: usize, out: &mut [W]) {
    /// A short run is written at this fixed length, and the next overwrites the excess.
    const SHORT: usize = 8;
    let total = ends[ends.len() - 1];
    words::for_each_block(out, inner, &|offset, mut block| {
        let (mut row, mut done) = (offset / inner / total, offset / inner % total);
        let mut item = ends.partition_point(|&end| end <= done);
        while !block.is_empty() {
            let source = (row * ends.len() + item) * inner;
            let len = block.len().min((ends[item] - done) * inner);
            match block.first_chunk_mut::<SHORT>() {
                Some(run) if inner == 1 && len <= SHORT => *run = [x[source]; SHORT],
                _ if inner == 1 => block[..len].fill(x[source]),
                _ => block[..len]
                    .chunks_exact_mut(inner)
                    .for_each(|copy| copy.copy_from_slice(&x[source..][..inner])),
            }
            block = &mut block[len..];
            (row, done, item) =
                if item + 1 == ends.len() { (row + 1, 0, 0) } else { (row, ends[item], item + 1) };
        }
    });
}

fn repeat_evenly(x: Raw, count: i128, axis: usize) -> Result<Raw> {
    let mut shape = Dims::from_slice(x.shape());
    shape[axis] = grown(0, shape[axis], count)?;
    let count = count as usize;
    if (2..=64).contains(&count) && shape[axis + 1..].iter().all(|&len| len == 1) {
        return words::build(x.dtype(), &shape, |out| {
            let x = words::of(&x, x.dtype())?;
            with_word!(x.dtype(), W => repeat_words::<W>(x.elements(), count, out.elements_mut()));
            Ok(())
        });
    }
    let mut axes: Vec<_> = x.shape().iter().copied().zip(x.strides().iter().copied()).collect();
    axes.insert(axis + 1, (count, 0));
    unfold(x, axes, &shape)
}

fn repeat_words<W: Element>(x: &[W], count: usize, out: &mut [W]) {
    fn fixed<W: Copy, const N: usize>(x: &[W], out: &mut [W]) {
        out.as_chunks_mut::<N>().0.iter_mut().zip(x).for_each(|(run, &word)| *run = [word; N]);
    }
    words::for_each_block(out, count, &|offset, block| {
        let x = &x[offset / count..];
        match count {
            2 => fixed::<W, 2>(x, block),
            3 => fixed::<W, 3>(x, block),
            4 => fixed::<W, 4>(x, block),
            _ => block.chunks_exact_mut(count).zip(x).for_each(|(run, &word)| run.fill(word)),
        }
    });
}

/// An array of `shape` with the elements of `x` that these lengths and strides visit.
fn unfold(x: Raw, axes: Vec<(usize, isize)>, shape: &[usize]) -> Result<Raw> {
    if layout::checked_size(shape, x.dtype())? == 0 {
        return Raw::zeros(x.dtype(), shape);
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
        shape.push(grown(0, len, count)?);
        axes.extend([(count as usize, 0), (len, stride)]);
    }
    unfold(x, axes, &shape)
}
