//! Reductions and scans, in each way that the work is shared out.

use xparray::{self as xp, Array, Complex, DType, Device, Result, s};

use crate::support::{GPU, agrees, scrambled, whole};

/// Short and long rows and columns, with and without packs, parts and remainders.
const SHAPES: [[usize; 2]; 9] = [
    [1, 1],
    [3, 5],
    [700, 2],
    [33, 257],
    [1, 70_003],
    [3, 23_336],
    [9000, 4],
    [8191, 5],
    [260, 132],
];

#[test]
fn every_term_is_summed_once() {
    for dtype in [DType::Int8, DType::Float32, DType::Complex128] {
        for shape in SHAPES {
            let x = whole(dtype, &shape, -100, 100);
            for axes in [&[0][..], &[1], &[0, 1]] {
                agrees([&x], |[x]| xp::sum(x, axes));
            }
        }
    }
}

#[test]
fn any_axes_of_any_layout_are_reduced() {
    let x = whole(DType::Float32, &[6, 50, 3, 40], -100, 100);
    for axes in [&[1][..], &[0, 2], &[1, 3], &[0, 1, 2], &[]] {
        agrees([&x], |[x]| xp::sum(x, axes));
        agrees([&x], |[x]| {
            xp::sum(xp::permute_dims(x.slice(s![..;-1, 1..])?, [2, 3, 0, 1])?, axes)
        });
    }
}

#[test]
fn the_first_of_equal_extremes_is_found() {
    for shape in SHAPES {
        let x = whole(DType::Float32, &shape, -3000, 0);
        for axis in [0, 1] {
            agrees([&x], |[x]| Ok(xp::argmax(x, axis)?.into_dyn()));
        }
        agrees([&x], |[x]| Ok(xp::argmax(x.t()?, ..)?.into_dyn()));
        agrees([&x], |[mut x]| {
            x.set(s![-1, -2..], f64::NAN)?;
            Ok(xp::argmax(x, ..)?.into_dyn())
        });
    }
}

/// Some versions of NVRTC get these wrong from the plain C++.
#[test]
fn a_fused_negation_is_kept_and_wraps() {
    agrees([&whole(DType::Int32, &[10_000, 4], -999, 999)], |[x]| {
        xp::max(xp::negative(x.lazy()), ..)
    });
    let extremes = xp::array![i16::MIN, -1, i16::MAX].into_dyn();
    agrees([&extremes], |[x]| Ok(xp::negative(x.lazy()).astype::<i32>().eval()?.into_dyn()));
    agrees([&extremes], |[x]| Ok(xp::less(xp::abs(x.lazy()), 0).eval()?.into_dyn()));
}

#[test]
fn running_sums_are_exact_for_whole_numbers() {
    for dtype in [DType::Int8, DType::Float32] {
        for shape in SHAPES.into_iter().chain([[33, 32_768]]) {
            let x = whole(dtype, &shape, -100, 100);
            for (axis, initial) in [(0, false), (1, false), (0, true), (1, true)] {
                if shape[1] != 32_768 || (axis, initial) == (0, true) {
                    agrees([&x], |[x]| {
                        xp::cumulative_sum(x, xp::axis(axis).include_initial(initial))
                    });
                }
            }
        }
    }
    // More parts than a block has threads.
    agrees([&whole(DType::Int8, &[1_100_000], -100, 100)], |[x]| xp::cumulative_sum(x, ..));
}

fn on_host<T: xp::Element>(x: Array<T>) -> Result<Vec<T>> {
    x.to_device(Device::Cpu)?.to_vec()
}

#[test]
fn running_sums_of_terms_that_are_not_negative_never_decrease() -> Result<()> {
    let term = |word: u64| if word.is_multiple_of(5) { 1.0 / (word >> 40) as f64 } else { 0.0 };
    let terms = scrambled(&[50_000], 1).map(term)?;
    let totals = on_host(xp::cumulative_sum(terms.to_device(GPU)?, ..)?)?;
    assert!(totals.is_sorted());
    approx::assert_relative_eq!(totals[49_999], terms.iter()?.sum::<f64>(), max_relative = 1e-12);
    Ok(())
}

#[test]
fn large_and_small_factors_that_alternate_do_not_overflow() -> Result<()> {
    let factor = |i: usize| 2f64.powi(if i.is_multiple_of(2) { 900 } else { -900 });
    let factors = Array::from_fn(9001, |index| factor(index[0]))?.to_device(GPU)?;
    assert_eq!(on_host(xp::prod(&factors, ..)?)?, [factor(0)]);
    let turned = xp::multiply(&factors, Complex::new(0.0, 1.0))?;
    assert_eq!(on_host(xp::prod(turned, ..)?)?, [Complex::new(0.0, factor(0))]);
    let running = on_host(xp::cumulative_prod(factors.slice(s![1..])?, ..)?)?;
    assert_eq!(running, [factor(1), 1.0].repeat(4500));
    assert_eq!(on_host(xp::prod(factors.slice(s![..;2])?, ..)?)?, [f64::INFINITY]);
    assert_eq!(on_host(xp::prod(factors.slice(s![1..;2])?, ..)?)?, [0.0]);
    Ok(())
}

#[test]
fn sums_and_variances_keep_their_low_bits() -> Result<()> {
    let count = 40_000;
    let spiked = Array::from_fn(count, |index| [1e18, 1.0, -1e18, 1.0][index[0] % 4])?;
    assert_eq!(on_host(xp::sum(spiked.to_device(GPU)?, ..)?)?, [20_000.0]);
    let offset =
        Array::from_fn([count, 2], |index| 1e15 + (index[0] % 4) as f64)?.to_device(GPU)?;
    for variance in [on_host(xp::var(&offset, ..)?)?, on_host(xp::var(&offset, 0)?)?].concat() {
        approx::assert_relative_eq!(variance, 1.25, max_relative = 1e-14);
    }
    Ok(())
}
