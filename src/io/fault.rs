//! Turning whatever goes wrong with a file into an error that names it.

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use crate::error::{Error, ErrorKind, Result};

/// Runs `work`, and puts the path on its error. A panic becomes an error too, since the libraries
/// that decode other formats do not all withstand damaged files.
pub(super) fn about<T>(path: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no reason given");
        Err(damaged(format_args!("the file is damaged, and its reader gave up: {text}")))
    });
    outcome.map_err(|error| Error::new(error.kind(), format!("{}: {error}", path.display())))
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Format, cause.to_string())
}

pub(super) fn from_io(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => damaged("the file is truncated"),
        _ => Error::new(ErrorKind::Io, error.to_string()),
    }
}

/// The error of a chain of decoders: our own from beneath them, or else their complaint.
#[cfg(any(feature = "csv", feature = "npz", feature = "zarr"))]
pub(super) fn from_stream(error: io::Error) -> Error {
    error
        .downcast::<Error>()
        .unwrap_or_else(|error| damaged(format_args!("the data are truncated or damaged: {error}")))
}

/// Checks a size that a header claims before anything is allocated for it.
pub(super) fn require_bytes(what: &str, needed: u128, available: u64) -> Result<()> {
    if needed > available.into() {
        let cause = format!("{what} needs {needed} bytes, and only {available} are there");
        return Err(damaged(format_args!("the file is truncated: {cause}")));
    }
    Ok(())
}

#[allow(dead_code, reason = "unused when every feature is on")]
pub(super) fn feature_is_off(format: &str, feature: &str) -> Error {
    damaged(format_args!("{format} needs xparray to be built with the feature `{feature}`"))
}
