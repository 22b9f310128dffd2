//! The range and precision of each dtype.

use num_traits::Float;

use super::casting::HasDType;
use crate::dtype::{Class, DType, with_element};
use crate::error::{Result, bail, named};

/// The limits of a real floating dtype. See [`finfo`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FloatInfo {
    /// The size of one number in bits.
    pub bits: u32,
    /// The gap between 1 and the next number.
    pub eps: f64,
    /// The greatest finite number.
    pub max: f64,
    /// The least finite number, which is `-max`.
    pub min: f64,
    /// The least positive number with full precision.
    pub smallest_normal: f64,
    /// The real dtype that these limits describe.
    pub dtype: DType,
}

/// The limits of an integer dtype. See [`iinfo`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IntInfo {
    /// The size of one number in bits.
    pub bits: u32,
    /// The greatest number.
    pub max: i128,
    /// The least number.
    pub min: i128,
    /// The dtype that these limits describe.
    pub dtype: DType,
}

/// The limits of a floating dtype, or of each part of a complex one.
///
/// ```
/// # use xparray::{self as xp, DType};
/// assert_eq!(xp::finfo(DType::Complex64)?.eps, f64::from(f32::EPSILON));
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The dtype must be floating.
pub fn finfo(dtype: impl HasDType) -> Result<FloatInfo> {
    let dtype = dtype.into_dtype();
    named("finfo", || float_info(dtype))
}

fn float_info(dtype: DType) -> Result<FloatInfo> {
    if !Class::Floating.contains(dtype) {
        bail!(DType, "takes a floating dtype, not {dtype}");
    }
    let dtype = dtype.real();
    let [eps, max, smallest_normal] = with_element!(dtype, [Float16 BFloat16 Float32 Float64], T => {
        [T::epsilon(), T::max_value(), T::min_positive_value()].map(f64::from)
    });
    Ok(FloatInfo { bits: 8 * dtype.size() as u32, eps, max, min: -max, smallest_normal, dtype })
}

/// The limits of an integer dtype.
///
/// ```
/// # use xparray::{self as xp, array};
/// assert_eq!(xp::iinfo(&array![1i8])?.min, -128);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The dtype must be an integer one.
pub fn iinfo(dtype: impl HasDType) -> Result<IntInfo> {
    let dtype = dtype.into_dtype();
    named("iinfo", || match dtype.integer_range() {
        Some((min, max)) => Ok(IntInfo { bits: 8 * dtype.size() as u32, max, min, dtype }),
        None => bail!(DType, "takes an integer dtype, not {dtype}"),
    })
}

crate::ops::signature::functions! {
    chapter data_type;

    /// The limits of a floating dtype, or of the parts of a complex one.
    fn finfo(r#type: HasDType, /) -> FloatInfo(
        bits: i64, eps: f64, max: f64, min: f64, smallest_normal: f64, dtype: DType
    ) {
        let xp::FloatInfo { bits, eps, max, min, smallest_normal, dtype, .. } = xp::finfo(r#type)?;
        Ok((bits, eps, max, min, smallest_normal, dtype))
    }

    /// The limits of an integer dtype.
    fn iinfo(r#type: HasDType, /) -> IntInfo(bits: i64, max: i128, min: i128, dtype: DType) {
        xp::iinfo(r#type).map(|info| (info.bits, info.max, info.min, info.dtype))
    }
}
