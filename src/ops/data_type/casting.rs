//! Casts and promotion with dtypes as values.

use crate::array::{Array, DynArray, View, ViewMut, raw_of};
use crate::dtype::{DType, ElementType, Scalar, Sealed};
use crate::error::{Result, bail, named};
use crate::ops::ArrayLike;
use crate::ops::creation::CopyOptions;
use crate::ops::creation::convert::moved;
use crate::storage::memory::try_push;

/// A [`DType`], or a borrowed array or view, which stands for its dtype.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a dtype or a borrowed array",
    note = "for an element type, write `T::DTYPE`"
)]
pub trait HasDType: Sealed {
    #[doc(hidden)]
    fn into_dtype(self) -> DType;
}

impl HasDType for DType {
    fn into_dtype(self) -> DType {
        self
    }
}

/// One argument of [`result_type`]. Dtypes, borrowed arrays and scalars convert to it.
#[derive(Clone, Copy, Debug)]
pub struct DTypeOrScalar(Entry);

#[derive(Clone, Copy, Debug)]
enum Entry {
    DType(DType),
    Scalar(Scalar),
}

impl From<DType> for DTypeOrScalar {
    fn from(dtype: DType) -> Self {
        DTypeOrScalar(Entry::DType(dtype))
    }
}

impl<S: Into<Scalar>> From<S> for DTypeOrScalar {
    fn from(scalar: S) -> Self {
        DTypeOrScalar(Entry::Scalar(scalar.into()))
    }
}

macro_rules! arrays {
    ($($type:ty),*) => {$(
        impl<T> Sealed for &$type {}
        impl<T: ElementType> HasDType for &$type {
            fn into_dtype(self) -> DType {
                self.dtype()
            }
        }

        impl<T: ElementType> From<&$type> for DTypeOrScalar {
            fn from(array: &$type) -> Self {
                array.dtype().into()
            }
        }
    )*};
}
arrays!(Array<T>, View<'_, T>, ViewMut<'_, T>);

/// The elements cast to a dtype known at run time, as [`Array::astype`] casts them.
///
/// If the dtype is the array's own, the result shares its elements until either is written, unless
/// [`copy(true)`](crate::copy) asks for new ones at once.
///
/// ```
/// # use xparray::{self as xp, DType, array};
/// assert_eq!(xp::astype(array![1.9, -1.9], DType::Int8, ..)?, array![1i8, -1].into_dyn());
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// A complex array does not cast to a real dtype other than `bool`.
pub fn astype<T>(
    x: impl ArrayLike<T>,
    dtype: DType,
    options: impl Into<CopyOptions>,
) -> Result<DynArray> {
    let CopyOptions { copy, device } = options.into();
    Array::produce("astype", || {
        let x = raw_of(x)?;
        let must_copy =
            copy == Some(true) && x.dtype() == dtype && device.is_none_or(|to| to == x.device());
        moved(if must_copy { x.copy_as(dtype) } else { x.cast(dtype) }?, device)
    })
}

/// Whether promoting `from` with `to` gives `to`, so that no value is lost.
///
/// ```
/// # use xparray::{self as xp, DType};
/// assert!(xp::can_cast(DType::UInt8, DType::Int16));
/// assert!(!xp::can_cast(DType::Int8, DType::Float64));
/// ```
pub fn can_cast(from: impl HasDType, to: DType) -> bool {
    from.into_dtype().promotes_to(to)
}

/// The dtype to which dtypes, arrays and scalars promote. Only the kind of a scalar counts.
///
/// ```
/// use xparray::{self as xp, Complex, DType, DTypeOrScalar};
///
/// assert_eq!(xp::result_type([DType::Int8, DType::UInt8])?, DType::Int16);
/// let mixed: [DTypeOrScalar; 2] = [DType::Float32.into(), Complex::new(0.0, 1.0).into()];
/// assert_eq!(xp::result_type(mixed)?, DType::Complex64);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// At least one must be a dtype or an array, and the standard must define their promotion.
pub fn result_type(
    arrays_and_dtypes: impl IntoIterator<Item: Into<DTypeOrScalar>>,
) -> Result<DType> {
    named("result_type", || {
        let (mut dtypes, mut scalars) = (Vec::new(), Vec::new());
        for entry in arrays_and_dtypes {
            match entry.into().0 {
                Entry::DType(dtype) => try_push(&mut dtypes, dtype)?,
                Entry::Scalar(scalar) => try_push(&mut scalars, scalar)?,
            }
        }
        let Some(&first) = dtypes.first() else {
            bail!(DType, "needs at least one array or dtype")
        };
        let common = dtypes.into_iter().try_fold(first, DType::promote)?;
        scalars.into_iter().try_fold(common, DType::promote_scalar)
    })
}

crate::ops::signature::functions! {
    chapter data_type;

    /// The values of x cast to dtype. Without copy, an array of that dtype is returned itself.
    fn astype(
        x: Array, dtype: DType, /, *, copy: bool = True, device: Option<Device> = None,
    ) -> Array {
        xp::astype(x, dtype, xp::copy(copy).device(device))
    }

    /// Whether the promotion rules lead from the first dtype to the second.
    fn can_cast(from_: HasDType, to: DType, /) -> Bool { Ok(xp::can_cast(from_, to)) }

    /// The dtype that these arrays, dtypes and numbers promote to.
    #[work(0)]
    fn result_type(arrays_and_dtypes: Variadic<Either<Inexact, HasDType>>) -> DType {
        if arrays_and_dtypes.clone().all(|item| matches!(item, Either::First(_))) {
            // SciPy catches this kind, which NumPy and array-api-strict raise.
            bail!(Value, "needs at least one array or dtype");
        }
        xp::result_type(arrays_and_dtypes.map(|item| match item {
            Either::First(number) => xp::DTypeOrScalar::from(number),
            Either::Second(dtype) => dtype.into(),
        }))
    }
}
