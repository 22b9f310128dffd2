//! Reading and writing files. `tests/data/make_files` wrote the samples.

#[cfg(feature = "command")]
mod command;
mod damage;
mod samples;
mod saving;
#[cfg(feature = "csv")]
mod text;
#[cfg(feature = "zarr")]
mod zarr;

use std::path::{Path, PathBuf};

use tempfile::TempDir;

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/samples").join(name)
}

/// A path in a new folder, which goes when the first value is dropped.
fn scratch(name: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    (folder, path)
}

/// A version 2 `.npy` file with any header.
fn npy(header: &str, data: &[u8]) -> Vec<u8> {
    [b"\x93NUMPY\x02\x00", &(header.len() as u32).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: xparray::Result<T>, path: &Path, cause: &str) {
    let message = outcome.unwrap_err().to_string();
    let (_, rest) = message.split_once(path.to_str().unwrap()).expect("the error names the file");
    assert!(rest.contains(cause), "{message:?} lacks {cause:?}");
}
