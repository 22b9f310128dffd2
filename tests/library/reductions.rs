//! Reductions and scans: every plan, accuracy, and the same bits everywhere.

use ndarray::{ArrayD, Axis};
use proptest::prelude::*;
use xparray::{self as xp, Array, array, bf16};

use crate::support::{Layout, bits, cases, in_every_setting, laid_out, layouts, scattered, shapes};

fn reductions() -> impl Strategy<Value = (Vec<usize>, Layout, Vec<usize>)> {
    shapes().prop_flat_map(|shape| {
        let rank = shape.len();
        (Just(shape), layouts(rank), prop::sample::subsequence(Vec::from_iter(0..rank), 0..=rank))
    })
}

fn folded(
    x: &ArrayD<i64>,
    axes: &[usize],
    start: i64,
    f: impl Fn(&i64, &i64) -> i64,
) -> ArrayD<i64> {
    axes.iter().rev().fold(x.clone(), |x, &axis| x.fold_axis(Axis(axis), start, &f))
}

proptest! {
    #![proptest_config(cases(192))]

    #[test]
    fn any_axes_of_any_layout((shape, layout, axes) in reductions(), seed: u64) {
        let x = laid_out(&shape, &layout, seed, |bits| bits as i8);
        let (wide, ours) = (x.mapv(i64::from), Array::from(x));
        let sums = folded(&wide, &axes, 0, |a, b| a + b);
        prop_assert!(xp::sum(&ours, &axes)?.as_ndarray()? == sums);
        prop_assert!(xp::sum(ours.lazy().astype::<f32>(), &axes)?.as_ndarray()? == sums.mapv(|sum| sum as f32));
        prop_assert!(xp::max(&ours, &axes)?.astype::<i64>()?.as_ndarray()? == folded(&wide, &axes, -128, |a, b| *a.max(b)));
        if let [axis] = axes[..] {
            let first_least = wide.map_axis(Axis(axis), |lane| (0..lane.len()).min_by_key(|&i| lane[i]).unwrap() as i64);
            prop_assert!(xp::argmin(&ours, axis)?.as_ndarray()? == first_least);
            let mut running = wide.mapv(|x| x as f64);
            running.accumulate_axis_inplace(Axis(axis), |before, x| *x += before);
            prop_assert!(xp::cumulative_sum(ours.astype::<f64>()?, axis)?.as_ndarray()? == running);
        }
    }
}

proptest! {
    #![proptest_config(cases(64))]

    #[test]
    fn bits_are_the_same_in_every_setting((shape, layout, axes) in reductions(), seed: u64) {
        let x = Array::from(laid_out(&shape, &layout, seed, scattered));
        let results = in_every_setting(|| -> xp::Result<_> {
            let mut all = vec![xp::sum(&x, &axes)?, xp::var(&x, &axes)?, xp::prod(&x * 1e-3 + 1.0, &axes)?];
            all.push(xp::mean(x.astype::<f32>()?, &axes)?.astype()?);
            all.extend(axes.first().map(|&axis| xp::cumulative_sum(&x, axis)).transpose()?);
            Ok(Vec::from_iter(all.iter().map(bits)))
        });
        let results: Vec<_> = results.into_iter().collect::<xp::Result<_>>()?;
        prop_assert!(results.iter().all(|result| *result == results[0]));
    }
}

#[test]
fn a_long_running_sum_is_the_same_everywhere_and_never_decreases() {
    let terms =
        Array::from_iter((0..600_001u32).map(|i| scattered(i.wrapping_mul(0x9e37_79b9)).max(0.0)));
    let results = in_every_setting(|| xp::cumulative_sum(&terms, ..).unwrap().to_vec().unwrap());
    assert!(results.iter().all(|result| *result == results[0]));
    assert!(results[0].is_sorted());
}

#[test]
fn long_sums_stay_accurate_along_every_axis() -> xp::Result<()> {
    let rows = Array::from_vec([3_000_000, 3], vec![0.7f32; 9_000_000])?;
    assert_eq!(xp::mean(&rows, 0)?, array![0.7; 3]);
    assert_eq!(xp::mean(rows.t()?, 1)?, array![0.7; 3]);
    assert_eq!(xp::sum(Array::from(vec![0.1; 1_000_000]), ..)?.item()?, 100_000.0);
    assert_eq!(xp::sum(Array::from(vec![bf16::ONE; 4096]), ..)?.item()?, bf16::from_f32(4096.0));
    Ok(())
}

#[test]
fn variance_survives_an_offset_and_extreme_scales() -> xp::Result<()> {
    let x = Array::from_fn([40_000, 20], |at| 3e12 + [1.0, 3.0, 5.0, 7.0][at[0] % 4])?;
    approx::assert_relative_eq!(xp::var(&x, 0)?, array![5.0; 20], max_relative = 1e-14);
    approx::assert_relative_eq!(xp::var(&x, ..)?.item()?, 5.0, max_relative = 1e-14);
    assert_eq!(xp::var(array![1e308; 100], ..)?.item()?, 0.0);
    assert_eq!(xp::std(array![-3e38f32, 3e38], ..)?.item()?, 3e38);
    assert!(xp::var(array![1.0f64], xp::axis(0).correction(1.0))?.item()?.is_nan());
    Ok(())
}

#[test]
fn a_product_of_alternating_large_and_small_factors_stays_in_range() -> xp::Result<()> {
    for exponent in [1, 3, 4, 8, 31, 32, 64, 1000] {
        let pair = [2f64.powi(exponent), -2f64.powi(-exponent)];
        let factors = Array::from_iter((0..1002).map(|i| pair[i % 2]).chain([3.0]));
        assert_eq!(xp::prod(&factors, ..)?.item()?, -3.0, "factors of 2^{exponent}");
    }
    Ok(())
}

#[test]
fn a_product_that_climbs_to_the_edge_of_the_range_comes_back() -> xp::Result<()> {
    for exponent in [1, 3, 4, 31, 32, -3, -4, -31, -32] {
        let (factor, run) = (2f64.powi(exponent), 1022 / exponent.unsigned_abs() as usize);
        let factors = (0..6 * run).map(|i| if i / run % 2 == 0 { factor } else { factor.recip() });
        let product = xp::prod(Array::from_iter(factors.chain([3.0])), ..)?;
        assert_eq!(product.item()?, 3.0, "factors of 2^{exponent}");
    }
    Ok(())
}

#[test]
fn an_extreme_or_a_nan_is_found_at_every_place_of_short_and_long_runs() -> xp::Result<()> {
    for len in (1..70).chain([511, 513, 1023, 1025]) {
        // Row `i` has the odd value at place `i`.
        let diagonal =
            |odd| Array::from_fn([len, len], |at| if at[0] == at[1] { odd } else { 1.0f32 });
        assert_eq!(xp::max(diagonal(2.0)?, 1)?.to_vec()?, vec![2.0; len]);
        assert_eq!(xp::min(diagonal(0.0)?.astype::<f64>()?, 1)?.to_vec()?, vec![0.0; len]);
        assert!(xp::max(diagonal(f32::NAN)?, 1)?.to_vec()?.iter().all(|x| x.is_nan()));
    }
    Ok(())
}

#[test]
fn the_first_of_many_nans_is_found_whichever_thread_meets_one_first() {
    for first in [0, 2047, 2048, 140_000, 299_999] {
        let x = Array::from_iter((0..600_000).map(|i| if i < first { 1.0 } else { f64::NAN }));
        let places = in_every_setting(|| xp::argmax(&x, ..).unwrap().item().unwrap());
        assert!(places.iter().all(|&place| place == first), "{places:?}");
    }
}

#[test]
fn decided_behaviours() -> xp::Result<()> {
    let x = array![f32::NEG_INFINITY, 8.0, f32::NAN, f32::INFINITY, f32::NAN];
    assert_eq!([xp::argmax(&x, ..)?.item()?, xp::argmin(&x, ..)?.item()?], [2, 2]);
    assert_eq!(xp::sum(array![[4i16, -5]], ())?, array![[4, -5]]);
    let empty = Array::<f32>::from_vec([4, 0], vec![])?;
    assert_eq!(xp::max(&empty, 0)?.shape(), [0]);
    assert_eq!(
        xp::max(&empty, 1).unwrap_err().to_string(),
        "max: shape (4, 0) has no elements along axes (1,)"
    );
    assert_eq!(xp::prod(&empty, 1)?, array![1.0; 4]);
    assert!(xp::sum(array![-0.0f64; 70], ..)?.item()?.is_sign_negative());
    Ok(())
}

#[test]
fn a_nan_result_is_the_same_nan_in_every_setting() {
    let signs = |at: &[usize]| match at[0] * 3 + at[1] {
        10 | 5000 | 90_001 => -f64::NAN,
        100 | 4000 => f64::NAN,
        place if place > 150_000 => f64::INFINITY.copysign((place % 5) as f64 - 2.0),
        _ => 1.0,
    };
    let x = Array::from_fn([70_000, 3], signs).unwrap();
    let results = in_every_setting(|| -> xp::Result<Vec<Array<f64>>> {
        let (flat, tail) = (xp::reshape(&x, -1, ..)?, x.slice(xp::s![60_000..])?);
        let mut all = vec![xp::cumulative_sum(&flat, ..)?, xp::cumulative_sum(&x, 0)?];
        all.push(xp::cumulative_sum(flat.astype::<f32>()?, ..)?.astype()?);
        all.push(xp::imag(xp::cumulative_prod(&flat * xp::Complex::new(0.6, 0.8), ..)?)?);
        let mut passing = vec![0.0; 8192];
        (passing[0], passing[4096], passing[4097], passing[4098]) =
            (f64::INFINITY, -1e308, -1e308, 1e308);
        all.push(xp::cumulative_sum(Array::from(passing), ..)?);
        all.extend([xp::sum(&x, 0)?, xp::prod(&x, 0)?, xp::var(&x, 1)?, xp::mean(tail, ..)?]);
        Ok(all)
    });
    for (place, result) in results.into_iter().flat_map(|all| all.unwrap().into_iter().enumerate())
    {
        let nans: Vec<f64> = result.iter().unwrap().filter(|value| value.is_nan()).collect();
        assert!(!nans.is_empty() && nans.iter().all(|nan| nan.is_sign_positive()), "{place}");
    }
}
