//! `xparray list`.

use crate::{conformance, dynamic};

use super::Problem;
use super::names::{self, Entry};

#[derive(clap::Args)]
pub struct Args {
    /// Functions, chapters or patterns such as 'unique_*' [default: all]
    #[arg(value_name = "NAME", value_delimiter = ',')]
    names: Vec<String>,
}

pub fn run(args: &Args) -> Result<u8, Problem> {
    let functions = names::select_all_among(entries(), &args.names)?;
    let width = functions.iter().map(|function| function.name.len()).max().unwrap_or(0);
    let line = |Entry { name, chapter }| match &*signature(name) {
        "" => format!("{name:width$}  {chapter}\n"),
        parameters => format!("{name:width$}  {chapter:14}  ({parameters})\n"),
    };
    super::print(&functions.into_iter().map(line).collect::<String>())?;
    Ok(0)
}

/// The table's functions, and what the suite checks besides: the methods of an array, and the
/// extensions that this build leaves out, which other libraries have.
fn entries() -> Vec<Entry> {
    let mut entries = names::checked();
    for function in dynamic::functions() {
        if entries.iter().all(|entry| entry.name != function.name()) {
            entries.push(Entry { chapter: function.chapter(), name: function.name() });
        }
    }
    entries.sort();
    entries
}

fn signature(name: &str) -> String {
    let from_spec = || {
        let function = conformance::functions().find(|function| function.name == name)?;
        Some(function.parameters.into())
    };
    dynamic::find(name).map(dynamic::Function::signature).or_else(from_spec).unwrap_or_default()
}
