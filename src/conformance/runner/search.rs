//! The one loop over random cases: seeds, saved regressions and shrinking.

use std::any::Any;
use std::cell::RefCell;
use std::fmt::Debug;
use std::path::PathBuf;

use proptest::arbitrary::any;
use proptest::strategy::{BoxedStrategy, Strategy, ValueTree};
use proptest::test_runner::{
    Config, FileFailurePersistence, RngAlgorithm, TestCaseError, TestRng, TestRunner,
};

#[derive(Clone, Debug)]
pub(crate) struct Search {
    pub seed: u64,
    pub cases: u32,
    /// How many simpler cases to try after a failure.
    pub attempts: usize,
    /// The file in which the seeds of failures are saved, to be tried first from then on.
    pub regressions: Option<PathBuf>,
}

impl Search {
    /// Gives `fails` a generator for each saved seed and each new case, until it says yes. Another
    /// `label` gives other cases.
    ///
    /// It is an error if `fails` panics or gives one.
    pub fn run(
        &self,
        label: &str,
        fails: &mut dyn FnMut(TestRng) -> Result<bool, String>,
    ) -> Result<(), String> {
        // proptest wants a path that lives for ever.
        let file = self.regressions.as_ref().map(|file| file.display().to_string().leak());
        let config = Config {
            cases: self.cases,
            // proptest's own loop would shrink the seed, and writes to the terminal when it stops.
            max_shrink_iters: 0,
            failure_persistence: file
                .map(|file| Box::new(FileFailurePersistence::Direct(file)) as _),
            ..Config::default()
        };
        let state = RefCell::new((fails, false));
        let mut seeds = TestRunner::new_with_rng(config, self.generator(label));
        let ending = seeds.run(&any::<u128>(), |seed| {
            let (fails, has_failed) = &mut *state.borrow_mut();
            *has_failed = fails(fast_generator(seed)).map_err(TestCaseError::fail)?;
            if *has_failed { Err(TestCaseError::fail("the case failed")) } else { Ok(()) }
        });
        match ending {
            Err(error) if !state.borrow().1 => Err(error.to_string()),
            _ => Ok(()),
        }
    }

    /// The simplest value found for which `test` gives a failure, with that failure. `cost` says
    /// how many attempts a value counts as.
    pub fn counterexample<T: Debug, F>(
        &self,
        label: &str,
        strategy: &BoxedStrategy<T>,
        cost: &dyn Fn(&T) -> usize,
        test: &mut dyn FnMut(&T) -> Option<F>,
    ) -> Result<Option<(T, F)>, String> {
        let mut simplest = None;
        self.run(label, &mut |generator| {
            let mut tree = strategy.new_tree(&mut runner(generator)).map_err(|x| x.to_string())?;
            let mut spent = 0;
            while spent <= self.attempts {
                let value = tree.current();
                spent += if simplest.is_some() { cost(&value) } else { 1 };
                let can_move = match test(&value) {
                    Some(failure) => {
                        simplest = Some((value, failure));
                        tree.simplify()
                    }
                    None => simplest.is_some() && tree.complicate(),
                };
                if !can_move {
                    break;
                }
            }
            Ok(simplest.is_some())
        })?;
        Ok(simplest)
    }

    pub fn generator(&self, label: &str) -> TestRng {
        let mut key = [0u8; 32];
        let (seed, rest) = key.split_at_mut(8);
        seed.copy_from_slice(&self.seed.to_le_bytes());
        for (byte, at) in label.bytes().zip((0..rest.len()).cycle()) {
            rest[at] = rest[at].wrapping_mul(31).wrapping_add(byte);
        }
        TestRng::from_seed(RngAlgorithm::ChaCha, &key)
    }
}

/// XorShift, since a run draws tens of millions of elements. Its seed must already be well mixed.
fn fast_generator(seed: u128) -> TestRng {
    TestRng::from_seed(RngAlgorithm::XorShift, &seed.to_le_bytes())
}

/// For values that are the same in every run.
pub(crate) fn fixed_generator() -> TestRng {
    fast_generator(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c834)
}

pub(crate) fn runner(generator: TestRng) -> TestRunner {
    // `cases` is how often a strategy that depends on another is drawn again while that one shrinks.
    let config = Config { cases: 32, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, generator)
}

#[inline]
pub(crate) fn draw<S: Strategy>(strategy: S, runner: &mut TestRunner) -> S::Value {
    strategy.new_tree(runner).expect("a strategy that rejects nothing").current()
}

/// What a caught panic said.
pub(crate) fn panic_message(cause: Box<dyn Any + Send>) -> String {
    let text = cause.downcast_ref::<String>().map(String::as_str);
    format!("panicked: {}", text.or(cause.downcast_ref::<&str>().copied()).unwrap_or("no message"))
}
