//! A function with a strategy for its inputs, and the checks that compare results.

use std::cell::Cell;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;

use proptest::strategy::{BoxedStrategy, Strategy};
use proptest::test_runner::Config;

use super::arrays::{Arrays, Flat};
use super::cutting::{self, Complaint};
use super::gpus::{Gpu, Gpus};
use super::settings::{self, Machine};
use super::tolerance::{Assessment, Tolerance, fail};
use crate::conformance::model::Layout;
use crate::conformance::runner::search::{Search, panic_message};
use crate::conformance::runner::shrink::{self, THOROUGH};
use crate::{Device, Error, ErrorKind, Result};

type Function<'a, I, O> = dyn Fn(&I) -> Result<O> + Sync + 'a;

/// A function under test, with a strategy for its inputs. The [module](super) has an example.
///
/// Each check draws 256 cases from a fixed seed; proptest's `PROPTEST_CASES` and
/// `PROPTEST_RNG_SEED` change them. A failing check panics with the smallest case it can find, and
/// saves its seed under your package's `proptest-regressions/`, to be tried first from then on.
///
/// That case has elements that the strategy drew, but its axes may be shorter than any that it draws.
pub struct Check<'a, I, O> {
    pub(super) inputs: BoxedStrategy<I>,
    pub(super) function: Box<Function<'a, I, O>>,
    pub(super) search: Search,
    gpus: Gpus,
}

impl<I, O> fmt::Debug for Check<'_, I, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Check").field("cases", &self.search.cases).finish_non_exhaustive()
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
        let search = Search {
            seed: settings::seed(),
            cases: Config::default().cases,
            attempts: 1000,
            regressions: Some(settings::regressions("txt")),
        };
        Check {
            inputs: inputs.boxed(),
            function: Box::new(function),
            search,
            gpus: Gpus::default(),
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
        self.search.cases = cases;
        self
    }

    /// Keeps the seeds of failures in another file, or nowhere.
    ///
    /// ```
    /// # use xparray::conformance::kit::{self, Check, Fill};
    /// # let check = Check::new(kit::arrays::<f32>(kit::shapes(), Fill::Finite), |x| xparray::exp(x));
    /// let forgetful = check.regressions(None);
    /// ```
    pub fn regressions(mut self, file: Option<PathBuf>) -> Self {
        self.search.regressions = file;
        self
    }

    /// Names the GPUs that [`consistency`](Check::consistency) compares with the CPU. The function
    /// must then run on each. An empty list leaves GPUs out.
    ///
    /// ```
    /// # use xparray::conformance::kit::{self, Check, Fill};
    /// # let check = Check::new(kit::arrays::<f32>(kit::shapes(), Fill::Finite), |x| xparray::exp(x));
    /// let on_every_device = check.devices(xparray::info::devices());
    /// ```
    pub fn devices(self, devices: impl IntoIterator<Item = Device>) -> Self {
        Check { gpus: Gpus::named(devices), ..self }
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
    /// The machine's GPUs are held to the same tolerance. Elementwise functions have the CPU's bits
    /// there, but sums and products of floats are taken in another order. An input on which a GPU
    /// gives an error or a panic is not compared, unless [`devices`](Check::devices) names that GPU.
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
        let (machines, gpus) = (Machine::all(), self.gpus.open());
        let (function, accepted) = (&*self.function, Cell::new(false));
        self.run("consistency", |input| {
            let (usual, flat) = (self.evaluate(input), Flat::of(input)?);
            accepted.set(accepted.get() || usual.is_ok());
            let again = |flat: &Flat| Flat::of(&function(&flat.build()?)?);
            let agrees = |how: String, other| agree(tolerance, &usual, other, &how);
            for &layout in Layout::DENSE {
                let other = again(&flat.map(|x| x.laid_out(layout)));
                agrees(format!("with {layout:?} inputs"), other)?;
            }
            for machine in &machines {
                agrees(machine.to_string(), machine.run(&|| again(&flat)))?;
            }
            gpus.iter().try_for_each(|gpu| self.agrees_on(gpu, tolerance, &usual, &flat))
        });
        assert!(accepted.get(), "the consistency check failed: every input was refused");
    }

    fn agrees_on(
        &self,
        gpu: &Gpu,
        tolerance: Tolerance,
        usual: &Result<Flat>,
        input: &Flat,
    ) -> Assessment {
        let device = gpu.device;
        if gpu.is_required && !input.is_movable && !input.arrays.is_empty() {
            return fail(format!("no input is an array that can be put on {device}"));
        }
        for &layout in Layout::DENSE {
            let moved = input.map(|x| x.laid_out(layout)).on(device);
            let Some(other) = gpu.attempt(|| self.evaluate(&moved.build()?)) else { break };
            agree(tolerance, usual, other, &format!("on {device}, with {layout:?} inputs"))?;
        }
        Ok(())
    }

    /// Checks that `update` gives the function's result. It owns its inputs, in each layout that
    /// can be written to, and returns the one that it wrote.
    ///
    /// # Panics
    ///
    /// If the results differ, only one is an error, or every input is refused.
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
        let accepted = Cell::new(false);
        self.run("in-place", |input| {
            let (usual, flat) = (self.evaluate(input), Flat::of(input)?);
            accepted.set(accepted.get() || usual.is_ok());
            Layout::DENSE.iter().try_for_each(|&layout| {
                let updated = update(flat.map(|x| x.laid_out(layout)).build()?);
                let how = format!("in place, with {layout:?} inputs");
                agree(tolerance, &usual, updated.and_then(|output| Flat::of(&output)), &how)
            })
        });
        assert!(accepted.get(), "the in-place check failed: every input was refused");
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
        // A part of an invalid input may well be valid.
        self.run_cutting("rejection", 0, |input| match (self.function)(input) {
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
    pub(super) fn run(&self, name: &str, test: impl Fn(&I) -> Assessment) {
        self.run_cutting(name, THOROUGH, test);
    }

    /// The strategy shrinks a failing input first. Then up to `cuts` parts of that are tried.
    #[track_caller]
    fn run_cutting(&self, name: &str, cuts: usize, test: impl Fn(&I) -> Assessment) {
        let complain = |input: &I| match panic::catch_unwind(AssertUnwindSafe(|| test(input))) {
            Ok(Ok(())) => None,
            Ok(Err(why)) if why.is::<Error>() => Some(Complaint::Breakdown(why.to_string())),
            Ok(Err(why)) => Some(Complaint::Mismatch(why.to_string())),
            Err(cause) => Some(Complaint::Breakdown(panic_message(cause))),
        };
        let cost = |input: &I| Flat::of(input).map_or(1, |flat| shrink::cost(&flat.arrays));
        let (input, why) = match self.search.counterexample("", &self.inputs, &cost, &mut &complain)
        {
            Ok(None) => return,
            Ok(Some(failure)) => failure,
            Err(error) => panic!("the {name} check could not run: {error}"),
        };
        match Flat::with_layouts(&input) {
            Ok(input) => {
                let (part, why) = cutting::least_part(input, why, cuts, complain);
                panic!("the {name} check failed: {why}\nsmallest failing input:{part}")
            }
            Err(_) => panic!("the {name} check failed: {why}\nsmallest failing input: {input:?}"),
        }
    }
}

fn agree(tolerance: Tolerance, usual: &Result<Flat>, other: Result<Flat>, how: &str) -> Assessment {
    match (usual, other) {
        (Ok(usual), Ok(other)) => {
            tolerance.compare(usual, &other).or_else(|why| fail(format!("{how}, {why}")))
        }
        (Err(usual), Err(other)) if usual.kind() == other.kind() => Ok(()),
        (_, Err(error)) => fail(format!("{how}, an error appears: {error}")),
        (Err(error), _) => fail(format!("{how}, an error disappears: {error}")),
    }
}
