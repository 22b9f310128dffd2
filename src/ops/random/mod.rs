//! Random arrays on any device, seeded by any generator of the `rand` crate.
//!
//! A call takes 128 bits from the generator, whatever the size. They choose a stream of the
//! counter-based generator Philox4x32-10, and the elements are computed from it where they will
//! lie. So a seeded generator gives the same array on any number of threads, and on a GPU. The
//! numbers are not fit for cryptography. For another range or spread, scale the result.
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

mod box_muller;

use std::ops::{Bound, RangeBounds};

use rand::Rng;

use crate::array::arguments::IntList;
use crate::array::{Array, Ints};
use crate::backend;
use crate::dtype::{Class, DType, Scalar, class};
use crate::error::{Result, bail};
use crate::math::philox::Stream;
use crate::ops::creation::options::{Creation, Keywords, keywords};
use crate::program::sequence::{Draw, Sequence};
use crate::storage::{Device, Raw, layout};

/// An array of the elements that `make` gives, from a new stream, for its size.
fn shaped(
    rng: &mut dyn Rng,
    shape: &IntList,
    dtype: DType,
    make: impl FnOnce(Stream, usize) -> Result<Raw>,
) -> Result<Raw> {
    let shape = shape.to_shape()?;
    let len = layout::checked_size(&shape, dtype)?;
    make(Stream { key: rng.next_u64(), nonce: rng.next_u64() }, len)?.reshaped(&shape)
}

fn drawn(
    rng: &mut dyn Rng,
    shape: &IntList,
    dtype: DType,
    device: Option<Device>,
    draw: Draw,
) -> Result<Raw> {
    shaped(rng, shape, dtype, |stream, len| {
        backend::tabulate(device.unwrap_or_default(), Sequence::Random { stream, draw }, len, dtype)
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
    let dtype = real_dtype(dtype)?;
    // With more digits than the dtype holds, a value could round up to 1.
    let digits = match dtype {
        DType::Float64 => f64::MANTISSA_DIGITS,
        DType::Float32 => f32::MANTISSA_DIGITS,
        DType::Float16 => crate::f16::MANTISSA_DIGITS,
        _ => crate::bf16::MANTISSA_DIGITS,
    };
    drawn(rng, shape, dtype, device, Draw::Fraction { digits })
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
    Array::produce("normal", || normal_raw(&mut rng, &shape.into_ints(), keywords(options)))
}

fn normal_raw(
    rng: &mut dyn Rng,
    shape: &IntList,
    Keywords { dtype, device, .. }: Keywords,
) -> Result<Raw> {
    let dtype = real_dtype(dtype)?;
    let working = if dtype.is_half() { DType::Float32 } else { dtype };
    shaped(rng, shape, dtype, |stream, len| {
        box_muller::normals(device.unwrap_or_default(), stream, len, working)?.cast(dtype)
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
    drawn(rng, shape, dtype, device, Draw::integer(low as u64, (high - low) as u64))
}
