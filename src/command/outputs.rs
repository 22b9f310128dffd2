//! The files that `xparray conform` writes.

use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::Problem;
use crate::io::atomic::{check_replaceable, replace_with};

/// Tries each path now, so that a wrong one does not cost a whole run. None may be `input`.
pub fn check<'a>(
    paths: impl IntoIterator<Item = &'a Path>,
    input: Option<&Path>,
) -> Result<(), Problem> {
    let mut taken: Vec<PathBuf> = Vec::from_iter(input.and_then(|path| path.canonicalize().ok()));
    for path in paths {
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
    }
    Ok(())
}

/// A pipe, a device, or a descriptor that someone else opened: there is no file to replace.
fn is_stream(path: &Path) -> bool {
    let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];
    descriptors.iter().any(|start| path.starts_with(start)) || path.exists() && !path.is_file()
}

/// A file keeps its old report unless the new one is whole.
pub fn write(path: &Path, report: &str) -> Result<(), Problem> {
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
