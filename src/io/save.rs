//! Writing arrays to a file.

use std::collections::HashSet;
use std::path::Path;

use super::container::with_feature;
use super::{atomic, fault, npy};
use crate::array::raw_of;
use crate::error::{Result, bail, named};
use crate::ops::ArrayLike;
use crate::storage::{Raw, memory};

/// Writes one array, in the format of the extension: `.npy` (or none), `.npz`, `.safetensors`, or
/// as text, `.csv`, `.tsv` or `.txt`.
///
/// In `.npz` and `.safetensors` it gets the name `arr_0`.
///
/// The target is replaced all at once, so a failure leaves the old file whole. It keeps its
/// permissions, and a symbolic link is followed.
///
/// ```
/// use xparray::{self as xp, array};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("x.npy");
/// let x = array![[1.0, 2.0], [3.0, 4.0]];
/// xp::io::save(&path, &x)?;
/// assert_eq!(xp::io::load(&path)?, x.into_dyn());
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// The extension is another, its feature is off, or the file cannot be written. NumPy's formats
/// have no `bfloat16`, and safetensors has no `complex128`. Text takes real values, at least one,
/// on at most two axes.
pub fn save<T>(path: impl AsRef<Path>, x: impl ArrayLike<T>) -> Result<()> {
    named("save", || write(path.as_ref(), &[("arr_0".to_owned(), raw_of(x)?)], Request::One))
}

/// Writes named arrays to a `.npz` or `.safetensors` file, as [`save`] does. In a `.csv` or `.tsv`
/// file they are the columns, under a header, and must be vectors of one length.
///
/// For arrays of different dtypes, pass each through [`into_dyn`](crate::Array::into_dyn).
///
/// ```
/// use xparray::{self as xp, array};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("model.safetensors");
/// # if cfg!(feature = "safetensors") {
/// let (weights, bias) = (array![[1.0f32, 2.0]], array![0.5f32]);
/// xp::io::save_all(&path, [("weights", &weights), ("bias", &bias)])?;
/// assert_eq!(xp::io::open(&path, "bias")?.load()?, bias.into_dyn());
/// # }
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// Those of [`save`]. No name may come twice.
pub fn save_all<T>(
    path: impl AsRef<Path>,
    arrays: impl IntoIterator<Item = (impl AsRef<str>, impl ArrayLike<T>)>,
) -> Result<()> {
    named("save_all", || write(path.as_ref(), &handles(arrays)?, Request::Named))
}

/// Writes named arrays to a `.npz` file with deflate, as `numpy.savez_compressed` does.
///
/// ```
/// use xparray::{self as xp, Array};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("masks.npz");
/// # if cfg!(feature = "npz") {
/// let land = Array::from_fn([500, 500], |i| i[0] < i[1])?;
/// xp::io::save_compressed(&path, [("land", &land)])?;
/// assert!(path.metadata().unwrap().len() < 10_000);
/// assert_eq!(xp::io::load(&path)?, land.into_dyn());
/// # }
/// # Ok::<(), xp::Error>(())
/// ```
///
/// # Errors
/// Those of [`save_all`]. The extension must be `.npz`.
pub fn save_compressed<T>(
    path: impl AsRef<Path>,
    arrays: impl IntoIterator<Item = (impl AsRef<str>, impl ArrayLike<T>)>,
) -> Result<()> {
    named("save_compressed", || write(path.as_ref(), &handles(arrays)?, Request::Compressed))
}

fn handles<T>(
    arrays: impl IntoIterator<Item = (impl AsRef<str>, impl ArrayLike<T>)>,
) -> Result<Vec<(String, Raw)>> {
    let handles = arrays.into_iter().map(|(name, x)| Ok((name.as_ref().to_owned(), raw_of(x)?)));
    memory::try_collect(handles)
}

#[derive(Clone, Copy, PartialEq)]
enum Request {
    One,
    Named,
    Compressed,
}

fn write(path: &Path, arrays: &[(String, Raw)], request: Request) -> Result<()> {
    fault::about(path, || {
        // Each array has an entry in the file's table, which its writer builds in memory.
        memory::require_room(arrays.iter().map(|(name, _)| 1024 + 8 * name.len()).sum())?;
        let mut names = HashSet::new();
        if let Some((name, _)) = arrays.iter().find(|(name, _)| !names.insert(name)) {
            bail!(Value, "two arrays are named {name:?}");
        }
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        atomic::replace(path, |out| match (extension.as_str(), request) {
            ("npz", _) => with_feature!(
                "npz",
                ".npz",
                super::npz::write(out, arrays, request == Request::Compressed)
            ),
            (_, Request::Compressed) => bail!(Value, "compressed arrays need the extension .npz"),
            ("safetensors", _) => {
                with_feature!("safetensors", "safetensors", super::safetensors::write(out, arrays))
            }
            ("npy" | "", Request::One) => npy::write(out, &arrays[0].1),
            ("csv" | "tsv" | "txt", Request::One) => {
                with_feature!(
                    "csv",
                    "text",
                    super::text::write_array(out, &extension, &arrays[0].1)
                )
            }
            ("csv" | "tsv", _) => {
                with_feature!("csv", "text", super::text::write_columns(out, &extension, arrays))
            }
            (_, Request::Named) => {
                bail!(Value, "named arrays need the extension .npz, .safetensors, .csv or .tsv")
            }
            (other, _) => bail!(
                Value,
                "cannot write .{other}, only .npy, .npz, .safetensors, .csv, .tsv and .txt"
            ),
        })
    })
}
