//! One array in a file, whatever the format.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::container::{self, Container, Part, Stored};
use super::{fault, format, missing};
use crate::array::{Array, DynArray};
use crate::backend::host::threads;
use crate::dtype::{Class, DType};
use crate::error::{Result, named};
use crate::storage::{Dims, Raw};
use crate::stream::grid::Region;
use crate::stream::{self, Slab, Source};

/// The memory that the slabs in use should stay within, on any number of threads.
const SLAB_BUDGET: usize = 160 << 20;
/// A slab may be in memory compressed, decoded and rearranged at once.
const COPIES_OF_A_SLAB: usize = 4;

/// How many slabs are read before they are copied into a whole array.
const MOST_AT_ONCE: usize = 256;

/// An array in an open file, from [`open`](super::open).
///
/// It can be loaded or mapped. It is also a [`Source`] of slabs, which are about 256 KiB each, or
/// one chunk where the file has larger chunks.
///
/// ```
/// use xparray::stream::Source;
/// use xparray::{self as xp, Array};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("large.npy");
/// xp::io::save(&path, Array::from_fn([1000, 500], |_| 1.0f32)?)?;
/// let mut rows = 0;
/// for slab in xp::io::open(&path, None)?.slabs() {
///     rows += slab?.values().shape()[0];
/// }
/// assert_eq!(rows, 1000);
/// # Ok::<(), xp::Error>(())
/// ```
#[derive(Clone)]
pub struct Dataset {
    pub(super) path: PathBuf,
    pub(super) stored: Arc<Stored>,
}

impl Dataset {
    pub(super) fn open(path: &Path, name: Option<&str>) -> Result<Dataset> {
        Dataset::choose(path, name, || format::open(path))
    }

    pub(super) fn choose(
        path: &Path,
        name: Option<&str>,
        open: impl FnOnce() -> Result<Box<dyn Container>>,
    ) -> Result<Dataset> {
        let stored = fault::about(path, || container::choose(&mut *open()?, name))?;
        Ok(Dataset { path: path.to_owned(), stored: Arc::new(stored) })
    }

    /// The length of each axis.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("x.npy");
    /// xp::io::save(&path, array![[1, 2, 3]])?;
    /// assert_eq!(xp::io::open(&path, None)?.shape(), [1, 3]);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn shape(&self) -> &[usize] {
        self.stored.grid.shape()
    }

    /// The dtype of the values as they are read, after any unpacking.
    ///
    /// ```
    /// # use xparray::{self as xp, DType, array};
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("x.npy");
    /// xp::io::save(&path, array![1u16])?;
    /// assert_eq!(xp::io::open(&path, None)?.dtype(), DType::UInt16);
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn dtype(&self) -> DType {
        self.stored.dtype
    }

    /// The names of the columns of a text file with a header. Any other array has none.
    ///
    /// ```
    /// # use xparray as xp;
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("rain.csv");
    /// # if cfg!(feature = "csv") {
    /// std::fs::write(&path, "year,mm\n2024,612\n").unwrap();
    /// assert_eq!(xp::io::open(&path, None)?.column_names(), ["year", "mm"]);
    /// # }
    /// # Ok::<(), xp::Error>(())
    /// ```
    pub fn column_names(&self) -> &[String] {
        self.stored.reader.column_names()
    }

    /// Reads all the values into memory. Missing ones become NaN, so integers among which any are
    /// missing come back as `float64`.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("x.npy");
    /// xp::io::save(&path, array![1, 2])?;
    /// assert_eq!(xp::io::open(&path, None)?.load()?, array![1, 2].into_dyn());
    /// # Ok::<(), xp::Error>(())
    /// ```
    ///
    /// # Errors
    /// The values cannot be read, are damaged, or do not fit in memory. If `float64` would round one
    /// of those integers, use [`load_masked`](Self::load_masked).
    pub fn load(&self) -> Result<DynArray> {
        let load = || match self.read_all(!Class::Floating.contains(self.dtype()))? {
            (integers, Some(mask)) => missing::to_floats(&integers, &mask),
            (values, None) => Ok(values),
        };
        Array::produce("load", || fault::about(&self.path, load))
    }

    /// Reads all the values in their own [`dtype`](Self::dtype), and a mask that is true where one
    /// is missing. An integer there means nothing.
    ///
    /// ```
    /// # use xparray::{self as xp, array};
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("counts.csv");
    /// # if cfg!(feature = "csv") {
    /// std::fs::write(&path, "1,\n3,4\n").unwrap();
    /// let (values, missing) = xp::io::open(&path, None)?.load_masked()?;
    /// assert_eq!(xp::where_(&missing, -1, &values)?, array![[1i64, -1], [3, 4]].into_dyn());
    /// # }
    /// # Ok::<(), xp::Error>(())
    /// ```
    ///
    /// # Errors
    /// The values cannot be read, are damaged, or do not fit in memory.
    pub fn load_masked(&self) -> Result<(DynArray, Array<bool>)> {
        let load = || {
            let (values, mask) = self.read_all(true)?;
            let mask = mask.map_or_else(|| Raw::host_zeros(DType::Bool, self.shape()), Ok)?;
            Ok((Array::adopt(values)?, Array::adopt(mask)?))
        };
        named("load_masked", || fault::about(&self.path, load))
    }

    /// Reads a few slabs at a time in parallel, and copies each to its place.
    fn read_all(&self, wants_mask: bool) -> Result<Part> {
        let Stored { dtype, grid, reader } = &*self.stored;
        if reader.reads_whole() {
            return reader.read(&Region::whole(grid.shape()));
        }
        let (mut whole, mut whole_mask) = (Raw::host_unfilled(*dtype, grid.shape())?, None);
        let batch = self.max_concurrency().min(MOST_AT_ONCE);
        for first in (0..grid.len()).step_by(batch) {
            let regions = (first..first + batch).map_while(|index| grid.region(index));
            let mut parts: Vec<_> = regions.map(|region| (region, None)).collect();
            let cost = parts.len() * threads::THRESHOLD;
            threads::try_for_each_item(&mut parts, cost, |_, (region, part)| {
                reader.read(region).map(|read| *part = Some(read))
            })?;
            for (region, part) in parts {
                let (values, mask) = part.expect("every region was read");
                region.write(&mut whole, &values)?;
                if let Some(mask) = mask.filter(|_| wants_mask) {
                    let whole_mask = match &mut whole_mask {
                        Some(begun) => begun,
                        None => whole_mask.insert(Raw::host_zeros(DType::Bool, grid.shape())?),
                    };
                    region.write(whole_mask, &mask)?;
                }
            }
        }
        Ok((whole, whole_mask))
    }
}

impl Source for Dataset {
    fn slab_count(&self) -> usize {
        self.stored.grid.len()
    }

    fn slab(&self, index: usize) -> Result<Slab> {
        let read = || {
            let region = self.stored.grid.region(index);
            let region = region.ok_or_else(|| stream::no_such_slab(index, self.slab_count()))?;
            let (values, missing) = self.stored.reader.read(&region)?;
            Ok(Slab {
                values: Array::adopt(values)?,
                missing: missing.map(Array::adopt).transpose()?,
                start: region.start,
                whole: Dims::from_slice(self.shape()),
                has_lost_columns: false,
            })
        };
        named("slab", || fault::about(&self.path, read))
    }

    fn max_concurrency(&self) -> usize {
        if self.stored.reader.is_sequential() {
            return 1;
        }
        (SLAB_BUDGET / COPIES_OF_A_SLAB / self.dtype().size() / self.stored.grid.slab_size()).max(1)
    }
}

impl fmt::Debug for Dataset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dataset")
            .field("path", &self.path)
            .field("shape", &self.shape())
            .field("dtype", &self.dtype())
            .finish()
    }
}
