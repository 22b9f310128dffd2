//! The `xparray` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(xparray::__private::run_command(std::env::args_os(), "python3".as_ref()))
}
