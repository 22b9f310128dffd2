use xparray::{self as xp, Array, DType, Device, ErrorKind, Result, array, bf16, f16, s};

use super::{C64, FULL_GPU, fill_pool, launches, layouts, narrowed, on_host, on_standin, pattern};
use crate::support::GPU;

fn by_definition(a: &Array<C64>, b: &Array<C64>) -> Result<Array<C64>> {
    let (&[m, k], &[_, n]) = (a.shape().last_chunk().unwrap(), b.shape().last_chunk().unwrap());
    let corners = xp::add(a.slice(s![..., 0, 0])?, b.slice(s![..., 0, 0])?)?;
    let stacked = |rows, columns| [corners.shape(), &[rows, columns]].concat();
    let a = xp::broadcast_to(a, &stacked(m, k)[..])?.to_vec()?;
    let b = xp::broadcast_to(b, &stacked(k, n)[..])?.to_vec()?;
    let sums = (0..corners.size() * m * n).map(|place| {
        let (matrix, row, column) = (place / (m * n), place / n, place % n);
        (0..k).map(|i| a[row * k + i] * b[(matrix * k + i) * n + column]).sum::<C64>()
    });
    xp::reshape(Array::from(Vec::from_iter(sums)), &stacked(m, n)[..], ..)
}

/// Each layout of one operand meets two of the other.
fn check(shape1: &[usize], shape2: &[usize], dtypes: &[DType]) -> Result<()> {
    for &dtype in dtypes {
        let is_complex = matches!(dtype, DType::Complex64 | DType::Complex128);
        let (a, b) = (pattern(shape1, 1, is_complex)?, pattern(shape2, 2, is_complex)?);
        let expected = narrowed(&by_definition(&a, &b)?, dtype)?;
        let (lefts, rights) = (layouts(&narrowed(&a, dtype)?)?, layouts(&narrowed(&b, dtype)?)?);
        for (i, j) in (0..4).flat_map(|i| [(i, i), (i, (i + 1) % 4)]) {
            let found = on_host(xp::matmul(&lefts[i], &rights[j])?)?;
            assert_eq!(found.dtype(), dtype);
            assert!(found == expected, "{shape1:?} @ {shape2:?} in {dtype}, layouts {i} and {j}");
        }
    }
    Ok(())
}

const BOTH_KINDS: &[DType] = &[DType::Float32, DType::Int32];

#[test]
fn every_dtype_gives_the_sum_of_products() -> Result<()> {
    use DType::*;
    let integers = [Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64];
    let floats = [Float16, BFloat16, Float32, Float64, Complex64, Complex128];
    for dtypes in [&integers[..], &floats] {
        check(&[3, 40], &[40, 1], dtypes)?;
        check(&[9, 19], &[19, 11], dtypes)?;
    }
    Ok(())
}

#[test]
fn every_shape_gives_the_sum_of_products() -> Result<()> {
    let shapes: [(&[usize], &[usize]); 14] = [
        (&[1, 1], &[1, 1]),
        (&[9, 1], &[1, 70]),
        (&[1, 45], &[45, 1]),
        (&[37, 75], &[75, 1]),
        (&[1, 21], &[21, 300]),
        (&[64, 16], &[16, 64]),
        (&[65, 17], &[17, 130]),
        (&[100, 3, 3], &[100, 3, 3]),
        (&[20, 4, 5], &[5, 4]),
        (&[7, 1, 33], &[33, 12]),
        (&[1, 33], &[70, 33, 1]),
        (&[9, 5], &[3, 5, 10]),
        (&[2, 1, 3, 9, 5], &[4, 1, 5, 10]),
        (&[2, 1, 2, 1, 2, 2, 3], &[3, 1, 3, 1, 3, 2]),
    ];
    shapes.iter().try_for_each(|(shape1, shape2)| check(shape1, shape2, BOTH_KINDS))
}

#[test]
fn sums_in_parts_miss_no_term() -> Result<()> {
    let dtypes = [DType::Int8, DType::UInt64, DType::BFloat16, DType::Float32, DType::Complex64];
    check(&[2, 9001], &[9001, 1], &dtypes)?;
    check(&[1, 300], &[300, 40], &dtypes)?;
    for (k, dtype) in [(16_384, DType::Complex64), (16_500, DType::BFloat16), (16_500, DType::Int8)]
    {
        let is_complex = dtype == DType::Complex64;
        let (a, b) = (pattern(&[5, k], 1, is_complex)?, pattern(&[k, 13], 2, is_complex)?);
        let expected = narrowed(&by_definition(&a, &b)?, dtype)?;
        let (a, b) = (narrowed(&a, dtype)?.to_device(GPU)?, narrowed(&b, dtype)?.to_device(GPU)?);
        assert_eq!(on_host(xp::matmul(a, b)?)?, expected, "{dtype}");
    }
    Ok(())
}

#[test]
fn long_sums_keep_their_digits() -> Result<()> {
    let n = 3_000_000;
    let x = xp::broadcast_to(array![0.7f32].to_device(GPU)?, [n, 2])?;
    let ones = xp::broadcast_to(array![1f32].to_device(GPU)?, [n])?;
    assert_eq!(xp::matmul(&ones, &x)?.to_device(Device::Cpu)?, array![2.1e6, 2.1e6]);

    // Partial sums of 16 bits would stop growing at 2,048 and at 256.
    for (dtype, k) in [(DType::Float16, 5000), (DType::BFloat16, 1024), (DType::BFloat16, 1 << 15)]
    {
        let ones = xp::astype(Array::from_fn([9, k], |_| 1)?, dtype, ..)?.to_device(GPU)?;
        let expected = xp::astype(Array::from_fn([9, 9], |_| k)?, dtype, ..)?;
        assert_eq!(on_host(xp::matmul(&ones, ones.mt()?)?)?, expected);
    }
    // Each half of these sums is beyond the range of `f16`.
    let signs =
        Array::from_fn([9, 16_384], |at| f16::from_f32(if at[1] < 8192 { 16.0 } else { -16.0 }))?;
    let ones = Array::from_fn([16_384, 9], |_| f16::ONE)?;
    let found = xp::matmul(signs.to_device(GPU)?, ones.to_device(GPU)?)?;
    assert_eq!(found.to_device(Device::Cpu)?.to_vec()?, [f16::ZERO; 81]);
    Ok(())
}

#[test]
fn integers_wrap() -> Result<()> {
    for side in [1, 9] {
        let large = Array::from_fn([side, side], |_| i64::MAX)?.to_device(GPU)?;
        let found = xp::matmul(&large, &large)?.to_device(Device::Cpu)?;
        assert_eq!(found.to_vec()?, vec![side as i64; side * side]);
        let large = Array::from_fn([side, side], |_| u16::MAX)?.to_device(GPU)?;
        let found = xp::matmul(&large, &large)?.to_device(Device::Cpu)?;
        assert_eq!(found.to_vec()?, vec![side as u16; side * side]);
    }
    Ok(())
}

#[test]
fn operands_promote_before_they_multiply() -> Result<()> {
    let (a, b) = (array![-100i8, 100].to_device(GPU)?, array![200u8, 1].to_device(GPU)?);
    assert_eq!(xp::matmul(a, b)?.to_device(Device::Cpu)?.item()?, -19_900i16);
    let (a, b) = (array![bf16::from_f32(3.0)].to_device(GPU)?, array![C64::i()].to_device(GPU)?);
    assert_eq!(xp::matmul(a, b)?.to_device(Device::Cpu)?.item()?, C64::new(0.0, 3.0));
    Ok(())
}

#[test]
fn repeated_rows_and_columns_are_multiplied() -> Result<()> {
    let (row, column) = (pattern(&[3, 1, 12], 1, true)?, pattern(&[12, 1], 2, true)?);
    let widened = |device| {
        let a = xp::broadcast_to(row.to_device(device)?, [3, 10, 12])?;
        Ok::<_, xp::Error>((a, xp::broadcast_to(column.to_device(device)?, [12, 9])?))
    };
    let ((a, b), (host_a, host_b)) = (widened(GPU)?, widened(Device::Cpu)?);
    assert_eq!(xp::matmul(a, b)?.to_device(Device::Cpu)?, by_definition(&host_a, &host_b)?);
    Ok(())
}

#[test]
fn empty_operands_give_zeros_or_nothing() -> Result<()> {
    for [m, k, n] in [[9, 0, 9], [0, 9, 9], [9, 9, 0]] {
        let ones = |shape| Array::from_fn(shape, |_| 1f32)?.to_device(GPU);
        let found = on_host(xp::matmul(ones([m, k])?, ones([k, n])?)?.into_dyn())?;
        assert_eq!(found, Array::from_fn([m, n], |_| 0f32)?.into_dyn());
    }
    Ok(())
}

#[test]
fn a_batch_may_be_longer_than_one_call_takes() -> Result<()> {
    let count = 70_000;
    let scales = Array::from(Vec::from_iter((0..count).map(|i| i as f32))).to_device(GPU)?;
    let a = xp::broadcast_to(xp::reshape(scales, [count, 1, 1], ..)?, [count, 9, 1])?;
    let b = xp::broadcast_to(array![2f32].to_device(GPU)?, [count, 1, 8])?;
    // The matrices of `b` are alike, so it goes on the left, where they cannot be merged.
    let found = xp::matmul(b.mt()?, a.mt()?)?.slice(s![.., 7, 8])?.to_device(Device::Cpu)?;
    assert!(found.to_vec()?.into_iter().eq((0..count).map(|i| 2.0 * i as f32)));
    Ok(())
}

#[test]
fn matrices_are_not_copied_where_their_strides_serve() {
    on_standin(&[], || {
        let stacks = layouts(&narrowed(&pattern(&[3, 12, 12], 1, false)?, DType::Float32)?)?;
        for (stack, copies) in stacks.iter().zip([0, 0, 0, 1]) {
            assert_eq!(launches(|| xp::matmul(stack, &stacks[1]))?, 1 + copies);
            assert_eq!(launches(|| xp::matmul(stacks[0].slice(s![0])?, stack))?, 1 + copies);
            assert_eq!(launches(|| xp::vecdot(stack, stack, ..))?, 1);
        }
        Ok(())
    });
}

#[test]
fn a_missing_cublas_is_an_error() {
    on_standin(&[("STANDIN_WITHOUT", "cublas")], || {
        let x = pattern(&[9, 9], 1, true)?.to_device(GPU)?;
        let error = xp::matmul(&x, &x).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Device);
        assert!(["cuBLAS", "xparray[cuda]"].iter().all(|word| error.to_string().contains(word)));
        Ok(())
    });
}

#[test]
fn the_pool_makes_room_for_cublas() {
    on_standin(&[FULL_GPU], || {
        fill_pool()?;
        check(&[9, 9], &[9, 9], &[DType::Float64])?;
        Ok(())
    });
}
