//! `xparray conform`.

use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use xparray::__private::{check_replaceable, replace_with};
use xparray::DType;
use xparray::conformance::python::Python;
use xparray::conformance::report::Document;
use xparray::conformance::{Native, Profile, Report, Subject, Suite};

use crate::known::KnownFailures;
use crate::{Problem, names, note};

#[derive(clap::Args)]
pub struct Args {
    /// Judge this importable Array API namespace instead of xparray
    #[arg(long, value_name = "MODULE")]
    python: Option<String>,
    /// The Python interpreter that imports it
    #[arg(long, value_name = "PATH", default_value = "python3", requires = "python")]
    interpreter: PathBuf,
    /// How long one Python call may take before it counts as a hang [default: 15]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "python")]
    timeout: Option<Duration>,
    /// Judge the library on this device, such as cuda or cuda:1
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// Check only these functions, chapters or patterns, such as add,linalg.svd,'unique_*'
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Vec<String>,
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

type Format = fn(&Document) -> String;

pub fn run(args: &Args) -> Result<ExitCode, Problem> {
    let functions = names::select_all(&args.only)?;
    let dtypes = args.dtype.iter().map(|name| names::select_dtypes(name.trim()));
    let dtypes = dtypes.collect::<Result<Vec<_>, _>>()?.concat();
    let known = args.known_failures.as_deref().map(KnownFailures::read).transpose()?;
    let known = known.unwrap_or_default();
    let subject = args.subject()?;
    let present = subject.profile().dtypes;
    if !dtypes.is_empty() && !dtypes.iter().any(|dtype| present.contains(dtype)) {
        return Err(format!("no dtype that is named can be checked in {}", subject.name()));
    }
    let outputs = args.outputs()?;

    let mut suite = Suite::new().seed(args.seed).only(functions.iter().map(|x| x.name));
    if let Some(cases) = args.cases {
        suite = suite.cases(cases);
    }
    if !dtypes.is_empty() {
        suite = suite.dtypes(dtypes);
    }
    if args.quick {
        suite = suite.quick();
    }
    let report = run_with_bar(&suite, &*subject, functions.len());

    let document = Document::new(&report).known(|result| known.covers(result));
    let mut written = vec![crate::print(&document.text())];
    for (path, format) in outputs {
        written.push(write_report(path, &format(&document)));
    }
    // A part of a function's checks does not show that a line is of no use.
    if args.dtype.is_empty() && !args.quick {
        known.unused(&report).iter().for_each(|remark| note(&format!("note: {remark}")));
    }
    written.into_iter().collect::<Result<(), _>>()?;
    Ok(if document.passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Args {
    fn subject(&self) -> Result<Box<dyn Subject>, Problem> {
        let Some(module) = &self.python else {
            let Some(name) = &self.device else { return Ok(Box::new(Native)) };
            let native = name.parse().and_then(Native::on);
            return Ok(Box::new(native.map_err(|error| error.to_string())?));
        };
        let started = match &self.device {
            Some(name) => Python::start_on(&self.interpreter, module, name),
            None => Python::start(&self.interpreter, module),
        };
        let mut python = started.map_err(|error| error.to_string())?;
        if let Some(timeout) = self.timeout {
            python = python.timeout(timeout);
        }
        let present = python.profile().dtypes;
        let absent = Profile::default().dtypes.into_iter().filter(|x| !present.contains(x));
        let absent: Vec<&str> = absent.map(DType::name).collect();
        if !absent.is_empty() {
            note(&format!("note: not checking dtypes that {module} lacks: {}", absent.join(", ")));
        }
        Ok(Box::new(python))
    }

    /// The files to write. They are tried now, so that a wrong path does not cost a whole run.
    fn outputs(&self) -> Result<Vec<(&Path, Format)>, Problem> {
        let formats: [(_, Format); 3] =
            [(&self.json, |x| x.json()), (&self.junit, |x| x.junit()), (&self.html, |x| x.html())];
        let mut taken: Vec<PathBuf> =
            self.known_failures.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let mut outputs = Vec::new();
        for (path, format) in formats {
            let Some(path) = path.as_deref() else { continue };
            let was_there = path.exists();
            let file = File::options().create(true).append(true).open(path);
            file.map_err(|error| unwritable(path, &error))?;
            if let Some(real) = path.canonicalize().ok().filter(|_| !is_stream(path)) {
                if !was_there {
                    fs::remove_file(&real).map_err(|error| unwritable(path, &error))?;
                }
                check_replaceable(&real).map_err(|error| unwritable(path, &error))?;
                if taken.contains(&real) {
                    return Err(format!("`{}` is given for two purposes", path.display()));
                }
                taken.push(real);
            }
            outputs.push((path, format));
        }
        Ok(outputs)
    }
}

/// A pipe, a device, or a descriptor that someone else opened: there is no file to replace.
fn is_stream(path: &Path) -> bool {
    let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];
    descriptors.iter().any(|start| path.starts_with(start)) || path.exists() && !path.is_file()
}

/// A file keeps its old report unless the new one is whole.
fn write_report(path: &Path, report: &str) -> Result<(), Problem> {
    if is_stream(path) {
        let stream = File::options().append(true).open(path);
        let written = stream.and_then(|mut stream| stream.write_all(report.as_bytes()));
        return written.map_err(|error| unwritable(path, &error));
    }
    replace_with(path, report.as_bytes()).map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &dyn Error) -> Problem {
    format!("cannot write `{}`: {error}", path.display())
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
