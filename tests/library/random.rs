//! Random arrays: their values against a plain Philox, and their distributions.

use std::f64::consts::TAU;

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use xparray::random::{integers, normal, uniform};
use xparray::{self as xp, DType, DynArray, Result, simd};

/// Odd, and several tasks long.
const LEN: usize = 50_001;

fn rng() -> StdRng {
    StdRng::seed_from_u64(11)
}

/// The first `count` numbers of `bits` bits in the stream that [`rng`] chooses first.
fn stream(bits: usize, count: usize) -> Vec<u128> {
    let mut rng = rng();
    let (key, nonce) = (rng.next_u64(), rng.next_u64());
    let block = |number: u32| {
        let mut x = [number, 0, nonce as u32, (nonce >> 32) as u32];
        for round in 0..10u32 {
            let (low_0, high_0) = x[0].carrying_mul(0xD2511F53, 0);
            let (low_2, high_2) = x[2].carrying_mul(0xCD9E8D57, 0);
            let key_0 = (key as u32).wrapping_add(round.wrapping_mul(0x9E3779B9));
            let key_1 = ((key >> 32) as u32).wrapping_add(round.wrapping_mul(0xBB67AE85));
            x = [high_2 ^ x[1] ^ key_0, low_2, high_0 ^ x[3] ^ key_1, low_0];
        }
        x
    };
    let words = Vec::from_iter((0..).flat_map(block).take(count * bits / 32));
    let number = |words: &[u32]| words.iter().rfold(0, |sum, &word| sum << 32 | u128::from(word));
    words.chunks(bits / 32).map(number).collect()
}

fn reals(x: DynArray) -> Result<Vec<f64>> {
    x.astype::<f64>()?.to_vec()
}

#[test]
fn fractions_are_the_leading_bits_of_the_stream() -> Result<()> {
    use DType::*;
    for (dtype, bits, digits) in
        [(Float64, 64, 53), (Float32, 32, 24), (Float16, 32, 11), (BFloat16, 32, 8)]
    {
        let fraction = |x: u128| (x >> (bits - digits)) as f64 / (1u64 << digits) as f64;
        let expected = Vec::from_iter(stream(bits, LEN).into_iter().map(fraction));
        assert!(reals(uniform(&mut rng(), LEN, dtype)?)? == expected, "{dtype}");
    }
    Ok(())
}

#[test]
fn integers_are_the_stream_scaled_to_their_range() -> Result<()> {
    use DType::*;
    let (least, most) = (i128::from(i64::MIN), i128::from(u64::MAX));
    for (dtype, low, span, bits) in [
        (Int8, -128, 256, 32),
        (Int8, -100, 201, 64),
        (UInt8, 7, 1, 32),
        (Int16, -5, 1000, 64),
        (UInt16, 1, 65_535, 64),
        (Int32, -(1 << 31), 1 << 32, 32),
        (UInt32, 0, (1 << 32) - 1, 64),
        (Int64, -9, (1 << 32) + 1, 128),
        (Int64, -9, 1 << 33, 64),
        (Int64, least, most + 1, 64),
        (UInt64, 1, most, 128),
    ] {
        // Long multiplication, a byte at a time, that keeps only the carry.
        let scaled = |x: u128| {
            let bytes = x.to_le_bytes().into_iter().take(bits / 8);
            low + bytes.fold(0, |carry, byte| (carry + i128::from(byte) * span) >> 8)
        };
        let expected = stream(bits, LEN).into_iter().map(|x| scaled(x) as u64);
        let found = integers(&mut rng(), low..low + span, LEN, dtype)?.astype::<u64>()?;
        assert!(found.iter()?.eq(expected), "{span} values of {dtype}");
    }
    Ok(())
}

#[test]
fn normals_are_the_stream_in_polar_form() -> Result<()> {
    for (dtype, bits, error) in [(DType::Float64, 64, 1e-12), (DType::Float32, 32, 1e-4)] {
        let pairs = 25_004;
        let words = stream(bits, 2 * pairs);
        let fraction = |at: usize| (words[at] as f64 + 0.5) / (1u128 << bits) as f64;
        for (at, found) in reals(normal(&mut rng(), LEN, dtype)?)?.into_iter().enumerate() {
            let radius = (-2.0 * fraction(at % pairs).ln()).sqrt();
            let (sin, cos) = (TAU * fraction(pairs + at % pairs)).sin_cos();
            let expected = radius * if at < pairs { cos } else { sin };
            assert!((found - expected).abs() < error, "{found} for {expected} at {at}");
        }
    }
    Ok(())
}

#[test]
fn threads_and_simd_levels_change_nothing() -> Result<()> {
    let draw = || -> Result<_> {
        let (rng, len) = (&mut rng(), 6 * LEN);
        let others = (uniform::<f32>(rng, len, ..)?, integers(rng, 0..1000, len, ..)?);
        Ok((others, normal::<f64>(rng, len, ..)?))
    };
    let usual = draw()?;
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert!(pool.install(draw)? == usual);
    }
    for &level in simd::levels() {
        let (others, normals) = simd::with_level(level, draw)?;
        assert!(others == usual.0 && (normals == usual.1 || level == simd::Level::Baseline));
    }
    Ok(())
}

/// Requires the mean of terms with this variance to be within five standard errors.
#[track_caller]
pub fn has_mean(terms: impl Iterator<Item = f64>, mean: f64, variance: f64) {
    let (count, sum) = terms.fold((0.0, 0.0), |(count, sum), x| (count + 1.0, sum + x));
    let found = sum / count;
    assert!((found - mean).abs() < 5.0 * (variance / count).sqrt(), "{found} for {mean}");
}

#[test]
fn moments_and_tails_are_those_of_the_distributions() -> Result<()> {
    let rng = &mut rng();
    for dtype in [DType::Float64, DType::Float32, DType::Float16] {
        let x = reals(uniform(rng, LEN, dtype)?)?;
        has_mean(x.iter().copied(), 0.5, 1.0 / 12.0);
        has_mean(x.iter().map(|x| x * x), 1.0 / 3.0, 4.0 / 45.0);
        let z = reals(normal(rng, 4 * LEN, dtype)?)?;
        for (power, mean, variance) in [(1, 0., 1.), (2, 1., 2.), (3, 0., 15.), (4, 3., 96.)] {
            has_mean(z.iter().map(|z| z.powi(power)), mean, variance);
        }
        has_mean(z.iter().map(|z| f64::from(z.abs() > 3.0)), 0.0027, 0.0027);
    }
    // Reducing one word to such a range would favour a third of its values.
    for span in [3u64, 3 << 30, 3 << 62] {
        let x = integers(rng, 0..span, LEN, xp::dtype::<u64>())?;
        has_mean(x.iter()?.map(|x| f64::from(x < span / 3)), 1.0 / 3.0, 2.0 / 9.0);
        has_mean(x.iter()?.map(|x| f64::from(x % 3 == 0)), 1.0 / 3.0, 2.0 / 9.0);
    }
    Ok(())
}

#[test]
fn calls_neighbours_and_halves_are_uncorrelated() -> Result<()> {
    let (rng, len) = (&mut rng(), 1 << 16);
    let first = normal::<f64>(rng, len, ..)?.to_vec()?;
    let second = normal::<f64>(rng, len, ..)?.to_vec()?;
    for other in [&second, &second[1..], &first[1..], &first[2..], &first[len / 2..]] {
        let products = || first.iter().zip(other).map(|(a, b)| a * b);
        has_mean(products(), 0.0, 1.0);
        has_mean(products().map(|product| product * product), 1.0, 8.0);
    }
    Ok(())
}

#[test]
fn any_shape_can_be_drawn() -> Result<()> {
    for shape in [&[][..], &[0], &[3, 0], &[1], &[3, 5]] {
        assert_eq!(normal::<f32>(&mut rng(), shape, ..)?.shape(), shape);
        assert_eq!(uniform::<f64>(&mut rng(), shape, ..)?.shape(), shape);
    }
    assert!(normal::<f64>(&mut rng(), [1usize << 40, 1 << 40], ..).is_err());
    Ok(())
}
