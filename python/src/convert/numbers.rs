//! Python's numbers as the elements of an array.

use xparray::__private::try_collect;
use xparray::{self as xp, Complex, DType, DTypeKind, DynArray, Element, Scalar};

/// A float loses its fraction on the way to an integer dtype, which must still hold the rest.
pub fn cast_for(scalar: Scalar, dtype: Option<DType>) -> Scalar {
    match (scalar, dtype) {
        (Scalar::Real(value), Some(dtype)) if xp::isdtype(dtype, DTypeKind::Integral) => {
            Scalar::Real(value.trunc())
        }
        _ => scalar,
    }
}

/// The dtype of a number alone. These ascend as the kinds of number widen.
#[inline]
pub fn default_dtype(scalar: Scalar) -> DType {
    match scalar {
        Scalar::Bool(_) => DType::Bool,
        Scalar::Int(_) => DType::Int64,
        Scalar::Real(_) => DType::Float64,
        _ => DType::Complex128,
    }
}

/// A one-dimensional array in which each number is converted as it would be alone.
pub fn gather(scalars: &[Scalar], dtype: DType) -> xp::Result<DynArray> {
    // An array of a type that holds them all exactly is cast as a whole.
    let staged = if let Ok(limits) = xp::iinfo(dtype) {
        let in_range =
            |scalar| integer(scalar).filter(|int| (limits.min..=limits.max).contains(int));
        // The cast wraps the upper half of `uint64` back.
        stage(scalars, |scalar| in_range(scalar).map(|int| int as i64))?
    } else if xp::isdtype(dtype, DTypeKind::ComplexFloating) {
        stage(scalars, |scalar| match scalar {
            Scalar::Complex(z) => Some(z),
            other => real(other).map(Complex::from),
        })?
    } else {
        stage(scalars, real)?
    };
    if let Some(staged) = staged {
        return xp::astype(staged, dtype, xp::copy(false));
    }
    let each = scalars.iter().map(|&scalar| xp::asarray(cast_for(scalar, Some(dtype)), dtype));
    xp::stack(try_collect::<DynArray>(each)?, 0)
}

fn stage<T: Element>(
    scalars: &[Scalar],
    exact: impl Fn(Scalar) -> Option<T>,
) -> xp::Result<Option<DynArray>> {
    let mut is_exact = true;
    let staged = xp::Array::from_fn(scalars.len(), |at| {
        exact(scalars[at[0]]).unwrap_or_else(|| {
            is_exact = false;
            T::default()
        })
    })?;
    Ok(is_exact.then(|| staged.into_dyn()))
}

fn integer(scalar: Scalar) -> Option<i128> {
    match scalar {
        Scalar::Bool(value) => Some(value.into()),
        Scalar::Int(value) => Some(value),
        Scalar::Real(value) if value.is_finite() => Some(value as i128),
        _ => None,
    }
}

fn real(scalar: Scalar) -> Option<f64> {
    match scalar {
        Scalar::Real(value) => Some(value),
        other => integer(other)
            .filter(|int| int.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS)
            .map(|int| int as f64),
    }
}
