//! `xparray list`.

use std::process::ExitCode;

use xparray::conformance::Function;

use crate::{Problem, names};

#[derive(clap::Args)]
pub struct Args {
    /// Functions, chapters or patterns such as 'unique_*' [default: all]
    #[arg(value_name = "NAME", value_delimiter = ',')]
    names: Vec<String>,
}

pub fn run(args: &Args) -> Result<ExitCode, Problem> {
    let functions = names::select_all(&args.names)?;
    let width = functions.iter().map(|function| function.name.len()).max().unwrap_or(0);
    let line = |Function { name, chapter, parameters, .. }| {
        format!("{name:width$}  {chapter:14}  ({parameters})\n")
    };
    crate::print(&functions.into_iter().map(line).collect::<String>())?;
    Ok(ExitCode::SUCCESS)
}
