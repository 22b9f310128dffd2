//! `xparray conform`.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::known::KnownFailures;
use super::{Problem, names, note, outputs};
use crate::DType;
use crate::conformance::python::Python;
use crate::conformance::report::Document;
use crate::conformance::{
    ApiVersion, CheckResult, Native, Profile, Report, Status, Subject, Suite, is_for,
};

#[derive(clap::Args)]
pub struct Args {
    /// Judge this importable Array API namespace instead of xparray
    #[arg(long, value_name = "MODULE")]
    python: Option<String>,
    /// The Python interpreter that imports it [default: this command's own, or else python3]
    #[arg(long, value_name = "PATH", requires = "python")]
    interpreter: Option<PathBuf>,
    /// How long one Python call may take before it counts as a hang [default: 15]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "python")]
    timeout: Option<Duration>,
    /// Judge by this version of the standard, such as 2024.12 [default: the library's own]
    #[arg(long, value_name = "VERSION")]
    api_version: Option<ApiVersion>,
    /// Judge the library on this device, such as cuda or cuda:1
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// Check only these functions, chapters or patterns, such as add,linalg.svd,'unique_*'
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Vec<String>,
    /// Leave out these functions, chapters or patterns
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    skip: Vec<String>,
    /// Check only the Ith of N parts of the functions, such as 2/4
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<Shard>,
    /// How many functions to check at once [default: one more than the cores, up to 8]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Whether each dtype gets every shape, or only a share [default: few for JAX, else all]
    #[arg(long, value_name = "WHICH", requires = "python")]
    shapes: Option<Shapes>,
    /// Check only these dtypes or patterns, such as float32,'int*'
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    dtype: Vec<String>,
    /// Run one case of each check, on one dtype for each function
    #[arg(long, conflicts_with = "cases")]
    quick: bool,
    /// The seed of everything left to chance
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Random cases for each function and dtype, on top of the enumerated ones [default: 20]
    #[arg(long, value_name = "N")]
    cases: Option<u32>,
    /// Failures that do not fail the run, one a line: FUNCTION [CHECK [DTYPE]]
    #[arg(long, value_name = "FILE")]
    known_failures: Option<PathBuf>,
    /// Write this run's failures in that form, one line for each cause
    #[arg(long, value_name = "FILE")]
    write_known_failures: Option<PathBuf>,
    /// Report errors beyond the bounds on accuracy, but do not fail the run for them
    #[arg(long)]
    advisory_accuracy: bool,
    /// Write the results as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write the results as one self-contained web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Shapes {
    All,
    Few,
}

/// The `place`th of `count` parts, from 1.
#[derive(Clone, Copy)]
struct Shard {
    place: usize,
    count: usize,
}

/// The exit status of a program that Ctrl-C has ended.
const INTERRUPTED: u8 = 130;

type Format = fn(&Document) -> String;

/// `python` is the interpreter to use if none is named.
pub fn run(args: &Args, python: &Path) -> Result<u8, Problem> {
    let mut functions = names::select_all(&args.only)?;
    if !args.skip.is_empty() {
        let skipped = names::select_all(&args.skip)?;
        functions.retain(|function| !skipped.contains(function));
    }
    let dtypes = args.dtype.iter().map(|name| names::select_dtypes(name.trim()));
    let dtypes = dtypes.collect::<Result<Vec<_>, _>>()?.concat();
    let known = args.known_failures.as_deref().map(KnownFailures::read).transpose()?;
    let known = known.unwrap_or_default();
    let subject = args.subject(python)?;
    let profile = subject.profile();
    if !dtypes.is_empty() && !dtypes.iter().any(|dtype| profile.dtypes.contains(dtype)) {
        return Err(format!("no dtype that is named can be checked in {}", subject.name()));
    }
    functions.retain(|function| !args.only.is_empty() || is_for(function.name, &profile));
    if functions.is_empty() {
        return Err("--skip leaves no function to check".into());
    }
    let Shard { place, count } = args.shard.unwrap_or(Shard { place: 1, count: 1 });
    let functions = Vec::from_iter(functions.iter().map(|x| x.name).skip(place - 1).step_by(count));
    let files = args.files();
    outputs::check(files.iter().map(|(path, _)| *path), args.known_failures.as_deref())?;

    let suite = args.suite(dtypes).only(functions.iter().copied()).stop_when(interruption());
    let report = run_with_bar(&suite, &*subject, functions.len());

    let mut document = Document::new(&report).known(|result| known.covers(result));
    if args.advisory_accuracy {
        document = document.advisory_accuracy();
    }
    let mut written = vec![super::print(&document.text())];
    for (path, format) in files {
        if report.is_interrupted() && args.write_known_failures.as_deref() == Some(path) {
            note(&format!("note: `{}` is not written, since it would lack lines", path.display()));
        } else {
            written.push(outputs::write(path, &format(&document)));
        }
    }
    // A part of a function's checks does not show that a line is of no use.
    if args.dtype.is_empty() && !args.quick && !report.is_interrupted() {
        known.unused(&report).iter().for_each(|remark| note(&format!("note: {remark}")));
    }
    written.into_iter().collect::<Result<(), _>>()?;
    match document.passed() {
        _ if report.is_interrupted() => Ok(INTERRUPTED),
        true if is_empty_pass(&report) => Err("no call could be judged".into()),
        has_passed => Ok(u8::from(!has_passed)),
    }
}

/// Whether something was asked of the subject, and nothing judged.
fn is_empty_pass(report: &Report) -> bool {
    report.results.iter().all(|result| matches!(result.status, Status::Skip(_)))
        && report.results.iter().any(|result| result.check != CheckResult::EXISTS)
}

/// A flag that Ctrl-C or a request to terminate sets. A second one ends the process.
fn interruption() -> Arc<AtomicBool> {
    let flag = Arc::new(AtomicBool::new(false));
    let raised = flag.clone();
    let handled = ctrlc::set_handler(move || {
        if raised.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED.into());
        }
    });
    if let Err(error) = handled {
        note(&format!("note: an interrupted run will write no reports: {error}"));
    }
    flag
}

impl Args {
    fn subject(&self, python: &Path) -> Result<Box<dyn Subject>, Problem> {
        let Some(module) = &self.python else {
            let Some(name) = &self.device else { return Ok(Box::new(Native)) };
            let native = name.parse().and_then(Native::on);
            return Ok(Box::new(native.map_err(|error| error.to_string())?));
        };
        let interpreter = self.interpreter.as_deref().unwrap_or(python);
        let started = match &self.device {
            Some(name) => Python::start_on(interpreter, module, name),
            None => Python::start(interpreter, module),
        };
        let mut python = started.map_err(|error| error.to_string())?;
        if let Some(timeout) = self.timeout {
            python = python.timeout(timeout);
        }
        if let Some(shapes) = self.shapes {
            python = python.compiles_each_shape(shapes == Shapes::Few);
        }
        let present = python.profile().dtypes;
        let absent = Profile::default().dtypes.into_iter().filter(|x| !present.contains(x));
        let absent: Vec<&str> = absent.map(DType::name).collect();
        if !absent.is_empty() {
            note(&format!("note: not checking dtypes that {module} lacks: {}", absent.join(", ")));
        }
        for device in python.unusable_devices() {
            note(&format!("note: not checking the device {device}, whose arrays cannot be read"));
        }
        Ok(Box::new(python))
    }

    fn suite(&self, dtypes: Vec<DType>) -> Suite {
        let mut suite = Suite::new().seed(self.seed);
        if let Some(cases) = self.cases {
            suite = suite.cases(cases);
        }
        if let Some(version) = self.api_version {
            suite = suite.api_version(version);
        }
        if let Some(jobs) = self.jobs {
            suite = suite.jobs(jobs);
        }
        if !dtypes.is_empty() {
            suite = suite.dtypes(dtypes);
        }
        if self.quick { suite.quick() } else { suite }
    }

    fn files(&self) -> Vec<(&Path, Format)> {
        let formats: [(_, Format); 4] = [
            (&self.json, |x| x.json()),
            (&self.junit, |x| x.junit()),
            (&self.html, |x| x.html()),
            (&self.write_known_failures, |x| x.known_failures()),
        ];
        formats.into_iter().filter_map(|(path, format)| Some((path.as_deref()?, format))).collect()
    }
}

/// The bar shows only on a terminal.
fn run_with_bar(suite: &Suite, subject: &dyn Subject, functions: usize) -> Report {
    let style = ProgressStyle::with_template("{elapsed:>4} {bar:40} {pos}/{len} {msg}");
    let bar = ProgressBar::new(functions as u64).with_style(style.expect("a valid template"));
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    let report = suite.run_with_progress(subject, |progress| {
        bar.set_message(progress.function);
        bar.inc(1);
    });
    bar.finish_and_clear();
    report
}

fn seconds(text: &str) -> Result<Duration, Problem> {
    let duration = text.parse().ok().and_then(|x| Duration::try_from_secs_f64(x).ok());
    duration.filter(|x| !x.is_zero()).ok_or_else(|| "expected a positive number of seconds".into())
}

fn shard(text: &str) -> Result<Shard, Problem> {
    let numbers = text.split_once('/').map(|(a, b)| (a.trim().parse(), b.trim().parse()));
    match numbers {
        Some((Ok(place @ 1..), Ok(count))) if place <= count => Ok(Shard { place, count }),
        _ => Err("expected I/N with I from 1 to N, such as 2/4".into()),
    }
}
