//! Whether two arrays are the same as a whole.

use std::ops::RangeFull;

use crate::array::{DynArray, raw_of};
use crate::dtype::{Class, ElementType};
use crate::error::{Result, named};
use crate::ops::ArrayLike;
use crate::ops::fetching::holds;
use crate::storage::Raw;
use crate::{self as xp, Complex};

/// The keyword of [`array_equal`]: `..`, or [`equal_nan`](super::equal_nan).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct EqualNan(pub(super) bool);

impl From<RangeFull> for EqualNan {
    fn from(_: RangeFull) -> Self {
        EqualNan(false)
    }
}

/// Whether two arrays have one shape and equal elements, whatever their dtypes.
///
/// Integers are compared with each other exactly, and with floats as `f64`.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert!(xp::array_equal(array![1, 2], array![1.0, 2.0], ..)?);
/// assert!(!xp::array_equal(array![1, 1], array![1], ..)?);
/// assert!(xp::array_equal(array![xp::NAN], array![xp::NAN], xp::equal_nan(true))?);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The arrays must be on one device.
pub fn array_equal<T: ElementType, U: ElementType>(
    a1: impl ArrayLike<T>,
    a2: impl ArrayLike<U>,
    equal_nan: impl Into<EqualNan>,
) -> Result<bool> {
    named("array_equal", || are_equal(raw_of(a1)?, raw_of(a2)?, equal_nan.into()))
}

fn are_equal(a: Raw, b: Raw, EqualNan(equal_nan): EqualNan) -> Result<bool> {
    a.device().require_same(b.device())?;
    if a.shape() != b.shape() {
        return Ok(false);
    }
    let dtypes = [a.dtype(), b.dtype()];
    let count = |class: Class| dtypes.iter().filter(|&&dtype| class.contains(dtype)).count();
    let (a, b) = (DynArray::adopt(a)?.lazy(), DynArray::adopt(b)?.lazy());
    holds(if dtypes[0].promote(dtypes[1]).is_ok() {
        match equal_nan && count(Class::Floating) == 2 {
            true => xp::equal(&a, &b) | (xp::isnan(a) & xp::isnan(b)),
            false => xp::equal(a, b),
        }
    } else if count(Class::Integer) == 2 {
        // One is signed and the other is `u64`. They agree only where the top bit is clear.
        xp::equal(a.astype::<i64>(), b.astype::<i64>()) & xp::greater_equal(a.astype::<i64>(), 0)
    } else if count(Class::ComplexFloating) > 0 {
        xp::equal(a.astype::<Complex<f64>>(), b.astype::<Complex<f64>>())
    } else {
        xp::equal(a.astype::<f64>(), b.astype::<f64>())
    })
}

crate::ops::signature::functions! {
    chapter extra;

    /// Whether two arrays have one shape and equal elements, whatever their dtypes.
    /// With equal_nan, NaN equals NaN.
    fn extra.array_equal(a1: Array, a2: Array, equal_nan: bool = False) -> Bool {
        xp::array_equal(a1, a2, xp::equal_nan(equal_nan))
    }
}
