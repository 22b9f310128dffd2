//! Ranges and random numbers, which are made on the device with the CPU's bits.

use rand::{SeedableRng, rngs::StdRng};
use xparray::{self as xp, Complex, DType, Device, DynArray, Result, Scalar};

use crate::support::{GPU, counted, exactly};

#[track_caller]
fn is_made_alike(make: impl Fn(Device) -> Result<DynArray>) {
    let (expected, found) = (make(Device::Cpu).unwrap(), make(GPU).unwrap());
    assert_eq!(found.device(), GPU);
    assert!(exactly(&found) == exactly(&expected), "{found} is not {expected}");
}

fn on(device: Device, dtype: DType) -> xp::CreationOptions<xp::Dyn> {
    xp::dtype_of(dtype).device(device)
}

#[test]
fn ranges_have_the_same_bits() {
    use DType::*;
    // These starts lie at, and just past, half way between two floats.
    let tie = (1i128 << 100) + (1 << 47);
    for (dtype, start, step, len) in [
        (Int8, 127, -1, 256),
        (UInt64, u64::MAX.into(), -(1 << 50), 1500),
        (Float64, tie - 2, 1, 5),
        (Float64, -tie - 2, 1, 5),
        (Float64, -(1 << 70), 1 << 61, 1500),
        (Float64, -(1 << 126), (1 << 116) + 12_345, 1500),
        (Float16, -700, 3, 1500),
        (Complex64, 1 << 60, 3 << 35, 9),
    ] {
        let [start, stop, step] = [start, start + step * len, step].map(Scalar::Int);
        is_made_alike(|device| xp::arange(start, stop, step, on(device, dtype)));
    }
    for (dtype, start, stop) in
        [(Float64, -0.7, 0.3), (Float64, -1e308, 1e308), (Float64, 1e-320, 0.0), (Float32, 0.1, 9.)]
    {
        let step = stop / 777.0 - start / 777.0;
        let [start, stop, step] = [start, stop, step].map(Scalar::Real);
        is_made_alike(|device| xp::arange(start, stop, step, on(device, dtype)));
        is_made_alike(|device| xp::linspace(start, stop, 1500, on(device, dtype)));
    }
    let [start, stop] = [(1.0, -0.3), (f64::INFINITY, 0.7)].map(|(re, im)| Complex::new(re, im));
    let [start, stop] = [start, stop].map(Scalar::from);
    is_made_alike(|device| xp::linspace(start, stop, 99, on(device, Complex128)));
}

fn rng() -> StdRng {
    StdRng::seed_from_u64(3)
}

#[test]
fn floats_have_the_same_bits() {
    for dtype in [DType::Float64, DType::Float32, DType::Float16, DType::BFloat16] {
        for shape in [&[][..], &[0], &[3, 1031]] {
            is_made_alike(|device| xp::random::uniform(&mut rng(), shape, on(device, dtype)));
            is_made_alike(|device| xp::random::normal(&mut rng(), shape, on(device, dtype)));
        }
    }
    is_made_alike(|device| xp::random::normal(&mut rng(), 70_001, on(device, DType::Float32)));
}

#[test]
fn integers_are_the_same() {
    use DType::*;
    for dtype in [Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64] {
        is_made_alike(|device| xp::random::integers(&mut rng(), 3..100, 1031, on(device, dtype)));
        is_made_alike(|device| xp::random::integers(&mut rng(), 0.., 1031, on(device, dtype)));
    }
    for range in [-5..=-5, -4..=3, -1..=1 << 32, i64::MIN..=i64::MAX - 1, i64::MIN..=i64::MAX] {
        is_made_alike(|device| {
            xp::random::integers(&mut rng(), range.clone(), 1031, on(device, Int64))
        });
    }
}

#[test]
fn no_element_crosses_the_bus() {
    let counts = counted(&[], || {
        let _ = xp::random::uniform::<f32>(&mut rng(), 1000, GPU)?;
        let _ = xp::random::normal::<f32>(&mut rng(), 1000, GPU)?;
        let _ = xp::random::integers(&mut rng(), 3..100, 1000, GPU)?;
        xp::linspace(0.0, 1.0, 1000, GPU).map(drop)
    });
    let Some(counts) = counts else { return };
    assert_eq!(counts["launches"], 5);
    assert_eq!([&counts["bytes_to_device"], &counts["bytes_to_host"]], [0, 0]);
}

#[test]
fn a_generator_gives_the_same_numbers() {
    use xp::random::{default_rng, p, replace};

    let weights = xp::arange(0.0, 1000.0, 1.0, ..).unwrap() / 499_500.0;
    let rng = || default_rng(3);
    let limits = |device| xp::arange(1, 1i64 << 62, 1i64 << 52, device);
    for dtype in [DType::Float64, DType::Float16] {
        is_made_alike(|device| rng().uniform(-1.0, 2.5, 1031, on(device, dtype)));
        is_made_alike(|device| rng().normal(weights.to_device(device)?, 0.3, .., dtype));
    }
    is_made_alike(|device| rng().integers(-5, limits(device)?, .., DType::Int64));
    // This is long enough for keys to tie.
    is_made_alike(|device| Ok(rng().permutation(200_003, device)?.into_dyn()));
    for options in [replace(true), replace(false), p(&weights), p(&weights).replace(false)] {
        is_made_alike(|device| {
            Ok(rng().choice(1000, 100, options.clone().device(device))?.into_dyn())
        });
    }
}
