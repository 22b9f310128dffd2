//! Giving elements another shape.

use crate::array::arguments::IntList;
use crate::array::{Array, Ints, raw_of};
use crate::dtype::{DType, ElementType};
use crate::error::{Result, Tuple, bail, named};
use crate::ops::ArrayLike;
use crate::ops::creation::CopyOptions;
use crate::ops::creation::convert::{copy_before_moving, moved};
use crate::storage::memory::try_collect;
use crate::storage::{Device, Dims, Raw, layout};

/// The same elements, in row-major order, in another shape. One length may be -1, for the rest.
///
/// The elements are shared if their layout allows; [`copy`](crate::copy) can insist either way.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::reshape(array![1, 2, 3, 4], [2, -1], ..)?, array![[1, 2], [3, 4]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The shape must hold just as many elements, and `copy(false)` refuses a layout that takes a copy.
pub fn reshape<T: ElementType>(
    x: impl ArrayLike<T>,
    shape: impl Ints,
    options: impl Into<CopyOptions>,
) -> Result<Array<T>> {
    Array::produce("reshape", || reshape_raw(&raw_of(x)?, &shape.into_ints(), options.into()))
}

fn reshape_raw(
    x: &Raw,
    lengths: &IntList,
    CopyOptions { copy, device }: CopyOptions,
) -> Result<Raw> {
    let shape = infer_shape(x, lengths)?;
    let reshaped = match copy_before_moving(x.device(), device, copy)? {
        None => x.reshaped(&shape),
        Some(true) => x.copy_as(x.dtype())?.reshaped(&shape),
        Some(false) => match x.reshaped_view(&shape)? {
            Some(view) if !view.is_borrowed() => Ok(view),
            _ => bail!(Layout, "giving these elements shape {} takes a copy", Tuple(&shape)),
        },
    };
    moved(reshaped?, device)
}

fn infer_shape(x: &Raw, lengths: &IntList) -> Result<Dims> {
    let open = lengths.iter().position(|&len| len == -1);
    if open != lengths.iter().rposition(|&len| len == -1) {
        bail!(Shape, "shape {} has more than one length of -1", Tuple(lengths));
    }
    if lengths.iter().any(|&len| len < -1) {
        bail!(Shape, "shape {} has a negative length", Tuple(lengths));
    }
    let known = lengths.iter().fold(1, |size: u128, len| size.saturating_mul(len.unsigned_abs()));
    let size = x.size() as u128;
    if if open.is_some() { known == 0 || !size.is_multiple_of(known) } else { known != size } {
        bail!(Shape, "an array of shape {} cannot take shape {}", Tuple(x.shape()), Tuple(lengths));
    }
    let length = |&len: &i128| match usize::try_from(len) {
        Ok(len) => Ok(len),
        Err(_) if len == -1 => Ok((size / known) as usize),
        Err(_) => bail!(Shape, "the size of shape {} overflows", Tuple(lengths)),
    };
    lengths.iter().map(length).collect()
}

/// The array stretched to `shape`, without copying.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::broadcast_to(array![1, 2], [2, 2])?, array![[1, 2], [1, 2]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// Counting from the last, each of the array's lengths must be 1 or that of `shape`.
pub fn broadcast_to<T: ElementType>(x: impl ArrayLike<T>, shape: impl Ints) -> Result<Array<T>> {
    Array::produce("broadcast_to", || stretch(raw_of(x)?, &shape.into_ints().to_shape()?))
}

/// A view's elements are copied before they are stretched, not after.
fn stretch(x: Raw, shape: &[usize]) -> Result<Raw> {
    x.into_owned()?.broadcast_to(shape)
}

/// The arrays, each stretched to their common shape, without copying.
///
/// ```
/// # use xparray::{self as xp, array};
/// let both = xp::broadcast_arrays([array![1, 2], array![[7], [8]]])?;
/// assert_eq!(both, [array![[1, 2], [1, 2]], array![[7, 7], [8, 8]]]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The shapes must broadcast.
pub fn broadcast_arrays<T: ElementType>(
    arrays: impl IntoIterator<Item: ArrayLike<T>>,
) -> Result<Vec<Array<T>>> {
    named("broadcast_arrays", || {
        let arrays = try_collect(arrays.into_iter().map(raw_of))?;
        Device::common(arrays.iter().map(Raw::device))?;
        let shape = layout::broadcast_shapes(arrays.iter().map(Raw::shape))?;
        try_collect(arrays.into_iter().map(|x| Array::adopt(stretch(x, &shape)?)))
    })
}

/// The shape to which arrays of these shapes broadcast.
///
/// ```
/// # use xparray as xp;
/// assert_eq!(xp::broadcast_shapes([vec![4, 1], vec![3]])?, [4, 3]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The shapes must broadcast, to one that an array can have.
pub fn broadcast_shapes(shapes: impl IntoIterator<Item: Ints>) -> Result<Vec<usize>> {
    named("broadcast_shapes", || {
        let shapes = try_collect(shapes.into_iter().map(|shape| shape.into_ints().to_shape()))?;
        let common = layout::broadcast_shapes(shapes.iter().map(Dims::as_slice))?;
        layout::checked_size(&common, DType::Bool)?;
        Ok(common.into_vec())
    })
}

crate::ops::signature::functions! {
    chapter manipulation;

    /// Read-only views of the arrays, each stretched to the shape that they all broadcast to.
    fn broadcast_arrays(arrays: Variadic<Array>) -> ReadOnlyViews { xp::broadcast_arrays(arrays) }

    /// The shape that these shapes broadcast to.
    fn broadcast_shapes(shapes: Variadic<Ints>) -> Shape { xp::broadcast_shapes(shapes) }

    /// A read-only view of x, stretched to a shape.
    fn broadcast_to(x: Array, /, shape: Ints) -> ReadOnlyView { xp::broadcast_to(x, shape) }

    /// The elements of x, in row-major order, in another shape. One length may be -1.
    ///
    /// The result is a view where the strides allow, unless copy is true.
    fn reshape(x: Array, /, shape: Ints, *, copy: Option<bool> = None) -> ViewOrCopy {
        xp::reshape(x, shape, xp::copy(copy))
    }
}
