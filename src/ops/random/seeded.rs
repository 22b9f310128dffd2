//! Random arrays from any generator of the `rand` crate.

use std::ops::{Bound, RangeBounds};

use rand::Rng;

use super::batch::Batch;
use crate::array::arguments::IntList;
use crate::array::{Array, Ints};
use crate::dtype::{DType, Scalar, class};
use crate::error::{Result, bail};
use crate::math::philox::Stream;
use crate::ops::creation::options::{Creation, Keywords, keywords};
use crate::program::sequence::Draw;
use crate::storage::Raw;

fn stream(rng: &mut dyn Rng) -> Stream {
    Stream { key: rng.next_u64(), nonce: rng.next_u64() }
}

/// Floats spread evenly from 0 up to but not including 1.
///
/// ```
/// # use xparray as xp;
/// let x = xp::random::uniform::<f32>(&mut rand::rng(), [2, 3], ..)?;
/// assert!(x.iter()?.all(|x| (0.0..1.0).contains(&x)));
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// No length may be negative, and the dtype must be real floating.
pub fn uniform<T: class::RealFloating>(
    mut rng: &mut (impl Rng + ?Sized),
    shape: impl Ints,
    options: impl Creation<T, Element = T>,
) -> Result<Array<T>> {
    Array::produce("uniform", || {
        Batch::floats(&shape.into_ints(), keywords(options))?.fractions(stream(&mut rng))
    })
}

/// Floats from the normal distribution with mean 0 and variance 1.
///
/// They come from the Box-Muller transform, whose tails end at 9.4 for `f64` and at 6.7 for the
/// other dtypes. As with [`log`](crate::log), last bits differ on a CPU without fused multiply-add.
///
/// ```
/// # use xparray::{self as xp, DType};
/// assert_eq!(xp::random::normal(&mut rand::rng(), 4, DType::Float32)?.shape(), [4]);
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// No length may be negative, and the dtype must be real floating.
pub fn normal<T: class::RealFloating>(
    mut rng: &mut (impl Rng + ?Sized),
    shape: impl Ints,
    options: impl Creation<T, Element = T>,
) -> Result<Array<T>> {
    Array::produce("normal", || {
        Batch::floats(&shape.into_ints(), keywords(options))?.normals(stream(&mut rng))
    })
}

/// Integers spread evenly over a range, as `i64` unless a dtype is given.
///
/// An open end of the range is the dtype's limit. The chances of any two values differ by a
/// factor of at most 1 + 2⁻³², and not at all if the range's length is a power of two.
///
/// ```
/// # use xparray as xp;
/// let dice = xp::random::integers(&mut rand::rng(), 1..=6, [2, 5], ..)?;
/// assert!(dice.iter()?.all(|pips| (1..=6).contains(&pips)));
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The range must not be empty, and the dtype must hold all of it.
pub fn integers<I: Into<Scalar> + Copy + Ord, O: Creation<i64, Element: class::Integer>>(
    mut rng: &mut (impl Rng + ?Sized),
    range: impl RangeBounds<I>,
    shape: impl Ints,
    options: O,
) -> Result<Array<O::Element>> {
    let range = [range.start_bound(), range.end_bound()].map(|bound| bound.map(|&end| end.into()));
    Array::produce("integers", || {
        integers_raw(&mut rng, range, &shape.into_ints(), keywords(options))
    })
}

fn integers_raw(
    rng: &mut dyn Rng,
    [start, end]: [Bound<Scalar>; 2],
    shape: &IntList,
    Keywords { dtype, device, .. }: Keywords,
) -> Result<Raw> {
    let dtype = dtype.unwrap_or(DType::Int64);
    let Some((min, max)) = dtype.integer_range() else {
        bail!(DType, "takes an integer dtype, not {dtype}");
    };
    let inclusive = |bound, open: i128, inward: i128| match bound {
        Bound::Included(Scalar::Int(end)) => Ok(end),
        Bound::Excluded(Scalar::Int(end)) => Ok(end.saturating_add(inward)),
        Bound::Unbounded => Ok(open),
        Bound::Included(odd) | Bound::Excluded(odd) => bail!(DType, "{odd} is not an integer"),
    };
    let (low, high) = (inclusive(start, min, 1)?, inclusive(end, max, -1)?);
    if low > high {
        bail!(Value, "the range {low}..={high} is empty");
    }
    if low < min || high > max {
        bail!(Overflow, "the range {low}..={high} is outside that of {dtype}, {min} to {max}");
    }
    let batch = Batch::new(shape.to_shape()?, dtype, device.unwrap_or_default())?;
    batch.drawn(stream(rng), Draw::integer(low as u64, (high - low) as u64))
}
