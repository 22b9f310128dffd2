//! Faster ways that a back end may have. Where it declines, the caller composes the same result
//! from primitives, so a back end needs none of these.

use std::ops::Range;

use super::cpu;
#[cfg(feature = "cuda")]
use super::cuda;
use crate::dtype::DType;
use crate::error::Result;
use crate::program::distinct::{Distinct, Wanted};
use crate::program::operand::Arg;
use crate::program::operator::Operator;
use crate::program::reduction::End;
use crate::storage::matrices::last_two;
use crate::storage::{Device, Raw, RawMut};

#[inline(always)]
fn on_host<'a>(arrays: impl IntoIterator<Item = &'a Raw>) -> bool {
    arrays.into_iter().all(|x| x.device() == Device::Cpu)
}

/// An operator's result, with no program.
#[inline(always)]
pub(crate) fn apply(operator: &Operator, args: &[Arg<'_>]) -> Option<Raw> {
    if on_host(args.iter().filter_map(Arg::raw)) {
        cpu::map::direct::apply(operator, args)
    } else {
        None
    }
}

/// As [`apply`], into `target`, which is also the first of `args`. Says whether it was done.
#[inline]
pub(crate) fn update(operator: &Operator, target: &RawMut<'_>, args: &[Arg<'_>]) -> bool {
    on_host(args.iter().filter_map(Arg::raw))
        && cpu::map::direct::update(operator, target, args).is_some()
}

/// Overwrites `target` with `source`, which may overlap it. Says whether it was done.
#[inline]
pub(crate) fn copy(target: &RawMut<'_>, source: &Raw) -> bool {
    on_host([target, source]) && cpu::map::direct::copy(target, source).is_some()
}

/// A row-major copy.
#[inline]
pub(crate) fn duplicate(x: &Raw) -> Option<Raw> {
    if on_host([x]) { cpu::map::direct::duplicate(x) } else { None }
}

/// The pieces along `axis` of a new row-major array, which they fill.
pub(crate) fn join(
    pieces: &[Raw],
    dtype: DType,
    shape: &[usize],
    axis: usize,
) -> Result<Option<Raw>> {
    if on_host(pieces) { cpu::words::join(pieces, dtype, shape, axis) } else { Ok(None) }
}

/// A row-major array of `shape`, in which index `i` along the axis of `x` repeats until `ends[i]`.
pub(crate) fn repeat(x: &Raw, ends: &Raw, shape: &[usize], axis: usize) -> Result<Option<Raw>> {
    if on_host([x, ends]) { cpu::words::repeat(x, ends, shape, axis) } else { Ok(None) }
}

/// A byte for each eight elements along an axis, which are of one byte each, in an array of `shape`.
pub(crate) fn pack_bits(
    x: &Raw,
    axis: usize,
    shape: &[usize],
    is_little: bool,
) -> Result<Option<Raw>> {
    let applies = on_host([x]) && axis + 1 == x.ndim();
    applies.then(|| cpu::words::pack_bits(x, shape, is_little)).transpose()
}

/// Eight elements along an axis for each byte, in an array of `shape`.
pub(crate) fn unpack_bits(
    x: &Raw,
    axis: usize,
    shape: &[usize],
    is_little: bool,
) -> Result<Option<Raw>> {
    let applies = on_host([x]) && axis + 1 == x.ndim();
    applies.then(|| cpu::words::unpack_bits(x, shape, is_little)).transpose()
}

/// Writes one value wherever a bool array of the same shape is true. Says whether it was done.
pub(crate) fn fill_where(target: RawMut<'_>, mask: &Raw, value: &Raw) -> Result<bool> {
    match target.device() {
        Device::Cpu if on_host([mask, value]) && target.is_contiguous() => {
            cpu::select::fill_where(target, mask, value).map(|()| true)
        }
        Device::Cpu => Ok(false),
        Device::Cuda(_) => on_gpu!(cuda::select::fill_where(target, mask, value).map(|()| true)),
    }
}

/// Writes a vector's elements in turn wherever a bool array of the target's shape is true, if there
/// are as many. Says whether it was done.
pub(crate) fn place_where(target: RawMut<'_>, mask: &Raw, values: &Raw) -> Result<bool> {
    match target.device() {
        Device::Cpu if on_host([mask, values]) && target.is_contiguous() => {
            cpu::select::place_where(target, mask, values)
        }
        Device::Cpu => Ok(false),
        Device::Cuda(_) => on_gpu!(cuda::select::place_where(target, mask, values)),
    }
}

/// `x1 @ x2` for small vectors and matrices, with `x1` conjugated if asked. Nothing is checked
/// beforehand: operands that do not fit are declined.
#[inline]
pub(crate) fn small_product(x1: &Raw, x2: &Raw, conjugates: bool) -> Option<Raw> {
    if on_host([x1, x2]) { cpu::matmul::direct(x1, x2, conjugates) } else { None }
}

/// As [`matmul`](super::matmul) with the `rows` conjugated, and no copy of them.
pub(crate) fn conjugate_dots(rows: &Raw, columns: &Raw, dtype: DType) -> Result<Option<Raw>> {
    let steps = [last_two(rows.strides())[1], last_two(columns.strides())[0]];
    if on_host([rows, columns]) && steps == [1, 1] {
        return cpu::matmul::product(rows, columns, dtype, true).map(Some);
    }
    Ok(None)
}

/// As [`search`](super::search) for a few values, reading only what it visits of `x`, in the order
/// of the `sorter`. The dtypes may differ if they promote. An index out of bounds is declined.
pub(crate) fn search_few(
    x: &Raw,
    sorter: Option<&Raw>,
    values: &Raw,
    after_ties: bool,
) -> Result<Option<Raw>> {
    if on_host([x, values]) && on_host(sorter) {
        return cpu::sort::search_few(x, sorter, values, after_ties);
    }
    Ok(None)
}

/// As [`sort`](super::sort), but in order only at some `places`: ascending `int64` indices, either
/// one row of them or one for each row of `x`. Nothing before a place is greater than what is there.
pub(crate) fn partition(x: &Raw, places: &Raw) -> Result<Option<Raw>> {
    if on_host([x, places]) { cpu::sort::partition(x, places) } else { Ok(None) }
}

/// As [`argsort`](super::argsort) at the ascending `places`, and in any order between them.
pub(crate) fn argpartition(x: &Raw, places: &[i64], descending: bool) -> Result<Option<Raw>> {
    if on_host([x]) { cpu::sort::argpartition(x, places, descending) } else { Ok(None) }
}

fn has_host_floats(x: &Raw) -> bool {
    on_host([x]) && matches!(x.dtype(), DType::Float32 | DType::Float64) && x.size() > 0
}

/// The extreme elements along `axes` that are not NaN, or NaN where there is none.
pub(crate) fn extreme_number(x: &Raw, axes: &[usize], end: End) -> Result<Option<Raw>> {
    has_host_floats(x).then(|| cpu::reduce::extreme_number(x, axes, end)).transpose()
}

/// The `f64` variance along `axes` of the elements that are not NaN, in one pass.
pub(crate) fn variance_of_numbers(x: &Raw, axes: &[usize], correction: f64) -> Result<Option<Raw>> {
    has_host_floats(x).then(|| cpu::reduce::variance_of_numbers(x, axes, correction)).transpose()
}

/// The distinct elements of a vector, with no sorting.
pub(crate) fn distinct(x: &Raw, wanted: Wanted) -> Result<Option<Distinct>> {
    if on_host([x]) { cpu::sort::distinct(x, wanted) } else { Ok(None) }
}

/// For each bin between contiguous, ascending edges, the number of elements of the real vector `x`
/// in it, or the sum of their weights in order. Only the last bin has its upper edge.
pub(crate) fn histogram(x: &Raw, edges: &Raw, weights: Option<&Raw>) -> Result<Option<Raw>> {
    let are_doubles = [edges].into_iter().chain(weights).all(|x| x.dtype() == DType::Float64);
    if on_host([x, edges]) && on_host(weights) && are_doubles {
        return cpu::sampled::histogram(x, edges, weights).map(Some);
    }
    Ok(None)
}

/// For each of `len` labels its count in a vector that has no others, or the sum of its weights in
/// order.
pub(crate) fn tally(labels: &Raw, len: usize, weights: Option<&Raw>) -> Result<Option<Raw>> {
    if on_host([labels]) && weights.is_none_or(|x| on_host([x]) && x.dtype() == DType::Float64) {
        return cpu::sampled::tally(labels, len, weights).map(Some);
    }
    Ok(None)
}

/// The lines through contiguous `values` at ascending `places`, at `x`; or one of the `ends` beyond
/// them. `x` and the places are `float64`.
pub(crate) fn interpolate(
    x: &Raw,
    places: &Raw,
    values: &Raw,
    ends: &[Raw; 2],
) -> Result<Option<Raw>> {
    if on_host([x, places, values]) && values.dtype() == DType::Float64 {
        return cpu::sampled::interpolate(x, places, values, ends).map(Some);
    }
    Ok(None)
}

/// The `wanted` elements of the full convolution of two contiguous vectors. Both are `int64`, or
/// have one floating dtype of at least single precision.
pub(crate) fn convolve(signal: &Raw, taps: &Raw, wanted: Range<usize>) -> Result<Option<Raw>> {
    if on_host([signal, taps]) { cpu::sampled::convolve(signal, taps, wanted) } else { Ok(None) }
}
