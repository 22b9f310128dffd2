//! The input of the examples that work on a network's weights.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use xparray::{self as xp, Array};

/// The weights in `FILE [NAME]` on the command line, or else [`seeded_weights`].
///
/// A `.safetensors` file needs `--features safetensors`.
pub fn weights() -> xp::Result<Array<f32>> {
    let mut arguments = std::env::args().skip(1);
    match arguments.next() {
        Some(file) => xp::io::open(file, arguments.next().as_deref())?.load()?.astype(),
        None => seeded_weights(),
    }
}

/// A bell-shaped spread of small numbers, as in a trained layer.
pub fn seeded_weights() -> xp::Result<Array<f32>> {
    let mut rng = StdRng::seed_from_u64(0);
    Array::from_fn([512, 1024], |_| (0..4).map(|_| rng.random_range(-0.05..0.05)).sum())
}
