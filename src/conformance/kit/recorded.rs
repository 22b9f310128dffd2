//! Inputs and outputs saved as `.npy` files, and replayed.

use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};

use proptest::strategy::{Strategy, ValueTree};

use super::arrays::{Arrays, Flat};
use super::check::Check;
use super::tolerance::{Assessment, Tolerance, fail};
use crate::conformance::model::HostArray;
use crate::conformance::runner::search;
use crate::conformance::subjects::native::{host, realise};
use crate::{DType, Error, ErrorKind, Result, io};

/// Recordings are meant to be committed, so they hold few cases, and small ones.
const CASES: usize = 8;
const MOST_ELEMENTS: usize = 4096;

impl<I: Arrays + Debug, O: Arrays> Check<'_, I, O> {
    /// Checks that the inputs recorded in `directory` still give the outputs recorded there.
    ///
    /// Nothing is written unless the environment variable `XPARRAY_RECORD` is `1`, which calls
    /// [`record`](Check::record) first.
    ///
    /// # Panics
    ///
    /// If an output differs, or the recording is missing or damaged.
    ///
    /// ```
    /// # use xparray::conformance::kit::{self, Check, Fill, Tolerance};
    /// # let directory = tempfile::tempdir()?;
    /// let check = Check::new(kit::arrays::<f32>(kit::shapes(), Fill::Finite), |x| xparray::exp(x));
    /// check.record(&directory)?; // once, or `XPARRAY_RECORD=1 cargo test`
    /// check.recorded(Tolerance::Ulps(2.0), &directory);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[track_caller]
    pub fn recorded(&self, tolerance: Tolerance, directory: impl AsRef<Path>) {
        let directory = directory.as_ref();
        if std::env::var_os("XPARRAY_RECORD").is_some_and(|value| value == "1")
            && let Err(error) = self.record(directory)
        {
            panic!("cannot record in {}: {error}", directory.display());
        }
        let cases = case_directories(directory);
        assert!(
            !cases.is_empty(),
            "nothing is recorded in {}; run the test once with XPARRAY_RECORD=1",
            directory.display()
        );
        for case in cases {
            if let Err(why) = self.replay(tolerance, &case) {
                panic!(
                    "the recorded-output check failed for {}: {why}\n\
                     if the change is intended, run the test with XPARRAY_RECORD=1",
                    case.display()
                );
            }
        }
    }

    fn replay(&self, tolerance: Tolerance, case: &Path) -> Assessment {
        let lengths = host(&io::load(case.join("lengths.npy"))?)?;
        let lengths = lengths.iter().map(|length| length.int() as usize).collect();
        let input: I = Flat { lengths, ..load(case, "input")? }.build()?;
        let assessment = tolerance.compare(&load(case, "output")?, &self.evaluate(&input)?);
        assessment.or_else(|why| fail(format!("{why}\ninput: {input:?}")))
    }

    /// Replaces the recording in `directory` with eight seeded cases. Each is a folder, `case-0`
    /// and so on, that holds `input-0.npy`, `output-0.npy` and the like. Other files are left alone.
    ///
    /// # Errors
    ///
    /// If the function refuses an input, the strategy draws only arrays of more than 4,096
    /// elements, or a file cannot be written. The old recording is kept until the new one is whole.
    ///
    /// ```
    /// # use xparray::conformance::kit::{self, Check, Fill};
    /// # let directory = tempfile::tempdir()?;
    /// # let check = Check::new(kit::arrays::<f32>(kit::shapes(), Fill::Finite), |x| xparray::exp(x));
    /// check.record(&directory)?;
    /// assert!(directory.path().join("case-7/output-0.npy").exists());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn record(&self, directory: impl AsRef<Path>) -> Result<()> {
        let directory = directory.as_ref();
        let failed = |error| Error::new(ErrorKind::Io, format!("{}: {error}", directory.display()));
        fs::create_dir_all(directory).map_err(failed)?;
        let staging = tempfile::tempdir_in(directory).map_err(failed)?;
        let mut runner = search::runner(self.search.generator(""));
        let drawn = (0..100 * CASES)
            .filter_map(|_| Some(self.inputs.new_tree(&mut runner).ok()?.current()));
        let is_small = |input: &I| {
            Flat::of(input).is_ok_and(|flat| flat.arrays.iter().all(|x| x.size() <= MOST_ELEMENTS))
        };
        for (number, input) in drawn.filter(is_small).take(CASES).enumerate() {
            let case = staging.path().join(format!("case-{number}"));
            fs::create_dir(&case).map_err(failed)?;
            let flat = Flat::of(&input)?;
            let lengths = HostArray::vector(DType::Int64, flat.lengths.iter().copied());
            io::save(case.join("lengths.npy"), realise(&lengths)?)?;
            save(&case, "input", &flat)?;
            save(&case, "output", &self.evaluate(&flat.build()?)?)?;
        }
        let fresh = case_directories(staging.path());
        if fresh.is_empty() {
            return Err(Error::new(
                ErrorKind::Value,
                "the strategy draws no input small enough to record",
            ));
        }
        case_directories(directory).iter().try_for_each(fs::remove_dir_all).map_err(failed)?;
        let keep = |(number, case)| fs::rename(case, directory.join(format!("case-{number}")));
        fresh.iter().enumerate().try_for_each(keep).map_err(failed)
    }
}

/// The paths that `name` gives for 0, 1, 2 and so on, as long as they exist.
fn numbered(name: impl Fn(usize) -> PathBuf) -> Vec<PathBuf> {
    (0..).map(name).take_while(|path| path.exists()).collect()
}

fn case_directories(directory: &Path) -> Vec<PathBuf> {
    numbered(|number| directory.join(format!("case-{number}")))
}

fn save(case: &Path, role: &str, flat: &Flat) -> Result<()> {
    let mut arrays = flat.arrays.iter().enumerate();
    arrays
        .try_for_each(|(place, x)| io::save(case.join(format!("{role}-{place}.npy")), realise(x)?))
}

fn load(case: &Path, role: &str) -> Result<Flat> {
    let files = numbered(|place| case.join(format!("{role}-{place}.npy")));
    let arrays = files.iter().map(|file| host(&io::load(file)?)).collect::<Result<_>>()?;
    Ok(Flat { arrays, ..Flat::default() })
}
