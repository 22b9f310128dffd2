//! Arithmetic on shapes and strides. Strides count elements, not bytes.

use smallvec::{SmallVec, smallvec};

use crate::dtype::DType;
use crate::error::{Result, Tuple, bail};

/// A shape, or a list of axes.
pub(crate) type Dims = SmallVec<[usize; 4]>;
pub(crate) type Strides = SmallVec<[isize; 4]>;

pub(crate) const MAX_RANK: usize = 64;

#[inline]
pub(crate) fn check_rank(rank: usize) -> Result<()> {
    if rank > MAX_RANK {
        bail!(Shape, "{rank} axes are more than the limit of {MAX_RANK}");
    }
    Ok(())
}

/// The number of elements, for a shape that an array may have.
///
/// Lengths of zero are left out of the overflow check, so no product of an array's lengths, in
/// elements or in bytes, overflows `isize`.
#[inline]
pub(crate) fn checked_size(shape: &[usize], dtype: DType) -> Result<usize> {
    check_rank(shape.len())?;
    let bytes = shape.iter().try_fold(dtype.size(), |bytes, &len| bytes.checked_mul(len.max(1)));
    if bytes.is_none_or(|bytes| bytes > isize::MAX as usize) {
        bail!(Shape, "the size of shape {} overflows for {dtype}", Tuple(shape));
    }
    Ok(shape.iter().product())
}

#[inline]
pub(crate) fn row_major_strides(shape: &[usize]) -> Strides {
    dense_strides(shape, 0..shape.len())
}

/// The strides that pack the axes without gaps, with the first of `order` outermost.
#[inline]
pub(crate) fn dense_strides(
    shape: &[usize],
    order: impl DoubleEndedIterator<Item = usize>,
) -> Strides {
    let mut strides: Strides = smallvec![0; shape.len()];
    let mut stride = 1;
    for axis in order.rev() {
        strides[axis] = stride;
        stride *= shape[axis].max(1) as isize;
    }
    strides
}

/// Whether the elements lie in row-major order with no gaps.
#[inline]
pub(crate) fn is_row_major(shape: &[usize], strides: &[isize]) -> bool {
    let (mut expected, mut packed) = (1, true);
    for (&len, &stride) in shape.iter().zip(strides).rev() {
        packed &= len == 1 || stride == expected;
        expected *= len as isize;
    }
    packed || expected == 0
}

/// The strides for any shape of `rank` axes that `shape` broadcasts to.
#[inline]
pub(crate) fn broadcast_strides(shape: &[usize], strides: &[isize], rank: usize) -> Strides {
    let mut all: Strides = smallvec![0; rank];
    for ((all, &len), &stride) in all[rank - shape.len()..].iter_mut().zip(shape).zip(strides) {
        *all = if len == 1 { 0 } else { stride };
    }
    all
}

/// The order of axes for a result: that on which all operands that fill `shape` agree, or else
/// row-major. Each operand comes as its broadcast strides.
pub(crate) fn common_order(shape: &[usize], operands: impl Iterator<Item = Strides>) -> Dims {
    let fills = |strides: &Strides| {
        shape.iter().zip(strides).all(|(&len, &stride)| len == 1 || stride != 0)
    };
    let mut orders = operands.filter(fills).map(|strides| memory_order(shape, &strides));
    let agreed = orders.next().filter(|first| orders.all(|order| order == *first));
    agreed.unwrap_or_else(|| (0..shape.len()).collect())
}

/// The axes from outermost in memory to innermost. Axes of length 1 come first.
pub(crate) fn memory_order(shape: &[usize], strides: &[isize]) -> Dims {
    let mut order: Dims = (0..shape.len()).collect();
    order.sort_by_key(|&axis| {
        (
            shape[axis] > 1,
            std::cmp::Reverse(strides[axis].unsigned_abs() * usize::from(shape[axis] > 1)),
        )
    });
    order
}

/// Whether no two indices can name the same element.
pub(crate) fn is_injective(shape: &[usize], strides: &[isize]) -> bool {
    if !shape.contains(&0) && is_row_major(shape, strides) {
        return true;
    }
    let mut reach = 0;
    memory_order(shape, strides).iter().rev().filter(|&&axis| shape[axis] > 1).all(|&axis| {
        let (stride, inner_reach) = (strides[axis].unsigned_abs(), reach);
        reach += stride * (shape[axis] - 1);
        stride > inner_reach
    })
}

/// The lowest and highest offset of an element of a non-empty array.
pub(crate) fn extent(shape: &[usize], strides: &[isize]) -> (i128, i128) {
    let spans = shape.iter().zip(strides).map(|(&len, &stride)| (len as i128 - 1) * stride as i128);
    spans.fold((0, 0), |(low, high), span| (low + span.min(0), high + span.max(0)))
}

/// The shape to which all of `shapes` broadcast.
pub(crate) fn broadcast_shapes<'a>(
    shapes: impl Iterator<Item = &'a [usize]> + Clone,
) -> Result<Dims> {
    /// Of more shapes, an error names one, and what those before it came to.
    const MOST_LISTED: usize = 8;
    let rank = shapes.clone().map(<[usize]>::len).max().unwrap_or(0);
    let mut common: Dims = smallvec![1; rank];
    for shape in shapes.clone() {
        for (have, &len) in common.iter_mut().rev().zip(shape.iter().rev()) {
            if *have == 1 {
                *have = len;
            } else if len != 1 && len != *have {
                let is_short = shapes.clone().nth(MOST_LISTED).is_none();
                let mut listed: Vec<String> = match is_short {
                    true => shapes.map(|shape| Tuple(shape).to_string()).collect(),
                    false => vec![Tuple(&common).to_string(), Tuple(shape).to_string()],
                };
                let last = listed.pop().unwrap_or_default();
                bail!(Shape, "shapes {} and {last} do not broadcast", listed.join(", "));
            }
        }
    }
    Ok(common)
}

pub(crate) fn require_broadcast(from: &[usize], to: &[usize]) -> Result<()> {
    let stretches = |(&from, &to): (&usize, &usize)| from == 1 || from == to;
    if from.len() > to.len() || !from.iter().rev().zip(to.iter().rev()).all(stretches) {
        bail!(Shape, "shape {} does not broadcast to {}", Tuple(from), Tuple(to));
    }
    Ok(())
}

/// The strides that give the same elements in row-major order the shape `to`, if there are any.
/// The array is not empty, and both shapes have the same size.
pub(crate) fn reshaped_strides(
    shape: &[usize],
    strides: &[isize],
    to: &[usize],
) -> Option<Strides> {
    let mut old = shape.iter().zip(strides).rev().filter(|(len, _)| **len > 1);
    let mut new: Strides = smallvec![0; to.len()];
    // An evenly spaced run of `left` elements, `stride` apart, is waiting to be divided up.
    let (mut left, mut stride) = (1, 1);
    for (axis, &len) in to.iter().enumerate().rev() {
        while left % len != 0 {
            let (&old_len, &old_stride) = old.next()?;
            if left == 1 {
                stride = old_stride;
            } else if old_stride != stride.wrapping_mul(left as isize) {
                return None;
            }
            left *= old_len;
        }
        new[axis] = stride;
        (left, stride) = (left / len, stride.wrapping_mul(len as isize));
    }
    Some(new)
}

/// Steps to the next index in row-major order; the last wraps round to the first.
#[inline]
pub(crate) fn advance(index: &mut [usize], shape: &[usize]) {
    for (i, &len) in index.iter_mut().zip(shape).rev() {
        *i += 1;
        if *i < len {
            return;
        }
        *i = 0;
    }
}

/// A clone that, for the usual ranks, is a few moves and no call.
#[inline(always)]
pub(super) fn copied<T: Copy + Default>(items: &[T]) -> SmallVec<[T; 4]> {
    if items.len() > 4 {
        return SmallVec::from_slice(items);
    }
    let at = |place| items.get(place).copied().unwrap_or_default();
    SmallVec::from_buf_and_len([at(0), at(1), at(2), at(3)], items.len())
}
