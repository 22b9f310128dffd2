//! The meaning of axes and indices, and cases for them.

use crate::conformance::references::prelude::*;

/// One of `count` places, counted from the end if negative.
fn place(index: i128, count: usize) -> Option<usize> {
    let count = count as i128;
    (-count..count)
        .contains(&index)
        .then(|| (if index < 0 { index + count } else { index }) as usize)
}

/// The standard does not ask for bounds checks.
pub(crate) fn index(index: Scalar, length: usize) -> Result<usize, Expected> {
    place(index.int(), length).ok_or_else(our_error)
}

/// Each element as an [`index`], in row-major order.
pub(crate) fn indices(given: &HostArray, length: usize) -> Result<Vec<usize>, Expected> {
    given.iter().map(|each| index(each, length)).collect()
}

pub(crate) fn one(axis: i64, ndim: usize) -> Result<usize, Expected> {
    place(axis.into(), ndim).ok_or(Expected::Refusal)
}

/// The distinct axes in an integer or a tuple; all of them if there is neither.
pub(crate) fn several(value: Option<&Value>, ndim: usize) -> Result<Vec<usize>, Expected> {
    let Some(value) = value else { return Ok((0..ndim).collect()) };
    let axes: Vec<usize> =
        value.ints().into_iter().map(|each| one(each, ndim)).collect::<Result<_, _>>()?;
    let repeats = (0..axes.len()).any(|i| axes[..i].contains(&axes[i]));
    if repeats { Err(our_error()) } else { Ok(axes) }
}

/// The `axis` of a function that lets only a vector go without one.
pub(crate) fn required(call: &Call) -> Result<usize, Expected> {
    match (integer(call, "axis"), call.array(0).ndim()) {
        (_, 0) => Err(Expected::Open),
        (None, 1) => Ok(0),
        (None, _) => Err(our_error()),
        (Some(given), ndim) => one(given, ndim),
    }
}

/// Distinct axes counted from the start, unless one is repeated or out of range.
pub(crate) fn resolved(axes: &[i64], ndim: usize) -> Option<Vec<usize>> {
    several(Some(&axes.into()), ndim).ok()
}

/// Each axis of an array, alternately counted from the start and from the end.
pub(crate) fn each_axis(x: &HostArray) -> impl Iterator<Item = (usize, i64)> + use<> {
    let ndim = x.ndim();
    (0..ndim).map(move |axis| (axis, axis as i64 - (axis % 2 * ndim) as i64))
}

/// Every `axis` of a three-dimensional array, and the nearest two that are out of range.
pub(crate) fn every_axis(g: &mut Cases, call: &Call) {
    (-4..4).for_each(|axis| g.push(call.clone().kw("axis", axis)));
}
