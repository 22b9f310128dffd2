//! The instruction sets that kernels run on, chosen at run time.
//!
//! The best level of the machine is used unless the environment variable `XPARRAY_SIMD`
//! (`baseline`, `neon`, `avx2` or `avx512`) or [`with_level`] caps it. Levels with fused
//! multiply-add give the same bits; the baseline keeps the same error bounds.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::fmt;
use std::sync::LazyLock;

/// A set of SIMD instructions, ordered from narrowest to widest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Level {
    /// What every processor of the target has, without fused multiply-add.
    Baseline,
    /// Arm's 128-bit vectors.
    Neon,
    /// x86-64-v3: AVX2, FMA, F16C and BMI.
    Avx2,
    /// x86-64-v4: AVX-512 F, BW, CD, DQ and VL.
    Avx512,
}

impl Level {
    const ALL: [Level; 4] = [Level::Baseline, Level::Neon, Level::Avx2, Level::Avx512];

    fn name(self) -> &'static str {
        match self {
            Level::Baseline => "baseline",
            Level::Neon => "neon",
            Level::Avx2 => "avx2",
            Level::Avx512 => "avx512",
        }
    }

    fn is_detected(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        macro_rules! has {
            ($($feature:tt)*) => { $(std::arch::is_x86_feature_detected!($feature))&&* };
        }
        match self {
            Level::Baseline => true,
            Level::Neon => cfg!(all(target_arch = "aarch64", target_feature = "neon")),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => has!("avx2" "fma" "f16c" "bmi1" "bmi2" "lzcnt" "popcnt"),
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => {
                Level::Avx2.is_detected()
                    && has!("avx512f" "avx512bw" "avx512cd" "avx512dq" "avx512vl")
            }
            #[cfg(not(target_arch = "x86_64"))]
            _ => false,
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

static LEVELS: LazyLock<Vec<Level>> = LazyLock::new(|| {
    let requested = std::env::var("XPARRAY_SIMD").unwrap_or_default();
    let cap = Level::ALL.into_iter().find(|level| requested.eq_ignore_ascii_case(level.name()));
    if cap.is_none() && !requested.is_empty() {
        eprintln!(
            "xparray: ignoring XPARRAY_SIMD={requested}: expected one of {:?}",
            Level::ALL.map(Level::name)
        );
    }
    let allowed = |level: &Level| level.is_detected() && cap.is_none_or(|cap| *level <= cap);
    Level::ALL.into_iter().filter(allowed).collect()
});

thread_local! {
    static CURRENT: Cell<Option<Level>> = const { Cell::new(None) };
}

/// The levels that this process can use, narrowest first.
///
/// ```
/// use xparray::simd::{self, Level};
/// assert_eq!(simd::levels()[0], Level::Baseline);
/// ```
pub fn levels() -> &'static [Level] {
    &LEVELS
}

/// The level at which operations called from this thread run.
///
/// ```
/// use xparray::simd;
/// assert_eq!(Some(&simd::level()), simd::levels().last());
/// ```
#[inline]
pub fn level() -> Level {
    CURRENT.get().unwrap_or_else(|| {
        let best = best_up_to(Level::Avx512);
        CURRENT.set(Some(best));
        best
    })
}

/// Runs `work` with operations held to `cap` or below, on every thread that they use.
///
/// ```
/// use xparray::simd::{self, Level};
/// assert_eq!(simd::with_level(Level::Baseline, simd::level), Level::Baseline);
/// ```
pub fn with_level<R>(cap: Level, work: impl FnOnce() -> R) -> R {
    struct Restore(Option<Level>);
    impl Drop for Restore {
        fn drop(&mut self) {
            CURRENT.set(self.0);
        }
    }
    let _restore = Restore(CURRENT.replace(Some(best_up_to(cap))));
    work()
}

fn best_up_to(cap: Level) -> Level {
    levels().iter().copied().rfind(|&level| level <= cap).unwrap_or(Level::Baseline)
}

/// Proof that the processor has a level.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Isa(Level);

impl Isa {
    #[inline]
    pub(crate) fn current() -> Isa {
        Isa(level())
    }

    #[inline(always)]
    pub(crate) fn level(self) -> Level {
        self.0
    }

    /// `Level::Avx512` is detected only together with `Level::Avx2`.
    #[inline(always)]
    pub(crate) fn without_avx512(self) -> Isa {
        if self.0 == Level::Avx512 { Isa(Level::Avx2) } else { self }
    }

    /// `mul_add` is about 100 times slower where this is false.
    #[inline(always)]
    pub(crate) fn has_fma(self) -> bool {
        self.0 != Level::Baseline
    }

    /// Compiles `work` once for each level, and runs this level's copy.
    ///
    /// Mark the closure and all that it calls `#[inline(always)]`. Its argument is a constant in
    /// each copy, so branches on it cost nothing.
    #[inline(always)]
    pub(crate) fn run<R>(self, work: impl FnOnce(Isa) -> R) -> R {
        match self.0 {
            // SAFETY: an `Isa` only ever holds a level that was detected.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { run_avx512(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { run_avx2(work) },
            #[cfg(target_arch = "aarch64")]
            Level::Neon => work(Isa(Level::Neon)),
            _ => work(Isa(Level::Baseline)),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma,f16c,bmi1,bmi2,lzcnt,popcnt")]
pub(crate) fn run_avx2<R>(work: impl FnOnce(Isa) -> R) -> R {
    work(Isa(Level::Avx2))
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma,f16c,bmi1,bmi2,lzcnt,popcnt")]
#[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl")]
pub(crate) fn run_avx512<R>(work: impl FnOnce(Isa) -> R) -> R {
    work(Isa(Level::Avx512))
}
