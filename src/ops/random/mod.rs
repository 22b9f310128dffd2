//! Random arrays on any device. Start with [`default_rng`].
//!
//! ```
//! use xparray::{self as xp, array, random};
//!
//! let mut rng = random::default_rng(7);
//! let heights = rng.normal(170.0, 8.0, 1000, ..)?;
//! assert!((xp::mean(&heights, ..)?.item()? - 170.0).abs() < 2.0);
//!
//! let sample = rng.choice(&heights, 10, random::replace(false))?;
//! let mut cards = array![1, 2, 3, 4];
//! rng.shuffle(&mut cards, ..)?;
//! # Ok::<(), xp::Error>(())
//! ```
//!
//! Each call chooses streams of the counter-based generator Philox4x32-10, and the elements are
//! computed from them where they will lie. So a seed gives the same arrays on any number of
//! threads, on a GPU, and in Python. They are not NumPy's, and are not fit for cryptography.
//!
//! The functions [`uniform`], [`normal`] and [`integers`] take any generator of the `rand` crate, or
//! a [`Generator`]. They draw 128 bits from it, whatever the size.

mod batch;
mod box_muller;
mod choice;
mod continuous;
mod discrete;
mod generator;
mod parameters;
mod permutation;
mod population;
mod seeded;

pub use choice::{ChoiceOptions, p, replace};
pub use generator::{Generator, default_rng};
pub use parameters::Size;
pub use population::{Population, PopulationOptions};
pub use seeded::{integers, normal, uniform};

super::signature::gather_rows!(choice, continuous, discrete, permutation);
