//! Arrays with one value throughout.

use super::options::{Creation, Keywords, keywords};
use crate::array::arguments::IntList;
use crate::array::{Array, Ints};
use crate::backend;
use crate::dtype::{Class, DType, Dyn, Element, ElementType, Scalar, with_element};
use crate::error::{Result, bail};
use crate::ops::ArrayLike;
use crate::program::operand::Arg;
use crate::storage::{Device, Raw};

/// A value that makes an array of `T` when no dtype is given.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an element type or a `Scalar`",
    note = "arrays hold bool, fixed-width integers, floats and `Complex`; for `usize` use `i64`"
)]
pub trait FillValue<T>: Into<Scalar> {}
impl<T: Element> FillValue<T> for T {}
impl FillValue<Dyn> for Scalar {}

/// The integer that a float stands for, on its way into an array of `dtype`.
pub(super) fn whole_number(value: f64, dtype: DType) -> Result<i128> {
    if value.fract() != 0.0 {
        bail!(Value, "an array of {dtype} cannot hold {value:?}");
    }
    if value.abs() >= i128::MAX as f64 {
        bail!(Overflow, "the scalar {value:?} is outside the range of {dtype}");
    }
    Ok(value as i128)
}

/// A zero-dimensional array. An integer dtype must hold the value exactly.
pub(super) fn scalar_as(value: Scalar, dtype: DType) -> Result<Raw> {
    let value = match value {
        Scalar::Real(value) if Class::Integer.contains(dtype) => {
            Scalar::Int(whole_number(value, dtype)?)
        }
        other => other,
    };
    with_element!(dtype, T => Ok(Raw::from_element(value.cast::<T>()?)))
}

#[derive(Clone, Copy)]
enum Fill {
    Anything,
    Value(Scalar),
}

const ZERO: Fill = Fill::Value(Scalar::Int(0));
const ONE: Fill = Fill::Value(Scalar::Int(1));

fn filled(device: Device, shape: &[usize], fill: Fill, dtype: DType) -> Result<Raw> {
    match fill {
        Fill::Anything => backend::unfilled(device, dtype, shape),
        Fill::Value(value) => backend::full(device, &scalar_as(value, dtype)?, shape),
    }
}

fn shaped(shape: IntList, fill: Fill, Keywords { dtype, device, .. }: Keywords) -> Result<Raw> {
    filled(device.unwrap_or_default(), &shape.to_shape()?, fill, dtype.unwrap_or(DType::Float64))
}

/// An expression is not evaluated: only its shape, dtype and device matter.
fn like(model: Arg<'_>, fill: Fill, Keywords { dtype, device, .. }: Keywords) -> Result<Raw> {
    let (own_dtype, shape) = model.describe()?.expect("an array-like operand is no scalar");
    filled(device.or(model.device()).unwrap_or_default(), shape, fill, dtype.unwrap_or(own_dtype))
}

/// An array of zeros.
///
/// ```
/// use xparray::{self as xp, Array, DType, array};
///
/// assert_eq!(xp::zeros::<f32>([1, 2], ..)?, array![[0.0, 0.0]]);
/// let counts: Array<u8> = xp::zeros(3, ..)?;
/// assert_eq!(xp::zeros([2, 3], DType::Int8)?.dtype(), DType::Int8);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// No length may be negative, and the array must fit in memory.
pub fn zeros<T: ElementType>(
    shape: impl Ints,
    options: impl Creation<T, Element = T>,
) -> Result<Array<T>> {
    Array::produce("zeros", || shaped(shape.into_ints(), ZERO, keywords(options)))
}

/// An array of ones.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::ones::<bool>(2, ..)?, array![true, true]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// No length may be negative, and the array must fit in memory.
pub fn ones<T: ElementType>(
    shape: impl Ints,
    options: impl Creation<T, Element = T>,
) -> Result<Array<T>> {
    Array::produce("ones", || shaped(shape.into_ints(), ONE, keywords(options)))
}

/// An array of valid but arbitrary values, which may be those of an array dropped earlier.
///
/// ```
/// # use xparray as xp;
/// assert_eq!(xp::empty::<f64>([2, 3], ..)?.shape(), [2, 3]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// No length may be negative, and the array must fit in memory.
pub fn empty<T: ElementType>(
    shape: impl Ints,
    options: impl Creation<T, Element = T>,
) -> Result<Array<T>> {
    Array::produce("empty", || shaped(shape.into_ints(), Fill::Anything, keywords(options)))
}

/// An array with `fill_value` throughout, by default of that value's type.
///
/// A [`Scalar`] gives a [`DynArray`](crate::DynArray) of the default dtype for its kind.
///
/// ```
/// # use xparray::{self as xp, DType, array};
/// assert_eq!(xp::full(2, 7u8, ..)?, array![7, 7]);
/// assert_eq!(xp::full(2, 7, DType::Float32)?.dtype(), DType::Float32);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// An integer dtype must hold the value exactly, and a real one takes no complex value.
pub fn full<D, O: Creation<D>>(
    shape: impl Ints,
    fill_value: impl FillValue<D>,
    options: O,
) -> Result<Array<O::Element>> {
    let value = fill_value.into();
    let mut keywords = keywords(options);
    keywords.dtype.get_or_insert(value.default_dtype());
    Array::produce("full", || shaped(shape.into_ints(), Fill::Value(value), keywords))
}

/// Zeros in the shape of `x`, and by default in its dtype.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::zeros_like(array![4, 5], ..)?, array![0, 0]);
/// assert_eq!(xp::zeros_like(array![4, 5], xp::dtype::<bool>())?, array![false, false]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn zeros_like<T, O: Creation<T>>(
    x: impl ArrayLike<T>,
    options: O,
) -> Result<Array<O::Element>> {
    Array::produce("zeros_like", || like(x.into_arg(), ZERO, keywords(options)))
}

/// Ones in the shape of `x`, and by default in its dtype.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::ones_like(array![4, 5], ..)?, array![1, 1]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn ones_like<T, O: Creation<T>>(x: impl ArrayLike<T>, options: O) -> Result<Array<O::Element>> {
    Array::produce("ones_like", || like(x.into_arg(), ONE, keywords(options)))
}

/// Valid but arbitrary values in the shape of `x`, and by default in its dtype.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::empty_like(array![[4, 5]], ..)?.shape(), [1, 2]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn empty_like<T, O: Creation<T>>(
    x: impl ArrayLike<T>,
    options: O,
) -> Result<Array<O::Element>> {
    Array::produce("empty_like", || like(x.into_arg(), Fill::Anything, keywords(options)))
}

/// `fill_value` in the shape of `x`, and by default in its dtype.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::full_like(array![4.0f32, 5.0], 0.5, ..)?, array![0.5, 0.5]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// An integer dtype must hold the value exactly, and a real one takes no complex value.
pub fn full_like<T, O: Creation<T>>(
    x: impl ArrayLike<T>,
    fill_value: impl Into<Scalar>,
    options: O,
) -> Result<Array<O::Element>> {
    let fill = Fill::Value(fill_value.into());
    Array::produce("full_like", || like(x.into_arg(), fill, keywords(options)))
}

crate::ops::signature::functions! {
    chapter creation;

    /// An array of arbitrary values.
    #[work(shape.product())]
    fn empty(shape: Ints, *, dtype: Option<DType> = None, device: Option<Device> = None) -> Array {
        xp::empty(shape, xp::dtype_of(dtype).device(device))
    }

    /// An array of arbitrary values with the shape of x.
    fn empty_like(
        x: Like, /, *, dtype: Option<DType> = None, device: Option<Device> = None,
    ) -> Array {
        xp::empty_like(x, xp::dtype_of(dtype).device(device))
    }

    /// An array of ones.
    #[work(shape.product())]
    fn ones(shape: Ints, *, dtype: Option<DType> = None, device: Option<Device> = None) -> Array {
        xp::ones(shape, xp::dtype_of(dtype).device(device))
    }

    /// An array of ones with the shape of x.
    fn ones_like(
        x: Like, /, *, dtype: Option<DType> = None, device: Option<Device> = None,
    ) -> Array {
        xp::ones_like(x, xp::dtype_of(dtype).device(device))
    }

    /// An array of zeros.
    #[work(shape.product())]
    fn zeros(shape: Ints, *, dtype: Option<DType> = None, device: Option<Device> = None) -> Array {
        xp::zeros(shape, xp::dtype_of(dtype).device(device))
    }

    /// An array of zeros with the shape of x.
    fn zeros_like(
        x: Like, /, *, dtype: Option<DType> = None, device: Option<Device> = None,
    ) -> Array {
        xp::zeros_like(x, xp::dtype_of(dtype).device(device))
    }

    /// An array whose elements are all fill_value.
    #[work(shape.product())]
    fn full(
        shape: Ints, fill_value: Number, *,
        dtype: Option<DType> = None, device: Option<Device> = None,
    ) -> Array {
        xp::full(shape, fill_value, xp::dtype_of(dtype).device(device))
    }

    /// An array with the shape of x whose elements are all fill_value.
    fn full_like(
        x: Like, /, fill_value: Number, *,
        dtype: Option<DType> = None, device: Option<Device> = None,
    ) -> Array {
        xp::full_like(x, fill_value, xp::dtype_of(dtype).device(device))
    }
}
