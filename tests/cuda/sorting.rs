//! Sorts of short and long rows, and searches.

use xparray::{self as xp, DType, DynArray, Side};

use crate::support::{agrees, scrambled, whole};

/// Any bits, with many ties, zeros of both signs and NaNs of both signs.
fn awkward(dtype: DType, shape: &[usize]) -> DynArray {
    let bits = 8 * dtype.size() as u32;
    let word = |word: u64| match word % 8 {
        0 => (word >> 63) << (bits - 1),
        1 => u64::MAX >> (64 - bits) >> (word >> 63),
        2 => word >> 62,
        _ => word >> (64 - bits),
    };
    let words = scrambled(shape, 2).map(word).unwrap();
    match dtype {
        DType::Float16 => words.astype::<u16>().unwrap().bitcast::<xp::f16>().unwrap().into_dyn(),
        DType::Float32 => words.astype::<u32>().unwrap().bitcast::<f32>().unwrap().into_dyn(),
        DType::Float64 => words.bitcast::<f64>().unwrap().into_dyn(),
        _ => xp::astype(words, dtype, ..).unwrap(),
    }
}

#[test]
fn sorts_are_stable_in_both_directions() {
    for dtype in [DType::Int8, DType::Float16, DType::UInt32, DType::Float64] {
        for shape in [[3000, 1], [700, 3], [3, 600], [1, 2048], [1, 2049], [2, 4099]] {
            let x = awkward(dtype, &shape);
            for descending in [false, true] {
                let options = || xp::axis(1).descending(descending);
                agrees([&x], |[x]| Ok(xp::argsort(x, options())?.into_dyn()));
                agrees([&x], |[x]| xp::sort(x, options()));
            }
        }
    }
}

#[test]
fn searches_place_ties_zeros_and_nan_as_sorts_do() {
    let (values, set) = (awkward(DType::Float32, &[30, 20]), awkward(DType::Float32, &[300]));
    for side in [Side::Left, Side::Right] {
        agrees([&set, &values], |[set, values]| {
            Ok(xp::searchsorted(xp::sort(set, ..)?, values.t()?, side)?.into_dyn())
        });
    }
    agrees([&set, &values], |[set, values]| Ok(xp::isin(values, set, ..)?.into_dyn()));
}

#[test]
fn distinct_values_are_counted() {
    let x = whole(DType::Int16, &[5000], -300, 300);
    agrees([&x], |[x]| Ok(xp::unique_counts(x)?.counts.into_dyn()));
    agrees([&x], |[x]| Ok(xp::unique_inverse(x)?.inverse_indices.into_dyn()));
}
