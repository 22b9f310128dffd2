//! The moments of a run of values, one block at a time.
//!
//! A block is fetched once, and any further pass finds it in the first-level cache. The number of
//! lanes is fixed, so all SIMD levels with fused multiply-add give the same bits.

use super::moments::{Moments, Split};
use crate::dtype::{DType, Element};
use crate::error::Result;
use crate::simd::Isa;
use crate::storage::{Raw, memory};

/// Few enough that a block of 32-bit integers sums exactly in `f64`.
const BLOCK: usize = 4096;
const LANES: usize = 16;
/// One pass may lose 4 of the 53 bits of the squared deviations.
const MOST_CANCELLATION: f64 = 16.0;

/// Merges each of `totals.len()` equal runs of `values`, in row-major order, into its total.
pub(super) fn merge_runs(
    values: &Raw,
    missing: Option<&Raw>,
    totals: &mut [Moments],
) -> Result<()> {
    let missing = missing.map(Raw::contiguous).transpose()?;
    let missing = missing.as_ref().map(Raw::elements);
    match values.dtype() {
        DType::Int64 => runs::<i64>(values, missing, totals, integer_block),
        DType::UInt64 => runs::<u64>(values, missing, totals, integer_block),
        // Every other dtype is exact in one of the two floats.
        DType::Int32 | DType::UInt32 | DType::Float64 => {
            runs::<f64>(values, missing, totals, float_block)
        }
        _ => runs::<f32>(values, missing, totals, single_block),
    }
}

fn runs<T: Element>(
    values: &Raw,
    missing: Option<&[bool]>,
    totals: &mut [Moments],
    summarise: fn(&[T]) -> Moments,
) -> Result<()> {
    let values = values.contiguous_as(T::DTYPE)?;
    let len = values.size() / totals.len();
    let mut present = memory::try_vec(if missing.is_some() { len } else { 0 })?;
    for (place, (mut run, total)) in values.elements::<T>().chunks(len).zip(totals).enumerate() {
        if let Some(missing) = missing {
            present.resize(len, T::default());
            let mut kept = 0;
            for (&value, &is_missing) in run.iter().zip(&missing[place * len..]) {
                present[kept] = value;
                kept += usize::from(!is_missing);
            }
            run = &present[..kept];
        }
        run.chunks(BLOCK).for_each(|block| total.merge(&summarise(block)));
    }
    Ok(())
}

/// Doubles cannot tell large integers apart, so the spread is that of their distances from the least.
fn integer_block<T: Copy + Ord + Into<i128>>(block: &[T]) -> Moments {
    let (mut min, mut max, mut sum) = (block[0], block[0], 0i128);
    for &value in block {
        (min, max, sum) = (min.min(value), max.max(value), sum + value.into());
    }
    let (min, max): (i128, i128) = (min.into(), max.into());
    let distances: Vec<f64> =
        block.iter().map(|&value| (value.into() - min) as u64 as f64).collect();
    let count = block.len() as i128;
    let fraction = Split((sum % count) as f64 / count as f64, 0.0);
    Moments {
        sum: Split::from_integer(sum),
        min: Split::from_integer(min),
        max: Split::from_integer(max),
        mean: Split::from_integer(sum / count).plus(fraction),
        ..float_block(&distances)
    }
}

/// One pass, about the first value: `f64` has bits to spare for singles unless that value lies far
/// from the mean. Such blocks, and those with a value that is not finite, take the two passes.
fn single_block(block: &[f32]) -> Moments {
    let (groups, rest) = block.as_chunks::<LANES>();
    let Some(&start) = groups.first() else { return float_block(block) };
    let pivot = f64::from(start[0]);
    let (sums, squares, mins, maxes) = Isa::current().run(
        #[inline(always)]
        |isa| {
            let (mut sums, mut squares, mut mins, mut maxes) =
                ([0.0; LANES], [0.0; LANES], start, start);
            for group in groups {
                for lane in 0..LANES {
                    let deviation = f64::from(group[lane]) - pivot;
                    sums[lane] += deviation;
                    squares[lane] = if isa.has_fma() {
                        deviation.mul_add(deviation, squares[lane])
                    } else {
                        squares[lane] + deviation * deviation
                    };
                }
            }
            // Apart from the sums, these fill whole vectors and AVX2 does not run out of registers.
            for group in groups {
                for lane in 0..LANES {
                    mins[lane] = lesser(mins[lane], group[lane]);
                    maxes[lane] = greater(maxes[lane], group[lane]);
                }
            }
            (sums, squares, mins, maxes)
        },
    );
    let (sum, square) = (across(sums, |a, b| a + b), across(squares, |a, b| a + b));
    let count = groups.len() * LANES;
    let shift = sum / count as f64;
    let squared_deviations = square - sum * shift;
    if !square.is_finite() || square > MOST_CANCELLATION * squared_deviations {
        return float_block(block);
    }
    let mut moments = Moments {
        count: count as u64,
        sum: Split::sum(pivot * count as f64, sum),
        min: Split(across(mins, lesser).into(), 0.0),
        max: Split(across(maxes, greater).into(), 0.0),
        mean: Split::sum(pivot, shift),
        squared_deviations,
    };
    if !rest.is_empty() {
        moments.merge(&float_block(rest));
    }
    moments
}

/// Two passes: one for the mean, and one for the deviations from it.
fn float_block<T: Copy + PartialOrd + Into<f64>>(block: &[T]) -> Moments {
    let count = block.len() as f64;
    let (sum, mut min, mut max) = sum_and_extremes(block);
    let mut centre = sum / count;
    if !sum.is_finite() {
        // Either a value is not finite, or the sum overflowed and the mean need not.
        centre = block.iter().map(|&value| value.into() / count).sum();
        if block.iter().any(|&value| value.into().is_nan()) {
            (min, max) = (f64::NAN, f64::NAN);
        }
    }
    // This makes equal values their own mean, with a variance of exactly 0.
    if !centre.is_nan() {
        centre = centre.clamp(min, max);
    }
    let (deviations, squares) = deviations_from(centre, block);
    let (mean, squared_deviations) = if squares.is_finite() {
        let correction = deviations / count;
        // Far from the centre, the rounding of each deviation outweighs that of the centre.
        let is_close = squares < centre * centre * count;
        let mean = Split::sum(centre, if is_close { correction } else { 0.0 });
        (mean, (squares - deviations * correction).max(0.0))
    } else {
        (Split(centre, 0.0), squares)
    };
    let [sum, min, max] = [sum, min, max].map(|value| Split(value, 0.0));
    Moments { count: block.len() as u64, sum, min, max, mean, squared_deviations }
}

/// The extremes ignore a NaN, unless it is the first value.
fn sum_and_extremes<T: Copy + PartialOrd + Into<f64>>(block: &[T]) -> (f64, f64, f64) {
    let (groups, rest) = block.as_chunks::<LANES>();
    let (mut sum, mut min, mut max) = (0.0, block[0], block[0]);
    if !groups.is_empty() {
        let (sums, mins, maxes) = Isa::current().run(
            #[inline(always)]
            |_| {
                let (mut sums, mut mins, mut maxes) = ([0.0; LANES], groups[0], groups[0]);
                for group in groups {
                    for lane in 0..LANES {
                        sums[lane] += group[lane].into();
                        mins[lane] = lesser(mins[lane], group[lane]);
                        maxes[lane] = greater(maxes[lane], group[lane]);
                    }
                }
                (sums, mins, maxes)
            },
        );
        sum = across(sums, |a, b| a + b);
        (min, max) = (across(mins, lesser), across(maxes, greater));
    }
    for &value in rest {
        (sum, min, max) = (sum + value.into(), lesser(min, value), greater(max, value));
    }
    (sum, min.into(), max.into())
}

/// The sums of the deviations and of their squares.
fn deviations_from<T: Copy + Into<f64>>(centre: f64, block: &[T]) -> (f64, f64) {
    let (groups, rest) = block.as_chunks::<LANES>();
    let (mut sum, mut square) = (0.0, 0.0);
    if !groups.is_empty() {
        let (sums, squares) = Isa::current().run(
            #[inline(always)]
            |_| {
                let (mut sums, mut squares) = ([0.0; LANES], [0.0; LANES]);
                for group in groups {
                    for lane in 0..LANES {
                        let deviation = group[lane].into() - centre;
                        sums[lane] += deviation;
                        squares[lane] += deviation * deviation;
                    }
                }
                (sums, squares)
            },
        );
        (sum, square) = (across(sums, |a, b| a + b), across(squares, |a, b| a + b));
    }
    for &value in rest {
        let deviation = value.into() - centre;
        (sum, square) = (sum + deviation, square + deviation * deviation);
    }
    (sum, square)
}

#[inline(always)]
fn lesser<T: PartialOrd>(a: T, b: T) -> T {
    if b < a { b } else { a }
}

#[inline(always)]
fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if b > a { b } else { a }
}

/// Combines the lanes in pairs.
#[inline]
fn across<T: Copy>(mut lanes: [T; LANES], combine: impl Fn(T, T) -> T) -> T {
    for half in [LANES / 2, LANES / 4, LANES / 8, LANES / 16] {
        for lane in 0..half {
            lanes[lane] = combine(lanes[lane], lanes[lane + half]);
        }
    }
    lanes[0]
}
