//! The generator's state, and the streams that it gives each call.

use std::convert::Infallible;

use rand::TryRng;
use rand::rand_core::utils::fill_bytes_via_next_word;

use crate::math::philox::Stream;

/// A source of random arrays. [`default_rng`] makes one.
///
/// Its state is a seed and the number of calls so far. A call counts as one, whatever its size and
/// even if it fails. A clone gives the same numbers again.
///
/// It is also a generator of the `rand` crate, for which each word counts as a call.
///
/// ```
/// use rand::RngExt;
///
/// let mut rng = xparray::random::default_rng(7);
/// assert_eq!(rng.clone().random(3, ..)?, rng.random(3, ..)?);
/// assert!(rng.random_range(0..6) < 6);
/// # Ok::<(), xparray::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generator {
    seed: u64,
    calls: u64,
}

/// A generator with this seed, or for `None` with a seed from the operating system.
///
/// ```
/// use xparray::random::default_rng;
///
/// assert_eq!(default_rng(7).random(3, ..)?, default_rng(7).random(3, ..)?);
/// assert_ne!(default_rng(None).random(3, ..)?, default_rng(None).random(3, ..)?);
/// # Ok::<(), xparray::Error>(())
/// ```
///
/// # Panics
/// If there is no seed, and the system has no source of entropy.
pub fn default_rng(seed: impl Into<Option<u64>>) -> Generator {
    let from_system = || getrandom::u64().expect("the system has a source of entropy");
    Generator::new(seed.into().unwrap_or_else(from_system), 0)
}

impl Generator {
    /// The generator with this seed, as it is after this many calls.
    ///
    /// ```
    /// # use xparray::random::{Generator, default_rng};
    /// assert_eq!(Generator::new(7, 0), default_rng(7));
    /// ```
    pub fn new(seed: u64, calls: u64) -> Generator {
        Generator { seed, calls }
    }

    /// The seed and the number of calls, from which [`Generator::new`] carries on.
    ///
    /// ```
    /// let mut rng = xparray::random::default_rng(7);
    /// rng.random(1000, ..)?;
    /// assert_eq!(rng.state(), (7, 1));
    /// # Ok::<(), xparray::Error>(())
    /// ```
    pub fn state(&self) -> (u64, u64) {
        (self.seed, self.calls)
    }

    pub(super) fn begin_call(&mut self) -> Streams {
        let source = Stream { key: self.seed, nonce: self.calls };
        self.calls = self.calls.wrapping_add(1);
        Streams { source, taken: 0 }
    }

    /// The generator for the arguments `seed` and `call` of a row.
    #[cfg(feature = "dynamic")]
    pub(super) fn of_row(seed: i128, call: i128) -> crate::Result<Generator> {
        let (Ok(seed), Ok(call)) = (seed.try_into(), call.try_into()) else {
            crate::error::bail!(
                Value,
                "seed and call must be from 0 to 2**64 - 1, not {seed} and {call}"
            );
        };
        Ok(Generator::new(seed, call))
    }
}

/// As many independent streams as one call needs. Each is chosen by a block of the source.
pub(super) struct Streams {
    source: Stream,
    taken: u64,
}

impl Streams {
    pub fn fresh(&mut self) -> Stream {
        let [a, b, c, d] = self.source.block(self.taken).map(u64::from);
        self.taken += 1;
        Stream { key: b << 32 | a, nonce: d << 32 | c }
    }
}

impl TryRng for Generator {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.try_next_u64().map(|word| word as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.begin_call().fresh().key)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        fill_bytes_via_next_word(bytes, || self.try_next_u64())
    }
}
