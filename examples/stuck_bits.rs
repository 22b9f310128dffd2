//! What faulty memory cells do to weights: `cargo run --example stuck_bits [FILE [NAME]]`.
//!
//! For a GPU, add `--features cuda -- --device cuda`.

mod common;

use xparray::{self as xp, Array, s};

/// One bit of one element, in row-major order, that always reads as `value`.
struct Fault {
    element: usize,
    bit: u32,
    value: bool,
}

/// Of two faults on the same bit, the later wins.
fn with_faults(weights: &Array<f32>, faults: &[Fault]) -> xp::Result<Array<f32>> {
    let mut bits = xp::reshape(weights, -1, ..)?.bitcast::<u32>()?;
    for &Fault { element, bit, value } in faults {
        let mut cell = bits.slice_mut(s![element])?;
        cell &= !(1u32 << bit);
        cell |= u32::from(value) << bit;
    }
    xp::reshape(bits.bitcast::<f32>()?, weights.shape(), ..)
}

/// A thousand faults, two to an element, spread over the array and over all 32 bits.
fn spread_faults(size: usize) -> Vec<Fault> {
    let fault = |k: usize| Fault {
        element: k / 2 * size / 500,
        bit: (k * 7 % 32) as u32,
        value: !k.is_multiple_of(3),
    };
    (0..1000).map(fault).collect()
}

fn main() -> xp::Result<()> {
    let weights = common::weights()?;
    let damaged = with_faults(&weights, &spread_faults(weights.size()))?;

    let flipped = weights.bitcast::<u32>()? ^ damaged.bitcast::<u32>()?;
    let finite = xp::isfinite(&damaged)?;
    let error = xp::where_(&finite, xp::abs(damaged.astype::<f64>()? - &weights)?, 0)?;
    println!("changed: {} of {}", xp::count_nonzero(flipped, ..)?, weights.size());
    println!("no longer finite: {}", xp::count_nonzero(!finite, ..)?);
    let (mean, max) = (common::read(xp::mean(&error, ..)?)?, common::read(xp::max(&error, ..)?)?);
    println!("finite error: mean {mean:.6e}, max {max:.6e}");
    Ok(())
}

#[test]
fn several_faults_can_hit_one_element() -> xp::Result<()> {
    let weights = xp::array![[1.0f32, 1.5], [-2.0, 3.0]];
    let fault = |element, bit, value| Fault { element, bit, value };
    let faults = [fault(1, 31, true), fault(1, 22, false), fault(2, 31, true), fault(0, 30, true)];
    for device in xp::info::devices() {
        let faulty = with_faults(&weights.to_device(device)?, &faults)?;
        assert_eq!(faulty.device(), device);
        assert_eq!(faulty, xp::array![[f32::INFINITY, -1.0], [-2.0, 3.0]]);
    }
    assert_eq!(weights.to_vec()?, [1.0, 1.5, -2.0, 3.0]);
    assert!(with_faults(&weights, &[fault(4, 0, true)]).is_err());
    Ok(())
}
