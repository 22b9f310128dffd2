//! Random arrays from any generator of the `rand` crate.
//!
//! Elements are drawn in row-major order on the calling thread, so a seeded generator gives the
//! same array whatever the number of threads. For another range or spread, scale the result.
//!
//! ```
//! use rand::{SeedableRng, rngs::StdRng};
//! use xparray as xp;
//!
//! let mut rng = StdRng::seed_from_u64(7);
//! let heights = 170.0 + 8.0 * xp::random::normal::<f64>(&mut rng, 1000, ..)?;
//! assert!((xp::mean(&heights, ..)?.item()? - 170.0).abs() < 2.0);
//! # Ok::<(), xp::Error>(())
//! ```

use std::ops::{Bound, RangeBounds};

use rand::Rng;
use rand::distr::{Distribution, StandardUniform, Uniform};
use rand_distr::StandardNormal;

use crate::array::arguments::IntList;
use crate::array::{Array, Ints};
use crate::backend;
use crate::dtype::{Class, DType, Element, Scalar, class};
use crate::error::{Result, bail};
use crate::ops::creation::options::{Creation, Keywords, keywords};
use crate::storage::{Device, Raw};

/// The user's generator runs on the host.
fn drawn<T: Element>(
    shape: &IntList,
    device: Option<Device>,
    draw: impl FnMut() -> T,
) -> Result<Raw> {
    backend::from_host(device.unwrap_or_default(), &shape.to_shape()?, |out| {
        out.fill_with(draw);
        Ok(())
    })
}

fn real_dtype(dtype: Option<DType>) -> Result<DType> {
    let dtype = dtype.unwrap_or(DType::Float64);
    Class::RealFloating.require(dtype).map(|()| dtype)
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
    Array::produce("uniform", || uniform_raw(&mut rng, &shape.into_ints(), keywords(options)))
}

fn uniform_raw(
    rng: &mut dyn Rng,
    shape: &IntList,
    Keywords { dtype, device, .. }: Keywords,
) -> Result<Raw> {
    match real_dtype(dtype)? {
        DType::Float64 => drawn::<f64>(shape, device, || StandardUniform.sample(rng)),
        DType::Float32 => drawn::<f32>(shape, device, || StandardUniform.sample(rng)),
        half => {
            // With more digits than the dtype holds, a value could round up to 1.
            let digits = match half {
                DType::Float16 => crate::f16::MANTISSA_DIGITS,
                _ => crate::bf16::MANTISSA_DIGITS,
            };
            let draw = || (rng.next_u32() >> (32 - digits)) as f32 / (1 << digits) as f32;
            drawn(shape, device, draw)?.cast(half)
        }
    }
}

/// Floats from the normal distribution with mean 0 and variance 1.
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
    Array::produce("normal", || normal_raw(&mut rng, &shape.into_ints(), keywords(options)))
}

fn normal_raw(
    rng: &mut dyn Rng,
    shape: &IntList,
    Keywords { dtype, device, .. }: Keywords,
) -> Result<Raw> {
    match real_dtype(dtype)? {
        DType::Float64 => drawn::<f64>(shape, device, || StandardNormal.sample(rng)),
        narrow => drawn::<f32>(shape, device, || StandardNormal.sample(rng))?.cast(narrow),
    }
}

/// Integers spread evenly over a range, as `i64` unless a dtype is given.
///
/// An open end of the range is the dtype's limit.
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
    let offsets = Uniform::new_inclusive(0, (high - low) as u64).expect("0 is the least u64");
    drawn(shape, device, || (low as i64).wrapping_add_unsigned(offsets.sample(rng)))?.cast(dtype)
}
