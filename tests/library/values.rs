//! Arrays are values, and casts round once.

use xparray::{self as xp, Array, Complex, View, array, bf16, f16, s};

#[test]
fn a_write_never_shows_through_another_array() -> xp::Result<()> {
    let original = array![[1, 2], [3, 4]];
    let (mut copy, mut row) = (original.clone(), original.slice(s![0])?);
    copy += 10;
    row.slice_mut(s![0])?.assign(0)?;
    let _ = original.clone() * 2;
    assert_eq!(
        (original, copy, row),
        (array![[1, 2], [3, 4]], array![[11, 12], [13, 14]], array![0, 2])
    );

    let mut repeated = xp::broadcast_to(array![1], 3)?;
    repeated.slice_mut(s![1])?.assign(5)?;
    assert_eq!(repeated, array![1, 5, 1]);
    Ok(())
}

#[test]
fn slices_taken_between_writes_keep_their_values() -> xp::Result<()> {
    let mut x = xp::ones::<f64>([9, 2], ..)?;
    let mut taken = Vec::new();
    for t in 1..9 {
        taken.push(x.slice(s![t - 1])?);
        match t % 3 {
            0 => x.set(s![t], &taken[t - 1] * 2.0)?,
            1 => x.set(s![t], x.slice(s![t - 1])?.lazy() * 2.0)?,
            _ => x.set(s![t..], xp::broadcast_to(x.slice(s![t - 1])?, [9 - t, 2])?.lazy() * 2.0)?,
        }
        x.set(s![t - 1], x.slice(s![t, 0])?)?;
    }
    assert_eq!(xp::stack(&taken, 0)?, Array::from_fn([8, 2], |at| f64::from(1 << at[0]))?);
    assert_eq!(x, Array::from_fn([9, 2], |at| f64::from(2 << at[0].min(7)))?);
    Ok(())
}

#[test]
fn an_overlapping_source_is_read_as_it_was() -> xp::Result<()> {
    let mut x = array![[0, 1], [4, 9]];
    x -= x.t()?;
    assert_eq!(x, array![[0, -3], [3, 0]]);
    let mut line = Array::from_iter(0..5000);
    line.assign(line.slice(s![..;-1])?)?;
    assert_eq!(line, Array::from_iter((0..5000).rev()));
    Ok(())
}

#[test]
fn nothing_keeps_a_pointer_into_a_view() -> xp::Result<()> {
    let mut elements = vec![1, 2, 3, 4];
    let view = View::from_slice(4, &elements)?;
    let (reshaped, whole, expr) =
        (xp::reshape(&view, [2, 2], ..)?, view.to_array()?, array![0].lazy() + &view);
    elements.fill(0);
    assert_eq!(reshaped, array![[1, 2], [3, 4]]);
    assert_eq!([whole, expr.eval()?], [array![1, 2, 3, 4], array![1, 2, 3, 4]]);
    Ok(())
}

#[test]
fn casts_to_half_precision_round_once() -> xp::Result<()> {
    let just_above_a_tie = 1.0 + 2f64.powi(-11) + 2f64.powi(-30);
    assert_eq!(array![just_above_a_tie].astype::<f16>()?.item()?.to_bits(), 0x3c01);
    assert_eq!((array![f16::ZERO] + just_above_a_tie).item()?.to_bits(), 0x3c01);
    assert_eq!(array![(1u64 << 63) + (1 << 55) + 1].astype::<bf16>()?.item()?.to_bits(), 0x5f01);
    assert_eq!(array![1e300, -1e-300].astype::<bf16>()?.bitcast::<u16>()?, array![0x7f80, 0x8000]);
    Ok(())
}

#[test]
fn the_least_step_from_a_tie_decides_which_half_is_nearest() -> xp::Result<()> {
    const INFINITY: u16 = 0x7c00;
    let value = |bits| if bits == INFINITY { 65536.0 } else { f16::from_bits(bits).to_f64() };
    let mut cases = vec![(5e-324, 0), (1e-40, 0), (1e39, INFINITY), (f64::INFINITY, INFINITY)];
    for below in 0..INFINITY {
        let tie = value(below).midpoint(value(below + 1));
        let even = below.next_multiple_of(2);
        cases.extend([(tie.next_down(), below), (tie, even), (tie.next_up(), below + 1)]);
    }
    let (inputs, expected): (Vec<f64>, Vec<u16>) =
        cases.into_iter().flat_map(|(x, bits)| [(x, bits), (-x, bits | 0x8000)]).unzip();
    let (inputs, expected) = (Array::from_iter(inputs), Array::from_iter(expected));
    let nans = array![0x7ff0_0000_0000_0001, u64::MAX].bitcast::<f64>()?;
    let integers = array![2049, 2051, 65519, 65520, -65520, i64::MAX];
    for &level in xp::simd::levels() {
        xp::simd::with_level(level, || {
            assert_eq!(inputs.astype::<f16>()?.bitcast::<u16>()?, expected);
            assert_eq!(xp::isnan(nans.astype::<f16>()?)?, array![true, true]);
            assert_eq!(
                integers.astype::<f16>()?.bitcast::<u16>()?,
                array![0x6800, 0x6802, 0x7bff, INFINITY, 0xfc00, INFINITY]
            );
            xp::Result::Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn every_half_survives_a_round_trip() -> xp::Result<()> {
    let all = Array::from_iter(0..=u16::MAX).bitcast::<f16>()?;
    let numbers = xp::where_(xp::isnan(&all)?, 0, &all)?;
    for &level in xp::simd::levels() {
        let back = xp::simd::with_level(level, || numbers.astype::<f32>()?.astype::<f16>())?;
        assert_eq!(back.bitcast::<u16>()?, numbers.bitcast::<u16>()?);
    }
    Ok(())
}

#[test]
fn floats_saturate_on_the_way_to_integers() -> xp::Result<()> {
    let x = array![f64::NAN, f64::INFINITY, -1e300, -2.9, 2147483647.5, 9.3e18];
    assert_eq!(x.astype::<i32>()?, array![0, i32::MAX, i32::MIN, -2, i32::MAX, i32::MAX]);
    assert_eq!(
        x.astype::<u64>()?,
        array![0, u64::MAX, 0, 0, 2147483647, 9_300_000_000_000_000_000]
    );
    assert!(array![Complex::new(1.0, 0.0)].astype::<f64>().is_err());
    Ok(())
}
