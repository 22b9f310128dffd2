//! Joining arrays.

use std::ops::RangeFull;

use crate::array::arguments::AxisList;
use crate::array::{Along, Array, Axes, Int, raw_of};
use crate::backend;
use crate::dtype::{DType, ElementType};
use crate::error::{Result, Tuple, bail};
use crate::ops::ArrayLike;
use crate::storage::memory::try_collect;
use crate::storage::{Device, Dims, Raw};

/// The options of [`concat()`]: an axis, `..` for axis 0, or `None` to flatten the arrays first.
#[derive(Clone, Debug)]
pub struct ConcatOptions(Option<AxisList>);

impl From<RangeFull> for ConcatOptions {
    fn from(default: RangeFull) -> Self {
        ConcatOptions(Some(default.into_axes()))
    }
}

impl From<Along> for ConcatOptions {
    fn from(axis: Along) -> Self {
        ConcatOptions(Some(axis.into_axes()))
    }
}

impl<I: Int> From<I> for ConcatOptions {
    fn from(axis: I) -> Self {
        ConcatOptions(Some(axis.into_axes()))
    }
}

// With one integer type, a bare `None` needs no annotation.
impl From<Option<i64>> for ConcatOptions {
    fn from(axis: Option<i64>) -> Self {
        ConcatOptions(axis.map(Axes::into_axes))
    }
}

/// The arrays one after another along an axis that they have.
///
/// [`DynArray`](crate::DynArray)s of different dtypes are promoted.
///
/// ```
/// # use xparray::{self as xp, array};
/// let (a, b) = (array![[1, 2]], array![[3, 4]]);
/// assert_eq!(xp::concat([&a, &b], ..)?, array![[1, 2], [3, 4]]);
/// assert_eq!(xp::concat([&a, &b], 1)?, array![[1, 2, 3, 4]]);
/// assert_eq!(xp::concat([&a, &b], None)?, array![1, 2, 3, 4]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// There must be at least one array, and their shapes may differ only along the axis.
pub fn concat<T: ElementType>(
    arrays: impl IntoIterator<Item: ArrayLike<T>>,
    axis: impl Into<ConcatOptions>,
) -> Result<Array<T>> {
    Array::produce("concat", || {
        concat_raw(&try_collect(arrays.into_iter().map(raw_of))?, axis.into())
    })
}

fn concat_raw(pieces: &[Raw], ConcatOptions(axis): ConcatOptions) -> Result<Raw> {
    let Some(axis) = axis else {
        let flat = try_collect(pieces.iter().map(|piece| piece.reshaped(&[piece.size()])))?;
        return concat_raw(&flat, (..).into());
    };
    let dtype = common_dtype(pieces)?;
    let model = pieces[0].shape();
    let axis = axis.single_or(0, model.len())?;
    let mut shape = Dims::from_slice(model);
    shape[axis] = 0;
    for own in pieces.iter().map(Raw::shape) {
        let agrees = |other: usize| other == axis || own[other] == model[other];
        if own.len() != model.len() || !(0..own.len()).all(agrees) {
            bail!(Shape, "shapes {} and {} differ outside axis {axis}", Tuple(model), Tuple(own));
        }
        let Some(len) = shape[axis].checked_add(own[axis]) else {
            bail!(Shape, "the total length of axis {axis} overflows");
        };
        shape[axis] = len;
    }
    join(pieces, dtype, &shape, axis)
}

/// The arrays one after another along a new axis, by default the first.
///
/// [`DynArray`](crate::DynArray)s of different dtypes are promoted.
///
/// ```
/// # use xparray::{self as xp, array};
/// let (a, b) = (array![1, 2], array![3, 4]);
/// assert_eq!(xp::stack([&a, &b], ..)?, array![[1, 2], [3, 4]]);
/// assert_eq!(xp::stack([&a, &b], -1)?, array![[1, 3], [2, 4]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// There must be at least one array, and all must have the same shape.
pub fn stack<T: ElementType>(
    arrays: impl IntoIterator<Item: ArrayLike<T>>,
    axis: impl Axes,
) -> Result<Array<T>> {
    Array::produce("stack", || {
        stack_raw(try_collect(arrays.into_iter().map(raw_of))?, &axis.into_axes())
    })
}

fn stack_raw(pieces: Vec<Raw>, axis: &AxisList) -> Result<Raw> {
    let dtype = common_dtype(&pieces)?;
    let mut shape = Dims::from_slice(pieces[0].shape());
    if let Some(odd) = pieces.iter().find(|piece| piece.shape() != &shape[..]) {
        bail!(Shape, "shapes {} and {} differ", Tuple(&shape), Tuple(odd.shape()));
    }
    let axis = axis.single_or(0, shape.len() + 1)?;
    shape.insert(axis, pieces.len());
    let pieces = try_collect(pieces.into_iter().map(|piece| piece.expanded(axis)))?;
    join(&pieces, dtype, &shape, axis)
}

fn common_dtype(pieces: &[Raw]) -> Result<DType> {
    let [first, others @ ..] = pieces else { bail!(Value, "needs at least one array") };
    others.iter().try_fold(first.dtype(), |common, piece| common.promote(piece.dtype()))
}

/// The pieces along `axis` of a new array, which they fill.
pub(super) fn join(pieces: &[Raw], dtype: DType, shape: &[usize], axis: usize) -> Result<Raw> {
    if let Some(joined) = backend::shortcut::join(pieces, dtype, shape, axis)? {
        return Ok(joined);
    }
    let mut out = backend::unfilled(Device::common(pieces.iter().map(Raw::device))?, dtype, shape)?;
    let mut start = 0;
    for piece in pieces {
        let range = start..start + piece.shape()[axis];
        start = range.end;
        out.make_mut()?.part(|all| Ok(all.narrowed(axis, range)))?.copy_from(piece)?;
    }
    Ok(out)
}

crate::ops::signature::functions! {
    chapter manipulation;

    /// Joins arrays along an axis that they have, or flattened if axis is None.
    fn concat(arrays: Sequence<Array>, /, *, axis: Option<i64> = 0) -> Array {
        xp::concat(arrays, axis)
    }

    /// Joins arrays of one shape along a new axis.
    fn stack(arrays: Sequence<Array>, /, *, axis: i64 = 0) -> Array { xp::stack(arrays, axis) }
}
