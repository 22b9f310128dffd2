use std::f64::consts::TAU;

use xparray::fft::{self, FftOptions, Norm};
use xparray::{self as xp, Array, DType, Device, DynArray, ErrorKind, Result, array, s};

use super::{
    C64, FULL_GPU, count, fill_pool, launches, layouts, narrowed, on_host, on_standin, pattern,
};
use crate::support::GPU;

/// The first `kept` values of the definition, for each line of a matrix along `axis`. `signal`
/// gives a line's `n` points.
fn direct(
    x: &Array<C64>,
    (axis, n, kept): (usize, usize, usize),
    (sign, scale): (f64, f64),
    signal: fn(&[C64], usize, usize) -> C64,
) -> Result<Array<C64>> {
    let lines = xp::moveaxis(x, axis, 1)?;
    let (len, values) = (lines.shape()[1], lines.to_vec()?);
    let found = Array::from_fn([lines.shape()[0], kept], |at| {
        let line = &values[at[0] * len..][..len];
        let turn = |i: usize| C64::cis(sign * TAU * (i * at[1] % n) as f64 / n as f64);
        (0..n).map(|i| signal(line, i, n) * turn(i)).sum::<C64>() * scale
    })?;
    xp::moveaxis(found, 1, axis)
}

fn padded(line: &[C64], i: usize, _: usize) -> C64 {
    line.get(i).copied().unwrap_or_default()
}

fn hermitian(line: &[C64], i: usize, n: usize) -> C64 {
    match i {
        _ if i == 0 || 2 * i == n => padded(line, i, n).re.into(),
        _ if 2 * i < n => padded(line, i, n),
        _ => padded(line, n - i, n).conj(),
    }
}

/// Within the suite's tight bound.
#[track_caller]
fn assert_close(found: DynArray, expected: &Array<C64>, n: usize, what: &str) -> Result<()> {
    let is_double = matches!(found.dtype(), DType::Float64 | DType::Complex128);
    let epsilon = if is_double { f64::EPSILON } else { f32::EPSILON.into() };
    assert_eq!(found.shape(), expected.shape(), "{what}");
    let (found, expected) = (on_host(found)?.astype::<C64>()?.to_vec()?, expected.to_vec()?);
    let largest = expected.iter().map(|z| z.norm()).fold(0.0, f64::max);
    let bound = 3.0 * (1.0 + (n as f64).log2()) * epsilon * largest;
    assert!(found.iter().zip(&expected).all(|(a, b)| (a - b).norm() <= bound), "{what}");
    Ok(())
}

#[test]
fn every_kind_length_and_layout_agrees_with_the_definition() -> Result<()> {
    let (z, x) = (pattern(&[7, 9], 1, true)?, pattern(&[7, 9], 2, false)?);
    for (complex, real) in [(DType::Complex64, DType::Float32), (DType::Complex128, DType::Float64)]
    {
        let (zs, xs) = (layouts(&narrowed(&z, complex)?)?, layouts(&narrowed(&x, real)?)?);
        for (axis, n) in (0..2).flat_map(|axis| [1, 2, 7, 9, 12, 16, 17].map(|n| (axis, n))) {
            let (whole, half, share) = ((axis, n, n), (axis, n, n / 2 + 1), 1.0 / n as f64);
            let at = || FftOptions::from(axis).n(n);
            for (layout, (on_z, on_x)) in zs.iter().zip(&xs).enumerate() {
                let what = format!("{complex}, axis {axis}, n {n}, layout {layout}");
                let check = |found, expected| assert_close(found, &expected, n, &what);
                check(fft::fft(on_z, at())?, direct(&z, whole, (-1.0, 1.0), padded)?)?;
                check(fft::ifft(on_z, at())?, direct(&z, whole, (1.0, share), padded)?)?;
                check(fft::ihfft(on_x, at())?, direct(&x, half, (1.0, share), padded)?)?;
                check(fft::irfft(on_z, at())?, direct(&z, whole, (1.0, share), hermitian)?)?;
                check(fft::hfft(on_z, at())?, direct(&z, whole, (-1.0, 1.0), hermitian)?)?;
                let ortho = direct(&x, half, (-1.0, share.sqrt()), padded)?;
                check(fft::rfft(on_x, at().norm(Norm::Ortho))?, ortho)?;
            }
        }
        assert_eq!(on_host(zs[0].clone())?, narrowed(&z, complex)?, "the input is kept");
    }
    Ok(())
}

#[test]
fn several_axes_agree_with_the_definition() -> Result<()> {
    let x = pattern(&[6, 10], 1, false)?;
    let rows = direct(&x, (1, 10, 6), (-1.0, 1.0), padded)?;
    let expected = direct(&rows, (0, 6, 6), (-1.0, 1.0), padded)?;
    for dtype in [DType::Float16, DType::BFloat16, DType::Float64] {
        let spectrum = fft::rfftn(narrowed(&x, dtype)?.to_device(GPU)?, ..)?;
        assert_close(fft::irfftn(&spectrum, ..)?, &x, 60, "and back")?;
        assert_close(spectrum, &expected, 60, "rfftn")?;
    }
    Ok(())
}

#[test]
fn real_lines_need_not_be_aligned() -> Result<()> {
    let x = array![9f32, 1.0, 0.0, -1.0, 0.0].to_device(GPU)?.slice(s![1..])?;
    assert_close(fft::rfft(x, ..)?.into_dyn(), &array![0.0, 2.0, 0.0].astype()?, 4, "rfft")
}

#[test]
fn empty_lines_are_padded_and_empty_batches_kept() -> Result<()> {
    let empty = pattern(&[2, 0], 1, true)?.to_device(GPU)?;
    let zeros = fft::fft(&empty, xp::axis(1).n(3))?.into_dyn();
    assert_close(zeros, &Array::from_fn([2, 3], |_| C64::ZERO)?, 3, "padded")?;
    assert_eq!(on_host(fft::irfft(&empty, 0)?.into_dyn())?.shape(), [2, 0]);
    Ok(())
}

#[test]
fn a_batch_may_be_longer_than_one_call_takes() -> Result<()> {
    // An odd number of these lines would fit in one call, and leave the next one unaligned.
    let (lines, n) = ((1 << 24) / 3 + 2, 3);
    let mut values = vec![0f32; lines * n];
    let marked = [0, lines - 4, lines - 3, lines - 2, lines - 1];
    marked.iter().enumerate().for_each(|(mark, line)| values[line * n] = mark as f32 + 1.0);
    let x = xp::reshape(Array::from(values).to_device(GPU)?, [lines, n], ..)?;
    let spectra = fft::rfft(x, ..)?;
    for (mark, line) in marked.into_iter().enumerate() {
        let flat = Array::from(vec![C64::from(mark as f64 + 1.0); 2]);
        assert_close(spectra.slice(s![line])?.into_dyn(), &flat, n, "an impulse")?;
    }
    Ok(())
}

#[test]
fn plans_are_reused_and_bounded_on_each_gpu() {
    on_standin(&[], || {
        let z = pattern(&[100], 1, true)?.to_device(GPU)?;
        for n in 1..100 {
            assert_eq!(launches(|| fft::fft(z.slice(s![..n])?, ..))?, 1);
            assert_eq!(launches(|| fft::ifft(&z, ..))?, 2);
        }
        assert_eq!([c"fft_plans", c"live_fft_plans", c"races"].map(count), [100, 32, 0]);
        let elsewhere = fft::fft(z.to_device(Device::Cuda(1))?, ..)?;
        assert_eq!(elsewhere.to_device(Device::Cpu)?, fft::fft(&z, ..)?.to_device(Device::Cpu)?);
        Ok(())
    });
}

#[test]
fn a_missing_cufft_is_an_error() {
    on_standin(&[("STANDIN_WITHOUT", "cufft")], || {
        let error = fft::fft(array![C64::i()].to_device(GPU)?, ..).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Device);
        assert!(["cuFFT", "xparray[cuda]"].iter().all(|word| error.to_string().contains(word)));
        Ok(())
    });
}

#[test]
fn the_pool_makes_room_for_a_plan() {
    on_standin(&[FULL_GPU], || {
        fill_pool()?;
        let found = fft::fft(array![C64::i(), C64::i()].to_device(GPU)?, ..)?;
        assert_close(found.into_dyn(), &array![C64::new(0.0, 2.0), C64::ZERO], 2, "fft")?;
        assert_eq!(count(c"live_fft_plans"), 1);
        Ok(())
    });
}
