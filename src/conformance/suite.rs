//! Chooses functions and runs their checks on several threads.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::{iter, thread};

use super::model::spec::{self, Entry};
use super::model::{ApiVersion, Profile, Report, Subject, functions};
use super::references;
use super::runner::asking::why_foreign;
use super::runner::run::{Run, Settings};
use crate::DType;

/// Whether a function is checked when none is named.
pub(crate) fn is_for(function: &str, profile: &Profile) -> bool {
    why_foreign(spec::required(function), profile).is_none()
}

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The function that has just been checked.
    pub function: &'static str,
    /// How many functions have been checked.
    pub done: usize,
    /// How many there are to check.
    pub total: usize,
}

/// The settings of a run. The [module's example](super) shows one.
#[derive(Clone, Debug, Default)]
pub struct Suite {
    settings: Settings,
    only: Option<Vec<String>>,
    api_version: Option<ApiVersion>,
    jobs: Option<NonZero<usize>>,
}

impl Suite {
    /// Every function that is for the subject, with seed 0 and 20 random cases for each function and dtype.
    ///
    /// ```
    /// # use xparray::conformance::Suite;
    /// let suite = Suite::new();
    /// ```
    pub fn new() -> Suite {
        Suite::default()
    }

    /// Seeds every value that is left to chance.
    ///
    /// ```
    /// # use xparray::conformance::Suite;
    /// let another = Suite::new().seed(7);
    /// ```
    pub fn seed(self, seed: u64) -> Suite {
        Suite { settings: Settings { seed, ..self.settings }, ..self }
    }

    /// Sets the number of random cases for each function and dtype. Enumerated cases always run.
    ///
    /// ```
    /// # use xparray::conformance::Suite;
    /// let thorough = Suite::new().cases(500);
    /// ```
    pub fn cases(self, cases: u32) -> Suite {
        Suite { settings: Settings { cases, ..self.settings }, ..self }
    }

    /// Checks only these functions.
    ///
    /// # Panics
    ///
    /// If a name is not among [`functions`], since a misspelt check would pass unnoticed.
    ///
    /// ```
    /// # use xparray::conformance::Suite;
    /// let two = Suite::new().only(["add", "sum"]);
    /// ```
    #[track_caller]
    pub fn only<S: Into<String>>(self, names: impl IntoIterator<Item = S>) -> Suite {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        for name in &names {
            let known = functions().any(|function| function.name == name);
            assert!(known, "the suite has no function named `{name}`");
        }
        Suite { only: Some(names), ..self }
    }

    /// Runs only the checks of these dtypes, and those that belong to none. Their calls may still
    /// have indices, masks or partners of other dtypes.
    ///
    /// ```
    /// # use xparray::{DType, conformance::Suite};
    /// let single = Suite::new().dtypes([DType::Float32, DType::Complex64]);
    /// ```
    pub fn dtypes(self, dtypes: impl IntoIterator<Item = DType>) -> Suite {
        let dtypes = Vec::from_iter(dtypes);
        Suite { settings: Settings { dtypes, ..self.settings }, ..self }
    }

    /// Runs one case of each check, on one dtype for each function. The seed chooses both.
    ///
    /// ```
    /// # use xparray::conformance::Suite;
    /// let smoke_test = Suite::new().quick();
    /// ```
    pub fn quick(self) -> Suite {
        Suite { settings: Settings { is_quick: true, ..self.settings }, ..self }
    }

    /// Ends each function's checks at its first failure.
    ///
    /// ```
    /// # use xparray::conformance::Suite;
    /// let impatient = Suite::new().fail_fast();
    /// ```
    pub fn fail_fast(self) -> Suite {
        Suite { settings: Settings { fails_fast: true, ..self.settings }, ..self }
    }

    /// Judges by this version of the standard, and not by the one in the subject's profile.
    ///
    /// ```
    /// # use xparray::conformance::{ApiVersion, Suite};
    /// let older = Suite::new().api_version(ApiVersion::V2023);
    /// ```
    pub fn api_version(self, version: ApiVersion) -> Suite {
        Suite { api_version: Some(version), ..self }
    }

    /// Checks this many functions at once. The default is one more than there are cores, up to 8.
    ///
    /// ```
    /// # use {std::num::NonZero, xparray::conformance::Suite};
    /// let serial = Suite::new().jobs(NonZero::<usize>::MIN);
    /// ```
    pub fn jobs(self, jobs: NonZero<usize>) -> Suite {
        Suite { jobs: Some(jobs), ..self }
    }

    /// Makes no further call once the flag is set. The report has the checks that were finished.
    ///
    /// ```
    /// # use std::sync::{Arc, atomic::AtomicBool};
    /// # use xparray::conformance::{Native, Suite};
    /// let stopped = Suite::new().stop_when(Arc::new(AtomicBool::new(true)));
    /// assert!(stopped.run(&Native).is_interrupted());
    /// ```
    pub fn stop_when(self, stop: Arc<AtomicBool>) -> Suite {
        Suite { settings: Settings { stop, ..self.settings }, ..self }
    }

    /// Saves the seed of each failure under `directory`, in proptest's format, and replays those
    /// that are there first.
    ///
    /// ```
    /// # use xparray::conformance::Suite;
    /// let remembering = Suite::new().regressions("proptest-regressions");
    /// ```
    pub fn regressions(self, directory: impl Into<PathBuf>) -> Suite {
        Suite {
            settings: Settings { regressions: Some(directory.into()), ..self.settings },
            ..self
        }
    }

    /// Judges a subject.
    ///
    /// ```
    /// # use xparray::conformance::{Native, Suite};
    /// assert!(Suite::new().only(["logical_not"]).run(&Native).passed());
    /// ```
    pub fn run(&self, subject: &dyn Subject) -> Report {
        self.run_with_progress(subject, |_| {})
    }

    /// Judges a subject, and calls `progress` on this thread after each function.
    ///
    /// ```
    /// # use xparray::conformance::{Native, Suite};
    /// let suite = Suite::new().only(["logical_not"]);
    /// suite.run_with_progress(&Native, |at| println!("{} of {}", at.done, at.total));
    /// ```
    pub fn run_with_progress(
        &self,
        subject: &dyn Subject,
        mut progress: impl FnMut(Progress),
    ) -> Report {
        let own = subject.profile();
        let api_version = self.api_version.unwrap_or(own.api_version);
        let profile = Arc::new(Profile { api_version, ..own });
        let is_chosen = |entry: &&Entry| match &self.only {
            Some(names) => names.contains(&entry.name),
            None => is_for(&entry.name, &profile),
        };
        let chosen = spec::entries().into_iter().filter(is_chosen);
        let chosen: Vec<_> = chosen.map(references::definition).collect();
        let total = chosen.len();
        let mut results = vec![Vec::new(); total];
        let next = AtomicUsize::new(0);
        let run_next = || {
            let place = next.fetch_add(1, Ordering::Relaxed);
            Some((place, Run::run(&self.settings, subject, &profile, chosen.get(place)?)))
        };
        let (sender, finished) = mpsc::channel();
        // Plain threads, so that a subject has rayon's pool to itself.
        thread::scope(|scope| {
            // The spare one fills the gaps while others wait for a subject in another process.
            let cores = thread::available_parallelism().map_or(1, usize::from);
            let threads = self.jobs.map_or((cores + 1).min(8), usize::from).min(total);
            for sender in vec![sender; threads] {
                let work = move || iter::from_fn(run_next).try_for_each(|found| sender.send(found));
                if thread::Builder::new().spawn_scoped(scope, move || drop(work())).is_err() {
                    break;
                }
            }
            // If no thread could start, all the work is left for this one.
            let all = finished.into_iter().chain(iter::from_fn(run_next));
            for (done, (place, found)) in (1..).zip(all) {
                results[place] = found;
                progress(Progress { function: &chosen[place].spec.name, done, total });
            }
        });
        let (device, seed) = (profile.device.clone(), self.settings.seed);
        Report { subject: subject.name(), device, api_version, seed, results: results.concat() }
    }
}
