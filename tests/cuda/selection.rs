//! Reading and writing by positions and by masks.

use xparray::extra::{Combine, scatter};
use xparray::{self as xp, DType, Device, DynArray, ErrorKind, Result, array, s};

use crate::support::{GPU, agrees, scrambled, whole};

fn positions(shape: &[usize], len: i64) -> DynArray {
    whole(DType::Int64, shape, -len, len)
}

fn mask(shape: &[usize], one_in: u64) -> DynArray {
    scrambled(shape, one_in).map(|word| word.is_multiple_of(one_in)).unwrap().into_dyn()
}

#[test]
fn positions_gather_from_any_layout() {
    let (x, i, j) =
        (whole(DType::Int16, &[9, 4, 30], 0, 999), positions(&[50, 1], 9), positions(&[7], 30));
    agrees([&x, &i], |[x, i]| x.slice(s![&i, ..;-1]));
    agrees([&x, &i, &j], |[x, i, j]| x.slice(s![&i, 1.., &j]));
    agrees([&x, &positions(&[9, 1, 11], 30)], |[x, along]| xp::take_along_axis(x, along, 2));
}

#[test]
fn the_last_write_to_a_repeated_position_stays() {
    for count in [40, 5000] {
        let (x, at) = (whole(DType::Float32, &[3, 300, 2], 0, 9), positions(&[count], 300));
        agrees([&x, &at, &whole(DType::Float32, &[3, count, 2], 10, 9999)], |[x, at, values]| {
            let mut x = xp::flip(x, 1)?;
            x.set(s![.., &at], values)?;
            Ok(x)
        });
        agrees([&x, &at], |[mut x, at]| x.set(s![.., &at], 0.5).map(|()| x));
    }
}

#[test]
fn repeated_positions_combine_in_order() {
    use Combine::*;
    let at = positions(&[2500], 20);
    let fractions = scrambled(&[2500], 3).map(|word| 0.9 + (word >> 44) as f64 / 5e6).unwrap();
    let cases: [(DType, &[Combine]); 6] = [
        (DType::Float32, &[Add, Minimum]),
        (DType::Float16, &[Multiply, Maximum]),
        (DType::Complex64, &[Add, Multiply]),
        (DType::Int32, &[Add, Multiply, BitwiseOr]),
        (DType::Int8, &[Add, Minimum, BitwiseXor]),
        (DType::Bool, &[BitwiseAnd, BitwiseXor]),
    ];
    for (dtype, combines) in cases {
        let values = match dtype {
            DType::Int32 | DType::Int8 | DType::Bool => {
                xp::bitwise_or(whole(DType::Int32, &[2500], -99, 99), 1)
                    .and_then(|odd| xp::astype(odd, dtype, ..))
            }
            _ => xp::astype(&fractions, dtype, ..),
        };
        for &combine in combines {
            agrees(
                [&whole(dtype, &[20], 0, 3), &at, values.as_ref().unwrap()],
                |[mut x, at, values]| scatter(&mut x, s![&at], values, combine).map(|()| x),
            );
        }
    }
}

#[test]
fn a_slice_combines_with_no_positions() {
    agrees([&whole(DType::Float32, &[5, 3], 1, 99)], |[mut x]| {
        scatter(&mut x, s![.., 1], 0.5, Combine::Multiply).map(|()| x)
    });
}

#[test]
fn masks_select_in_row_major_order() {
    for (shape, one_in) in [([3, 5], 2), ([64, 64], 1), ([130, 257], 3), ([90, 100], 5000)] {
        let (x, chosen) = (whole(DType::Int32, &shape, 0, 9999), mask(&shape, one_in));
        agrees([&x, &chosen], |[x, chosen]| x.slice(s![&chosen]));
        agrees([&x, &chosen], |[x, chosen]| x.t()?.slice(s![&chosen.t()?]));
        agrees([&chosen], |[chosen]| Ok(xp::stack(xp::nonzero(chosen)?, 0)?.into_dyn()));
        agrees([&x, &chosen], |[mut x, chosen]| x.set(s![&chosen], -1).map(|()| x));
        agrees([&x, &chosen], |[mut x, chosen]| {
            x.set(s![&chosen], xp::flip(x.slice(s![&chosen])?, 0)?)?;
            Ok(x)
        });
    }
}

#[test]
fn a_position_out_of_bounds_is_named_and_nothing_is_written() -> Result<()> {
    let mut x = array![1, 2, 3].to_device(GPU)?;
    let signed = array![0, -4, 1i64 << 40].into_dyn();
    for (at, bad) in [(signed, "-4"), (array![1, u64::MAX].into_dyn(), "18446744073709551615")] {
        let at = at.to_device(GPU)?;
        for error in [x.slice(s![&at]).unwrap_err(), x.set(s![&at], 9).unwrap_err()] {
            assert_eq!(error.kind(), ErrorKind::Index);
            let reason = format!("index {bad} is out of bounds for axis 0 of length 3");
            assert!(error.to_string().ends_with(&reason), "{error}");
        }
    }
    assert_eq!(x.to_device(Device::Cpu)?, array![1, 2, 3]);
    Ok(())
}
