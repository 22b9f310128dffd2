//! Integers between bounds.

use std::ops::RangeInclusive;

use super::batch::{Batch, WORD};
use super::generator::{Generator, Streams};
use super::parameters::{Size, extremes, together};
use crate::array::arguments::IntList;
use crate::array::{Array, DynArray, Operand};
use crate::dtype::{Class, DType, Scalar, class};
use crate::error::{Result, bail};
use crate::ops::creation::options::{Creation, ForLinspace, Keywords, keywords};
use crate::ops::fetching::{holds, only};
use crate::program::operand::Arg;
use crate::program::sequence::Draw;
use crate::storage::Raw;
use crate::{self as xp, backend};

impl Generator {
    /// Integers spread evenly from `low` up to `high`, as `i64` unless a dtype is given.
    ///
    /// `high` is left out, unless the options have [`endpoint(true)`](crate::endpoint). The bounds
    /// are numbers, or arrays of any integer dtype that broadcast to the size. The chances of any
    /// two values differ by a factor of at most 1 + 2⁻³².
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// let mut rng = xp::random::default_rng(7);
    /// let dice = rng.integers(1, 6, [2, 5], xp::dtype::<u8>().endpoint(true))?;
    /// assert!(dice.iter()?.all(|pips| (1..=6).contains(&pips)));
    /// assert_eq!(rng.integers(array![3, 8], array![4, 9], .., ..)?, array![3, 8]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless the result is empty, each range must have a value, and the dtype must hold them all.
    pub fn integers<O: Creation<i64, ForLinspace, Element: class::IntegerOrBool>>(
        &mut self,
        low: impl Operand,
        high: impl Operand,
        size: impl Size,
        options: O,
    ) -> Result<Array<O::Element>> {
        let (streams, bounds) = (self.begin_call(), [low.into_arg(), high.into_arg()]);
        Array::produce("integers", || {
            integers(streams, &bounds, size.into_size(), keywords(options))
        })
    }
}

fn integers(
    mut streams: Streams,
    bounds: &[Arg<'_>; 2],
    size: Option<IntList>,
    Keywords { dtype, device, endpoint, .. }: Keywords,
) -> Result<Raw> {
    let dtype = dtype.unwrap_or(DType::Int64);
    Class::IntegerOrBool.require(dtype)?;
    let (least, greatest) = dtype.integer_range().unwrap_or((0, 1));
    let counted = if dtype == DType::Bool { DType::UInt8 } else { dtype };
    let batch = Batch::for_parameters(bounds, size, counted, device)?;
    if batch.len == 0 {
        return backend::zeros(batch.device, dtype, &batch.shape);
    }
    let ends = [("low", 0), ("high", i128::from(endpoint != Some(true)))];
    let [first, last] = together(bounds, |place, bound| {
        let (name, excess) = ends[place];
        let allowed = least + excess..=greatest + excess;
        included(bound, name, allowed, excess, dtype, counted)
    })?;
    if !holds(xp::less_equal(first.lazy(), &last))? {
        bail!(Value, "low must be {} high", if ends[1].1 == 1 { "less than" } else { "at most" });
    }
    let first = first.astype::<u64>()?;
    let most = xp::subtract(last.astype::<u64>()?, &first)?;
    if most.ndim() == 0 {
        return batch.drawn(streams.fresh(), Draw::integer(only(first)?, only(most)?))?.cast(dtype);
    }
    let batch = Batch { dtype: DType::UInt64, ..batch };
    let mut words = || DynArray::adopt(batch.drawn(streams.fresh(), WORD)?);
    let (upper, lower) = (words()?, words()?);
    let offsets = share(upper.lazy(), lower, batch.beside(&most.into_dyn())?);
    xp::add(offsets, batch.beside(&first.into_dyn())?).eval()?.into_raw().cast(dtype)
}

/// A bound less its `excess`, in the dtype `counted`.
fn included(
    bound: &Arg<'_>,
    name: &str,
    allowed: RangeInclusive<i128>,
    excess: i128,
    dtype: DType,
    counted: DType,
) -> Result<Raw> {
    let checked = |value: Scalar| {
        let whole = match value {
            Scalar::Int(whole) => whole,
            Scalar::Real(real) if real.fract() == 0.0 => real as i128,
            other => bail!(DType, "{name} must be an integer, not {other}"),
        };
        if !allowed.contains(&whole) {
            let (least, greatest) = (allowed.start(), allowed.end());
            bail!(Value, "{name} must be from {least} to {greatest} for {dtype}, not {value}");
        }
        Ok(whole)
    };
    if let Arg::Scalar(value) = *bound {
        return Raw::from_scalar(Scalar::Int(checked(value)? - excess), counted);
    }
    let values = DynArray::adopt(Raw::clone(&*bound.to_raw(counted)?))?;
    Class::Integer.require(values.dtype())?;
    extremes(values.raw())?.into_iter().try_for_each(|end| checked(end).map(drop))?;
    (values.lazy().astype::<u64>() - excess as u64).eval()?.into_raw().cast(counted)
}

crate::operator! {
    /// A fraction of 128 bits times `most + 1`, rounded down. It is meant for `u64`.
    fn share(upper, lower, most): Integer -> Same {
        integers => |upper, lower, most| {
            let scaled = |word: T| u128::from(word as u64) * (u128::from(most as u64) + 1);
            ((scaled(upper) + (scaled(lower) >> 64)) >> 64) as T
        },
        u64 => cuda |upper, lower, most| "{
            u64 span = most + 1, carried = __umul64hi(lower, span);
            return span ? __umul64hi(upper, span) + (upper * span + carried < carried) : upper;
        }",
    }
}

crate::ops::signature::functions! {
    chapter extra;

    /// Integers spread evenly from low up to high, or without high from 0 up to low.
    ///
    /// The upper bound is included only with endpoint. The bounds broadcast to size, which is by
    /// default their own shape. dtype is by default int64. The result is that of
    /// Generator(seed, call).integers.
    #[work(size.product().max(broadcast_size([low, high])))]
    fn random.integers(
        low: Condition, high: Option<Condition> = None, size: Option<Ints> = None,
        dtype: Option<DType> = None, endpoint: bool = False, *,
        device: Option<Device> = None, seed: i128, call: i128 = 0,
    ) -> Array {
        let options = xp::dtype_of(dtype).device(device).endpoint(endpoint);
        match high {
            Some(high) => Generator::of_row(seed, call)?.integers(low, high, size, options),
            None => Generator::of_row(seed, call)?.integers(0, low, size, options),
        }
    }
}
