//! Where a test keeps its failures, and the ways of running that must all agree.

use std::fmt;
use std::panic::Location;
use std::path::{Component, Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::simd::{self, Level};

/// The calling test's own path under its package's `proptest-regressions/`.
#[track_caller]
pub(super) fn regressions(extension: &str) -> PathBuf {
    let source = Path::new(Location::caller().file()).with_extension(extension);
    let mut path = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    path.push("proptest-regressions");
    path.extend(source.components().filter(|part| matches!(part, Component::Normal(_))));
    path
}

/// `PROPTEST_RNG_SEED`, or else 0.
pub(super) fn seed() -> u64 {
    if let RngSeed::Fixed(seed) = Config::default().rng_seed { seed } else { 0 }
}

pub(super) enum Machine {
    Level(Level),
    Threads(ThreadPool),
}

impl Machine {
    /// Every SIMD level, one thread, and several.
    pub fn all() -> Vec<Machine> {
        let pool = |threads| ThreadPoolBuilder::new().num_threads(threads).build();
        let pools =
            [1, 3].map(|threads| Machine::Threads(pool(threads).expect("threads for a test")));
        simd::levels().iter().copied().map(Machine::Level).chain(pools).collect()
    }

    pub fn run<T: Send>(&self, work: &(dyn Fn() -> T + Sync)) -> T {
        match self {
            Machine::Level(level) => simd::with_level(*level, work),
            Machine::Threads(pool) => pool.install(work),
        }
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Machine::Level(level) => write!(f, "at SIMD level {level}"),
            Machine::Threads(pool) => write!(f, "on {} threads", pool.current_num_threads()),
        }
    }
}
