//! A function with a strategy for its inputs, and the checks that compare results.

use std::cell::Cell;
use std::fmt;
use std::panic::Location;
use std::path::{Component, Path, PathBuf};

use proptest::strategy::{BoxedStrategy, Strategy};
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestError, TestRunner};
use rayon::ThreadPoolBuilder;

use super::arrays::{Arrays, Flat};
use crate::conformance::references::prelude::{Expected, HostArray, Layout, Scalar, Target};
use crate::conformance::runner::run::persistence;
use crate::{ErrorKind, Result, simd};

/// How close floating-point results must be. Integers and `bool` are always exact, and any NaN
/// matches a NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Tolerance {
    /// The same value, and the same sign of zero.
    Exact,
    /// Within this many units in the last place of the expected value, or of its modulus.
    Ulps(f64),
    /// Within `absolute + relative * |expected|`.
    Close {
        /// The error allowed at any size.
        absolute: f64,
        /// The error allowed in proportion to the expected value.
        relative: f64,
    },
}

impl Tolerance {
    pub(super) fn target(self, value: Scalar) -> Target {
        match self {
            Tolerance::Exact => Target::Exact(value),
            Tolerance::Ulps(ulps) => Target::Ulps(value, ulps),
            Tolerance::Close { .. } if !value.is_finite() => Target::Equal(value),
            Tolerance::Close { absolute, relative } => {
                Target::Near(value, absolute + relative * value.complex().norm())
            }
        }
    }

    pub(super) fn compare(self, expected: &Flat, actual: &Flat) -> Verdict {
        let (wanted, found) = (expected.arrays.len(), actual.arrays.len());
        if wanted != found {
            return fail(format!("expected {wanted} outputs, got {found}"));
        }
        for (place, (expected, actual)) in expected.arrays.iter().zip(&actual.arrays).enumerate() {
            if expected == actual {
                continue;
            }
            let values = expected.clone();
            let target = move |position| self.target(values.get(position));
            let targets = Expected::from_fn(expected.dtype(), expected.shape(), target);
            if let Err(mismatch) = targets.compare(&actual.clone().into()) {
                return fail(format!("output {place}: {}", mismatch.message));
            }
        }
        Ok(())
    }
}

pub(super) type Verdict = std::result::Result<(), TestCaseError>;

pub(super) fn fail(message: String) -> Verdict {
    Err(TestCaseError::fail(message))
}

type Function<'a, I, O> = dyn Fn(&I) -> Result<O> + Sync + 'a;

/// A function under test, with a strategy for its inputs. The [module](super) has an example.
///
/// Each check draws 256 cases from a fixed seed; proptest's `PROPTEST_CASES` and
/// `PROPTEST_RNG_SEED` change them. A failing check panics with the smallest case it can find, and
/// saves its seed under your package's `proptest-regressions/`, to be tried first from then on.
pub struct Check<'a, I, O> {
    pub(super) inputs: BoxedStrategy<I>,
    pub(super) function: Box<Function<'a, I, O>>,
    pub(super) config: Config,
    regressions: Option<PathBuf>,
}

impl<I, O> fmt::Debug for Check<'_, I, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Check").field("cases", &self.config.cases).finish_non_exhaustive()
    }
}

impl<'a, I: Arrays + fmt::Debug, O: Arrays> Check<'a, I, O> {
    /// Prepares to check `function` on what `inputs` draws.
    ///
    /// ```
    /// # use xparray::conformance::kit::{self, Check, Fill};
    /// let check = Check::new(kit::arrays::<f32>(kit::shapes(), Fill::Finite), |x| xparray::exp(x));
    /// ```
    #[track_caller]
    pub fn new(
        inputs: impl Strategy<Value = I> + 'static,
        function: impl Fn(&I) -> Result<O> + Sync + 'a,
    ) -> Self {
        let mut config = Config { max_shrink_iters: 1000, ..Config::default() };
        if config.rng_seed == RngSeed::Random {
            config.rng_seed = RngSeed::Fixed(0);
        }
        let source = Path::new(Location::caller().file()).with_extension("txt");
        let mut file = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
        file.push("proptest-regressions");
        file.extend(source.components().filter(|part| matches!(part, Component::Normal(_))));
        Check {
            inputs: inputs.boxed(),
            function: Box::new(function),
            config,
            regressions: Some(file),
        }
    }

    /// Sets how many cases each check draws.
    ///
    /// ```
    /// # use xparray::conformance::kit::{self, Check, Fill};
    /// # let check = Check::new(kit::arrays::<f32>(kit::shapes(), Fill::Finite), |x| xparray::exp(x));
    /// let thorough = check.cases(10_000);
    /// ```
    pub fn cases(mut self, cases: u32) -> Self {
        self.config.cases = cases;
        self
    }

    /// Keeps the seeds of failures in another file, or nowhere.
    ///
    /// ```
    /// # use xparray::conformance::kit::{self, Check, Fill};
    /// # let check = Check::new(kit::arrays::<f32>(kit::shapes(), Fill::Finite), |x| xparray::exp(x));
    /// let forgetful = check.regressions(None);
    /// ```
    pub fn regressions(self, file: Option<PathBuf>) -> Self {
        Check { regressions: file, ..self }
    }

    /// Checks dtypes, shapes and values against a plain implementation.
    ///
    /// # Panics
    ///
    /// If they differ, or either returns an error.
    ///
    /// ```
    /// # use xparray::conformance::kit::{self, Check, Fill, Tolerance};
    /// Check::new(kit::arrays::<f32>(kit::shapes(), Fill::Awkward), |x| xparray::exp(x))
    ///     .cases(20)
    ///     .reference(Tolerance::Ulps(1.0), |x| {
    ///         Ok(x.as_ndarray()?.mapv(|x| f64::from(x).exp() as f32))
    ///     });
    /// ```
    #[track_caller]
    pub fn reference<E: Arrays>(&self, tolerance: Tolerance, reference: impl Fn(&I) -> Result<E>) {
        self.run("reference", |input| {
            tolerance.compare(&Flat::of(&reference(input)?)?, &self.evaluate(input)?)
        });
    }

    /// Checks that the result is the same at every SIMD level, on one thread and on several, and
    /// in every layout of the inputs. An input that is refused must be refused every time.
    ///
    /// # Panics
    ///
    /// If two results differ, or every input is refused.
    ///
    /// ```
    /// # use xparray::conformance::kit::{self, Check, Fill, Tolerance};
    /// Check::new(kit::arrays::<f64>(kit::shapes(), Fill::Awkward), |x| xparray::tanh(x))
    ///     .cases(20)
    ///     .consistency(Tolerance::Ulps(2.0));
    /// ```
    #[track_caller]
    pub fn consistency(&self, tolerance: Tolerance) {
        let pools = [1, 3].map(|threads| {
            ThreadPoolBuilder::new().num_threads(threads).build().expect("threads for a test")
        });
        let (function, accepted) = (&*self.function, Cell::new(false));
        self.run("consistency", |input| {
            let (usual, flat) = (self.evaluate(input), Flat::of(input)?);
            accepted.set(accepted.get() || usual.is_ok());
            let again = |flat: &Flat| Flat::of(&function(&flat.build()?)?);
            let agrees = |how: String, other| agree(tolerance, &usual, other, &how);
            for &layout in Layout::DENSE {
                let other = again(&flat.map(|x| HostArray::laid_out(x, layout)));
                agrees(format!("with {layout:?} inputs"), other)?;
            }
            for &level in simd::levels() {
                agrees(format!("at SIMD level {level}"), simd::with_level(level, || again(&flat)))?;
            }
            for pool in &pools {
                let threads = pool.current_num_threads();
                agrees(format!("on {threads} threads"), pool.install(|| again(&flat)))?;
            }
            Ok(())
        });
        assert!(accepted.get(), "the consistency check failed: every input was refused");
    }

    /// Checks that `update` gives the function's result. It owns its inputs, in each layout that
    /// can be written to, and returns the one that it wrote.
    ///
    /// # Panics
    ///
    /// If the results differ, or only one is an error.
    ///
    /// ```
    /// # use xparray::conformance::kit::{self, Check, Fill, Tolerance};
    /// Check::new(kit::arrays::<i32>(kit::shapes(), Fill::Awkward), |x| xparray::multiply(x, 3))
    ///     .cases(20)
    ///     .in_place(Tolerance::Exact, |mut x| {
    ///         x *= 3;
    ///         Ok(x)
    ///     });
    /// ```
    #[track_caller]
    pub fn in_place(&self, tolerance: Tolerance, update: impl Fn(I) -> Result<O>) {
        self.run("in-place", |input| {
            let (usual, flat) = (self.evaluate(input), Flat::of(input)?);
            Layout::DENSE.iter().try_for_each(|&layout| {
                let updated = update(flat.map(|x| x.laid_out(layout)).build()?);
                let how = format!("in place, with {layout:?} inputs");
                agree(tolerance, &usual, updated.and_then(|output| Flat::of(&output)), &how)
            })
        });
    }

    /// Checks that every input is refused with an error of this kind.
    ///
    /// # Panics
    ///
    /// If the function succeeds, panics, or gives another kind of error.
    ///
    /// ```
    /// # use xparray::conformance::kit::{self, Check, Fill, proptest::prelude::*};
    /// let vectors = |length| kit::arrays::<u8>(Just([length]), Fill::Awkward);
    /// Check::new((vectors(2), vectors(3)), |(a, b)| xparray::add(a, b))
    ///     .rejection(xparray::ErrorKind::Shape);
    /// ```
    #[track_caller]
    pub fn rejection(&self, kind: ErrorKind) {
        self.run("rejection", |input| match (self.function)(input) {
            Err(error) if error.kind() == kind => Ok(()),
            Err(error) => {
                fail(format!("expected a {kind:?} error, got {:?}: {error}", error.kind()))
            }
            Ok(_) => fail(format!("expected a {kind:?} error, got a result")),
        });
    }

    pub(super) fn evaluate(&self, input: &I) -> Result<Flat> {
        Flat::of(&(self.function)(input)?)
    }

    #[track_caller]
    pub(super) fn run(&self, name: &str, test: impl Fn(&I) -> Verdict) {
        let failure_persistence = self.regressions.as_deref().map(persistence);
        let config = Config { failure_persistence, ..self.config.clone() };
        match TestRunner::new(config).run(&self.inputs, |input| test(&input)) {
            Ok(()) => {}
            Err(TestError::Fail(why, input)) => {
                panic!("the {name} check failed: {why}\nsmallest failing input: {input:?}")
            }
            Err(error) => panic!("the {name} check could not run: {error}"),
        }
    }
}

fn agree(tolerance: Tolerance, usual: &Result<Flat>, other: Result<Flat>, how: &str) -> Verdict {
    match (usual, other) {
        (Ok(usual), Ok(other)) => tolerance.compare(usual, &other).or_else(|why| match why {
            TestCaseError::Fail(why) | TestCaseError::Reject(why) => fail(format!("{how}, {why}")),
        }),
        (Err(usual), Err(other)) if usual.kind() == other.kind() => Ok(()),
        (_, Err(error)) => fail(format!("{how}, an error appears: {error}")),
        (Err(error), _) => fail(format!("{how}, an error disappears: {error}")),
    }
}
