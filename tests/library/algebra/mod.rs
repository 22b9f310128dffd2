//! Matrix products, `linalg` and `fft`: every kernel and size class, and the decided behaviours.

#[cfg(feature = "linalg")]
mod decompositions;
#[cfg(feature = "linalg")]
mod norms;
mod products;
#[cfg(feature = "linalg")]
mod structured;
#[cfg(feature = "fft")]
mod transforms;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use xparray::{self as xp, Array, Complex, Result};

type C64 = Complex<f64>;

/// Uniform in `-1..1`.
fn reals(shape: &[usize], seed: u64) -> Array<f64> {
    let mut rng = StdRng::seed_from_u64(seed);
    Array::from_fn(shape, |_| rng.random_range(-1.0..1.0)).unwrap()
}

fn complexes(shape: &[usize], seed: u64) -> Array<C64> {
    reals(shape, seed) + reals(shape, !seed) * C64::i()
}

#[track_caller]
fn assert_close(found: &Array<C64>, expected: &Array<C64>, tolerance: f64, what: &str) {
    assert_eq!(found.shape(), expected.shape(), "{what}");
    let error =
        xp::abs(found - expected).unwrap().to_vec().unwrap().into_iter().max_by(f64::total_cmp);
    assert!(error.is_none_or(|error| error <= tolerance), "{what}: {error:?} > {tolerance:e}");
}

#[track_caller]
fn message<T>(result: Result<T>) -> String {
    result.err().expect("an error").to_string()
}

fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
