//! The keywords of functions that make an array: `dtype`, `device`, `copy`, `k` and `endpoint`.

use std::marker::PhantomData;
use std::ops::RangeFull;

use crate::array::Int;
use crate::array::arguments::wide;
use crate::dtype::{DType, Dyn, Element, ElementType, Sealed};
use crate::storage::Device;

/// Every keyword of every creation function. `None` is the function's default.
#[derive(Clone, Copy, Debug, Default)]
pub struct Keywords {
    pub(crate) dtype: Option<DType>,
    /// By default that of an operand, if there is one.
    pub(crate) device: Option<Device>,
    pub(crate) copy: Option<bool>,
    pub(super) k: i128,
    pub(crate) endpoint: Option<bool>,
}

/// Only the keywords that all creation functions take.
#[derive(Clone, Copy, Debug)]
pub enum Common {}

/// The keywords of `eye`.
#[derive(Clone, Copy, Debug)]
pub enum ForEye {}

/// The keywords of `linspace`, and of a generator's `integers`.
#[derive(Clone, Copy, Debug)]
pub enum ForLinspace {}

/// The keywords of `asarray`.
#[derive(Clone, Copy, Debug)]
pub enum ForAsarray {}

/// No element type has been chosen.
#[derive(Clone, Copy, Debug)]
pub enum Inferred {}

/// An element type, or [`Inferred`], which gives way to `D`.
pub trait Choice<D>: Sealed {
    /// The element type that holds.
    type Element: ElementType;
}

impl Sealed for Inferred {}

impl<D: ElementType> Choice<D> for Inferred {
    type Element = D;
}

impl<T: ElementType, D> Choice<D> for T {
    type Element = T;
}

/// The options of a function that makes an array, whose element type would otherwise be `D`.
///
/// | Write | The result holds |
/// | --- | --- |
/// | `..`, or a [`Device`] | `D` |
/// | [`xp::dtype::<T>()`](dtype()) | `T` |
/// | a [`DType`] or `Option<DType>` | that dtype, or the default, in a [`DynArray`](crate::DynArray) |
///
/// [`CreationOptions`] combines keywords. `K` keeps each keyword to the function that takes it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the options of this function",
    note = "write `..` for the defaults, `xp::dtype::<T>()`, or a `DType`"
)]
pub trait Creation<D, K = Common>: Sized {
    /// The element type of the result.
    type Element: ElementType;
    #[doc(hidden)]
    fn into_keywords(self) -> Keywords;
}

/// The keywords, with the dtype filled in if the result's type fixes it.
pub(crate) fn keywords<D, K, O: Creation<D, K>>(options: O) -> Keywords {
    let given = options.into_keywords();
    Keywords { dtype: O::Element::STATIC_DTYPE.or(given.dtype), ..given }
}

impl<D: ElementType, K> Creation<D, K> for RangeFull {
    type Element = D;
    fn into_keywords(self) -> Keywords {
        Keywords::default()
    }
}

impl<D: ElementType, K> Creation<D, K> for Device {
    type Element = D;
    fn into_keywords(self) -> Keywords {
        CreationOptions::<Inferred>::new(Keywords::default()).device(self).0
    }
}

impl<D, K> Creation<D, K> for DType {
    type Element = Dyn;
    fn into_keywords(self) -> Keywords {
        dtype_of(self).0
    }
}

impl<D, K> Creation<D, K> for Option<DType> {
    type Element = Dyn;
    fn into_keywords(self) -> Keywords {
        dtype_of(self).0
    }
}

impl<T: Choice<D>, D, K> Creation<D, K> for CreationOptions<T> {
    type Element = T::Element;
    fn into_keywords(self) -> Keywords {
        self.0
    }
}

macro_rules! own_keywords {
    ($($function:ty),*) => {$(
        impl<T: Choice<D>, D> Creation<D, $function> for CreationOptions<T, $function> {
            type Element = T::Element;
            fn into_keywords(self) -> Keywords {
                self.0
            }
        }
    )*};
}
own_keywords!(ForEye, ForLinspace, ForAsarray);

impl<D: ElementType> Creation<D, ForAsarray> for CopyOptions {
    type Element = D;
    fn into_keywords(self) -> Keywords {
        Keywords { copy: self.copy, device: self.device, ..Keywords::default() }
    }
}

/// Keywords for a function that makes an array of `T`. Start with [`dtype()`] or [`dtype_of`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct CreationOptions<T, K = Common>(Keywords, PhantomData<(T, K)>);

impl<T, K> CreationOptions<T, K> {
    fn new(keywords: Keywords) -> Self {
        CreationOptions(keywords, PhantomData)
    }

    /// Where the array will live.
    ///
    /// ```
    /// # use xparray::{self as xp, Device};
    /// assert_eq!(xp::ones(2, xp::dtype::<u8>().device(Device::Cpu))?.device(), Device::Cpu);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn device(self, device: impl Into<Option<Device>>) -> Self {
        CreationOptions::new(Keywords { device: device.into(), ..self.0 })
    }
}

impl<T> CreationOptions<T> {
    /// Adds the keyword [`k`].
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::eye(2, xp::dtype::<u8>().k(-1))?, array![[0, 0], [1, 0]]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn k(self, k: impl Int) -> CreationOptions<T, ForEye> {
        CreationOptions::new(Keywords { k: wide(k), ..self.0 })
    }

    /// Adds the keyword [`endpoint`].
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert_eq!(xp::linspace(0, 1, 2, xp::dtype::<f32>().endpoint(false))?, array![0.0, 0.5]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn endpoint(self, endpoint: bool) -> CreationOptions<T, ForLinspace> {
        CreationOptions::new(Keywords { endpoint: Some(endpoint), ..self.0 })
    }

    /// Adds the keyword [`copy`].
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// assert!(xp::asarray(array![1u8], xp::dtype::<f32>().copy(false)).is_err());
    /// ```
    pub fn copy(self, copy: impl Into<Option<bool>>) -> CreationOptions<T, ForAsarray> {
        CreationOptions::new(Keywords { copy: copy.into(), ..self.0 })
    }
}

/// The `dtype` keyword of a creation function, as a type.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::arange(0, 3, 1, xp::dtype::<f32>())?, array![0.0, 1.0, 2.0]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn dtype<T: Element>() -> CreationOptions<T> {
    CreationOptions::new(Keywords::default())
}

/// The `dtype` keyword of a creation function, as a value to which more keywords can be added.
///
/// The result is a [`DynArray`](crate::DynArray). `None` stands for the function's default.
///
/// ```
/// # use xparray::{self as xp, DType};
/// assert_eq!(xp::eye(2, xp::dtype_of(DType::Int8).k(1))?.dtype(), DType::Int8);
/// assert_eq!(xp::eye(2, xp::dtype_of(None).k(1))?.dtype(), DType::Float64);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn dtype_of(dtype: impl Into<Option<DType>>) -> CreationOptions<Dyn> {
    CreationOptions::new(Keywords { dtype: dtype.into(), ..Keywords::default() })
}

/// The keyword of [`eye`](crate::eye) that picks a diagonal: above the main one if positive.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::eye::<i32>(2, xp::k(1))?, array![[0, 1], [0, 0]]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn k(k: impl Int) -> CreationOptions<Inferred, ForEye> {
    CreationOptions::new(Keywords::default()).k(k)
}

/// The keyword of [`linspace`](crate::linspace) that says whether `stop` is the last element.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::linspace(0.0, 1.0, 2, xp::endpoint(false))?, array![0.0, 0.5]);
/// # Ok::<(), xp::Error>(())
/// ```
pub fn endpoint(endpoint: bool) -> CreationOptions<Inferred, ForLinspace> {
    CreationOptions::new(Keywords::default()).endpoint(endpoint)
}

/// The options of [`reshape`](crate::reshape) and [`astype`](crate::astype): `..` or [`copy`].
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct CopyOptions {
    pub(crate) copy: Option<bool>,
    pub(crate) device: Option<Device>,
}

/// The `copy` keyword of [`asarray`](crate::asarray), [`astype`](crate::astype) and
/// [`reshape`](crate::reshape): `true` for always, `false` for never, `None` for when needed.
///
/// Arrays are values, so a write never shows through another array. Force a copy to let go of a
/// larger buffer or of foreign memory.
///
/// ```
/// # use xparray::{self as xp, array};
/// let transposed = array![[1, 2], [3, 4]].t()?;
/// assert!(xp::reshape(&transposed, -1, xp::copy(false)).is_err());
/// # Ok::<(), xp::Error>(())
/// ```
pub fn copy(copy: impl Into<Option<bool>>) -> CopyOptions {
    CopyOptions { copy: copy.into(), device: None }
}

impl CopyOptions {
    /// Where the array will live.
    ///
    /// ```
    /// # use xparray::{self as xp, DType, Device, array};
    /// let x = xp::astype(array![1], DType::Int8, xp::copy(true).device(Device::Cpu))?;
    /// assert_eq!(x.device(), Device::Cpu);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn device(self, device: impl Into<Option<Device>>) -> Self {
        CopyOptions { device: device.into(), ..self }
    }
}

impl From<RangeFull> for CopyOptions {
    fn from(_: RangeFull) -> Self {
        CopyOptions::default()
    }
}

impl From<Device> for CopyOptions {
    fn from(device: Device) -> Self {
        CopyOptions::default().device(device)
    }
}
