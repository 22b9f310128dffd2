//! Writing arrays to a file.

use std::collections::HashSet;
use std::path::Path;

use super::format::with_feature;
use super::{atomic, fault, npy};
use crate::array::{ArrayLike, raw_of};
use crate::error::{Result, bail, named};
use crate::raw::{Raw, memory};

/// Writes one array, in the format of the extension: `.npy` (or none), `.npz` or `.safetensors`.
///
/// In the last two it gets the name `arr_0`.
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
/// have no `bfloat16`, and safetensors has no `complex128`.
pub fn save<T>(path: impl AsRef<Path>, x: impl ArrayLike<T>) -> Result<()> {
    named("save", || write(path.as_ref(), &[("arr_0".to_owned(), raw_of(x)?)], false))
}

/// Writes named arrays to a `.npz` or `.safetensors` file, as [`save`] does.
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
    named("save_all", || {
        let handles =
            arrays.into_iter().map(|(name, x)| Ok((name.as_ref().to_owned(), raw_of(x)?)));
        write(path.as_ref(), &memory::try_collect(handles)?, true)
    })
}

fn write(path: &Path, arrays: &[(String, Raw)], keeps_names: bool) -> Result<()> {
    fault::about(path, || {
        // Each array has an entry in the file's table, which its writer builds in memory.
        memory::require_room(arrays.iter().map(|(name, _)| 1024 + 8 * name.len()).sum())?;
        let mut names = HashSet::new();
        if let Some((name, _)) = arrays.iter().find(|(name, _)| !names.insert(name)) {
            bail!(Value, "two arrays are named {name:?}");
        }
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
            "npy" | "" if keeps_names => {
                bail!(Value, "named arrays need the extension .npz or .safetensors")
            }
            "npy" | "" => atomic::replace(path, |out| npy::write(out, &arrays[0].1)),
            "npz" => with_feature!(
                "npz",
                ".npz",
                atomic::replace(path, |out| super::npz::write(out, arrays))
            ),
            "safetensors" => with_feature!(
                "safetensors",
                "safetensors",
                atomic::replace(path, |out| super::safetensors::write(out, arrays))
            ),
            other => bail!(Value, "cannot write .{other}, only .npy, .npz and .safetensors"),
        }
    })
}
