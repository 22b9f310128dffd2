//! Reading and writing files. `_files.py` gives some of these NumPy's arguments.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use pyo3::types::PyDict;
use xparray::__private::{is_collection, replace_with};
use xparray::io::{self, Dataset, Table};
use xparray::stream::{self, RunningStats};
use xparray::{self as xp, DTypeKind, ErrorKind, Scalar};

use crate::arguments::map_items;
use crate::array::Array;
use crate::input::Input;
use crate::{call, dtype, number};

#[derive(FromPyObject)]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl OneOrMany {
    fn all(self) -> Vec<String> {
        match self {
            OneOrMany::One(text) => vec![text],
            OneOrMany::Many(texts) => texts,
        }
    }
}

/// Raises the kind of `OSError` that callers catch.
fn require_existing(py: Python<'_>, path: &Path) -> PyResult<()> {
    py.import("os")?.call_method1("stat", (path.as_os_str(),)).map(drop)
}

/// Defines a function that opens a file with the options for text, and then reads it.
macro_rules! loader {
    ($(#[$doc:meta])* fn $name:ident -> $result:ty = $read:expr) => {
        $(#[$doc])*
        #[pyfunction]
        #[pyo3(signature = (
            path, /, name=None, *,
            columns=None, separator=None, decimal=None, header=None, skip=0, rows=None, missing=None
        ))]
        #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
        fn $name(
            py: Python<'_>,
            path: PathBuf,
            name: Option<&str>,
            columns: Option<OneOrMany>,
            separator: Option<char>,
            decimal: Option<char>,
            header: Option<bool>,
            skip: usize,
            rows: Option<usize>,
            missing: Option<OneOrMany>,
        ) -> PyResult<$result> {
            require_existing(py, &path)?;
            let table = Table::new().skip(skip);
            let table = columns.map(OneOrMany::all).into_iter().fold(table, Table::columns);
            let table = separator.into_iter().fold(table, Table::separator);
            let table = decimal.into_iter().fold(table, Table::decimal);
            let table = header.into_iter().fold(table, Table::header);
            let table = rows.into_iter().fold(table, Table::rows);
            let table = missing.map(OneOrMany::all).into_iter().fold(table, Table::missing);
            call::run(py, [], usize::MAX, || ($read)(table.open_column(&path, name)?))
        }
    };
}

loader! {
    fn _load -> Array = |dataset: Dataset| Array::fresh(dataset.load()?)
}

loader! {
    /// As `load`, but gives the values in their own dtype, and a mask of those that are missing.
    fn load_masked -> (Array, Array) = |dataset: Dataset| {
        let (values, mask) = dataset.load_masked()?;
        Ok((Array::fresh(values)?, Array::fresh(mask)?))
    }
}

loader! {
    /// The statistics of an array in a file, which may be larger than memory. Arguments are `load`'s.
    ///
    /// Gives a dict of its shape and dtype, and of the count, sum, min, max, mean, var and std of the
    /// values that are not missing. If there are none, all but the count are None.
    fn file_stats -> Summary = Summary::of
}

/// What `xparray stats` prints.
struct Summary {
    dataset: Dataset,
    count: u64,
    values: Option<[Scalar; 6]>,
}

impl Summary {
    fn of(dataset: Dataset) -> xp::Result<Summary> {
        if xp::isdtype(dataset.dtype(), DTypeKind::ComplexFloating) {
            let message = format!("statistics need real values, not {}", dataset.dtype());
            return Err(xp::Error::new(ErrorKind::DType, message));
        }
        let stats = stream::reduce(&dataset, RunningStats::new())?;
        let count = stats.as_ref().map_or(Ok(0), |stats| stats.count.item())? as u64;
        Ok(Summary { dataset, count, values: stats.map(|stats| stats.scalars()).transpose()? })
    }
}

impl<'py> IntoPyObject<'py> for Summary {
    type Target = PyDict;
    type Output = Bound<'py, PyDict>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let all = PyDict::new(py);
        all.set_item("shape", pyo3::types::PyTuple::new(py, self.dataset.shape())?)?;
        all.set_item("dtype", dtype::object(py, self.dataset.dtype())?)?;
        all.set_item("count", self.count)?;
        for (place, key) in stream::Stats::SCALARS.into_iter().enumerate() {
            let value = self.values.map(|values| number::to_python(py, values[place]));
            all.set_item(key, value.transpose()?)?;
        }
        Ok(all)
    }
}

/// The names of the arrays in a file, or of the columns of text, sorted. A .npy file's is empty.
#[pyfunction]
#[pyo3(signature = (path, /))]
fn list_arrays(py: Python<'_>, path: PathBuf) -> PyResult<Vec<String>> {
    require_existing(py, &path)?;
    call::run(py, [], usize::MAX, || io::names(&path))
}

#[pyfunction]
fn _is_collection(py: Python<'_>, path: PathBuf) -> PyResult<bool> {
    require_existing(py, &path)?;
    call::run(py, [], usize::MAX, || is_collection(&path))
}

#[pyfunction]
fn _save(py: Python<'_>, path: PathBuf, x: Input) -> PyResult<()> {
    call::run(py, [&x], usize::MAX, || io::save(&path, &*x))
}

#[pyfunction]
fn _save_all(path: PathBuf, arrays: &Bound<'_, PyDict>, compressed: bool) -> PyResult<()> {
    let named: Vec<(String, Input)> = map_items(&arrays.items(), |_, pair| pair.extract())?;
    call::run(arrays.py(), named.iter().map(|(_, x)| x), usize::MAX, || {
        let named = named.iter().map(|(name, x)| (name, &**x));
        if compressed { io::save_compressed(&path, named) } else { io::save_all(&path, named) }
    })
}

/// Gives a file new contents, or leaves it as it was.
#[pyfunction]
fn _replace(py: Python<'_>, path: PathBuf, contents: &[u8]) -> PyResult<()> {
    let located =
        |error: xp::Error| xp::Error::new(error.kind(), format!("{}: {error}", path.display()));
    call::run(py, [], usize::MAX, || replace_with(&path, contents).map_err(located))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.setattr("_is_collection", wrap_pyfunction!(_is_collection, module)?)?;
    module.setattr("_load", wrap_pyfunction!(_load, module)?)?;
    module.setattr("_replace", wrap_pyfunction!(_replace, module)?)?;
    module.setattr("_save", wrap_pyfunction!(_save, module)?)?;
    module.setattr("_save_all", wrap_pyfunction!(_save_all, module)?)?;
    module.add_function(wrap_pyfunction!(file_stats, module)?)?;
    module.add_function(wrap_pyfunction!(list_arrays, module)?)?;
    module.add_function(wrap_pyfunction!(load_masked, module)?)
}
