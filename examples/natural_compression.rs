//! One byte for each `f32`, by rounding at random to a power of two:
//! `cargo run --example natural_compression [FILE [NAME]]`.
//!
//! For a GPU, add `--features cuda -- --device cuda`.

mod common;

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use xparray::{self as xp, Array};

const MANTISSA: u32 = (1 << 23) - 1;
/// The exponent fields that seven bits can store.
const LOWEST: u32 = 18;
const HIGHEST: u32 = 145;

fn encode(x: &Array<f32>, rng: &mut impl Rng) -> xp::Result<Array<u8>> {
    let bits = x.bitcast::<u32>()?;
    let beside_x = xp::dtype::<u32>().device(x.device());
    let dice = xp::random::integers(rng, 0..=MANTISSA, x.shape(), beside_x)?;
    let rounds_up = xp::less(dice, &bits & MANTISSA)?.astype::<u32>()?;
    let exponent = xp::clip((&bits >> 23 & 0xff) + rounds_up, LOWEST, HIGHEST)?;
    (bits >> 31 << 7 | (exponent - LOWEST)).astype()
}

fn decode(bytes: &Array<u8>) -> xp::Result<Array<f32>> {
    let bytes = bytes.astype::<u32>()?;
    (&bytes >> 7 << 31 | ((bytes & 0x7f) + LOWEST) << 23).bitcast()
}

/// The mean relative error of the elements that are in range, and its standard error.
fn bias(x: &Array<f32>, decoded: &Array<f32>) -> xp::Result<(f64, f64)> {
    let exponent = x.bitcast::<u32>()? >> 23 & 0xff;
    let in_range = xp::greater_equal(&exponent, LOWEST)? & xp::less(&exponent, HIGHEST)?;
    let errors = (decoded.astype::<f64>()? / x - 1).slice(xp::s![in_range])?;
    let spread = common::read(xp::std(&errors, ..)?)?;
    Ok((common::read(xp::mean(&errors, ..)?)?, spread / (errors.size() as f64).sqrt()))
}

fn main() -> xp::Result<()> {
    let weights = common::weights()?;
    let bytes = encode(&weights, &mut StdRng::seed_from_u64(1))?;
    let (bias, standard_error) = bias(&weights, &decode(&bytes)?)?;
    println!("{} bytes for {} weights", bytes.size(), weights.size());
    println!("mean relative error: {bias:+.6} (standard error {standard_error:.6})");
    Ok(())
}

#[test]
fn powers_of_two_survive_and_the_ends_are_clipped() -> xp::Result<()> {
    let bytes = encode(&xp::array![1.0, -0.25, 0.0, 1e30], &mut StdRng::seed_from_u64(1))?;
    assert_eq!(bytes, xp::array![109, 128 + 107, 0, 127]);
    assert_eq!(decode(&bytes)?, xp::array![1.0, -0.25, 2f32.powi(-109), 2f32.powi(18)]);
    Ok(())
}

#[test]
fn the_error_is_unbiased() -> xp::Result<()> {
    for device in xp::info::devices() {
        let weights = common::seeded_weights(device)?;
        let (bias, standard_error) =
            bias(&weights, &decode(&encode(&weights, &mut StdRng::seed_from_u64(1))?)?)?;
        assert!(bias.abs() < 4.0 * standard_error && standard_error < 1e-3);
    }
    Ok(())
}
