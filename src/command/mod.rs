//! The `xparray` command, which the binary and the Python package both run.

mod conform;
mod known;
mod list;
mod names;
mod outputs;
mod stats;
#[cfg(feature = "csv")]
mod table;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;

use clap::Parser;

/// Checks array libraries against the Python Array API standard (2025.12), and reads array files.
#[derive(Parser)]
#[command(name = "xparray", version)]
enum Command {
    /// Judge xparray, or a Python library, against the standard
    #[command(
        after_help = "Exit status: 0 if clean, 1 if a check fails, 2 if the run cannot be made or \
                      judges nothing, 130 if it is interrupted."
    )]
    Conform(conform::Args),
    /// List the functions that `conform` checks
    List(list::Args),
    /// Print the statistics of an array in a file
    Stats(stats::Args),
}

/// A usage or start-up problem, as its message.
type Problem = String;

/// Gives the exit status. `python` is the interpreter to use if the arguments name none.
pub fn run_command(arguments: impl IntoIterator<Item = OsString>, python: &Path) -> u8 {
    let ending = match Command::try_parse_from(arguments) {
        Ok(Command::Conform(args)) => conform::run(&args, python),
        Ok(Command::List(args)) => list::run(&args),
        Ok(Command::Stats(args)) => Ok(stats::run(args)),
        Err(usage) => {
            // There is nowhere left to report a failure of this.
            let _ = usage.print();
            Ok(usage.exit_code() as u8)
        }
    };
    ending.unwrap_or_else(|problem| {
        note(&format!("error: {problem}"));
        2
    })
}

/// Writes to standard output. A reader that stops early, such as `head`, is no problem.
fn print(text: &str) -> Result<(), Problem> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write to standard output: {error}"))
        }
        _ => Ok(()),
    }
}

/// Writes a line to standard error. It may quote a subject, so control characters are spelt out.
fn note(text: &str) {
    let spelt = |c: char| match c {
        c if c.is_control() && c != '\n' => c.escape_default().to_string(),
        c => c.to_string(),
    };
    // There is nowhere left to report a failure of this.
    let _ = writeln!(io::stderr(), "{}", text.chars().map(spelt).collect::<String>());
}
