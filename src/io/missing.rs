//! Turning missing values into NaN.

use crate::dtype::{DType, Element, with_element};
use crate::error::{Result, bail};
use crate::storage::Raw;

/// Whether `float64` has this very integer.
pub(super) fn is_exact_as_float(integer: i128) -> bool {
    integer.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS || integer as f64 as i128 == integer
}

/// Puts NaN into row-major floats wherever the mask is true.
pub(super) fn blank<T: Element + num_traits::Float>(values: &mut [T], mask: &Raw) {
    for (value, &is_missing) in values.iter_mut().zip(mask.elements()) {
        *value = if is_missing { T::nan() } else { *value };
    }
}

/// Row-major integers as `float64` with NaN for the missing ones, unless that would round any.
pub(super) fn to_floats(integers: &Raw, mask: &Raw) -> Result<Raw> {
    fn first_inexact<T: Element + Into<i128>>(integers: &Raw, mask: &Raw) -> Option<i128> {
        let pairs = integers.elements::<T>().iter().zip(mask.elements::<bool>());
        let mut present = pairs.filter(|(_, is_missing)| !**is_missing).map(|(&n, _)| n.into());
        present.find(|&integer| !is_exact_as_float(integer))
    }
    if integers.dtype().size() == 8
        && let Some(integer) = with_element!(
            integers.dtype(), [Int64 UInt64], T => first_inexact::<T>(integers, mask)
        )
    {
        bail!(
            Value,
            "some values are missing, and float64, which has NaN for them, would round {integer}; \
             use load_masked"
        );
    }
    let mut floats = integers.contiguous_as(DType::Float64)?;
    blank::<f64>(floats.elements_mut(), mask);
    Ok(floats)
}
