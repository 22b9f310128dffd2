//! What every format supplies: named arrays, and a reader for each.

use std::any::Any;

use crate::dtype::DType;
use crate::error::{Error, ErrorKind, Result, bail};
use crate::storage::Raw;
use crate::stream::grid::{Grid, Region};

/// How many names an error lists.
const MOST_LISTED: usize = 50;

/// A Zarr array or group has one of these files.
pub(super) const ZARR_METADATA: [&str; 3] = ["zarr.json", ".zarray", ".zgroup"];

pub(super) const UNKNOWN: &str = "this is not a .npy, .npz, safetensors, Zarr, HDF5 or netCDF file";

/// An open file of any format.
pub(super) trait Container {
    fn names(&mut self) -> Result<Vec<String>>;

    /// The array of this name, if there is one.
    fn array(&mut self, name: &str) -> Result<Option<Stored>>;

    /// What to read when no name is given, if not the only array.
    fn whole(&mut self) -> Result<Option<Stored>> {
        Ok(None)
    }

    /// Whether Python's `load` gives a mapping of names.
    fn is_collection(&mut self) -> Result<bool> {
        Ok(self.whole()?.is_none() && self.names()?.len() > 1)
    }
}

/// The value of an expression if a feature is on, and otherwise an error that names the feature.
macro_rules! with_feature {
    ($feature:literal, $format:literal, $value:expr) => {{
        #[cfg(feature = $feature)]
        let value = $value;
        #[cfg(not(feature = $feature))]
        let value = Err($crate::io::fault::feature_is_off($format, $feature));
        value
    }};
}
pub(super) use with_feature;

/// What a format knows about one array.
pub(super) struct Stored {
    pub dtype: DType,
    pub grid: Grid,
    pub reader: Box<dyn Reader>,
}

/// The values of a region, and a mask of those that are missing if any are.
pub(super) type Part = (Raw, Option<Raw>);

pub(super) trait Reader: Any + Send + Sync {
    /// Reads one of the grid's regions.
    fn read(&self, region: &Region) -> Result<Part>;

    /// Whether `read` also takes the whole array, with no more memory than its result.
    fn reads_whole(&self) -> bool {
        false
    }

    /// Whether going back to an earlier region means starting over.
    fn is_sequential(&self) -> bool {
        false
    }

    fn column_names(&self) -> &[String] {
        &[]
    }
}

pub(super) fn sorted_names(container: &mut dyn Container) -> Result<Vec<String>> {
    let mut names = container.names()?;
    names.sort();
    Ok(names)
}

pub(super) fn choose(container: &mut dyn Container, name: Option<&str>) -> Result<Stored> {
    let found = match name {
        Some(name) => container.array(name)?,
        None => container.whole()?,
    };
    if let Some(array) = found {
        return Ok(array);
    }
    let names = sorted_names(container)?;
    let message = match (name, &names[..]) {
        (_, []) => bail!(Format, "the file holds no arrays"),
        (None, [only]) => return choose(container, Some(only)),
        (None, _) => format!("choose one of its {} arrays by name: {}", names.len(), list(&names)),
        (Some(name), [only]) if only.is_empty() => {
            format!("there is no array named {name:?}; the only array has no name")
        }
        (Some(name), _) => format!("there is no array named {name:?}, only {}", list(&names)),
    };
    Err(Error::new(ErrorKind::Value, message))
}

pub(super) fn list(names: &[String]) -> String {
    let shown: Vec<_> = names.iter().take(MOST_LISTED).map(|name| format!("{name:?}")).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
